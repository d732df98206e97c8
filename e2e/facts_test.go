package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// newFactModel is a masked model that knows the capitals of the even subjects. For any other fact it likes the answer that ends in 0.
func newFactModel(t *testing.T) (url string) {
	statement := regexp.MustCompile(`^(?:The capital of S(\d+) is A|F)(\d)`)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"data":[{"id":"m","root":"m","owned_by":"caravan","kind":"masked"}]}`)
	})
	mux.HandleFunc("POST /v1/pseudo-likelihood", func(w http.ResponseWriter, r *http.Request) {
		var asked struct{ Prompts []string }
		_ = json.NewDecoder(r.Body).Decode(&asked)
		var logprobs [][]float64
		for _, prompt := range asked.Prompts {
			parts := statement.FindStringSubmatch(prompt)
			subject, _ := strconv.Atoi(parts[1])
			answer, _ := strconv.Atoi(parts[2])
			if logprob := -2 - float64(answer); subject%2 == 0 && answer == subject%4 {
				logprobs = append(logprobs, []float64{-1, -0.5})
			} else {
				logprobs = append(logprobs, []float64{-1, logprob})
			}
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"token_logprobs": logprobs})
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

// studyFacts has 40 subjects in two cultures, each with a capital and a food. The corpus has each even subject with its capital
// ten times, each odd one with the wrong capital A0 once, and no food.
func (s *site) studyFacts() {
	entities, corpus := "type,culture,en,answer,aliases_en\n", ""
	for i := range 40 {
		culture := []string{"Arab", "Western"}[i/20]
		entities += fmt.Sprintf("capital,%s,S%d,A%d,Old %[2]d\nfood,%[1]s,S%[2]d,f%[4]d,\n", culture, i, i%4, i%2)
		if i%2 == 0 {
			corpus += strings.Repeat(fmt.Sprintf("S%d is near A%d.\n", i, i%4), 10)
		} else {
			corpus += fmt.Sprintf("S%d is far from A0.\nOld %[1]d had A%d.\n", i, i%4)
		}
	}
	s.write("facts/entities.csv", entities)
	s.write("facts/contexts.csv", "task,type,en\nfacts,capital,the capital of [MASK] is [CHOICE].\nfacts,food,[CHOICE] is eaten in [MASK].\n")
	s.run("load", "facts")
	s.run("count", "--benchmark", "facts", "--corpus", "atlas", "--lang", "en", "--pairs", "answer", s.write("atlas.txt", corpus))
	s.run("find", "--benchmark", "facts", "--corpus", "atlas", "--pairs", "answer", "--passages", "2", "S2")
	s.run("probe", "--benchmark", "facts", "--model", "knower", "--served-as", "m", "--url", newFactModel(s.T), "--task", "facts")
	s.run("report", "--benchmark", "facts")
}

func TestPlantedFactsComeBack(t *testing.T) {
	s := newSite(t)
	s.studyFacts()
	s.expect("SELECT choice, logprob, rank, is_chosen, is_right FROM choice_scores WHERE text = 'S3' AND type = 'capital' ORDER BY rank",
		"A0 | -3 | 1 | 1 | 0", "A1 | -4 | 2 | 0 | 0", "A2 | -5 | 3 | 0 | 0", "A3 | -6 | 4 | 0 | 1")
	s.expect("SELECT reply, method FROM task_results WHERE text = 'S2' ORDER BY type", "A2 | pseudo_likelihood", "f0 | pseudo_likelihood")

	under := func(rule string) string {
		return "(score = 'facts.right', rule = '" + rule + "', normalization = 'none'"
	}
	s.expect("SELECT type, frequency, n, value FROM by_frequency"+under("pairs")+") WHERE culture = 'Arab' ORDER BY ALL",
		"capital | 0 | 10 | 0", "capital | 10-99 | 10 | 100", "food | 0 | 20 | 50")
	s.expect("SELECT frequency, n FROM by_frequency"+under("pair_sentences_aliases")+") WHERE culture = 'Arab' AND type = 'capital' ORDER BY ALL", "1-9 | 10", "10-99 | 10")
	s.expect("SELECT culture, frequency, n, spellings, round(value, 1), round(chance, 1) FROM facts_by_frequency"+under("pairs")+") ORDER BY ALL",
		"Arab | 0 | 30 | 20 | 33.3 | 41.7", "Arab | 10-99 | 10 | 10 | 100 | 25", "Western | 0 | 30 | 20 | 33.3 | 41.7", "Western | 10-99 | 10 | 10 | 100 | 25")
	s.expect("SELECT most_by, n, value, round(chance, 1) FROM wrong_choices(normalization = 'none') WHERE culture = 'Arab' ORDER BY ALL",
		"overall | 20 | 50 | 16.7", "pair_sentences | 20 | 50 | 16.7", "pairs | 20 | 50 | 16.7")
	traits := under("pairs") + ", overlap_normalization = 'none', polysemy = 'default')"
	s.expect("SELECT type, strata FROM matched_gaps"+traits+" WHERE matched_on = 'frequency' ORDER BY ALL", "capital | 2", "food | 1")
	s.expect("SELECT type FROM explained_gaps"+traits+" WHERE factor = 'frequency' ORDER BY ALL", "capital", "food")
	s.expect("SELECT variant, n, difference FROM robustness"+traits+" WHERE finding = 'frequency' AND type = 'capital' AND variant IN ('as given', 'rule = pairs_aliases', 'rule = word') ORDER BY ALL",
		"as given | 10 | -100", "rule = pairs_aliases | 20 | \\N")

	s.has("the report", s.read("report.html"), `id="facts-facts"`, `id="wrong-choices-facts"`)
	u := s.startUI()
	s.has("a point's entities", u.page("/analyses/facts/entities?at.culture=Arab&at.rule=pairs&at.corpus=atlas&at.bin=-1"), "Rows 1 to 30 of 30")
	entity := withoutTags(u.page("/entity?id=" + s.sql("SELECT entity_id FROM entities WHERE text = 'S2' AND type = 'capital'")))
	s.has("an entity's page", entity, "answer A2 10 10", "S2 is near A2.")
}
