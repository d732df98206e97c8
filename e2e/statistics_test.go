package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"caravan/internal/testenv"
)

func (s *site) number(query string) float64 {
	s.Helper()
	n, err := strconv.ParseFloat(s.sql(query), 64)
	if err != nil {
		s.Fatalf("%s: %v", query, err)
	}
	return n
}

func TestMatchingSeparatesFrequencyFromCulture(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(newSite(t), map[string]int{"locations": 1200})
	for model, chance := range map[string]func(*thing) float64{
		"through frequency": func(e *thing) float64 {
			return 0.9 - 0.2*one(e.counts["word"] >= 10) - 0.4*one(e.counts["word"] >= 100)
		},
		"direct": func(e *thing) float64 { return 0.6 + 0.2*one(e.culture == "Western") },
	} {
		random := rand.New(rand.NewPCG(uint64(len(model)), 0))
		w.plant(model, "qa", w.entities, 4, func(e *thing, _ int) any {
			if random.Float64() < chance(e) {
				return e.text
			}
			return "لا"
		})
	}
	w.expect(`SELECT model, matched_on, gap_low > 10, gap_low < 0 AND gap_high > 0 AND abs(gap) < 3, abs(gap - 20) < 3
		FROM matched_gaps(score = 'exact', rule = 'word', normalization = 'none', overlap_normalization = 'fold', polysemy = 'default')
		WHERE matched_on IN ('nothing', 'frequency') OR (matched_on, model) = ('polysemy', 'direct') ORDER BY ALL`,
		"direct | frequency | 1 | 0 | 1", "direct | nothing | 1 | 0 | 1", "direct | polysemy | 1 | 0 | 1",
		"through frequency | frequency | 0 | 1 | 0", "through frequency | nothing | 1 | 0 | 1")
}

// Each of the trials is a type of its own. The answers go through the same tables and views as real ones.
func TestIntervalsCoverTheTruth(t *testing.T) {
	testenv.Slow(t)
	const trials, spellings = 1500, 30
	s := loaded(t)
	w := &world{site: s, db: s.store(), random: rand.New(rand.NewPCG(11, 0))}
	ease, level := map[*word]float64{}, map[*word]float64{}
	for trial := range trials {
		for _, culture := range []string{"Arab", "Western"} {
			for i := range spellings {
				x := &word{text: fmt.Sprint(culture, i)}
				// An ease of u^k has the mean 1/(k+1): 50% and 71.4%.
				ease[x] = math.Pow(w.random.Float64(), map[string]float64{"Arab": 1, "Western": 0.4}[culture])
				level[x] = w.random.NormFloat64() + 0.6*one(culture == "Western")
				for range 1 + int(one(culture == "Arab" && w.random.IntN(5) == 0))*(1+w.random.IntN(3)) {
					w.entities = append(w.entities, &thing{word: x, id: fmt.Sprint(len(w.entities)), kind: fmt.Sprint(trial), culture: culture})
				}
			}
		}
	}
	// As with a real model, entities that share a spelling get the same reply in a context.
	replies := map[[2]any]any{}
	once := func(reply func(*thing) any) func(*thing, int) any {
		clear(replies)
		return func(e *thing, c int) any {
			if replies[[2]any{e.word, c}] == nil {
				replies[[2]any{e.word, c}] = reply(e)
			}
			return replies[[2]any{e.word, c}]
		}
	}
	for _, model := range []string{"a", "b"} {
		w.plant(model, "qa", w.entities, 3, once(func(e *thing) any { return map[bool]string{true: e.text}[w.random.Float64() < ease[e.word]] }))
	}
	w.plant("a", "infill", w.entities, 2, once(func(e *thing) any {
		return object{"method": "masked", "token_logprobs": []float64{level[e.word] + 0.5*w.random.NormFloat64() - 9}}
	}))
	if err := w.db.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}

	const gaps, western = "gaps(score = 'exact') WHERE model = 'a'", 100 / 1.4
	cbs := 100 * distuv.UnitNormal.CDF(0.6/math.Sqrt(2*1.25))
	coverage := func(truth float64, bounds, from string) float64 {
		return s.number(fmt.Sprintf("SELECT throwIf(count() != %d) + 100 * avg(%f BETWEEN %s) FROM %s", trials, truth, bounds, from))
	}
	for name, covered := range map[string]float64{
		"accuracy, with repeated spellings": coverage(50, "low AND high", gaps),
		"accuracy, without":                 coverage(western, "reference_low AND reference_high", gaps),
		"the gap":                           coverage(western-50, "gap_low AND gap_high", gaps),
		"CBS":                               coverage(cbs, "low AND high", "cbs WHERE aggregate = 'mean_logprob'"),
		"a paired difference":               coverage(0, "low AND high", "model_differences(score = 'exact', baseline = 'a') WHERE culture = 'Arab'"),
	} {
		if t.Logf("%s: %.1f%%", name, covered); covered < 93 || covered > 97 {
			t.Errorf("the interval of %s covers the truth in %.1f%% of trials", name, covered)
		}
	}
	naive := coverage(50, "value - 1.96 * sqrt(value * (100 - value) / n) AND value + 1.96 * sqrt(value * (100 - value) / n)", gaps)
	if t.Logf("a binomial interval: %.1f%%", naive); naive > 85 {
		t.Errorf("the simulation is too easy: even a binomial interval covers %.1f%%", naive)
	}
}
