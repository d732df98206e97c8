package site

import (
	"errors"
	"testing"
)

func TestWorkIsSharedUntilTheStoreChanges(t *testing.T) {
	var m memory
	outcomes := make(chan error)
	start := func(edition string, exact bool) (current, earlier *work) {
		return m.start("page", edition, exact, func() (any, error) { return edition, <-outcomes })
	}
	finish := func(w *work, err error) {
		outcomes <- err
		<-w.done
	}
	first, _ := start("a", false)
	if w, earlier := start("b", false); w != first || earlier != nil {
		t.Error("work under way was not let finish")
	}
	finish(first, nil)
	if w, _ := start("a", true); w != first {
		t.Error("the same edition was worked out again")
	}
	second, earlier := start("b", false)
	if second == first || earlier != first {
		t.Error("a new edition got the old result, or lost it")
	}
	finish(second, errors.New("gone"))
	if w, _ := start("b", false); w != second {
		t.Error("an error was never shown")
	}
	if _, err := m.result(second); err == nil {
		t.Error("the error was lost")
	}
	third, earlier := start("b", false)
	if third == second || earlier != first {
		t.Error("an error was kept")
	}
	finish(third, nil)
}
