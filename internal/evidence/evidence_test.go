package evidence

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/corpus"
	"caravan/internal/cutting"
	"caravan/internal/language"
	"caravan/internal/language/spelling"
	"caravan/internal/matcher/naive"
	"caravan/internal/testenv"
	"caravan/topics"
)

// blocksOf takes them through their record, as Kafka would.
func blocksOf(t *testing.T, j *Job, documents []string, size int) (blocks []topics.Block) {
	t.Helper()
	var origin corpus.Origin
	testenv.Must(t, (&cutting.Cutter{Size: size, Fold: j.Fold}).Cut(func(dst []byte) ([]byte, error) {
		if origin.Number == uint64(len(documents)) {
			return dst, io.EOF
		}
		origin = corpus.Origin{Number: origin.Number + 1, URL: fmt.Appendf(nil, "https://www.site%d.org/", origin.Number%3)}
		return append(append(dst, documents[origin.Number-1]...), '\n'), nil
	}, &origin, func(b topics.Block) error {
		record, err := b.Append(nil)
		testenv.Must(t, err)
		if len(record) > size+64 {
			t.Fatalf("a record of %d bytes, for a size of %d", len(record), size)
		}
		b, err = topics.DecodeBlock(record)
		blocks = append(blocks, b)
		return err
	}))
	return blocks
}

func compile(t *testing.T, rules *language.Rules, spellings []string, fold bool, q clickhouse.Search) *Job {
	t.Helper()
	j, err := Compile(clickhouse.NewJob(rules, spellings, map[bool]string{false: clickhouse.Unfolded, true: clickhouse.Folded}[fold], "").For(q), rules, q)
	testenv.Must(t, err)
	return j
}

func rowsOf(t *testing.T, j *Job, blocks []topics.Block) (rows []clickhouse.BlockCounts) {
	t.Helper()
	tallier := j.Tallier()
	for _, b := range blocks {
		tallier.Add(b)
		row, err := tallier.Take(clickhouse.BlockID{})
		testenv.Must(t, err)
		rows = append(rows, row)
	}
	return rows
}

