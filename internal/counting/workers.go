package counting

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/consumers"
	"caravan/internal/corpus"
	"caravan/internal/services"
	"caravan/topics"
)

// blockConsumer is a member of a group, such as consumers.Count.
type blockConsumer func(context.Context, *clickhouse.Store, *topics.Cluster, consumers.Blocks) error

// localWorker returns the member that a producing command runs beside itself, or nil. coming is its job, if that is known.
func localWorker(s *services.Services, consume blockConsumer, coming *clickhouse.Job) func(context.Context) error {
	if s.Count.Workers == 0 {
		return nil
	}
	return func(ctx context.Context) error {
		return consume(ctx, s.Store, s.Cluster, consumers.Blocks{Threads: s.Count.Workers, Drain: 2 * time.Second, Coming: coming})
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

// shardConsumer reads the places that the settings allow, and the command's own sources.
func shardConsumer(s *services.Services, own []corpus.Source) blockConsumer {
	return func(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, member consumers.Blocks) error {
		return consumers.CountShards(ctx, store, cluster, member, corpus.Places{Hub: hub(s), Allowed: s.Count.Allow, Own: own})
	}
}

// CountWorker counts blocks until ctx ends, and whole shards too if it is allowed to read anywhere.
func CountWorker(ctx context.Context, s *services.Services) error {
	consume := blockConsumer(consumers.Count)
	if len(s.Count.Allow) > 0 {
		consume = func(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, member consumers.Blocks) error {
			both, ctx := errgroup.WithContext(ctx)
			both.Go(func() error { return consumers.Count(ctx, store, cluster, member) })
			both.Go(func() error { return shardConsumer(s, nil)(ctx, store, cluster, member) })
			return both.Wait()
		}
	}
	return blockWorker(ctx, s, consume, (*topics.Cluster).Counters, (*topics.Cluster).Blocks)
}

// SampleWorker samples sentences until ctx ends.
func SampleWorker(ctx context.Context, s *services.Services) error {
	return blockWorker(ctx, s, consumers.Sample, (*topics.Cluster).Samplers, (*topics.Cluster).SampleBlocks)
}
