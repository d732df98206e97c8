package site

import (
	"context"
	"fmt"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"
)

const (
	mostCached  = 300
	longestWork = 30 * time.Minute
	// patience is how long a page is waited for, before the visitor is told that it is being worked out.
	patience = 2500 * time.Millisecond
	// leastWait lets a visit that has already used up its patience still collect an error that is waiting for it.
	leastWait = 50 * time.Millisecond
)

// cache keeps what has been worked out from the store, and lets visitors share work that is under way.
type cache struct {
	results  *lru.Cache[string, result] // By key, the last success.
	failures *lru.Cache[string, result] // By flight, an error that no visitor has seen yet.
	flights  singleflight.Group
}

// result is a value or an error, as worked out from one version of the store.
type result struct {
	version string
	flight  string // Visitors who ask for the same flight at the same time share the work.
	began   time.Time
	value   any
	err     error
}

func newCache() *cache {
	// The only possible error is for a size that is not positive.
	results, _ := lru.New[string, result](mostCached)
	failures, _ := lru.New[string, result](mostCached)
	return &cache{results: results, failures: failures}
}

// get returns a channel that gives the result for a key. It calls "do" unless the result is cached for this version of the store.
//
// Unless exact is set, it settles for work that is under way on another version. While a command is writing
// to the store, the version changes all the time, and each visit would otherwise start the work again.
func (c *cache) get(key, version string, exact bool, do func() (any, error)) <-chan singleflight.Result {
	flight := key
	if exact {
		flight += "\x00" + version
	}
	return c.flights.DoChan(flight, func() (any, error) {
		if failure, ok := c.failures.Peek(flight); ok {
			return failure, nil
		}
		if cached, ok := c.results.Get(key); ok && cached.version == version {
			return cached, nil
		}
		r := result{version: version, flight: flight, began: time.Now()}
		r.value, r.err = withoutPanic(do)
		if r.err != nil {
			c.failures.Add(flight, r)
		} else {
			c.results.Add(key, r)
		}
		return r, nil
	})
}

// take unpacks what get has given. An error is kept until it has been taken, since slow
// work may fail when no visitor is waiting. After that, the next visit tries again.
func (c *cache) take(given singleflight.Result) result {
	r := given.Val.(result)
	if r.err != nil {
		c.failures.Remove(r.flight)
	}
	return r
}

func withoutPanic(do func() (any, error)) (value any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("caravan has a fault: %v", cause)
		}
	}()
	return do()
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

// keep returns a value for the visit's version of the store. The value is shared, and must not be changed.
func keep[T any](v *visit, key string, do func(*visit) (T, error)) (none T, err error) {
	select {
	case <-v.ctx.Done():
		return none, context.Cause(v.ctx)
	case given := <-v.cache.get(key, v.version, true, apart(v, do)):
		r := v.cache.take(given)
		if r.err != nil {
			return none, r.err
		}
		return r.value.(T), nil
	}
}

// remembered caches a page. If the page is slow to make, the visitor gets an earlier one with a notice, or else a page that reloads itself.
func remembered(build func(*visit) (view, error)) func(*visit) (view, error) {
	return func(v *visit) (view, error) {
		key := string(link(v.path, v.query))
		var r result
		select {
		case given := <-v.cache.get(key, v.version, false, apart(v, build)):
			r = v.cache.take(given)
		case <-time.After(max(time.Until(v.began.Add(patience)), leastWait)):
			var ok bool
			if r, ok = v.cache.results.Get(key); !ok {
				return view{Title: "Working it out…", Live: true, Notice: "This takes a while on a large store, and is then kept until the store changes. The page appears by itself."}, nil
			}
		}
		shown, _ := r.value.(view)
		if r.version != v.version {
			shown.Notice = "The store has changed since this was worked out, at " + r.began.Format("15:04:05 MST") + ". Reload for newer numbers."
		}
		return shown, r.err
	}
}
