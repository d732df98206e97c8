package clickhouse_test

import (
	"flag"
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"caravan/internal/testenv"
	"caravan/internal/testenv/world"
)

const fullStudies = 1000

var studies = flag.Int("studies", fullStudies/10, "how many studies each simulation has; `make simulations` gives 1000")

// within checks in what percentage of the studies a condition holds.
// The bounds are for the full number of studies. With fewer, each is widened by three times what its standard error grows by.
func (w *worldStudy) within(least, most float64, what, condition, from string) {
	w.Helper()
	slack := func(bound float64) float64 {
		return 3 * math.Sqrt(bound*(100-bound)) * max(0, 1/math.Sqrt(float64(*studies))-1/math.Sqrt(fullStudies))
	}
	least, most = least-slack(least), most+slack(most)
	share := w.number(fmt.Sprintf("SELECT throwIf(count() != %d) + 100 * avg(ifNull(%s, 0)) FROM %s", *studies, condition, from))
	w.Logf("%s: %.1f%%", what, share)
	if share < least || share > most {
		w.Errorf("%s: %.1f%% of the studies, want %.1f to %.1f", what, share, least, most)
	}
}

func covers(truth any, bounds string) string { return fmt.Sprint(truth, " BETWEEN ", bounds) }

// luck is a number from -1 to 1 for each key, drawn when it is first asked for.
func (w *worldStudy) luck() func(key ...any) float64 {
	drawn := map[[4]any]float64{}
	return func(parts ...any) float64 {
		var k [4]any
		copy(k[:], parts)
		if _, ok := drawn[k]; !ok {
			drawn[k] = 2*w.Random.Float64() - 1
		}
		return drawn[k]
	}
}

// Each study is a type, with contexts of its own. A context has a gap of its own, which models and languages share in part.
func TestIntervalsCoverTheTruthWhenContextsDiffer(t *testing.T) {
	testenv.Slow(t)
	w := emptyWorld(t, 12)
	w.saveTask(copyTask)
	for study := range *studies {
		w.Entities = append(w.Entities, world.Invent(fmt.Sprint(study), 20)...)
	}
	luck, gaps := w.luck(), map[string]float64{"a ar": 0.12, "a en": 0.04, "b ar": 0.02}
	gap := func(study, arm string, c int) float64 {
		return gaps[arm] + 0.25*luck("gap", study, c) + 0.15*luck("gap", study, c, arm)
	}
	for _, p := range []world.Set{{ID: "a", Languages: []string{"ar", "en"}}, {ID: "b", Languages: []string{"ar"}}} {
		p.Task, p.Entities, p.Contexts = "copy", w.Entities, world.Numbered(11)
		w.PlantSet(p.ID, p, func(e *world.Entity, lang string, c int) any {
			arm := p.ID + " " + lang
			return w.RightAt(0.5+0.12*luck(e)+0.07*luck(e, arm)+0.05*luck(e.Type, c)+(e.Western()-0.5)*gap(e.Type, arm, c), e, lang)
		})
	}
	// In each of 5 contexts and 3 paraphrases, with a gap for either.
	var wordings []string
	for i := range 15 {
		wordings = append(wordings, fmt.Sprintf("c%d/%d", i/3, i%3+1))
	}
	w.PlantSet("p", world.Set{ID: "p", Task: "copy", Languages: []string{"en"}, Entities: w.Entities, Contexts: wordings}, func(e *world.Entity, lang string, c int) any {
		return w.RightAt(0.5+0.2*luck(e, "p")+(e.Western()-0.5)*(0.1+0.2*luck("context", e.Type, c/3)+0.15*luck("paraphrase", e.Type, c%3)), e, lang)
	})
	normal := func(u float64) float64 { return distuv.UnitNormal.Quantile((u + 1) / 2) }
	w.PlantSet("m", world.Set{ID: "m", Task: "infill", Languages: []string{"ar"}, Entities: w.Entities, Contexts: world.Numbered(11)}, func(e *world.Entity, _ string, c int) any {
		level := 0.6*normal(luck(e, "m")) + 0.8*w.Random.NormFloat64() + e.Western()*(0.4+0.5*normal(luck("lean", e.Type, c)))
		return world.Likelihood(level - 20)
	})
	w.refresh()

	const crossed = "crossed_low AND crossed_high"
	w.exec("CREATE TABLE simulated ENGINE = Memory AS SELECT * FROM gaps(score = 'copy.right')")
	w.within(93, 98, "a gap, crossed", covers(12, crossed), "simulated WHERE (model, lang) = ('a', 'ar')")
	w.within(0, 92, "a gap, with the contexts fixed", covers(12, "gap_low AND gap_high"), "simulated WHERE (model, lang) = ('a', 'ar')")
	w.within(92, 98, "a gap with paraphrases, crossed", covers(10, crossed), "simulated WHERE model = 'p'")
	w.within(93, 98, "CBS, crossed", covers(100*distuv.UnitNormal.CDF(0.4/math.Sqrt(2+0.25)), crossed), "cbs WHERE aggregate = 'sum'")
	for _, c := range [][2]string{{"language_gaps(score = 'copy.right')", "a en"}, {"gap_differences(score = 'copy.right', baseline = 'b')", "b ar"}} {
		truths := make([]float64, *studies) // In the study's own contexts.
		for study := range *studies * 11 {
			name := fmt.Sprint(study / 11)
			truths[study/11] += 100 * (gap(name, "a ar", study%11) - gap(name, c[1], study%11)) / 11
		}
		w.exec("CREATE OR REPLACE TABLE simulated ENGINE = Memory AS SELECT * FROM " + c[0] + " WHERE type != 'all' AND model = 'a'")
		w.within(93, 97, c[0], covers(strings.ReplaceAll(fmt.Sprintf("%.3f", truths), " ", ",")+"[toUInt16(type) + 1]", "low AND high"), "simulated")
		w.within(93, 97, c[0]+", crossed", covers(100*(gaps["a ar"]-gaps[c[1]]), crossed), "simulated")
	}
}

