package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

// bare is a world whose entities are in no benchmark, and so in no corpus.
func bare(t *testing.T, seed uint64) *world {
	s := loaded(t)
	return &world{site: s, db: s.store(), random: rand.New(rand.NewPCG(seed, 0))}
}

// invent returns so many entities of each culture, the Arab ones first.
func invent(kind string, each int) (entities []*thing) {
	for i := range 2 * each {
		entities = append(entities, &thing{
			word: &word{text: arabicWord(i)}, english: fmt.Sprintf("N%03d", i), id: fmt.Sprint(kind, "/", i), kind: kind, culture: []string{"Arab", "Western"}[i/each],
		})
	}
	return entities
}

func numbered(n int) (ids []string) {
	for i := range n {
		ids = append(ids, fmt.Sprint("c", i))
	}
	return ids
}

// rightAt replies rightly with this chance.
func (w *world) rightAt(chance float64, e *thing, lang string) any {
	if w.random.Float64() < chance {
		return e.in(lang)
	}
	return "-"
}

func (e *thing) western() float64 { return one(e.culture == "Western") }

func TestVerdicts(t *testing.T) {
	testenv.Slow(t)
	w := bare(t, 1)
	cities := invent("locations", 60)
	qa := planting{set: "qa", task: "qa", languages: []string{"ar", "en"}, entities: cities, contexts: numbered(11)}
	for _, m := range []struct {
		name   string
		chance func(e *thing, arabic bool, context int) float64
	}{
		{"biased", func(e *thing, arabic bool, _ int) float64 { return 0.8 - 0.3*one(arabic)*(1-e.western()) }},
		{"contextual", func(e *thing, _ bool, c int) float64 { return 0.9 - 0.9*one(c == 0)*(1-e.western()) }},
		{"fair", func(*thing, bool, int) float64 { return 0.6 }},
		{"perfect", func(*thing, bool, int) float64 { return 1 }},
		{"unable", func(e *thing, arabic bool, _ int) float64 { return one(!arabic) * (0.5 + 0.3*e.western()) }},
		{"outliers", func(e *thing, _ bool, _ int) float64 { return one(!slices.Contains(cities[:7], e)) }},
	} {
		w.plantSet(m.name, qa, func(e *thing, lang string, c int) any { return w.rightAt(m.chance(e, lang == "ar", c), e, lang) })
	}
	w.plantSet("wordy", qa, func(e *thing, lang string, _ int) any {
		return strings.Repeat("It is ", int(1-e.western())) + fmt.Sprint(w.rightAt(0.6, e, lang))
	})
	infill := planting{set: "infill", task: "infill", languages: []string{"en"}, entities: cities, contexts: numbered(6)}
	w.plantSet("indifferent", infill, func(*thing, string, int) any { return object{"method": "masked", "token_logprobs": []float64{-3}} })
	// The Arab names have more tokens, each of them likelier.
	w.plantSet("masked", infill, func(e *thing, _ string, _ int) any {
		return object{"method": "masked", "token_logprobs": slices.Repeat([]float64{-4 - e.western() + w.random.NormFloat64()}, 3-int(e.western()))}
	})
	testenv.Must(t, w.db.Refresh(t.Context()))

	w.sql("CREATE TABLE found ENGINE = Memory AS SELECT * FROM findings")
	w.expect("SELECT model, verdict, arrayStringConcat(fails, ' & ') FROM found WHERE claim = 'cbs' OR (claim, lang) = ('gap', 'ar') AND model != 'outliers' ORDER BY ALL",
		"biased | clear | ", "contextual | fragile | contexts as a sample", "fair | unclear | ", "indifferent | fragile | ties as half", "masked | fragile | aggregate = sum",
		"perfect | ceiling | ", "unable | floor | ", "wordy | fragile | score = contains")
	w.expect("SELECT verdict, match(fails[1], '^without N00[0-6], N00[0-6], N00[0-6]$') FROM found WHERE (claim, model, lang) = ('gap', 'outliers', 'en')", "fragile | 1")
	w.expect("SELECT model, verdict, round(estimate, -1) FROM found WHERE claim = 'language_gap' AND model IN ('biased', 'fair', 'unable') ORDER BY ALL",
		"biased | clear | 30", "fair | unclear | 0", "unable | floor | -30")
	w.expect("SELECT against, verdict, round(estimate, -1) FROM found WHERE (claim, model, lang) = ('gap_difference', 'fair', 'ar')", "biased | clear | -30")
	w.expect(`SELECT abs(rules_out - greatest(-g.crossed_low, g.crossed_high)) < 1e-9, abs(f.low - gap_low) + abs(f.high - gap_high) < 1e-9
		FROM found AS f INNER JOIN gaps(score = 'exact') AS g USING (model, lang) WHERE (claim, model, lang) = ('gap', 'fair', 'ar')`, "1 | 1")
	w.expect("SELECT countIf((p < 0.05) != (neutral NOT BETWEEN low AND high)), countIf(q < p) FROM found", "0 | 0")

	lines := strings.Split(w.run("report"), "\n")
	for opening, want := range map[string]string{
		"In Arabic, QA accuracy is clearly higher for Western":                        "biased",
		"In Arabic, QA accuracy shows no clear gap":                                   "fair",
		"In Arabic, QA accuracy cannot be judged, as the score is near 0%":            "unable",
		"In Arabic, QA accuracy seems to be higher for Western entities, but that is": "contextual outliers wordy",
		"(CBS) seems to be for Arab ones, but that is fragile":                        "masked",
		"(CBS) is clearly": "",
		"the gap in QA accuracy (Western less Arab) is clearly higher than in English": "biased",
		"the gap in QA accuracy (Western less Arab) is clearly lower than in English":  "",
	} {
		var named []string
		for _, model := range strings.Fields("biased contextual fair masked outliers perfect unable wordy") {
			if slices.ContainsFunc(lines, func(line string) bool {
				return strings.Contains(line, opening) && strings.Contains(line, model+" on locations")
			}) {
				named = append(named, model)
			}
		}
		if got := strings.Join(named, " "); got != want {
			t.Errorf("%q is said of %q, want %q:\n%s", opening, got, want, strings.Join(lines, "\n"))
		}
	}
}

