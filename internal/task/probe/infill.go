package probe

import (
	"context"
	"strings"
	"unicode"

	"caravan/internal/base/digest"
	"caravan/internal/model"
)

// How an entity is scored.
const (
	byMasks    = "masked"   // One mask a token, in the whole sentence.
	byEntity   = "causal"   // Its own tokens, after a context that was written to come first.
	bySentence = "sentence" // Its tokens and all the rest: cutting at the mask would often drop the cultural cue.
)

func renderInfill(q Question, kind string) Request {
	method, after := bySentence, q.after
	if kind == model.Masked {
		method = byMasks
	} else if q.Context.Task == causalContexts {
		method, after = byEntity, ""
	}
	text := q.before + q.Spelling + after
	return Request{digest.Of(q.Task, method, q.before, q.Spelling, after), text, q.Task, func(ctx context.Context, client *model.Client) (model.Reply, error) {
		var err error
		reply := struct {
			Method string `json:"method"`
			model.Infill
		}{Method: method}
		if method == byMasks {
			reply.Infill, err = client.FillMask(ctx, q.before, q.Spelling, after)
		} else {
			// A space belongs to the token that follows it.
			reply.Infill, err = client.Continuation(ctx, strings.TrimRightFunc(q.before, unicode.IsSpace), text)
		}
		return asJSON(reply, err)
	}}
}
