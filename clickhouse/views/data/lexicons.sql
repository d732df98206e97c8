-- One row per language that has a word list, with where that came from.
SELECT lang, version, source, entries, loaded_at FROM lexicon_loads FINAL
