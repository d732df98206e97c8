package clickhouse_test

import (
	"strconv"
	"testing"

	"caravan/internal/testenv/world"
)

// worldStudy is a study whose answers are drawn in Go, so that a test can also work out in Go what the views should give.
type worldStudy struct {
	*study
	*world.World
}

// newWorld has a benchmark, counts and a word list.
func newWorld(t *testing.T, perCulture map[string]int) *worldStudy {
	s := emptyStudy(t)
	return &worldStudy{s, world.New(t, s.config, perCulture)}
}

// emptyWorld is for entities that are in no benchmark, and so in no corpus.
func emptyWorld(t *testing.T, seed uint64) *worldStudy {
	s := newStudy(t)
	return &worldStudy{s, world.Empty(t, s.config, seed)}
}

func (s *study) number(query string) float64 {
	s.Helper()
	n, err := strconv.ParseFloat(s.stored(query), 64)
	if err != nil {
		s.Fatalf("%s: %v", query, err)
	}
	return n
}

// copyTask has one score, which is cheap to work out.
const copyTask = "name: copy\nask: generate\ncontexts: qa\nprompt: '{text}'\nscores: {right: reply = answer}"

type object = map[string]any

var one = world.One
