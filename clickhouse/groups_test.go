package clickhouse_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"caravan/clickhouse"
	"caravan/internal/testenv"
)

// numbered returns the cultures g0, g1 and so on.
func numbered(n int) (cultures []string) {
	for i := range n {
		cultures = append(cultures, fmt.Sprint("g", i))
	}
	return cultures
}

// cultureNumber is SQL for that of the row's culture.
const cultureNumber = "toUInt16(substring(culture, 2))"

// groupStudy is newStudy with other cultures. The reference is one of them, or "" for all the others.
func groupStudy(t *testing.T, reference string, cultures []string) *study {
	s := emptyStudy(t)
	groups := slices.DeleteFunc(slices.Clone(cultures), func(culture string) bool { return culture == reference })
	s.exec(fmt.Sprintf("INSERT INTO benchmark_loads (benchmark, version, languages, groups, reference_culture) VALUES ('b', 'v', ['en'], %s, %s)",
		clickhouse.Literals(groups), clickhouse.Literal(reference)))
	return s
}

func TestEachGroupIsSetAgainstTheReference(t *testing.T) {
	s := groupStudy(t, "g3", numbered(4))
	s.plant(run{cultures: numbered(4), entities: 100, reply: rightIf("i < [20, 50, 80, 80][1 + " + cultureNumber + "]")})
	s.expect("SELECT culture, value, reference_culture, reference_n, round(gap) FROM gaps(score = 'exact') ORDER BY ALL",
		"g0 | 20 | g3 | 100 | 60", "g1 | 50 | g3 | 100 | 30", "g2 | 80 | g3 | 100 | 0")
	s.expect("SELECT claim, culture, verdict FROM findings WHERE claim != 'part' ORDER BY ALL",
		"gap | g0 | clear", "gap | g1 | clear", "gap | g2 | unclear", "group_difference |  | clear")
	s.expect("SELECT cultures, spellings, lowest, highest FROM group_differences WHERE score = 'qa.exact'", "4 | 400 | 20 | 80")
	s.expect(`SELECT culture, round(sum(part)) FROM explained_gaps(score = 'exact', rule = 'word', normalization = 'none', overlap_normalization = 'fold', polysemy = 'default')
		GROUP BY culture HAVING sum(part) > 1 ORDER BY ALL`, "g0 | 60", "g1 | 30")
}

func TestEachOfTwentyGroupsIsSetAgainstAllTheOthers(t *testing.T) {
	testenv.Slow(t)
	s := groupStudy(t, "", numbered(20))
	plain := run{cultures: numbered(20), entities: 40, reply: rightIf("i < 10 + " + cultureNumber)}
	treated := plain
	treated.set, treated.untreated, treated.reply = "cue", "qa", rightIf("i < 10 + "+cultureNumber+" + 19 * (culture = 'g0')")
	s.plant(plain, treated)
	// Of 40, the groups get 10 to 29 right, which is 390 in all.
	s.expect(`SELECT count(), countIf(value = 2.5 * (10 + `+cultureNumber+`)), max(abs(reference_value - (975 - value) / 19)) < 1e-9, min(reference_n)
		FROM (SELECT * REPLACE (round(value, 9) AS value) FROM gaps(score = 'exact'))`, "20 | 20 | 1 | 760")
	s.expect("SELECT culture, round(difference, 6) FROM treated_gaps(score = 'exact') WHERE type != 'all' AND culture IN ('g0', 'g7') ORDER BY ALL", "g0 | -47.5", "g7 | 2.5")
	s.expect("SELECT count(), round(sum(effect), 6) FROM treatment_effects(score = 'exact') WHERE factor = 'all'", "20 | 47.5")
	const traits = "(score = 'exact', rule = 'word', normalization = 'none', overlap_normalization = 'fold', polysemy = 'default')"
	s.expect("SELECT count(), max(abs(m.gap - g.gap)) < 1e-9 FROM matched_gaps"+traits+" AS m INNER JOIN gaps(score = 'exact') AS g USING (culture)", "20 | 1")
}

func TestOtherCulturesOfOneEntityEachAreStillASample(t *testing.T) {
	testenv.Slow(t)
	s := groupStudy(t, "", numbered(101))
	s.plant(run{cultures: numbered(101), entities: 1, reply: rightIf(cultureNumber + " % 2 = 0")})
	// Wilson's interval of 50 in 100 is from 40.4 to 59.6.
	s.expect("SELECT round(low, 6), high, round(reference_value), round(reference_low), round(reference_high) FROM gaps(score = 'exact') WHERE culture = 'g0'", "0 | 100 | 50 | 40 | 60")
}

func TestAContextGivesACBSToTheCultureThatItCallsFor(t *testing.T) {
	testenv.Slow(t)
	// Where the context calls for g0, its entities are the likeliest. Otherwise a higher number is likelier.
	reply := likelihood("-10 + if(culture = 'g0' AND c = 0, 5, " + cultureNumber + ") + i / 100")
	for reference, want := range map[string][]string{
		"":   {"g0 | 0 | 48 | 100 | -100", "g1 | 66.7 | 48 | 66.7 | 0"},
		"g3": {"g0 | 0 | 16 | 100 | -100", "g1 | 100 | 16 | 100 | 0"},
	} {
		t.Run("against "+reference, func(t *testing.T) {
			s := groupStudy(t, reference, numbered(4))
			s.plant(
				run{task: "infill", cultures: numbered(4), entities: 4, contexts: 2, calledFor: "concat('g', c)", reply: reply},
				run{task: "infill_neutral", cultures: numbered(4), entities: 4, reply: likelihood("-10 + " + cultureNumber)})
			s.expect("SELECT culture, round(cbs, 1), n, round(neutral_cbs, 1), round(difference) FROM cbs WHERE aggregate = 'sum' ORDER BY ALL", want...)
			s.expect("SELECT culture, count() FROM cbs_by_entity WHERE aggregate = 'sum' GROUP BY culture ORDER BY ALL", "g0 | 4", "g1 | 4")
		})
	}
}

