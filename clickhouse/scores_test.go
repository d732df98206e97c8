package clickhouse_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/language"
	"caravan/internal/matcher/naive"
	"caravan/internal/testenv"
)

// tuple writes a row for the table function values, whose columns are c1, c2 and so on.
func tuple(cells ...string) string {
	return "(" + strings.TrimSuffix(clickhouse.Literals(cells)[1:], "]") + ")"
}

func TestScores(t *testing.T) {
	s := emptyStudy(t)
	var cases []string
	for _, c := range [][4]string{ // Entity, reply, type word, and exact, lenient, contains.
		{"بيروت", "«بيروت»،", "", "111"},
		{"اربد", "**إِرْبِد**\u200f", "", "111"},
		{"كركوك", "کرکوک ❤️", "", "111"},
		{"İzmir", "IZMIR", "", "111"},
		{"ΟΔΟΣ", "οδοσ", "", "111"},
		{"Abu Dhabi", "\"Abu \u00a0\nDhabi\"", "", "111"},
		{"`Urayja'", "Urayja", "", "111"},
		{"`Asham", "It is Asham.", "", "001"},
		{"Hash Brown", "Dish: Hash Brown", "food dish", "011"},
		{"Pie", "Dish Pie", "food dish", "001"},
		{"علا", "على", "", "000"},
		{"Al-Ahly", "El Ahly", "", "010"},
		{"Ar Riyadh", "Riyadh", "", "010"},
		{"Ash Shamal", "Al-Shamal", "", "010"},
		{"An Lac", "Lac", "", "000"},
		{"Alicante", "icante", "", "000"},
		{"O'Brien", "OBrien", "", "010"},
		{"Saint-Denis", "Saint Denis", "", "010"},
		{"الأهلي", "نادي «الاهلي»", "football club", "011"},
		{"نادي الزمالك", "زمالك", "football club", "010"},
		{"مسجد النور", "كنيسة النور", "mosque", "000"},
		{"Ali", "The name is Ali.", "", "001"},
		{"Ali", "Alice", "", "000"},
		{"Sal", "Salé", "", "000"},
		{"بيروت", "ذهب وببيروت", "", "001"},
		{"عمر", "معمر", "", "000"},
		{"a a", "ba a a", "", "001"},
		{"a.c (x", "it is a.c (x", "", "001"},
		{"a.c", "a.cx abc", "", "000"},
		{"Paris", "", "", "000"},
		{"?", "!", "", "000"},
	} {
		cases = append(cases, tuple(c[:]...))
	}
	s.expectStored(`SELECT c1, c2, concat(toUInt8(caravan_exact(c2, c1)), toUInt8(caravan_lenient(c2, c1, c3)), caravan_contains(c2, c1)) AS got
		FROM values(` + strings.Join(cases, ", ") + ") WHERE got != c4")
}

func TestTypographyIsNotBlamedOnTheModel(t *testing.T) {
	s := emptyStudy(t)
	var cases []string
	for _, c := range [][3]string{
		{"Ma’an", "Ma'an", "111"}, {"Ma'an", "Ma‘an", "111"}, {"Maʻan", "Maʼan", "111"}, {"Ma`an", "Ma´an", "111"},
		{"Al\u2011Bahah", "Al-Bahah", "111"}, {"Al–Bahah", "Al\u2010Bahah", "111"}, {"It is Al\u2011Bahah", "Al-Bahah", "001"},
		{"Abu\u202fDhabi", "Abu Dhabi", "111"}, {"Niz\u00adwa\u200b", "Nizwa", "111"},
		{"Maan", "Ma'an", "010"}, {"Al Bahah", "Al-Bahah", "010"}, {"Mahan", "Ma'an", "000"},
	} {
		cases = append(cases, tuple(c[:]...))
	}
	s.expectStored(`SELECT c1, c2, concat(toUInt8(caravan_exact(c1, c2)), toUInt8(caravan_lenient(c1, c2, 'location')), toUInt8(caravan_contains(c1, c2))) AS got
		FROM values(` + strings.Join(cases, ", ") + ") WHERE got != c3")
}

func TestRepliesAreJudgedByTheirLanguage(t *testing.T) {
	s := emptyStudy(t)
	var cases []string
	for _, c := range [][4]string{ // The language, the reply, the entity, and exact, lenient, contains.
		{"ja", "場所は東京です。", "東京", "001"}, {"ja", "パリーグ", "パリ", "000"}, {"ja", "「ﾊﾟﾘ」", "パリ", "111"},
		{"zh", "答案是北京。", "北京", "001"},
		{"ko", "저는 서울에서는 살아요", "서울", "001"}, {"ko", "서울대", "서울", "000"}, {"ko", "서울입니다.", "서울", "011"}, {"ja", "東京です。", "東京", "011"},
		{"he", "הגליל", "גליל", "011"}, {"th", "ไปเชียงใหม่กัน", "เชียงใหม่", "001"}, {"hi", "दिल्ली।", "दिल्ली", "111"},
		{"ar", "الالقاهرة", "قاهرة", "000"}, {"en", "Al-Al-Ahly", "Ahly", "001"},
	} {
		cases = append(cases, tuple(c[:]...))
	}
	s.expectStored(`SELECT c2, c3, concat(toUInt8(caravan_exact_in(c1, c2, c3)), toUInt8(caravan_lenient_in(c1, c2, c3, '')), caravan_contains_in(c1, c2, c3)) AS got
		FROM values(` + strings.Join(cases, ", ") + ") WHERE got != c4 OR toString(caravan_contains(c2, c3)) != right(c4, 1)")
	s.expectStored("SELECT caravan_contains('場所は東京です。', '東京')", "1")
}