func TestRowsAgreeWithEachDocumentCountedAlone(t *testing.T) {
	cut := 0
	for seed := range testenv.Seeds(102) {
		r := rand.New(rand.NewPCG(seed, 15))
		rules, fold, rule := naive.Language(seed/6), seed%2 == 0, int(seed/2%3)
		spellings, text := naive.Random(r, rules, 2*cutting.Surroundings)
		spellings = spellings[:min(len(spellings), 30)]
		for i := range spellings {
			spellings[i] = spelling.Clean(spellings[i])
		}
		var documents []string
		for len(text) > 0 {
			n := min(len(text), r.IntN([]int{5, 400, 2 * cutting.Surroundings}[r.IntN(3)]))
			documents, text = append(documents, text[:n]), text[n:]
		}
		j := compile(t, rules, spellings, fold, clickhouse.Search{Rule: language.CountingRules[rule], Passages: 1 << 20, Domains: 1})
		own, reference := []int{1, 2, 0}[rule], naive.New(rules, fold)

		type tally struct{ documents, clitic, passages int }
		want, got, passagesIn := make([]tally, len(spellings)), make([]tally, len(spellings)), map[[2]uint64]int{}
		var written []string
		for d, document := range documents {
			written = append(written, stripped(document))
			for i, n := range reference.Count(spellings, document) {
				want[i] = tally{want[i].documents + min(1, n[own]), want[i].clitic + min(1, n[2]), want[i].passages + n[own]}
				passagesIn[[2]uint64{uint64(i + 1), uint64(d + 1)}] = n[own]
			}
		}
		seen := map[[3]uint64]bool{}
		once := func(row clickhouse.BlockCounts, i int, kind uint64, n uint32) int {
			if key := [3]uint64{row.Cut, uint64(row.Spelling[i]), kind}; row.Cut > 0 && n > 0 {
				if cut++; seen[key] {
					return 0
				}
				seen[key] = true
			}
			return int(n)
		}
		for _, row := range rowsOf(t, j, blocksOf(t, j, documents, cutting.Surroundings+500+r.IntN(8000))) {
			for i, place := range row.Spelling {
				got[place-1].documents += once(row, i, 0, row.Documents[i])
				got[place-1].clitic += once(row, i, 1, row.DocumentsClitic[i])
			}
			for _, p := range row.Passages {
				got[p.Spelling-1].passages++
				passagesIn[[2]uint64{uint64(p.Spelling), p.Document}]--
				if p.Rank%8 > 0 { // Reading them all would take long.
					continue
				}
				if !strings.Contains(written[p.Document-1], stripped(p.Before+p.Match+p.After)) || !isMatch(reference, p.Match, spellings[p.Spelling-1]) {
					t.Fatalf("seed %d: %+q is no passage of %+q", seed, []string{p.Before, p.Match, p.After}, spellings[p.Spelling-1])
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
		for key, left := range passagesIn {
			if left != 0 {
				t.Fatalf("seed %d: the spelling and document %v lack %d passages", seed, key, left)
			}
		}
	}
	if cut < 100 {
		t.Errorf("only %d counts were of cut documents", cut)
	}
}

func stripped(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\uFFFD", "")
}

// isMatch allows a match more than its spelling only where that begins or ends inside a cluster that is written otherwise.
func isMatch(reference *naive.Reference, match, spelling string) bool {
	before, after, found := strings.Cut(reference.Normalize(match), reference.Normalize(spelling))
	return found && (before+after == "" || reference.Normalize(match) != match)
}

func TestEvidenceShowsTypedFormsAsTheyAreWritten(t *testing.T) {
	// The last is stored with a non-joiner before it, as a spelling of CAMeL-2 is.
	spellings := []string{"Sana'a", "Sana`a", "Gabès", "\u200CHlara"}
	documents := []string{"Café\u00A0de Sana’a.\u00A0Then Gabe\u0300s.", "Hlara is far"}
	for sentences, want := range map[bool][]string{
		false: {"1 Café\u00A0de |Sana’a|.\u00A0Then Gabe\u0300s.", "2 Café\u00A0de |Sana’a|.\u00A0Then Gabe\u0300s.", "3 Café\u00A0de Sana’a.\u00A0Then |Gabe\u0300s|.", "4 |Hlara| is far"},
		true:  {"1 Café\u00A0de |Sana’a|.", "2 Café\u00A0de |Sana’a|.", "3 Then |Gabe\u0300s|.", "4 |Hlara| is far"},
	} {
		j := compile(t, language.Released(), spellings, false, clickhouse.Search{Rule: "word", Passages: 5, Sentences: sentences})
		row := rowsOf(t, j, blocksOf(t, j, documents, topics.MaxBlockText))[0]
		var got []string
		for _, p := range row.Passages {
			got = append(got, fmt.Sprintf("%d %s|%s|%s", p.Spelling, p.Before, p.Match, p.After))
		}
		slices.Sort(got)
		if !slices.Equal(got, want) || !slices.Equal(row.Documents, []uint32{1, 1, 1, 1}) {
			t.Errorf("sentences %v: got %+q, in %v documents", sentences, got, row.Documents)
		}
	}
}

func lowest(rows []clickhouse.BlockCounts, n int) (passages []clickhouse.Passage) {
	for _, row := range rows {
		passages = append(passages, row.Passages...)
	}
	slices.SortFunc(passages, func(a, b clickhouse.Passage) int { return cmp.Compare(a.Rank, b.Rank) })
	return slices.Compact(passages)[:n]
}

// One page repeats the name 300 times, and 300 pages have it once.
func TestPassagesAreUniformInAnyOrder(t *testing.T) {
	testenv.Slow(t)
	documents := append(slices.Repeat([]string{"Badr" + strings.Repeat(" and so on", 10)}, 300), strings.Repeat("Badr, at some length that makes for pieces."+strings.Repeat(" ", 50), 300))
	const seeds, each = 200, 15
	var drawn [4]int
	for seed := range int64(seeds) {
		job := func() *Job {
			return compile(t, language.Released(), []string{"Badr"}, false, clickhouse.Search{Rule: "word", Passages: each, Seed: seed})
		}
		j := job()
		blocks := blocksOf(t, j, documents, cutting.Surroundings+1000)
		passages := lowest(rowsOf(t, j, blocks), each)
		for _, p := range passages {
			drawn[(p.Document-1)/100]++
		}
		if seed%20 > 0 {
			continue
		}
		// The first delivery's rows are lost, and the blocks come again in another order.
		slices.Reverse(blocks)
		if again := lowest(rowsOf(t, j, blocks), each); !slices.Equal(again, passages) {
			t.Fatalf("seed %d: a second delivery draws %v, not %v", seed, again, passages)
		}
		if shared := lowest(append(rowsOf(t, job(), blocks[:3]), rowsOf(t, job(), blocks[3:])...), each); !slices.Equal(shared, passages) {
			t.Fatalf("seed %d: two workers draw %v, not %v", seed, shared, passages)
		}
	}
	for i, want := range []int{500, 500, 500, 1500} { // Give or take 20, and 27.
		if drawn[i] < want-80 || drawn[i] > want+80 {
			t.Errorf("the hundreds of pages and the long one gave %v passages", drawn)
		}
	}
}

func TestDomain(t *testing.T) {
	for address, want := range map[string]string{
		"https://ar.wikipedia.org/wiki?curid=1":   "wikipedia.org",
		"http://News.BBC.co.uk.:8080/a%zz b":      "bbc.co.uk",
		"https://me:secret@a.example.com#x":       "example.com",
		"https://someone.github.io/":              "someone.github.io",
		"www.example.com/go?to=https://other.org": "example.com",
		"//cdn.example.com/x":                     "example.com",
		"https://www.موقع.مصر/":                   "xn--4gbrim.xn--wgbh1c",
		"http://192.0.2.7/":                       "192.0.2.7",
		"http://[2001:db8::1]:80/":                "2001:db8::1",
		"http://localhost/":                       "localhost",
		"https://co.uk":                           "co.uk",
		"file:///tmp/a.txt":                       "",
		"mailto:someone@example.com":              "",
		"urn:uuid:1234":                           "",
		"no URL. at all":                          "",
		"":                                        "",
	} {
		if got := Domain(address); got != want {
			t.Errorf("%q is in %q, want %q", address, got, want)
		}
	}
}
