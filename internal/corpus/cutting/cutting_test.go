package cutting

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
	"caravan/topics"
)

func checkCut(t *testing.T, rules *language.Rules, spellings, documents []string, size int, fold bool) {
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
}

const smallest = Surroundings + topics.DocumentBytes

func TestBlocksAddUpToTheText(t *testing.T) {
	for seed := range uint64(96) {
		r := rand.New(rand.NewPCG(seed, 5))
		rules := naive.Language(seed / 2)
		spellings, text := naive.Random(r, rules, 30000)
		var documents []string
		for len(text) > 0 {
			n := min(len(text), r.IntN([]int{5, 400, 18000}[r.IntN(3)]))
			documents, text = append(documents, text[:n]), text[n:]
		}
		checkCut(t, rules, spellings, documents, smallest+8+r.IntN(500), seed%2 == 0)
	}
}

// With pieces that own four bytes, every boundary falls inside the longest possible spelling and its proclitic.
func TestEveryPieceBoundary(t *testing.T) {
	longest := strings.Repeat("𐐨", 256)
	line := strings.Repeat(" وبال"+longest+" xوبال"+longest+"𐐨", 4)
	checkCut(t, language.Released(), []string{longest, "𐐨"}, []string{line}, smallest+4, false)
}

func TestFoldedMatchAcrossMoreMarksThanAMargin(t *testing.T) {
	checkCut(t, language.Released(), []string{"عمر"}, []string{"ع" + strings.Repeat("ـ", 9000) + "مر"}, smallest+matcher.Margin, true)
}
