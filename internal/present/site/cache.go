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
)

// cache keeps what has been worked out from the store, and lets visitors share work that is under way.
type cache struct {
	results *lru.Cache[string, result]
	flights singleflight.Group
}

// result is a value, as worked out from one version of the store.
type result struct {
	version string
	value   any
}

func newCache() *cache {
	results, _ := lru.New[string, result](mostCached) // The only possible error is for a size that is not positive.
	return &cache{results: results}
}

// get returns a channel that gives the value for a key. It calls "do" unless that is cached for this version of the store.
func (c *cache) get(key, version string, do func() (any, error)) <-chan singleflight.Result {
	return c.flights.DoChan(key+"\x00"+version, func() (value any, err error) {
		if cached, ok := c.results.Get(key); ok && cached.version == version {
			return cached.value, nil
		}
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("caravan has a fault: %v", cause)
			}
		}()
		if value, err = do(); err == nil {
			c.results.Add(key, result{version, value})
		}
		return value, err
	})
}

// keep returns a value for the visit's version of the store. The value is shared, and must not be changed. The work goes on if the visitor leaves.
func keep[T any](v *visit, key string, do func(*visit) (T, error)) (none T, err error) {
	given := v.cache.get(key, v.version, func() (any, error) {
		ctx, stop := context.WithTimeout(v.life, longestWork)
		defer stop()
		own := *v
		own.ctx = ctx
		return do(&own)
	})
	select {
	case <-v.ctx.Done():
		return none, context.Cause(v.ctx)
	case r := <-given:
		if r.Err != nil {
			return none, r.Err
		}
		return r.Val.(T), nil
	}
}

// remembered caches a page.
func remembered(build func(*visit) (view, error)) func(*visit) (view, error) {
	return func(v *visit) (view, error) { return keep(v, string(link(v.path, v.query)), build) }
}
