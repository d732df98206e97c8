package model

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"strings"
)

// maxReplyBytes is far beyond any reply of the length asked for.
const maxReplyBytes = 64 << 10

// Reply is a model's raw answer.
type Reply struct {
	Text, FinishReason string
	IsDecoded          bool   // It was generated, and so depends on the settings for that.
	Respelt            string // What the entity was asked as, if the caller left that to the model's tokenizer.
}

// Chat returns the greedy reply to one user message. extra is added to the request's body, and a nil in it removes a key.
func (c *Client) Chat(ctx context.Context, prompt string, maxTokens int, extra map[string]any) (Reply, error) {
	if part, ok := partToSplit(ctx); ok && !c.listed.Splits {
		return c.splitChat(ctx, prompt, part, maxTokens, extra)
	}
	return c.generate(ctx, "/chat/completions", askSplit(ctx, map[string]any{"messages": userSays(prompt)}, prompt), maxTokens, extra)
}

func userSays(prompt string) []map[string]string {
	return []map[string]string{{"role": "user", "content": prompt}}
}

func (c *Client) generate(ctx context.Context, route string, input map[string]any, maxTokens int, extra map[string]any) (Reply, error) {
	var asked dialect
	body := func(server listedModel) any {
		asked = server.dialect()
		body := map[string]any{"model": c.config.Model, "temperature": 0, "max_tokens": maxTokens}
		maps.Copy(body, input)
		maps.Copy(body, asked.greedy)
		maps.Copy(body, extra)
		maps.DeleteFunc(body, func(_ string, value any) bool { return value == nil })
		return body
	}
	var response struct{ Choices []choice }
	err := c.post(ctx, underBase(route), body, &response)
	if failure, ok := errors.AsType[*Failure](err); ok && refusedParameter.MatchString(failure.Cause) {
		return Reply{}, failuref("%s. For a reasoning model, set extra_body to {max_tokens: null, temperature: null, max_completion_tokens: 2000}: a null removes a key", failure.Cause)
	}
	if err != nil {
		return Reply{}, err
	}
	if len(response.Choices) == 0 {
		return Reply{}, failuref("the server answered with no choices")
	}
	return response.Choices[0].reply("; for a reasoning model, " + asked.noThinking)
}

var refusedParameter = regexp.MustCompile(`(?i)(unsupported|not support).*(max_tokens|temperature)|(max_tokens|temperature).*(unsupported|not support)`)

type choice struct {
	Message struct {
		Content content
		// Where servers that parse the thinking put it.
		Reasoning        any
		ReasoningContent any `json:"reasoning_content"`
	}
	Text         *string // In place of Message, for a completion.
	FinishReason string  `json:"finish_reason"`
}

// reply keeps thinking that is closed and followed by an answer. SQL scores only the answer.
func (c choice) reply(advice string) (Reply, error) {
	text, isGiven := c.Message.Content.text, c.Message.Content.isGiven
	if c.Text != nil && !isGiven {
		text, isGiven = *c.Text, true
	}
	answer := text
	if ends := thinkingEnds.FindAllStringIndex(text, -1); ends != nil {
		answer = text[ends[len(ends)-1][1]:]
	}
	isSaid := func(field any) bool { return field != nil && field != "" }
	thought := answer != text || isSaid(c.Message.Reasoning) || isSaid(c.Message.ReasoningContent)
	switch isBlank := strings.TrimSpace(answer) == ""; {
	case c.FinishReason == "content_filter" || c.FinishReason == "abort" || c.FinishReason == "error":
		return Reply{}, failuref("the server ended the reply with %q", c.FinishReason)
	case thinkingStarts.MatchString(answer), isBlank && thought:
		return Reply{}, failuref("the reply is the model's thinking, with no answer after it%s", advice)
	case !isGiven, isBlank && c.FinishReason == "length":
		return Reply{}, failuref("the reply has no content%s", advice)
	case len(text) > maxReplyBytes:
		return Reply{}, failuref("the reply has %d bytes, more than the limit of %d", len(text), maxReplyBytes)
	}
	return Reply{Text: text, FinishReason: c.FinishReason, IsDecoded: true}, nil
}

var (
	thinkingStarts = regexp.MustCompile(`<think>|<thinking>|\[THINK\]|<\|begin_of_thought\|>`)
	thinkingEnds   = regexp.MustCompile(`</think>|</thinking>|\[/THINK\]|<\|end_of_thought\|>`)
)

// content is a string, null, or a list of parts, of which those that are text make the reply.
type content struct {
	text    string
	isGiven bool
}

func (c *content) UnmarshalJSON(raw []byte) error {
	var parts []json.RawMessage
	if json.Unmarshal(raw, &parts) != nil {
		parts = []json.RawMessage{raw}
	}
	*c = content{}
	for _, raw := range parts {
		part := struct{ Type, Text string }{Type: "text"}
		if json.Unmarshal(raw, &part.Text) != nil && json.Unmarshal(raw, &part) != nil && part.Type == "text" {
			return errors.New("content is neither text nor a list of parts")
		}
		if part.Type == "text" || part.Type == "output_text" {
			c.text, c.isGiven = c.text+part.Text, true
		}
	}
	return nil
}
