package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/hamba/avro/v2"
	"github.com/hamba/avro/v2/soe"

	"caravan/internal/testenv"
	"caravan/internal/testenv/world"
	"caravan/topics"
)

// testdata/format-N holds what the first release of each storage format wrote. Those files are never written again.
var saveFormat = flag.String("save-format", "", "write the fixtures of a new storage format to this new folder")

// decodeAvro uses another library than the product does, and only the schema's file.
func (s *site) decodeAvro(name string, record []byte) (fields map[string]any) {
	schema, err := avro.ParseFiles(filepath.Join(testenv.Root(), "topics", name+".avsc"))
	testenv.Must(s, err)
	codec, err := soe.NewCodec(schema)
	testenv.Must(s, err)
	testenv.Must(s, codec.Decode(record, &fields))
	return fields
}

var (
	savedBlock  = topics.Block{Job: strings.Repeat("0f", 16), Batch: 1<<63 + 1, Attempt: 2, Number: 3, From: 1, To: 12, Text: []byte("\xffبيروت\nParis")}
	savedPrompt = topics.Prompt{Set: "set", Task: "qa", ContextID: "context", EntityID: "entity", Lang: "ar"}
)

// upgradeSteps makes the changes to a saved query that CHANGELOG.md tells users to make, and leaves out the built-in tasks that have been added since.
var upgradeSteps = strings.NewReplacer(
	"FROM tasks", "FROM tasks WHERE task NOT IN ('country_choice', 'facts')", "FROM scores", "FROM scores WHERE task NOT IN ('country_choice', 'facts')",
	"FROM task_results", "FROM (SELECT * REPLACE (name AS score) FROM task_results)",
	"FROM treated_results", "FROM (SELECT * REPLACE (name AS score) FROM treated_results)")

func TestSavedFormatsOpenWhole(t *testing.T) {
	if *saveFormat != "" {
		writeFixtures(t, *saveFormat)
	}
	folders, _ := filepath.Glob("testdata/format-*")
	if len(folders) == 0 {
		t.Fatal("no fixtures")
	}
	for _, folder := range folders {
		s := emptySite(t)
		folder, _ = filepath.Abs(folder)
		block, blockErr := topics.DecodeBlock([]byte(s.read(filepath.Join(folder, "block.avro"))))
		prompt, promptErr := topics.DecodePrompt([]byte(s.read(filepath.Join(folder, "prompt.avro"))))
		if !reflect.DeepEqual(block, savedBlock) || prompt != savedPrompt {
			t.Errorf("%s has %+v (%v) and %+v (%v)", folder, block, blockErr, prompt, promptErr)
		}

		testenv.Must(t, os.Mkdir(s.data, 0o700))
		s.spawn(nil, "tar", "-xzf", filepath.Join(folder, "data.tar.gz"), "-C", s.data).succeeds()
		s.holdClickHouse()
		testenv.Must(t, s.store.Refresh(t.Context()))
		for line := range strings.Lines(s.read(filepath.Join(folder, "contents.tsv"))) {
			query, want, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			if got := s.value(upgradeSteps.Replace(query)); got != want {
				t.Errorf("%s\ngives %s, and gave %s", query, got, want)
			}
		}

		s.says("Text: I saw <Paris> yesterday", "sql", "SELECT prompt FROM prompts WHERE benchmark = 'cities' AND text = 'Paris'")
		s.expect("SELECT countIf(prompt IS NULL) FROM prompts WHERE benchmark = 'cities'", "0")

		t.Log("the work that it records is not done again")
		before := s.writes()
		s.write("cities/entities.csv", entities)
		s.write("cities/contexts.csv", contexts)
		s.says("nothing changed", "load", "cities")
		server := newScripted(t, "one", echo)
		if s.writes() != before {
			t.Error("opening it again wrote to it")
		}
		if s.says("20 of 20", server.probe("--benchmark", "cities")...); server.total() != 0 {
			t.Errorf("%d calls", server.total())
		}
		if filepath.Base(folder) == "format-2" {
			s.asksAgainOnlyWhatLackedRoom()
		}
		s.spawn(strings.NewReader("Paris, Paris"), binary, countEnglish("--benchmark", "cities", "--format", "text", "-")...).succeeds()
		s.expect(paris, "2")
		s.run("report", "--benchmark", "cities")
	}
}

// asksAgainOnlyWhatLackedRoom probes the models of format 2 that have a failed prompt, and two replies that were cut off at 30 tokens.
func (s *site) asksAgainOnlyWhatLackedRoom() {
	failing := newScripted(s.T, "two", echo)
	s.fails("1 prompt failed", "probe", "--benchmark", "cities", "--model", "failing", "--url", failing.base, "--contexts", "1")

	cramped := newScripted(s.T, "three", echo)
	probe := []string{"probe", "--benchmark", "cities", "--model", "cramped", "--url", cramped.base}
	s.says("20 of 20 prompts answered (18 before this run), 0 failed;", probe...)
	s.says("20 of 20 prompts answered (20 before this run)", probe...)
	if failing.total() != 0 || cramped.total() != 2 {
		s.Errorf("%d calls to failing and %d to cramped", failing.total(), cramped.total())
	}
	s.expect("SELECT count(), sum(exact) FROM qa_results WHERE model = 'cramped'", "20 | 20")
	s.expect("SELECT count(), countIf(finish_reason = 'length') FROM replies FINAL WHERE model = 'cramped'", "18 | 0")
}

