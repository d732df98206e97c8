package model

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"strings"
)

// maxReplyBytes is far beyond any reply of the length asked for, with its thinking.
const maxReplyBytes = 1 << 20

// Reply is a model's raw answer.
type Reply struct {
	Text, FinishReason string
	IsDecoded          bool   // It was generated, and so depends on the settings for that.
	Respelt            string // What the entity was asked as, if the caller left that to the model's tokenizer.
}

// Room is how long a reply may be.
type Room struct {
	Tokens int
	// IsLimit is set if the user chose Tokens. Otherwise a model that thinks before it answers gets more for its thinking.
	IsLimit bool
}

// Chat returns the greedy reply to one user message. extra is added to the request's body, and a nil in it removes a key.
func (c *Client) Chat(ctx context.Context, prompt string, room Room, extra map[string]any) (Reply, error) {
	if part, ok := partToSplit(ctx); ok && !c.IsOurs() {
		return c.splitChat(ctx, prompt, part, room, extra)
	}
	input := askSplit(ctx, map[string]any{"messages": userSays(prompt)}, prompt)
	return c.generate(ctx, generation{chatRoute, input, extra}, room)
}

const chatRoute = "/chat/completions"

func userSays(prompt string) []map[string]string {
	return []map[string]string{{"role": "user", "content": prompt}}
}

// generation is a request for text, less its limit on tokens.
type generation struct {
	route        string
	input, extra map[string]any
}

// generate returns a reply that has an answer. Thinking that does not end in one is a failure.
func (c *Client) generate(ctx context.Context, g generation, room Room) (Reply, error) {
	said, err := c.completeInRoom(ctx, g, room)
	if err != nil {
		return Reply{}, err
	}
	answer, isAfterThinking := afterThinking(said.text)
	isBlank := strings.TrimSpace(controlTokens.ReplaceAllString(answer, "")) == ""
	hasThought := isAfterThinking || said.thoughtApart
	// A chat template can open the thinking, and then nothing in the reply marks it until it ends.
	isStillThinking := said.isCutOff() && !hasThought && c.thinks.Load()

	advice := "; for a reasoning model, " + c.listed.dialect().noThinking
	if room.IsLimit {
		advice += ", or leave out the limit on tokens, under another name"
	}
	switch {
	case said.finishReason == "content_filter" || said.finishReason == "abort":
		return Reply{}, failuref("the server ended the reply with %q", said.finishReason)
	case thinkingStarts.MatchString(answer), isBlank && hasThought, isStillThinking:
		return Reply{}, failuref("the reply is the model's thinking, with no answer after it%s", advice)
	case !said.hasContent, isBlank && said.isCutOff():
		return Reply{}, failuref("the reply has no content%s", advice)
	case len(said.text) > maxReplyBytes:
		return Reply{}, failuref("the reply has %d bytes, more than the limit of %d", len(said.text), maxReplyBytes)
	}
	return Reply{Text: said.text, FinishReason: said.finishReason, IsDecoded: true}, nil
}

// completion is what a server answers to one request for text.
type completion struct {
	text         string
	hasContent   bool
	finishReason string
	thoughtApart bool // The server kept some thinking out of the text.
	tokens       int  // Those generated, or 0 if the server does not say.
}

func (c completion) isCutOff() bool { return c.finishReason == "length" }

var refusedParameter = regexp.MustCompile(`(?i)(unsupported|not support).*(max_tokens|temperature)|(max_tokens|temperature).*(unsupported|not support)`)

// complete makes one request for up to maxTokens of text.
func (c *Client) complete(ctx context.Context, g generation, maxTokens int) (completion, error) {
	body := func(server listedModel) any {
		body := map[string]any{"model": c.config.Model, "temperature": 0, "max_tokens": maxTokens}
		maps.Copy(body, g.input)
		maps.Copy(body, server.dialect().greedy)
		maps.Copy(body, g.extra)
		maps.Copy(body, server.routing)
		if g.route != chatRoute {
			delete(body, "chat_template_kwargs") // The template has been applied already.
		}
		maps.DeleteFunc(body, func(_ string, value any) bool { return value == nil })
		return body
	}
	var response struct {
		Choices []choice
		Usage   usage
	}
	err := c.post(ctx, underBase(g.route), body, &response)
	if failure, ok := errors.AsType[*Failure](err); ok && refusedParameter.MatchString(failure.Cause) {
		return completion{}, failuref("%s. For a reasoning model, set extra_body to {max_tokens: null, temperature: null, max_completion_tokens: 8000}: a null removes a key", failure.Cause)
	}
	if err != nil {
		return completion{}, err
	}
	if len(response.Choices) == 0 {
		return completion{}, failuref("the server answered with no choices")
	}
	return response.Choices[0].completion(response.Usage), nil
}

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

type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"` // Some servers count hidden thinking only here.
	Details    struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

func (c choice) completion(used usage) completion {
	message := c.Message
	isSaid := func(field any) bool { return field != nil && field != "" }
	said := completion{
		text: message.Content.text, hasContent: message.Content.isGiven, finishReason: c.FinishReason,
		thoughtApart: message.Content.hasThinking || isSaid(message.Reasoning) || isSaid(message.ReasoningContent) || used.Details.Reasoning > 0,
		tokens:       max(used.Completion, used.Total-used.Prompt),
	}
	if c.Text != nil && !said.hasContent {
		said.text, said.hasContent = *c.Text, true
	}
	return said
}

// content is a string, null, or a list of parts, of which those that are text make the reply.
type content struct {
	text        string
	isGiven     bool
	hasThinking bool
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
		switch part.Type {
		case "text", "output_text":
			c.text, c.isGiven = c.text+part.Text, true
		case "thinking", "reasoning":
			c.hasThinking = true
		}
	}
	return nil
}
