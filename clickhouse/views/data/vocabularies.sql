-- One row per model whose server lists its vocabulary: how many of its tokens are in each script (Figure 8).
-- A token is in a script if, decoded, it has a whole letter of that script and none of another.
SELECT model, size, by_script['Arabic'] AS arabic_tokens, by_script
FROM vocabulary_rows FINAL
