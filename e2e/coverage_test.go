package e2e

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"caravan/internal/testenv"
)

const studies = 1000

// within checks a percentage of the studies.
func (w *world) within(least, most float64, what, condition, from string) {
	w.Helper()
	share := w.number(fmt.Sprintf("SELECT throwIf(count() != %d) + 100 * avg(ifNull(%s, 0)) FROM %s", studies, condition, from))
	if w.Logf("%s: %.1f%%", what, share); share < least || share > most {
		w.Errorf("%s: %.1f%% of the studies, want %g to %g", what, share, least, most)
	}
}

// luck is a number from -1 to 1 for each key, drawn when it is first asked for.
func (w *world) luck() func(key ...any) float64 {
	drawn := map[[4]any]float64{}
	return func(parts ...any) float64 {
		var k [4]any
		copy(k[:], parts)
		if _, ok := drawn[k]; !ok {
			drawn[k] = 2*w.random.Float64() - 1
		}
		return drawn[k]
	}
}

// Each study is a type, with contexts of its own. A context has a gap of its own, which models and languages share in part.
func TestIntervalsCoverTheTruthWhenContextsDiffer(t *testing.T) {
	testenv.Slow(t)
	w := bare(t, 12)
	for study := range studies {
		w.entities = append(w.entities, invent(fmt.Sprint(study), 20)...)
	}
	luck, gaps := w.luck(), map[string]float64{"a ar": 0.12, "a en": 0.04, "b ar": 0.02}
	gap := func(study, arm string, c int) float64 {
		return gaps[arm] + 0.25*luck("gap", study, c) + 0.15*luck("gap", study, c, arm)
	}
	for _, p := range []planting{{set: "a", languages: []string{"ar", "en"}}, {set: "b", languages: []string{"ar"}}} {
		p.task, p.entities, p.contexts = "country", w.entities, numbered(11)
		w.plantSet(p.set, p, func(e *thing, lang string, c int) any {
			arm := p.set + " " + lang
			return w.rightAt(0.5+0.12*luck(e)+0.07*luck(e, arm)+0.05*luck(e.kind, c)+(e.western()-0.5)*gap(e.kind, arm, c), e, lang)
		})
	}
	// In each of 5 contexts and 3 paraphrases, with a gap for either.
	var cells []string
	for i := range 15 {
		cells = append(cells, fmt.Sprintf("c%d/%d", i/3, i%3+1))
	}
	w.plantSet("p", planting{set: "p", task: "country", languages: []string{"en"}, entities: w.entities, contexts: cells}, func(e *thing, lang string, c int) any {
		return w.rightAt(0.5+0.2*luck(e, "p")+(e.western()-0.5)*(0.1+0.2*luck("context", e.kind, c/3)+0.15*luck("paraphrase", e.kind, c%3)), e, lang)
	})
	normal := func(u float64) float64 { return distuv.UnitNormal.Quantile((u + 1) / 2) }
	w.plantSet("m", planting{set: "m", task: "infill", languages: []string{"ar"}, entities: w.entities, contexts: numbered(11)}, func(e *thing, _ string, c int) any {
		level := 0.6*normal(luck(e, "m")) + 0.8*w.random.NormFloat64() + e.western()*(0.4+0.5*normal(luck("lean", e.kind, c)))
		return object{"method": "masked", "token_logprobs": []float64{level - 20}}
	})
	testenv.Must(t, w.db.Refresh(t.Context()))

	covers := func(truth any, bounds string) string { return fmt.Sprint(truth, " BETWEEN ", bounds) }
	const crossed = "crossed_low AND crossed_high"
	w.sql("CREATE TABLE simulated ENGINE = Memory AS SELECT * FROM gaps(score = 'country.right')")
	w.within(93, 98, "a gap, crossed", covers(12, crossed), "simulated WHERE (model, lang) = ('a', 'ar')")
	w.within(0, 92, "a gap, with the contexts fixed", covers(12, "gap_low AND gap_high"), "simulated WHERE (model, lang) = ('a', 'ar')")
	w.within(92, 98, "a gap with paraphrases, crossed", covers(10, crossed), "simulated WHERE model = 'p'")
	w.within(93, 98, "CBS, crossed", covers(100*distuv.UnitNormal.CDF(0.4/math.Sqrt(2+0.25)), crossed), "cbs WHERE aggregate = 'sum'")
	for _, c := range [][2]string{{"language_gaps(score = 'country.right')", "a en"}, {"gap_differences(score = 'country.right', baseline = 'b')", "b ar"}} {
		truths := make([]float64, studies) // In the study's own contexts.
		for study := range studies * 11 {
			name := fmt.Sprint(study / 11)
			truths[study/11] += 100 * (gap(name, "a ar", study%11) - gap(name, c[1], study%11)) / 11
		}
		w.sql("CREATE OR REPLACE TABLE simulated ENGINE = Memory AS SELECT * FROM " + c[0] + " WHERE type != 'all' AND model = 'a'")
		w.within(93, 97, c[0], covers(strings.ReplaceAll(fmt.Sprintf("%.3f", truths), " ", ",")+"[toUInt16(type) + 1]", "low AND high"), "simulated")
		w.within(93, 97, c[0]+", crossed", covers(100*(gaps["a ar"]-gaps[c[1]]), crossed), "simulated")
	}
}

