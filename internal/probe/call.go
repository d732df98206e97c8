package probe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"caravan/clickhouse"
	"caravan/internal/model"
)

// Call is what a model is asked for one request. It is plain data, so that it can also be written to a batch file and made on another machine.
// Exactly one of its ways to ask is set.
type Call struct {
	Chat       *chatCall       `json:"chat,omitempty"`
	Extract    *extractCall    `json:"extract,omitempty"`
	Choose     *chooseCall     `json:"choose,omitempty"`
	Likelihood *likelihoodCall `json:"likelihood,omitempty"`
	Statements *statementsCall `json:"statements,omitempty"`
	Tag        *tagCall        `json:"tag,omitempty"`
	Tokens     *tokensCall     `json:"tokens,omitempty"`
	Twin       *twinCall       `json:"twin,omitempty"`
	Split      *splitCall      `json:"split,omitempty"`
}

func (c Call) ask(ctx context.Context, client *model.Client) (model.Reply, error) {
	switch {
	case c.Chat != nil:
		return c.Chat.ask(ctx, client)
	case c.Extract != nil:
		return client.Extract(ctx, c.Extract.Question, c.Extract.Passage)
	case c.Choose != nil:
		return c.Choose.ask(ctx, client)
	case c.Likelihood != nil:
		return askLikelihoods(ctx, client, []Call{c})[0].unpack()
	case c.Statements != nil:
		return askStatements(ctx, client, []Call{c})[0].unpack()
	case c.Tag != nil:
		return c.Tag.ask(ctx, client)
	case c.Tokens != nil:
		return c.Tokens.ask(ctx, client)
	case c.Twin != nil:
		return c.Twin.ask(ctx, client)
	case c.Split != nil:
		return c.Split.ask(ctx, client)
	}
	return model.Reply{}, &model.Failure{Cause: "the request asks in no way that this version of caravan knows"}
}

// Company is equal for calls that can be made together, unless it is the zero one.
// For a likelihood it is the gap that the candidate is scored in.
type Company struct{ method, before, after string }

// Company returns the call's.
func (c Call) Company() Company {
	switch {
	case c.Likelihood != nil:
		return Company{c.Likelihood.Method, c.Likelihood.Before, c.Likelihood.After}
	case c.Statements != nil:
		return Company{method: "statements", before: c.Statements.Wording}
	}
	return Company{}
}

// Size is how many of the candidates that a server takes at once the call is worth.
func (c Call) Size(client *model.Client) int {
	if c.Statements == nil {
		return 1
	}
	return max(1, len(c.Statements.Names)*client.AtOnce()/client.StatementsAtOnce())
}

// Result is a call's reply, or why it has none.
type Result struct {
	model.Reply
	Err error
}

func (r Result) unpack() (model.Reply, error) { return r.Reply, r.Err }

// Ask makes one request, or several with one Company. A long-lived worker may be sent a task that its server
// cannot do; that is the prompt's failure, so that whoever asked learns why.
func Ask(ctx context.Context, client *model.Client, requests ...Request) []Result {
	if err := Check(ctx, client, requests[0].task, requests[0].Split != nil); err != nil {
		return slices.Repeat([]Result{{Err: unableAsFailure(err)}}, len(requests))
	}
	calls := make([]Call, len(requests))
	for i, r := range requests {
		calls[i] = r.Call
	}
	return Make(ctx, client, calls...)
}

// Make is Ask for calls whose task the server has passed Check for.
func Make(ctx context.Context, client *model.Client, calls ...Call) (results []Result) {
	switch first := calls[0]; {
	case first.Likelihood != nil:
		results = askLikelihoods(ctx, client, calls)
	case first.Statements != nil:
		results = askStatements(ctx, client, calls)
	default:
		reply, err := first.ask(ctx, client)
		results = []Result{{reply, err}}
	}
	for i := range results {
		results[i].Err = unableAsFailure(results[i].Err)
	}
	return results
}

func unableAsFailure(err error) error {
	if unable, ok := errors.AsType[*model.Unable](err); ok {
		return &model.Failure{Cause: unable.Reason}
	}
	return err
}

// asJSON is the raw reply of every way to ask but generate. ClickHouse takes it apart.
func asJSON(value any, err error) (model.Reply, error) {
	if err != nil {
		return model.Reply{}, err
	}
	text, err := json.Marshal(value)
	return model.Reply{Text: string(text)}, err
}

// twinCall leaves it to the model's tokenizer which twin is asked: the first whose tokens are nearest in number to the entity's.
type twinCall struct {
	Entity string   `json:"entity"`
	Twins  []string `json:"twins"`
	Calls  []Call   `json:"calls"` // One for each twin.
}

func (c *twinCall) ask(ctx context.Context, client *model.Client) (model.Reply, error) {
	if len(c.Twins) == 0 || len(c.Twins) != len(c.Calls) {
		return model.Reply{}, fmt.Errorf("the request has %d twins and %d calls", len(c.Twins), len(c.Calls))
	}
	twin, err := client.Likest(ctx, c.Entity, c.Twins)
	if err != nil {
		return model.Reply{}, err
	}
	reply, err := c.Calls[slices.Index(c.Twins, twin)].ask(ctx, client)
	reply.Respelt = twin
	return reply, err
}

// splitCall gives the model a part of another call's text as more tokens.
type splitCall struct {
	Part  model.Part `json:"part"`
	Whole Call       `json:"whole"`
}

func (c *splitCall) ask(ctx context.Context, client *model.Client) (model.Reply, error) {
	reply, err := c.Whole.ask(model.Splitting(ctx, c.Part), client)
	if errors.Is(err, model.ErrUnsplit) {
		return model.Reply{Text: "{}", FinishReason: clickhouse.Untreated}, nil
	}
	return reply, err
}
