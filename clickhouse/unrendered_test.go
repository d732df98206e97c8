package clickhouse_test

import (
	"errors"
	"slices"
	"testing"

	"caravan/clickhouse"
)

func TestAnswersWithNoPromptAreSoughtOnlyWhenThatMayHelp(t *testing.T) {
	s := newStudy(t)
	s.plant(run{entities: 1, reply: rightIf("true")})
	offers := func(when string, fault error, want ...string) {
		t.Helper()
		var sets []string
		err := s.store.Answers.EachUnrendered(t.Context(), func(run clickhouse.Subscription) error {
			sets = append(sets, run.Set)
			return fault
		})
		if !errors.Is(err, fault) || !slices.Equal(sets, want) {
			t.Errorf("%s, it offers %q (%v), want %q", when, sets, err, want)
		}
	}
	offers("at first", errors.New("interrupted"), "qa")
	offers("after an interruption", nil, "qa")
	s.refresh()
	offers("once it is done", nil)
	s.saveTask("name: own\nask: generate\ncontexts: none\nprompt: '{entity}'\nscores: {right: reply = answer}")
	offers("after a new task", nil, "qa")
}
