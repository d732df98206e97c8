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

func renderStatements(q Question, kind string) Request {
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
	request := q.request(before+benchmark.ChoiceMark+after, nil, "statements", before, after, digest.Of(statements.Choices...), digest.Of(choices...), fmt.Sprint(t.WithoutBOS))
	if strings.Contains(after, slot) {
		request.ask = func(context.Context, *model.Client) (model.Reply, error) {
			return model.Reply{}, &model.Failure{Cause: "the statement has the character U+FFFC, so the place of the choice is not known"}
		}
		return request
	}
	request.statements, request.choices = statements, choices
	// Statements of one wording start alike, or differ only where the model is to fill them in, and so share much of their work.
	request.Company = Company{method: statementMethods[kind], before: digest.Of(t.Name, fmt.Sprint(t.WithoutBOS), q.Lang, q.Context.ID, fmt.Sprint(q.prompt))}
	alone := request
	request.ask = func(ctx context.Context, client *model.Client) (model.Reply, error) {
		result := askStatements(ctx, client, []Request{alone})[0]
		return result.Reply, result.Err
	}
	return request
}

func askStatements(ctx context.Context, client *model.Client, requests []Request) []Result {
	all, results := make([]model.Statements, len(requests)), make([]Result, len(requests))
	for i, r := range requests {
		all[i] = r.statements
	}
	for i, scored := range client.ScoreStatements(ctx, all, !requests[0].task.WithoutBOS) {
		results[i].Reply, results[i].Err = asJSON(likeliest(statementMethods[client.Kind()], requests[i].choices, scored))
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
