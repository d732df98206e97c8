package services

import (
	"context"
	"fmt"
	"slices"

	"caravan/internal/language"
	"caravan/internal/task"
)

// ownLanguages reads those that the settings list.
func (s *Services) ownLanguages() (own []*language.Rules, err error) {
	for _, given := range s.Languages {
		rules := language.Builtin().For(given)
		if task.IsPath(given) {
			if rules, err = language.Read(given); err != nil {
				return nil, err
			}
		} else if rules == language.Plain() {
			return nil, fmt.Errorf("languages takes the path of a language file, or the code of a built-in one, not %q", given)
		}
		if slices.ContainsFunc(own, func(other *language.Rules) bool { return other.Code == rules.Code }) {
			return nil, fmt.Errorf("languages has %s twice", rules.Code)
		}
		own = append(own, rules)
	}
	return own, nil
}

// Catalog returns the languages that a command would go by. It makes no store.
func (s *Services) Catalog(ctx context.Context) (language.Catalog, error) {
	if s.HasStore() {
		if err := s.OpenStore(ctx); err != nil {
			return nil, err
		}
		return s.Store.Languages.Catalog(ctx)
	}
	catalog := language.Builtin()
	own, err := s.ownLanguages()
	for _, rules := range own {
		catalog = catalog.With(rules)
	}
	return catalog, err
}
