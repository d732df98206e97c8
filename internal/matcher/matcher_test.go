package matcher

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/cloudflare/ahocorasick"

	"caravan/internal/language"
	"caravan/internal/matcher/naive"
	"caravan/internal/testenv"
)

// eachKernel runs check with a counter for every kernel that this processor has.
func eachKernel(t *testing.T, spellings []string, rules *language.Rules, fold bool, check func(*Counter)) {
	t.Helper()
	a, err := New(spellings, rules, fold)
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
		{"en: Han is a letter as any other", "東京", "場所は東京です。", []n{{1, 0, 0}}, nil},
		{"ja: Han and Hiragana end a word anywhere", "東京|NHK", "場所は東京です。NHKで NHKs", []n{{1, 1, 1}, {2, 1, 1}}, nil},
		{"ja: Katakana holds together", "パリ|カ", "パリの パリーグ 東パリ カー", []n{{3, 2, 2}, {1, 0, 0}}, nil},
		{"zh: the dots in a name", "马克·吐温", "是马克・吐温写的", []n{{}}, []n{{1, 1, 1}}},
		{"ko: particles", "서울", "서울 서울에서는 서울대 남서울", []n{{4, 1, 2}}, nil},
		{"th: a cluster stays whole", "ก", "มกม เก กา", []n{{3, 1, 1}}, nil},
		{"he: proclitics and points", "רומא", "וברומא רוֹמָא", []n{{1, 0, 1}}, []n{{2, 1, 2}}},
		{"fa: no Arabic proclitics", "مصر", "بمصر مصر\u200cها", []n{{2, 0, 1}}, nil},
		{"hi: a vowel sign is no boundary", "राम|ज़ी", "रामा राम जी", []n{{2, 1, 1}, {}}, []n{{2, 1, 1}, {1, 1, 1}}},
		{"fr: the plain rule", "مصر|Évry", "بمصر مِصر ÉVRY", []n{{1, 0, 0}, {}}, []n{{1, 0, 0}, {1, 1, 1}}},
		{"en: apostrophes", "Sana'a", "Sana'a Sana’a Sana‘a Sanaʼa Sanaʿa Sana`a Sanaa", []n{{6, 6, 6}}, nil},
		{"en: two spellings that become one", "Mas`udah|Mas’udah", "Mas'udah", []n{{1, 1, 1}, {1, 1, 1}}, nil},
		{"en: an apostrophe ends a word in any form", "Ali", "Ali's Aliʼs ʿAli", []n{{3, 3, 3}}, nil},
		{"en: hyphens", "Al-Ahly", "Al\u2010Ahly Al\u2011Ahly Al–Ahly Al—Ahly Al Ahly", []n{{3, 3, 3}}, nil},
		{"en: spaces", "Abu Dhabi", "Abu\u00A0Dhabi Abu\u202FDhabi Abu\nDhabi", []n{{2, 2, 2}}, nil},
		{"en: runs of spaces", "Abu Dhabi", "Abu  Dhabi Abu\tDhabi Abu \u200F\u00A0\tDhabi Abu \n Dhabi", []n{{}}, []n{{3, 3, 3}}},
		{"en: two spaces in a spelling", "Abu  Dhabi", "Abu Dhabi", []n{{}}, []n{{1, 1, 1}}},
		{"en: decomposed text", "Zürich|Gabès|Gabe", "Zu\u0308rich Gabe\u0300s", []n{{1, 1, 1}, {1, 1, 1}, {}}, nil},
		{"en: a decomposed spelling", "Gabe\u0300s", "Gabès", []n{{1, 1, 1}}, nil},
		{"en: only the lower case is composed", "H\u0331aifa", "ẖaifa", []n{{}}, []n{{1, 1, 1}}},
		{"en: a soft hyphen", "München|Mün", "Mün\u00ADchen", []n{{1, 1, 1}, {1, 0, 0}}, nil},
		{"a decomposed hamza", "الجزائر|أسوان", "الجزاي\u0654ر وا\u0654سوان", []n{{1, 1, 1}, {1, 0, 1}}, nil},
		{"vowel marks in either order", "عم\u0651\u064Eان", "عم\u064E\u0651ان", []n{{1, 1, 1}}, nil},
		{"the letters' shapes, as from a PDF", "سلا", "ﺳﻼ", []n{{1, 1, 1}}, nil},
		{"vi: tones in any order", "Hà Nội", "Ha\u0300 No\u0302\u0323i Hà Nô\u0323i", []n{{2, 2, 2}}, nil},
		{"ko: jamo", "서울", "\u1109\u1165\u110B\u116E\u11AF\u110B\u1166", []n{{1, 0, 1}}, nil},
		{"ja: voicing marks and widths", "ガンバ|FC東京", "カ\u3099ンハ\u3099とｶﾞﾝﾊﾞとＦＣ東京", []n{{2, 2, 2}, {1, 1, 1}}, nil},
		{"hi: a nukta", "\u095Bी|नन", "ज\u093Cी न\u093C\u0929", []n{{1, 1, 1}, {}}, []n{{1, 1, 1}, {1, 1, 1}}},
		{"no text", "a", "", []n{{}}, nil},
	} {
		lang, _, found := strings.Cut(c.name, ": ")
		if !found {
			lang = "ar"
		}
		spellings, rules := strings.Split(c.spellings, "|"), language.Builtin().For(lang)
		if c.folded == nil {
			c.folded = c.unfolded
		}
		for fold, want := range map[bool][]n{false: c.unfolded, true: c.folded} {
			if got := naive.New(rules, fold).Count(spellings, c.text); !slices.Equal(got, want) {
				t.Errorf("%s, fold %v, naive: got %v, want %v", c.name, fold, got, want)
			}
			eachKernel(t, spellings, rules, fold, func(counter *Counter) {
				if got := count(counter, spellings, c.text); !slices.Equal(got, want) {
					t.Errorf("%s, fold %v, %s: got %v, want %v", c.name, fold, counter.kernel.name, got, want)
				}
			})
		}
	}
}

