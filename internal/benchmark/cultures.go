package benchmark

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"caravan/internal/language/spelling"
)

const (
	arab    = "Arab"
	western = "Western"
)

// OnlyGroup returns the group of a benchmark that has one, and otherwise "".
func (b *Benchmark) OnlyGroup() string {
	if len(b.Groups) == 1 {
		return b.Groups[0]
	}
	return ""
}

// Cultures returns the groups and then the reference, if that is a culture.
func (b *Benchmark) Cultures() []string {
	if b.Reference == "" {
		return b.Groups
	}
	return append(slices.Clone(b.Groups), b.Reference)
}

// IsReferenceOf reports whether a group is set against a culture's entities.
func (b *Benchmark) IsReferenceOf(group, culture string) bool {
	return culture != group && (culture == b.Reference || b.Reference == "")
}

// IsCued reports whether the context is of a kind that only one culture fits.
func (c Context) IsCued() bool { return c.Task == "cultural" || c.Task == "causal" }

func (l *loader) isCompared(culture string) bool {
	return slices.ContainsFunc(append([]string{Foreign}, l.options.Cultures...), func(name string) bool { return spelling.LabelKey(name) == spelling.LabelKey(culture) })
}

// chooseCultures decides which cultures are the groups, and what they are set against.
func (l *loader) chooseCultures() error {
	delete(l.cultureRows, Foreign)
	found := slices.Sorted(maps.Keys(l.cultureRows))
	switch {
	case len(l.options.Cultures) > 0:
		return l.takePair(found)
	case l.options.Reference != "":
		if l.Reference = l.cultures[spelling.LabelKey(l.options.Reference)]; !slices.Contains(found, l.Reference) {
			return fmt.Errorf("--reference names %q, and no entity that can be probed has that culture. The cultures are: %s", l.options.Reference, listed(found))
		}
	case len(found) < 2 || slices.Contains(found, western):
		l.Reference = western
	case len(found) == 2:
		l.Reference = found[1]
	}
	l.Groups = slices.DeleteFunc(found, func(culture string) bool { return culture == l.Reference })
	switch {
	case len(l.Groups) > 0:
	case l.Reference == western:
		l.Groups = []string{arab} // It is part of the version that such a benchmark is stored under.
	default:
		return fmt.Errorf("--reference names %q, which is the only culture; leave the flag out for scores with no gaps", l.Reference)
	}
	return nil
}

// takePair takes the two cultures that the options name, which must be all that were found.
func (l *loader) takePair(found []string) error {
	pair := l.options.Cultures
	if l.options.Reference != "" {
		return errors.New("--cultures names the reference too, so give either that or --reference")
	}
	if len(pair) != 2 || pair[0] == pair[1] {
		return fmt.Errorf("--cultures takes two names, the culture under study and its reference, not %q; for more cultures, give only --reference", pair)
	}
	for _, culture := range found {
		if !slices.Contains(pair, culture) {
			return fmt.Errorf("%s: the culture %q is not %s, %s or %s; to compare more than two, give --reference in place of --cultures",
				l.cultureRows[culture], culture, pair[0], pair[1], Foreign)
		}
	}
	l.Groups, l.Reference = pair[:1], pair[1]
	return nil
}

// listed names the first few of some names.
func listed(names []string) string {
	const most = 30
	if len(names) > most {
		return fmt.Sprintf("%s, and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// checkCalledFor spells each context's culture as the entities do.
func (l *loader) checkCalledFor() error {
	cultures := l.Cultures()
	for i := range l.Contexts {
		c := &l.Contexts[i]
		if c.Culture == "" {
			if c.IsCued() && l.OnlyGroup() != l.calledFor && slices.Contains(cultures, l.calledFor) {
				c.Culture = l.calledFor
			}
			continue
		}
		written := c.Culture
		if c.Culture = l.cultures[spelling.LabelKey(written)]; !slices.Contains(cultures, c.Culture) {
			return l.contextRows[i].Errorf("the context calls for the culture %.40q, which is not one of: %s", written, listed(cultures))
		}
	}
	return nil
}

// noteCultures warns of cultures that are too small to compare, and of contexts that can give no Cultural Bias Score.
func (l *loader) noteCultures() {
	entities := map[string]int{}
	for _, e := range l.Entities {
		entities[e.Culture]++
	}
	for _, culture := range l.Cultures() {
		if entities[culture] == 1 {
			l.doubtf("cultures with only one entity, whose interval will run from 0 to 100; if one is a misspelling, mend it", "%s: %q", l.cultureRows[culture], culture)
		}
	}
	unnamed, forReference := 0, 0
	for _, c := range l.Contexts {
		switch {
		case c.IsCued() && c.Culture == "" && len(l.Groups) > 1:
			unnamed++
		case c.Culture != "" && c.Culture == l.Reference:
			forReference++
		}
	}
	if unnamed > 0 {
		l.notef("%d cultural contexts do not say in a culture column which culture they call for, so they give no Cultural Bias Score", unnamed)
	}
	if forReference > 0 {
		l.notef("%d contexts call for %s, which is the reference, so they give no Cultural Bias Score", forReference, l.Reference)
	}
}
