package language_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"caravan/internal/language"
	"caravan/internal/matcher"
	"caravan/internal/testenv"
)

// plainMentions marks where each name stands in a text of single spaces and letters, and counts the stretches of those that overlap.
func plainMentions(text string, names []string, wholeWords bool) (mentions int32) {
	reach := 0
	for start := range text {
		for _, name := range names {
			end := start + len(name)
			if !strings.HasPrefix(text[start:], name) || (wholeWords && !strings.HasPrefix((" " + text + " ")[start:], " "+name+" ")) {
				continue
			}
			if start >= reach {
				mentions++
			}
			reach = max(reach, end)
		}
	}
	return mentions
}

func TestOverlappingNamesAreOneMention(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := func(n int) string {
		var all []string
		for range n {
			all = append(all, []string{"a", "b", "ab", "c", "aa"}[random.IntN(5)])
		}
		return strings.Join(all, " ")
	}
	for turn := range 400 {
		var names []string
		for range 1 + random.IntN(5) {
			names = append(names, words(1+random.IntN(3)))
		}
		least := []language.Standing{language.Word, language.Substring}[turn%2]
		var terms []string
		weights := language.Plain().Form(false).MentionTerms(names, least)
		for term := range weights {
			terms = append(terms, term)
		}
		automaton, err := matcher.New(terms, language.Plain(), false)
		testenv.Must(t, err)
		text := words(300)
		counts := automaton.NewCounter().Count([]byte(text), 0, len(text))
		var got int32
		for i, term := range counts.Spelling {
			got += weights[terms[term]] * int32([]uint32{counts.Word[i], counts.Substring[i]}[turn%2])
		}
		if want := plainMentions(text, names, least == language.Word); got != want {
			t.Fatalf("%q have %d mentions by the terms %v, want %d, in %q", names, got, weights, want, text)
		}
	}
}
