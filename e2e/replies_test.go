package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

// say answers with a whole message, as from a model of this name.
func say(w http.ResponseWriter, name string, message object, finishReason string) {
	_ = json.NewEncoder(w).Encode(object{"model": name, "choices": []any{object{"message": message, "finish_reason": finishReason}}})
}

// naming is a server whose replies give the name that name returns, and hold it too.
func naming(t *testing.T, root string, name func() string) *scripted {
	return newScripted(t, root, func(w http.ResponseWriter, _ *http.Request, _ string, _ int) {
		now := name()
		say(w, now, object{"content": now}, "stop")
	})
}

func always(name string) func() string { return func() string { return name } }

// listing puts another list of models in front of a server.
func (s *scripted) listing(t *testing.T, list func() string) string {
	return s.before(t, func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/v1/models" {
			fmt.Fprint(w, `{"data":[`+list()+`]}`)
		}
		return r.URL.Path == "/v1/models"
	})
}

func probeOf(name, url string, args ...string) []string {
	return append([]string{"probe", "--model", name, "--served-as", "m", "--url", url}, args...)
}

func TestASwappedModelIsNotStored(t *testing.T) {
	s := manyEntities(t, 25)
	s.cluster()
	swapAt := func(n int64, first, second string) func() string {
		var calls atomic.Int64
		return func() string { return map[bool]string{true: first, false: second}[calls.Add(1) <= n] }
	}
	s.fails(`has answers from "first"`, probeOf("named", naming(t, "one", swapAt(60, "first", "second")).base, "--concurrency", "1")...)
	s.fails(`this is "second"`, probeOf("plain", naming(t, "one", swapAt(60, "m", "second")).base, "--concurrency", "1")...)
	s.expect("SELECT model, reply, reply_model, count() FROM answers FINAL GROUP BY ALL ORDER BY ALL", "named | first | first | 60", "plain | m | m | 60")

	t.Log("between two runs")
	between := naming(t, "one", swapAt(8, "first", "second"))
	s.run(probeOf("between", between.base, "--sample", "1")...)
	s.fails(`this is "second"`, probeOf("between", between.base)...)

	t.Log("behind a server that echoes the name, where only the list tells")
	var calls atomic.Int64
	weights := func() string { return map[bool]string{true: "first", false: "second"}[calls.Load() <= 60] }
	echoing := newScripted(t, "", func(w http.ResponseWriter, _ *http.Request, _ string, _ int) {
		calls.Add(1)
		say(w, "m", object{"content": weights()}, "stop")
	})
	s.fails("had first, and now has second", probeOf("echoed", echoing.listing(t, func() string { return `{"id":"m","root":"` + weights() + `"}` }))...)
	s.expect("SELECT countIf(reply = 'second') FROM (SELECT reply FROM replies UNION ALL SELECT reply FROM answers)", "0")

	t.Log("on two URLs, and on two workers")
	a, b := naming(t, "one", always("a")), naming(t, "one", always("b"))
	s.fails("none of its replies were stored", probeOf("urls", a.base+","+b.base)...)
	worker := func(server *scripted) *process {
		return s.start("worker", "model", "workers", "--served-as", "m", "--url", server.base, "--rate", "20")
	}
	one, other := worker(a), worker(b)
	s.start("probe", "--model", "workers", "--workers", "0")
	s.until("a worker stops", func() bool { return !one.running() || !other.running() })
	s.expect("SELECT model FROM replies GROUP BY model HAVING uniqExact(reply) > 1")
}

func TestHonestServersAreNotRefused(t *testing.T) {
	s := loaded(t)
	s.cluster()
	var bases []string
	for _, name := range []string{"m", "", "M:latest", "org/one", "m-2024-08-06"} {
		bases = append(bases, naming(t, "org/one", always(name)).base)
	}
	s.run(probeOf("m", bases[0], "--sample", "1")...)
	s.run(probeOf("m", bases[4], "--lang", "en")...)
	s.says("20 of 20", probeOf("m", strings.Join(bases, ","))...)
}

