package e2e

import (
	"maps"
	"strings"
	"testing"

	"caravan/internal/benchmark"
	"caravan/internal/testenv"
)

func TestExtraColumnsChangeWithinAVersion(t *testing.T) {
	s := loaded(t)
	version := s.sql("SELECT version FROM benchmarks")
	loadWith := func(mood string) *benchmark.Benchmark {
		s.write("cities/contexts.csv", strings.NewReplacer("ar,en\n", "ar,en,Writer's Mood\n", "yesterday\n", "yesterday,"+mood+"\n").Replace(contexts))
		s.says("version "+version+"; already loaded, extra columns updated", "load", "cities")
		b, err := s.store.Benchmarks.Get(s.Context(), "cities", version)
		testenv.Must(t, err)
		return b
	}
	cells := func(b *benchmark.Benchmark) map[string]string {
		all := map[string]string{}
		for _, c := range b.Contexts {
			maps.Copy(all, c.Extra)
		}
		return all
	}
	first, second := loadWith("glad"), loadWith("<b>'sad'")
	if cells(first)["writer's_mood"] != "glad" || cells(second)["writer's_mood"] != "<b>'sad'" {
		t.Errorf("got %q and %q", cells(first), cells(second))
	}
	s.expect("SELECT DISTINCT text, mapValues(extra)[1] FROM contexts JOIN extra_columns ON id = context_id WHERE lang = 'en'", "I saw <[MASK]> yesterday | <b>'sad'")
	s.says("nothing changed", "load", "cities")
	s.says("kept as extra columns of the contexts: writer's_mood", "load", "cities")
	if bare := loadWith(""); bare.Extras != "" || len(cells(bare)) > 0 {
		t.Errorf("%+v", bare)
	}

	earlier, err := s.store.Benchmarks.GetWithExtras(s.Context(), "cities", version, first.Extras)
	testenv.Must(t, err)
	if !maps.Equal(cells(earlier), cells(first)) {
		t.Errorf("the first edition is now %q", cells(earlier))
	}
	if _, err := s.store.Benchmarks.GetWithExtras(s.Context(), "cities", version, "0123"); err == nil {
		t.Error("an edition that was never saved was read")
	}
}
