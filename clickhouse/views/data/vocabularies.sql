-- How many tokens of each model's vocabulary are in each script (Figure 8)?
-- A token is in a script if, decoded, it has a whole letter of that script and none of another.
SELECT model, size, by_script['Arabic'] AS arabic_tokens, by_script
FROM vocabulary_rows FINAL
