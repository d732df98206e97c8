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
	Text         string `json:"text"`
	FinishReason string `json:"finish_reason,omitempty"`
	IsDecoded    bool   `json:"is_decoded,omitempty"` // It was generated, and so depends on the settings for that.
	Respelt      string `json:"respelt,omitempty"`    // What the entity was asked as, if the caller left that to the model's tokenizer.
}

// Room is how long a reply may be.
type Room struct {
	Tokens int `json:"tokens"`
	// IsLimit is set if the user chose Tokens. Otherwise a model that thinks before it answers gets more for its thinking.
	IsLimit bool `json:"is_limit,omitempty"`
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

func (c *Client) generate(ctx context.Context, g generation, room Room) (Reply, error) {
	said, err := c.completeInRoom(ctx, g, room)
	if err != nil {
		return Reply{}, err
	}
	return said.reply(room, c.thinks.Load(), c.listed.dialect())
}

// reply returns a reply that has an answer. Thinking that does not end in one is a failure. thinks says that the model is known to think.
func (c completion) reply(room Room, thinks bool, d dialect) (Reply, error) {
	answer, isAfterThinking := afterThinking(c.text)
	isBlank := strings.TrimSpace(controlTokens.ReplaceAllString(answer, "")) == ""
	hasThought := isAfterThinking || c.thoughtApart
	// A chat template can open the thinking, and then nothing in the reply marks it until it ends.
	isStillThinking := c.isCutOff() && !hasThought && thinks

	advice := "; for a reasoning model, " + d.noThinking
	if room.IsLimit {
		advice += ", or leave out the limit on tokens, under another name"
	}
	switch {
	case c.finishReason == "content_filter" || c.finishReason == "abort":
		return Reply{}, failuref("the server ended the reply with %q", c.finishReason)
	case thinkingStarts.MatchString(answer), isBlank && hasThought, isStillThinking:
		return Reply{}, failuref("the reply is the model's thinking, with no answer after it%s", advice)
	case !c.hasContent, isBlank && c.isCutOff():
		return Reply{}, failuref("the reply has no content%s", advice)
	case len(c.text) > maxReplyBytes:
		return Reply{}, failuref("the reply has %d bytes, more than the limit of %d", len(c.text), maxReplyBytes)
	}
	return Reply{Text: c.text, FinishReason: c.finishReason, IsDecoded: true}, nil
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

// body is the request for up to maxTokens of text, from a model under its name on a server.
func (g generation) body(name string, server listedModel, maxTokens int) map[string]any {
	body := map[string]any{"model": name, "temperature": 0, "max_tokens": maxTokens}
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

// complete makes one request for up to maxTokens of text.
func (c *Client) complete(ctx context.Context, g generation, maxTokens int) (completion, error) {
	var response chatResponse
	err := c.post(ctx, underBase(g.route), func(server listedModel) any { return g.body(c.config.Model, server, maxTokens) }, &response)
	if failure, ok := errors.AsType[*Failure](err); ok {
		return completion{}, failure.withAdvice()
	} else if err != nil {
		return completion{}, err
	}
	return response.completion()
}

func (f *Failure) withAdvice() error {
	if !refusedParameter.MatchString(f.Cause) {
		return f
	}
	return failuref("%s. For a reasoning model, set extra_body to {max_tokens: null, temperature: null, max_completion_tokens: 8000}: a null removes a key", f.Cause)
}

type chatResponse struct {
	Choices []choice
	Usage   usage
}

func (r chatResponse) completion() (completion, error) {
	if len(r.Choices) == 0 {
		return completion{}, failuref("the server answered with no choices")
	}
	return r.Choices[0].completion(r.Usage), nil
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
