package task

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"caravan/internal/benchmark"
)

const (
	maxScores      = 32
	maxExpression  = 4000
	maxParaphrases = 100

	// MaxChoices is the most that a prompt can have.
	MaxChoices = 1000
)

// Names go into SQL parameters, anchors and file names.
var validName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,49}$`)

const nameRule = "a letter, and then up to 49 letters, digits, dashes and underscores"

// complete fills in what a file may leave out, and names everything that is wrong with it.
func (t *Task) complete() error {
	if !slices.Contains(asks, t.Ask) {
		return fmt.Errorf("ask is one of %v, not %.40q", asks, t.Ask)
	}
	var problems []error
	need := func(ok bool, format string, args ...any) {
		if !ok {
			problems = append(problems, fmt.Errorf(format, args...))
		}
	}
	need(validName.MatchString(t.Name), "name must be %s, not %.60q", nameRule, t.Name)
	if t.Prompt == nil && !t.Ask.IsAnswered() {
		whole := Text
		if t.Contexts == NoContexts {
			whole = Entity
		}
		t.Prompt = Texts{"": {{"", whole, ""}}}
	}
	t.ChoicesFrom = strings.Join(strings.Fields(strings.ToLower(strings.Trim(t.ChoicesFrom, "{}"))), "_")
	readsContext := slices.Contains(t.Placeholders(), Text)
	if t.Contexts == "" && !readsContext {
		t.Contexts = NoContexts
	}
	need(t.Contexts != "", "contexts must say which of the benchmark's contexts to take, or none")
	need(t.Contexts != NoContexts || !readsContext, "{text} is a context, and this task has contexts: none")
	need(t.Prompt != nil, "a prompt is needed")
	need(len(t.Scores) > 0 || !t.Ask.IsAnswered(), "at least one score is needed, such as right: caravan_contains(reply, answer)")
	need((t.Choices != nil || t.ChoicesFrom != "") == (t.Ask == Choose), "choices and ask: choose go together")
	need(t.Choices == nil || t.ChoicesFrom == "", "a task has either choices or choices_from")
	need(t.ScoresStatements() || (!t.Capitalize && !t.WithoutBOS), "capitalize and bos go with ask: choose and whole statements, such as a prompt that has {choice}")
	need(!t.ScoresStatements() || t.HasChoiceInPrompt() || readsContext, "the prompt needs {text}, which is the statement that a choice goes into")
	need(!t.HasChoiceInPrompt() || t.Contexts != benchmark.Statements, "these contexts have their own place for the choice, so the prompt cannot have {choice} too")
	need(t.Question == nil || t.Ask == Generate, "question goes with ask: generate")
	need(t.CausalContexts == "" || t.Ask == Likelihood, "causal_contexts goes with ask: likelihood")
	need(t.ControlOf == "" || (t.Ask == Likelihood && validName.MatchString(t.ControlOf) && t.ControlOf != t.Name), "control_of names another task, and goes with ask: likelihood")
	need((t.Labels == nil && !t.SplitProclitics) || t.Ask == Tag, "labels and split_proclitics go with ask: tag")
	t.checkTexts(need)
	t.checkScores(need)
	return errors.Join(problems...)
}

type requirement func(ok bool, format string, args ...any)

func (t *Task) checkTexts(need requirement) {
	for _, prompts := range t.Prompt {
		need(len(prompts) <= maxParaphrases, "a prompt has %d paraphrases, more than the limit of %d", len(prompts), maxParaphrases)
		for _, prompt := range prompts {
			_, first, rest := prompt.Cut()
			_, second, _ := rest.Cut()
			others := slices.DeleteFunc(prompt.Placeholders(), func(name string) bool { return name == Choice && t.Ask == Choose })
			need(!t.HasChoiceInPrompt() || len(prompt.Placeholders()) == len(others)+1, "if one prompt has {choice}, each has it exactly once")
			need(len(others) > 0, "a prompt has no placeholder, such as {entity}, so it would be the same for all")
			need(t.Ask.IsAnswered() || (first != "" && second == ""), "for ask: %s, a prompt has {text} or {entity} exactly once", t.Ask)
		}
	}
	for _, choices := range t.Choices {
		isColumn := len(choices) == 1 && choices[0].OnlyPlaceholder() != ""
		need(isColumn || (len(choices) >= 2 && len(choices) <= MaxChoices), `choices is a list of 2 to %d, or a column that holds lists, such as "{options}"`, MaxChoices)
	}
	for key, texts := range map[string]Texts{"answer": t.Answer, "question": t.Question} {
		for _, templates := range texts {
			need(len(templates) == 1, "%s is one text, or one for each language", key)
		}
	}
}

func (t *Task) checkScores(need requirement) {
	need(len(t.Scores) <= maxScores, "there are %d scores, more than the limit of %d", len(t.Scores), maxScores)
	for _, s := range t.Scores {
		need(validName.MatchString(s.Name), "a score's name must be %s, not %.60q", nameRule, s.Name)
		need(!strings.HasPrefix(s.Name, CBS("")), "the names that start with %s are taken", CBS(""))
		need(s.Value != "", "the score %s needs a value", s.Name)
		need(len(s.Value)+len(s.Weight) <= maxExpression, "the score %s is longer than the limit of %d bytes", s.Name, maxExpression)
	}
	for _, name := range t.Variants {
		need(t.Score(name) != nil, "variants names %.60q, which is not one of the scores", name)
	}
}
