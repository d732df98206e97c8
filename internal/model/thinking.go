package model

import (
	"context"
	"errors"
	"net/http"
	"regexp"
)

const (
	// thinkingTokens is what a reasoning model gets, beyond the room for its answer.
	thinkingTokens = 8192

	// The test for thinking asks something so easy that any model soon stops.
	testPrompt = "What is 2 + 2? Reply only with the number."
	testTokens = 2048
	// A reply has at most a token for each of its bytes, and a few that mark its start and end. Any more were thinking.
	markingTokens = 16
)

// The marks that model families put around their thinking. clickhouse/functions/thinking.sql has the same three patterns,
// to read stored replies by, and a test checks that the two agree.
var (
	thinkingStarts = regexp.MustCompile(`<(?:\w+:)?(?:think|thinking|thought|reasoning)>|\[THINK\]|◁think▷` +
		`|<\|(?:begin_of_thought|START_THINKING|inner_prefix)\|>|<\|channel\|?>(?:analysis|commentary|thought)|^analysis\p{Lu}`)
	thinkingEnds = regexp.MustCompile(`</(?:\w+:)?(?:think|thinking|thought|reasoning)>|\[/THINK\]|◁/think▷` +
		`|<\|(?:end_of_thought|END_THINKING|inner_suffix)\|>|<channel\|>|<\|channel\|>final(?:[^<]*<\|constrain\|>)?[^<]*<\|message\|>|assistantfinal`)
	controlTokens = regexp.MustCompile(`<[|｜][^<>\s]{1,40}>|<[^<>\s]{1,40}\|>|\[\|\w+\|\]|\[/?INST\]` +
		`|</?(?:s|bos|eos|pad|answer|response|start_of_turn|end_of_turn|extra_id_\d+|seed:[be]os)>`)
)

// afterThinking returns what follows the last thinking that ends in a text, and whether any does.
func afterThinking(text string) (answer string, found bool) {
	ends := thinkingEnds.FindAllStringIndex(text, -1)
	if ends == nil {
		return text, false
	}
	return text[ends[len(ends)-1][1]:], true
}

func (c completion) showsThinking() bool {
	return c.thoughtApart || thinkingStarts.MatchString(c.text) || thinkingEnds.MatchString(c.text)
}

// passesThinkingTest takes the reply to testPrompt, and reports whether the model has thought, openly or not.
func (c completion) passesThinkingTest() bool {
	return c.showsThinking() || (!c.isCutOff() && c.tokens > len(c.text)+markingTokens)
}

// completeInRoom gives a model that thinks the room to finish, unless the user has set a limit. A model is taken not to
// think until it shows that it does, so that one which is merely wordy is cut off early.
func (c *Client) completeInRoom(ctx context.Context, g generation, room Room) (completion, error) {
	if room.IsLimit || !c.thinks.Load() {
		said, err := c.complete(ctx, g, room.Tokens)
		if err != nil {
			return said, err
		}
		if said.showsThinking() {
			c.thinks.Store(true)
		}
		if !said.isCutOff() {
			return said, nil
		}
		err = c.testForThinking(ctx, g.extra)
		if err != nil || room.IsLimit || !c.thinks.Load() {
			return said, err
		}
	}
	return c.completeWithUpTo(ctx, g, room.Tokens, thinkingTokens)
}

// completeWithUpTo asks for some tokens and up to spare more. A server refuses more than its model's context holds,
// and few say beforehand how much that is, so each refusal halves the spare tokens.
func (c *Client) completeWithUpTo(ctx context.Context, g generation, tokens, spare int) (completion, error) {
	const leastSpare = 128
	for {
		said, err := c.complete(ctx, g, tokens+spare)
		failure, failed := errors.AsType[*Failure](err)
		if !failed || !failure.mayBeTooLong() || spare <= leastSpare {
			return said, err
		}
		spare /= 2
	}
}

func (f *Failure) mayBeTooLong() bool {
	return f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity
}

// testForThinking finds out whether the model thinks, if no reply has shown it yet. A reply that was cut off cannot:
// the chat template may have opened the thinking, or the server may hide it. The test is made once.
func (c *Client) testForThinking(ctx context.Context, extra map[string]any) error {
	if c.thinks.Load() {
		return nil
	}
	_, err := c.thinkingTest.get(func() (struct{}, error) {
		test := generation{chatRoute, map[string]any{"messages": userSays(testPrompt)}, extra}
		said, err := c.completeWithUpTo(ctx, test, 0, testTokens)
		if _, failed := errors.AsType[*Failure](err); failed {
			return struct{}{}, nil // Nothing shows that it thinks, and its replies still say that they were cut off.
		}
		if err == nil && said.passesThinkingTest() {
			c.thinks.Store(true)
		}
		return struct{}{}, err
	})
	return err
}
