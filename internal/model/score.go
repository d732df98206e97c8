package model

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
)

// Infill is the log-probabilities of some text's tokens, given their context.
type Infill struct {
	Logprobs []float64 `json:"token_logprobs"`
	// SpansContext is set if a scored token covers some of the context too.
	SpansContext  bool `json:"spans_context"`
	UnknownTokens int  `json:"unknown_tokens"`
	// AfterNewline is set if a line feed had to stand in for a context: nothing came before the text, not even BOS.
	AfterNewline bool `json:"after_newline"`
}

// Scored is a candidate's likelihood, or why it has none.
type Scored struct {
	Infill
	Err error
}

// The most candidates in one call. Our own server is also given no more than two calls' worth at once, since it runs them in turn.
const (
	maskedAtOnce   = 1000
	causalAtOnce   = 500
	standardAtOnce = 32
)

// AtOnce returns how many candidates Score should be given.
func (c *Client) AtOnce() int {
	switch {
	case c.IsOurs() && c.Kind() == Masked:
		return maskedAtOnce
	case c.IsOurs():
		return causalAtOnce
	case c.listed.OwnedBy == vllm || c.listed.OwnedBy == sglang:
		return standardAtOnce
	}
	return 1
}

// Score gives the likelihood of each candidate between two texts. Under a causal model, that takes in what follows it.
func (c *Client) Score(ctx context.Context, before string, candidates []string, after string) []Scored {
	return inCalls(candidates, c.AtOnce(), func(some []string) ([]Scored, error) { return c.scoreTogether(ctx, before, some, after) })
}

// inCalls scores texts in calls of at most a size. If the server turns some down, it is asked about each half, so that one text's fault is no other's.
func inCalls(texts []string, most int, score func([]string) ([]Scored, error)) []Scored {
	if len(texts) <= most {
		all, err := score(texts)
		if err == nil {
			return all
		}
		if _, isFailure := errors.AsType[*Failure](err); !isFailure || len(texts) == 1 {
			return slices.Repeat([]Scored{{Err: err}}, len(texts))
		}
	}
	half := len(texts) / 2
	return append(inCalls(texts[:half], most, score), inCalls(texts[half:], most, score)...)
}

func (c *Client) scoreTogether(ctx context.Context, before string, candidates []string, after string) ([]Scored, error) {
	release, err := c.awaitRoom(ctx, len(candidates), c.AtOnce())
	if err != nil {
		return nil, err
	}
	defer release()
	if c.Kind() != Causal {
		return c.fillMask(ctx, before, candidates, after, false)
	}
	texts := make([]string, len(candidates))
	for i, candidate := range candidates {
		texts[i] = before + candidate + after
	}
	// A space belongs to the token that follows it.
	return c.continuations(ctx, strings.TrimRightFunc(before, unicode.IsSpace), texts)
}

// awaitRoom waits until our own server can take a call with so many texts, of the most that one may have.
func (c *Client) awaitRoom(ctx context.Context, texts, most int) (release func(), err error) {
	var weight int64
	if c.IsOurs() {
		weight = int64(texts * maskedAtOnce / most)
	}
	return func() { c.scoringRoom.Release(weight) }, c.scoringRoom.Acquire(ctx, weight)
}

// continuations scores the tokens of each text, under a causal model, from where they part from those of its start.
func (c *Client) continuations(ctx context.Context, start string, texts []string) ([]Scored, error) {
	if err := c.CanScore(ctx); err != nil {
		return nil, err
	}
	before, err := c.ContextTokens(ctx, start, true)
	if err != nil {
		return nil, err
	}
	part, splits := partToSplit(ctx)
	if splits && part.End <= len(start) { // It is in the context, which must still be the start of each text.
		if before, err = c.splitTokens(ctx, start, before, true, part); err != nil {
			return nil, err
		}
	}
	all := make([]Scored, len(texts))
	logprobs, err := c.scoreTexts(ctx, texts, func(i int, prompt []int) (_ []int, first int, err error) {
		if splits {
			if prompt, err = c.splitTokens(ctx, texts[i], prompt, true, part); err != nil {
				return nil, 0, err
			}
		}
		if first = SharedTokens(before, prompt); first == len(prompt) {
			return nil, 0, failuref("the entity has no tokens")
		}
		if all[i].Infill = (Infill{SpansContext: first < len(before), AfterNewline: first == 0}); first > 0 {
			return prompt, first, nil
		}
		newline, err := c.ContextTokens(ctx, "\n", false) // A prompt's first token has no probability.
		return slices.Concat(newline, prompt), len(newline), err
	})
	for i := range logprobs {
		all[i].Logprobs, all[i].Err = usable(logprobs[i])
	}
	return all, err
}

