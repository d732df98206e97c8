-- Which prompt sets are another's, treated? Of the editions of a treatment's file, the report takes the latest.
SELECT prompt_set, treatment, untreated_set, toUInt8(created_at = max(created_at) OVER (PARTITION BY untreated_set, treatment)) AS is_latest
FROM prompt_set_rows FINAL
WHERE treatment != ''
