package counting

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/language"
	"caravan/internal/testenv"
)

func TestTypedFormsAreAlikeEverywhere(t *testing.T) {
	testenv.Slow(t)
	s := openStudy(t, "")
	s.load("Sana'a", "Sana`a", "Gabès", "Abu Dhabi", "Al-Ula")
	documents := []string{"To Sana’a. From Sanaʼa.", "Gabe\u0300s and Al\u2011Ula.", "Abu\u00A0Dhabi, Abu  Dhabi and Abu\tDhabi."}
	lines := testenv.JSONLines(t, documents...)
	file, topic := s.write("a.jsonl", lines), s.produce(slices.Collect(strings.Lines(lines))...)
	for name, source := range map[string]string{"lines": file, "direct": file, "topic": topic} {
		spec := config.CorpusSpec{Name: name, Direct: name == "direct", Documents: true, Normalization: config.List{"none", "fold"}}
		testenv.Must(t, s.count(spec, source).Err())
		s.expect("SELECT text, groupArray(n_word), groupArray(n_documents) FROM (SELECT * FROM entity_counts WHERE corpus = '"+name+"' ORDER BY normalization DESC) GROUP BY text ORDER BY text",
			"Abu Dhabi | [1 3] | [1 1]", "Al-Ula | [1 1] | [1 1]", "Gabès | [1 1] | [1 1]", "Paris | [0 0] | [0 0]", "Sana'a | [2 2] | [1 1]", "Sana`a | [2 2] | [1 1]")

		find := config.FindSpec{CorpusSpec: config.CorpusSpec{Name: name, Direct: spec.Direct}, Phrases: []string{"Sana‘a", "Gabès"}, Passages: 5}
		found, err := Find(t.Context(), s.Services, find, func(Found) {})
		testenv.Must(t, errors.Join(err, found.Err()))
		s.expect("SELECT text, match FROM passages WHERE corpus = '"+name+"' ORDER BY ALL", "Gabès | Gabe\u0300s", "Sana‘a | Sanaʼa", "Sana‘a | Sana’a")
	}
	s.expect("SELECT DISTINCT complete, old_rules FROM corpora", "1 | 0")

	_, err := Sample(t.Context(), s.Services, config.SampleSpec{Corpus: "lines", Types: config.List{"locations"}}.OrPaper())
	testenv.Must(t, err)
	s.expect("SELECT text, sentence FROM sampled_sentences ORDER BY ALL", "Abu Dhabi | "+documents[2], "Al-Ula | "+documents[1], "Gabès | "+documents[1],
		"Sana'a | From Sanaʼa.", "Sana'a | To Sana’a.", "Sana`a | From Sanaʼa.", "Sana`a | To Sana’a.")

	t.Log("the SQL that judges replies takes each character, and its decomposed form, for what a count takes it for")
	var pairs []string
	form := language.Plain().Form(false)
	for c := range rune(0x10000) {
		if !unicode.In(c, unicode.L, unicode.M, unicode.P, unicode.S, unicode.N, unicode.Zs, unicode.Cf) {
			continue
		}
		for _, typed := range []string{"a" + string(c) + "b", norm.NFD.String("a" + string(c) + "b")} {
			if plain := form.String(typed); plain != typed {
				pairs = append(pairs, fmt.Sprintf("(%s, %s)", clickhouse.Literal(typed), clickhouse.Literal(plain)))
			}
		}
	}
	for some := range slices.Chunk(pairs, 4000) {
		s.expect("SELECT c1, c2 FROM values(" + strings.Join(some, ", ") + ") WHERE caravan_trim_in('en', c1) != caravan_trim_in('en', c2)")
	}
}

func TestCountsUnderOlderRulesSaySoAndAreNotAddedTo(t *testing.T) {
	testenv.Slow(t)
	s := openStudy(t, "format-2")
	s.expect("SELECT DISTINCT old_rules FROM corpora", "1")
	status, err := s.Store.Status(t.Context())
	if testenv.Must(t, err); !status.Corpora[0].OldRules {
		t.Errorf("the status has %+v", status.Corpora[0])
	}
	const paris = "SELECT n_word, corpus_complete FROM entity_counts WHERE text = 'Paris' AND corpus = "
	s.expect(paris+"'pages'", "3 | 1")

	t.Log("a search does not go on from an older one")
	const searches = "SELECT count() FROM searches"
	s.expect("SELECT complete, old_rules FROM searches", "1 | 1")
	file := s.write("more.jsonl", testenv.JSONLines(t, "Paris and Sana’a"))
	find := config.FindSpec{
		CorpusSpec: config.CorpusSpec{Name: "pages", Lang: "en", Sources: config.List{file}},
		Phrases:    []string{"Paris", "Sana'a"}, With: []string{"Beirut"}, Passages: 20, Domains: 1000, URLField: "url",
	}
	_, err = Find(t.Context(), s.Services, find, func(Found) {})
	testenv.Must(t, err)
	s.expect(searches, "2")
	s.expect(`SELECT n_word FROM phrase_counts WHERE text != 'Beirut'`, "1", "1")

	counted := s.count(config.CorpusSpec{Name: "pages"}, file)
	if testenv.Must(t, counted.Err()); counted.Earlier.LeftOut != 1 {
		t.Errorf("got %+v", counted.Earlier)
	}
	s.expect(paris+"'pages'", "1 | 0")
	s.expect("SELECT corpus, old_rules FROM corpora WHERE corpus IN ('pages', 'feed') ORDER BY corpus", "feed | 1", "pages | 0")
}
