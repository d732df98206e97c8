package probe

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"caravan/internal/base/digest"
	"caravan/internal/model"
	"caravan/internal/task"
)

// chatCall is one user message, which the model replies to in words.
type chatCall struct {
	Prompt    string         `json:"prompt"`
	Room      model.Room     `json:"room"`
	ExtraBody map[string]any `json:"extra_body,omitempty"`
}

func (c *chatCall) ask(ctx context.Context, client *model.Client) (model.Reply, error) {
	return client.Chat(ctx, c.Prompt, c.Room, c.ExtraBody)
}

// InWords returns the message that makes a call for a server that can only chat. The call must be to generate or to choose.
func (c Call) InWords() string {
	switch {
	case c.Choose != nil:
		return c.Choose.Prompt
	case c.Twin != nil: // With no tokenizer, it is the first twin.
		return c.Twin.Calls[0].InWords()
	}
	return c.Chat.Prompt
}

// FromWords returns the call's raw reply, given the model's reply to InWords.
func (c Call) FromWords(said model.Reply) (model.Reply, error) {
	switch {
	case c.Choose != nil:
		wrapped, err := asJSON(chosen{Method: ByReply, Choices: c.Choose.Choices, Text: said.Text}, nil)
		said.Text = wrapped.Text
		return said, err
	case c.Twin != nil:
		said.Respelt = c.Twin.Twins[0]
		return c.Twin.Calls[0].FromWords(said)
	}
	return said, nil
}

func (d Decoding) renderGenerate(q Question) Request {
	text := q.prompt.Fill(q.value)
	if own, ok := d.Templates[q.Lang]; ok && q.source.task.Name == task.QA {
		var pairs []string
		for _, name := range []string{task.Type, task.Language, task.Text} {
			pairs = append(pairs, "{"+name+"}", reserved[name].value(q))
		}
		text = strings.NewReplacer(pairs...).Replace(own)
	}
	room := d.room(q.Spelling, longest(q.RightAnswers())) // A model may well repeat the entity before it answers.
	request := q.request(text, Call{Chat: &chatCall{text, room, d.ExtraBody}}, text)
	request.Room = room
	return request
}

type extractCall struct {
	Question string `json:"question"`
	Passage  string `json:"passage"`
}

// renderExtract is generate for an encoder, which takes the context apart from the question. With no question, that is the rest of the prompt.
func renderExtract(q Question) Request {
	passage, question := reserved[task.Text].value(q), strings.Join(q.fill(q.source.task.Question), "")
	if question == "" {
		question = strings.TrimSpace(q.prompt.Fill(func(name string) string {
			if name == task.Text {
				return ""
			}
			return q.value(name)
		}))
	}
	request := q.request(question+"\n"+passage, Call{Extract: &extractCall{question, passage}}, question, passage)
	request.read = passage
	return request
}

// chosen is the raw reply to choose. By likelihood it has each choice's sum of log-probabilities, and otherwise the model's Text.
// SQL decides from those what was chosen.
type chosen struct {
	Method   string    `json:"method"`
	Choices  []string  `json:"choices"`
	Choice   string    `json:"choice,omitempty"` // The one that is likelier than all others, for people who read the raw reply.
	Logprobs []float64 `json:"logprobs,omitempty"`
	Text     string    `json:"text,omitempty"`
}

func (d Decoding) renderChoose(q Question) Request {
	prompt, choices := q.prompt.Fill(q.value), q.choices()
	room := d.room(q.Spelling, longest(choices))
	request := q.request(prompt, Call{Choose: &chooseCall{chatCall{prompt, room, d.ExtraBody}, choices}}, prompt, digest.Of(choices...))
	request.Room = room
	return request
}

// How a choice is made.
const (
	byLikelihood = "likelihood"
	ByReply      = "reply"
)

// chooseCall ranks the choices by their likelihood if the server can, and otherwise has the model reply in words.
type chooseCall struct {
	chatCall
	Choices []string `json:"choices"`
}

func (c *chooseCall) ask(ctx context.Context, client *model.Client) (model.Reply, error) {
	scores, err := canScore(ctx, client)
	if err != nil {
		return model.Reply{}, err
	}
	if scores {
		return asJSON(rank(ctx, client, c.Prompt, c.Choices))
	}
	said, err := c.chatCall.ask(ctx, client)
	if err != nil {
		return model.Reply{}, err
	}
	return Call{Choose: c}.FromWords(said)
}

// rank finds how likely each choice is to follow the prompt and a space.
func rank(ctx context.Context, client *model.Client, prompt string, choices []string) (chosen, error) {
	if strings.TrimRightFunc(prompt, unicode.IsSpace) == prompt {
		prompt += " "
	}
	if client.Kind() == model.Seq2Seq {
		return likeliest(bySentinel, choices, client.ScoreStatements(ctx, []model.Statements{{Before: prompt, Choices: choices}}, false)[0])
	}
	return likeliest(byLikelihood, choices, client.Score(ctx, prompt, choices, ""))
}

// likeliest sums the log-probabilities of each choice's tokens.
func likeliest(method string, choices []string, scores []model.Scored) (chosen, error) {
	c := chosen{Method: method, Choices: choices, Logprobs: make([]float64, len(choices))}
	for i, scored := range scores {
		if scored.Err != nil {
			return c, scored.Err
		}
		for _, logprob := range scored.Logprobs {
			c.Logprobs[i] += logprob
		}
	}
	best := slices.Index(c.Logprobs, slices.Max(c.Logprobs))
	if !slices.Contains(c.Logprobs[best+1:], c.Logprobs[best]) {
		c.Choice = choices[best]
	}
	return c, nil
}
