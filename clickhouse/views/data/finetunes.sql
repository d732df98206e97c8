-- What was each token classifier trained on, and how good is it (Tables 6 and 7)? For part of speech, F1 is accuracy.
SELECT * FROM finetune_rows FINAL
