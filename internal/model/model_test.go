package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"caravan/internal/testenv"
)

func client(t *testing.T, config Config, handlers ...http.HandlerFunc) *Client {
	for _, handler := range handlers {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		config.URLs = append(config.URLs, server.URL+"/v1/")
	}
	config.Model, config.Concurrency = "m", 4
	c, err := New(config)
	testenv.Must(t, err)
	return c
}

const hello = `{"choices":[{"message":{"content":"hello"}}]}`

func TestAServerThatAsksForTimeIsLeftAlone(t *testing.T) {
	var busy, free atomic.Int64
	c := client(t, Config{},
		func(w http.ResponseWriter, _ *http.Request) {
			busy.Add(1)
			w.Header().Set("Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
			w.WriteHeader(http.StatusTooManyRequests)
		},
		func(w http.ResponseWriter, _ *http.Request) { free.Add(1); fmt.Fprint(w, hello) })
	for range 60 {
		_, err := c.Chat(t.Context(), "", Room{Tokens: 1}, nil)
		testenv.Must(t, err)
	}
	if busy.Load() != 1 || free.Load() != 60 {
		t.Errorf("%d calls to the busy server and %d to the other", busy.Load(), free.Load())
	}
}

func TestRateLimitHoldsCallsBack(t *testing.T) {
	var calls atomic.Int64
	c := client(t, Config{Rate: 1e-3}, func(w http.ResponseWriter, _ *http.Request) { calls.Add(1); fmt.Fprint(w, hello) })
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // The limiter fails at once if the wait would be longer.
	defer cancel()
	_, first := c.Chat(ctx, "", Room{Tokens: 1}, nil)
	if _, second := c.Chat(ctx, "", Room{Tokens: 1}, nil); first != nil || second == nil || calls.Load() != 1 {
		t.Errorf("%v, %v, %d calls", first, second, calls.Load())
	}
}

// scoring has a token a word, with an id that is its length, and gives each the log-probability of minus its id.
func scoring(echoes bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Prompt any }
		_ = json.NewDecoder(r.Body).Decode(&body)
		switch r.URL.Path {
		case "/v1/tokenize":
			ids := []int{}
			for _, word := range strings.FieldsFunc(body.Prompt.(string), func(r rune) bool { return r == ' ' }) {
				ids = append(ids, len([]rune(word)))
			}
			_ = json.NewEncoder(w).Encode(map[string]any{"tokens": ids})
		case "/v1/completions":
			logprobs := []any{nil}
			for _, id := range body.Prompt.([]any)[1:] {
				logprobs = append(logprobs, -id.(float64))
			}
			if logprobs = append(logprobs, -0.5); !echoes {
				logprobs = []any{-0.5}
			}
			_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"logprobs": map[string]any{"token_logprobs": logprobs}}}})
		default:
			http.NotFound(w, r)
		}
	}
}

func TestContinuation(t *testing.T) {
	c := client(t, Config{}, scoring(true))
	for _, test := range [][4]string{
		{"I saw ", "Abu Dhabi", "", "[{{[-3 -5] false 0 false} <nil>}]"},
		{"زيد و", "عمر", "", "[{{[-4] true 0 false} <nil>}]"},
		{"", "Rome", " is", "[{{[-4 -2] false 0 true} <nil>}]"},
		{"I saw ", "", "", "[{{[] false 0 false} the entity has no tokens}]"},
	} {
		if scored := c.Score(t.Context(), test[0], test[1:2], test[2]); fmt.Sprint(scored) != test[3] {
			t.Errorf("%q: got %v", test, scored)
		}
	}
}

// The server answers in reverse, and turns down any request that has a word of seven letters.
func TestABatchKeepsItsOrderAndItsFailuresApart(t *testing.T) {
	var most atomic.Int64
	c := client(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/models" {
			fmt.Fprint(w, `{"data":[{"id":"m","owned_by":"vllm"}]}`)
			return
		} else if r.URL.Path != "/v1/completions" {
			scoring(true)(w, r)
			return
		}
		var body struct{ Prompt json.RawMessage }
		_ = json.NewDecoder(r.Body).Decode(&body)
		prompts := make([][]int, 1)
		if json.Unmarshal(body.Prompt, &prompts[0]) != nil && json.Unmarshal(body.Prompt, &prompts) != nil {
			http.Error(w, "it takes only token ids", http.StatusBadRequest)
			return
		}
		var choices []any
		for i, prompt := range slices.Backward(prompts) {
			logprobs := []any{nil}
			for _, id := range append(prompt[1:], 1) {
				logprobs = append(logprobs, -id)
			}
			if choices = append(choices, map[string]any{"index": i, "logprobs": map[string]any{"token_logprobs": logprobs}}); slices.Contains(prompt, 7) {
				http.Error(w, "too long", http.StatusBadRequest)
				return
			}
		}
		most.Store(max(most.Load(), int64(len(prompts))))
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": choices})
	})
	_, err := c.Identify(t.Context())
	testenv.Must(t, err)
	var names []string
	for i := range 40 {
		names = append(names, strings.Repeat("x", i+1))
	}
	for i, scored := range c.Score(t.Context(), "In ", names, "") {
		if _, failed := errors.AsType[*Failure](scored.Err); failed != (i == 6) || (!failed && !slices.Equal(scored.Logprobs, []float64{-float64(i + 1)})) {
			t.Errorf("the name of %d letters got %v", i+1, scored)
		}
	}
	if most.Load() != 20 {
		t.Errorf("the largest call had %d prompts", most.Load())
	}
}

func TestServersThatCannotScore(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{"did not echo": scoring(false), "no /tokenize": http.NotFound} {
		err := client(t, Config{}, handler).Score(t.Context(), "a ", []string{"b"}, "")[0].Err
		if _, unable := errors.AsType[*Unable](err); !unable || !strings.Contains(err.Error(), "this server cannot score") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPiecesAreDecoded(t *testing.T) {
	for _, c := range []struct {
		byteLevel   bool
		entry, want string
	}{
		{true, "ĠØ¨ÙĬØ", " بي\xd8"}, {true, "<｜end｜>", "<｜end｜>"}, {false, "▁بير", " بير"},
		{false, "<0xD8>", "\xd8"}, {false, "##وت", "وت"}, {false, "##", "##"}, {false, "Ø", "Ø"},
	} {
		if got := (tokenizer{byteLevel: c.byteLevel}).decode(c.entry); got != c.want {
			t.Errorf("%q: got %q", c.entry, got)
		}
	}
}

func TestAnExtractedAnswerIsASpanOfThePassage(t *testing.T) {
	for answer, want := range map[string]string{`{"text":"Tyre"}`: "Tyre", `{"text":"tyre"}`: "", `{}`: ""} {
		c := client(t, Config{}, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, answer) })
		reply, err := c.Extract(t.Context(), "Which city?", "We saw Tyre.")
		if _, failed := errors.AsType[*Failure](err); reply.Text != want || failed != (want == "") {
			t.Errorf("%s: got %v and %v", answer, reply, err)
		}
	}
}
