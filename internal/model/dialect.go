package model

import (
	"context"
	"fmt"
	"path"
	"strings"
)

// What servers put in "owned_by". Ollama puts a namespace there and OpenRouter nothing, so they are known by their own APIs.
const (
	vllm        = "vllm"
	sglang      = "sglang"
	llamaServer = "llamacpp"
	ollama      = "ollama"
	ourServer   = "caravan"
	openRouter  = "openrouter"
)

// dialect is where a kind of server departs from OpenAI's API.
type dialect struct {
	greedy     map[string]any // Added to a chat request.
	noThinking string         // How to turn a reasoning model's thinking off.
}

const byTemplate = "set extra_body to {chat_template_kwargs: {enable_thinking: false}}"

// These would take the model's own penalty, which punishes copying the entity from the prompt.
var noPenalty = map[string]any{"repetition_penalty": 1}

var dialects = map[string]dialect{
	vllm:        {noPenalty, byTemplate},
	sglang:      {noPenalty, byTemplate},
	llamaServer: {map[string]any{"repeat_penalty": 1}, byTemplate},
	ourServer:   {nil, byTemplate},
	ollama:      {nil, "set extra_body to {reasoning_effort: none}"},
	openRouter:  {noPenalty, "set extra_body to {reasoning: {effort: none}}"},
}

func (m listedModel) dialect() dialect {
	if d, ok := dialects[m.OwnedBy]; ok {
		return d
	}
	return dialect{noThinking: "set extra_body to what the server takes: {reasoning_effort: none} or {chat_template_kwargs: {enable_thinking: false}}"}
}

// lookCloser finds a revision on the servers whose list shows only a name that any weights can be given.
// The routes are no standard, and a gateway may not pass them on, so their errors only leave it unknown.
func (c *Client) lookCloser(ctx context.Context, base string, m *listedModel) {
	switch {
	case m.OwnedBy == llamaServer && m.Meta.Parameters > 0:
		m.Revision = fmt.Sprintf("%d parameters in %d bytes", m.Meta.Parameters, m.Meta.Size)
	case m.OwnedBy == sglang:
		var info struct {
			Path string `json:"model_path"`
		}
		err := c.once(ctx, besideBase("/model_info")(base), nil, &info)
		if err == nil && info.Path != "" && info.Path != m.Root {
			m.Revision = path.Base(info.Path) // Machines keep the same weights in different folders.
			m.aliases = append(m.aliases, info.Path)
		}
	case m.Root == "" && strings.Contains(m.ID, ":"): // Ollama's names all have a tag.
		var tags struct {
			Models []struct{ Name, Digest string }
		}
		_ = c.once(ctx, besideBase("/api/tags")(base), nil, &tags)
		for _, tag := range tags.Models {
			if tag.Name == m.ID {
				m.OwnedBy, m.Revision = ollama, tag.Digest
			}
		}
		if m.OwnedBy == "library" {
			m.OwnedBy = ollama
		}
	}
}
