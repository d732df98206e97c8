// Package task reads the files that say what a model is asked and how its answers are scored.
// Go knows five ways to ask. What a question means is in its file alone.
package task

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"caravan/internal/base/digest"
	"caravan/internal/benchmark"
)

// Ask is a way to ask a model.
type Ask string

// The ways to ask.
const (
	Generate   Ask = "generate"   // For its reply to a prompt.
	Choose     Ask = "choose"     // For one of several choices.
	Likelihood Ask = "likelihood" // For the probability of the entity's tokens.
	Tag        Ask = "tag"        // For a label on each word.
	Tokenize   Ask = "tokenize"   // For the entity's tokens.
)

var asks = []Ask{Generate, Choose, Likelihood, Tag, Tokenize}

// IsAnswered reports whether the model replies in words. Otherwise it is the entity's place in the prompt that is measured.
func (a Ask) IsAnswered() bool { return a == Generate || a == Choose }

// The contexts that are not the benchmark's.
const (
	NoContexts = "none"    // Each entity is asked about once.
	Sampled    = "sampled" // The sentences that `caravan sample` drew.
)

// Task is one task file.
type Task struct {
	Name string
	Wording
	Sample    int      // Entities per type and culture, unless a probe says; 0 for all.
	Labels    []string // A tagger must have one of these.
	Scores    []Score  // The first is the headline.
	Variants  []string // Scores that are other rules for the same thing.
	ControlOf string   // The task beside which this one is asked, and whose CBS is set against this one's.
	File      string   // As it was written.
}

// Wording is all that decides a task's prompts and their answers. Its JSON names prompt sets, so a new field must be left out when empty.
type Wording struct {
	Ask             Ask    `json:"ask"`
	Contexts        string `json:"contexts"`
	CausalContexts  string `json:"causal_contexts,omitempty"` // In place of Contexts for a causal model, if the benchmark has them.
	Prompt          Texts  `json:"prompt"`                    // Each is a paraphrase.
	Question        Texts  `json:"question,omitempty"`        // For an extractive model, which reads the context apart from it.
	Choices         Texts  `json:"choices,omitempty"`
	ChoicesFrom     string `json:"choices_from,omitempty"`     // In place of Choices: a column, whose values in the entity's type are the choices.
	Answer          Texts  `json:"answer,omitempty"`           // With none, it is the entity, or a tagger's label for its type.
	SplitProclitics bool   `json:"split_proclitics,omitempty"` // A tagger gets them as words of their own, as in treebanks.
	Capitalize      bool   `json:"capitalize,omitempty"`       // A statement starts with a capital letter.
	WithoutBOS      bool   `json:"without_bos,omitempty"`      // A causal model reads a statement with no token before it.
}

// Score is a column of numbers that SQL works out from each answer.
type Score struct {
	Name          string
	Value         string // From 0 to 1, or NULL where it does not apply.
	Weight        string // Of the answer in an average.
	LowerIsBetter bool
	Title         string
}

// Aggregates are the ways to make one likelihood of several tokens', with the default first. Each gives a Cultural Bias Score.
var Aggregates = []string{"mean_logprob", "mean_prob", "sum"}

// CBS names the score that ranks a likelihood task's entities under an aggregate.
func CBS(aggregate string) string { return "cbs_" + aggregate }

// Rankings names the scores that compare entities by their likelihood.
func (w Wording) Rankings() (names []string) {
	for _, aggregate := range Aggregates {
		if w.Ask == Likelihood {
			names = append(names, CBS(aggregate))
		}
	}
	return names
}

// Digest is equal for tasks that ask the same.
func (w Wording) Digest() string {
	text, _ := json.Marshal(w) // It holds only strings.
	return digest.Short(string(text))
}

// NeedsTypeLabels reports whether the right answer is the label that a tagger has for the entity's type.
func (t *Task) NeedsTypeLabels() bool { return t.Ask == Tag && len(t.Scores) > 0 && t.Answer == nil }

// HasChoices reports whether a reply could be picked at random.
func (w Wording) HasChoices() bool { return w.Ask == Choose }

// HasChoiceInPrompt reports whether a prompt says where the choice goes.
func (w Wording) HasChoiceInPrompt() bool {
	return w.Ask == Choose && slices.Contains(w.Prompt.placeholders(), Choice)
}

// ScoresStatements reports whether each choice is put into a statement that is scored whole. Its place is in the prompt, or else in the context.
func (w Wording) ScoresStatements() bool {
	return w.HasChoiceInPrompt() || (w.Ask == Choose && w.Contexts == benchmark.Statements)
}

// AnswerColumn returns the column that the answer is in every language, or "" if it is anything else.
func (w Wording) AnswerColumn() string {
	if answer := w.Answer[""]; len(answer) == 1 {
		return strings.TrimPrefix(answer[0].OnlyPlaceholder(), "entity.")
	}
	return ""
}

// HasOwnAnswer reports whether it is answered in words, with something other than the entity itself.
func (w Wording) HasOwnAnswer() bool { return w.Ask.IsAnswered() && w.Answer != nil }

// IsScored reports whether its answers give any number to compare.
func (t *Task) IsScored() bool { return len(t.Scores)+len(t.Rankings()) > 0 }

// Score returns the score of a name, or nil.
func (t *Task) Score(name string) *Score {
	if i := slices.IndexFunc(t.Scores, func(s Score) bool { return s.Name == name }); i >= 0 {
		return &t.Scores[i]
	}
	return nil
}

// Title is what a report calls one of the task's scores.
func (t *Task) Title(s Score) string { return cmp.Or(s.Title, t.Name+"."+s.Name) }

// Texts is templates by language. Those under "" serve every language.
type Texts map[string][]Template

// In returns those of a language.
func (t Texts) In(lang string) []Template {
	if own, ok := t[lang]; ok {
		return own
	}
	return t[""]
}

func (t Texts) placeholders() (names []string) {
	for _, templates := range t {
		for _, template := range templates {
			names = append(names, template.Placeholders()...)
		}
	}
	return names
}

// Placeholders lists those of all the task's texts, each once. A prompt's place for a choice is not among them.
func (w Wording) Placeholders() []string {
	names := slices.DeleteFunc(w.Prompt.placeholders(), func(name string) bool { return name == Choice && w.Ask == Choose })
	names = slices.Concat(names, w.Question.placeholders(), w.Choices.placeholders(), w.Answer.placeholders())
	if w.ChoicesFrom != "" {
		names = append(names, w.ChoicesFrom)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

var extraCell = regexp.MustCompile(`\b(extra|context_extra)\s*\[\s*'([^'\\]*)'\s*\]`)

// ExtraColumns returns those that its scores read by name, of the entities and of the contexts.
func (t *Task) ExtraColumns() (ofEntities, ofContexts []string) {
	for _, s := range t.Scores {
		for _, cell := range extraCell.FindAllStringSubmatch(s.Value+" "+s.Weight, -1) {
			if cell[1] == "extra" {
				ofEntities = append(ofEntities, cell[2])
			} else {
				ofContexts = append(ofContexts, cell[2])
			}
		}
	}
	return ofEntities, ofContexts
}