// Each study is a type. A treatment helps the Arab entities more, and each entity by an amount of its own.
func TestIntervalsCoverATreatmentsEffect(t *testing.T) {
	testenv.Slow(t)
	w := emptyWorld(t, 16)
	w.saveTask(copyTask)
	for study := range *studies {
		w.Entities = append(w.Entities, world.Invent(fmt.Sprint(study), 20)...)
	}
	luck := w.luck()
	for _, p := range []world.Set{{ID: "plain"}, {ID: "treated", Untreated: "plain"}} {
		p.Task, p.Languages, p.Entities, p.Contexts = "copy", []string{"ar"}, w.Entities, world.Numbered(5)
		w.PlantSet("m", p, func(e *world.Entity, lang string, _ int) any {
			return w.RightAt(0.3+0.2*e.Western()+0.25*luck(e)+one(p.Untreated != "")*(0.2-0.15*e.Western()+0.15*luck(e, "treated")), e, lang)
		})
	}
	w.PlantSet("m", world.Set{ID: "tokens", Task: "tokens", Languages: []string{"ar"}, Entities: w.Entities[:40], Contexts: []string{""}}, func(e *world.Entity, _ string, _ int) any {
		return object{"token_ids": make([]int, 1+e.English[3]%2)}
	})
	w.refresh()
	w.exec("CREATE TABLE simulated ENGINE = Memory AS SELECT * FROM treatment_effects(score = 'copy.right')")
	w.within(93, 97, "an effect", "20 BETWEEN low AND high", "simulated WHERE factor = 'all' AND culture = 'Arab'")
	w.within(93, 97, "the other culture's", "5 BETWEEN low AND high", "simulated WHERE factor = 'all' AND culture = 'Western'")
	w.within(93, 97, "an effect on one-token names", "20 BETWEEN low AND high", "simulated WHERE factor = 'tokens' AND level = 1 AND culture = 'Arab'")
	w.within(93, 97, "a treated gap", "-15 BETWEEN low AND high", "treated_gaps(score = 'copy.right') WHERE type != 'all'")
}

