package probe

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"caravan/clickhouse"
	"caravan/internal/base/digest"
	"caravan/internal/model"
	"caravan/internal/task"
)

// Request is a question as one model is asked it.
type Request struct {
	Key  string // Equal for requests that must get the same reply.
	Text string // What the model reads.
	// Room is how long the reply may be, if it is generated. It is no part of Key, since a reply that ends by itself is the same in any room.
	Room model.Room

	Company    Company
	candidate  string           // For a likelihood.
	statements model.Statements // For a choice among statements, with the choices as the reply names them.
	choices    []string
	read       string     // The part of Text that holds the entity, and that the model is given as one text.
	slot       model.Part // For a tagger, the entity's words.
	isSplit    bool
	task       *task.Task
	ask        func(context.Context, *model.Client) (model.Reply, error)
}

// Company is equal for requests that can be made together, unless it is the zero one.
// For a likelihood it is the gap that the candidate is scored in.
type Company struct{ method, before, after string }

// Size is how many of the candidates that a server takes at once the request is worth.
func (r Request) Size(client *model.Client) int {
	return max(1, len(r.choices)*client.AtOnce()/client.StatementsAtOnce())
}

// Accepts reports whether a reply to the request's key will do. One that was cut off in less room than this one has will not.
func (r Request) Accepts(reply clickhouse.Reply) bool {
	return r.Room.IsLimit || reply.FinishReason != clickhouse.CutOff || reply.Room >= uint64(r.Room.Tokens)
}

func (q Question) request(text string, ask func(context.Context, *model.Client) (model.Reply, error), key ...string) Request {
	t := q.source.task
	return Request{Key: digest.Of(append([]string{t.RequestPrefix()}, key...)...), Text: text, read: text, task: t, ask: ask}
}

// Render makes the request for a kind of model. Nothing in an entity or a context is read as a placeholder.
func (d Decoding) Render(q Question, kind string) Request {
	switch ask := q.source.task.Ask; {
	case q.twins != nil:
		return d.renderTwin(q, kind)
	case q.isSplit:
		return d.renderSplit(q, kind)
	case q.source.task.ScoresStatements():
		return renderStatements(q, kind)
	case ask == task.Choose:
		return d.renderChoose(q)
	case ask == task.Likelihood:
		return renderLikelihood(q, kind)
	case ask == task.Tag:
		return renderTagging(q)
	case ask == task.Tokenize:
		return renderTokens(q)
	case kind == model.Extractor:
		return renderExtract(q)
	}
	return d.renderGenerate(q)
}

// Result is a request's reply, or why it has none.
type Result struct {
	model.Reply
	Err error
}

// Ask makes one request, or several with one Company. A long-lived worker may be sent a task that its server
// cannot do; that is the prompt's failure, so that whoever asked learns why.
func Ask(ctx context.Context, client *model.Client, requests ...Request) []Result {
	first, results := requests[0], make([]Result, len(requests))
	switch err := check(ctx, client, first.task, first.isSplit); {
	case err != nil:
		results = slices.Repeat([]Result{{Err: err}}, len(requests))
	case len(requests) == 1:
		results[0].Reply, results[0].Err = first.ask(ctx, client)
	case first.choices != nil:
		results = askStatements(ctx, client, requests)
	default:
		results = askLikelihoods(ctx, client, requests)
	}
	for i, result := range results {
		if unable, ok := errors.AsType[*model.Unable](result.Err); ok {
			results[i].Err = &model.Failure{Cause: unable.Reason}
		}
	}
	return results
}

// asJSON is the raw reply of every way to ask but generate. ClickHouse takes it apart.
func asJSON(value any, err error) (model.Reply, error) {
	if err != nil {
		return model.Reply{}, err
	}
	text, err := json.Marshal(value)
	return model.Reply{Text: string(text)}, err
}
