package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

// openRouterMock has the shapes of OpenRouter's SDK. Its reply is the "provider" of the request.
func openRouterMock(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/v1/models":
		fmt.Fprint(w, `{"data":[{"id":"other","canonical_slug":"other"},{"id":"m","canonical_slug":"m-1"}]}`)
	case "/v1/models/m/endpoints":
		fmt.Fprint(w, `{"data":{"id":"m","endpoints":[
			{"tag":"cheap/turbo","provider_name":"Cheap","quantization":"fp8","status":0},
			{"tag":"down","provider_name":"Down","quantization":"fp32","status":-5},
			{"tag":"secret","provider_name":"Secret Cloud","quantization":null},
			{"tag":"exact","provider_name":"Exact","quantization":"bf16","status":0}]}}`)
	default:
		var body struct{ Provider json.RawMessage }
		_ = json.NewDecoder(r.Body).Decode(&body)
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%q}}]}`, body.Provider)
	}
}

func TestANameOnOpenRouterKeepsToOneProvider(t *testing.T) {
	for _, c := range []struct {
		config         Config
		revision, sent string
	}{
		{Config{}, "provider exact, bf16", `{"allow_fallbacks":false,"order":["exact"],"quantizations":["bf16"]}`},
		{Config{BoundRevision: "provider down, fp32"}, "provider down, fp32", `{"allow_fallbacks":false,"order":["down"],"quantizations":["fp32"]}`},
		// This is not the bound revision, so a name that has answers is then refused.
		{Config{BoundRevision: "provider gone"}, "provider exact, bf16", `{"allow_fallbacks":false,"order":["exact"],"quantizations":["bf16"]}`},
		{Config{Provider: object{"order": []any{"Secret Cloud", "exact"}, "zdr": true}}, "provider secret", `{"allow_fallbacks":false,"order":["secret"],"zdr":true}`},
		{Config{Provider: object{"only": []any{"cheap"}}}, "provider cheap/turbo, fp8", `{"allow_fallbacks":false,"only":["cheap"],"order":["cheap/turbo"],"quantizations":["fp8"]}`},
	} {
		client := client(t, c.config, openRouterMock)
		identity, err := client.Identify(t.Context())
		testenv.Must(t, err)
		reply, err := client.Chat(t.Context(), "", Room{Tokens: 1}, object{"provider": c.config.Provider})
		if identity.Revision != c.revision || reply.Text != c.sent {
			t.Errorf("%+v: bound to %q, and sent %s (%v)", c.config, identity.Revision, reply.Text, err)
		}
	}
	_, err := client(t, Config{Provider: object{"only": []any{"nobody"}}}, openRouterMock).Identify(t.Context())
	if err == nil || !strings.Contains(err.Error(), "it lists [cheap/turbo down secret exact]") {
		t.Errorf("with no provider allowed: %v", err)
	}
}

func TestWhichErrorsFailAPromptAndWhichAreTriedAgain(t *testing.T) {
	const flagged = `{"error":{"code":403,"message":"flagged","metadata":{"reasons":["hate"],"flagged_input":"x"}}}`
	const down = `{"error":{"code":502,"message":"the provider is down"}}`
	for _, c := range []struct {
		status int
		body   string
		times  int // It is followed by a reply.
		want   string
	}{
		{403, flagged, 1, "failure"},
		{200, flagged, 1, "failure"},
		{403, `{"error":{"code":403,"message":"no","metadata":{"error_type":"content_policy_violation"}}}`, 1, "failure"},
		{403, `{"error":{"code":403,"message":"Key limit exceeded"}}`, 1, "stop"},
		{200, `{"error":{"code":402,"message":"no credits"}}`, 1, "stop"},
		{200, down, 2, "hello"},
		{200, down, 8, "failure"},
		{200, `{"error":{"code":429,"message":"slow down"}}`, 1, "hello"},
		{200, `{"choices":[{"message":{"content":"hel"},"finish_reason":"error","error":{"code":502,"message":"lost"}}]}`, 1, "hello"},
		{200, `{"choices":[{"message":{"content":"hel"},"finish_reason":"error"}]}`, 1, "hello"},
		{200, `{"choices":[{"message":{"content":"error"}}],"error":null}`, 1, "error"},
		{529, `{"error":{"type":"overloaded_error","message":"Overloaded"}}`, 8, "hello"},
	} {
		calls := 0
		client := client(t, Config{}, func(w http.ResponseWriter, _ *http.Request) {
			if calls++; calls > c.times {
				fmt.Fprint(w, hello)
				return
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		reply, err := client.Chat(t.Context(), "", Room{Tokens: 1}, nil)
		got := reply.Text
		if _, failed := errors.AsType[*Failure](err); failed {
			got = "failure"
		} else if err != nil {
			got = "stop"
		}
		if got != c.want {
			t.Errorf("%d times %d %s: got %s (%v), want %s", c.times, c.status, c.body, got, err, c.want)
		}
	}
}

func TestAServerThatTakesTheKeyOnlyForChatsIsUsed(t *testing.T) {
	anthropic := func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/models" || r.Header.Get("Authorization") != "Bearer right" {
			http.Error(w, `{"type":"error","error":{"type":"authentication_error","message":"Invalid bearer token"}}`, http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, hello)
	}
	for key, works := range map[string]bool{"right": true, "wrong": false, "": false} {
		_, err := client(t, Config{Key: key}, anthropic).Identify(t.Context())
		if (err == nil) != works || (err != nil && !strings.Contains(err.Error(), "wants a key")) {
			t.Errorf("the key %q: %v", key, err)
		}
	}
}
