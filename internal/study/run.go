package study

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"caravan/internal/embedded"
	"caravan/internal/localmodel"
	"caravan/internal/wait"
)

// Run brings the declared study up to date. A corpus or model that fails does not hold up the others.
func (s *Study) Run(ctx context.Context) (err error) {
	if s.Benchmark.Path == "" && len(s.Corpora) == 0 && len(s.Models) == 0 {
		return errors.New("the study file declares no benchmark, corpora or models")
	}
	if s.Benchmark.Path != "" {
		if s.Benchmark.Name, err = s.Load(ctx, s.Benchmark); err != nil {
			return err
		}
	}
	var failures []error
	note := func(name string, err error) {
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
		}
	}
	for _, spec := range s.Corpora {
		if note(spec.Name, s.CountCorpus(ctx, spec)); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	for _, spec := range s.Models {
		_, err := s.Probe(ctx, spec, ProbeOptions{Workers: 1})
		if note(spec.Name, err); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return errors.Join(failures...)
}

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
