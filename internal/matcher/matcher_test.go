package matcher

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/cloudflare/ahocorasick"

	"caravan/internal/matcher/naive"
	"caravan/internal/testenv"
)

// eachKernel runs check with a counter for every kernel that this processor has.
func eachKernel(t *testing.T, spellings []string, fold bool, check func(*Counter)) {
	t.Helper()
	a, err := New(spellings, fold)
	testenv.Must(t, err)
	for _, k := range kernels {
		c := a.NewCounter()
		c.kernel = k
		check(c)
	}
}

func add(totals [][3]int, c *Counts) [][3]int {
	for i, index := range c.Spelling {
		totals[index][0] += int(c.Substring[i])
		totals[index][1] += int(c.Word[i])
		totals[index][2] += int(c.Clitic[i])
	}
	return totals
}

func count(c *Counter, spellings []string, text string) [][3]int {
	return add(make([][3]int, len(spellings)), c.Count([]byte(text), 0, len(text)))
}

func TestRules(t *testing.T) {
	type n = [3]int
	for _, c := range []struct {
		name, spellings, text string
		unfolded, folded      []n
	}{
		{"a long match that fails hides no short one", "Ali|Ali Baba", "Ali Babacan", []n{{1, 1, 1}, {1, 0, 0}}, nil},
		{"nested", "Ba|Bab el Bahr", "Bab el Bahr", []n{{2, 0, 0}, {1, 1, 1}}, []n{{2, 0, 0}, {1, 1, 1}}},
		{"overlapping", "aa", "aaaa", []n{{3, 0, 0}}, nil},
		{"an accented letter is no boundary", "Sal", "Salé", []n{{1, 0, 0}}, nil},
		{"nor is an Arabic one", "عمر", "عمران", []n{{1, 0, 0}}, nil},
		{"nor a digit or a joiner", "Ali", "Ali2 Ali\u200c", []n{{2, 0, 0}}, nil},
		{"an invalid byte is", "Ali", "\xd9Ali\xff", []n{{1, 1, 1}}, nil},
		{"proclitics", "بيروت", "وببيروت", []n{{1, 0, 1}}, nil},
		{"not every run of their letters", "مصر", "لالمصر ووبمصر امصر فبالمصر وللمصر", []n{{5, 0, 2}}, nil},
		{"a proclitic that is partly in a longer spelling", "البصرة|بصرة", "بالبصرة لالبصرة", []n{{2, 0, 2}, {2, 0, 1}}, nil},
		{"vowel marks and hamza", "اربد", "إِرْبِد", []n{{}}, []n{{1, 1, 1}}},
		{"a final vowel mark", "عمر", "عمرُ", []n{{1, 0, 0}}, []n{{1, 1, 1}}},
		{"folding leaves alef maqsura", "علا", "على الطاولة", []n{{}}, nil},
		{"Persian letters", "كركوك", "کرکوک", []n{{}}, []n{{1, 1, 1}}},
		{"lower-casing changes the length", "Oman", "İzmir, OMAN", []n{{}}, []n{{1, 1, 1}}},
		{"spellings that fold together", "Oman|OMAN", "oman Oman", []n{{1, 1, 1}, {}}, []n{{2, 2, 2}, {2, 2, 2}}},
		{"a spelling that folds to nothing", "ـ", "a ـ b", []n{{1, 1, 1}}, []n{{}}},
		{"a dropped mark joins no stray bytes", "و", "\xd9\u0640\x88", []n{{}}, nil},
		{"no text", "a", "", []n{{}}, nil},
	} {
		spellings := strings.Split(c.spellings, "|")
		if c.folded == nil {
			c.folded = c.unfolded
		}
		for fold, want := range map[bool][]n{false: c.unfolded, true: c.folded} {
			if got := naive.Count(spellings, c.text, fold); !slices.Equal(got, want) {
				t.Errorf("%s, fold %v, naive: got %v, want %v", c.name, fold, got, want)
			}
			eachKernel(t, spellings, fold, func(counter *Counter) {
				if got := count(counter, spellings, c.text); !slices.Equal(got, want) {
					t.Errorf("%s, fold %v, %s: got %v, want %v", c.name, fold, counter.kernel.name, got, want)
				}
			})
		}
	}
}

