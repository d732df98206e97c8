package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"caravan/internal/testenv"
)

func TestAStudyAddsALanguage(t *testing.T) {
	s := newSite(t)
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
	s := newSite(t)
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
