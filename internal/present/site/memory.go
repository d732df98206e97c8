package site

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	mostRemembered = 300
	longestWork    = 30 * time.Minute
	// patience is how long a page is waited for, before the visitor is told that it is being worked out.
	patience = 2500 * time.Millisecond
)

// memory keeps what has been worked out from an edition of the store, and lets visitors share work that is under way.
type memory struct {
	mu      sync.Mutex
	entries map[string]*entry
}

type entry struct {
	latest, finished *work // finished is the last that succeeded.
	used             time.Time
}

type work struct {
	edition string
	began   time.Time
	done    chan struct{}
	value   any
	err     error
	failed  bool // Its error has been shown.
}

func (w *work) isDone() bool {
	select {
	case <-w.done:
		return true
	default:
		return false
	}
}

// start returns the work that answers for an edition, and an earlier result if there is one. Work on another edition
// is let finish first, unless exact is set: a store that is being written would otherwise start new work at each visit.
func (m *memory) start(key, edition string, exact bool, do func() (any, error)) (current, earlier *work) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries == nil {
		m.entries = map[string]*entry{}
	}
	e := m.entries[key]
	if e == nil {
		if len(m.entries) >= mostRemembered {
			delete(m.entries, slices.MinFunc(slices.Collect(maps.Keys(m.entries)), func(a, b string) int { return m.entries[a].used.Compare(m.entries[b].used) }))
		}
		e = &entry{}
		m.entries[key] = e
	}
	e.used = time.Now()
	w := e.latest
	if w != nil && w.isDone() && w.err == nil {
		e.finished = w
	}
	if w == nil || w.failed || (w.edition != edition && (exact || (w.isDone() && w.err == nil))) {
		w = &work{edition: edition, began: time.Now(), done: make(chan struct{})}
		e.latest = w
		go func() {
			defer close(w.done)
			defer func() {
				if cause := recover(); cause != nil {
					w.err = fmt.Errorf("caravan has a fault: %v", cause)
				}
			}()
			w.value, w.err = do()
		}()
	}
	return w, e.finished
}

// result is that of work which is done. An error is given once, and the next visit tries again.
func (m *memory) result(w *work) (any, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	w.failed = w.err != nil
	return w.value, w.err
}

// apart does work that goes on if the visitor leaves.
func apart[T any](v *visit, do func(*visit) (T, error)) func() (any, error) {
	return func() (any, error) {
		ctx, stop := context.WithTimeout(v.life, longestWork)
		defer stop()
		own := *v
		own.ctx = ctx
		return do(&own)
	}
}

// keep returns a value for the visit's edition of the store. The value is shared, and must not be changed.
func keep[T any](v *visit, key string, do func(*visit) (T, error)) (none T, err error) {
	w, _ := v.memory.start(key, v.edition, true, apart(v, do))
	select {
	case <-v.ctx.Done():
		return none, context.Cause(v.ctx)
	case <-w.done:
	}
	value, err := v.memory.result(w)
	if err != nil {
		return none, err
	}
	return value.(T), nil
}

// remembered keeps a page. While it is slow to make, it gives an earlier one and says so, or else one that waits.
func remembered(build func(*visit) (view, error)) func(*visit) (view, error) {
	return func(v *visit) (view, error) {
		w, earlier := v.memory.start(string(link(v.path, v.query)), v.edition, false, apart(v, build))
		select {
		case <-time.After(time.Until(v.began.Add(patience))):
			if earlier == nil {
				return view{Title: "Working it out…", Live: true, Notice: "This takes a while on a large store, and is then kept until the store changes. The page appears by itself."}, nil
			}
			w = earlier
		case <-w.done:
		}
		value, err := v.memory.result(w)
		shown, _ := value.(view)
		if w.edition != v.edition {
			shown.Notice = "The store has changed since this was worked out, at " + w.began.Format("15:04:05 MST") + ". Reload for newer numbers."
		}
		return shown, err
	}
}
