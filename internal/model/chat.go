package model

import (
	"context"
	"maps"
	"strings"
)

// maxReplyBytes is far beyond any reply of the length asked for.
const maxReplyBytes = 64 << 10

// Reply is a model's raw answer.
type Reply struct{ Text, FinishReason string }

// Chat returns the greedy reply to one user message. extra is added to the request's body.
func (c *Client) Chat(ctx context.Context, prompt string, maxTokens int, extra map[string]any) (Reply, error) {
	body := map[string]any{
		"model": c.config.Model, "temperature": 0, "max_tokens": maxTokens,
		"messages": []map[string]string{{"role": "user", "content": prompt}},
	}
	if c.listed.OwnedBy == vllm {
		// vLLM would take the model's own penalty, which punishes copying the entity from the prompt.
		body["repetition_penalty"] = 1
	}
	maps.Copy(body, extra)
	var response struct {
		Choices []struct {
			Message      struct{ Content *string }
			FinishReason string `json:"finish_reason"`
		}
	}
	if err := c.post(ctx, underBase("/chat/completions"), body, &response); err != nil {
		return Reply{}, err
	}
	if len(response.Choices) == 0 {
		return Reply{}, failuref("the server answered with no choices")
	}
	const hint = "; for a reasoning model, set extra_body to {chat_template_kwargs: {enable_thinking: false}}"
	choice := response.Choices[0]
	switch content := choice.Message.Content; {
	case choice.FinishReason == "content_filter" || choice.FinishReason == "abort" || choice.FinishReason == "error":
		return Reply{}, failuref("the server ended the reply with %q", choice.FinishReason)
	case content == nil, *content == "" && choice.FinishReason == "length":
		return Reply{}, failuref("the reply has no content" + hint)
	case strings.HasPrefix(strings.TrimSpace(*content), "<think>"):
		return Reply{}, failuref("the reply is the model's thinking" + hint)
	case len(*content) > maxReplyBytes:
		return Reply{}, failuref("the reply has %d bytes, more than the limit of %d", len(*content), maxReplyBytes)
	default:
		return Reply{*content, choice.FinishReason}, nil
	}
}
