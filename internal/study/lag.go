package study

import (
	"context"

	"caravan/internal/services/subscription"
)

func (s *Study) modelLag(ctx context.Context, name string) (int64, error) {
	open, err := subscription.Open(ctx, s.store)
	if err != nil {
		return 0, err
	}
	return s.cluster.Lag(ctx, s.cluster.ModelGroup(name), subscription.Topics(s.cluster, open, name)...)
}
