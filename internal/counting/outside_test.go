package counting

import (
	"path/filepath"
	"strings"
	"testing"

	"caravan/internal/config"
	"caravan/internal/loading"
	"caravan/internal/testenv"
	testservices "caravan/internal/testenv/services"
)

func TestWhatIsACount(t *testing.T) {
	for cell, want := range map[string]uint64{"0": 0, "1200": 1200, "12.0": 12, "1,200,000": 1200000, "1 200": 1200, "1'200": 1200, "1.200.000": 1200000, "1.5e+05": 150000} {
		if got, err := parseCount(cell); got != want || err != nil {
			t.Errorf("%q gives %d and %v", cell, got, err)
		}
	}
	for _, cell := range []string{"1.200", "1.000", "12.5", "12,5", "0,123", "1.2E+06", "1.25e+01", "-1", "NA", "99999999999999999999"} {
		if got, err := parseCount(cell); err == nil {
			t.Errorf("%q gives %d", cell, got)
		}
	}
}

func TestOutsideCounts(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	s := openStudy(t, "")
	s.write("cities/entities.csv", `type,culture,country,en
locations,Western,France,Paris
locations,Western,Italy,Rome
locations,Arab,Yemen,Sana'a
locations,Arab,Lebanon,Tripoli
locations,Arab,Libya,Tripoli
`)
	_, err := loading.Load(t.Context(), s.Services, config.BenchmarkSpec{Path: filepath.Join(s.dir, "cities")})
	testenv.Must(t, err)
	take := func(name, table string, rules ...string) error {
		_, err := Import(t.Context(), s.Services, ImportSpec{CorpusSpec: config.CorpusSpec{Name: name, Lang: "en", Sources: []string{s.write("counts.csv", table)}}, Rules: rules})
		return err
	}
	expect := func(query, want string) {
		t.Helper()
		testenv.Must(t, s.Store.Refresh(t.Context()))
		if got := strings.ReplaceAll(testservices.Rows(t, s.Store, query), `\N`, "NULL"); got != want {
			t.Errorf("%s\ngot:\n%s\nwant:\n%s", query, got, want)
		}
	}

	t.Log("what is not listed is unknown, and so are the other rules")
	const counts = "SELECT text, n_word, n_substring, n_documents, corpus_words, corpus_complete FROM spelling_counts WHERE corpus = 'pile' ORDER BY text"
	testenv.Must(t, take("pile", "text,count\nParis,70\nSana’a,0\nRome,\nOslo,5\n"))
	expect(counts, "Paris | 70 | NULL | NULL | NULL | 1\nSana'a | 0 | NULL | NULL | NULL | 1")
	expect("SELECT rule, count(), sum(occurrences) FROM frequencies GROUP BY rule ORDER BY rule", "default | 2 | 70\nword | 2 | 70")
	expect("SELECT source, status, imported FROM manifest INNER JOIN corpora USING (corpus)", "imported:counts.csv | counted | ['word']")

	t.Log("an import replaces the last, and a spelling's pairs are known only if they all are")
	testenv.Must(t, take("pile", "text,other,count\nRome,,9\nRome,Italy,4\nTripoli,Libya,3\nParis,Texas,1\n", "documents"))
	expect(counts, "Rome | NULL | NULL | 9 | NULL | 1")
	expect("SELECT text, other, n_documents, n_sentences FROM pair_counts", "Rome | Italy | 4 | NULL")
	expect("SELECT rule, count(), sum(occurrences) FROM frequencies GROUP BY rule ORDER BY rule", "documents | 1 | 9\npairs | 1 | 4")

	t.Log("refusals lose nothing")
	s.fails(take("pile", "text,count\nRome,1\n"), "which this import would remove")
	s.fails(take("new", "text,count\nRome,1\n Rome,2\n"), "give it one row")
	s.fails(take("new", "text,count\nروما,1\n"), "no text of the table")
	s.fails(take("new", "text,count\nRome,1\n", "aliases"), "--rule takes")
	text := config.CorpusSpec{Name: "pile", Lang: "en", Sources: []string{s.write("text.txt", "Rome\n")}}
	_, err = Count(t.Context(), s.Services, text)
	s.fails(err, "has imported counts")
	s.count(config.CorpusSpec{Name: "own"}, text.Sources...)
	s.fails(take("own", "text,count\nRome,1\n"), "has been counted from its text")
	expect(counts, "Rome | NULL | NULL | 9 | NULL | 1")

	testenv.Must(t, Drop(t.Context(), s.Services, "pile"))
	expect("SELECT DISTINCT corpus FROM spelling_counts", "own")
}
