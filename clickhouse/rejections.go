package clickhouse

import (
	"context"
	"encoding/hex"
)

// Rejections holds the Kafka records that workers could not use.
type Rejections struct{ store *Store }

// Rejection is a Kafka record that a worker could not use.
type Rejection struct {
	Topic     string
	Partition int32
	Offset    int64
	Cause     string
	Value     []byte
}

// Save puts records on record, so that their partitions can move on.
func (r Rejections) Save(ctx context.Context, rejections []Rejection) error {
	return insert(ctx, r.store, "rejections (topic, partition, offset, cause, head)", rejections, func(r Rejection) []any {
		return []any{r.Topic, r.Partition, r.Offset, r.Cause, hex.EncodeToString(r.Value[:min(len(r.Value), 64)])}
	})
}
