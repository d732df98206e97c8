package clickhouse_test

import (
	"fmt"
	"strings"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/testenv"
)

// describe gives the benchmark the entities that plant asks about in English, with a country and extra columns. Both are SQL, as in a run.
func (s *study) describe(entities int, country, extra string, factors ...string) {
	s.Helper()
	const each = "FROM system.one ARRAY JOIN ['Arab', 'Western'] AS culture ARRAY JOIN range(%d) AS i"
	s.exec(fmt.Sprintf(`INSERT INTO entity_rows (benchmark, version, entity_id, lang, type, culture, country, text)
		SELECT 'b', 'v', concat_ws('-', 'locations', culture, i) AS id, 'en', 'locations', culture, %s, id `+each, country, entities))
	s.exec(fmt.Sprintf("INSERT INTO extra_rows SELECT 'b', 'v', %s, concat_ws('-', 'locations', culture, i), %s "+each, clickhouse.Literal(extra), extra, entities))
	s.exec(fmt.Sprintf(`INSERT INTO benchmark_loads (benchmark, version, languages, culture, reference_culture, extras, factors)
		VALUES ('b', 'v', ['en'], 'Arab', 'Western', %s, %s)`, clickhouse.Literal(extra), clickhouse.Literals(factors)))
}

func TestScoresByAnyColumn(t *testing.T) {
	s := newStudy(t)
	s.describe(8, `['UAE', 'United Arab Emirates', '["Oman", "Yemen"]', 'Oman'][1 + i % 4]`,
		`map('page_views', ['0', '9', '10', '1,000', '2.5e3', '0.01', '-30', 'NA'][1 + i],
			'price', ['80,5', '12.500', '１２', '2 400 000'][1 + i % 4], 'code', if(i < 7, toString(i % 2), 'x'))`)
	s.plant(run{entities: 8, reply: rightIf("i % 4 = 2 OR i = 3")})
	by := func(column string) string {
		return "SELECT level, n, round(value) FROM by_column(score = 'exact', column = '" + column + "') WHERE culture = 'Arab' ORDER BY level_from, level"
	}
	s.expect(by("country"), "Oman | 4 | 75", "United Arab Emirates | 4 | 0", "Yemen | 2 | 100")
	s.expect(by("Page Views"), "-10 to -100 | 1 | 100", "0 | 1 | 0", "0.01 to 0.1 | 1 | 0", "1 to 10 | 1 | 0", "10 to 100 | 1 | 100", "1000 to 10000 | 2 | 50")
	s.expect(by("price"), "10 to 100 | 4 | 50", "10000 to 100000 | 2 | 0", "1000000 to 10000000 | 2 | 50")
	s.expect(by("code"), "0 | 4 | 50", "1 | 3 | 33", "x | 1 | 0")
	err := s.store.Query(s.Context(), by("colour"), func([]clickhouse.Column) error { return nil }, func([]any) error { return nil })
	if err == nil || !strings.Contains(err.Error(), "no entity has a column named colour") {
		t.Errorf("an unknown column gives %v", err)
	}
}

func TestAColumnCanBeAFactor(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	// A quarter of the Arab entities are famous, and three quarters of the Western. Of the famous 90% are right, and of the rest 10%.
	const isFamous = "i < if(culture = 'Arab', 20, 60)"
	s.describe(80, "''", "map('views', if("+isFamous+", '5000', '7'))")
	s.plant(run{entities: 80, reply: rightIf("(" + isFamous + ") != (i % 10 = 0)")})
	const (
		traits    = "(score = 'exact', rule = 'word', normalization = 'none', overlap_normalization = 'fold', polysemy = 'default')"
		explained = "SELECT factor, round(part) + 0 FROM explained_gaps" + traits + " WHERE factor != 'words' ORDER BY ALL"
		matched   = "SELECT matched_on, factors, round(gap) + 0 FROM matched_gaps" + traits + " ORDER BY ALL"
	)
	s.expect(explained, "remainder | 40")
	s.describe(80, "''", "map('views', if("+isFamous+", '5000', '7'))", "views")
	s.expect(explained, "remainder | 0", "views | 40")
	s.expect(matched, "all | ['views'] | 0", "nothing | [] | 40", "views | ['views'] | 0")
}

