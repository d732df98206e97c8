package probing

import (
	"encoding/json"
	"strings"
	"testing"

	"caravan/internal/config"
	"caravan/internal/task"
)

func TestSelection(t *testing.T) {
	for _, c := range []struct {
		tasks string
		spec  config.ProbeSpec
		want  string
	}{
		{"country", config.ProbeSpec{Contexts: 3}, `{"sample":1000}`},
		{"sentiment", config.ProbeSpec{Contexts: 3}, `{"sample":50,"contexts":3}`},
		{"qa", config.ProbeSpec{Sample: "all"}, `{}`},
		{"qa", config.ProbeSpec{Top: 5, Corpus: "c", Rule: "word"}, `{"top":5,"corpus":"c"}`},
		{"qa pos", config.ProbeSpec{Corpus: "c"}, `{"sample":1000}`},
		{"pos", config.ProbeSpec{Corpus: "c", Sample: "5", Contexts: 2}, `{"contexts":2}`},
		{"qa", config.ProbeSpec{Corpus: "c"}, "--corpus goes with --top"},
		{"qa", config.ProbeSpec{Rule: "clitic"}, "--rule goes with --top"},
		{"qa", config.ProbeSpec{Sample: "0"}, "--sample takes a number from 1"},
	} {
		var tasks []*task.Task
		for name := range strings.FieldsSeq(c.tasks) {
			tasks = append(tasks, task.Builtin().Named(name))
		}
		selection, err := Selection(config.ModelSpec{ProbeSpec: c.spec}, tasks[0], tasks)
		got, _ := json.Marshal(selection)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.HasPrefix(string(got), c.want) {
			t.Errorf("%s with %+v: got %s, want %s", c.tasks, c.spec, got, c.want)
		}
	}
}