func compareWithNaive(t *testing.T, spellings []string, text string, fold bool) {
	t.Helper()
	want, words := naive.Count(spellings, text, fold), naive.Words(text, fold)
	invalid := strings.Count(naive.Normalize(text, false), "\x00") - strings.Count(text, "\x00")
	eachKernel(t, spellings, fold, func(c *Counter) {
		for range 2 { // The second time shows that nothing is left over from the first.
			counts := c.Count([]byte(text), 0, len(text))
			for i, got := range add(make([][3]int, len(spellings)), counts) {
				if got != want[i] {
					t.Fatalf("%s, fold %v: %q has %v, want %v", c.kernel.name, fold, spellings[i], got, want[i])
				}
			}
			if int(counts.Words) != words || int(counts.InvalidBytes) != invalid {
				t.Fatalf("%s: %d words and %d invalid bytes, want %d and %d", c.kernel.name, counts.Words, counts.InvalidBytes, words, invalid)
			}
		}
	})
}

func TestAgreesWithNaiveCounter(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		spellings, text := naive.Random(r, []int{20, 700, 4 * chunkSize}[seed%3])
		compareWithNaive(t, spellings, text, seed%2 == 0)
	}
}

// The lanes' first walks never meet the true one inside a long periodic spelling.
func TestMatchesLongerThanALane(t *testing.T) {
	long := strings.Repeat("ab", 128)
	compareWithNaive(t, []string{long, long[:200], "b"}, strings.Repeat("ab", 2*chunkSize), false)
}

// cloudflare/ahocorasick says which spellings occur but not how often, so it is asked about every short line.
func TestAgreesWithCloudflare(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 2))
		spellings, text := naive.Random(r, 3000)
		spellings = slices.Compact(slices.Sorted(slices.Values(spellings)))
		peer := ahocorasick.NewStringMatcher(spellings)
		eachKernel(t, spellings, false, func(c *Counter) {
			for line := range slices.Chunk([]byte(text), 10+r.IntN(300)) {
				var got []int
				for _, index := range c.Count(line, 0, len(line)).Spelling {
					got = append(got, int(index))
				}
				if want := peer.Match(line); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
					t.Fatalf("seed %d, %q: found %v, the peer %v", seed, line, got, want)
				}
			}
		})
	}
}

func TestEveryCutGivesTheSameCounts(t *testing.T) {
	for seed := range uint64(30) {
		spellings, text := naive.Random(rand.New(rand.NewPCG(seed, 3)), 300)
		fold := seed%2 == 0
		want, words := naive.Count(spellings, text, fold), naive.Words(text, fold)
		eachKernel(t, spellings, fold, func(c *Counter) {
			for cut := range text {
				left := c.Count([]byte(text), 0, cut)
				got, gotWords := add(make([][3]int, len(spellings)), left), left.Words
				right := c.Count([]byte(text), cut, len(text))
				if !slices.Equal(add(got, right), want) || int(gotWords+right.Words) != words {
					t.Fatalf("seed %d, %s: the halves at %d do not add up", seed, c.kernel.name, cut)
				}
			}
		})
	}
}

func TestLimits(t *testing.T) {
	for spelling, want := range map[string]string{strings.Repeat("é", 257): "257 characters, more than the limit of 256", "a\nb": "one line", "\xff": "UTF-8"} {
		if _, err := New([]string{spelling}, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCountingAllocatesNothing(t *testing.T) {
	spellings, text := naive.Random(rand.New(rand.NewPCG(1, 4)), 50000)
	block := []byte(text)
	eachKernel(t, spellings, true, func(c *Counter) {
		if n := testing.AllocsPerRun(3, func() { c.Count(block, 0, len(block)) }); n > 0 {
			t.Errorf("%s: %v allocations a block", c.kernel.name, n)
		}
	})
}

func FuzzCount(f *testing.F) {
	f.Add("Ali|Ali Baba|بيروت", "Ali Babacan وببيروت \xd9 إِرْبِد and some more to fill a vector or two", true)
	f.Fuzz(func(t *testing.T, dictionary, text string, fold bool) {
		if !utf8.ValidString(dictionary) || strings.ContainsAny(dictionary, "\x00\r\n") || len(dictionary) > 256 {
			t.Skip()
		}
		compareWithNaive(t, strings.Split(dictionary, "|"), text, fold)
	})
}
