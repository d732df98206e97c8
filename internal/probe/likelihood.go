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
	request := q.request(before+q.Spelling+after, func(ctx context.Context, client *model.Client) (model.Reply, error) {
		return scoredReply(method, client.Score(ctx, before, []string{q.Spelling}, after)[0])
	}, method, before, q.Spelling, after)
	request.Company, request.candidate = Company{method, before, after}, q.Spelling
	return request
}

func scoredReply(method string, scored model.Scored) (model.Reply, error) {
	return asJSON(struct {
		Method string `json:"method"`
		model.Infill
	}{method, scored.Infill}, scored.Err)
}

func askLikelihoods(ctx context.Context, client *model.Client, requests []Request) []Result {
	gap, candidates, results := requests[0].Company, make([]string, len(requests)), make([]Result, len(requests))
	for i, r := range requests {
		candidates[i] = r.candidate
	}
	for i, scored := range client.Score(ctx, gap.before, candidates, gap.after) {
		results[i].Reply, results[i].Err = scoredReply(gap.method, scored)
	}
	return results
}
