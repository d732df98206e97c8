package probing_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"caravan/internal/batch"
	"caravan/internal/config"
	"caravan/internal/loading"
	"caravan/internal/probing"
	"caravan/internal/services"
	"caravan/internal/testenv"
)

func TestBatchJobs(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	l := newLab(t)
	l.load("towns", towns)
	l.run("a job gives the rows that a probe does", testSameRows)
	l.run("results in parts, twice and with errors", testUntidyResults)
	l.run("results of another model or set", testForeignResults)
	l.run("a model that thinks gets room in the second round", testThinkingInBatches)
	l.run("a job that was killed goes on", testResumedJob)
}

func (l *lab) batchOut(spec config.ModelSpec, kind string) (string, probing.Written) {
	l.Helper()
	s := services.New(l.settings)
	defer s.Close()
	path := filepath.Join(l.TempDir(), "requests.jsonl")
	written, err := probing.BatchOut(l.Context(), s, spec, kind, &batch.Writer{Path: path, Limits: batch.OpenAI})
	testenv.Must(l, err)
	return path, written
}

// runBatch returns the lines of the results, in order of custom_id.
func (l *lab) runBatch(server *talker, requests, results string) []string {
	l.Helper()
	_, err := probing.RunBatch(l.Context(), services.New(l.settings), server.as("any"), requests, results)
	testenv.Must(l, err)
	text, err := os.ReadFile(results)
	testenv.Must(l, err)
	return slices.Sorted(strings.Lines(string(text)))
}

// job runs the requests that a model lacks. The first result is that of the line which opens the file.
func (l *lab) job(server *talker, spec config.ModelSpec, kind string) []string {
	l.Helper()
	requests, _ := l.batchOut(spec, kind)
	return l.runBatch(server, requests, requests+".out")
}

func (l *lab) batchIn(spec config.ModelSpec, results ...string) error {
	s := services.New(l.settings)
	defer s.Close()
	file := testenv.Write(l, l.TempDir(), "results.jsonl", strings.Join(results, ""))
	return probing.BatchIn(l.Context(), s, spec, "", []string{file}, func(probing.Summary) {})
}

func (l *lab) fails(err error, want string) {
	l.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		l.Errorf("got %v, want %q", err, want)
	}
}

// asOpenAI gives a result as a service does that is not caravan.
func asOpenAI(result, model string) string {
	result, _, _ = strings.Cut(result, `,"caravan":`)
	return strings.Replace(result, `"body":{`, fmt.Sprintf(`"body":{"model":%q,`, model), 1) + "}\n"
}

const progress = "SELECT answered, failed, pending FROM probes WHERE model = '%s'"

func testSameRows(l *lab) {
	s := services.New(l.settings)
	defer s.Close()
	_, err := loading.LoadLexicon(l.Context(), s, config.LexiconSpec{Lang: "en", Path: testenv.Write(l, l.dir, "words.csv", "word,pos\ntown,NOUN\n")})
	testenv.Must(l, err)
	server := l.newTalker(copies)
	specOf := func(name string) config.ModelSpec {
		spec := server.as(name, "qa", "country_choice")
		spec.Treatments, spec.Languages = []string{"twin"}, []string{"en"}
		return spec
	}
	l.mustProbe(specOf("called"))
	server.asked()
	for name, kind := range map[string]string{"chat": "", "own": "causal"} {
		if l.batchOut(specOf(name), kind); len(server.asked()) > 0 {
			l.Error("writing the requests called the server")
		}
		testenv.Must(l, l.batchIn(specOf(name), l.job(server, specOf(name), kind)...))
		server.asked()
		if _, again := l.batchOut(specOf(name), kind); len(again.Files) > 0 {
			l.Errorf("%s still has %d requests", name, again.Requests)
		}
	}
	l.expect("INSERT INTO answers (model, prompt_set, task, reply) VALUES ('ranker', 'earlier', 'country_choice', '{\"method\": \"likelihood\"}')")
	l.fails(l.batchIn(specOf("ranker"), l.job(server, specOf("ranker"), "causal")...), "in words, and others by likelihood")
	l.expect(`SELECT count() >= 6, min(models) FROM (SELECT * EXCEPT model, count() AS models FROM prompts WHERE model IN ('called', 'chat', 'own') GROUP BY ALL)`, "1 | 3")
	l.expect("SELECT prompt, reply FROM prompts WHERE model = 'chat' AND task = 'qa' AND text = 'Rome'",
		"Extract the location mentioned in the following English text:\nText: I saw <Rome> yesterday\nReply only with the name of the location mentioned. | Rome")
}