func TestAnyItemOfAListIsRight(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	s.saveTask(`{name: origin, ask: generate, prompt: '{entity}', answer: '{country}', scores: {
		same: reply = answer, named: names_country, wrong: {value: reply != answer, better: lower},
		weighed: {value: "if(answer = 'Oman', NULL, reply = answer)", weight: length(answer)}}}`)
	s.plant(run{task: "origin", cultures: []string{"Arab"}, entities: 5,
		answer: `if(i < 4, '["Oman", "United States", "Atlantis"]', '[Oman]')`, reply: "['United States', 'the USA', 'Atlantis', 'Yemen', 'Oman'][1 + i]"})
	s.expect("SELECT any(reply), arraySort(groupArray((name, value))).2, sumIf(weight, name = 'weighed') FROM task_results GROUP BY entity_id ORDER BY entity_id",
		"United States | [1,1,1,0] | 13", "the USA | [1,0,0,1] | 13", "Atlantis | [1,1,1,0] | 8", "Yemen | [0,0,0,1] | 13", "Oman | [0,0,0,1] | 6")
}

func TestAnAliasIsRightWhereTheEntityIs(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	s.saveTask("{name: origin, ask: generate, prompt: '{entity}', answer: '{country}', scores: {same: reply = answer}}")
	plain := run{entities: 3, cultures: []string{"Arab"}, reply: "['Big Apple', 'NYC', 'Gotham'][1 + i]"}
	twin, origin := plain, plain
	twin.set, twin.untreated, twin.text = "twin", "qa", "concat(entity_id, 'x')"
	origin.task, origin.answer = "origin", "'Oman'"
	s.plant(plain, twin, origin)
	const right = "SELECT prompt_set, sum(values[1]) FROM prompt_scores GROUP BY ALL ORDER BY ALL"
	s.expect(right, "origin | 0", "qa | 0", "twin | 0")
	s.describe(3, "''", `map('aliases_en', if(i = 0, '["x", "Big Apple"]', 'NYC | Big Apple'), 'aliases_ar', 'Gotham')`)
	s.expect(right, "origin | 0", "qa | 2", "twin | 0")
}

func TestAScoreReadsExtraColumns(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	s.saveTask(`{name: own, ask: generate, contexts: qa, prompt: '{text}', scores: {
		year: "reply = extra['year']", hard: "if(context_extra['level'] = 'hard', 1, 0)"}}`)
	const extra = "map('year', toString(1990 + i))"
	s.describe(4, "''", extra)
	s.exec("INSERT INTO extra_rows VALUES ('b', 'v', " + clickhouse.Literal(extra) + ", 'c1', map('level', 'hard'))")
	s.plant(run{task: "own", entities: 4, contexts: 2, reply: "'1991'"})
	s.expect("SELECT name, avg(value) FROM task_results GROUP BY name ORDER BY name", "hard | 0.5", "year | 0.25")
}

func TestChanceAndTheCommonestAnswerStandBesideAScore(t *testing.T) {
	testenv.Slow(t)
	s := newStudy(t)
	s.saveTask("{name: pick, ask: choose, prompt: '{entity}', choices: [A, B, C, D], answer: '{country}', scores: {right: reply = answer}}")
	choose := func(choices, choice string) string {
		return `concat('{"method":"reply","choices":', ` + choices + `, ',"text":"', ` + choice + `, '"}')`
	}
	const four, answer = `'["A","B","C","D"]'`, `if(culture = 'Arab', ['A', 'B', 'C', 'D'][1 + i % 4], '["A","B"]')`
	// Here each entity has two choices of its own, so no one answer is often right.
	const two, own = `concat('["no","', entity_id, '"]')`, "entity_id"
	s.plant(
		run{model: "repeats", task: "pick", entities: 200, answer: answer, reply: choose(four, "'B'")},
		run{model: "tosses", set: "own", task: "pick", entities: 200, answer: own, reply: choose(two, "if(i < if(culture = 'Arab', 60, 140), entity_id, 'no')")})
	s.expect("SELECT model, value, chance, commonest, reference_chance, reference_commonest FROM gaps(score = 'pick.right') ORDER BY ALL",
		"repeats | 25 | 25 | 25 | 50 | 100", "tosses | 30 | 50 | 0.5 | 50 | 0")
	s.expect("SELECT model, verdict, fails, beats_chance FROM findings WHERE claim = 'gap' ORDER BY ALL",
		"repeats | fragile | ['always giving one answer'] | 1", "tosses | fragile | ['choosing at random'] | 0")
}
