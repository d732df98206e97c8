-- Which Kafka records could a worker not use, and why?
SELECT topic, partition, offset, cause, head, rejected_at
FROM rejections FINAL
