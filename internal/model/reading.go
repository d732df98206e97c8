package model

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// reading is a text's tokens. It has their log-probabilities too, if the server gave those in the same call.
type reading struct {
	ids      []int
	logprobs []*float64
}

// asking turns the tokens of the i-th text into the prompt to score, and the place of its first token that counts.
type asking func(i int, ids []int) (prompt []int, first int, err error)

// scoreTexts returns the log-probabilities that each text is asked for. Its calls go with the batch, and not with the number of texts.
func (c *Client) scoreTexts(ctx context.Context, texts []string, ask asking) ([][]*float64, error) {
	readings, err := c.readEach(ctx, texts)
	if err != nil {
		return nil, err
	}
	all := make([][]*float64, len(texts))
	var prompts [][]int
	var firsts, places []int
	for i, read := range readings {
		prompt, first, err := ask(i, read.ids)
		switch {
		case err != nil:
			return nil, err
		case read.logprobs != nil && slices.Equal(prompt, read.ids):
			all[i] = read.logprobs[first:]
		default:
			prompts, firsts, places = append(prompts, prompt), append(firsts, first), append(places, i)
		}
	}
	if len(prompts) == 0 {
		return all, nil
	}
	logprobs, err := c.logprobsFrom(ctx, prompts, firsts)
	for i := range logprobs {
		all[places[i]] = logprobs[i]
	}
	return all, err
}

// readEach tokenizes texts, with the tokens that the model adds. It takes one call, unless the server has no way to do that.
func (c *Client) readEach(ctx context.Context, texts []string) (readings []reading, err error) {
	canReadMany, err := c.readsMany.get(func() (bool, error) { return c.testReadingMany(ctx) })
	if err != nil {
		return nil, err
	}
	if canReadMany {
		return c.readMany(ctx, texts)
	}
	for _, text := range texts {
		tokens, err := c.Tokenize(ctx, text, true)
		if err != nil {
			return nil, err
		}
		readings = append(readings, reading{ids: tokens.IDs})
	}
	return readings, nil
}

// testReadingMany checks that readMany gives the tokens that Tokenize does. An older server may refuse its request, or ignore a part of it.
func (c *Client) testReadingMany(ctx context.Context) (bool, error) {
	if c.listed.OwnedBy != vllm && c.listed.OwnedBy != sglang {
		return c.IsOurs(), nil
	}
	const text = "One, two, three"
	tokens, err := c.Tokenize(ctx, text, true)
	if err != nil {
		return false, err
	}
	readings, err := c.readMany(ctx, []string{text, text})
	if isRefusal(err) || errors.Is(err, errNotJSON) {
		return false, nil
	}
	return err == nil && slices.Equal(readings[1].ids, tokens.IDs), err
}

func (c *Client) readMany(ctx context.Context, texts []string) (readings []reading, err error) {
	if c.listed.OwnedBy == vllm {
		return c.readByScoring(ctx, texts)
	}
	address, body := underBase("/tokenize-each"), map[string]any{"model": c.config.Model, "prompts": texts}
	if c.listed.OwnedBy == sglang {
		address, body = underBase("/tokenize"), map[string]any{"model": c.config.Model, "prompt": texts, "add_special_tokens": true}
	}
	var response struct{ Tokens [][]int }
	if err := c.post(ctx, address, body, &response); err != nil {
		return nil, err
	}
	if len(response.Tokens) != len(texts) {
		return nil, failuref("it tokenized %d texts of %d", len(response.Tokens), len(texts))
	}
	for _, ids := range response.Tokens {
		readings = append(readings, reading{ids: ids})
	}
	return readings, nil
}

// readByScoring is for vLLM, whose /tokenize takes one text a call. It scores the texts as they are, and has each token named by its id.
func (c *Client) readByScoring(ctx context.Context, texts []string) ([]reading, error) {
	echoes, err := c.echo(ctx, len(texts), map[string]any{"prompt": texts, "return_tokens_as_token_ids": true})
	if err != nil {
		return nil, err
	}
	readings := make([]reading, len(texts))
	for i, e := range echoes {
		if len(e.Tokens) != len(e.Logprobs) {
			return nil, errNoEcho
		}
		readings[i].logprobs = e.Logprobs[:len(e.Logprobs)-1]
		for _, token := range e.Tokens[:len(e.Tokens)-1] {
			number, isID := strings.CutPrefix(token, "token_id:")
			id, err := strconv.Atoi(number)
			if err != nil || !isID {
				return nil, failuref("it gave %.40q for a token's id", token)
			}
			readings[i].ids = append(readings[i].ids, id)
		}
	}
	return readings, nil
}

// echoed is a prompt's tokens, and then one that the model has added.
type echoed struct {
	Tokens   []string
	Logprobs []*float64 `json:"token_logprobs"`
}

var errNoEcho = failuref("it did not echo a log-probability for each token of the prompt")

// echo has a standard server score some prompts, which are in body, and returns them in order.
func (c *Client) echo(ctx context.Context, prompts int, body map[string]any) ([]echoed, error) {
	var response struct {
		Choices []struct {
			Index    int
			Logprobs echoed
		}
	}
	body["model"], body["echo"], body["logprobs"], body["max_tokens"], body["temperature"] = c.config.Model, true, 1, 1, 0
	if err := c.post(ctx, underBase("/completions"), body, &response); err != nil {
		return nil, err
	}
	all := make([]echoed, prompts)
	for _, choice := range response.Choices {
		if choice.Index >= 0 && choice.Index < prompts {
			all[choice.Index] = choice.Logprobs
		}
	}
	if len(response.Choices) != prompts || slices.ContainsFunc(all, func(e echoed) bool { return len(e.Logprobs) == 0 }) {
		return nil, errNoEcho
	}
	return all, nil
}
