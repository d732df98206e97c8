package sentence

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"caravan/internal/language"
	"caravan/internal/language/spelling"
	"caravan/internal/matcher/naive"
	"caravan/internal/testenv"
)

var english, japanese = language.Builtin().For("en"), language.Builtin().For("ja")

func TestSplit(t *testing.T) {
	got := slices.Collect(Split(english, "Dr. J. Smith paid 3.5 euros. \"Why?\" he asked\r\n\nأين بيروت؟ في لبنان."))
	if want := []string{"Dr. J. Smith paid 3.5 euros.", `"Why?"`, "he asked", "أين بيروت؟", "في لبنان."}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWords(t *testing.T) {
	const text = "Al-Ahli's F.C., وببيروت\u200f - a-"
	for want, cuts := range map[string][]int{"Al-Ahli's|F|.|C|.|,|وببيروت|-|a|-": nil, "Al-Ahli|'|s|F|.|C|.|,|وببيروت|-|a|-": {0, 7}} {
		if got := strings.Join(Strings(text, Words(english, text, cuts...)), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if first, last := Covering(Words(english, text), strings.Index(text, "بيروت"), strings.Index(text, "\u200f")); first != 6 || last != 7 {
		t.Errorf("the word with the proclitic is %d to %d", first, last)
	}
}

func TestTextWithNoSpaces(t *testing.T) {
	if got, want := slices.Collect(Split(japanese, "「行く！？」と言った。次へ")), []string{"「行く！？」", "と言った。", "次へ"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	const text = "小松市のサッカークラブはFC Tokyo-bではない"
	cut := strings.Index(text, "クラブ")
	words := Strings(text, Words(japanese, text, cut))
	if got := strings.Join(words, "|"); got != "小|松|市|の|サッカー|クラブ|は|FC|Tokyo-b|で|は|な|い" {
		t.Errorf("got %s", got)
	}
	if got := Join(japanese, words); got != text || Join(english, words) != "" {
		t.Errorf("joined as %q", got)
	}
}

// NER's gold span is the entity and what the reference attaches to it, in every language.
func TestMentionsAndGoldSpansFollowTheReference(t *testing.T) {
	for seed := range testenv.Seeds(480) {
		rules := naive.Language(seed)
		reference := naive.New(rules, false)
		spellings, text := naive.Random(rand.New(rand.NewPCG(seed, 6)), rules, 200)
		text = strings.ToValidUTF8(text, " ")
		for i := range spellings {
			spellings[i] = spelling.Clean(spellings[i])
		}
		for i, counts := range reference.Count(spellings, text) {
			name := spellings[i]
			found := Find(rules, text, name)
			if (len(found) > 0) != (counts[2] > 0) || len(found) > counts[2] {
				t.Fatalf("%s, %q in %q: %d mentions, %d under the rule", rules.Code, name, text, len(found), counts[2])
			}
			for _, mention := range found {
				if !strings.Contains(reference.Normalize(text[mention.Start:mention.End]), reference.Normalize(name)) {
					t.Fatalf("%s, %q in %q: %v is no mention", rules.Code, name, text, mention)
				}
			}
			// A tagger's words are those of the text as it is written, so they are compared in plain text without the two marks that join them.
			text, name := strings.NewReplacer("-", " ", "'", " ").Replace(reference.Normalize(text)), reference.Normalize(name)
			for _, mention := range Find(rules, text, name) {
				start := mention.Start
				if strings.TrimFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) != name {
					break
				}
				before, after := reference.Attached(text, start, start+len(name))
				words := Words(rules, text, start, start+len(name))
				first, last := Covering(words, start, start+len(name))
				if got := text[words[first].Start:words[last-1].End]; got != before+name+after {
					t.Fatalf("%s, %q in %q: the span is %q, want %q", rules.Code, name, text, got, before+name+after)
				}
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
		for _, parts := range [][]string{slices.Collect(Split(english, text)), Strings(text, Words(english, text))} {
			if letters(strings.Join(parts, " ")) != letters(text) {
				t.Errorf("%q", parts)
			}
		}
	})
}
