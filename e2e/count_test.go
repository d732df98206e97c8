package e2e

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"caravan/internal/benchmark"
	"caravan/internal/language"
	"caravan/internal/matcher/naive"
	"caravan/internal/testenv"
	"caravan/topics"
)

func gunzip(t *testing.T, path string) string {
	file, err := os.Open(path)
	testenv.Must(t, err)
	defer file.Close()
	inflated, err := gzip.NewReader(file)
	testenv.Must(t, err)
	text, err := io.ReadAll(inflated)
	testenv.Must(t, err)
	return string(text)
}

// sharedShards returns the pattern of a language's shards. Of the six in Arabic and in English, only the long tests take more than two.
func sharedShards(t *testing.T, lang string) string {
	if !testenv.IsLong() {
		return testenv.Shared(t, "corpus", "c4-"+lang+".*-0000[01]-*")
	}
	return testenv.Shared(t, "corpus", "c4-"+lang+".*")
}

// sharedText returns the documents of a language's shards, each followed by a line feed.
func sharedText(t *testing.T, lang string) string {
	shards, err := filepath.Glob(sharedShards(t, lang))
	testenv.Must(t, err)
	var text strings.Builder
	for _, shard := range shards {
		for _, page := range pagesOf(t, gunzip(t, shard)) {
			text.WriteString(page.Text + "\n")
		}
	}
	return text.String()
}

// camel2 is read once, since that takes seconds.
var camel2 struct {
	once sync.Once
	*benchmark.Benchmark
	err error
}

func readCamel2(t *testing.T) *benchmark.Benchmark {
	dir := testenv.Shared(t, "camel2")
	camel2.once.Do(func() { camel2.Benchmark, _, camel2.err = benchmark.Load(dir, benchmark.Options{}) })
	testenv.Must(t, camel2.err)
	return camel2.Benchmark
}

func (s *site) loadCamel2() { testenv.Must(s, s.store.Benchmarks.Save(s.Context(), readCamel2(s.T))) }

// camel2Spellings returns the distinct ones that a corpus in a language is searched for.
func camel2Spellings(t *testing.T, lang string) (spellings []string) {
	b := readCamel2(t)
	for _, e := range b.Entities {
		spellings = append(spellings, e.Text[max(0, slices.Index(b.Languages, lang))])
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

// rowsOf writes the counts that are not zero as the files of reference counts have them, in order.
func rowsOf(spellings []string, normalization string, counts [][3]int, copies int) (rows []string) {
	for i, n := range counts {
		if n[0] > 0 {
			rows = append(rows, fmt.Sprintf("%s\t%s\t%d\t%d\t%d", spellings[i], normalization, n[0]*copies, n[1]*copies, n[2]*copies))
		}
	}
	slices.Sort(rows)
	return rows
}

// referenceCounts holds those of the naive counter by language and normalization, since each takes seconds.
var referenceCounts = struct {
	sync.Mutex
	rows map[[2]string]func(copies int) []string
}{rows: map[[2]string]func(int) []string{}}

func referenceRows(t *testing.T, lang, normalization string, copies int) []string {
	referenceCounts.Lock()
	defer referenceCounts.Unlock()
	key := [2]string{lang, normalization}
	if referenceCounts.rows[key] == nil {
		spellings := camel2Spellings(t, lang)
		counts := naive.New(language.Released(), normalization == "fold").Count(spellings, sharedText(t, lang))
		referenceCounts.rows[key] = func(copies int) []string { return rowsOf(spellings, normalization, counts, copies) }
	}
	return referenceCounts.rows[key](copies)
}

// The files were made by pyahocorasick from exact bytes, so they vouch for all of the naive counter but its typed forms.
func TestTheNaiveCounterGivesThePublishedCounts(t *testing.T) {
	var want []string
	for line := range strings.Lines(gunzip(t, testenv.Shared(t, "expected", "counts-fa.tsv.gz"))) {
		if strings.Contains(line, "\tnone\t") {
			want = append(want, strings.TrimSuffix(line, "\n"))
		}
	}
	slices.Sort(want)
	spellings := camel2Spellings(t, "fa")
	got := rowsOf(spellings, "none", naive.New(language.Released(), false).CountBytes(spellings, sharedText(t, "fa")), 1)
	if !slices.Equal(got, want) || len(want) < 1000 {
		t.Errorf("%d rows differ from the %d that are published", len(got), len(want))
	}
}

// matchesReference compares a corpus with the naive counter's counts of a language's shards, times copies.
func (s *site) matchesReference(corpus, lang, normalization string, copies int) {
	s.Helper()
	want := referenceRows(s.T, lang, normalization, copies)
	got := strings.Split(s.sql(fmt.Sprintf(`SELECT DISTINCT text, normalization, n_substring, n_word, n_clitic FROM entity_counts
		WHERE corpus = '%s' AND normalization = '%s' AND n_substring + n_word + n_clitic > 0`, corpus, normalization)), "\n")
	slices.Sort(got)
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			s.Fatalf("%s: got %q, want %q", corpus, got[i], want[i])
		}
	}
	if len(got) != len(want) || len(want) < 1000 {
		s.Fatalf("%s: %d spellings found, want %d", corpus, len(got), len(want))
	}
}

