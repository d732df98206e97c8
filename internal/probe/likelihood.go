package probe

import (
	"context"

	"caravan/internal/model"
	"caravan/internal/task"
)

// How an entity is scored.
const (
	byMasks    = "masked"   // One mask a token, in the whole sentence.
	byEntity   = "causal"   // Its own tokens, after a context that was written to come first.
	bySentence = "sentence" // Its tokens and all the rest: cutting at the mask would often drop the cultural cue.
	bySentinel = "sentinel" // As what a T5-style model writes for a sentinel in its place.
)

func renderLikelihood(q Question, kind string) Request {
	method := bySentence
	before, after := q.around()
	switch t := q.source.task; {
	case kind == model.Masked:
		method = byMasks
	case kind == model.Seq2Seq:
		method = bySentinel
	case t.CausalContexts != "" && q.Context.Task == t.CausalContexts, t.Contexts == task.NoContexts && after == "":
		method, after = byEntity, ""
	}
	call := &likelihoodCall{method, before, q.Spelling, after}
	return q.request(before+q.Spelling+after, Call{Likelihood: call}, method, before, q.Spelling, after)
}

// likelihoodCall scores a candidate between two texts.
type likelihoodCall struct {
	Method    string `json:"method"`
	Before    string `json:"before"`
	Candidate string `json:"candidate"`
	After     string `json:"after"`
}

// askLikelihoods takes calls that differ only in their candidates.
func askLikelihoods(ctx context.Context, client *model.Client, calls []Call) []Result {
	gap, candidates, results := calls[0].Likelihood, make([]string, len(calls)), make([]Result, len(calls))
	for i, c := range calls {
		candidates[i] = c.Likelihood.Candidate
	}
	for i, scored := range client.Score(ctx, gap.Before, candidates, gap.After) {
		results[i].Reply, results[i].Err = asJSON(struct {
			Method string `json:"method"`
			model.Infill
		}{gap.Method, scored.Infill}, scored.Err)
	}
	return results
}
