package model

import (
	"context"
	"slices"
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

// Continuation scores the tokens of whole, under a causal model, from where they part from those of its start.
func (c *Client) Continuation(ctx context.Context, start, whole string) (Infill, error) {
	if err := c.CanScore(ctx); err != nil {
		return Infill{}, err
	}
	before, err := c.ContextTokens(ctx, start, true)
	if err != nil {
		return Infill{}, err
	}
	all, err := c.Tokenize(ctx, whole, true)
	if err != nil {
		return Infill{}, err
	}
	if part, ok := partToSplit(ctx); ok {
		if all.IDs, err = c.splitTokens(ctx, whole, all.IDs, true, part); err != nil {
			return Infill{}, err
		}
		if part.End <= len(start) { // It is in the context, which must still be the start of the whole.
			if before, err = c.splitTokens(ctx, start, before, true, part); err != nil {
				return Infill{}, err
			}
		}
	}
	shared := SharedTokens(before, all.IDs)
	if shared == len(all.IDs) {
		return Infill{}, failuref("the entity has no tokens")
	}
	infill := Infill{SpansContext: shared < len(before), AfterNewline: shared == 0}
	if infill.AfterNewline { // A prompt's first token has no probability.
		newline, err := c.ContextTokens(ctx, "\n", false)
		if err != nil {
			return Infill{}, err
		}
		all.IDs, shared = slices.Concat(newline, all.IDs), len(newline)
	}
	logprobs, err := c.promptLogprobs(ctx, all.IDs)
	if err != nil {
		return Infill{}, err
	}
	if infill.Logprobs, err = usable(logprobs[shared:]); err != nil {
		return Infill{}, err
	}
	return infill, nil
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

// promptLogprobs returns one for each token. They are matched by position, never by
// text offset, because a token can hold half a letter.
func (c *Client) promptLogprobs(ctx context.Context, tokens []int) ([]*float64, error) {
	var response struct {
		Choices []struct {
			Logprobs struct {
				Tokens []*float64 `json:"token_logprobs"`
			}
		}
	}
	body := map[string]any{"model": c.config.Model, "prompt": tokens, "echo": true, "logprobs": 1, "max_tokens": 1, "temperature": 0}
	if err := c.post(ctx, underBase("/completions"), body, &response); err != nil {
		return nil, err
	}
	if len(response.Choices) != 1 || len(response.Choices[0].Logprobs.Tokens) != len(tokens)+1 {
		return nil, failuref("it did not echo a log-probability for each token of the prompt")
	}
	return response.Choices[0].Logprobs.Tokens[:len(tokens)], nil
}

// CanScore tries the server once. Some answer 200 and ignore "echo", which would pass off other tokens as the entity's.
func (c *Client) CanScore(ctx context.Context) error {
	_, err := c.scoring.get(func() (struct{}, error) {
		tokens, err := c.Tokenize(ctx, "One, two, three", true)
		if err == nil {
			_, err = c.promptLogprobs(ctx, tokens.IDs)
		}
		if _, unable := err.(*Unable); unable || isRefusal(err) { //nolint:errorlint // Never wrapped.
			err = &Unable{"this server cannot score a prompt, which a likelihood needs (" + err.Error() + "). vLLM and SGLang can, or leave out --url to run the model here"}
		}
		return struct{}{}, err
	})
	return err
}

// FillMask scores a candidate under a masked model, with one mask for each of its tokens.
func (c *Client) FillMask(ctx context.Context, before, candidate, after string) (Infill, error) {
	body := map[string]any{"model": c.config.Model, "before": before, "candidate": candidate, "after": after}
	var response struct {
		Infill
		Given []*float64 `json:"token_logprobs"`
	}
	err := c.post(ctx, underBase("/fill-mask"), askSplit(ctx, body, before+candidate+after), &response)
	if err == nil {
		response.Logprobs, err = usable(response.Given)
	}
	return response.Infill, err
}
