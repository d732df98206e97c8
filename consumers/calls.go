package consumers

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"caravan/clickhouse"
	"caravan/internal/base/metrics"
	"caravan/internal/model"
	"caravan/internal/probe"
)

// call is one request, and the prompts that wait for it.
type call struct {
	request probe.Request
	waiting []*entry
	trial   *trial // Of the set that first wanted it.

	// Set by the goroutine that makes the call.
	reply   model.Reply
	origins []model.Origin
	err     error
}

// stored is the reply as it is kept.
func (c *call) stored() clickhouse.Reply { return c.request.Stored(c.reply, c.origins) }

// callQueue is first in, first out, and lets calls be taken back.
type callQueue struct {
	mu    sync.Mutex
	calls []*call
	ready chan struct{}
}

func newCallQueue() *callQueue { return &callQueue{ready: make(chan struct{}, 1)} }

func (q *callQueue) edit(change func([]*call) []*call) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.calls = change(q.calls); len(q.calls) > 0 {
		select {
		case q.ready <- struct{}{}:
		default:
		}
	}
}

// take returns the next call and as many as can be made with it, or none once ctx ends.
func (q *callQueue) take(ctx context.Context, client *model.Client) (next []*call) {
	for next == nil && ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-q.ready:
			q.edit(func(calls []*call) []*call {
				if len(calls) == 0 {
					return nil
				}
				next, calls[0] = []*call{calls[0]}, nil // Left in the array, it would hold its record's whole fetch in memory.
				company, room := next[0].request.Company(), client.AtOnce()-next[0].request.Size(client)
				if company == (probe.Company{}) || room <= 0 {
					return calls[1:]
				}
				return slices.DeleteFunc(calls[1:], func(c *call) bool {
					joins := c.request.Company() == company && c.request.Size(client) <= room
					if joins {
						next, room = append(next, c), room-c.request.Size(client)
					}
					return joins
				})
			})
		}
	}
	return next
}

// admit gives each record a stored reply, a place on a call that is under way, or a new call.
func (w *modelWorker) admit(ctx context.Context, records []*kgo.Record) error {
	var rejections []clickhouse.Rejection
	var entries, rejected []*entry
	var keys []string
	for _, record := range records {
		e := w.ledger.add(record)
		posed, err := w.library.pose(ctx, record.Value, w.Decoding, w.Client.Kind())
		if bad, ok := errors.AsType[unusable](err); ok {
			if err := outdated(w.cluster, record, bad.error); err != nil {
				return err
			}
			rejections, rejected = append(rejections, reject(record, bad)), append(rejected, e)
			continue
		} else if err != nil {
			return err
		}
		e.posed = posed
		entries, keys = append(entries, e), append(keys, e.posed.Key)
	}
	if err := w.store.Rejections.Save(ctx, rejections); err != nil {
		return err
	}
	for _, e := range rejected {
		e.stored = true
	}
	known, err := w.store.Replies.Get(ctx, w.Name, keys)
	if err != nil {
		return err
	}

	w.open += len(entries)
	var unanswered []*entry
	for _, e := range entries {
		if reply, ok := known[e.posed.Key]; ok && e.posed.Accepts(reply) {
			e.reply, w.ready = reply, append(w.ready, e)
		} else {
			unanswered = append(unanswered, e)
		}
	}
	return w.awaitCalls(ctx, unanswered)
}

// awaitCalls gives each prompt a place on the call for its request, which is new if none is under way.
func (w *modelWorker) awaitCalls(ctx context.Context, entries []*entry) error {
	grown := map[*trial]bool{}
	for _, e := range entries {
		c := w.calls[e.posed.Key]
		if c == nil {
			t, err := w.trialOf(ctx, e)
			if err != nil {
				return err
			}
			c = &call{request: e.posed.Request, trial: t}
			w.calls[e.posed.Key], t.held, grown[t] = c, append(t.held, c), true
		}
		c.waiting = append(c.waiting, e)
	}
	for t := range grown {
		t.grownAt = time.Now()
		w.advance(t)
	}
	return nil
}

// collect takes a call that has ended. It returns the error of one that did not fail through its own fault.
func (w *modelWorker) collect(c *call) error {
	_, isFailure := errors.AsType[*model.Failure](c.err)
	switch {
	case c.err != nil && !isFailure:
		return c.err
	case c.trial.passed:
		w.finished = append(w.finished, c)
	default:
		w.judge(c.trial, c)
	}
	return nil
}

// withdraw takes back the calls that have not begun and that only these partitions wait for.
func (w *modelWorker) withdraw(partitions map[string][]int32) {
	kept := func(e *entry) bool { return !slices.Contains(partitions[e.record.Topic], e.record.Partition) }
	takeBack := func(c *call) bool {
		if slices.ContainsFunc(c.waiting, kept) {
			return false
		}
		for _, e := range c.waiting {
			e.withdrawn = true
		}
		w.open -= len(c.waiting)
		delete(w.calls, c.request.Key)
		return true
	}
	w.queue.edit(func(calls []*call) []*call {
		return slices.DeleteFunc(calls, func(c *call) bool {
			taken := takeBack(c)
			if taken && !c.trial.passed {
				c.trial.running--
			}
			return taken
		})
	})
	for _, t := range w.trials {
		t.held = slices.DeleteFunc(t.held, takeBack)
		w.advance(t)
	}
}

// flush stores what has finished, as far as it is the right model's.
func (w *modelWorker) flush(ctx context.Context) error {
	if len(w.finished)+len(w.ready) == 0 {
		return w.save(ctx, nil)
	}
	if err := w.checkDrops(ctx); err != nil {
		return err
	}
	vouched, doubt := w.vouch(ctx, w.finished)
	w.finished = nil
	err := w.save(ctx, vouched)
	w.storedAt = time.Now()
	return errors.Join(doubt, err, w.checkDrops(ctx)) // A drop may have come while the answers were being saved.
}

// save stores replies, then answers, then commits. A crash after any step loses no call.
func (w *modelWorker) save(ctx context.Context, calls []*call) error {
	var replies []clickhouse.Reply
	for _, c := range calls {
		if c.err == nil {
			reply := c.stored()
			reply.Watch = w.watch
			replies = append(replies, reply)
		}
	}
	if err := w.store.Replies.Save(ctx, w.Name, replies); err != nil {
		return err
	}
	var cramped []*entry // Prompts that share a request can have answers of different lengths.
	for _, c := range calls {
		for _, e := range c.waiting {
			e.reply = c.stored()
			if c.err != nil {
				e.failure = c.err.Error()
			} else if !e.posed.Accepts(e.reply) {
				cramped = append(cramped, e)
				continue
			}
			w.ready = append(w.ready, e)
		}
		delete(w.calls, c.request.Key)
	}
	if err := w.awaitCalls(ctx, cramped); err != nil {
		return err
	}

	answers := make([]clickhouse.Answer, len(w.ready))
	for i, e := range w.ready {
		answers[i] = e.posed.Answer(e.reply, e.failure, w.watch)
	}
	if err := w.store.Answers.Save(ctx, w.Name, answers); err != nil {
		return err
	}
	for _, e := range w.ready {
		if e.stored = true; e.failure == "" {
			metrics.Prompts.Inc()
		} else {
			metrics.FailedPrompts.Inc()
		}
	}
	w.open, w.ready = w.open-len(w.ready), nil

	committing, stop := context.WithTimeout(ctx, 2*time.Second)
	defer stop()
	w.ledger.commit(committing, w.client)
	return nil
}
