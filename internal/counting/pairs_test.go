package counting

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"caravan/internal/benchmark"
	"caravan/internal/config"
	"caravan/internal/language"
	"caravan/internal/language/spelling"
	"caravan/internal/loading"
	"caravan/internal/matcher/naive"
	"caravan/internal/testenv"
)

const facts = `type,en,ar,country,answer,aliases_en
capital,Tunisia,تونس,,Tunis,
capital,Kuwait,الكويت,,Kuwait City,
language,Tunisia,تونس,,"[""Arabic"", ""French""]",Tunisian Republic
port,Sfax,صفاقس,Tunisia,,
port,Dubai,دبي,UAE,,
port,Atlantis,أطلانطس,Ocean,,
`

func (s study) loadFacts(entities string) {
	s.write("cities/entities.csv", entities)
	_, err := loading.Load(s.Context(), s.Services, config.BenchmarkSpec{Path: filepath.Join(s.dir, "cities")})
	testenv.Must(s, err)
}

func pairsIn(corpus string) string {
	return "SELECT text, other, n_documents, n_sentences, ifNull(toString(n_documents_aliases), '-') FROM pair_counts WHERE corpus = '" + corpus + "' ORDER BY ALL"
}

// expectLargestPairsAsFrequencies holds frequencies, which for speed does not read pair_counts, to the same entities and counts.
func (s study) expectLargestPairsAsFrequencies() {
	s.Helper()
	s.expect(`
		SELECT count() > 0, countIf(sides != 2 OR counts != 1)
		FROM (
			SELECT count() AS sides, uniqExact(n) AS counts
			FROM (
				SELECT corpus, count_key, toUInt64(occurrences) AS n FROM frequencies WHERE rule = 'pairs'
				UNION ALL
				SELECT corpus, caravan_count_key('pairs', caravan_spelling_id(benchmark, lang, text), type, culture) AS count_key, toUInt64(assumeNotNull(max(n_documents)))
				FROM pair_counts GROUP BY corpus, count_key)
			GROUP BY corpus, count_key)`, "1 | 0")
}

func TestPairsAreExactHoweverTheyAreRead(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := openStudy(t, "")
	s.loadFacts(facts)
	short := []string{"Tunis is in Tunisia. Tunisia speaks Arabic.", "Kuwait City", "The Tunisian Republic uses French."}
	// One sentence that spans three blocks, and then another.
	long := "Tunisia " + strings.Repeat("and so on ", 220_000) + "French. Tunis."
	file := s.write("text.txt", strings.Join(append(short, long), "\n"))
	for corpus, direct := range map[string]bool{"lines": false, "direct": true} {
		s.count(config.CorpusSpec{Name: corpus, Pairs: "Answer", Direct: direct}, file)
		s.expect(pairsIn(corpus), "Kuwait | Kuwait City | 0 | 0 | 0", "Tunisia | Arabic | 1 | 1 | 1", "Tunisia | French | 1 | 1 | 2", "Tunisia | Tunis | 2 | 1 | 2")
	}
	// A topic is counted in rounds, and a later count keeps the pairs up without being told.
	s.count(config.CorpusSpec{Name: "feed", Format: "text", Pairs: "answer"}, s.produce(short...))
	s.count(config.CorpusSpec{Name: "feed", Format: "text"}, s.produce("Kuwait City, Kuwait", "Tunisia, Tunis"))
	s.expect(pairsIn("feed"), "Kuwait | Kuwait City | 1 | 1 | 1", "Tunisia | Arabic | 1 | 1 | 1", "Tunisia | French | 0 | 0 | 1", "Tunisia | Tunis | 2 | 2 | 2")

	s.expect("SELECT rule, arraySort(groupArray(occurrences)) FROM frequencies WHERE corpus = 'lines' AND caravan_is_paired(rule) GROUP BY rule ORDER BY rule",
		"pair_sentences | [0 1 1]", "pair_sentences_aliases | [0 1 2]", "pairs | [0 1 2]", "pairs_aliases | [0 2 2]")
	s.expect(`SELECT pair_text, pair_other, pair_documents FROM current_totals ARRAY JOIN pair_text, pair_other, pair_documents
		WHERE corpus = 'lines' AND pair_other = 'Kuwait City' ORDER BY ALL`, " | Kuwait City | 1")
	s.expect("SELECT count(), sum(n_documents) FROM spelling_counts WHERE corpus = 'lines'", "5 | 3")

	// A new answer was not looked for, and the aliases are no longer those that were.
	s.loadFacts(strings.NewReplacer("Kuwait City", "Hawalli", "Tunisian Republic", "TN").Replace(facts))
	s.expect(pairsIn("lines"), "Tunisia | Arabic | 1 | 1 | -", "Tunisia | French | 1 | 1 | -", "Tunisia | Tunis | 2 | 1 | -")
	s.expectLargestPairsAsFrequencies()
}

