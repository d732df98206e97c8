package consumers

import (
	"context"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"caravan/clickhouse"
	"caravan/internal/subscription"
	"caravan/topics"
)

const sweepInterval = 5 * time.Second

// topics returns a function that lists the topics which the member should read now.
func (m Model) topics(store *clickhouse.Store, cluster *topics.Cluster, life clickhouse.Watch) func(context.Context) ([]topics.Topic, error) {
	if m.Set != nil {
		return func(context.Context) ([]topics.Topic, error) { return []topics.Topic{cluster.Prompts(m.Set.ID)}, nil }
	}
	sweeps := rate.Sometimes{Interval: sweepInterval}
	var before []topics.Topic
	return func(ctx context.Context) ([]topics.Topic, error) {
		open, err := subscription.Open(ctx, store)
		if err != nil {
			return nil, err
		}
		// Only now, so that a set which is asked of the name after a drop is never taken.
		drops, err := store.Drops.Since(ctx, life, m.Name)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(drops, clickhouse.Drop.IsOfModel); i >= 0 {
			return nil, drops[i]
		}
		// With its producer gone, only a worker is there to see a set end.
		if slices.ContainsFunc(open, func(s clickhouse.Subscription) bool { return s.Model == m.Name && !s.Attended }) {
			sweeps.Do(func() { subscription.Sweep(ctx, store, cluster) })
		}
		list := subscription.Topics(cluster, open, m.Name)
		for _, topic := range before {
			if !slices.ContainsFunc(list, func(t topics.Topic) bool { return t.Name == topic.Name }) {
				cluster.Forget(topic)
			}
		}
		before = list
		return list, nil
	}
}
