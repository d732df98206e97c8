package evidence

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/cutting"
	"caravan/internal/language"
	"caravan/internal/language/spelling"
	"caravan/internal/matcher/naive"
	"caravan/internal/testenv"
	"caravan/topics"
)

// pairCounts gives each pair its documents and sentences, and then the same with aliases. It joins the pieces of long documents as a producer does.
func pairCounts(j *Job, rows []clickhouse.BlockCounts) (counts [][4]int, pieces int) {
	counts, joiner, cut := make([][4]int, len(j.Pairing.PairText)), CompilePairs(j.Job).Counter(), map[uint64][]clickhouse.Piece{}
	add := func(n clickhouse.PairCounts) {
		for i, place := range n.Pair {
			for kind, each := range [][]uint32{n.Documents, n.Sentences, n.DocumentsAliases, n.SentencesAliases} {
				counts[place-1][kind] += int(each[i])
			}
		}
	}
	for _, row := range rows {
		if add(row.Pairs); row.Cut > 0 {
			cut[row.Cut], pieces = append(cut[row.Cut], row.Piece), pieces+1
		}
	}
	for _, document := range cut {
		joiner.AddPieces(document)
	}
	add(joiner.Take())
	return counts, pieces
}

func compilePairs(t *testing.T, rules *language.Rules, fold bool, p *clickhouse.Pairing, q clickhouse.Search) *Job {
	t.Helper()
	normalization := map[bool]string{false: clickhouse.Unfolded, true: clickhouse.Folded}[fold]
	j, err := Compile(clickhouse.NewJob(rules, p.Texts, normalization, "").WithPairs(p), rules, q)
	testenv.Must(t, err)
	return j
}

func TestPairsAgreeWithANaiveCounter(t *testing.T) {
	pieces, apart := 0, 0
	for seed := range testenv.Seeds(120) {
		r := rand.New(rand.NewPCG(seed, 26))
		rules, fold, rule := naive.Language(seed/6), seed%2 == 0, int(seed/2%3)
		names, text := naive.Random(r, rules, cutting.Surroundings/8)
		names = names[:min(len(names), 25)]
		for i := range names {
			names[i] = spelling.Clean(names[i])
		}
		names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(append(names, "Co. Ltd")))), func(name string) bool { return name == "" })
		partners, aliases := map[string][]string{}, map[string][]string{}
		for _, name := range names {
			aliases[name] = []string{names[r.IntN(len(names))]}
			for _, other := range names {
				if r.IntN(2) == 0 {
					partners[name] = append(partners[name], other)
				}
			}
		}
		// Some documents are mostly filling, so that their few mentions lie in different pieces, in one sentence or in several.
		documents := []string{""}
		for runes := []rune(text); len(runes) > 0; {
			n := min(len(runes), r.IntN(40))
			between := []string{". ", "?” ", "\n", "！x", " A. ", " Co. Ltd ", "", "", "", " ", strings.Repeat("_ ", r.IntN(cutting.Surroundings/4))}
			documents[len(documents)-1], runes = documents[len(documents)-1]+string(runes[:n])+between[r.IntN(len(between))], runes[n:]
			if r.IntN([]int{3, 60}[seed/3%2]) == 0 {
				documents = append(documents, "")
			}
		}
		p := clickhouse.NewPairing(partners)
		p.Rule, p.Stops, p.TextAliases = language.CountingRules[rule], "！", aliases
		if len(p.Texts) == 0 {
			continue
		}
		j := compilePairs(t, rules, fold, p, clickhouse.Search{})
		got, cut := pairCounts(j, rowsOf(t, j, blocksOf(t, j, documents, cutting.Surroundings+100+r.IntN(400))))
		var pairs []naive.Pair
		for i := range p.PairText {
			name, other := p.Pair(i).Text, []string{p.Pair(i).Other}
			pairs = append(pairs, naive.Pair{Text: []string{name}, Other: other}, naive.Pair{Text: append([]string{name}, p.TextAliases[name]...), Other: other})
		}
		counted := naive.New(rules, fold).CountPairs(pairs, documents, p.Stops, []int{1, 2, 0}[rule])
		for i := range got {
			want := [4]int(append(counted[2*i][:], counted[2*i+1][:]...))
			if got[i] != want {
				t.Fatalf("seed %d: %+q gives %v, not %v", seed, p.Pair(i), got[i], want)
			}
			if want[0] > 0 && want[1] == 0 {
				apart++
			}
		}
		pieces += cut
	}
	if pieces < 100 || apart < 10 {
		t.Errorf("there were only %d pieces, and %d pairs that share a document and no sentence", pieces, apart)
	}
}

func onePair(text, other string) *clickhouse.Pairing {
	return clickhouse.NewPairing(map[string][]string{text: {other}})
}

func TestWhatMakesAPair(t *testing.T) {
	for _, c := range []struct {
		text, other, document string
		documents, sentences  int
	}{
		{"Kuwait City", "Kuwait", "Kuwait City is large.", 0, 0},
		{"Kuwait", "Kuwait City", "Kuwait City is large.", 0, 0},
		{"Kuwait City", "Kuwait", "Kuwait City is in Kuwait.", 1, 1},
		{"Djibouti", "Djibouti", "Djibouti is hot.", 0, 0},
		{"Djibouti", "Djibouti", "Djibouti, Djibouti", 1, 1},
		{"Sfax", "Tunisia", "Sfax is a port. Tunisia has many.", 1, 0},
		{"Sfax", "Tunisia", "Sfax, Tunisia, and Sfax. Tunisia has Sfax\nSfax", 1, 2},
		{"Sfax", "Tunisia", "Sfax is Tunisian.", 0, 0},
		{"Sfax", "Tunisia", "Sfax, says Dr. J. Ali, is in Tunisia.", 1, 1},
		{"Casablanca", "Warner Bros. Pictures", "Casablanca is by Warner Bros. Pictures. Warner Bros. Pictures made Casablanca.", 1, 2},
	} {
		j := compilePairs(t, language.Released(), false, onePair(c.text, c.other), clickhouse.Search{})
		got, _ := pairCounts(j, rowsOf(t, j, blocksOf(t, j, []string{c.other, c.document, c.text}, topics.MaxBlockText)))
		if got[0][0] != c.documents || got[0][1] != c.sentences {
			t.Errorf("%q with %q in %q: %v", c.text, c.other, c.document, got[0])
		}
	}
}

func TestAPairsPassageShowsBothSides(t *testing.T) {
	far := strings.Repeat("and so on ", 30)
	p := onePair("Kuwait", "Kuwait City")
	j := compilePairs(t, language.Released(), false, p, clickhouse.Search{Rule: "word", Passages: 9})
	var got []string
	for _, passage := range rowsOf(t, j, blocksOf(t, j, []string{"Kuwait City alone", "First\nKuwait\u00A0City " + far + "of Kuwait.\nKuwait"}, topics.MaxBlockText))[0].Passages {
		if passage.Spelling == 2 {
			got = append(got, fmt.Sprint(passage.Document, passage.Before, "|", passage.Match, "|", passage.After))
		}
	}
	if want := []string{"2Kuwait\u00A0City " + far + "of |Kuwait|."}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
