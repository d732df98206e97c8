package probe

import (
	"context"
	"strings"
	"unicode"

	"caravan/internal/model"
	"caravan/internal/task"
)

// How an entity is scored.
const (
	byMasks    = "masked"   // One mask a token, in the whole sentence.
	byEntity   = "causal"   // Its own tokens, after a context that was written to come first.
	bySentence = "sentence" // Its tokens and all the rest: cutting at the mask would often drop the cultural cue.
)

func renderLikelihood(q Question, kind string) Request {
	method := bySentence
	before, after := q.around()
	switch t := q.source.task; {
	case kind == model.Masked:
		method = byMasks
	case t.CausalContexts != "" && q.Context.Task == t.CausalContexts, t.Contexts == task.NoContexts && after == "":
		method, after = byEntity, ""
	}
	return q.request(before+q.Spelling+after, func(ctx context.Context, client *model.Client) (model.Reply, error) {
		scored, err := likelihood(ctx, client, before, q.Spelling, after)
		return asJSON(struct {
			Method string `json:"method"`
			model.Infill
		}{method, scored}, err)
	}, method, before, q.Spelling, after)
}

// likelihood scores a candidate. Under a causal model, that takes in what follows it.
func likelihood(ctx context.Context, client *model.Client, before, candidate, after string) (model.Infill, error) {
	if client.Kind() == model.Masked {
		return client.FillMask(ctx, before, candidate, after)
	}
	// A space belongs to the token that follows it.
	return client.Continuation(ctx, strings.TrimRightFunc(before, unicode.IsSpace), before+candidate+after)
}