func TestReferenceCounts(t *testing.T) {
	s := newSite(t)
	s.says("57,487 entities and 367 contexts", "load", testenv.Shared(t, "camel2"))
	s.expect("SELECT uniqExact(entity_id), count(), (SELECT uniqExact(context_id) FROM contexts) FROM entities", "57487 | 114971 | 367")
	for _, lang := range []string{"ar", "en", "fa"} {
		for normalization, flag := range map[string]string{"none": "--fold=false", "fold": "--fold"} {
			count := []string{"count", "--corpus", lang, "--lang", lang, flag, sharedShards(t, lang)}
			s.run(count...)
			// The naive counter is slow on the two large corpora, so only the long tests check each of those both ways.
			if testenv.IsLong() || !slices.Contains([]string{"ar fold", "en none"}, lang+" "+normalization) {
				s.matchesReference(lang, lang, normalization, 1)
			}
			before := s.writes()
			if s.says(": 0 shards counted", count...); s.writes() != before {
				t.Errorf("counting %s again wrote to the store", lang)
			}
		}
	}
	s.expect("SELECT corpus, lang, count() FROM entity_counts WHERE normalization = 'none' GROUP BY ALL ORDER BY ALL", "ar | ar | 57487", "en | en | 57484", "fa | ar | 57487")
	s.expect("SELECT count() FROM block_counts", "0")
}

const (
	paris    = "SELECT n_word FROM entity_counts WHERE text = 'Paris' AND corpus = 'c'"
	coverage = "SELECT shards_done, shards_failed, shards_expected, complete FROM corpora WHERE corpus = 'c'"
)

func countEnglish(args ...string) []string {
	return append([]string{"count", "--corpus", "c", "--lang", "en"}, args...)
}

