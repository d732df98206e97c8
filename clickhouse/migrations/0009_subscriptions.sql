-- Whether a model's workers should read a set's topic. It is open while a producer keeps renewing it,
-- left once the producer has stopped, and closed when no work remains. The row inserted last stands.
ALTER TABLE subscriptions
    ADD COLUMN IF NOT EXISTS state      LowCardinality(String) DEFAULT 'open',
    ADD COLUMN IF NOT EXISTS renewed_at DateTime64(3, 'UTC');

-- A set that is sealed has no work left.
INSERT INTO subscriptions (model, prompt_set, state)
SELECT model, prompt_set, 'closed' FROM sealed_sets;
