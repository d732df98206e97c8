package counting

import (
	"context"
	"time"

	"caravan/clickhouse"
	"caravan/consumers"
	"caravan/internal/services"
	"caravan/topics"
)

// blockConsumer is consumers.Count or consumers.Sample.
type blockConsumer func(context.Context, *clickhouse.Store, *topics.Cluster, consumers.Blocks) error

// localWorker returns the member that a producing command runs beside itself, or nil.
func localWorker(s *services.Services, consume blockConsumer) func(context.Context) error {
	if s.Count.Workers == 0 {
		return nil
	}
	return func(ctx context.Context) error {
		return consume(ctx, s.Store, s.Cluster, consumers.Blocks{Threads: s.Count.Workers, Drain: 2 * time.Second})
	}
}

func blockWorker(ctx context.Context, s *services.Services, consume blockConsumer, group func(*topics.Cluster) string, topic func(*topics.Cluster) topics.Topic) error {
	return s.Serve(ctx, func(started func(func(context.Context) (int64, error))) error {
		started(func(ctx context.Context) (int64, error) {
			return s.Cluster.Lag(ctx, group(s.Cluster), topic(s.Cluster))
		})
		return consume(ctx, s.Store, s.Cluster, consumers.Blocks{Threads: max(1, s.Count.Workers), Drain: services.WorkerDrain})
	})
}

// CountWorker counts blocks until ctx ends.
func CountWorker(ctx context.Context, s *services.Services) error {
	return blockWorker(ctx, s, consumers.Count, (*topics.Cluster).Counters, (*topics.Cluster).Blocks)
}

// SampleWorker samples sentences until ctx ends.
func SampleWorker(ctx context.Context, s *services.Services) error {
	return blockWorker(ctx, s, consumers.Sample, (*topics.Cluster).Samplers, (*topics.Cluster).SampleBlocks)
}