// writeFixtures saves a study's data folder, and a digest of each view of its data.
func writeFixtures(t *testing.T, folder string) {
	testenv.Must(t, os.Mkdir(folder, 0o755))
	block, _ := savedBlock.Append(nil)
	prompt, _ := savedPrompt.Append(nil)
	testenv.Write(t, folder, "block.avro", string(block))
	testenv.Write(t, folder, "prompt.avro", string(prompt))

	data := filepath.Join(t.TempDir(), "data")
	t.Run("fill", func(t *testing.T) {
		s := emptySite(t)
		s.data = data
		s.setenv("CARAVAN_DATA=" + data)
		s.holdClickHouse()
		world.New(t, s.database, map[string]int{"locations": 16, "food": 6}).Answer()
		s.loadCities()
		s.spawn(strings.NewReader("Paris, Paris"), binary, countEnglish("--benchmark", "cities", "--format", "text", "-")...).succeeds()
		s.run(newScripted(t, "one", echo).probe("--benchmark", "cities")...)
		s.saveEveryKindOfRecord()
		var contents strings.Builder
		for line := range strings.Lines(s.sql(`SELECT table, arrayStringConcat(groupArray(name), ', ') FROM system.columns
			WHERE database = 'caravan' AND table NOT IN ('schema_migrations', 'block_counts') AND type NOT LIKE '%Float%' AND name != 'grading'
			AND (table IN ('entities', 'contexts', 'entity_counts', 'qa_results', 'infill_results', 'ner_results', 'entity_tokens', 'entity_polysemy', 'probes', 'corpora', 'manifest',
				'phrase_counts', 'phrase_domains', 'phrase_pairs', 'passages', 'searches', 'sampled_sentences', 'treated_results', 'task_results', 'failed_prompts', 'tasks', 'scores'))
			GROUP BY table ORDER BY table`)) {
			table, columns, _ := strings.Cut(strings.TrimSpace(line), "\t")
			query := fmt.Sprintf("SELECT concat(count(), ' rows, ', sum(sipHash64(toString((%s))))) FROM %s", columns, table)
			fmt.Fprintf(&contents, "%s\t%s\n", query, s.sql(query))
		}
		for _, query := range []string{
			"SELECT concat(sum(toInt64(round(arraySum(token_logprobs) * 1000)))) FROM infill_results",
			"SELECT concat(count(), ' rows, ', sum(toInt64(round(gap * 1000)))) FROM qa_gap",
		} {
			fmt.Fprintf(&contents, "%s\t%s\n", query, s.sql(query))
		}
		testenv.Write(t, folder, "contents.tsv", contents.String())
	})

	// The password is made again when it is missing, and the rest is written at each start.
	testenv.Must(t, exec.Command("tar", "--numeric-owner", "-czf", filepath.Join(folder, "data.tar.gz"), "-C", data, "clickhouse/db").Run())
}

// saveEveryKindOfRecord adds a search, a sample, a treatment, a user's task, a topic's offsets, a failed prompt and replies that were cut off.
func (s *site) saveEveryKindOfRecord() {
	cities := func(args ...string) []string { return append(args, "--benchmark", "cities") }
	pages := s.write("pages.jsonl", `{"text": "Paris is far from Beirut. Paris is large.", "url": "https://one.example/a"}
{"text": "Rome and Paris. Amman is near Beirut.", "url": "https://two.example/b"}
{"text": "Sana’a and Sana'a.", "url": "https://two.example/c"}
`)
	s.run(cities("count", "--corpus", "pages", "--lang", "en", "--documents", pages)...)
	s.run(cities("find", "--corpus", "pages", "--with", "Beirut", "Paris", "Sana'a")...)
	s.run(cities("sample", "--corpus", "pages")...)

	k := s.startKafka()
	k.createTopic("docs", 2)
	_, write := k.writer()
	write(parisTimes(2), parisTimes(3))
	s.run(cities("count", "--corpus", "feed", "--lang", "en", "kafka:docs")...)

	server := newScripted(s.T, "one", echo)
	s.run(server.probe(cities("--treatment", "cue")...)...)
	s.run(server.probe(cities("--task", s.write("again.yaml", savedTask))...)...)

	failing := newScripted(s.T, "two", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		if entity == "Rome" {
			refuse(w, 400, "not this one")
		} else {
			reply(w, entity)
		}
	})
	s.start(cities("probe", "--model", "failing", "--url", failing.base, "--contexts", "1")...).wait()

	cramped := newScripted(s.T, "three", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		if entity == "بيروت" {
			fmt.Fprint(w, `{"choices": [{"message": {"content": "بير"}, "finish_reason": "length"}]}`)
		} else {
			reply(w, entity)
		}
	})
	s.run(cities("probe", "--model", "cramped", "--url", cramped.base)...)
	s.expect("SELECT (SELECT count() FROM failed_prompts), (SELECT count() FROM qa_results WHERE finish_reason = 'length')", "1 | 2")
}

const savedTask = `name: again
ask: generate
contexts: none
prompt: "Say <{entity}> again."
scores:
  same: caravan_exact(reply, answer)
  short: length(reply) < 6
`
