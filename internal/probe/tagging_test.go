package probe

import (
	"fmt"
	"testing"

	"caravan/internal/model"
)

func TestOnlyThePiecesOfAnEntityAreJoined(t *testing.T) {
	var spans []model.Span
	for i, label := range []string{"PER", "PER", "PER", "PER", "PER", "LOC", "LOC"} {
		spans = append(spans, model.Span{Label: label, Start: i, End: i + 1})
	}
	got := fmt.Sprint(joinPieces(spans, []string{"", "", "", " ", "", "", ""}, 1, 6))
	if want := "[{PER 0 1} {PER 1 4} {PER 4 5} {LOC 5 6} {LOC 6 7}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
