-- One row per corpus, benchmark or search, language, normalization and pair that occurs: how many documents and sentences hold it.
-- A pair is a spelling (text) and a value (other). One whose text is empty counts the documents that hold the value at all.
SELECT corpus, benchmark, search, lang, normalization, text, other, n_documents, n_sentences, n_documents_aliases, n_sentences_aliases
FROM (SELECT * EXCEPT (text, n_documents) FROM current_totals WHERE pairing != '')
ARRAY JOIN
    pair_text AS text, pair_other AS other, pair_documents AS n_documents, pair_sentences AS n_sentences,
    pair_documents_aliases AS n_documents_aliases, pair_sentences_aliases AS n_sentences_aliases
