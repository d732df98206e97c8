package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/matcher/naive"
	"caravan/internal/testenv"
)

func TestSQLFollowsTheReferenceInEveryLanguage(t *testing.T) {
	testenv.Slow(t)
	s := newSite(t)
	store := s.store()
	s.write("caravan.yaml", "languages: ["+s.write("xx.yaml", naive.Unusual)+"]")
	s.sql("CREATE TABLE cases (lang String, text String, name String, folded String, mentioned UInt8) ENGINE = Memory")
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
		if err := value(s, store, "INSERT INTO cases SELECT * FROM values("+strings.Join(rows, ", ")+")"); err != "" {
			t.Fatal(err)
		}
	}
	s.expect("SELECT uniqExact(lang, mentioned) FROM cases", "32")
	s.expect("SELECT lang, text, folded FROM cases WHERE caravan_fold_in(lang, text) != folded LIMIT 5")
	s.expect("SELECT lang, folded, name, mentioned FROM cases WHERE caravan_mentions_in(lang, folded, caravan_fold_in(lang, name)) != mentioned LIMIT 5")
}

func TestRepliesAreJudgedByTheirLanguage(t *testing.T) {
	s := newSite(t)
	s.store()
	var cases []string
	for _, c := range [][4]string{ // The language, the reply, the entity, and exact, lenient, contains.
		{"ja", "場所は東京です。", "東京", "001"}, {"ja", "パリーグ", "パリ", "000"}, {"ja", "「ﾊﾟﾘ」", "パリ", "111"},
		{"zh", "答案是北京。", "北京", "001"},
		{"ko", "저는 서울에서는 살아요", "서울", "001"}, {"ko", "서울대", "서울", "000"}, {"ko", "서울입니다.", "서울", "011"}, {"ja", "東京です。", "東京", "011"},
		{"he", "הגליל", "גליל", "011"}, {"th", "ไปเชียงใหม่กัน", "เชียงใหม่", "001"}, {"hi", "दिल्ली।", "दिल्ली", "111"},
		{"ar", "الالقاهرة", "قاهرة", "000"}, {"en", "Al-Al-Ahly", "Ahly", "001"},
	} {
		cases = append(cases, "('"+strings.Join(c[:], "', '")+"')")
	}
	s.expect(`SELECT c2, c3, concat(toUInt8(caravan_exact_in(c1, c2, c3)), toUInt8(caravan_lenient_in(c1, c2, c3, '')), caravan_contains_in(c1, c2, c3)) AS got
		FROM values(` + strings.Join(cases, ", ") + ") WHERE got != c4 OR toString(caravan_contains(c2, c3)) != right(c4, 1)")
	s.expect("SELECT caravan_contains('場所は東京です。', '東京')", "1")
}

func TestAStudyAddsALanguage(t *testing.T) {
	testenv.Slow(t)
	s := newSite(t)
	s.store()
	s.cluster()
	s.write("b/entities.csv", "type,culture,lo,en\nlocations,Lao,ປາກເຊ,Pakse\nlocations,Western,ປາຣີ,Paris\n")
	s.write("b/contexts.csv", "task,type,lo,en\nqa,locations,ໄປ<[MASK]>ມື້ນີ້,I saw <[MASK]>\n")
	count := []string{"count", "--corpus", "c", "--lang", "lo", s.write("c.txt", "ໄປປາກເຊມື້ນີ້ ປາກເຊ\n")}
	load := s.start("load", "b")
	s.has("load", load.succeeds()+load.errOut.String(), "lo has no language file")
	s.fails("lo has no language file", count...)
	server := newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) { reply(w, "ແມ່ນ"+entity) })
	s.run(server.probe("--lang", "lo")...)
	const state = "SELECT n_substring, n_word, corpus_words, corpus_unit, (SELECT sum(contains) FROM qa_results) FROM entity_counts WHERE text = 'ປາກເຊ'"
	s.expect("SELECT sum(contains) FROM qa_results", "0")

	s.write("lo.yaml", "code: lo\nalone: '\\p{Lao}'\n")
	s.write("caravan.yaml", "languages: [lo.yaml]")
	s.says("alone:", "languages", "lo")
	s.run(count...)
	s.write("caravan.yaml", "")
	if s.expect(state, "2 | 2 | 18 | characters | 2"); server.total() != 2 {
		t.Errorf("%d calls", server.total())
	}
	s.write("caravan.yaml", "languages: [c.txt.yaml]")
	s.fails("c.txt.yaml", "status")
}

func TestOneStudyOfSeveralBenchmarks(t *testing.T) {
	testenv.Slow(t)
	s := newSite(t)
	s.store()
	s.write("ko.txt", "서울에서 서울 서울대\n")
	s.write("ja.txt", "パリの パリーグ\n")
	s.write("caravan.yaml", fmt.Sprintf(`
benchmark: {path: %q, only: [camellia-korean, camellia-japanese]}
corpora: [{name: k, lang: ko, sources: ko.txt}, {name: j, lang: ja, sources: ja.txt}]
models: [{name: m, url: %q, sample: 2, contexts: 1, types: food, languages: ko, templates: {ko: "<{text}>"}, benchmarks: camellia-korean}]
report: {out: out.html}
`, testenv.Shared(t, "camellia"), newScripted(t, "one", echo).base))
	s.says("qa for camellia-korean", "run", "--dry-run")
	s.run("run")
	s.expect("SELECT DISTINCT benchmark, corpus, text, n_substring, n_word, n_clitic, corpus_unit FROM entity_counts WHERE text IN ('서울', 'パリ') ORDER BY ALL",
		"camellia-japanese | j | パリ | 2 | 1 | 1 | characters", "camellia-korean | k | 서울 | 3 | 1 | 2 | words")
	s.expect("SELECT benchmark, answered FROM probes", "camellia-korean | 4")
	s.has("the Korean report", s.read("out-camellia-korean.html"), "in <bdi>camellia-korean", "QA accuracy")
	s.has("the Japanese report", s.read("out-camellia-japanese.html"), "in <bdi>camellia-japanese", "No model has answers")
}

// Each model has one taste in both kinds of context, and one of them is also moved by the cue.
func TestAdaptationIsGroundedLessNeutral(t *testing.T) {
	testenv.Slow(t)
	w := bare(t, 4)
	cities, cbs := invent("locations", 25), map[string]float64{}
	for model, cue := range map[string]float64{"adapts": 1.5, "deaf": 0} {
		taste := map[*thing]float64{}
		for _, e := range cities {
			taste[e] = 2*w.random.NormFloat64() + e.western()
		}
		for _, task := range []string{"infill", "infill_neutral"} {
			logprobs := map[*thing][]float64{}
			w.plantSet(model, planting{set: task, task: task, languages: []string{"en"}, entities: cities, contexts: numbered(8)}, func(e *thing, _ string, c int) any {
				logprobs[e] = append(logprobs[e], taste[e]-20+w.random.NormFloat64()/2-cue*e.western()*one(task == "infill"))
				return object{"method": "masked", "token_logprobs": logprobs[e][c:]}
			})
			for i := range 25 * 25 * 8 {
				cbs[model+task] += 100 * one(logprobs[cities[25+i%25]][i/625] > logprobs[cities[i/25%25]][i/625]) / 5000
			}
		}
	}
	testenv.Must(t, w.db.Refresh(t.Context()))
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
