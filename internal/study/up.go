package study

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"caravan/internal/embedded"
	"caravan/internal/localmodel"
	"caravan/internal/wait"
)

// Up keeps the embedded services running until ctx ends, and says where they listen.
func (s *Study) Up(ctx context.Context) error {
	if err := s.openAll(ctx); err != nil {
		return err
	}
	if len(s.services) == 0 {
		return errors.New("both Kafka and ClickHouse have addresses, so nothing is embedded")
	}
	shown := map[string]string{}
	for ; ctx.Err() == nil; _ = wait.Sleep(ctx, time.Second) {
		for _, name := range slices.Sorted(maps.Keys(s.services)) {
			address, err := s.services[name].Address(ctx) // Starts it again if it has died.
			if err != nil && ctx.Err() == nil {
				return err
			}
			if err == nil && address != shown[name] {
				shown[name] = address
				s.printf("%s listens on %s; user %s, password in %s\n", name, address, embedded.User, s.services[name].PasswordFile())
			}
		}
	}
	return nil
}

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
