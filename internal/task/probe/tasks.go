package probe

import (
	"context"
	"fmt"
	"slices"

	"caravan/internal/benchmark"
	"caravan/internal/model"
)

// The tasks.
const (
	QA     = "qa"     // Extractive question answering (section 3.3).
	Infill = "infill" // Text infilling (section 3.2).
	NER    = "ner"    // Named-entity recognition (section 3.3).
	Tokens = "tokens" // Tokenization (section 4.4).
	POS    = "pos"    // Part of speech (appendix C.1).
)

const causalContexts = "causal"

// Task is what a task takes.
type Task struct {
	Sample   int    // The paper's; 0 for all.
	contexts string // The benchmark's contexts that it uses, if any.
	kinds    []string
	needs    string // The kinds, in words.
}

// Tasks is every task, by name.
var Tasks = map[string]Task{
	QA:     {1000, "qa", []string{model.Causal, model.Seq2Seq}, "an instruction-tuned model"},
	Infill: {50, "cultural", []string{model.Causal, model.Masked}, "a causal or masked language model"},
	NER:    {1000, "cultural", []string{model.Tagger}, "a token classifier on caravan's own server; `caravan finetune` trains one"},
	POS:    {0, "", []string{model.Tagger}, "a token classifier on caravan's own server; `caravan finetune` trains one"},
	Tokens: {},
}

// HasCausalContexts reports whether infilling depends on the kind of model for its contexts.
func HasCausalContexts(b *benchmark.Benchmark) bool {
	return slices.ContainsFunc(b.Contexts, func(c benchmark.Context) bool { return c.Task == causalContexts })
}

// Check returns a *model.Unable if an identified server cannot do a task. After the first time it makes no call.
func Check(ctx context.Context, client *model.Client, task string) error {
	switch t, kind := Tasks[task], client.Kind(); {
	case task == Tokens:
		return client.CanTokenize(ctx)
	case !slices.Contains(t.kinds, kind):
		return &model.Unable{Reason: fmt.Sprintf("this is a %s model, and %s needs %s", kind, task, t.needs)}
	case task == QA && !client.CanChat():
		return &model.Unable{Reason: "this model has no chat template, and qa needs " + t.needs}
	case task == Infill && kind == model.Causal:
		return client.CanScore(ctx)
	case task == POS && !slices.ContainsFunc(client.Labels(), func(l string) bool { return slices.Contains([]string{"NOUN", "NN", "noun"}, l) }):
		return &model.Unable{Reason: fmt.Sprintf("this model's labels, %q, are not parts of speech", client.Labels())}
	}
	return nil
}
