package counting

import (
	"fmt"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/testenv"
)

// find looks for a phrase in a counted corpus or, given sources, in those.
func (s study) find(corpus, phrase string, sources ...string) {
	s.Helper()
	spec := config.FindSpec{CorpusSpec: config.CorpusSpec{Name: corpus, Lang: "en", Sources: sources}, Phrases: []string{phrase}, Passages: 20, URLField: "url"}
	found, err := Find(s.Context(), s.Services, spec, func(Found) {})
	testenv.Must(s, err)
	testenv.Must(s, found.Err())
}

// expectSearches compares those in the status, each as its corpus and its shards done.
func (s study) expectSearches(want string) {
	s.Helper()
	status, err := s.Store.Status(s.Context())
	testenv.Must(s, err)
	var got []string
	for _, q := range status.Searches {
		got = append(got, fmt.Sprint(q.Corpus, ":", q.Done))
	}
	if fmt.Sprint(got) != want {
		s.Errorf("the status has the searches %v, want %s", got, want)
	}
	testenv.Must(s, s.Store.Refresh(s.Context()))
}

func TestABenchmarksDropLeavesNoSearchUnlisted(t *testing.T) {
	testenv.Slow(t)
	s := openStudy(t, "")
	s.load("Sfax")
	file := s.write("a.jsonl", testenv.JSONLines(t, "Sfax is a port, and Paris is not"))
	s.count(config.CorpusSpec{Name: "counted"}, file)
	s.find("counted", "Sfax")
	s.find("counted", "port")
	s.find("searched", "Paris", file)
	s.expectSearches("[counted:1 counted:1 searched:1]")
	s.expect("SELECT corpus, benchmark FROM corpora", "counted | cities")
	s.expect("SELECT corpus, match FROM passages ORDER BY ALL", "counted | Sfax", "counted | port", "searched | Paris")

	dropped, err := s.Store.Corpora.DropAllOf(t.Context(), "cities")
	testenv.Must(t, err)
	testenv.Must(t, s.Store.Drops.Erase(t.Context(), clickhouse.Drop{Benchmark: "cities"}))
	if fmt.Sprint(dropped) != "[counted]" {
		t.Errorf("dropped the corpora %v", dropped)
	}
	s.expectSearches("[searched:1]")
	s.expect("SELECT corpus, match FROM passages", "searched | Paris")
	s.expect("SELECT DISTINCT corpus FROM merge('^(search_rows|shard_(counts|ties|passages)|source_events|corpus_totals)$')", "searched")

	t.Log("a search that was stopped before it listed a source can be dropped too")
	stopped := clickhouse.Search{Corpus: "stopped", ID: "s"}
	testenv.Must(t, s.Store.Searches.Save(t.Context(), stopped, stopped.Scope("en", clickhouse.Unfolded), "", []string{"Sfax"}))
	s.expectSearches("[searched:1 stopped:0]")
	testenv.Must(t, Drop(t.Context(), s.Services, "searched"))
	testenv.Must(t, Drop(t.Context(), s.Services, "stopped"))
	s.expectSearches("[]")
	s.expect("SELECT match FROM passages")
}

func TestAPhraseAndAPairAreEachFromTheLatestSearchThatHasThem(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := openStudy(t, "")
	file := s.write("a.txt", "Sfax trades with Malta\nSfax trades with Malta and Rome\n")
	find := func(passages int, with ...string) {
		spec := config.FindSpec{CorpusSpec: config.CorpusSpec{Name: "c", Lang: "en", Sources: []string{file}}, Phrases: []string{"Sfax"}, With: with, Passages: passages}
		_, err := Find(t.Context(), s.Services, spec, func(Found) {})
		testenv.Must(t, err)
	}
	const pairs = `SELECT other, n_documents, passages, search IN (SELECT search FROM phrase_counts WHERE text = 'Sfax')
		FROM phrase_pairs INNER JOIN (SELECT text, other, count() AS passages FROM pair_passages GROUP BY ALL) AS drawn USING (text, other)
		WHERE text = 'Sfax' ORDER BY other`
	find(1, "Malta")
	s.expect(pairs, "Malta | 2 | 1 | 1")
	find(2, "Rome")
	s.expect(pairs, "Malta | 2 | 1 | 0", "Rome | 1 | 1 | 1")
	find(3, "Malta")
	s.expect(pairs, "Malta | 2 | 2 | 1", "Rome | 1 | 1 | 0")
	s.expect("SELECT count() FROM phrase_counts WHERE text = 'Sfax'", "1")
}