func TestACorpusHasPairsOnlyIfEveryShardDoes(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := openStudy(t, "")
	s.loadFacts(facts)
	first, second := s.write("1.txt", "Sfax, Tunisia"), s.write("2.txt", "Dubai is in the United Arab Emirates. Sfax")
	s.count(config.CorpusSpec{Name: "c"}, first, second)
	if counted := s.count(config.CorpusSpec{Name: "c", Pairs: "country"}, first); !counted.LacksPairs {
		t.Error("the count does not say that a shard lacks the pairs")
	}
	s.expect(pairsIn("c"))
	s.expect("SELECT n_word, corpus_complete FROM entity_counts WHERE text = 'Sfax'", "2 | 1")
	s.count(config.CorpusSpec{Name: "c"}, first, second)
	s.expect(pairsIn("c"), "Atlantis | Ocean | 0 | 0 | 0", "Dubai | UAE | 0 | 0 | 1", "Sfax | Tunisia | 1 | 1 | 1")
}

func TestAValueIsSoughtInTheLanguageOfTheSpellings(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := openStudy(t, "")
	s.loadFacts(facts)
	spec := config.CorpusSpec{Name: "ar", Lang: "ar", Pairs: "country", Sources: []string{s.write("ar.txt", "تقع صفاقس في تونس")}}
	_, err := Count(t.Context(), s.Services, spec)
	testenv.Must(t, err)
	s.expect(pairsIn("ar"), "دبي | UAE | 0 | 0 | -", "صفاقس | Tunisia | 1 | 1 | -")
	for spec.Pairs = range map[string]bool{"answer": true, "anser": true} {
		_, err = Count(t.Context(), s.Services, spec)
		s.fails(err, map[string]string{"answer": "not in the script of the Arabic spellings", "anser": "no entity has a value there"}[spec.Pairs])
	}
}

func TestFindDrawsTheSentencesBehindAPair(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := openStudy(t, "")
	s.loadFacts(facts)
	s.count(config.CorpusSpec{Name: "c"}, s.write("1.txt", "Sfax is old.\nIn Tunisia lies Sfax\nSfax\n"), s.write("2.txt", "Sfax trades with Malta"))
	find := func(spec config.FindSpec) Found {
		spec.Name, spec.Passages = "c", 5
		found, err := Find(t.Context(), s.Services, spec, func(Found) {})
		testenv.Must(t, err)
		return found
	}
	if found := find(config.FindSpec{CorpusSpec: config.CorpusSpec{Pairs: "country"}}); len(found.Together) != 3 || found.Together[0].Sentences != 1 {
		t.Errorf("got %+v", found.Together)
	}
	find(config.FindSpec{Phrases: []string{"Sfax"}, With: []string{"Malta"}})
	s.expect("SELECT text, other, before, match, after, document, draw FROM pair_passages ORDER BY other",
		"Sfax | Malta |  | Sfax |  trades with Malta | 1 | 1", "Sfax | Tunisia | In Tunisia lies  | Sfax |  | 2 | 1")
	s.expect("SELECT count() FROM passages WHERE text = 'Sfax'", "4")
}

func TestAllOfBearEqualsTheNaiveCounter(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := openStudy(t, "")
	loaded, err := loading.Load(t.Context(), s.Services, config.BenchmarkSpec{Path: testenv.Shared(t, "bear"), Name: "cities"})
	testenv.Must(t, err)
	shards, err := filepath.Glob(testenv.Shared(t, "corpus", "c4-en.*"))
	testenv.Must(t, err)
	leastFound := "1000"
	if !testenv.IsLong() {
		shards, leastFound = shards[:2], "300"
	}
	s.count(config.CorpusSpec{Name: "wiki", Pairs: "answer"}, shards...)

	facts, aliases := loaded[0].Entities, map[string][]string{}
	for _, e := range facts {
		if cell := e.Extra["aliases_en"]; cell != "" {
			aliases[e.Text[0]] = append(aliases[e.Text[0]], benchmark.Items(cell)...)
		}
	}
	var pairs []naive.Pair
	for _, e := range facts {
		subject, answer := []string{spelling.Clean(e.Text[0])}, []string{spelling.Clean(e.Extra["answer"])}
		byAnyName := slices.Clone(subject)
		for _, alias := range aliases[e.Text[0]] {
			byAnyName = append(byAnyName, spelling.Clean(alias))
		}
		pairs = append(pairs, naive.Pair{Text: subject, Other: answer}, naive.Pair{Text: byAnyName, Other: answer})
	}
	rules := language.Builtin().For("en")
	counts := naive.New(rules, false).CountPairs(pairs, documentsOf(t, shards), rules.Stops, 1)
	var want []string
	for i, e := range facts {
		want = append(want, fmt.Sprint(e.ID, " | ", counts[2*i][0], " | ", counts[2*i][1], " | ", counts[2*i+1][0], " | ", counts[2*i+1][1]))
	}
	s.expect("SELECT entity_id, n_documents, n_sentences, assumeNotNull(n_documents_aliases), assumeNotNull(n_sentences_aliases) FROM pair_counts ORDER BY entity_id", want...)
	s.expect("SELECT count(), uniqExact(type), countIf(n_documents > 0) > "+leastFound+" FROM pair_counts", "7731 | 60 | 1")
	s.expectLargestPairsAsFrequencies()
}

func documentsOf(t *testing.T, shards []string) (documents []string) {
	for _, shard := range shards {
		packed, err := os.ReadFile(shard)
		testenv.Must(t, err)
		lines, err := gzip.NewReader(bytes.NewReader(packed))
		testenv.Must(t, err)
		for decoder := json.NewDecoder(lines); decoder.More(); {
			var document struct{ Text string }
			testenv.Must(t, decoder.Decode(&document))
			documents = append(documents, document.Text)
		}
	}
	return documents
}
