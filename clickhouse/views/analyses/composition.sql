-- One row per benchmark, type, culture and source: how many entities it has (Table 2 and Figure 9). These are whole counts, not estimates.
SELECT benchmark, type, culture, source, uniqExact(entity_id) AS entities
FROM entities
GROUP BY benchmark, type, culture, source
