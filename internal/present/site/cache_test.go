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
		get := func(version string) <-chan singleflight.Result {
			defer synctest.Wait()
			return c.get("page", version, func() (any, error) {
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
			r := <-given
			if got := fmt.Sprint(r.Val, " ", r.Err, " ", calls); got != want {
				t.Errorf("%s: got the value, error and calls %q, want %q", what, got, want)
			}
		}
		first, second := get("a"), get("a")
		finish(nil)
		expect("the first visit", first, "a <nil> 1")
		expect("a visit during the work", second, "a <nil> 1")
		expect("the same version again", get("a"), "a <nil> 1")

		failed := get("b")
		finish(errors.New("gone"))
		expect("a failure", failed, "b gone 2")
		again := get("b")
		finish(nil)
		expect("the visit after a failure", again, "b <nil> 3")

		older, newer := get("c"), get("d")
		finish(nil)
		finish(nil)
		expect("a visit before a change", older, "c <nil> 5")
		expect("a visit during work on an earlier version", newer, "d <nil> 5")
	})
}

func TestAPanicIsThePagesError(t *testing.T) {
	if r := <-newCache().get("page", "a", func() (any, error) { panic("oops") }); r.Err == nil {
		t.Error("there is no error")
	}
}
