package site

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"

	"golang.org/x/sync/singleflight"
)

func TestWorkIsSharedUntilTheStoreChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, endings, calls := newCache(), make(chan error), 0
		get := func(version string, exact bool) <-chan singleflight.Result {
			defer synctest.Wait()
			return c.get("page", version, exact, func() (any, error) {
				calls++
				return version, <-endings
			})
		}
		finish := func(err error) {
			endings <- err
			synctest.Wait()
		}
		expect := func(what string, given <-chan singleflight.Result, want string) {
			t.Helper()
			r := c.take(<-given)
			if got := fmt.Sprint(r.value, " ", r.err, " ", calls); got != want {
				t.Errorf("%s: got the value, error and calls %q, want %q", what, got, want)
			}
		}
		first, second := get("a", false), get("b", false)
		finish(nil)
		expect("the first visit", first, "a <nil> 1")
		expect("a visit during work on another version", second, "a <nil> 1")
		expect("the same version again", get("a", true), "a <nil> 1")

		get("b", false)
		finish(errors.New("gone"))
		if earlier, _ := c.results.Get("page"); earlier.value != "a" {
			t.Error("a failure displaced the earlier result")
		}
		expect("a failure that nobody waited for", get("b", false), "b gone 2")
		again := get("b", false)
		finish(nil)
		expect("the visit after a failure", again, "b <nil> 3")

		older, newer := get("c", true), get("d", true)
		finish(nil)
		finish(nil)
		expect("an exact visit", older, "c <nil> 5")
		expect("an exact visit during work on another version", newer, "d <nil> 5")
	})
}

func TestAPanicIsThePagesError(t *testing.T) {
	c := newCache()
	if r := c.take(<-c.get("page", "a", false, func() (any, error) { panic("oops") })); r.err == nil {
		t.Error("there is no error")
	}
}