func compareWithNaive(t *testing.T, rules *language.Rules, spellings []string, text string, fold bool) {
	t.Helper()
	reference := naive.New(rules, fold)
	want, words := reference.Count(spellings, text), reference.Words(text)
	eachKernel(t, spellings, rules, fold, func(c *Counter) {
		for range 2 { // The second time shows that nothing is left over from the first.
			counts := c.Count([]byte(text), 0, len(text))
			for i, got := range add(make([][3]int, len(spellings)), counts) {
				if got != want[i] {
					t.Fatalf("%s, %s, fold %v: %+q has %v, want %v", rules.Code, c.kernel.name, fold, spellings[i], got, want[i])
				}
			}
			if int(counts.Words) != words {
				t.Fatalf("%s: %d words, want %d", c.kernel.name, counts.Words, words)
			}
		}
	})
}

func TestAgreesWithNaiveCounter(t *testing.T) {
	for seed := range testenv.Seeds(320) {
		r := rand.New(rand.NewPCG(seed, 1))
		rules := naive.Language(seed)
		spellings, text := naive.Random(r, rules, []int{20, 700, 700, 4 * chunkSize}[r.IntN(4)])
		compareWithNaive(t, rules, spellings, text, r.IntN(2) == 0)
	}
}

// Such a file takes the vector path, which the random languages that drop ASCII do not.
func TestAFileThatDropsAndMergesASCII(t *testing.T) {
	rules, err := language.Parse(`{code: xx, drop: "'", merge: {" ": "-"}}`)
	testenv.Must(t, err)
	compareWithNaive(t, rules, []string{"Sanaa", "Al Ahly"}, strings.Repeat("Sana'a, Sana’a or Al - Ahly and a few more words of plain ASCII. ", 9), true)
}

// The lanes' first walks never meet the true one inside a long periodic spelling.
func TestMatchesLongerThanALane(t *testing.T) {
	testenv.Slow(t)
	long := strings.Repeat("ab", 128)
	compareWithNaive(t, language.Plain(), []string{long, long[:200], "b"}, strings.Repeat("ab", 2*chunkSize), false)
}