// Each study is a benchmark whose two cultures are one, split at random. It has two models, languages and types, and so 24 claims.
func TestFewNullStudiesHaveAClearFinding(t *testing.T) {
	testenv.Slow(t)
	w := emptyWorld(t, 0)
	w.saveTask(copyTask)
	each := fmt.Sprintf("(SELECT toString(number) AS study FROM numbers(%d))", *studies)
	w.exec("INSERT INTO benchmark_loads SELECT b.* REPLACE (study AS benchmark) FROM benchmark_loads AS b CROSS JOIN " + each + " AS s")
	w.exec("INSERT INTO prompt_set_rows (prompt_set, benchmark, version, task, selection, prompts) SELECT benchmark, benchmark, version, 'copy', '{}', 960 FROM benchmarks WHERE benchmark != 'b'")
	w.exec("INSERT INTO subscriptions (model, prompt_set) SELECT arrayJoin(['a', 'b']), study FROM " + each)
	w.exec(`INSERT INTO answers (model, prompt_set, benchmark, task, entity_id, type, culture, lang, context_id, text, reply)
		WITH x -> sipHash64(x) / pow(2, 64) AS chance
		SELECT
			model, study, study, 'copy', concat('e', e) AS id, concat('t', e % 2), if(e < 40, 'Arab', 'Western'), lang, concat('c', c), id,
			if(chance((study, model, e, lang, c)) < 0.5 * chance((study, e)) + 0.2 * chance((study, e, lang, model)) + 0.3 * chance((study, c, e % 2)), id, '-')
		FROM ` + each + ` ARRAY JOIN ['a', 'b'] AS model ARRAY JOIN ['ar', 'en'] AS lang ARRAY JOIN range(80) AS e ARRAY JOIN range(6) AS c`)
	w.refresh()
	w.exec("CREATE TABLE simulated ENGINE = Memory AS SELECT countIf(claim != 'part') AS claims, max(verdict = 'clear') AS clear, min(q) AS q, min(p) AS p FROM findings GROUP BY benchmark")
	w.expect("SELECT DISTINCT claims FROM simulated", "24")
	w.within(0, 6, "any claim is clear", "clear", "simulated")
	w.within(1, 6, "any is clear or fragile", "q <= 0.05", "simulated")
	w.within(25, 100, "any interval leaves out zero", "p < 0.05", "simulated")
}

// Each study is a type. The answers go through the same tables and views as real ones.
func TestIntervalsCoverTheTruth(t *testing.T) {
	testenv.Slow(t)
	const spellings = 30
	w := emptyWorld(t, 11)
	ease, level := map[*world.Word]float64{}, map[*world.Word]float64{}
	for study := range *studies {
		for _, culture := range []string{"Arab", "Western"} {
			for i := range spellings {
				x := &world.Word{Text: fmt.Sprint(culture, i)}
				// An ease of u^k has the mean 1/(k+1): 50% and 71.4%.
				ease[x] = math.Pow(w.Random.Float64(), map[string]float64{"Arab": 1, "Western": 0.4}[culture])
				level[x] = w.Random.NormFloat64() + 0.6*one(culture == "Western")
				for range 1 + int(one(culture == "Arab" && w.Random.IntN(5) == 0))*(1+w.Random.IntN(3)) {
					w.Entities = append(w.Entities, &world.Entity{Word: x, ID: fmt.Sprint(len(w.Entities)), Type: fmt.Sprint(study), Culture: culture})
				}
			}
		}
	}
	// As with a real model, entities that share a spelling get the same reply in a context.
	replies := map[[2]any]any{}
	once := func(reply func(*world.Entity) any) func(*world.Entity, int) any {
		clear(replies)
		return func(e *world.Entity, c int) any {
			if replies[[2]any{e.Word, c}] == nil {
				replies[[2]any{e.Word, c}] = reply(e)
			}
			return replies[[2]any{e.Word, c}]
		}
	}
	for _, model := range []string{"a", "b"} {
		w.Plant(model, "qa", w.Entities, 3, once(func(e *world.Entity) any { return map[bool]string{true: e.Text}[w.Random.Float64() < ease[e.Word]] }))
	}
	w.Plant("a", "infill", w.Entities, 2, once(func(e *world.Entity) any {
		return world.Likelihood(level[e.Word] + 0.5*w.Random.NormFloat64() - 9)
	}))
	w.refresh()

	const gaps, western = "gaps(score = 'exact') WHERE model = 'a'", 100 / 1.4
	cbs := 100 * distuv.UnitNormal.CDF(0.6/math.Sqrt(2*1.25))
	w.within(93, 97, "accuracy, with repeated spellings", covers(50, "low AND high"), gaps)
	w.within(93, 97, "accuracy, without", covers(western, "reference_low AND reference_high"), gaps)
	w.within(93, 97, "the gap", covers(western-50, "gap_low AND gap_high"), gaps)
	w.within(93, 97, "CBS", covers(cbs, "low AND high"), "cbs WHERE aggregate = 'mean_logprob'")
	w.within(93, 97, "a paired difference", covers(0, "low AND high"), "model_differences(score = 'exact', baseline = 'a') WHERE culture = 'Arab'")
	const margin = "1.96 * sqrt(value * (100 - value) / n)"
	w.within(0, 85, "a binomial interval, which shows that the simulation is not too easy", covers(50, "value - "+margin+" AND value + "+margin), gaps)
}
