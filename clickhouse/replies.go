package clickhouse

import (
	"context"
	"slices"
)

// Replies holds what each model gave for each request, and which servers those replies came from.
type Replies struct{ store *Store }

// Reply is what a model gave for a request.
type Reply struct {
	Request      string `ch:"request"` // The digest of the rendered request.
	Text         string `ch:"reply"`
	FinishReason string `ch:"finish_reason"`
	Model        string `ch:"reply_model"` // What the reply says it is from.
	Respelt      string `ch:"respelt"`     // What the entity was asked as, if a treatment left that to the model's tokenizer.
	Room         uint64 `ch:"room"`        // The tokens that it had, apart from any for thinking. It is 0 if it was not generated, or is of format 1 or 2.
	Watch        Watch  // Of the worker that stores it.
}

// CutOff is the FinishReason of a reply that used up its room.
const CutOff = "length"

// Untreated is the FinishReason of a request that was not made, since its treatment could not be carried out. It has no score.
const Untreated = "untreated"

// Save keeps replies, so that their requests are never made again. Of several replies to a request, the one with the most room stands.
func (r Replies) Save(ctx context.Context, model string, replies []Reply) error {
	return insert(ctx, r.store, "replies (model, request, reply, finish_reason, reply_model, respelt, room, began_at)", replies,
		func(r Reply) []any {
			return []any{model, r.Request, r.Text, r.FinishReason, r.Model, r.Respelt, r.Room, r.Watch.began}
		})
}

// Get returns the stored replies to those of the requests that have one, by request.
func (r Replies) Get(ctx context.Context, model string, requests []string) (map[string]Reply, error) {
	all := map[string]Reply{}
	for some := range slices.Chunk(requests, 4000) { // They are part of the query, whose size is limited.
		found, err := selectAll[Reply](ctx, r.store, `
			SELECT request, reply, finish_reason, reply_model, respelt, room FROM replies WHERE model = ? AND request IN ?
			ORDER BY precedence DESC LIMIT 1 BY request`, model, some)
		if err != nil {
			return nil, err
		}
		for _, reply := range found {
			all[reply.Request] = reply
		}
	}
	return all, nil
}

// thinkingTest is the request under which the result of a batch job's test for thinking is kept. A model that is called is tested by each command.
const thinkingTest = "the test for thinking"

// Thinks reports whether a batch job has shown that a model thinks before it answers, and whether any has tested that.
func (r Replies) Thinks(ctx context.Context, model string) (thinks, isTested bool, err error) {
	found, err := r.Get(ctx, model, []string{thinkingTest})
	return found[thinkingTest].Room > 1, len(found) > 0, err
}

// SaveThinks keeps the result. A yes is kept as the reply with more room, so it stands over any no.
func (r Replies) SaveThinks(ctx context.Context, model string, thinks bool, w Watch) error {
	if known, isTested, err := r.Thinks(ctx, model); err != nil || known || (isTested && !thinks) {
		return err
	}
	reply := Reply{Request: thinkingTest, Text: "it does not think", Room: 1, Watch: w}
	if thinks {
		reply.Text, reply.Room = "it thinks", 2
	}
	return r.Save(ctx, model, []Reply{reply})
}

// Exist reports whether a model has ever answered.
func (r Replies) Exist(ctx context.Context, model string) (bool, error) {
	n, err := selectValue[uint64](ctx, r.store, "SELECT count() FROM (SELECT 1 FROM replies WHERE model = ? LIMIT 1)", model)
	return n > 0, err
}

// Origin is where some of a name's replies have come from.
type Origin struct {
	URL        string `ch:"url"`
	Root       string `ch:"root"`
	Revision   string `ch:"revision"`
	ReplyModel string `ch:"reply_model"`
	IsAlias    bool   `ch:"is_alias"` // ReplyModel is only the request's name, or another that the server lists for it.
	Decoding   string `ch:"decoding"` // Empty for a task that has none.
}

const originColumns = "url, root, revision, reply_model, is_alias, decoding"

// Origins returns those of a name's replies, the earliest first.
func (r Replies) Origins(ctx context.Context, model string) ([]Origin, error) {
	return selectAll[Origin](ctx, r.store, "SELECT "+originColumns+" FROM reply_origins FINAL WHERE model = ? AND NOT withdrawn ORDER BY stated_at", model)
}

// SaveOrigin states an origin, or withdraws it.
func (r Replies) SaveOrigin(ctx context.Context, model string, o Origin, withdrawn bool, w Watch) error {
	return insertOne(ctx, r.store, "reply_origins (model, "+originColumns+", withdrawn, began_at)",
		model, o.URL, o.Root, o.Revision, o.ReplyModel, o.IsAlias, o.Decoding, withdrawn, w.began)
}
