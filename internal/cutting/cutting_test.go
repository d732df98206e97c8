package cutting

import (
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"caravan/internal/language"
	"caravan/internal/matcher"
	"caravan/internal/matcher/naive"
	"caravan/internal/testenv"
	"caravan/topics"
)

func checkCut(t *testing.T, rules *language.Rules, spellings, documents []string, size int, fold bool) [][3]int {
	t.Helper()
	automaton, err := matcher.New(spellings, rules, fold)
	testenv.Must(t, err)
	counter, rest := automaton.NewCounter(), documents
	got, words := make([][3]int, len(spellings)), 0
	testenv.Must(t, (&Cutter{Size: size, Fold: map[bool]*language.Rules{true: rules}[fold || size%2 == 0]}).Cut(func(dst []byte) ([]byte, error) {
		if len(rest) == 0 {
			return dst, io.EOF
		}
		dst, rest = append(append(dst, rest[0]...), '\n'), rest[1:]
		return dst, nil
	}, nil, func(b topics.Block) error {
		if len(b.Text) > size {
			t.Fatalf("a block of %d bytes, over the size of %d", len(b.Text), size)
		}
		c := counter.Count(b.Text, b.From, b.To)
		for i, index := range c.Spelling {
			got[index] = [3]int{got[index][0] + int(c.Substring[i]), got[index][1] + int(c.Word[i]), got[index][2] + int(c.Clitic[i])}
		}
		words += int(c.Words)
		return nil
	}))
	whole, reference := strings.Join(documents, "\n"), naive.New(rules, fold)
	if want := reference.Count(spellings, whole); !slices.Equal(got, want) || words != reference.Words(whole) {
		t.Fatalf("blocks of %d, fold %v: %v and %d words, want %v and %d", size, fold, got, words, want, reference.Words(whole))
	}
	return got
}

const smallest = Surroundings + topics.DocumentBytes

func TestBlocksAddUpToTheText(t *testing.T) {
	for seed := range testenv.Seeds(68) {
		r := rand.New(rand.NewPCG(seed, 5))
		rules := naive.Language(seed / 2)
		spellings, text := naive.Random(r, rules, 3*smallest)
		var documents []string
		for len(text) > 0 {
			n := min(len(text), r.IntN([]int{5, 400, 2 * smallest}[r.IntN(3)]))
			documents, text = append(documents, text[:n]), text[n:]
		}
		checkCut(t, rules, spellings, documents, smallest+100+r.IntN(8000), seed%2 == 0)
	}
}

// The pieces own a few bytes each, so boundaries fall all through the longest possible spelling and its proclitic, as they take the most bytes.
func TestEveryPieceBoundary(t *testing.T) {
	longest := strings.Repeat("각", 256)
	line := norm.NFD.String(strings.Repeat(" وبال"+longest+" xوبال"+longest+"각", 5))
	checkCut(t, language.Released(), []string{longest, "각", "가"}, []string{line}, smallest+61, false)
}

func TestMatchesAcrossMoreDroppedCharactersThanAMargin(t *testing.T) {
	for _, c := range []struct {
		spelling, start, filler, end string
		fold                         bool
	}{{"عمر", "ع", "ـ", "مر", true}, {"Abu Dhabi", "Abu", " \t", "Dhabi", true}, {"Zürich", "Zu\u0308", "\u00AD", "rich", false}} {
		document := c.start + strings.Repeat(c.filler, smallest) + c.end
		if got := checkCut(t, language.Released(), []string{c.spelling}, []string{document}, smallest+matcher.Margin+1, c.fold); got[0] != [3]int{1, 1, 1} {
			t.Errorf("%s: got %v", c.spelling, got)
		}
	}
}
