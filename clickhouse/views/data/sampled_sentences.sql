-- One row per sentence that caravan sample drew for a frequent entity (appendix C.1). The lowest n ranks are a uniform sample of n.
SELECT sample, corpus, benchmark, lang, entity_id, text, rank, sentence, source, document, url
FROM (SELECT sample, corpus, benchmark, lang, entity_id, text FROM sample_rows FINAL ARRAY JOIN entity_ids AS entity_id, spellings AS text) AS chosen
INNER JOIN (SELECT * FROM sentence_rows FINAL) AS found USING (sample, text)
