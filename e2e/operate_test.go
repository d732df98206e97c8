package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"caravan/clickhouse"
	"caravan/internal/testenv"
)

// get returns a body, whatever its status, or the error.
func get(url string) string {
	response, err := (&http.Client{Timeout: giveUp}).Get(url)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

type groupStatus struct {
	Group   string
	Members []string
	Lag     int
}

type status struct {
	clickhouse.Status
	Groups []groupStatus
}

func (s *site) status() (now status) {
	testenv.Must(s, json.Unmarshal([]byte(s.run("status", "--json")), &now))
	return now
}

func (now status) group(prefix string) groupStatus {
	for _, g := range now.Groups {
		if strings.HasPrefix(g.Group, prefix) {
			return g
		}
	}
	return groupStatus{}
}

func TestWorkersReportAndFinishTheirBatch(t *testing.T) {
	s := loaded(t)
	counter := s.start("worker", "count")
	s.run(countEnglish("--workers", "0", s.write("a.txt", "Paris Rome\n"))...)
	s.has("the counter's metrics", get(counter.printed(`url: (\S+)\)`)+"/metrics"), "caravan_bytes_total 11\n", "caravan_blocks_total 1\n", "caravan_batch_seconds_count 1\n")

	release := make(chan struct{})
	server := newScripted(t, "one", func(w http.ResponseWriter, r *http.Request, entity string, call int) {
		switch {
		case entity == "Rome":
			refuse(w, 400, "no")
			return
		case entity == "Oman" && call == 1:
			refuse(w, 500, "again")
			return
		case entity == "Paris":
			select {
			case <-release:
			case <-r.Context().Done():
			}
		}
		reply(w, entity)
	})
	worker := s.start("worker", "model", "m", "--url", server.base)
	url := worker.printed(`url: (\S+)\)`)
	s.until("it is ready", func() bool { return get(url+"/readyz") == "ok\n" })
	probe := s.start("probe", "--model", "m", "--workers", "0")
	s.until("only Paris is left", func() bool {
		now := s.status()
		return len(now.Probes) == 1 && now.Probes[0].Pending == 2
	})
	if now := s.status(); now.Probes[0].SecondsLeft == nil || now.group("caravan.model.m.").Lag < 2 || len(now.group("caravan.model.m.").Members) != 1 {
		t.Errorf("the status is %+v", now)
	}
	s.has("the worker's metrics", get(url+"/metrics"), "caravan_prompts_total 16\n", `caravan_failures_total{kind="prompt"} 2`,
		`caravan_retries_total{service="model"} 2`, "caravan_model_call_seconds_count", "\ncaravan_consumer_lag ")

	calls := server.total()
	testenv.Must(t, worker.cmd.Process.Signal(syscall.SIGTERM))
	s.until("it is not ready", func() bool { return get(url+"/readyz") == "stopping\n" })
	time.Sleep(3 * time.Second) // Longer than a command's own worker waits for its calls.
	s.has("its health", get(url+"/healthz"), "ok")
	close(release)
	worker.succeeds()
	if probe.wait(); server.total() != calls {
		t.Errorf("%d more calls", server.total()-calls)
	}
	s.expect("SELECT count() FROM qa_results WHERE text = 'Paris'", "2")
}

func TestStatusGivesCommandsThatRetry(t *testing.T) {
	s := loaded(t)
	var mended atomic.Bool
	server := newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		if mended.Load() || strings.Contains("Paris Rome", entity) {
			reply(w, entity)
		} else {
			refuse(w, 400, "no")
		}
	})
	const shard = "it's $HOME.jsonl"
	s.fails("line 1", countEnglish("--fold", "--text-field", "body", s.write(shard, "{oops\n"))...)
	s.fails("prompts failed", "probe", "--model", "my `m`", "--served-as", "m", "--url", server.base, "--sample", "1", "--seed", "7", "--lang", "en")
	watch := s.start("status", "--watch", "--json")
	watch.printed(`("failed_shards":\[\{)`)

	mended.Store(true)
	s.write(shard, `{"body": "PARIS"}`)
	s.setenv("PATH=" + filepath.Dir(binary))
	now := s.status()
	s.says(now.FailedShards[0].Retry, "status")
	s.spawn(nil, "/bin/sh", "-ec", now.FailedShards[0].Retry+"\n"+now.FailedPrompts[0].Retry).succeeds()
	s.expect("SELECT prompts, answered, ("+paris+") FROM probes", "4 | 4 | 1")
	if watch.printed(`("failed_shards":\[\],"failed_prompts":\[\])`); watch.signal(syscall.SIGINT) != 0 {
		t.Errorf("the watch ended with: %s", &watch.errOut)
	}
}

func TestSQLParametersAndParquet(t *testing.T) {
	s := loaded(t)
	for _, text := range []string{`it's`, `a\b\\n`, "a\tb\nc", `'); DROP TABLE answers; --`, "بيروت=1", `\N`, ""} {
		got := s.spawn(strings.NewReader("SELECT hex({text:String}), {n:UInt8} + 1"), binary, "sql", "--param", "text="+text, "--param", "n=2").succeeds()
		if want := fmt.Sprintf("%X\t3\n", text); got != want {
			t.Errorf("%q arrived as %q", text, got)
		}
	}
	type row struct {
		Text  string    `parquet:"text"`
		N     uint64    `parquet:"n"`
		Share *float64  `parquet:"share,optional"`
		List  []float64 `parquet:"list,list"`
	}
	file := s.run("sql", "--format", "parquet", "SELECT text, count() AS n, nullIf(n / 4, 0.25) AS share, [0.5, toFloat64(n)] AS list FROM entities WHERE text IN ('Rome', 'عمان') GROUP BY text ORDER BY text")
	rows, err := parquet.Read[row](strings.NewReader(file), int64(len(file)))
	testenv.Must(t, err)
	if got, _ := json.Marshal(rows); string(got) != `[{"Text":"Rome","N":1,"Share":null,"List":[0.5,1]},{"Text":"عمان","N":2,"Share":0.5,"List":[0.5,2]}]` {
		t.Errorf("the rows are %s", got)
	}
}

func TestEveryCommandHasAnExampleAndCompletes(t *testing.T) {
	s := emptySite(t)
	seen := 0
	var visit func(path ...string)
	visit = func(path ...string) {
		help := s.run(append(path, "--help")...)
		seen++
		if _, example, _ := strings.Cut(help, "Examples:"); !strings.Contains(example, strings.Join(append([]string{"caravan"}, path...), " ")) {
			t.Errorf("%q has no example", path)
		}
		for _, line := range regexp.MustCompile(`(?m)^  ([a-z][a-z-]+) +[A-Z]`).FindAllStringSubmatch(help, -1) {
			if name := line[1]; name != "help" {
				visit(append(path[:len(path):len(path)], name)...)
			}
		}
	}
	if visit(); seen < 30 {
		t.Errorf("only %d commands", seen)
	}
	s.says("parquet", "__complete", "sql", "--format", "")
	s.says("#compdef caravan", "completion", "zsh")
	s.says(fmt.Sprint("(schema ", clickhouse.Schema()), "version")
}
