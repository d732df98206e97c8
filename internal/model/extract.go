package model

import (
	"context"
	"strings"
)

// Extract returns the span of passage that an extractive QA encoder scores highest as the answer to question.
func (c *Client) Extract(ctx context.Context, question, passage string) (Reply, error) {
	var response struct{ Text string }
	body := map[string]any{"model": c.config.Model, "question": question, "passage": passage}
	if err := c.post(ctx, underBase("/extract"), askSplit(ctx, body, passage), &response); err != nil {
		return Reply{}, err
	}
	if response.Text == "" || !strings.Contains(passage, response.Text) {
		return Reply{}, failuref("the server's answer is not a span of the passage")
	}
	return Reply{Text: response.Text, FinishReason: "stop"}, nil
}
