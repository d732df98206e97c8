// Package subscription gives a prompt set's topic the life of its subscriptions: it is
// there while some model is being asked the set, and goes when the last one is done.
//
// A mistake here costs only time. A producer that is still waiting opens its
// subscription again, creates the topic again, and publishes what is missing.
package subscription

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"

	"caravan/clickhouse"
	"caravan/internal/base/wait"
	"caravan/topics"
)

const (
	renewInterval = 3 * time.Second
	lease         = 4 * renewInterval // After this, a producer is taken to have been killed.

	// keptAbandoned is how many subscriptions with neither a producer nor a worker stay open,
	// so that a worker which starts later still finds the prompts of the latest.
	keptAbandoned = 2

	tidyTimeout      = 10 * time.Second
	hastyTidyTimeout = 2 * time.Second // After Ctrl-C. What is not done by then, the next sweep does.
)

// Open returns the subscriptions that workers should serve, from the latest.
func Open(ctx context.Context, store *clickhouse.Store) ([]clickhouse.Subscription, error) {
	return store.Subscriptions.Unfinished(ctx, lease)
}

// Topics returns those that a model's workers should read.
func Topics(cluster *topics.Cluster, open []clickhouse.Subscription, model string) (list []topics.Topic) {
	for _, s := range open {
		if s.Model == model {
			list = append(list, cluster.Prompts(s.Set))
		}
	}
	return list
}

// Attend asks a set of a model, and keeps the subscription open until leave is told whether the set was finished.
func Attend(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, model, set string) (leave func(finished bool), err error) {
	if err := store.Subscriptions.Open(ctx, model, set); err != nil {
		return nil, err
	}
	Sweep(ctx, store, cluster) // Before as well as after, since a probe that is killed has no after.
	attending, stop := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for wait.Sleep(attending, renewInterval) == nil {
			_ = store.Subscriptions.Renew(ctx, model, set) // The producer's own queries report an outage.
		}
	})
	return func(finished bool) {
		stop()
		renewing.Wait()
		end, timeout := store.Subscriptions.Close, tidyTimeout
		if !finished {
			end, timeout = store.Subscriptions.Leave, hastyTidyTimeout
		}
		tidying, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
		defer cancel()
		if err := end(tidying, model, set); err == nil { // Or else its lease runs out.
			Sweep(tidying, store, cluster)
		}
	}, nil
}

var warnOnce sync.Once

// Sweep closes the subscriptions that have no work or nobody to do it, and deletes the topics that then
// have none open. No result depends on that, and the next sweep tries again, so a failure is only a warning.
func Sweep(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster) {
	err := closeIdle(ctx, store, cluster)
	if err == nil {
		err = deleteUnwanted(ctx, store, cluster)
	}
	if err != nil && ctx.Err() == nil {
		warnOnce.Do(func() { slog.Warn("could not delete the topics of finished prompt sets", "cause", err) })
	}
}

func closeIdle(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster) error {
	open, err := Open(ctx, store)
	if err != nil {
		return err
	}
	abandoned := 0
	for _, s := range open {
		if s.Attended {
			continue
		}
		group, topic := cluster.ModelGroup(s.Model), cluster.Prompts(s.Set)
		backlog, err := cluster.Backlog(ctx, group, topic)
		if err != nil && !errors.Is(err, kerr.UnknownTopicOrPartition) {
			return err
		}
		if backlog > 0 {
			read, err := cluster.Reads(ctx, group, topic)
			if err != nil {
				return err
			}
			if !read {
				abandoned++
			}
			if read || abandoned <= keptAbandoned {
				continue
			}
		}
		if err := store.Subscriptions.Close(ctx, s.Model, s.Set); err != nil {
			return err
		}
	}
	return nil
}

func deleteUnwanted(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster) error {
	// The topics are listed first: a subscription is open before its topic is made.
	sets, err := cluster.PromptSets(ctx)
	if err != nil || len(sets) == 0 {
		return err
	}
	open, err := Open(ctx, store)
	if err != nil {
		return err
	}
	for _, set := range sets {
		if slices.ContainsFunc(open, func(s clickhouse.Subscription) bool { return s.Set == set }) {
			continue
		}
		ours, err := store.Sets.Get(ctx, set) // Another store may have been given the same prefix.
		if ours != nil {
			err = cluster.DeleteTopic(ctx, cluster.Prompts(set))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
