package probing

import (
	"context"
	"errors"
	"log/slog"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/services"
	"caravan/internal/subscription"
)

// Worker answers every set that is asked of a model, until ctx ends or the model is dropped.
func Worker(ctx context.Context, s *services.Services, spec config.ModelSpec) error {
	spec = withRevision(spec)
	if err := checkSpec(spec); err != nil {
		return err
	}
	return s.Serve(ctx, func(started func(func(context.Context) (int64, error))) error {
		if err := s.Store.Drops.EraseLate(ctx, spec.Name); err != nil {
			return err
		}
		c, err := connect(ctx, s, spec, 1, 0) // With no end to its patience: a large model takes many minutes to come up.
		if err != nil {
			return err
		}
		defer c.close()
		if err := describeModel(ctx, s, c, spec); err != nil {
			return err
		}
		started(func(ctx context.Context) (int64, error) { return modelLag(ctx, s, spec.Name) })
		c.Drain = services.WorkerDrain
		err = answer(ctx, s, c)
		if drop, ok := errors.AsType[clickhouse.Drop](err); ok {
			slog.Info("stopping, since " + drop.Error())
			return nil
		}
		return err
	})
}

func modelLag(ctx context.Context, s *services.Services, name string) (int64, error) {
	open, err := subscription.Open(ctx, s.Store)
	if err != nil {
		return 0, err
	}
	return s.Cluster.Lag(ctx, s.Cluster.ModelGroup(name), subscription.Topics(s.Cluster, open, name)...)
}
