package bundle

import (
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/services"
	"caravan/internal/testenv"
	testservices "caravan/internal/testenv/services"
)

func TestMain(m *testing.M) { testservices.Main(m) }

// study is a test's own store.
type study struct {
	*testing.T
	*services.Services
}

func newStudy(t *testing.T) study {
	testenv.Slow(t)
	s := study{t, services.New(testservices.Settings(t, testservices.Database(t)))}
	t.Cleanup(s.Close)
	testenv.Must(t, s.OpenStore(t.Context()))
	return s
}

func (s study) rows(query string) string {
	s.Helper()
	return testservices.Rows(s, s.Store, query)
}

func (s study) expect(query, want string) {
	s.Helper()
	if got := s.rows(query); got != want {
		s.Errorf("%s\ngot:\n%.2000s\nwant:\n%.2000s", query, got, want)
	}
}

func (s study) records() string {
	versions, err := s.Store.Versions(s.Context())
	testenv.Must(s, err)
	return versions.OfRecords()
}

func (s study) take(dir string) {
	s.Helper()
	_, err := Import(s.Context(), s.Services, dir)
	testenv.Must(s, err)
}

func (s study) refuses(dir, want string) {
	s.Helper()
	before := s.records()
	if _, err := Import(s.Context(), s.Services, dir); err == nil || !strings.Contains(err.Error(), want) || s.records() != before {
		s.Errorf("got %v, want %q and no write", err, want)
	}
}

// saved unpacks the first bundle of format 1, which is of the saved store of storage format 2. It is never written again.
func saved(t *testing.T) string {
	dir := t.TempDir()
	file, err := os.Open("testdata/format-1.tar.zst")
	testenv.Must(t, err)
	defer file.Close()
	archive, err := zstd.NewReader(file)
	testenv.Must(t, err)
	defer archive.Close()
	untar := exec.Command("tar", "-xf", "-", "-C", dir)
	untar.Stdin = archive
	testenv.Must(t, untar.Run())
	return dir
}

func readRecords(t *testing.T, dir, table string) string {
	in, err := recordsOf(os.DirFS(dir), Contents{}).Open(table)
	testenv.Must(t, err)
	defer in.Close()
	text, err := io.ReadAll(in)
	testenv.Must(t, err)
	return string(text)
}

// changed returns the saved bundle with some text replaced in each of some tables, and with checksums that match.
func changed(t *testing.T, old, with string, tables ...string) string {
	dir := saved(t)
	for _, table := range tables {
		text := readRecords(t, dir, table)
		if !strings.Contains(text, old) {
			t.Fatalf("%s has no %s", table, old)
		}
		testenv.Write(t, dir, recordsFile(table), testenv.Zstd(t, strings.ReplaceAll(text, old, with)))
	}
	testenv.Must(t, os.Remove(filepath.Join(dir, checksumFile)))
	testenv.Must(t, writeChecksums(dir))
	return dir
}

func TestTheSavedBundleOpensWhole(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.take(saved(t))
	before := s.records()
	if s.take(saved(t)); s.records() != before {
		t.Error("importing it again wrote to the store")
	}
	testenv.Must(t, s.Refresh(t.Context()))
	recorded, err := os.ReadFile(filepath.Join(testenv.Root(), "e2e", "testdata", "format-2", "contents.tsv"))
	testenv.Must(t, err)
	// The first four have paths or errors, which a bundle leaves out. The others have changed since, as the changelog says.
	differs := regexp.MustCompile(`FROM (manifest|passages|sampled_sentences|failed_prompts|tasks|scores|task_results|treated_results)\b`)
	for line := range strings.Lines(string(recorded)) {
		if query, want, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t"); !differs.MatchString(query) {
			s.expect(query, want)
		}
	}
	s.expect("SELECT (SELECT count() FROM failed_prompts), (SELECT count() FROM prompts WHERE prompt != ''), (SELECT count() > 0 FROM passages)", "1 | 80 | 1")
}

func TestBadBundlesAreRefusedBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	edited := func(name, old, with string) string {
		dir := saved(t)
		text, err := os.ReadFile(filepath.Join(dir, name))
		testenv.Must(t, err)
		testenv.Write(t, dir, name, strings.Replace(string(text), old, with, 1))
		return dir
	}
	s.refuses(t.TempDir(), "not a bundle")
	s.refuses(edited(contentsFile, `"format": 1`, `"format": 2`), "newer caravan")
	s.refuses(edited(contentsFile, `"schema": 27`, `"schema": 9999`), "newer caravan")
	s.refuses(edited("data/findings.parquet", "PAR1", "PAR2"), `"data/findings.parquet" does not have its checksum`)
	s.refuses(edited(checksumFile, "index.html", "../index.html"), "damaged")
	s.refuses(changed(t, `"model":"m"`, `"model":"m","new":1`, "answers"), "answers cannot be read")
	s.refuses(changed(t, `"task":"again","file":"`, `"task":"again","file":"variants: [\n`, "task_rows"), `task "again" is refused`)
	s.refuses(changed(t, "caravan_exact(reply, answer)", "reply = file('secret')", "task_rows"), "cannot call file")

	s.take(saved(t))
	s.refuses(changed(t, `"reply":"Paris"`, `"reply":"Rome"`, "answers"), "a reply of the model")
	s.refuses(changed(t, `"root":"one"`, `"root":"another"`, "model_bindings"), `the name "m" stands for`)
	s.refuses(changed(t, `"reference_culture":"Western"`, `"reference_culture":""`, "benchmark_loads"), "of the benchmark")
	s.refuses(changed(t, `"shard_digest":"`, `"shard_digest":"0`, "corpus_totals"), "the counts of the corpus")
	s.refuses(changed(t, "again.", "once more.", "task_rows"), `the file of the task "again"`)
}

