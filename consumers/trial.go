package consumers

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"regexp"
	"slices"
	"time"

	"caravan/clickhouse"
	"caravan/internal/model"
)

const (
	trialCalls = 10
	trialQuiet = time.Second // With no new prompt for this long, a trial makes do with fewer calls.
)

// trial keeps a wrong setting from failing a whole set at the user's cost. While a set has no answer, only a few of its calls
// are made. The rest are released when one of those gets a reply, or two fail for different reasons.
type trial struct {
	held    []*call
	running int
	failed  []*call // All in one way, and not yet stored.
	grownAt time.Time
	passed  bool

	verdict   error // Why the set was given up.
	verdictAt time.Time
}

// trialOf returns the trial for a prompt. One that was published after a verdict is a new attempt.
func (w *modelWorker) trialOf(ctx context.Context, e *entry) (*trial, error) {
	set := e.posed.Set.ID
	if t := w.trials[set]; t != nil && (t.verdict == nil || !e.record.Timestamp.After(t.verdictAt)) {
		return t, nil
	}
	state, err := w.store.Answers.Progress(ctx, clickhouse.Run{Model: w.Name, Set: set})
	if err != nil {
		return nil, err
	}
	w.trials[set] = &trial{passed: state.Answered > 0}
	return w.trials[set], nil
}

// advance moves a trial's held calls on, as far as its state allows.
func (w *modelWorker) advance(t *trial) {
	var next []*call
	switch {
	case t.passed:
		next, w.finished = t.held, append(w.finished, t.failed...)
		t.held, t.failed = nil, nil
	case t.verdict != nil:
		for _, c := range slices.Concat(t.failed, t.held) {
			c.err, w.finished = t.verdict, append(w.finished, c)
		}
		t.held, t.failed = nil, nil
	}
	// They are drawn at random, since neighbours share an entity, which may be all that is wrong.
	for ; len(t.held) > 0 && t.running+len(t.failed) < trialCalls; t.running++ {
		i := rand.N(len(t.held))
		next = append(next, t.held[i])
		t.held = slices.Delete(t.held, i, i+1)
	}
	w.queue.edit(func(calls []*call) []*call { return append(calls, next...) })
}

// judge takes the result of one of a trial's calls.
func (w *modelWorker) judge(t *trial, c *call) {
	t.running--
	t.passed = c.err == nil || (len(t.failed) > 0 && kindOf(c.err) != kindOf(t.failed[0].err))
	if c.err == nil {
		w.finished = append(w.finished, c)
	} else {
		t.failed = append(t.failed, c)
	}
	w.advance(t)
}

var particulars = regexp.MustCompile(`\S*\d\S*`)

// kindOf is the start of a cause, without the lengths, ids and quoted prompts that differ from call to call.
func kindOf(err error) string {
	return fmt.Sprintf("%.40s", particulars.ReplaceAllString(err.Error(), ""))
}

// conclude gives up the sets whose trials have failed. A member that is there for one set stops, and leaves
// the rest of its prompts for the next run. Any other fails them, so that whoever asked learns why.
func (w *modelWorker) conclude(ctx context.Context) error {
	for set, t := range w.trials {
		if t.running > 0 || len(t.failed) == 0 || (len(t.failed) < trialCalls && time.Since(t.grownAt) < trialQuiet) {
			continue
		}
		if len(t.failed) < trialCalls { // Too few to go by, if the set has meanwhile had answers from elsewhere.
			state, err := w.store.Answers.Progress(ctx, clickhouse.Run{Model: w.Name, Set: set})
			if err != nil {
				return err
			}
			if t.passed = state.Answered > 0; t.passed {
				w.advance(t)
				continue
			}
		}
		cause := t.failed[0].err
		t.verdict, t.verdictAt = &model.Failure{Cause: cause.Error() + clickhouse.SetStopped}, time.Now()
		if w.Set != nil {
			t.held = nil
			w.advance(t)
			return fmt.Errorf("%s: the first calls all failed, so the rest were not sent; once that is mended, the same command goes on. The cause: %w", w.Name, cause)
		}
		slog.Warn("giving up a prompt set whose first calls all failed", "set", set, "cause", cause)
		w.advance(t)
	}
	return nil
}