// cloudflare/ahocorasick says which spellings occur but not how often, so it is asked about every short line.
func TestAgreesWithCloudflare(t *testing.T) {
	for seed := range testenv.Seeds(60) {
		r := rand.New(rand.NewPCG(seed, 2))
		rules := naive.Language(seed)
		spellings, text := naive.Random(r, rules, 3000)
		reference := naive.New(rules, false)
		for i := range spellings {
			spellings[i] = reference.Normalize(spellings[i])
		}
		spellings = slices.DeleteFunc(spellings, func(s string) bool { return s == "" || utf8.RuneCountInString(s) > 256 })
		spellings = slices.Compact(slices.Sorted(slices.Values(spellings)))
		peer := ahocorasick.NewStringMatcher(spellings)
		eachKernel(t, spellings, rules, false, func(c *Counter) {
			for line := range slices.Chunk([]byte(text), 10+r.IntN(300)) {
				var got []int
				for _, index := range c.Count(line, 0, len(line)).Spelling {
					got = append(got, int(index))
				}
				if want := peer.Match([]byte(reference.Normalize(string(line)))); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
					t.Fatalf("seed %d, %q: found %v, the peer %v", seed, line, got, want)
				}
			}
		})
	}
}

func TestEveryCutGivesTheSameCounts(t *testing.T) {
	for seed := range testenv.Seeds(64) {
		rules, fold := naive.Language(seed/2), seed%2 == 0
		spellings, text := naive.Random(rand.New(rand.NewPCG(seed, 3)), rules, 300)
		reference := naive.New(rules, fold)
		want, words := reference.Count(spellings, text), reference.Words(text)
		eachKernel(t, spellings, rules, fold, func(c *Counter) {
			for cut := range text {
				left := c.Count([]byte(text), 0, cut)
				got, gotWords := add(make([][3]int, len(spellings)), left), left.Words
				right := c.Count([]byte(text), cut, len(text))
				if !slices.Equal(add(got, right), want) || int(gotWords+right.Words) != words {
					t.Fatalf("seed %d, %s: the halves at %d do not add up", seed, c.kernel.name, cut)
				}
				c.Add([]byte(text), 0, cut)
				if both := c.Count([]byte(text), cut, len(text)); !slices.Equal(add(make([][3]int, len(spellings)), both), want) || int(both.Words) != words {
					t.Fatalf("seed %d, %s: the halves at %d are not added up", seed, c.kernel.name, cut)
				}
			}
		})
	}
}

func TestLimits(t *testing.T) {
	for spelling, want := range map[string]string{strings.Repeat("é", 257): "257 characters, more than the limit of 256", "a\nb": "one line", "\xff": "UTF-8"} {
		if _, err := New([]string{spelling}, language.Plain(), false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCountingAllocatesNothing(t *testing.T) {
	for _, lang := range []string{"ar", "ko"} {
		rules := language.Builtin().For(lang)
		spellings := []string{"Sana'a", "Zürich", "أسوان", "서울", "Abu Dhabi"}
		block := []byte(naive.Retype(rand.New(rand.NewPCG(1, 4)), strings.Repeat("Sana'a, Zu\u0308rich وا\u0654سوان 서울에서 \xff 😀 Abu  Dhabi\n", 2000)))
		eachKernel(t, spellings, rules, true, func(c *Counter) {
			if n := testing.AllocsPerRun(3, func() { c.Count(block, 0, len(block)) }); n > 0 {
				t.Errorf("%s: %v allocations a block", c.kernel.name, n)
			}
		})
	}
}

func FuzzCount(f *testing.F) {
	f.Add("Ali|Ali Baba|بيروت", "Ali Babacan وببيروت \xd9 إِرْبِد and some more to fill a vector or two", true, uint8(0))
	f.Fuzz(func(t *testing.T, dictionary, text string, fold bool, turn uint8) {
		if !utf8.ValidString(dictionary) || strings.ContainsAny(dictionary, "\x00\r\n") || len(dictionary) > 256 {
			t.Skip()
		}
		compareWithNaive(t, naive.Language(uint64(turn)), strings.Split(dictionary, "|"), text, fold)
	})
}
