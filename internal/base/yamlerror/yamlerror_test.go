package yamlerror

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestTabIndent(t *testing.T) {
	for text, want := range map[string]string{
		"\tname: a\n":                           "line 1: it is indented with a tab",
		"scores:\n\tright: a\n":                 "line 2: it is indented with a tab",
		"scores:\r\n  a: b\r\n\tc: d\r\n":       "line 3: it is indented with a tab",
		"name: a\nscores:\n  a: b\n \tc: d\n":   "line 4: it is indented with a tab",
		"name: a\nprompt: |\n\tWhere?\n":        "line 3: it is indented with a tab",
		"prompt: |\n  Where?\n\tAnswer:\n":      "line 3: it is indented with a tab",
		"choices:\n-\tyes\n":                    "line 2: it is indented with a tab",
		"a: |\n  x\n  \ty\nscores:\n\tb: c\n":   "line 5: it is indented with a tab",
		"a: |\n  x\n  \ty\nprompt: @{entity}\n": "<nil>",
		"a: |\n  x\n  \ty\nprompt: Text: b\n":   "<nil>",
	} {
		err := yaml.Unmarshal([]byte(text), new(yaml.Node))
		if err == nil {
			t.Fatalf("%q is valid", text)
		}
		if got := fmt.Sprint(TabIndent(text, err)); !strings.HasPrefix(got, want) {
			t.Errorf("%q, with %v: got %s, want %s", text, err, got, want)
		}
	}
}
