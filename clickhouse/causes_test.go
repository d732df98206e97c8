package clickhouse_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"caravan/internal/testenv"
	"caravan/internal/testenv/world"
)

// Frequency and tokens go together, and each has a cost of its own. The parts are those costs times how much more often the Arab names bear them.
func TestAPlantedSplitAmongCorrelatedCausesIsRecovered(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, map[string]int{"locations": 1500})
	var frequency, tokens float64
	for _, e := range w.Entities {
		if w.Random.IntN(4) > 0 {
			e.Tokens = 2 - int(one(e.Counts["word"] >= 10))
		}
	}
	for _, e := range w.Entities {
		frequency += (1 - 2*e.Western()) * 30 * one(e.Counts["word"] >= 10) / 1500
		tokens += (1 - 2*e.Western()) * 20 * one(e.Tokens == 1) / 1500
	}
	w.Plant("m", "qa", w.Entities, 5, func(e *world.Entity, _ int) any {
		return w.RightAt(0.8+0.05*e.Western()-0.3*one(e.Counts["word"] >= 10)-0.2*one(e.Tokens == 1), e, "ar")
	})
	w.Plant("m", "tokens", w.Entities, 1, func(e *world.Entity, _ int) any { return object{"token_ids": make([]int, e.Tokens)} })
	w.refresh()
	const explained = "explained_gaps(score = 'exact', " + traitRules
	t.Logf("planted %.1f and %.1f, and found:\n%s", frequency, tokens, w.stored("SELECT factor, part, low, high FROM "+explained))
	w.expect(fmt.Sprintf(`SELECT factor, low > 0, transform(factor, ['frequency', 'tokens', 'remainder'], [%f, %f, 5], 0) BETWEEN low AND high, high - low < 5 FROM %s ORDER BY ALL`, frequency, tokens, explained),
		"frequency | 1 | 1 | 1", "overlap | 0 | 1 | 1", "polysemy | 0 | 1 | 1", "remainder | 1 | 1 | 1", "tokens | 1 | 1 | 1", "words | 0 | 1 | 1")
	w.expect("SELECT abs(sum(part) - (SELECT gap FROM gaps(score = 'exact'))) < 1e-9 FROM "+explained, "1")
	w.expect("SELECT factor FROM findings WHERE claim = 'part' AND verdict = 'clear' ORDER BY ALL", "frequency", "remainder", "tokens")
}

func TestMatchingSeparatesFrequencyFromCulture(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, map[string]int{"locations": 1200})
	for model, chance := range map[string]func(*world.Entity) float64{
		"through frequency": func(e *world.Entity) float64 {
			return 0.9 - 0.2*one(e.Counts["word"] >= 10) - 0.4*one(e.Counts["word"] >= 100)
		},
		"direct": func(e *world.Entity) float64 { return 0.6 + 0.2*one(e.Culture == "Western") },
	} {
		random := rand.New(rand.NewPCG(uint64(len(model)), 0))
		w.Plant(model, "qa", w.Entities, 4, func(e *world.Entity, _ int) any {
			if random.Float64() < chance(e) {
				return e.Text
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

func TestAFactorThatCannotBeToldFromCultureHasNoPart(t *testing.T) {
	testenv.Slow(t)
	s := emptyStudy(t)
	world.Empty(t, s.config, 3).PlantConfounding()
	s.expect("SELECT factor, confounded, round(in_common), round(part - gap, 6) FROM explained_gaps(score = 'exact', "+traitRules+" ORDER BY ALL",
		`remainder | 0 | \N | 0`, `source | 1 | 3 | \N`, `words | 1 | 5 | \N`)
}

func TestTokensWithNoStringsAreOfUnknownPolysemy(t *testing.T) {
	s := newStudy(t)
	s.exec("INSERT INTO lexicon_rows (lang, version, word, pos) VALUES ('ar', 'v', 'بير', 'NOUN')")
	s.exec("INSERT INTO lexicon_loads (lang, version, entries) VALUES ('ar', 'v', 1)")
	s.exec("INSERT INTO entity_rows (benchmark, version, entity_id, type, lang, text) VALUES ('b', 'v', 'e', 'locations', 'ar', 'بيروت')")
	for model, pieces := range map[string]string{"ids": `[]`, "strings": `[" بير", "وت"]`} {
		s.plant(
			run{model: model, languages: []string{"ar"}, entities: 1, text: "'بيروت'", reply: "text"},
			run{model: model, languages: []string{"ar"}, entities: 1, text: "'بيروت'", task: "tokens", reply: `'{"token_ids": [1, 2], "pieces": ` + pieces + `}'`})
	}
	const byTokens = "SELECT DISTINCT model, tokens, polysemous FROM by_tokens(score = 'exact', polysemy = 'default') ORDER BY ALL"
	s.expect(byTokens, `ids | 2 | \N`, "strings | 2 | 1")

	t.Log("tokens that are stored follow a new word list")
	s.exec("INSERT INTO lexicon_rows (lang, version, word, pos) VALUES ('ar', 'w', 'بير', 'PROPN')")
	s.exec("INSERT INTO lexicon_loads (lang, version, entries) VALUES ('ar', 'w', 1)")
	s.expect(byTokens, `ids | 2 | \N`, "strings | 2 | 0")
}
