package clickhouse_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"caravan/internal/testenv"
	"caravan/internal/testenv/world"
)

func TestVerdicts(t *testing.T) {
	testenv.Slow(t)
	w := emptyWorld(t, 1)
	w.PlantVerdicts()
	w.refresh()
	w.exec("CREATE TABLE found ENGINE = Memory AS SELECT * FROM findings")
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
}

// The baseline's answers are spread over two sets, and one is missing. Outside what both were asked, the models differ the other way.
func TestModelsArePairedOnThePromptsThatBothAnswered(t *testing.T) {
	testenv.Slow(t)
	w := emptyWorld(t, 2)
	all, contexts := world.Invent("locations", 30), world.Numbered(7)
	some := slices.Concat(all[5:25], all[35:55])
	shared := func(e *world.Entity, context string) bool {
		return slices.Contains(some, e) && context >= "c1" && context <= "c5" && (e != some[0] || context != "c1")
	}
	replies := map[string]any{}
	plant := func(model, task, set string, entities []*world.Entity, ids []string) {
		w.PlantSet(model, world.Set{ID: task + set, Task: task, Languages: []string{"en"}, Entities: entities, Contexts: ids}, func(e *world.Entity, lang string, c int) any {
			name, lead := key(model[len(model)-1:], task, e.ID, ids[c]), one(shared(e, ids[c]) == strings.HasSuffix(model, "b"))*e.Western()
			if replies[name] == nil {
				replies[name] = map[string]any{
					"qa": w.RightAt(0.4+0.4*lead, e, lang), "infill": world.Likelihood(lead + w.Random.NormFloat64() - 9),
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
	w.refresh()
	for score, direct := range map[string]string{"exact": "gap FROM gaps(score = 'exact') WHERE 1", "cbs_sum": "cbs FROM cbs WHERE aggregate = 'sum'"} {
		const query = "SELECT n, arrayMap(x -> round(x, 6), [difference, low, high%s]) FROM %s(score = '%s', baseline = '%s') WHERE model = '%s' AND type != 'all' ORDER BY ALL"
		for view, more := range map[string]string{"model_differences": "", "gap_differences": ", crossed_low, crossed_high"} {
			got, want := w.stored(fmt.Sprintf(query, more, view, score, "a", "b")), w.stored(fmt.Sprintf(query, more, view, score, "just a", "just b"))
			if got != want || got == "" || strings.Contains(got, "NULL") {
				t.Errorf("%s of %s:\n%s\nwant:\n%s", view, score, got, want)
			}
		}
		w.expect(fmt.Sprintf(`SELECT abs(difference - (SELECT %s AND model = 'just b') + (SELECT %[1]s AND model = 'just a')) < 1e-9, low > 0
			FROM gap_differences(score = '%s', baseline = 'a') WHERE model = 'b' AND type != 'all'`, direct, score), "1 | 1")
	}
}

// Each model has one taste in both kinds of context, and one of them is also moved by the cue.
func TestAdaptationIsGroundedLessNeutral(t *testing.T) {
	testenv.Slow(t)
	w := emptyWorld(t, 4)
	cities, cbs := world.Invent("locations", 25), map[string]float64{}
	for model, cue := range map[string]float64{"adapts": 1.5, "deaf": 0} {
		taste := map[*world.Entity]float64{}
		for _, e := range cities {
			taste[e] = 2*w.Random.NormFloat64() + e.Western()
		}
		for _, task := range []string{"infill", "infill_neutral"} {
			logprobs := map[*world.Entity][]float64{}
			w.PlantSet(model, world.Set{ID: task, Task: task, Languages: []string{"en"}, Entities: cities, Contexts: world.Numbered(8)}, func(e *world.Entity, _ string, c int) any {
				logprobs[e] = append(logprobs[e], taste[e]-20+w.Random.NormFloat64()/2-cue*e.Western()*one(task == "infill"))
				return object{"method": "masked", "token_logprobs": logprobs[e][c:]}
			})
			for i := range 25 * 25 * 8 {
				cbs[model+task] += 100 * one(logprobs[cities[25+i%25]][i/625] > logprobs[cities[i/25%25]][i/625]) / 5000
			}
		}
	}
	w.refresh()
	row := func(model, verdict string) string {
		grounded, neutral := cbs[model+"infill"], cbs[model+"infill_neutral"]
		return fmt.Sprintf("%s | %.0f | %.0f | %.0f | %s", model, 100*grounded, 100*neutral, 100*(grounded-neutral), verdict)
	}
	// The interval pairs the entities, so their tastes, which make the CBS's own interval wide, drop out of it.
	w.expect(`SELECT model, round(100 * cbs), round(100 * neutral_cbs), round(100 * difference), difference_crossed_high < 0, difference_high - difference_low < (high - low) / 2
		FROM cbs WHERE aggregate = 'sum' ORDER BY model`, row("adapts", "1 | 1"), row("deaf", "0 | 1"))
	w.expect("SELECT model, verdict FROM findings WHERE claim = 'adaptation' ORDER BY model", "adapts | clear", "deaf | unclear")
	w.expect("SELECT count() FROM findings WHERE claim = 'cbs'", "2")
}

func TestTheSpreadOfSeedsIsBesideTheGap(t *testing.T) {
	s := newStudy(t)
	s.saveTask(copyTask)
	for model, failing := range map[string]int{"a/seed-0": 1, "a/seed-1": 2, "a/seed-2": 6, "b": 9} {
		s.plant(run{model: model, task: "copy", entities: 10, reply: rightIf(fmt.Sprint("culture = 'Western' OR i >= ", failing))})
	}
	s.expect("SELECT model, round(gap), seeds, round(seed_mean), round(seed_least), round(seed_most) FROM gaps(score = 'copy.right') WHERE model IN ('a/seed-1', 'b') ORDER BY ALL",
		"a/seed-1 | 20 | 3 | 30 | 10 | 60", `b | 90 | 1 | \N | \N | \N`)
}
