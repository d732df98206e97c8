package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/language"
	"caravan/internal/task"
)

// Source is what a set's prompts are made of: a task, and a benchmark that has its columns.
type Source struct {
	task      *task.Task
	benchmark *benchmark.Benchmark
	columns   map[string]column   // By placeholder.
	choices   map[string][]string // By type, for a task that takes them from a column.
	treater   *treater            // nil for an untreated set.
}

// NewSource fails if the task has a placeholder or a language that the benchmark lacks.
func NewSource(b *benchmark.Benchmark, t *task.Task) (*Source, error) {
	columns, err := bindColumns(b, t)
	s := &Source{task: t, benchmark: b, columns: columns}
	if err == nil && t.ChoicesFrom != "" {
		err = s.gatherChoices()
	}
	return s, err
}

// Definition returns the task.
func (s *Source) Definition() *task.Task { return s.task }

// Question is a prompt with its entity and context looked up.
type Question struct {
	Entity   benchmark.Entity
	Context  benchmark.Context
	Lang     string
	Spelling string
	TypeWord string

	source *Source
	prompt task.Template

	// The treatments that depend on the model.
	isSplit bool
	twins   []string // One of them is to be its spelling.
}

func (s *Source) question(e benchmark.Entity, c benchmark.Context, lang string) Question {
	i := slices.Index(s.benchmark.Languages, lang)
	if c.Task == benchmark.Statements && s.task.Ask == task.Choose {
		c = withSlot(c)
	}
	return Question{Entity: e, Context: c, Lang: lang, Spelling: e.Text[i], TypeWord: e.TypeWord[i], source: s}
}

// prompts yields the question once for each paraphrase. If there are several, the number of one follows its context's id.
func (q Question) prompts(yield func(clickhouse.Prompt) bool) bool {
	paraphrases := len(q.source.task.Prompt.In(q.Lang))
	for i := range paraphrases {
		p := clickhouse.Prompt{EntityID: q.Entity.ID, Lang: q.Lang, ContextID: q.Context.ID}
		if paraphrases > 1 {
			p.ContextID += "/" + strconv.Itoa(i+1)
		}
		if !yield(p) {
			return false
		}
	}
	return true
}

// Resolve looks a prompt up, and treats it if the set is treated.
func (s *Source) Resolve(p clickhouse.Prompt) (Question, error) {
	b, paraphrases := s.benchmark, s.task.Prompt.In(p.Lang)
	contextID, number, _ := strings.Cut(p.ContextID, "/")
	paraphrase, _ := strconv.Atoi(cmp.Or(number, "1"))
	e, hasEntity := slices.BinarySearchFunc(b.Entities, p.EntityID, func(e benchmark.Entity, id string) int { return cmp.Compare(e.ID, id) })
	c, hasContext := slices.BinarySearchFunc(b.Contexts, contextID, func(c benchmark.Context, id string) int { return cmp.Compare(c.ID, id) })
	if !slices.Contains(b.Languages, p.Lang) || !hasEntity || hasContext == (s.task.Contexts == task.NoContexts) || paraphrase < 1 || paraphrase > len(paraphrases) {
		return Question{}, fmt.Errorf("the benchmark %q has no entity %.40q with context %.40q in %.10q", b.Name, p.EntityID, p.ContextID, p.Lang)
	}
	var context benchmark.Context
	if hasContext {
		context = b.Contexts[c]
	}
	q := s.question(b.Entities[e], context, p.Lang)
	if q.prompt = paraphrases[paraphrase-1]; s.treater != nil {
		return s.treater.treat(q)
	}
	return q, nil
}

func (q Question) rules() *language.Rules { return q.source.benchmark.Rules.For(q.Lang) }

func (q Question) value(placeholder string) string { return q.source.columns[placeholder].value(q) }

// fill fills the texts of the question's language.
func (q Question) fill(texts task.Texts) (filled []string) {
	for _, template := range texts.In(q.Lang) {
		filled = append(filled, template.Fill(q.value))
	}
	return filled
}

// context returns the text around the mask.
func (q Question) context() (before, after string) {
	if q.Context.Text != nil {
		before, after, _ = strings.Cut(q.Context.Text[slices.Index(q.source.benchmark.Languages, q.Lang)], benchmark.Mask)
	}
	return before, after
}

// around returns the prompt's text on either side of the entity.
func (q Question) around() (before, after string) {
	start, holder, end := q.prompt.Cut()
	if holder == task.Text {
		before, after = q.context()
	}
	return start.Fill(q.value) + before, after + end.Fill(q.value)
}

// flaw says why the question cannot be asked, or is "".
func (q Question) flaw() string {
	t := q.source.task
	for _, texts := range []task.Texts{t.Prompt, t.Question, t.Choices, t.Answer} {
		for _, template := range texts.In(q.Lang) {
			for i := 1; i < len(template); i += 2 {
				if name := template[i]; q.source.columns[name].mayBeEmpty && q.value(name) == "" {
					return "{" + name + "} is empty"
				}
			}
		}
	}
	switch {
	case t.Answer != nil && benchmark.IsBadList(q.fill(t.Answer)[0]):
		return "the answer starts as a list, and is no JSON list of texts"
	case t.Ask == task.Choose && len(q.choices()) < 2:
		return "there are fewer than two choices, or they are no JSON list of texts"
	case t.Ask == task.Choose && len(q.choices()) > task.MaxChoices:
		return fmt.Sprintf("there are more than %d choices", task.MaxChoices)
	case t.Ask == task.Choose && t.Answer != nil && len(q.RightAnswers()) == 0:
		return "the answer is none of the choices"
	case t.Ask == task.Likelihood && q.Context.Culture == "" && q.Context.IsCued() && len(q.source.benchmark.Groups) > 1:
		return "no culture column says which culture is called for"
	case t.Ask == task.Likelihood && q.Context.Culture != "" && q.Context.Culture == q.source.benchmark.Reference:
		return "the reference culture is called for"
	}
	return ""
}

// isCompared is false for an entity that a Cultural Bias Score would compare with nothing: the context calls for another group, whose reference it is not.
func (q Question) isCompared() bool {
	called := q.Context.Culture
	return q.source.task.Ask != task.Likelihood || called == "" || q.Entity.Culture == called || q.source.benchmark.IsReferenceOf(called, q.Entity.Culture)
}
