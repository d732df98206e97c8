package progress

import (
	"slices"
	"testing"
	"time"
)

func TestATimeLeftOnlyWhenItCanBeEstimated(t *testing.T) {
	// seconds is a stretch in each second of which so much work is done.
	seconds := func(n int, work float64) []float64 { return slices.Repeat([]float64{work}, n) }
	for _, c := range []struct {
		name      string
		work      []float64
		remaining float64
		want      string
	}{
		{"the first ten prompts, at once", append(seconds(9, 0), 10), 19000, "unknown"},
		{"the first ten prompts, one by one", seconds(10, 1), 19000, "unknown"},
		{"just after those", slices.Concat(seconds(10, 1), seconds(4, 100)), 18000, "unknown"},
		{"well after those", slices.Concat(seconds(10, 1), seconds(90, 100)), 9009, "1m39s"},
		{"a slow start", slices.Concat(seconds(60, 0), seconds(10, 100)), 18000, "3m0s"},
		{"a long job, at first", seconds(30, 1), 36000, "unknown"},
		{"a long job, after a minute", seconds(70, 1), 36000, "10h0m0s"},
		{"bursts", slices.Repeat(append(seconds(19, 0), 100), 6), 300, "1m0s"},
		{"a stall", slices.Concat(seconds(20, 100), seconds(15, 0)), 1000, "unknown"},
		{"a lasting change", slices.Concat(seconds(600, 100), seconds(700, 10)), 1000, "1m40s"},
		{"work that was skipped after all", slices.Concat([]float64{5000, -5000}, seconds(10, 10)), 100, "10s"},
	} {
		var p pace
		var now time.Duration
		done := 0.0
		for _, work := range c.work {
			now, done = now+time.Second, done+work
			p.observe(now, done)
		}
		got := "unknown"
		if left, isKnown := p.timeFor(c.remaining, now); isKnown {
			got = left.String()
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
