package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

func TestTypographyIsNotBlamedOnTheModel(t *testing.T) {
	s := newSite(t)
	var cases []string
	for _, c := range [][3]string{
		{"Ma’an", "Ma'an", "111"}, {"Ma'an", "Ma‘an", "111"}, {"Maʻan", "Maʼan", "111"}, {"Ma`an", "Ma´an", "111"},
		{"Al\u2011Bahah", "Al-Bahah", "111"}, {"Al–Bahah", "Al\u2010Bahah", "111"}, {"It is Al\u2011Bahah", "Al-Bahah", "001"},
		{"Abu\u202fDhabi", "Abu Dhabi", "111"}, {"Niz\u00adwa\u200b", "Nizwa", "111"},
		{"Maan", "Ma'an", "010"}, {"Al Bahah", "Al-Bahah", "010"}, {"Mahan", "Ma'an", "000"},
	} {
		cases = append(cases, fmt.Sprintf("($$%s$$, $$%s$$, '%s')", c[0], c[1], c[2]))
	}
	s.expect(`SELECT c1, c2, concat(toUInt8(caravan_exact(c1, c2)), toUInt8(caravan_lenient(c1, c2, 'location')), toUInt8(caravan_contains(c1, c2))) AS got
		FROM values(` + strings.Join(cases, ", ") + ") WHERE got != c3")
}

// planted is a world of two towns, for answers that are stored as an earlier version would have stored them.
func planted(t *testing.T) *world {
	w := &world{site: loaded(t)}
	w.db = w.store()
	for _, e := range w.benchmark().Entities {
		if e.Text[1] == "Beirut" || e.Text[1] == "Paris" {
			w.entities = append(w.entities, &thing{word: &word{text: e.Text[0]}, id: e.ID, kind: e.Type, culture: e.Culture})
		}
	}
	return w
}

func TestSpansAreComparedWithoutPunctuation(t *testing.T) {
	testenv.Slow(t)
	w := planted(t)
	for i, c := range []struct {
		spans      [][]int
		f1, strict int
	}{
		{[][]int{{1, 4}}, 100, 100}, {[][]int{{2, 4}}, 100, 0}, {[][]int{{1, 2}, {2, 4}}, 100, 0}, {[][]int{{2, 3}}, 100, 0},
		{[][]int{{2, 5}}, 100, 0}, {[][]int{{1, 2}}, 0, 0}, {[][]int{{0, 3}}, 0, 0},
	} {
		model, spans := fmt.Sprint(i), []object{}
		for _, span := range c.spans {
			spans = append(spans, object{"label": "LOC", "start": span[0], "end": span[1]})
		}
		testenv.Must(t, w.db.SaveLabels(t.Context(), model, map[string]string{"locations": "LOC"}))
		w.plant(model, "ner", w.entities, 1, func(*thing, int) any {
			return object{"words": []string{"in", "`", "Urayja", "'", "."}, "slot_start": 1, "slot_end": 4, "spans": spans}
		})
		w.expect("SELECT value FROM gaps(score = 'f1') WHERE model = '"+model+"'", fmt.Sprint(c.f1))
		w.expect("SELECT value FROM gaps(score = 'f1_strict') WHERE model = '"+model+"'", fmt.Sprint(c.strict))
	}
}

func TestThinkingThatTheTemplateOpenedIsNotScored(t *testing.T) {
	s := loaded(t)
	s.run(newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		reply(w, "It may be "+entity+".\n</think>\n\n"+strings.Replace(entity, "Paris", "Lyon", 1))
	}).probe("--lang", "en")...)
	s.expect("SELECT text = 'Paris', avg(exact), avg(contains) FROM qa_results GROUP BY ALL ORDER BY ALL", "0 | 1 | 1", "1 | 0 | 0")
}

func TestTokensWithNoStringsAreOfUnknownPolysemy(t *testing.T) {
	w := planted(t)
	w.run("lexicon", "load", w.write("words.csv", "word,pos\nبير,noun\n"))
	for model, pieces := range map[string][]string{"ids": {}, "strings": {" بير", "وت"}} {
		w.plant(model, "qa", w.entities, 1, func(e *thing, _ int) any { return e.text })
		w.plant(model, "tokens", w.entities, 1, func(*thing, int) any { return object{"pieces": pieces, "token_ids": []int{1, 2}} })
	}
	w.expect("SELECT DISTINCT model, tokens, polysemous FROM by_tokens(score = 'exact', polysemy = 'default') ORDER BY ALL", `ids | 2 | \N`, "strings | 2 | 1")
}
