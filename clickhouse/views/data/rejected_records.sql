-- One row per Kafka record that a worker could not use, with the cause.
SELECT topic, partition, offset, cause, head, rejected_at
FROM rejections FINAL