func TestManifest(t *testing.T) {
	s := loaded(t)
	one := testenv.Gzip(t, testenv.JSONLines(t, "Paris is far\nfrom Rome", "Parisian"))
	s.write("a/one.json.gz", one)
	s.write("a/two.txt", "Paris Paris\n")
	s.run(countEnglish("a")...)
	s.expect("SELECT documents, lines, words, bytes FROM corpora", "3 | 4 | 8 | 41")
	s.expect("SELECT text, n_substring, n_word FROM entity_counts WHERE culture != 'Arab' ORDER BY text", "Paris | 4 | 3", "Rome | 1 | 1", "Tokyo | 0 | 0")

	t.Log("the same bytes count once, under any path and from a pipe")
	s.run(countEnglish(s.write("copy.gz", one))...)
	s.spawn(strings.NewReader(one), binary, countEnglish("-")...).succeeds()
	s.expect(paris, "3")
	s.expect(coverage, "2 | 0 | 2 | 1")

	t.Log("a changed file replaces its counts, and a damaged one keeps them")
	s.write("a/two.txt", "Paris Rome!\n")
	s.says("1 shard counted, 1 unchanged", countEnglish("a")...)
	s.expect(paris, "2")
	s.write("a/two.txt", "Paris Paris\x00")
	s.fails("two.txt: line 1", countEnglish("a")...)
	s.expect(paris, "2")
	s.expect(coverage, "2 | 1 | 2 | 0")
	testenv.Must(t, os.Remove(filepath.Join(s.dir, "a/two.txt")))
	s.has("the output", s.run(countEnglish("a")...), "kept from an earlier count, though no longer on disk", "two.txt")
	s.run("corpus", "drop", "c", "--source", "a/two.txt")
	s.expect(paris, "1")
	s.expect(coverage, "1 | 0 | 1 | 1")

	t.Log("a spelling added later is missing, not zero, until the corpus is counted again")
	s.write("cities/entities.csv", entities+"locations,Western,,فار,far\n")
	s.run("load", "cities")
	s.expect("SELECT count(), countIf(text = 'far') FROM entity_counts", "6 | 0")
	s.run(countEnglish(s.write("three.txt", "far, far from Paris"))...)
	s.expect("SELECT n_word, corpus_complete FROM entity_counts WHERE text IN ('far', 'Paris') ORDER BY text", "1 | 0", "2 | 0")
	s.run(countEnglish("a/one.json.gz", "copy.gz")...)
	s.expect("SELECT n_word FROM entity_counts WHERE text IN ('far', 'Paris') ORDER BY text", "2", "3")

	t.Log("one name holds two languages, but not two for the same spellings")
	s.run("count", "--corpus", "c", "--lang", "ar", s.write("ar.txt", "وعمان Paris"))
	s.expect("SELECT country, n_word, n_clitic FROM entity_counts WHERE text = 'عمان' ORDER BY country", "Jordan | 0 | 1", "Oman | 0 | 1")
	s.fails("a name of its own", "count", "--corpus", "c", "--lang", "fa", "ar.txt")
	s.run("count", "--corpus", "other", "--lang", "fa", "--spelling", "en", "ar.txt")

	s.run("corpus", "drop", "c")
	s.expect("SELECT corpus, text FROM entity_counts WHERE n_word > 0", "other | Paris")
	s.expect("SELECT DISTINCT corpus FROM merge('^(shard_counts|source_events|corpus_totals)$')", "other")
	s.fails(`no corpus is named "c"`, "corpus", "drop", "c")
}

func TestBadShardsAddNothing(t *testing.T) {
	s := loaded(t)
	s.write("bad/junk.json.gz", testenv.Gzip(t, "Paris is not JSON\n"))
	s.fails("junk.json.gz: line 1: not JSON Lines", countEnglish("bad")...)
	s.expect("SELECT count() FROM entity_counts", "0")

	large := testenv.JSONLines(t, slices.Repeat([]string{strings.Repeat("Paris ", 1000)}, 1000)...) // Several blocks are out before the fault.
	packed := testenv.Gzip(t, large)
	s.write("bad/cut.json.gz", packed[:len(packed)*3/4])
	s.write("bad/line.jsonl", large+"{oops\n")
	s.write("bad/windows-1256.txt", strings.Repeat("\xc8\xed\xd1\xe6\xca ", 100))
	s.write("bad/good.jsonl", testenv.JSONLines(t, "Paris"))
	s.fails("4 shards failed", countEnglish("bad")...)
	s.expect(paris, "1")
	s.expect(coverage, "1 | 4 | 5 | 0")
	s.expect(`SELECT basename(source), extract(error, 'cut short|line 1001|not UTF-8|line 1: not JSON') FROM manifest WHERE status = 'failed' ORDER BY source`,
		"cut.json.gz | cut short", "junk.json.gz | line 1: not JSON", "line.jsonl | line 1001", "windows-1256.txt | not UTF-8")
	s.says("line 1001", "status")

	s.write("bad/cut.json.gz", packed)
	s.says("1 bad line skipped", countEnglish("--skip-bad-lines", "bad/line.jsonl", "bad/cut.json.gz")...)
	s.expect(paris, "2000001")
	s.expect(coverage, "3 | 2 | 5 | 0")
}

func TestOneHugeLine(t *testing.T) {
	s := loaded(t)
	s.write("a.jsonl", testenv.JSONLines(t, strings.Repeat("وبِبيروت ", 500_000)))
	s.run("count", "--corpus", "c", "--lang", "ar", "a.jsonl")
	s.run("count", "--corpus", "c", "--lang", "ar", "--fold", "a.jsonl")
	s.expect("SELECT normalization, n_substring, n_word, n_clitic, corpus_words FROM entity_counts WHERE text = 'بيروت' ORDER BY ALL",
		"fold | 500000 | 0 | 500000 | 500000", "none | 500000 | 0 | 0 | 500000")
}

