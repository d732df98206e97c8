package model

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

func TestALogProbabilityThatIsNoneFailsThePrompt(t *testing.T) {
	for _, logprob := range []string{"-9999", "-9999.0", "-3.4e38", "null", "NaN", "-Infinity", "7", "-2.5"} {
		c := client(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			switch {
			case r.URL.Path == "/v1/fill-mask":
				fmt.Fprintf(w, `{"each":[{"token_logprobs":[%s]}]}`, logprob)
			case r.URL.Path == "/v1/completions":
				fmt.Fprintf(w, `{"choices":[{"logprobs":{"token_logprobs":[null,%s,-1]}}]}`, logprob)
			case strings.Contains(string(body), `"prompt":"a"`):
				fmt.Fprint(w, `{"tokens":[1]}`)
			default:
				fmt.Fprint(w, `{"tokens":[1,2]}`)
			}
		})
		causal := c.Score(t.Context(), "a ", []string{"b"}, "")[0]
		c.listed.Kind = Masked
		masked := c.Score(t.Context(), "a ", []string{"b"}, "")[0]
		for _, err := range []error{causal.Err, masked.Err} {
			if _, failed := errors.AsType[*Failure](err); failed == (logprob == "-2.5") || (failed && !strings.Contains(err.Error(), "log-probability")) {
				t.Errorf("%s: got %v", logprob, err)
			}
		}
		if got := fmt.Sprint(causal.Logprobs, masked.Logprobs); logprob == "-2.5" && got != "[-2.5] [-2.5]" {
			t.Errorf("got %s", got)
		}
	}
}

func TestTheRepetitionPenaltyIsTurnedOffWhereItCanBe(t *testing.T) {
	for owner, want := range map[string]bool{"vllm": true, "sglang": true, "openai": false} {
		c := client(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			fmt.Fprintf(w, `{"data":[{"id":"m","owned_by":%q}],"choices":[{"message":{"content":"%v"}}]}`, owner, strings.Contains(string(body), `"repetition_penalty":1`))
		})
		_, err := c.Identify(t.Context())
		testenv.Must(t, err)
		if reply, err := c.Chat(t.Context(), "", Room{Tokens: 1}, nil); reply.Text != fmt.Sprint(want) {
			t.Errorf("%s: got %v and %v", owner, reply, err)
		}
	}
}
