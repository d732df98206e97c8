package probe

import (
	"cmp"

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

	Call

	read string // The part of Text that holds the entity, and that the model is given as one text.
	task *task.Task
}

// Accepts reports whether a reply to the request's key will do. One that was cut off in less room than this one has will not.
func (r Request) Accepts(reply clickhouse.Reply) bool {
	return r.Room.IsLimit || reply.FinishReason != clickhouse.CutOff || reply.Room >= uint64(r.Room.Tokens)
}

func (q Question) request(text string, call Call, key ...string) Request {
	t := q.source.task
	return Request{Key: digest.Of(append([]string{t.RequestPrefix()}, key...)...), Text: text, read: text, task: t, Call: call}
}

// Render makes the request for a kind of model. Nothing in an entity or a context is read as a placeholder.
func (d Decoding) Render(q Question, kind string) Request {
	switch ask := q.source.task.Ask; {
	case q.twins != nil:
		return d.renderTwin(q, kind)
	case q.isSplit:
		return d.renderSplit(q, kind)
	case q.source.task.ScoresStatements():
		return renderStatements(q)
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

// Stored returns a reply to the request as it is kept. origins are the servers that it came from.
func (r Request) Stored(reply model.Reply, origins []model.Origin) clickhouse.Reply {
	stored := clickhouse.Reply{Request: r.Key, Text: reply.Text, FinishReason: reply.FinishReason, Respelt: reply.Respelt, Room: uint64(r.Room.Tokens)}
	for _, origin := range origins {
		stored.Model = cmp.Or(origin.Name, stored.Model)
	}
	return stored
}

// Posed is a prompt of a set, as one model is asked it.
type Posed struct {
	Request
	Set *clickhouse.PromptSet

	prompt   clickhouse.Prompt
	question Question
	decoding Decoding
	kind     string
}

// Pose looks up a prompt of a set, and renders it for a kind of model.
func (d Decoding) Pose(source *Source, set *clickhouse.PromptSet, prompt clickhouse.Prompt, kind string) (Posed, error) {
	q, err := source.Resolve(prompt)
	if err != nil {
		return Posed{}, err
	}
	return Posed{d.Render(q, kind), set, prompt, q, d, kind}, nil
}

// TextAs returns what the model read, given the entity as its answer has it. A treatment may have left that to the model's tokenizer.
func (p Posed) TextAs(spelling string) string {
	if p.Twin == nil {
		return p.Text
	}
	return p.decoding.Render(p.question.Spelt(spelling), p.kind).Text
}

// Answer returns what is stored for the prompt. failure is "" if it has a reply.
func (p Posed) Answer(reply clickhouse.Reply, failure string, watch clickhouse.Watch) clickhouse.Answer {
	q := p.question
	if reply.Respelt != "" {
		q = q.Spelt(reply.Respelt)
	}
	reply.Watch, reply.Room = watch, uint64(p.Room.Tokens)
	return clickhouse.Answer{
		Prompt: p.prompt, Reply: reply, Error: failure, Rendered: p.TextAs(cmp.Or(reply.Respelt, q.Spelling)),
		Set: p.Set.ID, Task: p.Set.Task, Benchmark: p.Set.Benchmark,
		Type: q.Entity.Type, Culture: q.Entity.Culture, Country: q.Entity.Country, TypeWord: q.TypeWord, Spelling: q.Spelling, Expected: q.Answer(),
		CalledFor: q.Context.Culture,
	}
}