func TestModelsArePooled(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.take(changed(t, `"model":"m"`, `"model":"mine"`, "answers", "subscriptions", "model_bindings", "reply_origins"))
	s.take(saved(t))
	s.expect("SELECT model, count(), sum(answered) FROM probes WHERE model IN ('m', 'mine') GROUP BY model ORDER BY model", "m | 3 | 50\nmine | 3 | 50")

	t.Log("a reply replaces a failure, and never the other way round")
	s.take(changed(t, `"error":"it failed in the store that this was exported from"`, `"error":""`, "answers"))
	s.take(changed(t, `"error":""`, `"error":"it failed"`, "answers"))
	s.expect("SELECT count() FROM failed_prompts", "0")
}

func TestEveryTableOfRecordsIsBundledOrLocal(t *testing.T) {
	t.Parallel()
	newStudy(t).expect(`SELECT name FROM system.tables WHERE database = currentDatabase() AND engine != 'View' AND NOT startsWith(name, 'derived_')
		AND name NOT IN `+clickhouse.Literals(clickhouse.BundledTables())+` ORDER BY name`,
		"block_counts\nbuilds\ncorpus_generations\ncountry_names\ndefinitions\ndrops\nlock\nrefreshes\nrejections\nreplies\nschema_migrations\nshard_readings")
}

func TestExport(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.take(changed(t, `"model":"small"`, `"model":"/home/hidden/small"`, "answers", "subscriptions"))
	for _, statement := range []string{
		`INSERT INTO model_bindings (model, served_as, root, url, decoding) VALUES ('/home/hidden/small', '/home/hidden/small', '/hidden/weights', 'http://hidden:8000/v1',
			'{"templates":{"en":"/no_think {text}"},"extra_body":{"api_key":"hidden","lora_path":"/hidden/lora","top_k":1}}')`,
		"INSERT INTO finetune_rows (folder, base, data, recipe) VALUES ('/hidden/ner/seed-1', '/hidden/base', '/hidden/my data/a.conll, /hidden/b.conll', '{\"base\":\"/hidden/base\"}')",
		"INSERT INTO source_events SELECT * REPLACE ('/hidden/gone.txt' AS source, 'failed' AS event, 'open /hidden/gone.txt' AS error) FROM source_events WHERE benchmark = 'cities' LIMIT 1",
		"INSERT INTO answers SELECT * REPLACE ('http://hidden:8000 refuses' AS error, now64(9) AS stored_at) FROM (SELECT * FROM answers WHERE error != '')",
		"ALTER TABLE shard_passages UPDATE before = 'hidden' WHERE true SETTINGS mutations_sync = 1",
	} {
		testservices.Column(t, s.Store, statement)
	}
	testenv.Must(t, s.Refresh(t.Context()))
	const findings = "SELECT * REPLACE (basename(model) AS model, basename(against) AS against) APPLY (x -> left(toString(x), 12)) FROM findings ORDER BY ALL"
	want, reports := s.rows(findings), 0
	dir := filepath.Join(t.TempDir(), "a {bundle}*")
	_, err := Export(t.Context(), s.Services, dir, false, func(_ context.Context, store *clickhouse.Store, _ clickhouse.BenchmarkInfo, _ config.ReportSettings) error {
		if got := testservices.Rows(t, store, findings); got != want || !strings.Contains(got, "small") {
			t.Errorf("the findings were\n%s\nand are\n%s", want, got)
		}
		reports++
		return nil
	})
	testenv.Must(t, err)
	if passages, _ := fs.Glob(os.DirFS(dir), "data/*passages*"); reports != 2 || passages != nil {
		t.Errorf("it has %d reports, and %s", reports, passages)
	}
	for _, table := range clickhouse.BundledTables() {
		if text := readRecords(t, dir, table); strings.Contains(text, "hidden") {
			t.Errorf("%s gives away %s", table, regexp.MustCompile(`.{0,40}hidden.{0,20}`).FindString(text))
		}
	}
	if kept, _ := json.Marshal(`"/no_think {text}"},"extra_body":{"api_key":"left out","lora_path":"left out","top_k":1}}`); !strings.Contains(readRecords(t, dir, "model_bindings"), string(kept[1:])) {
		t.Errorf("the settings are %s", readRecords(t, dir, "model_bindings"))
	}

	t.Log("the store that it came from has it all, under the names with paths")
	before := s.records()
	if s.take(dir); s.records() != before {
		t.Error("importing it wrote to the store")
	}
	if _, err := Export(t.Context(), s.Services, dir, false, nil); err == nil || !strings.Contains(err.Error(), "is not empty") {
		t.Errorf("exporting over it gives %v", err)
	}
}