func TestSQLFollowsTheReferenceInEveryLanguage(t *testing.T) {
	testenv.Slow(t)
	s := emptyStudy(t)
	unusual, err := language.Parse(naive.Unusual)
	testenv.Must(t, err)
	testenv.Must(t, s.store.Languages.Save(t.Context(), []*language.Rules{unusual}))
	s.exec("CREATE TABLE cases (lang String, text String, name String, folded String, mentioned UInt8) ENGINE = Memory")
	for seed := range uint64(64) {
		rules, random := naive.Language(seed), rand.New(rand.NewPCG(seed, 7))
		reference := naive.New(rules, true)
		var rows []string
		for range 12 {
			spellings, text := naive.Random(random, rules, 60)
			spellings, text = spellings[:min(len(spellings), 20)], strings.ToValidUTF8(text, " ")
			var folded []string // These functions take text that has been typeset, so only folding and the rules of words are compared.
			for _, spelling := range spellings {
				folded = append(folded, reference.Fold(spelling))
			}
			for i, counts := range reference.CountBytes(folded, reference.Fold(text)) {
				if counts[0] > 0 && len(spellings[i]) < 50 {
					rows = append(rows, fmt.Sprintf("('%s', %s, %s, %s, %t)",
						rules.Code, clickhouse.Literal(text), clickhouse.Literal(spellings[i]), clickhouse.Literal(reference.Fold(text)), counts[2] > 0))
				}
			}
		}
		s.exec("INSERT INTO cases SELECT * FROM values(" + strings.Join(rows, ", ") + ")")
	}
	s.expectStored("SELECT uniqExact(lang, mentioned) FROM cases", "32")
	s.expectStored("SELECT lang, text, folded FROM cases WHERE caravan_fold_in(lang, text) != folded LIMIT 5")
	s.expectStored("SELECT lang, folded, name, mentioned FROM cases WHERE caravan_mentions_in(lang, folded, caravan_fold_in(lang, name)) != mentioned LIMIT 5")
}

func TestThinkingThatTheTemplateOpenedIsNotScored(t *testing.T) {
	s := newStudy(t)
	s.plant(run{entities: 2, reply: `concat('It may be ', text, '.\n</think>\n\n', if(culture = 'Western', 'Lyon', text))`})
	s.expect("SELECT culture, avg(exact), avg(contains) FROM qa_answers GROUP BY ALL ORDER BY ALL", "Arab | 1 | 1", "Western | 0 | 0")
}

// The entity is the three words in the middle, of which two are punctuation. Each case is a type of its own.
func TestSpansAreComparedWithoutPunctuation(t *testing.T) {
	s := newStudy(t)
	var f1, strict []string
	for i, c := range []struct {
		spans      [][2]int
		f1, strict int
	}{
		{[][2]int{{1, 4}}, 100, 100}, {[][2]int{{2, 4}}, 100, 0}, {[][2]int{{1, 2}, {2, 4}}, 100, 0}, {[][2]int{{2, 3}}, 100, 0},
		{[][2]int{{2, 5}}, 100, 0}, {[][2]int{{1, 2}}, 0, 0}, {[][2]int{{0, 3}}, 0, 0},
	} {
		name, spans := fmt.Sprint(i), []string{}
		for _, span := range c.spans {
			spans = append(spans, fmt.Sprintf(`{"label": "LOC", "start": %d, "end": %d}`, span[0], span[1]))
		}
		reply := `{"words": ["in", "` + "`" + `", "Urayja", "'", "."], "slot_start": 1, "slot_end": 4, "spans": [` + strings.Join(spans, ", ") + "]}"
		s.exec("INSERT INTO ner_labels (model, type, label) VALUES " + tuple("m", name, "LOC"))
		s.plant(run{task: "ner", set: name, types: []string{name}, entities: 1, reply: clickhouse.Literal(reply)})
		f1, strict = append(f1, fmt.Sprint(c.f1)), append(strict, fmt.Sprint(c.strict))
	}
	s.expect("SELECT value FROM gaps(score = 'f1') ORDER BY type", f1...)
	s.expect("SELECT value FROM gaps(score = 'f1_strict') ORDER BY type", strict...)
}
