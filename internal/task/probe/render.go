package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/base/digest"
	"caravan/internal/benchmark"
	"caravan/internal/model"
)

// QATemplate is the paper's Figure 11.
const QATemplate = `Extract the {type} mentioned in the following {language} text:
Text: {text}
Reply only with the name of the {type} mentioned.`

// Decoding is the settings that a model's name is bound to.
type Decoding struct {
	MaxTokens int               `json:"max_tokens"`
	Templates map[string]string `json:"templates,omitempty"` // By language, in place of the paper's.
	ExtraBody map[string]any    `json:"extra_body,omitempty"`
}

// Check returns what is wrong with the settings.
func (d Decoding) Check() error {
	for lang, template := range d.Templates {
		if !strings.Contains(template, "{text}") {
			return fmt.Errorf("the %s template has no {text}", lang)
		}
	}
	for _, key := range []string{"model", "messages", "stream"} {
		if _, ok := d.ExtraBody[key]; ok {
			return fmt.Errorf("extra_body cannot set %q", key)
		}
	}
	if _, err := json.Marshal(d); err != nil {
		return fmt.Errorf("extra_body cannot be written as JSON: %w", err)
	}
	return nil
}

// String is the form in which the settings are stored and compared.
func (d Decoding) String() string {
	text, _ := json.Marshal(d) // Check has tried it.
	return string(text)
}

// Question is a prompt with its entity and context looked up.
type Question struct {
	Task, Lang string
	Entity     benchmark.Entity
	Spelling   string
	TypeWord   string
	Context    benchmark.Context

	before, after string // The context's text around its mask.
}

// Resolve looks a prompt up in its benchmark.
func Resolve(b *benchmark.Benchmark, task string, p clickhouse.Prompt) (Question, error) {
	lang := slices.Index(b.Languages[:], p.Lang)
	e, hasEntity := slices.BinarySearchFunc(b.Entities, p.EntityID, func(e benchmark.Entity, id string) int { return cmp.Compare(e.ID, id) })
	c, hasContext := slices.BinarySearchFunc(b.Contexts, p.ContextID, func(c benchmark.Context, id string) int { return cmp.Compare(c.ID, id) })
	if _, known := Tasks[task]; !known {
		return Question{}, fmt.Errorf("this version has no task %.40q", task)
	}
	if lang < 0 || !hasEntity || (!hasContext && task != Tokens) {
		return Question{}, fmt.Errorf("the benchmark %q has no entity %.40q with context %.40q in %.10q", b.Name, p.EntityID, p.ContextID, p.Lang)
	}
	entity := b.Entities[e]
	q := Question{Task: task, Lang: p.Lang, Entity: entity, Spelling: entity.Text[lang], TypeWord: entity.TypeWord[lang]}
	if hasContext {
		q.Context = b.Contexts[c]
		q.before, q.after, _ = strings.Cut(q.Context.Text[lang], benchmark.Mask)
	}
	return q, nil
}

// Request is a question as one model is asked it.
type Request struct {
	Key  string // Equal for requests that must get the same reply.
	Text string // What the model reads.
	task string
	ask  func(context.Context, *model.Client) (model.Reply, error)
}

// Render makes the request for a kind of model. Nothing in an entity or a context is read as a placeholder.
func (d Decoding) Render(q Question, kind string) Request {
	switch q.Task {
	case Infill:
		return renderInfill(q, kind)
	case NER, POS:
		return renderTagging(q)
	case Tokens:
		return renderTokens(q)
	}
	text := strings.NewReplacer(
		"{type}", q.TypeWord,
		"{language}", benchmark.LanguageName(q.Lang),
		"{text}", q.before+q.Spelling+q.after,
	).Replace(cmp.Or(d.Templates[q.Lang], QATemplate))
	return Request{digest.Of(q.Task, text), text, q.Task, func(ctx context.Context, client *model.Client) (model.Reply, error) {
		return client.Chat(ctx, text, d.MaxTokens, d.ExtraBody)
	}}
}

// IsDecoded reports whether the reply depends on the Decoding.
func (r Request) IsDecoded() bool { return r.task == QA }

// Ask makes the request. A long-lived worker may be sent a task that its server
// cannot do; that is the prompt's failure, so that whoever asked learns why.
func (r Request) Ask(ctx context.Context, client *model.Client) (reply model.Reply, err error) {
	if err = Check(ctx, client, r.task); err == nil {
		reply, err = r.ask(ctx, client)
	}
	if unable, ok := errors.AsType[*model.Unable](err); ok {
		err = &model.Failure{Cause: unable.Reason}
	}
	return reply, err
}

// asJSON is the raw reply of every task but QA. ClickHouse takes it apart.
func asJSON(value any, err error) (model.Reply, error) {
	if err != nil {
		return model.Reply{}, err
	}
	text, err := json.Marshal(value)
	return model.Reply{Text: string(text)}, err
}