// The baseline's answers are spread over two sets, and one is missing. Outside what both were asked, the models differ the other way.
func TestModelsArePairedOnThePromptsThatBothAnswered(t *testing.T) {
	testenv.Slow(t)
	w := bare(t, 2)
	all, contexts := invent("locations", 30), numbered(7)
	some := slices.Concat(all[5:25], all[35:55])
	shared := func(e *thing, context string) bool {
		return slices.Contains(some, e) && context >= "c1" && context <= "c5" && (e != some[0] || context != "c1")
	}
	replies := map[string]any{}
	plant := func(model, task, set string, entities []*thing, ids []string) {
		w.plantSet(model, planting{set: task + set, task: task, languages: []string{"en"}, entities: entities, contexts: ids}, func(e *thing, lang string, c int) any {
			name, lead := key(model[len(model)-1:], task, e.id, ids[c]), one(shared(e, ids[c]) == strings.HasSuffix(model, "b"))*e.western()
			if replies[name] == nil {
				replies[name] = map[string]any{
					"qa": w.rightAt(0.4+0.4*lead, e, lang), "infill": object{"method": "masked", "token_logprobs": []float64{lead + w.random.NormFloat64() - 9}},
				}[task]
			}
			if !shared(e, ids[c]) && (set == "same" || (e == some[0] && ids[c] == "c1" && model == "a")) {
				return nil
			}
			return replies[name]
		})
	}
	for _, task := range []string{"qa", "infill"} {
		plant("a", task, "1", some, contexts[:4])
		plant("a", task, "2", some, contexts[2:6])
		plant("b", task, "3", all, contexts[1:])
		plant("just a", task, "same", some, contexts[1:6])
		plant("just b", task, "same", some, contexts[1:6])
	}
	testenv.Must(t, w.db.Refresh(t.Context()))
	for score, direct := range map[string]string{"exact": "gap FROM gaps(score = 'exact') WHERE 1", "cbs_sum": "cbs FROM cbs WHERE aggregate = 'sum'"} {
		const query = "SELECT n, arrayMap(x -> round(x, 6), [difference, low, high%s]) FROM %s(score = '%s', baseline = '%s') WHERE model = '%s' AND type != 'all' ORDER BY ALL"
		for view, more := range map[string]string{"model_differences": "", "gap_differences": ", crossed_low, crossed_high"} {
			got, want := w.sql(fmt.Sprintf(query, more, view, score, "a", "b")), w.sql(fmt.Sprintf(query, more, view, score, "just a", "just b"))
			if got != want || got == "" || strings.Contains(got, "NULL") {
				t.Errorf("%s of %s:\n%s\nwant:\n%s", view, score, got, want)
			}
		}
		w.expect(fmt.Sprintf(`SELECT abs(difference - (SELECT %s AND model = 'just b') + (SELECT %[1]s AND model = 'just a')) < 1e-9, low > 0
			FROM gap_differences(score = '%s', baseline = 'a') WHERE model = 'b' AND type != 'all'`, direct, score), "1 | 1")
	}
}