func TestADifferenceAmongGroupsHasTheUsualChecks(t *testing.T) {
	testenv.Slow(t)
	s := groupStudy(t, "", numbered(5))
	const isHard = "culture = 'g0' AND i < 30"
	s.plant(
		run{model: "contextual", cultures: numbered(5), entities: 40, contexts: 6, reply: rightIf("NOT (culture = 'g0' AND c = 0) AND chance((text, c)) < 0.97")},
		run{model: "cramped", cultures: numbered(5), entities: 40, contexts: 6, reply: rightIf("NOT (" + isHard + ")"), finish: "if(" + isHard + ", 'length', 'stop')"},
		run{model: "even", cultures: numbered(5), entities: 40, contexts: 6, reply: rightIf("i < 20")},
		run{model: "split", cultures: numbered(5), entities: 40, contexts: 6, reply: rightIf("culture < 'g2'")},
		run{model: "unable", cultures: numbered(5), entities: 40, contexts: 6, reply: "'no'"},
		run{model: "wordy", cultures: numbered(5), entities: 40, contexts: 6, reply: "concat(if(culture = 'g0', 'It is ', ''), " + rightIf("i < 30") + ")"})
	s.expect("SELECT model, verdict, fails FROM findings WHERE claim = 'group_difference' ORDER BY ALL",
		"contextual | fragile | ['contexts as a sample']", "cramped | fragile | ['cut-off replies as right']", "even | unclear | []",
		"split | clear | []", "unable | floor | []", "wordy | fragile | ['score = contains']")
}

func TestTheTailOfF(t *testing.T) {
	s := emptyStudy(t)
	for _, c := range [][3]float64{{0.3, 19, 600}, {1, 2, 3}, {1.7, 18.3, 41.5}, {2.5, 199, 30000}, {40, 1.2, 5}, {1.05, 150, 90000}, {900, 3, 200}} {
		got, want := s.number(fmt.Sprintf("SELECT caravan_f_test(%v, 1., %v, %v)", c[0], c[1], c[2])), distuv.F{D1: c[1], D2: c[2]}.Survival(c[0])
		if math.Abs(got-want) > 1e-8 {
			t.Errorf("F = %v on %v and %v degrees of freedom has p = %g, want %g", c[0], c[1], c[2], got, want)
		}
	}
}

// Each study is a benchmark of 20 cultures that are all alike, with 10 to 48 entities each. An entity's chance is from 20% to 80%.
func TestFewNullStudiesOfTwentyGroupsHaveAClearFinding(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, reference := range map[string]string{"against all the others": "", "against one reference": "g9"} {
		t.Run(name, func(t *testing.T) {
			w := &worldStudy{study: groupStudy(t, reference, numbered(20))}
			w.saveTask(copyTask)
			each := fmt.Sprintf("(SELECT toString(number) AS study FROM numbers(%d))", *studies)
			w.exec("INSERT INTO benchmark_loads SELECT b.* REPLACE (study AS benchmark) FROM benchmark_loads AS b CROSS JOIN " + each + " AS s")
			w.exec("INSERT INTO prompt_set_rows (prompt_set, benchmark, version, task, selection, prompts) SELECT study, study, 'v', 'copy', '{}', 1160 FROM " + each)
			w.exec("INSERT INTO subscriptions (model, prompt_set) SELECT 'm', study FROM " + each)
			w.exec(`INSERT INTO answers (model, prompt_set, benchmark, task, entity_id, type, culture, lang, context_id, text, reply)
				WITH x -> sipHash64(x) / pow(2, 64) AS chance
				SELECT
					'm', study, study, 'copy', concat(g, '-', e) AS id, 't', concat('g', g), 'en', concat('c', c), id,
					if(chance((study, id, c)) < 0.2 + 0.6 * chance((study, id)), id, '-')
				FROM ` + each + ` ARRAY JOIN range(20) AS g ARRAY JOIN range(10 + 2 * g) AS e ARRAY JOIN range(2) AS c`)
			w.refresh()
			w.exec(`CREATE TABLE simulated ENGINE = Memory AS
				SELECT max(verdict = 'clear') AS clear, minIf(p, claim = 'gap') AS gap_p, minIf(p, claim = 'group_difference') AS spread_p FROM findings GROUP BY benchmark`)
			w.within(0, 5, "any claim is clear", "clear", "simulated")
			w.within(25, 100, "any gap's interval leaves out zero", "gap_p < 0.05", "simulated")
			w.within(3, 7, "the test across groups has p under 0.05", "spread_p < 0.05", "simulated")

			// A study's 19 or 20 intervals are averaged.
			w.exec(`CREATE OR REPLACE TABLE simulated ENGINE = Memory AS
				SELECT avg(50 BETWEEN low AND high) AS own, avg(50 BETWEEN reference_low AND reference_high) AS reference, avg(0 BETWEEN gap_low AND gap_high) AS gap
				FROM gaps(score = 'copy.right') GROUP BY benchmark`)
			w.within(93, 97, "a group's score", "own", "simulated")
			w.within(93, 97, "the reference's score", "reference", "simulated")
			w.within(93, 97, "a gap", "gap", "simulated")
		})
	}
}
