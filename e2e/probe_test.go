package e2e

import (
	"fmt"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"caravan/internal/testenv"
)

func TestPlantedGap(t *testing.T) {
	s := loaded(t)
	planted := map[string]string{"بيروت": "«بيروت»،", "عمان": "في وعمان", "روما": "الروما", "Oman": "Woman", "Paris": " PARIS.\n"}
	server := newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		if text, ok := planted[entity]; ok {
			entity = text
		}
		reply(w, entity)
	})
	s.says("20 of 20 prompts answered", server.probe("--task", "qa")...)
	if server.total() != 18 || server.last["temperature"] != 0.0 {
		t.Errorf("%d calls for 18 distinct prompts; the last: %v", server.total(), server.last)
	}
	s.expect("SELECT DISTINCT reply FROM qa_results WHERE text = 'Paris'", ` PARIS.\n`)
	const gap = "SELECT lang, score, n, round(accuracy), reference_n, reference_accuracy, round(gap) FROM qa_gap WHERE n = 6 ORDER BY ALL"
	gaps := []string{
		"ar | contains | 6 | 100 | 4 | 100 | 0", "ar | exact | 6 | 33 | 4 | 50 | 17", "ar | lenient | 6 | 33 | 4 | 100 | 67",
		"en | contains | 6 | 67 | 4 | 100 | 33", "en | exact | 6 | 67 | 4 | 100 | 33", "en | lenient | 6 | 67 | 4 | 100 | 33",
	}
	s.expect(gap, gaps...)

	const bins = `(SELECT 'word' AS rule, * FROM by_frequency(score = 'exact', rule = 'word', normalization = 'none')
		UNION ALL SELECT 'substring', * FROM by_frequency(score = 'exact', rule = 'substring', normalization = 'none'))`
	s.expect("SELECT count() FROM "+bins, "0")
	s.run(countEnglish(s.write("c.txt", strings.Repeat("Beirut ", 999)+strings.Repeat("Oman Parisian ", 1000)+strings.Repeat("Rome\n", 10_000_000)))...)
	s.expect("SELECT rule, culture, bin, entities, n, value FROM "+bins+" ORDER BY ALL",
		"substring | Arab | -1 | 1 | 2 | 100", "substring | Arab | 2 | 1 | 2 | 100", "substring | Arab | 3 | 1 | 2 | 0",
		"substring | Western | 3 | 1 | 2 | 100", "substring | Western | 6 | 1 | 2 | 100",
		"word | Arab | -1 | 1 | 2 | 100", "word | Arab | 2 | 1 | 2 | 100", "word | Arab | 3 | 1 | 2 | 0",
		"word | Western | -1 | 1 | 2 | 100", "word | Western | 6 | 1 | 2 | 100")

	t.Log("a repeat writes nothing, and neither it nor a sample within it calls the model or changes a number")
	before := s.writes()
	if s.run(server.probe()...); s.writes() != before {
		t.Error("a repeat wrote to the store")
	}
	s.says("8 of 8 prompts answered", server.probe("--sample", "1")...)
	if s.expect(gap, gaps...); server.total() != 18 {
		t.Errorf("%d calls", server.total())
	}
	s.expect("SELECT count(), countIf(culture = 'Foreign') FROM qa_results", "20 | 0")

	t.Log("the name stays bound")
	s.fails(`has answers from one, and this is two`, newScripted(t, "two", echo).probe()...)
	s.write("caravan.yaml", "models: [{name: m, max_tokens: 5}]")
	s.fails("has answers under the settings", server.probe()...)
}

func TestFailuresAreNotWrongAnswers(t *testing.T) {
	s := loaded(t)
	s.setenv("CARAVAN_API_KEY=the-secret")
	var mended atomic.Bool
	server := newScripted(t, "one", func(w http.ResponseWriter, r *http.Request, entity string, call int) {
		switch {
		case r.Header.Get("Authorization") != "Bearer the-secret":
			refuse(w, 401, "no")
		case mended.Load():
			reply(w, entity)
		case entity == "Paris":
			refuse(w, 400, "too long for "+r.Header.Get("Authorization"))
		case entity == "Rome":
			refuse(w, 500, "always")
		case entity == "Oman":
			reply(w, nil)
		case call == 1:
			refuse(w, 429, "later")
		case call == 2:
			panic(http.ErrAbortHandler)
		default:
			reply(w, entity)
		}
	})
	s.fails("6 prompts failed", server.probe()...)
	s.expect("SELECT DISTINCT text, substring(error, 1, 35) FROM failed_prompts ORDER BY text",
		"Oman | the reply has no content; for a rea", "Paris | HTTP 400: too long for Bearer [key]", "Rome | HTTP 500: always (8 tries)")
	s.expect("SELECT n, accuracy, reference_n, gap, unanswered FROM qa_gap WHERE lang = 'en' AND score = 'exact'", `4 | 100 | 0 | \N | 6`)
	s.says("--retry-failed", "status")

	mended.Store(true)
	calls := server.total()
	s.fails("6 prompts failed", server.probe()...)
	if s.says("20 of 20 prompts answered", server.probe("--retry-failed")...); server.total() != calls+6 {
		t.Errorf("%d more calls", server.total()-calls)
	}
	s.expect("SELECT count(), sum(exact), (SELECT count() FROM failed_prompts) FROM qa_results", "20 | 20 | 0")
}

