package language_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"caravan/internal/language"
	"caravan/internal/matcher/naive"
	"caravan/internal/testenv"
)

// Each stands after a letter that many marks compose with, and before a mark.
func TestEveryCharacterHasTheReferenceForm(t *testing.T) {
	var text strings.Builder
	for c := rune(1); c < 0x30000; c++ {
		if unicode.In(c, unicode.L, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Z, unicode.Cf, unicode.Cc) {
			text.WriteString("|e" + string(c) + "\u0323")
		}
	}
	for _, fold := range []bool{false, true} {
		got := strings.Split(language.Released().Form(fold).String(text.String()), "|")
		for i, want := range strings.Split(naive.New(language.Released(), fold).Normalize(text.String()), "|") {
			if got[i] != want {
				t.Fatalf("fold %v: got %+q, want %+q", fold, got[i], want)
			}
		}
	}
}

// The matcher makes room for a text's symbols by this.
func TestNoCharacterBecomesMoreThanItsBytes(t *testing.T) {
	form := language.Plain().Form(false)
	for c := range rune(0x30000) {
		if utf8.ValidRune(c) && !form.Of(c).Simple && len(form.Cluster(string(c))) > utf8.RuneLen(c) {
			t.Errorf("%U becomes %U", c, form.Cluster(string(c)))
		}
	}
}

func TestRetypedTextHasTheSameForm(t *testing.T) {
	for seed := range testenv.Seeds(136) {
		r, rules := rand.New(rand.NewPCG(seed, 8)), naive.Language(seed/2)
		_, text := naive.Random(r, rules, 500)
		text = strings.ToValidUTF8(text, " ")
		form, want := rules.Form(seed%2 == 0), naive.New(rules, seed%2 == 0).Normalize(text)
		for _, typed := range []string{text, naive.Retype(r, text), want} {
			if got := form.String(typed); got != want {
				t.Fatalf("seed %d: %+q becomes %+q, want %+q", seed, typed, got, want)
			}
		}
	}
}

func TestAFileMayMergeIntoATypedForm(t *testing.T) {
	rules, err := language.Parse(`{code: xx, merge: {"’": "׳"}, before: [[dʼ, l]]}`)
	testenv.Must(t, err)
	form := rules.Form(true)
	if got := form.String("a׳b’c'"); got != "a'b'c'" || strings.Join(form.Rules.Proclitics(), "|") != "|l" {
		t.Errorf("got %q, and the proclitics %q", got, form.Rules.Proclitics())
	}
}
