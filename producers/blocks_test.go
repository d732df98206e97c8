package producers

import (
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"caravan/internal/language"
	"caravan/internal/matcher"
	"caravan/internal/matcher/naive"
	"caravan/internal/testenv"
)

func checkCut(t *testing.T, rules *language.Rules, spellings, documents []string, size int, fold bool) {
	t.Helper()
	automaton, err := matcher.New(spellings, rules, fold)
	testenv.Must(t, err)
	counter, rest := automaton.NewCounter(), documents
	got, words := make([][3]int, len(spellings)), 0
	testenv.Must(t, (&cutter{size: size, folds: []*language.Rules{map[bool]*language.Rules{true: rules}[fold]}}).cut(func(dst []byte) ([]byte, error) {
		if len(rest) == 0 {
			return dst, io.EOF
		}
		dst, rest = append(append(dst, rest[0]...), '\n'), rest[1:]
		return dst, nil
	}, func(_ int, text []byte, from, to int) error {
		if len(text) > size {
			t.Fatalf("a block of %d bytes, over the size of %d", len(text), size)
		}
		c := counter.Count(text, from, to)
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
}

func TestBlocksAddUpToTheText(t *testing.T) {
	for seed := range uint64(96) {
		r := rand.New(rand.NewPCG(seed, 5))
		rules := naive.Language(seed / 2)
		spellings, text := naive.Random(r, rules, 15000)
		var documents []string
		for len(text) > 0 {
			n := min(len(text), r.IntN([]int{5, 400, 9000}[r.IntN(3)]))
			documents, text = append(documents, text[:n]), text[n:]
		}
		checkCut(t, rules, spellings, documents, 2*matcher.Margin+8+r.IntN(500), seed%2 == 0)
	}
}

// With pieces that own four bytes, every boundary falls inside the longest possible spelling and its proclitic.
func TestEveryPieceBoundary(t *testing.T) {
	longest := strings.Repeat("𐐨", 256)
	line := strings.Repeat(" وبال"+longest+" xوبال"+longest+"𐐨", 2)
	checkCut(t, language.Released(), []string{longest, "𐐨"}, []string{line}, 2*matcher.Margin+4, false)
}

func TestFoldedMatchAcrossMoreMarksThanAMargin(t *testing.T) {
	checkCut(t, language.Released(), []string{"عمر"}, []string{"ع" + strings.Repeat("ـ", 9000) + "مر"}, 3*matcher.Margin, true)
}
