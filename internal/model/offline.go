package model

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// Offline writes the chat requests of a model, and reads their responses, with no server at hand. A batch job makes the calls in between.
type Offline struct {
	Name      string // In requests.
	ExtraBody map[string]any
	Thinks    bool // The model is known to think before it answers.
	IsTested  bool // It is known whether it does.
}

// BatchJob stands in an Origin for the server's address.
const BatchJob = "a batch job"

var openAIName = regexp.MustCompile(`^(?:ft:)?(?:gpt-\d|chatgpt-|o\d)[^/]*$`)

// server is OpenAI for its own models' names, and otherwise vLLM. A wrong guess then fails the request, since OpenAI refuses
// vLLM's key for the repetition penalty. The other way round, vLLM would apply the model's penalty and say nothing.
func (o Offline) server() listedModel {
	if openAIName.MatchString(o.Name) {
		return listedModel{}
	}
	return listedModel{OwnedBy: vllm}
}

// Tokens is how many a reply is asked with: its room, and more for a model that thinks.
func (o Offline) Tokens(room Room) int {
	if o.Thinks && !room.IsLimit {
		return room.Tokens + thinkingTokens
	}
	return room.Tokens
}

// Body returns the request for the greedy reply to one user message.
func (o Offline) Body(prompt string, tokens int) map[string]any {
	return generation{chatRoute, map[string]any{"messages": userSays(prompt)}, o.ExtraBody}.body(o.Name, o.server(), tokens)
}

// ThinkingTest returns a request whose response shows whether the model thinks. It cannot be tried again with fewer tokens, so it asks for few.
func (o Offline) ThinkingTest() map[string]any { return o.Body(testPrompt, testTokens/2) }

// Said is the response to a chat request.
type Said struct{ completion }

// ReadSaid returns a *Failure for a response that is none.
func ReadSaid(body []byte) (Said, error) {
	var response chatResponse
	if err := json.Unmarshal(body, &response); err != nil {
		return Said{}, failuref("%v: %v", errNotJSON, err)
	}
	c, err := response.completion()
	return Said{c}, err
}

// Note learns from a response whether the model thinks. One to ThinkingTest can show that in more ways than others, and can show that it does not.
func (o *Offline) Note(said Said, isTest bool) {
	o.Thinks = o.Thinks || said.showsThinking() || (isTest && said.passesThinkingTest())
	o.IsTested = o.IsTested || o.Thinks || isTest
}

// LackedRoom reports whether a response was cut off in fewer tokens than it would now be asked with, or may have been.
func (o Offline) LackedRoom(said Said, tokens int, room Room) bool {
	return said.isCutOff() && !room.IsLimit && (!o.IsTested || tokens < o.Tokens(room))
}

// Reply is what Client.Chat would have made of a response.
func (o Offline) Reply(said Said, room Room) (Reply, error) {
	return said.reply(room, o.Thinks, o.server().dialect())
}

// Refusal returns the failure of a request that a batch job has turned down.
func Refusal(message string) error {
	return (&Failure{Cause: strings.Join(strings.Fields(message), " ")}).withAdvice()
}

// Origin returns that of a response which names its model so, or an error if that is not the model that was asked for.
func (o Offline) Origin(name string) (Origin, error) {
	origin := Origin{URL: BatchJob, Name: name, IsAlias: bare(name) == bare(o.Name)}
	if origin.Contradicts(Origin{URL: BatchJob, Name: o.Name, IsAlias: true}) {
		return origin, fmt.Errorf("the response is from %.100q, and the request was for %q", name, o.Name)
	}
	return origin, nil
}

// Forward sends a chat request under the client's name for the model, and returns the response as it is.
func (c *Client) Forward(ctx context.Context, request json.RawMessage) (response map[string]json.RawMessage, err error) {
	body := map[string]any{}
	if err := json.Unmarshal(request, &body); err != nil || body == nil {
		return nil, failuref("the request's body is not a JSON object")
	}
	body["model"] = c.config.Model
	err = c.post(ctx, underBase(chatRoute), body, &response)
	return response, err
}
