-- A treated set has some of another's prompts, with one thing about the entity changed.
ALTER TABLE prompt_set_rows
    ADD COLUMN IF NOT EXISTS untreated_set String,
    ADD COLUMN IF NOT EXISTS treatment String,
    ADD COLUMN IF NOT EXISTS treating String;

ALTER TABLE replies ADD COLUMN IF NOT EXISTS respelt String;