func TestPartOfAPublicCorpusBySeveralProducers(t *testing.T) {
	s := loaded(t)
	var downloads atomic.Int64
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		downloads.Add(1)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(testenv.Gzip(t, testenv.JSONLines(t, "Paris "+r.URL.Path))))
	}))
	defer hub.Close()
	s.setenv("HF_ENDPOINT=" + hub.URL)
	s.says("covers 1 of 11,264 shards", countEnglish("--shards", "0", "mc4:en")...)
	var producers []*process
	for part := range 3 {
		producers = append(producers, s.start(countEnglish("--shards", "0-29", "--part", fmt.Sprint(part+1, "/3"), "mc4:en")...))
	}
	for _, p := range producers {
		p.succeeds()
	}
	s.expect(paris, "30")
	s.expect(coverage, "30 | 0 | 11264 | 0")
	if downloads.Load() != 30 {
		t.Errorf("%d downloads", downloads.Load())
	}
	s.says("covers 1 of 1,024 shards", "count", "--corpus", "local", "--lang", "en", s.write("c4-en.tfrecord-00000-of-01024.json", testenv.JSONLines(t, "x")))
}

func TestJunkAndLateRecordsChangeNothing(t *testing.T) {
	s := loaded(t)
	cluster := s.cluster()
	_, err := cluster.Ensure(t.Context(), cluster.Blocks())
	testenv.Must(t, err)
	client, err := cluster.Producer(kgo.DefaultProduceTopic(cluster.Blocks().Name), kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.ConsumeTopics(cluster.Blocks().Name))
	testenv.Must(t, err)
	defer client.Close()
	send := func(values ...[]byte) {
		for partition := range int32(16) {
			for _, value := range values {
				testenv.Must(t, client.ProduceSync(t.Context(), &kgo.Record{Partition: partition, Value: value}).FirstErr())
			}
		}
	}

	s.write("a.txt", strings.Repeat("Paris\n", 1<<20))
	count := s.start(countEnglish("--workers", "0", "a.txt")...)
	block := client.PollRecords(t.Context(), 1).Records()[0].Value
	strange, err := topics.Block{Job: "unknown"}.Append(nil)
	testenv.Must(t, err)
	send([]byte("junk"), strange, block)
	s.start("worker", "count")
	count.succeeds()
	s.expect(paris, "1048576")

	drained := func() bool {
		backlog, err := cluster.Backlog(t.Context(), cluster.Counters(), cluster.Blocks())
		return err == nil && backlog == 0
	}
	send(block)
	s.until("the late duplicates are consumed", drained)
	s.run(countEnglish("--workers", "0", s.write("b.txt", "Paris"))...)
	s.expect(paris, "1048577")
	s.expect("SELECT extract(cause, 'not a record|not in this store') AS why, count() FROM rejected_records GROUP BY why ORDER BY why", "not a record | 16", "not in this store | 16")

	s.run("corpus", "drop", "c")
	send(block)
	s.until("the dropped corpus's blocks are consumed", drained)
	s.expect("SELECT (SELECT count() FROM entity_counts), (SELECT count() FROM corpora)", "0 | 0")
}

func TestLostBlockRowsAreNeverSealed(t *testing.T) {
	s := loaded(t)
	text, proceed := strings.Repeat("Paris\n", 1<<20), make(chan struct{})
	var downloads atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		downloads.Add(1)
		fmt.Fprint(w, text)
		<-proceed
		fmt.Fprint(w, text)
	}))
	defer server.Close()
	s.setenv("CARAVAN_COUNT_WINDOW_MB=2") // So that by the fifth block, the producer has let go of the first.
	count := s.start(countEnglish(server.URL + "/a.txt")...)
	s.until("blocks are stored", func() bool { return s.sql("SELECT count() >= 5 FROM block_counts") == "1" })
	s.run("sql", "TRUNCATE TABLE block_counts")
	close(proceed)
	count.succeeds()
	if s.expect(paris, "2097152"); downloads.Load() != 2 {
		t.Errorf("%d downloads", downloads.Load())
	}
}
