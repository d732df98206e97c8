package report

import (
	"fmt"
	"testing"

	"caravan/internal/config"
	"caravan/internal/task"
	"caravan/internal/testenv"
)

func TestEachScoreHasSectionsOfItsOwn(t *testing.T) {
	both, err := task.Parse("name: a\nask: likelihood\ncontexts: none\nscores: {short: length(token_logprobs) = 1}")
	testenv.Must(t, err)
	s := &scope{ReportSettings: config.Defaults().Report, tasks: task.Builtin().With(both)}
	s.Score = "lenient"
	m := s.measures()
	var got []string
	for _, each := range append(m.all, m.rankings...) {
		got = append(got, each.id+"="+each.score)
	}
	const want = "[qa=qa.lenient ner=ner.f1 a=a.short country=country.right sentiment=sentiment.right " +
		"sentiment.false_negative=sentiment.false_negative sentiment.false_positive=sentiment.false_positive " +
		"infill=infill.cbs_mean_logprob a.cbs_mean_logprob=a.cbs_mean_logprob]"
	if fmt.Sprint(got) != want {
		t.Errorf("got %s", got)
	}
}