// usable fails if any log-probability is not one. JSON has neither NaN nor minus infinity, so servers write null or -9999.
func usable(logprobs []*float64) (numbers []float64, err error) {
	const standIn, rounding = -9999, 1e-3
	for _, logprob := range logprobs {
		switch {
		case logprob == nil:
			return nil, failuref("the server gave no log-probability for one of the entity's tokens")
		case *logprob <= standIn || *logprob > rounding:
			return nil, failuref("the server gave %g as the log-probability of one of the entity's tokens, which is none; the model may overflow in half precision", *logprob)
		}
		numbers = append(numbers, *logprob)
	}
	if len(numbers) == 0 {
		return nil, failuref("the entity has no tokens")
	}
	return numbers, nil
}

// SharedTokens returns how many tokens a and b both start with.
func SharedTokens(a, b []int) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// ContextTokens is Tokenize for texts that recur, of which a benchmark has a few hundred. It remembers its latest answers.
func (c *Client) ContextTokens(ctx context.Context, text string, special bool) ([]int, error) {
	key := [2]any{text, special}
	if known, ok := c.contexts.Load(key); ok {
		return known.([]int), nil
	}
	tokens, err := c.Tokenize(ctx, text, special)
	if err == nil {
		if c.remembered.Add(1)%10_000 == 0 { // A task's prompts may all start differently.
			c.contexts.Clear()
		}
		c.contexts.Store(key, tokens.IDs)
	}
	return tokens.IDs, err
}

// logprobsFrom returns those of each prompt's tokens from a position on. They are matched by position, never by
// text offset, because a token can hold half a letter.
func (c *Client) logprobsFrom(ctx context.Context, prompts [][]int, firsts []int) ([][]*float64, error) {
	if c.IsOurs() {
		var response struct {
			Logprobs [][]*float64 `json:"token_logprobs"`
		}
		err := c.post(ctx, underBase("/score"), map[string]any{"model": c.config.Model, "prompts": prompts, "firsts": firsts}, &response)
		if err == nil && len(response.Logprobs) != len(prompts) {
			return nil, failuref("it scored %d prompts of %d", len(response.Logprobs), len(prompts))
		}
		return response.Logprobs, err
	}
	body := map[string]any{"prompt": prompts}
	if len(prompts) == 1 { // Not every server takes a list of prompts.
		body["prompt"] = prompts[0]
	}
	echoes, err := c.echo(ctx, len(prompts), body)
	if err != nil {
		return nil, err
	}
	all := make([][]*float64, len(prompts))
	for i, e := range echoes {
		if len(e.Logprobs) != len(prompts[i])+1 {
			return nil, errNoEcho
		}
		all[i] = e.Logprobs[firsts[i]:len(prompts[i])]
	}
	return all, nil
}

// CanScore tries the server once. Some answer 200 and ignore "echo", which would pass off other tokens as the entity's.
func (c *Client) CanScore(ctx context.Context) error {
	_, err := c.scoring.get(func() (struct{}, error) {
		tokens, err := c.Tokenize(ctx, "One, two, three", true)
		if err == nil {
			_, err = c.logprobsFrom(ctx, [][]int{tokens.IDs}, []int{min(1, len(tokens.IDs))})
		}
		if _, unable := err.(*Unable); unable || isRefusal(err) { //nolint:errorlint // Never wrapped.
			err = &Unable{"this server cannot score a prompt, which a likelihood needs (" + err.Error() + "). vLLM and SGLang can, or leave out --url to run the model here"}
		}
		return struct{}{}, err
	})
	return err
}

// fillMask scores candidates under a masked model, with one mask for each of their tokens, or under a T5-style one, with a sentinel for them all.
// With withEnd, the latter is also scored on ending the span there.
func (c *Client) fillMask(ctx context.Context, before string, candidates []string, after string, withEnd bool) ([]Scored, error) {
	type filled struct {
		Infill
		Given []*float64 `json:"token_logprobs"`
	}
	var response struct{ Each []filled }
	body := map[string]any{"model": c.config.Model, "before": before, "candidate": candidates, "after": after, "with_end": withEnd}
	if err := c.post(ctx, underBase("/fill-mask"), askSplit(ctx, body, before+candidates[0]+after), &response); err != nil {
		return nil, err
	}
	if len(response.Each) != len(candidates) {
		return nil, failuref("it scored %d candidates of %d", len(response.Each), len(candidates))
	}
	all := make([]Scored, len(candidates))
	for i, each := range response.Each {
		all[i].Infill = each.Infill
		all[i].Logprobs, all[i].Err = usable(each.Given)
	}
	return all, nil
}
