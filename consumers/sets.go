package consumers

import (
	"context"

	"caravan/clickhouse"
	"caravan/topics"
)

// topics returns a function that lists the topics which the member should read now.
func (m Model) topics(store *clickhouse.Store, cluster *topics.Cluster) func(context.Context) ([]topics.Topic, error) {
	return func(ctx context.Context) (list []topics.Topic, err error) {
		sets := []string{m.Set}
		if m.Set == "" {
			sets, err = store.Subscriptions(ctx, m.Name)
		}
		for _, set := range sets {
			list = append(list, cluster.Prompts(set))
		}
		return list, err
	}
}
