package model

import (
	"context"
	"slices"
)

// Statements is one statement for each choice, which goes between two texts.
type Statements struct {
	Before  string   `json:"before"`
	Choices []string `json:"choices"`
	After   string   `json:"after"`
}

// maskedStatementsAtOnce is small because a masked model reads a statement once for each of its tokens.
const maskedStatementsAtOnce = 60

// StatementsAtOnce returns how many statements ScoreStatements should be given.
func (c *Client) StatementsAtOnce() int {
	if c.Kind() == Masked {
		return maskedStatementsAtOnce
	}
	return c.AtOnce()
}

// ScoreStatements gives the log-probabilities of each statement's tokens. A causal model reads them from left to right, after a BOS token
// or with the first token unscored. A masked model gives the pseudo-log-likelihood, and a T5-style one scores the choice as the span that is missing.
func (c *Client) ScoreStatements(ctx context.Context, asked []Statements, afterBOS bool) (scored [][]Scored) {
	inRoom := func(texts []string, score func([]string) ([]Scored, error)) []Scored {
		return inCalls(texts, c.StatementsAtOnce(), func(some []string) ([]Scored, error) {
			release, err := c.awaitRoom(ctx, len(some), c.StatementsAtOnce())
			if err != nil {
				return nil, err
			}
			defer release()
			return score(some)
		})
	}
	if c.Kind() == Seq2Seq {
		for _, s := range asked {
			scored = append(scored, inRoom(s.Choices, func(some []string) ([]Scored, error) { return c.fillMask(ctx, s.Before, some, s.After, true) }))
		}
		return scored
	}
	var texts []string
	for _, s := range asked {
		for _, choice := range s.Choices {
			texts = append(texts, s.Before+choice+s.After)
		}
	}
	all := inRoom(texts, func(some []string) ([]Scored, error) {
		if c.Kind() == Masked {
			return c.pseudoLikelihoods(ctx, some)
		}
		return c.likelihoods(ctx, some, afterBOS)
	})
	for _, s := range asked {
		scored, all = append(scored, all[:len(s.Choices)]), all[len(s.Choices):]
	}
	return scored
}

func (c *Client) pseudoLikelihoods(ctx context.Context, texts []string) ([]Scored, error) {
	var response struct {
		Logprobs [][]*float64 `json:"token_logprobs"`
	}
	if err := c.post(ctx, underBase("/pseudo-likelihood"), map[string]any{"model": c.config.Model, "prompts": texts}, &response); err != nil {
		return nil, err
	}
	if len(response.Logprobs) != len(texts) {
		return nil, failuref("it scored %d statements of %d", len(response.Logprobs), len(texts))
	}
	return asScored(response.Logprobs), nil
}

func (c *Client) likelihoods(ctx context.Context, texts []string, afterBOS bool) ([]Scored, error) {
	start, err := c.openingOf(ctx)
	if err != nil {
		return nil, err
	}
	var before []int
	if afterBOS {
		before = start.bos
	}
	added, first := start.added, max(1, len(before))
	if afterBOS && start.isWritten { // The server then tokenizes each text into the very prompt that is to be scored.
		texts, added = slices.Clone(texts), len(before)
		for i := range texts {
			texts[i] = endOfText + texts[i]
		}
	}
	logprobs, err := c.scoreTexts(ctx, texts, func(_ int, ids []int) ([]int, int, error) {
		prompt := slices.Concat(before, ids[min(added, len(ids)):])
		if len(prompt) <= first {
			return nil, 0, failuref("the statement has no token that can be scored")
		}
		return prompt, first, nil
	})
	return asScored(logprobs), err
}

func asScored(logprobs [][]*float64) []Scored {
	all := make([]Scored, len(logprobs))
	for i := range logprobs {
		all[i].Logprobs, all[i].Err = usable(logprobs[i])
	}
	return all
}

// opening is how a causal model's texts start.
type opening struct {
	added int   // How many tokens its tokenizer puts before a text.
	bos   []int // Those, or else the token that stands between documents. It is empty if none is known.

	isWritten bool // That token is endOfText.
}

// endOfText stands between documents for most models whose tokenizer adds nothing, such as GPT-2, Pythia, OLMo and Qwen.
const endOfText = "<|endoftext|>"

func (c *Client) openingOf(ctx context.Context) (opening, error) {
	return c.opening.get(func() (opening, error) {
		const text = "One, two, three"
		with, err := c.Tokenize(ctx, text, true)
		if err != nil {
			return opening{}, err
		}
		without, err := c.Tokenize(ctx, text, false)
		if err != nil {
			return opening{}, err
		}
		if added := len(with.IDs) - len(without.IDs); added > 0 && slices.Equal(with.IDs[added:], without.IDs) {
			return opening{added: added, bos: with.IDs[:added]}, nil
		}
		if c.listed.BOS != nil {
			return opening{bos: []int{*c.listed.BOS}}, nil
		}
		separator, err := c.Tokenize(ctx, endOfText, false)
		if len(separator.IDs) != 1 {
			return opening{}, err
		}
		return opening{bos: separator.IDs, isWritten: true}, nil
	})
}

// CanScoreAfterBOS is CanScore for texts that need a token to start them.
func (c *Client) CanScoreAfterBOS(ctx context.Context) error {
	if err := c.CanScore(ctx); err != nil {
		return err
	}
	start, err := c.openingOf(ctx)
	if err == nil && len(start.bos) == 0 {
		return &Unable{"no token is known that starts a text for this model. Give the task `bos: false`, which leaves a statement's first token unscored"}
	}
	return err
}