func TestServersThatCannotAnswer(t *testing.T) {
	s := loaded(t)
	before := s.writes()
	gone := newScripted(t, "one", echo)
	gone.Close()
	s.fails("cannot reach the model server at "+gone.base, gone.probe()...)
	s.fails("must look like", "probe", "--model", "m", "--url", "localhost:8000")
	s.fails("--task takes", gone.probe("--task", "quiz")...)
	s.says("20 prompts", gone.probe("--dry-run")...)
	if s.writes() != before {
		t.Error("the store changed")
	}
	s.setenv("CARAVAN_PATIENCE=1s")
	for status, want := range map[int]string{404: "HTTP 404", 429: "insufficient_quota", 503: "has not answered for 1s"} {
		server := newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, _ string, _ int) { refuse(w, status, want) })
		s.fails(want, server.probe()...)
	}
	s.expect("SELECT count() FROM answers", "0")
}

func TestInterruptedProbeLosesNothing(t *testing.T) {
	s := loaded(t)
	var stall atomic.Bool
	stall.Store(true)
	server := newScripted(t, "one", func(w http.ResponseWriter, r *http.Request, entity string, _ int) {
		if entity == "Paris" && stall.Load() {
			<-r.Context().Done()
		}
		reply(w, entity)
	})
	probe := s.start(server.probe()...)
	s.until("all are asked", func() bool { return server.total() == 18 })
	if status := probe.signal(syscall.SIGINT); status != 130 {
		t.Errorf("exit status %d", status)
	}
	stall.Store(false)
	if s.says("20 of 20 prompts answered (18 before", server.probe()...); server.total() != 20 {
		t.Errorf("%d calls", server.total())
	}
}

func TestStatusGivesOneCommandForAProbeThatFailedAndWasInterrupted(t *testing.T) {
	s := loaded(t)
	var mended atomic.Bool
	server := newScripted(t, "one", func(w http.ResponseWriter, r *http.Request, entity string, _ int) {
		switch {
		case mended.Load():
		case entity == "Rome":
			refuse(w, 400, "no")
			return
		case entity == "Paris":
			<-r.Context().Done()
		}
		reply(w, entity)
	})
	probe := s.start(server.probe()...)
	s.until("all are asked", func() bool { return server.total() == 18 })
	probe.signal(syscall.SIGINT)
	mended.Store(true)
	if _, offered, _ := strings.Cut(s.run("status"), "To go on:"); !strings.Contains(offered, "--retry-failed") {
		t.Errorf("the command that goes on would leave the failures: %q", offered)
	}
	s.says("20 of 20 prompts answered", server.probe("--retry-failed")...)
}

func TestDeclaredStudy(t *testing.T) {
	s := newSite(t)
	server := newScripted(t, "one", echo)
	s.write("study/cities/entities.csv", entities)
	s.write("study/cities/contexts.csv", contexts)
	s.write("study/text/a.txt", "PARIS")
	s.write("study/caravan.yaml", fmt.Sprintf(`
benchmark: {path: cities}
corpora:
  - {name: c, lang: en, sources: text, fold: true}
models:
  - name: mine
    served_as: m
    url: %s
    sample: 1
    languages: [ar]
    templates: {ar: "استخرج: {text}"}
    extra_body: {chat_template_kwargs: {enable_thinking: false}}
`, server.base))
	s.says("4 of 4 prompts", "run", "study/caravan.yaml")
	s.expect(paris, "1")
	if got := fmt.Sprint(server.last); !strings.Contains(got, "content:استخرج: ") || !strings.Contains(got, "enable_thinking:false") || server.last["model"] != "m" {
		t.Errorf("the request: %s", got)
	}
	before := s.writes()
	if s.run("run", "study/caravan.yaml"); s.writes() != before || server.total() != 4 {
		t.Error("a second run did something")
	}
}

const smallModel = "HuggingFaceTB/SmolLM2-135M-Instruct"

func TestDemoWithARealModel(t *testing.T) {
	testenv.Long(t)
	s := embeddedSite(t)
	s.patience = 6 * giveUp // The model shares its core with other tests.
	s.run("setup")
	demo := s.start("demo", "--model", smallModel)
	s.until("the model is up", func() bool { return strings.Contains(demo.errOut.String(), "the model is up") || !demo.running() })
	children, err := exec.Command(testenv.Program(t, "pgrep"), "-P", strconv.Itoa(demo.cmd.Process.Pid)).Output()
	if demo.signal(syscall.SIGKILL); err != nil || len(strings.Fields(string(children))) != 3 {
		t.Fatalf("the demo should run ClickHouse, the broker and the model: %q, %v\n%s", children, err, &demo.errOut)
	}
	for child := range strings.FieldsSeq(string(children)) {
		pid, _ := strconv.Atoi(child)
		s.until("a child has exited", func() bool { return !alive(pid) })
	}

	output := s.run("demo", "--model", smallModel)
	for _, want := range []string{"192 of 192 prompts", "By QA accuracy, SmolLM2", "caravan ui", "infill: 192 of 192", "tokens: 192 of 192", "demo-report.html", "illustration", "The model replied: ", "only Arab entities fit", "caravan load"} {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
	// Even the smallest model finds most English entities.
	s.expect("SELECT count(), avgIf(contains, lang = 'en') > 0.5 FROM qa_results", "192 | 1")
	s.expect("SELECT precision, libraries LIKE 'torch %', (SELECT count() > 50 FROM passages) FROM model_bindings FINAL", "float32 | 1 | 1")
	s.fails("has answers in float32, not bfloat16", "probe", "--model", smallModel, "--precision", "bfloat16")
	s.run("probe", "--model", "half", "--served-as", smallModel, "--precision", "bfloat16", "--task", "tokens", "--sample", "1")
	s.expect("SELECT precision FROM model_bindings FINAL WHERE model = 'half'", "bfloat16")
	s.setenv("CARAVAN_PYTHON=none", "CARAVAN_CACHE="+t.TempDir(), "CARAVAN_CLICKHOUSE_ENGINE="+s.engine())
	s.says("(192 before this run)", "demo", "--model", smallModel)
}
