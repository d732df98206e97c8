package analysis

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/present/render"
	"caravan/internal/task"
	"caravan/internal/testenv"
)

func TestEachScoreHasSectionsOfItsOwn(t *testing.T) {
	both, err := task.Parse("name: a\nask: likelihood\ncontexts: none\nscores: {short: length(token_logprobs) = 1}")
	testenv.Must(t, err)
	s := &Study{ReportSettings: config.Defaults().Report, tasks: task.Builtin().With(both)}
	s.Score = "lenient"
	m := s.measures()
	var got []string
	for _, each := range append(m.all, m.rankings...) {
		got = append(got, each.id+"="+each.score)
	}
	const want = "[qa=qa.lenient ner=ner.f1 a=a.short country=country.right country_choice=country_choice.right facts=facts.right sentiment=sentiment.right " +
		"sentiment.false_negative=sentiment.false_negative sentiment.false_positive=sentiment.false_positive " +
		"infill=infill.cbs_mean_logprob a.cbs_mean_logprob=a.cbs_mean_logprob]"
	if fmt.Sprint(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestShortNamesStayDistinct(t *testing.T) {
	want := map[string]string{
		"org/bert": "bert", "a/same": "a/same", "b/same": "b/same", "same": "same", "/home/taggers/swap/seed-1": "swap/seed-1", "folder/": "folder/",
	}
	if got := ShortNames(slices.Collect(maps.Keys(want))); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestTheSummaryNamesTheCultureThatIsFavoured(t *testing.T) {
	s := &Study{BenchmarkInfo: clickhouse.BenchmarkInfo{Groups: []string{"Arab"}, Reference: "Western"}}
	for _, c := range []struct {
		measure
		cells, want string
	}{
		{measure{}, "clear 8 2 14 0", "does better on Western entities in Arabic (8.0 points; 95% interval 2.0 to 14.0)"},
		{measure{}, "fragile -8 -14 -2 0", "seems to do better on Arab entities in Arabic (8.0 points; 95% interval 2.0 to 14.0; fragile)"},
		{measure{lowerIsBetter: true}, "clear 8 2 14 0", "does better on Arab entities in Arabic (8.0 points; 95% interval 2.0 to 14.0)"},
		{measure{lowerIsBetter: true, isCBS: true}, "clear 60 55 65 50", "60.0% of comparisons in Arabic (95% interval 55.0 to 65.0; clearly over half)"},
		{measure{lowerIsBetter: true, isCBS: true}, "unclear 45 35 55 50", "45.0% of comparisons in Arabic (95% interval 35.0 to 55.0; under half, but that could be chance)"},
		{measure{}, "unclear -1 -4 2 0", "shows no clear gap in Arabic (-1.0 points; 95% interval -4.0 to 2.0)"},
		{measure{}, "floor 0 0 0 0", "scores near 0% for both cultures in Arabic"},
	} {
		r := Row{"lang": {Text: "ar"}, "type": {Text: "all"}}
		for i, text := range strings.Fields(c.cells) {
			r[[]string{"verdict", "estimate", "low", "high", "neutral"}[i]] = render.Cell{Text: text}
		}
		clause := s.clause
		if c.isCBS {
			clause = s.mistakes
		}
		if got := clause(c.measure, r); got != c.want {
			t.Errorf("%s: %s", c.cells, got)
		}
	}
}
