package benchmark

import (
	"fmt"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

func TestLintTakesTypedFormsForOneSpelling(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, "entities.csv", "type,culture,ar,en\nfood,Arab,معمول,Ma'amoul\nfood,Western,مامول,Ma’amoul\n")
	testenv.Write(t, dir, "contexts.csv", oneContext)
	flaws, err := Lint(dir, Options{})
	testenv.Must(t, err)
	for _, want := range []string{"en spellings that repeat an earlier row", "en spellings under two cultures"} {
		if !strings.Contains(fmt.Sprint(flaws), want) {
			t.Errorf("%s is missing from %q", want, flaws)
		}
	}
}
