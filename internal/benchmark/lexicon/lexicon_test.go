package lexicon

import (
	"fmt"
	"testing"

	"caravan/internal/testenv"
)

func TestLookAlikesAreOneEntry(t *testing.T) {
	entries, _, err := Read(testenv.Write(t, t.TempDir(), "words.csv", "word,pos\nbath,noun.\nbath\u200b,ＮＮ\nbath,verb\nbath,verb.\nbath,verb.\nnew\u00a0york,Proper-Noun\n"))
	if got := fmt.Sprint(entries); got != "[{bath NOUN } {bath VERB } {new york PROPN }]" {
		t.Errorf("got %s, %v", got, err)
	}
}
