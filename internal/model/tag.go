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

// Tag runs a token classifier.
func (c *Client) Tag(ctx context.Context, words []string) (tagged Tagged, err error) {
	err = c.post(ctx, underBase("/tag"), map[string]any{"model": c.config.Model, "words": words}, &tagged)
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
