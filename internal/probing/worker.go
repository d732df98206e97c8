package probing

import (
	"context"

	"caravan/internal/config"
	"caravan/internal/services"
	"caravan/internal/services/subscription"
)

// Worker answers every set that is asked of a model, until ctx ends.
func Worker(ctx context.Context, s *services.Services, spec config.ModelSpec) error {
	if err := checkSpec(spec); err != nil {
		return err
	}
	return s.Serve(ctx, func(started func(func(context.Context) (int64, error))) error {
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
		return answer(ctx, s, c)
	})
}

func modelLag(ctx context.Context, s *services.Services, name string) (int64, error) {
	open, err := subscription.Open(ctx, s.Store)
	if err != nil {
		return 0, err
	}
	return s.Cluster.Lag(ctx, s.Cluster.ModelGroup(name), subscription.Topics(s.Cluster, open, name)...)
}
