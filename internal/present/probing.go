package present

import (
	"strings"

	"caravan/internal/base/phrase"
	"caravan/internal/probing"
)

// Probed says how far a model has got with a set.
func (t Terminal) Probed(s probing.Summary) {
	cutOff := ""
	if s.CutOff > 0 {
		cutOff = ", " + phrase.Comma(s.CutOff) + " cut off"
	}
	t.Printf("%s, %s: %s of %s answered (%s before this run), %s failed%s; prompt set %s\n", s.Model, s.Set.Task,
		phrase.Comma(s.After.Answered), phrase.Plural(s.Set.Prompts, "prompt"), phrase.Comma(s.Before.Answered), phrase.Comma(s.After.Failed), cutOff, s.Set.ID)
}

// Previews gives the size of each set, and its examples.
func (t Terminal) Previews(previews []probing.Preview) {
	for _, p := range previews {
		t.Printf("%s: %s in prompt set %s. For example:\n", p.Set.Task, phrase.Plural(p.Set.Prompts, "prompt"), p.Set.ID)
		for _, example := range p.Examples {
			t.Printf("\n    %s\n", strings.ReplaceAll(example, "\n", "\n    "))
		}
		t.Printf("\n")
	}
}
