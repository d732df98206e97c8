package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/digest"
	"caravan/internal/model"
)

// qaTemplate is the paper's Figure 11.
const qaTemplate = `Extract the {type} mentioned in the following {language} text:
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
	return nil
}

// Question is a prompt with its entity and context looked up.
type Question struct {
	Task, Lang string
	Entity     benchmark.Entity
	Spelling   string
	TypeWord   string
	Context    string // With its mask.
}

// Resolve looks a prompt up in its benchmark.
func Resolve(b *benchmark.Benchmark, task string, p clickhouse.Prompt) (Question, error) {
	lang := slices.Index(b.Languages[:], p.Lang)
	e, hasEntity := slices.BinarySearchFunc(b.Entities, p.EntityID, func(e benchmark.Entity, id string) int { return cmp.Compare(e.ID, id) })
	c, hasContext := slices.BinarySearchFunc(b.Contexts, p.ContextID, func(c benchmark.Context, id string) int { return cmp.Compare(c.ID, id) })
	if lang < 0 || !hasEntity || !hasContext {
		return Question{}, fmt.Errorf("the benchmark %q has no entity %.40q with context %.40q in %.10q", b.Name, p.EntityID, p.ContextID, p.Lang)
	}
	entity := b.Entities[e]
	return Question{task, p.Lang, entity, entity.Text[lang], entity.TypeWord[lang], b.Contexts[c].Text[lang]}, nil
}

// Request is a question as one model is asked it.
type Request struct {
	Key      string // Equal for requests that must get the same reply.
	Text     string
	decoding Decoding
}

// Render makes the request. Nothing in an entity or a context is read as a placeholder.
func (d Decoding) Render(q Question) Request {
	text := strings.NewReplacer(
		"{type}", q.TypeWord,
		"{language}", languageName(q.Lang),
		"{text}", strings.Replace(q.Context, benchmark.Mask, q.Spelling, 1),
	).Replace(cmp.Or(d.Templates[q.Lang], qaTemplate))
	return Request{Key: digest.Of(q.Task, text), Text: text, decoding: d}
}

func languageName(code string) string {
	if tag, err := language.Parse(code); err == nil {
		return cmp.Or(display.English.Languages().Name(tag), code)
	}
	return code
}

// Ask makes the request.
func (r Request) Ask(ctx context.Context, client *model.Client) (model.Reply, error) {
	return client.Chat(ctx, r.Text, r.decoding.MaxTokens, r.decoding.ExtraBody)
}
