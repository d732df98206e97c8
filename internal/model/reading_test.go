package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"caravan/internal/testenv"
)

// byteServer has a token for each byte and one for endOfText, and gives a token a log-probability that depends on the one before.
// Unless it is current, it takes one text a call to /tokenize, and does not name tokens by their ids.
func byteServer(owner string, isCurrent bool, calls *atomic.Int64) http.HandlerFunc {
	tokenize := func(text string) (ids []int) {
		for _, b := range []byte(strings.ReplaceAll(text, endOfText, "\x01")) {
			ids = append(ids, int(b))
		}
		return ids
	}
	return func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Prompt json.RawMessage
			AsIDs  bool `json:"return_tokens_as_token_ids"`
		}
		_ = json.NewDecoder(r.Body).Decode(&body) // A GET has none.
		var text string
		var texts []string
		var prompt []int
		var prompts [][]int
		isOne := json.Unmarshal(body.Prompt, &text) == nil
		switch {
		case json.Unmarshal(body.Prompt, &texts) == nil:
			for _, text := range texts {
				prompts = append(prompts, tokenize(text))
			}
		case json.Unmarshal(body.Prompt, &prompt) == nil:
			prompts = [][]int{prompt}
		default:
			_ = json.Unmarshal(body.Prompt, &prompts)
		}
		var answer any
		switch calls.Add(1); {
		case r.Method == http.MethodGet:
			answer = map[string]any{"data": []any{map[string]string{"id": "m", "owned_by": owner}}}
		case isOne:
			answer = map[string]any{"tokens": tokenize(text)}
		case strings.HasSuffix(r.URL.Path, "/tokenize") && isCurrent && owner == sglang:
			answer = map[string]any{"tokens": prompts}
		case strings.HasSuffix(r.URL.Path, "/tokenize"):
			w.WriteHeader(http.StatusBadRequest)
		default:
			var choices []any
			for i, ids := range prompts {
				logprobs, tokens := []any{nil}, []string{}
				for at, id := range append(ids, 0) {
					if tokens = append(tokens, map[bool]string{true: "token_id:"}[isCurrent && body.AsIDs]+fmt.Sprint(id)); at > 0 {
						logprobs = append(logprobs, -float64(id)-float64(ids[at-1])/1000)
					}
				}
				choices = append([]any{map[string]any{"index": i, "logprobs": map[string]any{"tokens": tokens, "token_logprobs": logprobs}}}, choices...)
			}
			answer = map[string]any{"choices": choices}
		}
		_ = json.NewEncoder(w).Encode(answer)
	}
}

func TestCallsGoWithTheBatchesAndChangeNoScore(t *testing.T) {
	var names []string
	for i := range 1000 {
		names = append(names, fmt.Sprint("town ", i))
	}
	for way, score := range map[string]func(*Client) []Scored{
		"after a context": func(c *Client) []Scored { return c.Score(t.Context(), "I saw ", names, ".") },
		"with no context": func(c *Client) []Scored { return c.Score(t.Context(), "", names, "") },
		"whole statements": func(c *Client) []Scored {
			return c.ScoreStatements(t.Context(), []Statements{{"In ", names, "."}}, true)[0]
		},
	} {
		var want []Scored
		for _, server := range []struct {
			owner     string
			isCurrent bool
		}{{"another", false}, {vllm, false}, {sglang, false}, {vllm, true}, {sglang, true}} {
			var calls atomic.Int64
			c := client(t, Config{}, byteServer(server.owner, server.isCurrent, &calls))
			_, err := c.Identify(t.Context())
			testenv.Must(t, err)
			got := score(c)
			if want == nil {
				want = got
			}
			t.Log(way, server, calls.Load())
			if got[0].Err != nil || !reflect.DeepEqual(got, want) || (server.isCurrent && calls.Load() >= 100) {
				t.Errorf("%s, %v takes %d calls and gives %+v, not %+v", way, server, calls.Load(), got[0], want[0])
			}
		}
	}
}
