package finetune

import (
	"slices"
	"strings"
	"testing"

	"caravan/internal/language"
)

func TestSwapKeepsTheSentenceAndItsScheme(t *testing.T) {
	for _, tags := range []string{"B-PER I-PER O B-LOC B-LOC O B-ORG", "B-PER E-PER O S-LOC S-LOC O S-ORG"} {
		one := Sentence{Words: strings.Fields("Jo Doe left Rome Italy for Acme"), Tags: strings.Fields(tags), Entities: []string{"Jo Doe", "Rome", "Italy", "Acme"}}
		plain := Splits{slices.Repeat([]Sentence{one}, 400), {one}, {one}}
		pool := Pool{"LOC": {{"Abu Dhabi", "Sfax"}, {"Lyon"}}, "PER": {{"Badr"}}, "FOOD": {{"never drawn"}}}
		swapped, swaps := plain.Swapped(pool, language.Released(), 1)

		met := map[string]int{}
		for _, s := range swapped[0] {
			var labels []string
			for i, m := range mentionsOf(s.Tags) {
				labels = append(labels, m.label)
				met[entitiesOf(s)[i]]++
			}
			outside := slices.DeleteFunc(slices.Clone(s.Tags), func(tag string) bool { return tag != "O" })
			if len(s.Words) != len(s.Tags) || len(outside) != 2 || strings.Join(labels, " ") != "PER LOC LOC ORG" ||
				(strings.Contains(tags, "S-") && strings.Contains(strings.Join(s.Tags, " "), "I-")) {
				t.Fatalf("%q has the tags %q", s.Words, s.Tags)
			}
		}
		for name, want := range map[string]int{"Badr": 200, "Lyon": 200, "Sfax": 100, "Abu Dhabi": 100, "Acme": 400} {
			if met[name] < want-40 || met[name] > want+40 {
				t.Errorf("%s occurs %d times, want about %d", name, met[name], want)
			}
		}
		if swaps != met["Badr"]+met["Lyon"]+met["Sfax"]+met["Abu Dhabi"] || !slices.Contains(swapped.seen(), "never drawn") || slices.Contains(plain.seen(), "Badr") {
			t.Errorf("%d swaps, and %q are seen; before, %q", swaps, swapped.seen(), plain.seen())
		}
		if !slices.Equal(plain[0][9].Words, one.Words) || !slices.Equal(swapped[2][0].Words, one.Words) {
			t.Error("the original sentences, or the test split, have changed")
		}
	}
}