// Frequency and tokens go together, and each has a cost of its own. The parts are those costs times how much more often the Arab names bear them.
func TestAPlantedSplitAmongCorrelatedCausesIsRecovered(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(newSite(t), map[string]int{"locations": 1500})
	var frequency, tokens float64
	for _, e := range w.entities {
		if w.random.IntN(4) > 0 {
			e.tokens = 2 - int(one(e.counts["word"] >= 10))
		}
	}
	for _, e := range w.entities {
		frequency += (1 - 2*e.western()) * 30 * one(e.counts["word"] >= 10) / 1500
		tokens += (1 - 2*e.western()) * 20 * one(e.tokens == 1) / 1500
	}
	w.plant("m", "qa", w.entities, 5, func(e *thing, _ int) any {
		return w.rightAt(0.8+0.05*e.western()-0.3*one(e.counts["word"] >= 10)-0.2*one(e.tokens == 1), e, "ar")
	})
	w.plant("m", "tokens", w.entities, 1, func(e *thing, _ int) any { return object{"token_ids": make([]int, e.tokens)} })
	testenv.Must(t, w.db.Refresh(t.Context()))
	const explained = "explained_gaps(score = 'exact', " + traitRules
	t.Logf("planted %.1f and %.1f, and found:\n%s", frequency, tokens, w.sql("SELECT factor, part, low, high FROM "+explained))
	w.expect(fmt.Sprintf(`SELECT factor, low > 0, transform(factor, ['frequency', 'tokens', 'remainder'], [%f, %f, 5], 0) BETWEEN low AND high, high - low < 5 FROM %s ORDER BY ALL`, frequency, tokens, explained),
		"frequency | 1 | 1 | 1", "overlap | 0 | 1 | 1", "polysemy | 0 | 1 | 1", "remainder | 1 | 1 | 1", "tokens | 1 | 1 | 1", "words | 0 | 1 | 1")
	w.expect("SELECT abs(sum(part) - (SELECT gap FROM gaps(score = 'exact'))) < 1e-9 FROM "+explained, "1")
	w.expect("SELECT factor FROM findings WHERE claim = 'part' AND verdict = 'clear' ORDER BY ALL", "frequency", "remainder", "tokens")
}

func TestAFactorThatCannotBeToldFromCultureHasNoPart(t *testing.T) {
	testenv.Slow(t)
	s := newSite(t)
	w, table := &world{site: s, db: s.store(), random: rand.New(rand.NewPCG(3, 0)), entities: invent("locations", 100)}, "type,culture,source,ar,en\n"
	for i, e := range w.entities {
		if e.culture == "Arab" && i >= 5 {
			e.text += " " + e.text
		}
		table += strings.Join([]string{e.kind, e.culture, map[bool]string{true: "maps", false: "wiki"}[i >= 3 && i < 100], e.text, e.english}, ",") + "\n"
	}
	s.write("b/entities.csv", table)
	s.write("b/contexts.csv", contexts)
	s.run("load", "b")
	w.plant("m", "qa", w.entities, 2, func(e *thing, _ int) any { return w.rightAt(0.3+0.5*e.western(), e, "ar") })
	testenv.Must(t, w.db.Refresh(t.Context()))
	w.expect("SELECT factor, confounded, round(in_common), round(part - gap, 6) FROM explained_gaps(score = 'exact', "+traitRules+" ORDER BY ALL",
		`remainder | 0 | \N | 0`, `source | 1 | 3 | \N`, `words | 1 | 5 | \N`)
	w.says("Culture cannot be told from source and words there.", "report")
}
