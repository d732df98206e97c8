package probing

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"

	"caravan/clickhouse"
	"caravan/internal/base/wait"
	"caravan/internal/services"
	"caravan/internal/subscription"
)

// Dropped is what a drop has removed.
type Dropped struct {
	clickhouse.Drop
	Sets    []clickhouse.Subscription
	Corpora []string // Those that were counted for a benchmark, and for no other.
}

// Drop removes a model, one of its sets, or a benchmark. Commands that are at work on it stop, and what they store late is never kept.
func Drop(ctx context.Context, s *services.Services, drop clickhouse.Drop) (d Dropped, err error) {
	if err := s.OpenAll(ctx); err != nil {
		return d, err
	}
	d.Drop = drop
	if d.Sets, err = s.Store.Drops.Covered(ctx, drop); err != nil {
		return d, err
	}
	if err := checkExists(ctx, s, d); err != nil {
		return d, err
	}
	if err := s.Store.Drops.Announce(ctx, drop); err != nil {
		return d, err
	}
	models := []string{drop.Model}
	for _, set := range d.Sets {
		models = append(models, set.Model)
	}
	models = slices.Compact(models)
	for _, model := range models {
		if err := releaseGroup(ctx, s, model); err != nil {
			return d, err
		}
	}
	subscription.Sweep(ctx, s.Store, s.Cluster) // It knows a topic by its set, which is about to go.
	if drop.Benchmark != "" {
		if d.Corpora, err = s.Store.Corpora.DropAllOf(ctx, drop.Benchmark); err != nil {
			return d, err
		}
	}
	if err := s.Store.Drops.Erase(ctx, drop); err != nil {
		return d, err
	}
	for _, model := range models {
		if err := s.Store.Drops.EraseLate(ctx, model); err != nil {
			return d, err
		}
	}
	return d, nil
}

func checkExists(ctx context.Context, s *services.Services, d Dropped) error {
	if len(d.Sets) > 0 {
		return nil
	}
	switch found, err := s.Store.Drops.HasRows(ctx, d.Drop); {
	case found || err != nil:
		return err
	case d.Benchmark != "":
		return fmt.Errorf("no benchmark is named %q; `caravan status` lists them", d.Benchmark)
	case d.Set != "":
		return fmt.Errorf("the model %q has no prompt set %q; `caravan status` lists them", d.Model, d.Set)
	}
	return fmt.Errorf("no model is named %q; `caravan status` lists them", d.Model)
}

// releaseGroup deletes a model's group if it has no set left. It waits while the members leave, or time out.
func releaseGroup(ctx context.Context, s *services.Services, model string) error {
	for deadline := time.Now().Add(s.Kafka.SessionTimeout + 2*services.WorkerDrain); model != ""; {
		if left, err := s.Store.Subscriptions.Sets(ctx, model); len(left) > 0 || err != nil {
			return err
		}
		err := s.Cluster.DeleteGroup(ctx, s.Cluster.ModelGroup(model))
		if err == nil {
			break
		}
		if !errors.Is(err, kerr.NonEmptyGroup) || time.Now().After(deadline) {
			slog.Warn("could not delete the model's consumer group, which holds no result", "cause", err)
			break
		}
		if err := wait.Sleep(ctx, 200*time.Millisecond); err != nil {
			return err
		}
	}
	return ctx.Err()
}
