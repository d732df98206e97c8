package sentence

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"caravan/internal/matcher/naive"
)

func TestSplit(t *testing.T) {
	got := slices.Collect(Split("Dr. J. Smith paid 3.5 euros. \"Why?\" he asked\r\n\nأين بيروت؟ في لبنان."))
	if want := []string{"Dr. J. Smith paid 3.5 euros.", `"Why?"`, "he asked", "أين بيروت؟", "في لبنان."}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWords(t *testing.T) {
	const text = "Al-Ahli's F.C., وببيروت\u200f - a-"
	for want, cuts := range map[string][]int{"Al-Ahli's|F|.|C|.|,|وببيروت|-|a|-": nil, "Al-Ahli|'|s|F|.|C|.|,|وببيروت|-|a|-": {0, 7}} {
		if got := strings.Join(Strings(text, Words(text, cuts...)), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if first, last := Covering(Words(text), strings.Index(text, "بيروت"), strings.Index(text, "\u200f")); first != 6 || last != 7 {
		t.Errorf("the word with the proclitic is %d to %d", first, last)
	}
}

func TestMentionsFollowTheCliticRule(t *testing.T) {
	for seed := range uint64(200) {
		spellings, text := naive.Random(rand.New(rand.NewPCG(seed, 6)), 200)
		text = strings.ToValidUTF8(text, " ")
		for i, counts := range naive.Count(spellings, text, false) {
			if found := len(Mentions(text, spellings[i])); (found > 0) != (counts[2] > 0) || found > counts[2] {
				t.Fatalf("%q in %q: %d mentions, %d under the rule", spellings[i], text, found, counts[2])
			}
		}
	}
}

func FuzzNoLetterIsLost(f *testing.F) {
	f.Add("One. Two-three's\n\xff٤ «five»")
	letters := func(s string) string {
		return strings.Map(func(r rune) rune { return map[bool]rune{true: r, false: -1}[unicode.IsLetter(r)] }, s)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, parts := range [][]string{slices.Collect(Split(text)), Strings(text, Words(text))} {
			if letters(strings.Join(parts, " ")) != letters(text) {
				t.Errorf("%q", parts)
			}
		}
	})
}
