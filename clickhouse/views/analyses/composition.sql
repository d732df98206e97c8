-- What is in each benchmark, by type, culture and source (Table 2 and Figure 9)? These are whole counts, not estimates.
SELECT benchmark, type, culture, source, uniqExact(entity_id) AS entities
FROM entities
GROUP BY benchmark, type, culture, source