func TestThinking(t *testing.T) {
	s := loaded(t)
	const closed = "It names one town.\n</think>\n\nBeirut"
	messages := map[string]object{
		"Beirut": {"content": closed},
		"Oman":   {"content": []any{object{"type": "thinking", "thinking": []any{object{"type": "text", "text": "Hm."}}}, object{"type": "text", "text": "Oman"}}},
		"Amman":  {"content": "<think>Hm.</think>Amman"},
		"Paris":  {"content": "Well. [THINK]Paris, perhaps"},
		"Rome":   {"content": "Rome?</thinking>\n"},
		"روما":   {"content": "", "reasoning_content": "روما"},
	}
	server := newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		if message, ok := messages[entity]; ok {
			say(w, "m", message, "stop")
		} else {
			say(w, "m", object{"content": "<think>The user asks about " + entity}, "length")
		}
	})
	p := s.start(probeOf("m", server.listing(t, always(`{"id":"m:latest","owned_by":"library"}`)))...)
	p.wait()
	s.has("the output", p.out.String()+p.errOut.String(), "14 failed;", "extra_body to {reasoning_effort: none}")
	s.expect("SELECT DISTINCT text, reply FROM answers FINAL WHERE lang = 'en' AND error = '' ORDER BY text",
		"Amman | <think>Hm.</think>Amman", "Beirut | "+strings.ReplaceAll(closed, "\n", `\n`), "Oman | Oman")
	s.expect("SELECT DISTINCT text FROM failed_prompts WHERE error LIKE '%thinking, with no answer%' ORDER BY text",
		"Paris", "Rome", "باريس", "بيروت", "روما", "عمان")
}

func TestASetWhoseFirstCallsAllFailIsNotSent(t *testing.T) {
	s := manyEntities(t, 50)
	var server *scripted
	server = newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		server.mu.Lock()
		defer server.mu.Unlock()
		for _, key := range []string{"max_tokens", "temperature"} {
			if _, sent := server.last[key]; sent {
				refuse(w, 400, fmt.Sprintf("Request %d: Unsupported parameter: '%s' is not supported with this model.", len(server.calls), key))
				return
			}
		}
		reply(w, entity)
	})
	p := s.start(server.probe()...)
	if p.wait() != 1 || server.total() != 10 || strings.Count(p.errOut.String(), "Unsupported parameter") != 1 {
		t.Errorf("%d calls:\n%s", server.total(), &p.errOut)
	}
	const advice = "{max_tokens: null, temperature: null, max_completion_tokens: 8000}"
	s.has("the error", p.errOut.String(), advice)
	s.write("caravan.yaml", "models: [{name: m, extra_body: "+advice+"}]")
	if s.says("400 of 400 prompts answered", server.probe()...); server.last["max_completion_tokens"] != 8000.0 {
		t.Errorf("the request: %v", server.last)
	}
}

func TestAWorkerOutlivesASetThatItCannotAnswer(t *testing.T) {
	s := manyEntities(t, 50)
	s.cluster() // It keeps the prompts that the probe leaves.
	var mended atomic.Bool
	server := newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		if mended.Load() {
			reply(w, entity)
		} else {
			refuse(w, 501, "m has no chat template")
		}
	})
	base := server.before(t, func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/tokenize" {
			fmt.Fprintf(w, `{"tokens":[1,%d]}`, r.ContentLength)
		}
		return r.URL.Path == "/tokenize"
	})
	s.fails("no chat template", probeOf("m", base)...)
	worker := s.start("worker", "model", "m", "--url", base)
	s.until("the set has failed", func() bool { return !worker.running() || s.value("SELECT failed FROM probes") == "400" })
	if !worker.running() || server.total() > 30 {
		t.Fatalf("%d calls:\n%s", server.total(), &worker.errOut)
	}
	s.says("200 of 200 prompts answered", "probe", "--model", "m", "--workers", "0", "--task", "tokens")
	mended.Store(true)
	s.says("400 of 400 prompts answered", "probe", "--model", "m", "--workers", "0")
}
