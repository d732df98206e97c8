package services

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"caravan/internal/base/metrics"
)

// WorkerDrain is how long a worker may take to finish its batch. With storing it, that fits Kubernetes's default 30 s.
const WorkerDrain = 20 * time.Second

// WithWorker runs produce, with work beside it unless that is nil. It stops both when either ends.
func WithWorker(ctx context.Context, work, produce func(context.Context) error) error {
	if work == nil {
		return produce(ctx)
	}
	ctx, stop := context.WithCancel(ctx)
	worked := make(chan error, 1)
	go func() {
		defer stop()
		worked <- work(ctx)
	}()
	err := produce(ctx)
	stop()
	if workErr := <-worked; err != nil {
		return cmp.Or(workErr, err)
	}
	return nil
}

// Serve runs a long-lived worker behind its health checks. work calls started once it is ready, with how to find its lag.
func (s *Services) Serve(ctx context.Context, work func(started func(lag func(context.Context) (int64, error))) error) error {
	server, err := metrics.Serve(ctx, s.Listen)
	if err != nil {
		return err
	}
	defer server.Close()
	if err = s.OpenAll(ctx); err == nil {
		defer s.KeepFresh(ctx)()
		err = work(func(lag func(context.Context) (int64, error)) {
			server.Started(metrics.Worker{Check: s.ping, Lag: lag})
		})
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil // Told to stop before it had begun.
	}
	return err
}

func (s *Services) ping(ctx context.Context) error {
	if err := s.Store.Ping(ctx); err != nil {
		return fmt.Errorf("ClickHouse: %w", err)
	}
	if err := s.Cluster.Ping(ctx); err != nil {
		return fmt.Errorf("Kafka: %w", err)
	}
	return nil
}
