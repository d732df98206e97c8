package services

import (
	"context"

	"caravan/internal/model/localmodel"
	"caravan/internal/services/embedded"
)

// Setup downloads what commands would otherwise fetch on first use, and returns the model server's interpreter.
func (s *Services) Setup(ctx context.Context) (python string, err error) {
	if s.ClickHouse.Address == "" && s.ClickHouse.Engine == "" {
		if _, err := embedded.FetchEngine(ctx, s.Cache); err != nil {
			return "", err
		}
	}
	env, err := s.Environment(ctx)
	return env.Python, err
}

// Environment returns the model server's, which is built the first time.
func (s *Services) Environment(ctx context.Context) (localmodel.Environment, error) {
	return localmodel.Prepare(ctx, s.Cache, s.Python, localmodel.Torch(s.Torch))
}
