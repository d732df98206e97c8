package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

type object = map[string]any

// reasoner is a server whose model thinks for some tokens before each answer, at a token a letter.
type reasoner struct {
	thinks  int
	context int // It refuses a larger max_tokens, if this is set.
	// shape gives the message and the usage, from as much of the thinking and the answer as there was room for.
	shape func(thinking, answer string) (message, usage object)

	rooms []int
}

func (m *reasoner) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Messages  []struct{ Content string }
		MaxTokens int `json:"max_tokens"`
	}
	_ = json.NewDecoder(r.Body).Decode(&body)
	m.rooms = append(m.rooms, body.MaxTokens)
	if m.context > 0 && body.MaxTokens > m.context {
		http.Error(w, "too long", http.StatusBadRequest)
		return
	}
	thinks, answer, finish := m.thinks, "Sfax", "stop"
	if body.Messages[0].Content == testPrompt {
		thinks, answer = 100, "4"
	}
	if thinks+len(answer) > body.MaxTokens {
		thinks, answer, finish = body.MaxTokens, "", "length"
	}
	message, usage := m.shape(strings.Repeat("x", thinks), answer)
	_ = json.NewEncoder(w).Encode(object{"choices": []object{{"message": message, "finish_reason": finish}}, "usage": usage})
}

func between(start, end string) func(thinking, answer string) (object, object) {
	return func(thinking, answer string) (object, object) {
		if answer == "" {
			return object{"content": start + thinking}, nil
		}
		return object{"content": start + thinking + end + answer}, nil
	}
}

func TestAReasoningModelHasRoomToFinish(t *testing.T) {
	inField := func(thinking, answer string) (object, object) {
		return object{"content": answer, "reasoning": thinking}, nil
	}
	counted := func(thinking, answer string) (object, object) {
		return object{"content": answer}, object{"completion_tokens_details": object{"reasoning_tokens": len(thinking)}}
	}
	hidden := func(thinking, answer string) (object, object) {
		return object{"content": answer}, object{"prompt_tokens": 9, "completion_tokens": len(answer), "total_tokens": 9 + len(thinking+answer)}
	}
	byTemplate := between("", "</think>")
	for name, c := range map[string]struct {
		model    reasoner
		isLimit  bool
		rooms    string // Of the requests that two prompts take.
		finishes bool
	}{
		"in tags":                {reasoner{thinks: 500, shape: between("<think>", "</think>")}, false, "[40 8232 8232]", true},
		"in a field":             {reasoner{thinks: 500, shape: inField}, false, "[40 8232 8232]", true},
		"only counted":           {reasoner{thinks: 500, shape: counted}, false, "[40 8232 8232]", true},
		"hidden":                 {reasoner{thinks: 500, shape: hidden}, false, "[40 2048 8232 8232]", true},
		"opened by the template": {reasoner{thinks: 500, shape: byTemplate}, false, "[40 2048 8232 8232]", true},
		"in a small context":     {reasoner{thinks: 500, context: 4000, shape: inField}, false, "[40 8232 4136 2088 8232 4136 2088]", true},
		"without end":            {reasoner{thinks: 9000, shape: byTemplate}, false, "[40 2048 8232 8232]", false},
		"under a limit":          {reasoner{thinks: 500, shape: byTemplate}, true, "[40 2048 40]", false},
	} {
		client := client(t, Config{}, c.model.ServeHTTP)
		for range 2 {
			reply, err := client.Chat(t.Context(), "Which town?", Room{Tokens: 40, IsLimit: c.isLimit}, nil)
			_, failed := errors.AsType[*Failure](err)
			if c.finishes && !strings.HasSuffix(reply.Text, "Sfax") {
				t.Errorf("%s: got %.40q and %v", name, reply.Text, err)
			}
			if !c.finishes && (!failed || !strings.Contains(err.Error(), "thinking, with no answer")) {
				t.Errorf("%s: got %.40q and %v, want a failure", name, reply.Text, err)
			}
		}
		if got := fmt.Sprint(c.model.rooms); got != c.rooms {
			t.Errorf("%s: the requests had the rooms %s, want %s", name, got, c.rooms)
		}
	}
}

func TestAWordyModelGetsNoRoomToThink(t *testing.T) {
	wordy := reasoner{thinks: 500, shape: func(words, answer string) (object, object) {
		return object{"content": words + answer}, object{"completion_tokens": len(words+answer) + 1}
	}}
	client := client(t, Config{}, wordy.ServeHTTP)
	for range 3 {
		reply, err := client.Chat(t.Context(), "Which town?", Room{Tokens: 40}, nil)
		if err != nil || reply.FinishReason != "length" {
			t.Errorf("got %v and %v", reply, err)
		}
	}
	if got := fmt.Sprint(wordy.rooms); got != "[40 2048 40 40]" {
		t.Errorf("the requests had the rooms %s", got)
	}
}
