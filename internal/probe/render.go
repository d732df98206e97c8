package probe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"caravan/internal/base/digest"
	"caravan/internal/model"
	"caravan/internal/task"
)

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

// Request is a question as one model is asked it.
type Request struct {
	Key  string // Equal for requests that must get the same reply.
	Text string // What the model reads.

	Gap       Gap
	candidate string
	read      string     // The part of Text that holds the entity, and that the model is given as one text.
	slot      model.Part // For a tagger, the entity's words.
	isSplit   bool
	task      *task.Task
	ask       func(context.Context, *model.Client) (model.Reply, error)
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

// Outcome is a request's reply, or why it has none.
type Outcome struct {
	model.Reply
	Err error
}

// Ask makes one request, or several with one Gap. A long-lived worker may be sent a task that its server
// cannot do; that is the prompt's failure, so that whoever asked learns why.
func Ask(ctx context.Context, client *model.Client, requests ...Request) []Outcome {
	first, outcomes := requests[0], make([]Outcome, len(requests))
	switch err := check(ctx, client, first.task, first.isSplit); {
	case err != nil:
		outcomes = slices.Repeat([]Outcome{{Err: err}}, len(requests))
	case len(requests) == 1:
		outcomes[0].Reply, outcomes[0].Err = first.ask(ctx, client)
	default:
		candidates := make([]string, len(requests))
		for i, r := range requests {
			candidates[i] = r.candidate
		}
		for i, scored := range client.Score(ctx, first.Gap.before, candidates, first.Gap.after) {
			outcomes[i].Reply, outcomes[i].Err = scoredReply(first.Gap.method, scored)
		}
	}
	for i, outcome := range outcomes {
		if unable, ok := errors.AsType[*model.Unable](outcome.Err); ok {
			outcomes[i].Err = &model.Failure{Cause: unable.Reason}
		}
	}
	return outcomes
}

// asJSON is the raw reply of every way to ask but generate. ClickHouse takes it apart.
func asJSON(value any, err error) (model.Reply, error) {
	if err != nil {
		return model.Reply{}, err
	}
	text, err := json.Marshal(value)
	return model.Reply{Text: string(text)}, err
}
