package study

import (
	"context"

	"caravan/internal/model/localmodel"
	"caravan/internal/services/embedded"
)

// Setup downloads what commands would otherwise fetch on first use, and prints the model server's interpreter.
func (s *Study) Setup(ctx context.Context) error {
	if s.ClickHouse.Address == "" && s.ClickHouse.Engine == "" {
		if _, err := embedded.FetchEngine(ctx, s.Cache); err != nil {
			return err
		}
	}
	env, err := localmodel.Prepare(ctx, s.Cache, s.Python)
	if err == nil {
		s.printf("%s\n", env.Python)
	}
	return err
}
