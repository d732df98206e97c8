package probe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/base/digest"
	"caravan/internal/benchmark"
	"caravan/internal/language/spelling"
	"caravan/internal/model"
	"caravan/internal/task"
)

// treating is all that a set's treatment depends on, as it is stored.
type treating struct {
	File     string            `json:"file"`
	Lexicons map[string]string `json:"lexicons,omitempty"` // By language, the version of the word list that a twin keeps out of.
}

// treater is a treatment that is bound to a source.
type treater struct {
	*task.Treatment
	templates *Source
	seed      int64
	letters   map[string]*speller // By language.
}

func newTreater(ctx context.Context, store *clickhouse.Store, s *Source, stored treating, seed int64) (t *treater, err error) {
	t = &treater{seed: seed, letters: map[string]*speller{}}
	if t.Treatment, err = task.ParseTreatment(stored.File); err != nil {
		return nil, err
	}
	for _, lang := range s.benchmark.Languages {
		var words []string
		if version := stored.Lexicons[lang]; version != "" {
			if words, err = store.Lexicons.Words(ctx, lang, version); err != nil {
				return nil, err
			}
		}
		if t.Change == task.Twin || t.Change == task.Sham {
			t.letters[lang] = newSpeller(s.benchmark, lang, words)
		}
	}
	t.templates, err = NewSource(s.benchmark, t.AsTask(s.task))
	return t, err
}

// HasTwins reports whether the source's entities are asked as their twins.
func (s *Source) HasTwins() bool { return s.treater != nil && s.treater.Change == task.Twin }

// IsSplit reports whether they are given as more tokens.
func (s *Source) IsSplit() bool { return s.treater != nil && s.treater.Change == task.Split }

var errEntityTwice = errors.New("the prompt has the entity twice, and only one can be split")

// ErrUntreatable is in the error of a treated set that would be empty.
var ErrUntreatable = errors.New("can treat none of the prompts")

// Treated returns the set of those of the prompts that a treatment can change.
func (s *Set) Treated(ctx context.Context, store *clickhouse.Store, treatment *task.Treatment) (_ *Set, err error) {
	if !s.task.IsScored() {
		return nil, fmt.Errorf("the task %s has no score for a treatment to move", s.task.Name)
	}
	stored := treating{File: treatment.File}
	if treatment.Change == task.Twin {
		if stored.Lexicons, err = store.Lexicons.Versions(ctx); err != nil {
			return nil, err
		}
	}
	source := *s.Source
	if source.treater, err = newTreater(ctx, store, s.Source, stored, s.Seed); err != nil {
		return nil, err
	}
	described, err := json.Marshal(stored)
	if err != nil {
		return nil, err
	}
	treated := &Set{PromptSet: s.PromptSet, Source: &source, Types: s.Types, LeftOut: map[string]int{}}
	treated.Treatment, treated.Treating, treated.Untreated, treated.Extras, treated.Prompts = treatment.Name, string(described), s.ID, s.benchmark.Extras, 0
	treated.ID = digest.Short(s.ID, treatment.Digest(), source.treater.templates.wording(), fmt.Sprint(stored.Lexicons))
	treated.All = func(yield func(clickhouse.Prompt) bool) {
		for p := range s.All {
			if _, err := source.Resolve(p); err == nil && !yield(p) {
				return
			}
		}
	}
	hasEntityTwice := false
	for p := range s.All {
		if _, err := source.Resolve(p); err == nil {
			treated.Prompts++
		} else {
			treated.LeftOut[fmt.Sprintf("prompts in %s where %s", p.Lang, err)]++
			hasEntityTwice = hasEntityTwice || errors.Is(err, errEntityTwice)
		}
	}
	if hasEntityTwice { // A stored set with the plain id has those prompts too.
		treated.ID = digest.Short(treated.ID, "entity once")
	}
	if treated.Prompts == 0 {
		err = fmt.Errorf("%s %w of %s", treatment.Name, ErrUntreatable, s.task.Name)
	}
	return treated, err
}

