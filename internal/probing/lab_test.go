package probing_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/loading"
	"caravan/internal/probing"
	"caravan/internal/services"
	"caravan/internal/testenv"
	testservices "caravan/internal/testenv/services"
)

func TestMain(m *testing.M) { testservices.Main(m) }

// lab is a real store and broker. Making a store takes seconds, so a test's cases share one.
type lab struct {
	*testing.T
	dir      string
	settings config.Settings
	store    *clickhouse.Store
}

func newLab(t *testing.T) *lab {
	database := testservices.Database(t)
	l := &lab{T: t, dir: t.TempDir(), settings: testservices.Settings(t, database), store: testservices.Open(t, database)}
	testservices.Cluster(t, l.settings.Data)
	return l
}

func (l *lab) run(name string, test func(*lab)) {
	l.Run(name, func(t *testing.T) {
		part := *l
		part.T = t
		test(&part)
	})
}

// load makes a benchmark of some entities the one that is probed. Its QA context marks the entity with angle brackets.
func (l *lab) load(name, entities string) {
	testenv.Write(l, l.dir, name+"/entities.csv", "type,culture,country,ar,en\n"+entities)
	testenv.Write(l, l.dir, name+"/contexts.csv", "task,type,ar,en\nqa,locations,زرت <[MASK]> أمس,I saw <[MASK]> yesterday\n")
	s := services.New(l.settings)
	defer s.Close()
	_, err := loading.Load(l.Context(), s, config.BenchmarkSpec{Path: filepath.Join(l.dir, name)})
	testenv.Must(l, err)
	l.settings.Benchmark.Name = name
}

// probe returns the summary of the last set, and the probe's error.
func (l *lab) probe(spec config.ModelSpec) (last probing.Summary, err error) {
	s := services.New(l.settings)
	defer s.Close()
	err = probing.Probe(l.Context(), s, spec, probing.Options{Workers: 1}, func(summary probing.Summary) { last = summary })
	return last, err
}

func (l *lab) mustProbe(spec config.ModelSpec) probing.Summary {
	l.Helper()
	summary, err := l.probe(spec)
	testenv.Must(l, err)
	return summary
}

// expect compares a result with rows that are written with " | " between cells.
func (l *lab) expect(query string, want ...string) {
	l.Helper()
	testenv.Must(l, l.store.RefreshFor(l.Context(), query))
	var got []string
	err := l.store.Query(l.Context(), query, func([]clickhouse.Column) error { return nil }, func(row []any) error {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = "NULL"
			if value := reflect.Indirect(reflect.ValueOf(cell)); value.IsValid() {
				cells[i] = fmt.Sprint(value)
			}
		}
		got = append(got, strings.Join(cells, " | "))
		return nil
	})
	if err != nil || strings.Join(got, "\n") != strings.Join(want, "\n") {
		l.Errorf("%.300s\ngot %.1000v:\n%s\nwant:\n%s", query, err, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// talker is a server whose model takes a token for each letter of what it wants to say.
type talker struct {
	url string

	mu    sync.Mutex
	rooms []int // The max_tokens of each request.
}

var marked = regexp.MustCompile(`[<"](.*)[>"]`)

// newTalker has say find the reply from the entity that the prompt marks, which is "" in a prompt that has none.
func (l *lab) newTalker(say func(entity string) string) *talker {
	t := &talker{}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Messages  []struct{ Content string }
			MaxTokens int `json:"max_tokens"`
		}
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			return // The client has gone.
		}
		t.mu.Lock()
		t.rooms = append(t.rooms, body.MaxTokens)
		t.mu.Unlock()
		entity := ""
		if found := marked.FindStringSubmatch(body.Messages[0].Content); found != nil {
			entity = found[1]
		}
		letters, finish := []rune(say(entity)), "stop"
		if len(letters) > body.MaxTokens {
			letters, finish = letters[:body.MaxTokens], "length"
		}
		choice := map[string]any{"message": map[string]string{"content": string(letters)}, "finish_reason": finish}
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{choice}})
	})
	server := httptest.NewServer(routes)
	l.Cleanup(server.Close)
	t.url = server.URL + "/v1"
	return t
}

func (t *talker) as(name string, tasks ...string) config.ModelSpec {
	return config.ModelSpec{Name: name, URL: []string{t.url}, ProbeSpec: config.ProbeSpec{Tasks: tasks}}
}

// asked returns the rooms of the requests since it was last called.
func (t *talker) asked() (rooms []int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	rooms, t.rooms = t.rooms, nil
	return rooms
}
