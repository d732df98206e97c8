package present

import (
	"caravan/internal/base/phrase"
	"caravan/internal/present/render"
	"caravan/internal/training"
)

// Splits gives the sizes of a fine-tuning's data.
func (t Terminal) Splits(p *training.Plan) {
	t.Printf("%s, from %s: %s training, %s validation and %s test sentences\n", p.Recipe.Task, p.Data,
		phrase.Comma(len(p.Splits[0])), phrase.Comma(len(p.Splits[1])), phrase.Comma(len(p.Splits[2])))
	if p.SetAside > 0 {
		t.Printf("%s replaced, from %s of the benchmark's entities, which the analyses will leave out\n", phrase.Plural(p.Swaps, "mention"), phrase.Comma(p.SetAside))
	}
}

// Examples shows a sentence of each source, as it was read.
func (t Terminal) Examples(p *training.Plan) {
	for _, example := range p.Examples {
		t.Printf("as read from %s\n", render.Printable(example))
	}
}

// Trained gives a tagger's scores.
func (t Terminal) Trained(m training.Trained) {
	t.Printf("%s: test F1 %.2f (validation %.2f, at learning rate %g after epoch %d). Probe it with --model %[1]s --task %[6]s\n",
		m.Out, m.TestF1, m.Best.F1, m.Best.LearningRate, m.Best.Epoch, m.Recipe.Task)
}
