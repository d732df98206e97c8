package probe

import (
	"math"
	"math/bits"
	"unicode/utf8"

	"caravan/internal/model"
	"caravan/internal/task"
)

// Passes is how often our server runs a model for a set. A whole pass reads a context or a prompt.
// A short one goes on from a whole one, and reads only an entity, a choice or a generated token.
type Passes struct{ Whole, Short uint64 }

// Times scales them.
func (p Passes) Times(share float64) Passes {
	return Passes{uint64(math.Ceil(float64(p.Whole) * share)), uint64(math.Ceil(float64(p.Short) * share))}
}

// Passes estimates them for a kind of model. It has no tokenizer, and counts every request, though entities that share a spelling share one.
func (s *Set) Passes(kind string, maxTokens int) Passes {
	switch ask := s.task.Ask; {
	case ask == task.Tokenize:
		return Passes{}
	case ask == task.Generate && kind != model.Extractor:
		return Passes{s.Prompts, s.Prompts * uint64(max(maxTokens-1, 0))}
	case ask == task.Choose:
		return s.choosingPasses(kind)
	case ask != task.Likelihood || s.Treatment != "":
		return Passes{Whole: s.Prompts}
	}
	if s.inputs == nil { // A study prices one set for many models, and it may have millions of prompts.
		s.inputs = s.countInputs()
	}
	if kind == model.Masked {
		return Passes{Whole: s.inputs.masked}
	}
	return Passes{s.inputs.contexts, s.Prompts} // A T5-style model also reads a context once.
}

// inputs is how many distinct texts a model reads for a set's likelihoods. A masked one reads a context once for each length of entity.
type inputs struct{ contexts, masked uint64 }

func (s *Set) countInputs() *inputs {
	const lettersAToken = 2
	lengths, inContext := map[[2]string]uint64{}, map[[2]string]uint64{} // Each has a bit for each length in tokens.
	for _, e := range s.benchmark.Entities {
		for i, lang := range s.benchmark.Languages {
			lengths[[2]string{e.ID, lang}] = 1 << min(utf8.RuneCountInString(e.Text[i])/lettersAToken, 63)
		}
	}
	for p := range s.All {
		inContext[[2]string{p.ContextID, p.Lang}] |= lengths[[2]string{p.EntityID, p.Lang}]
	}
	counted := &inputs{contexts: uint64(len(inContext))}
	for _, filled := range inContext {
		counted.masked += uint64(bits.OnesCount64(filled))
	}
	return counted
}

func (s *Set) choosingPasses(kind string) Passes {
	const tokensAStatement = 13
	var choices uint64
	for p := range s.All {
		if q, err := s.Resolve(p); err == nil {
			choices += uint64(len(q.choices()))
		}
	}
	if s.task.ScoresStatements() && kind == model.Masked {
		return Passes{Whole: choices * tokensAStatement}
	}
	return Passes{s.Prompts, choices}
}
