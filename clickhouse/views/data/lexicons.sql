-- Which word list is loaded for each language?
SELECT lang, version, source, entries, loaded_at FROM lexicon_loads FINAL
