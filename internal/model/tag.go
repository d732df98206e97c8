package model

import "context"

// Span is the words from Start up to End.
type Span struct {
	Label string `json:"label"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// Tagged is a token classifier's answer: a tag for each word, and the spans that they make.
type Tagged struct {
	Tags  []string `json:"tags"`
	Spans []Span   `json:"spans"`
}

// Tag runs a token classifier. Given the text that the words are part of, it reads that as it is written.
func (c *Client) Tag(ctx context.Context, words []string, text string) (tagged Tagged, err error) {
	request := map[string]any{"model": c.config.Model, "words": words}
	if text != "" {
		request["text"] = text
	}
	err = c.post(ctx, underBase("/tag"), askSplit(ctx, request, ""), &tagged)
	if err == nil && len(tagged.Tags) != len(words) {
		err = failuref("the server gave %d tags for %d words", len(tagged.Tags), len(words))
	}
	return tagged, err
}

// Seen returns the entities that a token classifier was fine-tuned on, or nil if that is not known.
func (c *Client) Seen(ctx context.Context) ([]string, error) {
	var response struct{ Seen []string }
	err := c.post(ctx, underBase("/seen"), nil, &response)
	return response.Seen, err
}
