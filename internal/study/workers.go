package study

import (
	"context"
	"errors"
	"fmt"
	"time"

	"caravan/clickhouse"
	"caravan/consumers"
	"caravan/internal/services/metrics"
	"caravan/topics"
)

// workerDrain is how long a worker may take to finish its batch. With storing it, that fits Kubernetes's default 30 s.
const workerDrain = 20 * time.Second

// blockConsumer is consumers.Count or consumers.Sample.
type blockConsumer func(context.Context, *clickhouse.Store, *topics.Cluster, consumers.Blocks) error

// localWorker returns the member that a producing command runs beside itself, or nil.
func (s *Study) localWorker(consume blockConsumer) func(context.Context) error {
	if s.Count.Workers == 0 {
		return nil
	}
	return func(ctx context.Context) error {
		return consume(ctx, s.store, s.cluster, consumers.Blocks{Threads: s.Count.Workers, Drain: 2 * time.Second})
	}
}

// serve runs a long-lived worker behind its health checks. work calls started once it is ready, with how to find its lag.
func (s *Study) serve(ctx context.Context, work func(started func(lag func(context.Context) (int64, error))) error) error {
	server, err := metrics.Serve(ctx, s.Listen)
	if err != nil {
		return err
	}
	defer server.Close()
	if err = s.openAll(ctx); err == nil {
		err = work(func(lag func(context.Context) (int64, error)) {
			server.Started(metrics.Worker{Check: s.ping, Lag: lag})
		})
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil // Told to stop before it had begun.
	}
	return err
}

func (s *Study) ping(ctx context.Context) error {
	if err := s.store.Ping(ctx); err != nil {
		return fmt.Errorf("ClickHouse: %w", err)
	}
	if err := s.cluster.Ping(ctx); err != nil {
		return fmt.Errorf("Kafka: %w", err)
	}
	return nil
}

func (s *Study) blockWorker(ctx context.Context, consume blockConsumer, group func(*topics.Cluster) string, topic func(*topics.Cluster) topics.Topic) error {
	return s.serve(ctx, func(started func(func(context.Context) (int64, error))) error {
		started(func(ctx context.Context) (int64, error) {
			return s.cluster.Lag(ctx, group(s.cluster), topic(s.cluster))
		})
		return consume(ctx, s.store, s.cluster, consumers.Blocks{Threads: max(1, s.Count.Workers), Drain: workerDrain})
	})
}

// CountWorker counts blocks until ctx ends.
func (s *Study) CountWorker(ctx context.Context) error {
	return s.blockWorker(ctx, consumers.Count, (*topics.Cluster).Counters, (*topics.Cluster).Blocks)
}

// SampleWorker samples sentences until ctx ends.
func (s *Study) SampleWorker(ctx context.Context) error {
	return s.blockWorker(ctx, consumers.Sample, (*topics.Cluster).Samplers, (*topics.Cluster).SampleBlocks)
}

// ModelWorker answers every set that is asked of a model, until ctx ends.
func (s *Study) ModelWorker(ctx context.Context, spec ModelSpec) error {
	if err := spec.check(); err != nil {
		return err
	}
	return s.serve(ctx, func(started func(func(context.Context) (int64, error))) error {
		c, err := s.connect(ctx, spec, 1, 0) // With no end to its patience: a large model takes many minutes to come up.
		if err != nil {
			return err
		}
		defer c.close()
		if err := s.describeModel(ctx, c, spec); err != nil {
			return err
		}
		started(func(ctx context.Context) (int64, error) { return s.modelLag(ctx, spec.Name) })
		c.Drain = workerDrain
		return s.answer(ctx, c)
	})
}
