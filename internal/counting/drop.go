package counting

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"caravan/clickhouse"
	"caravan/internal/services"
)

// Drop removes a corpus.
func Drop(ctx context.Context, s *services.Services, name string) error {
	if _, err := scopesOf(ctx, s, name); err != nil {
		return err
	}
	return s.Store.Corpora.Drop(ctx, name)
}

func scopesOf(ctx context.Context, s *services.Services, name string) ([]clickhouse.Scope, error) {
	if err := s.OpenStore(ctx); err != nil {
		return nil, err
	}
	scopes, err := s.Store.Corpora.Scopes(ctx, name)
	if err == nil && len(scopes) == 0 {
		err = fmt.Errorf("no corpus is named %q; the corpora view lists them", name)
	}
	return scopes, err
}

// DropSources removes some of a corpus's sources, and returns what is left.
func DropSources(ctx context.Context, s *services.Services, corpus string, names []string) (left []Coverage, err error) {
	scopes, err := scopesOf(ctx, s, corpus)
	if err != nil {
		return nil, err
	}
	if err := s.Store.Corpora.RefuseImported(ctx, corpus); err != nil {
		return nil, err
	}
	removed := make([][]clickhouse.Source, len(scopes))
	tallies := make([]*clickhouse.Tally, len(scopes))
	found := map[string]bool{}
	for i, scope := range scopes {
		if tallies[i], err = s.Store.Corpora.Tally(ctx, scope, "", ""); err != nil {
			return nil, err
		}
		manifest, err := s.Store.Corpora.Manifest(ctx, scope)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			absolute, _ := filepath.Abs(name)
			if at := slices.IndexFunc(manifest, func(m clickhouse.Source) bool { return m.Name == name || m.Name == absolute }); at >= 0 {
				removed[i], found[name] = append(removed[i], manifest[at]), true
			}
		}
	}
	if i := slices.IndexFunc(names, func(name string) bool { return !found[name] }); i >= 0 {
		return nil, fmt.Errorf("the corpus has no source %s; the manifest view lists them", names[i])
	}
	for i, scope := range scopes {
		if scope.IsSearch() { // It cannot be taken apart.
			if len(removed[i]) > 0 {
				err = s.Store.Searches.Drop(ctx, scope)
			}
			if err != nil {
				return nil, err
			}
			continue
		}
		if err := tallies[i].Record(ctx, clickhouse.Removed, removed[i]); err != nil {
			return nil, err
		}
		if err := tallies[i].Publish(ctx); err != nil {
			return nil, err
		}
		c, err := coverageOf(ctx, s, scope)
		if err != nil {
			return nil, err
		}
		left = append(left, c)
	}
	return left, nil
}
