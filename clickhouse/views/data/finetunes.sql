-- One row per fine-tuned tagger: what it was trained on, and how good it is (Tables 6 and 7). For part of speech, F1 is accuracy.
SELECT * FROM finetune_rows FINAL
