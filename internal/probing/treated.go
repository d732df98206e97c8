package probing

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"caravan/internal/config"
	"caravan/internal/probe"
	"caravan/internal/services"
	"caravan/internal/task"
)

// Treated returns a set under each of a probe's treatments. A control is not treated, nor a task with no score that is asked beside one that has.
func Treated(ctx context.Context, s *services.Services, spec config.ModelSpec, set *probe.Set, all []*task.Task) (sets []*probe.Set, err error) {
	if t := set.Definition(); task.Catalog(all).Named(t.ControlOf) != nil || (!t.IsScored() && slices.ContainsFunc(all, (*task.Task).IsScored)) {
		return nil, nil
	}
	for _, given := range spec.Treatments {
		treatment, err := findTreatment(ctx, s, given)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(sets, func(other *probe.Set) bool { return other.Treatment == treatment.Name }) {
			return nil, fmt.Errorf("two of the treatments are named %s", treatment.Name)
		}
		treated, err := set.Treated(ctx, s.Store, treatment)
		if errors.Is(err, probe.ErrUntreatable) {
			return nil, fmt.Errorf("%w, since it leaves out the %s", err, strings.Join(slices.Sorted(maps.Keys(treated.LeftOut)), ", and the "))
		} else if err != nil {
			return nil, err
		}
		sets = append(sets, treated)
	}
	return sets, nil
}

// findTreatment also takes the name of one that a model has been asked under, whose file the store has.
func findTreatment(ctx context.Context, s *services.Services, given string) (*task.Treatment, error) {
	if !task.IsPath(given) && !slices.Contains(task.Treatments(), given) {
		stored, err := s.Store.Sets.Treatments(ctx)
		if err != nil {
			return nil, err
		}
		if file, ok := stored[given]; ok {
			return task.ParseTreatment(file)
		}
	}
	return task.FindTreatment(given)
}

// checkWordLists refuses twins in a language that has no word list. Some would be ordinary words, and far more in one culture than in another.
func checkWordLists(ctx context.Context, s *services.Services, set *probe.Set) error {
	if !set.HasTwins() {
		return nil
	}
	lists, err := s.Store.Lexicons.Versions(ctx)
	if err != nil {
		return err
	}
	for p := range set.All {
		if lists[p.Lang] == "" {
			return fmt.Errorf("the treatment %s needs a word list for %s, so that no twin is an ordinary word: "+
				"load one with `caravan lexicon load FILE --lang %[2]s`, or leave the language out with --lang", set.Treatment, p.Lang)
		}
	}
	return nil
}
