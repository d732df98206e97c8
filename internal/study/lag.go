package study

import (
	"context"

	"caravan/topics"
)

func (s *Study) modelLag(ctx context.Context, name string) (int64, error) {
	sets, err := s.store.Subscriptions(ctx, name)
	if err != nil {
		return 0, err
	}
	var list []topics.Topic
	for _, set := range sets {
		list = append(list, s.cluster.Prompts(set))
	}
	return s.cluster.Lag(ctx, s.cluster.ModelGroup(name), list...)
}