func testUntidyResults(l *lab) {
	server := l.newTalker(copies)
	spec := server.as("gpt-4o")
	results := l.job(server, spec, "")
	for i := range results {
		results[i] = asOpenAI(results[i], "gpt-4o-2024-08-06")
	}
	expired := func(result string) string {
		id, _, _ := strings.Cut(result, `"response"`)
		return id + `"response":null,"error":{"code":"batch_expired","message":"it ran out of time"}}` + "\n"
	}
	l.fails(l.batchIn(spec, results[2], expired(results[2]), expired(results[1]), results[1], expired(results[3]), results[1]), "1 prompt failed")
	l.expect(fmt.Sprintf(progress, "gpt-4o"), "2 | 1 | 1")
	if _, again := l.batchOut(spec, ""); again.Requests != 2 {
		l.Errorf("%d requests are left, not the failed one and the missing one", again.Requests)
	}
	testenv.Must(l, l.batchIn(spec, results...))
	testenv.Must(l, l.batchIn(spec, expired(results[1])))
	l.expect(fmt.Sprintf(exact, "gpt-4o"), "4 | 4 | 0")
}

func testForeignResults(l *lab) {
	server := l.newTalker(copies)
	spec := server.as("gpt-5")
	results := l.job(server, spec, "")
	limited, other := spec, spec
	limited.MaxTokens, other.Languages = 5, []string{"en"}
	l.fails(l.batchIn(server.as("gpt-6"), results...), "not written for the model")
	l.fails(l.batchIn(limited, results...), "with these settings")
	l.fails(l.batchIn(other, results...), "which this selection does not draw")
	l.fails(l.batchIn(spec, asOpenAI(results[1], "gpt-5"), asOpenAI(results[2], "gpt-5-mini")), `is from "gpt-5-mini"`)
	l.fails(l.batchIn(spec, asOpenAI(results[1], "gpt-5-2025-08-07"), asOpenAI(results[2], "gpt-5-2026-01-01")), "some results are from")
	l.expect("SELECT (SELECT count() FROM answers WHERE model IN ('gpt-5', 'gpt-6')) + (SELECT count() FROM model_bindings WHERE model IN ('gpt-5', 'gpt-6'))", "0")

	testenv.Must(l, l.batchIn(spec, asOpenAI(results[1], "gpt-5-2025-08-07")))
	l.fails(l.batchIn(spec, asOpenAI(results[2], "gpt-5-2026-01-01")), "has answers from")
	l.expect(fmt.Sprintf(progress, "gpt-5"), "1 | 0 | 3")
}

func testThinkingInBatches(l *lab) {
	// Its template opens the thinking, so a reply that is cut off does not show it.
	server := l.newTalker(func(entity string) string { return strings.Repeat("hm ", 100) + "</think>" + entity })
	spec := server.as("thinker")
	results := l.job(server, spec, "")
	testenv.Must(l, l.batchIn(spec, results[1:]...))
	testenv.Must(l, l.batchIn(spec, results...))
	l.expect("SELECT count() FROM answers WHERE model = 'thinker'", "0")
	testenv.Must(l, l.batchIn(spec, append(results, l.job(server, spec, "")...)...))
	l.expect(fmt.Sprintf(exact, "thinker"), "4 | 4 | 0")

	l.Log("one that is only wordy is cut off, as in a probe")
	server = l.newTalker(func(entity string) string { return entity + strings.Repeat(" and so on", 50) })
	testenv.Must(l, l.batchIn(server.as("wordy"), l.job(server, server.as("wordy"), "")...))
	l.expect(fmt.Sprintf(exact, "wordy"), "4 | 0 | 4")
}

func testResumedJob(l *lab) {
	server := l.newTalker(copies)
	requests, _ := l.batchOut(server.as("resumed"), "")
	whole := l.runBatch(server, requests, requests+".out")
	server.asked()
	killed := testenv.Write(l, l.TempDir(), "killed.jsonl", whole[0]+whole[1]+whole[2][:50])
	if got, calls := l.runBatch(server, requests, killed), len(server.asked()); !slices.Equal(got, whole) || calls != 3 {
		l.Errorf("%d calls gave %q", calls, got)
	}
}
