package model

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// Part is a range of a text's bytes or, for a tagger, of its words.
type Part struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// ErrUnsplit is the error of a part that no more tokens can spell.
var ErrUnsplit = errors.New("the entity cannot be given as more tokens")

type splitKey struct{}

// Splitting returns a context under which a call gives the model a part of its text as more tokens than it would have.
// A causal model on a standard server is sent the ids. Our own server finds them itself for any other, since it must also know which are the entity's.
func Splitting(ctx context.Context, part Part) context.Context {
	return context.WithValue(ctx, splitKey{}, part)
}

func partToSplit(ctx context.Context) (Part, bool) {
	part, ok := ctx.Value(splitKey{}).(Part)
	return part, ok
}

// askSplit adds the part to a request to our own server, in characters of text.
func askSplit(ctx context.Context, body map[string]any, text string) map[string]any {
	if part, ok := partToSplit(ctx); ok {
		if text != "" {
			part = Part{utf8.RuneCountInString(text[:part.Start]), utf8.RuneCountInString(text[:part.End])}
		}
		body["split"] = []int{part.Start, part.End}
	}
	return body
}

// splitTokens returns other ids for a text than its own. It cuts the part as near to its middle as it can, and tokenizes the two sides apart.
func (c *Client) splitTokens(ctx context.Context, text string, own []int, special bool, part Part) ([]int, error) {
	written, err := c.detokenize(ctx, own)
	if err != nil {
		return nil, err
	}
	// Some tokenizers would put a space before a text's first word, so the second side follows a line feed.
	newline, err := c.ContextTokens(ctx, "\n", false)
	if err != nil {
		return nil, err
	}
	var cuts []int
	for i, r := range text[part.Start:part.End] {
		if at := part.Start + i; i > 0 && r != ' ' && text[at-1] != ' ' {
			cuts = append(cuts, at)
		}
	}
	distance := func(at int) int { return max(2*at-part.Start-part.End, part.Start+part.End-2*at) }
	slices.SortStableFunc(cuts, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	for _, at := range cuts {
		head, err := c.Tokenize(ctx, text[:at], special)
		if err != nil {
			return nil, err
		}
		tail, err := c.Tokenize(ctx, "\n"+text[at:], false)
		if err != nil {
			return nil, err
		}
		ids := slices.Concat(head.IDs, tail.IDs[SharedTokens(newline, tail.IDs):])
		if len(ids) <= len(own) {
			continue
		}
		if again, err := c.detokenize(ctx, ids); err != nil || again == written {
			return ids, err
		}
	}
	return nil, ErrUnsplit
}

func (c *Client) detokenize(ctx context.Context, ids []int) (string, error) {
	t, err := c.findTokenizer(ctx)
	if err != nil {
		return "", err
	}
	var response struct{ Prompt, Text, Content string } // From vLLM, SGLang and llama-server.
	beside := func(base string) string { return strings.TrimSuffix(t.address(base), "tokenize") + "detokenize" }
	if err := c.post(ctx, beside, map[string]any{"model": c.config.Model, "tokens": ids}, &response); err != nil {
		return "", err
	}
	if text := response.Prompt + response.Text + response.Content; text != "" {
		return text, nil
	}
	return "", failuref("it gave no text for some tokens")
}

// chatTokens returns the ids of a message in the model's template.
func (c *Client) chatTokens(ctx context.Context, prompt string, extra map[string]any) ([]int, error) {
	t, err := c.findTokenizer(ctx)
	if err != nil {
		return nil, err
	}
	body := map[string]any{"model": c.config.Model, "messages": userSays(prompt), "add_generation_prompt": true}
	if options := extra["chat_template_kwargs"]; options != nil {
		body["chat_template_kwargs"] = options
	}
	var response struct{ Tokens []int }
	if err = c.post(ctx, t.address, body, &response); err == nil && len(response.Tokens) == 0 {
		err = failuref("it gave no tokens for a message")
	}
	return response.Tokens, err
}

// splitChat is Chat by token ids. It finds the message's own among the template's by all but their first and last, which the template can change.
func (c *Client) splitChat(ctx context.Context, prompt string, part Part, room Room, extra map[string]any) (Reply, error) {
	whole, err := c.chatTokens(ctx, prompt, extra)
	if err != nil {
		return Reply{}, err
	}
	own, err := c.Tokenize(ctx, prompt, false)
	if err != nil {
		return Reply{}, err
	}
	other, err := c.splitTokens(ctx, prompt, own.IDs, false, part)
	if err != nil {
		return Reply{}, err
	}
	first := min(1, SharedTokens(own.IDs, other))
	last := 0
	if len(own.IDs) > first+1 && own.IDs[len(own.IDs)-1] == other[len(other)-1] {
		last = 1
	}
	from, to := own.IDs[first:len(own.IDs)-last], other[first:len(other)-last]
	for at := len(whole) - len(from); at >= 0; at-- {
		if slices.Equal(whole[at:at+len(from)], from) {
			return c.continueIDs(ctx, slices.Replace(whole, at, at+len(from), to...), room, extra)
		}
	}
	return Reply{}, ErrUnsplit
}

// continueIDs returns the greedy continuation of some ids.
func (c *Client) continueIDs(ctx context.Context, ids []int, room Room, extra map[string]any) (Reply, error) {
	return c.generate(ctx, generation{"/completions", map[string]any{"prompt": ids}, extra}, room)
}

// CanSplit tries the server once, with a text of its own.
func (c *Client) CanSplit(ctx context.Context, chats bool) error {
	if c.IsOurs() {
		return nil
	}
	_, err := c.splitting[map[bool]int{true: 1}[chats]].get(func() (struct{}, error) {
		const text = "One, two, three"
		tokens, err := c.Tokenize(ctx, text, false)
		if err == nil {
			_, err = c.detokenize(ctx, tokens.IDs)
		}
		if err == nil && chats {
			tokens.IDs, err = c.chatTokens(ctx, text, nil)
		}
		if err == nil && chats {
			err = c.post(ctx, underBase("/completions"), map[string]any{"model": c.config.Model, "prompt": tokens.IDs, "max_tokens": 1}, &struct{}{})
		}
		if _, unable := errors.AsType[*Unable](err); unable || isRefusal(err) {
			err = &Unable{"the treatment split needs a server that takes token ids, and this one does not (" + err.Error() + "). vLLM does, or leave out --url to run the model here"}
		}
		return struct{}{}, err
	})
	return err
}

// Likest returns the first of some names whose tokens, after a word, are nearest in number to another's. A server that cannot tokenize gets the first of all.
func (c *Client) Likest(ctx context.Context, name string, others []string) (likest string, err error) {
	own, err := c.ContextTokens(ctx, "a "+name, false)
	if _, unable := errors.AsType[*Unable](err); unable {
		return others[0], nil
	}
	for i, least := 0, -1; i < len(others) && least != 0 && err == nil; i++ {
		var tokens []int
		tokens, err = c.ContextTokens(ctx, "a "+others[i], false)
		if apart := max(len(tokens)-len(own), len(own)-len(tokens)); least < 0 || apart < least {
			likest, least = others[i], apart
		}
	}
	return likest, err
}
