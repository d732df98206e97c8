package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync"
	"testing"
)

type object = map[string]any

// scripted is a model server for faults and planted answers.
type scripted struct {
	*httptest.Server
	base string

	mu    sync.Mutex
	calls map[string]int // By prompt.
	last  map[string]any // The latest request's body.
}

// script answers for the entity that a prompt marks with angle brackets. call counts from 1 for each prompt.
type script func(w http.ResponseWriter, r *http.Request, entity string, call int)

var marked = regexp.MustCompile(`<(.*)>`)

func newScripted(t *testing.T, root string, answer script) *scripted {
	s := &scripted{calls: map[string]int{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"data":[{"id":"m","root":%q}]}`, root)
	})
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		var body map[string]any
		if json.NewDecoder(r.Body).Decode(&body) != nil {
			return // Its client was killed.
		}
		prompt := body["messages"].([]any)[0].(map[string]any)["content"].(string)
		s.mu.Lock()
		s.calls[prompt]++
		call := s.calls[prompt]
		s.last = body
		s.mu.Unlock()
		answer(w, r, marked.FindStringSubmatch(prompt)[1], call)
	})
	s.Server = httptest.NewServer(mux)
	s.base = s.URL + "/v1"
	t.Cleanup(s.Close)
	return s
}

func (s *scripted) total() (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, calls := range s.calls {
		n += calls
	}
	return n
}

func reply(w http.ResponseWriter, content any) {
	_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]any{"content": content}, "finish_reason": "stop"}}})
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"error":{"message":%q,"code":%d}}`, message, status)
}

func echo(w http.ResponseWriter, _ *http.Request, entity string, _ int) { reply(w, entity) }

func (s *scripted) probe(args ...string) []string {
	return append([]string{"probe", "--model", "m", "--url", s.base}, args...)
}