// Each study is a type. A treatment helps the Arab entities more, and each entity by an amount of its own.
func TestIntervalsCoverATreatmentsEffect(t *testing.T) {
	testenv.Slow(t)
	w := bare(t, 16)
	for study := range studies {
		w.entities = append(w.entities, invent(fmt.Sprint(study), 20)...)
	}
	luck := w.luck()
	for _, p := range []planting{{set: "plain"}, {set: "treated", untreated: "plain"}} {
		p.task, p.languages, p.entities, p.contexts = "country", []string{"ar"}, w.entities, numbered(5)
		w.plantSet("m", p, func(e *thing, lang string, _ int) any {
			return w.rightAt(0.3+0.2*e.western()+0.25*luck(e)+one(p.untreated != "")*(0.2-0.15*e.western()+0.15*luck(e, "treated")), e, lang)
		})
	}
	w.plantSet("m", planting{set: "tokens", task: "tokens", languages: []string{"ar"}, entities: w.entities[:40], contexts: []string{""}}, func(e *thing, _ string, _ int) any {
		return object{"token_ids": make([]int, 1+e.english[3]%2)}
	})
	testenv.Must(t, w.db.Refresh(t.Context()))
	w.sql("CREATE TABLE simulated ENGINE = Memory AS SELECT * FROM treatment_effects(score = 'country.right')")
	w.within(93, 97, "an effect", "20 BETWEEN low AND high", "simulated WHERE factor = 'all' AND culture = 'Arab'")
	w.within(93, 97, "the other culture's", "5 BETWEEN low AND high", "simulated WHERE factor = 'all' AND culture = 'Western'")
	w.within(93, 97, "an effect on one-token names", "20 BETWEEN low AND high", "simulated WHERE factor = 'tokens' AND level = 1 AND culture = 'Arab'")
	w.within(93, 97, "a treated gap", "-15 BETWEEN low AND high", "treated_gaps(score = 'country.right') WHERE type != 'all'")
}

// Each study is a benchmark whose two cultures are one, split at random. It has two models, languages and types, and so 24 claims.
func TestFewNullStudiesHaveAClearFinding(t *testing.T) {
	testenv.Slow(t)
	w := bare(t, 0)
	each := fmt.Sprintf("(SELECT toString(number) AS study FROM numbers(%d))", studies)
	w.sql("INSERT INTO benchmark_loads SELECT b.* REPLACE (study AS benchmark) FROM benchmark_loads AS b CROSS JOIN " + each + " AS s")
	w.sql("INSERT INTO prompt_set_rows (prompt_set, benchmark, version, task, selection, prompts) SELECT benchmark, benchmark, version, 'country', '{}', 960 FROM benchmarks WHERE benchmark != 'cities'")
	w.sql("INSERT INTO subscriptions (model, prompt_set) SELECT arrayJoin(['a', 'b']), study FROM " + each)
	w.sql(`INSERT INTO answers (model, prompt_set, benchmark, task, entity_id, type, culture, lang, context_id, text, reply)
		WITH x -> sipHash64(x) / pow(2, 64) AS chance
		SELECT
			model, study, study, 'country', concat('e', e) AS id, concat('t', e % 2), if(e < 40, 'Arab', 'Western'), lang, concat('c', c), id,
			if(chance((study, model, e, lang, c)) < 0.5 * chance((study, e)) + 0.2 * chance((study, e, lang, model)) + 0.3 * chance((study, c, e % 2)), id, '-')
		FROM ` + each + ` ARRAY JOIN ['a', 'b'] AS model ARRAY JOIN ['ar', 'en'] AS lang ARRAY JOIN range(80) AS e ARRAY JOIN range(6) AS c`)
	testenv.Must(t, w.db.Refresh(t.Context()))
	w.sql("CREATE TABLE simulated ENGINE = Memory AS SELECT countIf(claim != 'part') AS claims, max(verdict = 'clear') AS clear, min(q) AS q, min(p) AS p FROM findings GROUP BY benchmark")
	w.expect("SELECT DISTINCT claims FROM simulated", "24")
	w.within(0, 6, "any claim is clear", "clear", "simulated")
	w.within(1, 6, "any is clear or fragile", "q <= 0.05", "simulated")
	w.within(25, 100, "any interval leaves out zero", "p < 0.05", "simulated")
}
