package clickhouse_test

import (
	"fmt"
	"testing"

	"caravan/internal/testenv"
)

var fiveTypes = []string{"a", "b", "c", "d", "e"}

func TestANarrowerProbeRemovesNoFinding(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	wide := run{set: "wide", types: fiveTypes, languages: []string{"ar", "en"}, entities: 12, contexts: 2,
		reply: rightIf("chance((text, lang, c)) < 0.4 + 0.3 * (culture = 'Western')")}
	s.plant(wide)
	s.refresh()
	const claims = "SELECT claim, prompt_set, type, lang, factor, estimate, round(q, 9) FROM findings WHERE NOT startsWith(claim, 'treat') ORDER BY ALL"
	before := s.stored(claims)

	// Its name comes first, and a treatment asks it untreated.
	narrow := wide
	narrow.set, narrow.types = "narrow", fiveTypes[:1]
	treated := narrow
	treated.set, treated.untreated, treated.reply = "cue", "narrow", "text"
	s.plant(narrow, treated)
	s.expect(claims, before)
	s.expect(`SELECT count() FROM task_results
		WHERE score = 'qa.exact' AND (model, prompt_set, type, lang) IN (SELECT model, prompt_set, type, lang FROM main_sets WHERE purpose = 'sample')`, "480")

	narrow.set, narrow.entities = "larger", 20
	s.plant(narrow)
	s.expect("SELECT type, prompt_set FROM findings WHERE claim = 'gap' AND lang = 'en' AND type < 'b' ORDER BY ALL", "a | larger", "all | wide")
}

func TestASpellingIsOneClusterAcrossTypes(t *testing.T) {
	s := newStudy(t)
	reply := rightIf("i < if(culture = 'Western', 24, 18)")
	s.plant(
		run{model: "apart", set: "1", types: fiveTypes, entities: 40, reply: reply},
		run{model: "shared", set: "2", types: fiveTypes, entities: 40, reply: reply, text: "if(culture = 'Western', concat('W', i), entity_id)"})
	// One type's 24 of 40 reaches 16.1 down and 14.2 up, and its 18 of 40 reaches 14.9 down and 15.8 up. Five apart shrink that by the root of 5.
	s.expect("SELECT model, round(estimate), round(low), round(high), verdict FROM findings WHERE claim = 'gap' AND type = 'all' ORDER BY ALL",
		"apart | 15 | 5 | 24 | unclear", "shared | 15 | -3 | 31 | unclear")
}

func TestACrossedIntervalIsNeverNarrower(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	s.plant(run{task: "infill", types: fiveTypes, entities: 120, contexts: 5, reply: likelihood("-chance(text) - 0.01 * chance((text, c))")})
	s.expect("SELECT count(), countIf(crossed_low <= low AND crossed_high >= high) FROM findings WHERE claim = 'cbs'", "6 | 6")
	s.expect(`SELECT countIf((f.low, f.high, f.crossed_low) = (c.low, c.high, c.crossed_low))
		FROM findings AS f INNER JOIN cbs AS c USING (type) WHERE claim = 'cbs' AND aggregate = 'mean_logprob'`, "5")
}

func TestTheRemainderOfAPerfectGapHasAWidth(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	s.plant(run{entities: 40, reply: rightIf("culture = 'Western'")})
	s.expect("SELECT gap, round(gap_low), gap_high FROM gaps(score = 'exact')", "100 | 87 | 100")
	s.expect("SELECT round(estimate), round(low), round(high) FROM findings WHERE factor = 'remainder'", "100 | 87 | 100")
}

func TestAGapOfAModelThatGivesOneAnswerIsNotClear(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	s.saveTask("name: origin\nask: generate\ncontexts: none\nprompt: '{entity}'\nanswer: '{country}'\nscores: {any: reply = answer}")
	const country = "if(culture = 'Western' AND i % 2 = 0, 'France', concat('Land', i % 30))"
	s.plant(
		run{model: "knows", task: "origin", entities: 225, answer: country, reply: rightIf("chance(text) < 0.5 + 0.3 * (culture = 'Western')")},
		run{model: "repeats", task: "origin", entities: 225, answer: country, reply: "if(i % 12 = 0, 'Spain', 'France')"})
	s.expect("SELECT model, verdict, fails, beats_one_answer FROM findings WHERE claim = 'gap' ORDER BY ALL",
		"knows | clear | [] | 1", "repeats | fragile | ['always giving one answer'] | 0")
	s.expect("SELECT DISTINCT round(commonest, 1) FROM guess_scores WHERE culture = ''", "25.1")
	s.expect("SELECT count() FROM task_results WHERE score = 'origin.any'", "900")
}

func TestAClaimThatRestsOnCutOffRepliesIsNotClear(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	const isRight = "chance(text) < 0.3 + 0.6 * (culture = 'Western')"
	s.plant(
		run{model: "cramped", entities: 100, reply: rightIf(isRight), finish: fmt.Sprintf("if(%s, 'stop', 'length')", isRight)},
		run{model: "seldom", entities: 100, reply: rightIf(isRight), finish: "if(i < 3, 'length', 'stop')"})
	s.expect("SELECT model, verdict, fails FROM findings WHERE claim = 'gap' ORDER BY ALL", "cramped | fragile | ['cut-off replies as right']", "seldom | clear | []")
}

func TestOneCultureHasScoresAndNoGaps(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	s.plant(
		run{cultures: []string{"Arab"}, languages: []string{"ar", "en"}, entities: 4, reply: rightIf("i > 0")},
		run{cultures: []string{"Arab"}, task: "infill", entities: 4, reply: likelihood("-i")})
	s.expect("SELECT lang, value, gap FROM gaps(score = 'exact') ORDER BY ALL", `ar | 75 | \N`, `en | 75 | \N`)
	s.expect("SELECT (SELECT count() FROM findings), (SELECT count() FROM cbs), (SELECT count() FROM freshness WHERE error != '')", "0 | 0 | 0")
}

func TestRobustnessTriesEveryVariant(t *testing.T) {
	s := newStudy(t)
	s.exec("INSERT INTO ner_labels (model, type, label) VALUES ('m', 'locations', 'LOC')")
	// The Arab names are tagged with the full stop after them.
	s.plant(run{task: "ner", entities: 20,
		reply: `concat('{"words":["in","X","."],"slot_start":1,"slot_end":2,"spans":[{"label":"LOC","start":1,"end":', if(culture = 'Arab', 3, 2), '}]}')`})
	s.expect(`SELECT variant, difference, holds
		FROM robustness(score = 'f1', rule = 'word', normalization = 'none', overlap_normalization = 'fold', polysemy = 'default') ORDER BY ALL`,
		"as given | 0 | 1", "score = f1_strict | 100 | 0", "spellings merged | 0 | 1")
}
