package task

import (
	"strings"
	"testing"
)

func TestATabIsNamedAndBracesAreNotBlamed(t *testing.T) {
	_, err := Parse("name: mine\nask: generate\nprompt: Where is {entity}?\nscores:\n\tright: reply = answer\n")
	if err == nil || !strings.Contains(err.Error(), "line 5: it is indented with a tab") || strings.Contains(err.Error(), "brace") {
		t.Errorf("got %v", err)
	}
}
