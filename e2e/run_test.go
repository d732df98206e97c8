package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

func TestRunPricesAndDoesOnlyWhatIsMissing(t *testing.T) {
	s, server := emptySite(t), newScripted(t, "one", echo)
	s.write("cities/entities.csv", entities)
	s.write("cities/contexts.csv", contexts)
	s.write("words.csv", "word,pos\nروما,verb\n")
	s.write("news/1.txt", "Paris\n")
	study := `
benchmark: {path: cities}
lexicons: [{path: words.csv}]
corpora: [{name: c, lang: en, sources: news}]
report: {out: out.html}
models:
  - {name: m, url: "` + server.base + `", size: 7B, sample: 1}
`
	s.write("caravan.yaml", study)
	s.says("about 6 B to read, and at most 8 prompts", "run", "--dry-run")
	s.write("passes.yaml", "benchmark: {path: passes}\nmodels: [{name: here, tasks: [infill, qa], sample: all, languages: en}]")
	s.write("passes/entities.csv", entities)
	s.write("passes/contexts.csv", strings.ReplaceAll(contexts, "qa,locations,ز", "cultural,locations,ز"))
	s.has("the passes", s.run("run", "--dry-run", "passes.yaml"), "1 and at most 5 short; 2 in all if it is masked", "5 and at most 145 short")
	if _, err := os.Stat(s.data); err == nil || server.total() > 0 {
		t.Error("a dry run did something")
	}
	s.useSharedClickHouse()
	s.says("The report is in", "run")
	s.says("about 0 B to read, and at most 0 prompts", "run", "--dry-run")
	s.expect("SELECT DISTINCT text FROM entity_polysemy WHERE polysemous", "روما")

	t.Log("a part that fails holds up neither the others nor the report")
	s.write("news/2.txt", "Paris, Rome\n")
	s.write("caravan.yaml", strings.Replace(study, "sample: 1", "sample: all", 1))
	s.says("about 12 B to read, and at most 20 prompts", "run", "--dry-run")
	testenv.Must(t, os.Remove(filepath.Join(s.dir, "words.csv")))
	testenv.Must(t, os.Remove(filepath.Join(s.dir, "out.html")))
	s.fails("words.csv", "run")
	s.expect(paris, "2")
	s.expect("SELECT count() FROM qa_results", "20")
	s.has("the report", s.read("out.html"), "Paris")
}

func TestThePapersStudyCanBePriced(t *testing.T) {
	s := emptySite(t)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "1000") }))
	defer hub.Close()
	s.setenv("HF_ENDPOINT="+hub.URL, "CARAVAN_BENCHMARK_PATH="+testenv.Shared(t, "camel2"))
	s.has("the price", s.run("run", "--dry-run", filepath.Join(testenv.Root(), "examples", "paper.yaml")),
		"11,264 of 11,264", "about 12 TB to read", "50 fine-tunings", "Still to be supplied")
}

func TestTheManualsChartValuesRender(t *testing.T) {
	s := emptySite(t)
	_, values, _ := strings.Cut(s.read(filepath.Join(testenv.Root(), "docs", "deployment.md")), "```yaml\n")
	values, _, _ = strings.Cut(values, "```")
	r := &release{site: s, manifests: s.renderChart(s.write("values.yaml", values))}
	if jobs, workers := r.find("Job", "lab-"), r.find("Deployment", "lab-qwen"); len(jobs) != 5 || len(workers) != 1 {
		t.Errorf("%d jobs and %d model deployments", len(jobs), len(workers))
	}
}
