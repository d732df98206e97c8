package probing

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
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
		treatment, err := task.FindTreatment(given)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(sets, func(other *probe.Set) bool { return other.Treatment == treatment.Name }) {
			return nil, fmt.Errorf("two of the treatments are named %s", treatment.Name)
		}
		if treatment.Change == task.Twin {
			if err := warnOfMissingLists(ctx, s, set); err != nil {
				return nil, err
			}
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

func warnOfMissingLists(ctx context.Context, s *services.Services, set *probe.Set) error {
	lists, err := s.Store.Lexicons(ctx)
	if err != nil {
		return err
	}
	for p := range set.All {
		if lists[p.Lang] == "" {
			slog.Warn("there is no word list, so a twin may be an ordinary word; `caravan lexicon load` takes one", "lang", p.Lang)
			lists[p.Lang] = "warned"
		}
	}
	return nil
}