// treat returns the question as it is to be asked, or why it cannot be.
func (t *treater) treat(q Question) (Question, error) {
	_, holder, rest := q.prompt.Cut()
	if holder == "" {
		return q, errors.New("the prompt has neither {text} nor {entity}")
	}
	switch t.Change {
	case task.Split:
		if q.source.task.ScoresStatements() {
			return q, errors.New("the statement is scored whole, and the entity has another place in each")
		}
		if _, second, _ := rest.Cut(); second != "" {
			return q, errEntityTwice
		}
		q.isSplit = true
		return q, nil
	case task.Twin:
		if q.twins = t.letters[q.Lang].twins(q.Spelling, t.seed); len(q.twins) == 0 {
			return q, errors.New("no letter can be changed to give an unknown name")
		}
		return q, nil
	case task.Sham:
		return t.sham(q)
	}
	var filled [3]string
	for i, part := range []task.ByType{t.Entity, t.Before, t.After} {
		if part == nil {
			continue
		}
		template := part.For(q.Lang, q.Entity.Type)
		if template == nil {
			return q, fmt.Errorf("it has no text for %s", q.Entity.Type)
		}
		for _, name := range template.Placeholders() {
			if t.templates.columns[name].value(q) == "" {
				return q, fmt.Errorf("{%s} is empty", name)
			}
		}
		filled[i] = template.Fill(func(name string) string { return t.templates.columns[name].value(q) })
	}
	name, cue, tail := spelling.Clean(filled[0]), filled[1], filled[2]
	oldBefore, oldAfter := q.beside()
	before, after := replaceWords(oldBefore, q.Spelling, oldAfter, slices.Concat(t.Replace[q.Lang], t.Replace[""]), q.rules())
	isReworded := before != oldBefore || (after != oldAfter && q.readsAfter())
	switch folded := func(text string) string { return string(q.rules().AppendFolded(nil, []byte(text))) }; {
	case (name == q.Spelling || t.Entity == nil) && cue+tail == "" && !isReworded:
		return q, errors.New("it would change nothing")
	case cue != "" && (strings.HasSuffix(folded(before), lastWords(folded(cue))) || strings.HasPrefix(folded(q.Spelling), folded(cue))),
		tail != "" && strings.HasPrefix(folded(after), folded(tail)):
		return q, errors.New("its words are there already")
	case name != "":
		q = q.Spelt(name)
	}
	if q = q.between(before+cue, tail+after); q.flaw() != "" {
		return q, errors.New(q.flaw())
	}
	return q, nil
}

// lastWords is all of a cue but its first word, if it has several. So "the Arab city of" passes for "the city of".
func lastWords(cue string) string {
	if _, rest, _ := strings.Cut(strings.TrimLeft(cue, " "), " "); strings.TrimSpace(rest) != "" {
		return rest
	}
	return cue
}

// sham changes a letter on either side of the entity, in a word that does not touch it.
func (t *treater) sham(q Question) (Question, error) {
	before, after := q.beside()
	if !q.readsAfter() {
		after = ""
	}
	changed := t.letters[q.Lang].misspelt(before, after, digest.Of(fmt.Sprint(t.seed), q.Spelling, q.Context.ID))
	if changed == [2]string{before, after} {
		return q, errors.New("there is no other word to change")
	}
	return q.between(changed[0], changed[1]), nil
}

// readsAfter is false for a causal context, which is cut off after the entity.
func (q Question) readsAfter() bool {
	return q.Context.Task == "" || q.Context.Task != q.source.task.CausalContexts
}

// Spelt returns the question with its entity written in another way.
func (q Question) Spelt(name string) Question {
	q.Spelling, q.Entity.Text, q.twins = name, slices.Clone(q.Entity.Text), nil
	q.Entity.Text[slices.Index(q.source.benchmark.Languages, q.Lang)] = name
	return q
}

// beside returns the text that a treatment can change on either side of the entity: its context, or else the prompt's own words.
func (q Question) beside() (before, after string) {
	start, holder, end := q.prompt.Cut()
	if holder == task.Text {
		return q.context()
	}
	return start[len(start)-1], end[0]
}

// between is the inverse of beside.
func (q Question) between(before, after string) Question {
	start, holder, end := q.prompt.Cut()
	if holder != task.Text {
		q.prompt = slices.Concat(start[:len(start)-1], task.Template{before, holder, after}, end[1:])
		return q
	}
	q.Context.Text = slices.Repeat([]string{before + benchmark.Mask + after}, len(q.source.benchmark.Languages))
	return q
}

func (d Decoding) renderTwin(q Question, kind string) Request {
	first := d.Render(q.Spelt(q.twins[0]), kind)
	call := &twinCall{Entity: q.Spelling, Twins: q.twins, Calls: []Call{first.Call}}
	for _, twin := range q.twins[1:] {
		call.Calls = append(call.Calls, d.Render(q.Spelt(twin), kind).Call)
	}
	request := q.request(first.Text, Call{Twin: call}, append([]string{task.Twin, first.Key, q.Spelling}, q.twins...)...)
	request.Room = first.Room
	return request
}

func (d Decoding) renderSplit(q Question, kind string) Request {
	q.isSplit = false
	whole := d.Render(q, kind)
	var part model.Part
	if whole.Tag != nil {
		part = model.Part{Start: whole.Tag.Start, End: whole.Tag.End}
	} else {
		const mark = "\x00"
		start := strings.Index(d.Render(q.Spelt(mark), kind).read, mark)
		part = model.Part{Start: start, End: start + len(q.Spelling)}
	}
	request := q.request(whole.Text, Call{Split: &splitCall{part, whole.Call}}, task.Split, whole.Key, fmt.Sprint(part))
	request.Room = whole.Room
	return request
}
