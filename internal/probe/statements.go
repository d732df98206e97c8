package probe

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"caravan/internal/base/digest"
	"caravan/internal/benchmark"
	"caravan/internal/model"
	"caravan/internal/task"
)

// slot is where a choice goes in a statement. It is no letter, so no treatment changes it.
const slot = "\uFFFC"

// withSlot returns a context with a slot in place of its mark.
func withSlot(c benchmark.Context) benchmark.Context {
	c.Text = slices.Clone(c.Text)
	for i, text := range c.Text {
		c.Text[i] = strings.Replace(text, benchmark.ChoiceMark, slot, 1)
	}
	return c
}

// statementMethods is how each kind of model scores a statement.
var statementMethods = map[string]string{model.Causal: "statement", model.Masked: "pseudo_likelihood", model.Seq2Seq: bySentinel}

func renderStatements(q Question) Request {
	t, choices := q.source.task, q.choices()
	text := q.prompt.Fill(func(name string) string {
		if name == task.Choice {
			return slot
		}
		return q.value(name)
	})
	if t.Capitalize {
		text = capitalized(text)
	}
	before, after, _ := strings.Cut(text, slot)
	statements := model.Statements{Before: before, Choices: slices.Clone(choices), After: after}
	if t.Capitalize && before == "" {
		for i, choice := range choices {
			statements.Choices[i] = capitalized(choice)
		}
	}
	call := &statementsCall{Statements: statements, Names: choices, WithoutBOS: t.WithoutBOS}
	if !call.hasTwoSlots() {
		call.Wording = digest.Of(t.Name, fmt.Sprint(t.WithoutBOS), q.Lang, q.Context.ID, fmt.Sprint(q.prompt))
	}
	return q.request(before+benchmark.ChoiceMark+after, Call{Statements: call},
		"statements", before, after, digest.Of(statements.Choices...), digest.Of(choices...), fmt.Sprint(t.WithoutBOS))
}

// statementsCall scores one statement for each choice.
type statementsCall struct {
	model.Statements
	Names      []string `json:"names"` // The choices, as the reply names them.
	WithoutBOS bool     `json:"without_bos,omitempty"`
	// Statements of one wording start alike, or differ only where the model is to fill them in, and so share much of their work.
	Wording string `json:"wording"`
}

func (c *statementsCall) hasTwoSlots() bool { return strings.Contains(c.After, slot) }

// askStatements takes calls of one wording.
func askStatements(ctx context.Context, client *model.Client, calls []Call) []Result {
	if calls[0].Statements.hasTwoSlots() { // All such calls have the wording "".
		failure := &model.Failure{Cause: "the statement has the character U+FFFC, so the place of the choice is not known"}
		return slices.Repeat([]Result{{Err: failure}}, len(calls))
	}
	all, results := make([]model.Statements, len(calls)), make([]Result, len(calls))
	for i, c := range calls {
		all[i] = c.Statements.Statements
	}
	for i, scored := range client.ScoreStatements(ctx, all, !calls[0].Statements.WithoutBOS) {
		results[i].Reply, results[i].Err = asJSON(likeliest(statementMethods[client.Kind()], calls[i].Statements.Names, scored))
	}
	return results
}

func capitalized(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if upper := unicode.ToTitle(first); upper != first {
		return string(upper) + text[size:]
	}
	return text
}
