package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

func TestAnotherLanguagePair(t *testing.T) {
	s := newSite(t)
	testenv.Must(t, os.CopyFS(filepath.Join(s.dir, "korean"), os.DirFS(filepath.Join(testenv.Root(), "examples", "korean"))))
	s.write("korean/contexts.csv", strings.ReplaceAll(s.read("korean/contexts.csv"), "[MASK]", "<[MASK]>"))
	s.says("no flaws", "lint", "korean")
	s.says("Korean against French", "load", "korean", "--languages", "ko,fr", "--cultures", "Korean,French")
	s.fails("--lang takes fr or ko", "lexicon", "load", s.write("words.csv", "word,pos\n경주,noun\n"))
	s.run("lexicon", "load", "--lang", "ko", "words.csv")
	for _, lang := range []string{"ko", "fr"} {
		s.run("count", "--corpus", "text-"+lang, "--lang", lang, "korean/"+lang+".txt")
	}
	s.expect("SELECT text, n_substring, n_word FROM entity_counts WHERE text IN ('부산', 'Lyon') ORDER BY text", "Lyon | 2 | 2", "부산 | 2 | 1")
	server := newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		reply(w, strings.ReplaceAll(entity, "경주", "자동차"))
	})
	s.says("24 of 24", server.probe()...)
	for prompt := range server.calls {
		if !regexp.MustCompile(`^Extract the (dish|location) mentioned in the following (Korean|French) text`).MatchString(prompt) {
			t.Errorf("the prompt is %q", prompt)
		}
	}
	s.expect("SELECT type, lang, round(gap) FROM qa_gap WHERE score = 'exact' ORDER BY ALL", "dishes | fr | 0", "dishes | ko | 0", "locations | fr | 0", "locations | ko | 33")
	all := s.run("report", "--export", "out") + s.read("report.html")
	exported, _ := filepath.Glob(filepath.Join(s.dir, "out", "*.[cst]*"))
	for _, path := range exported {
		all += s.read(path)
	}
	all = regexp.MustCompile(`base64,[^"]*`).ReplaceAllString(all, "") // The figures, which were exported too.
	s.has("the report", all, "Korean", "French", "경주", "<svg")
	if found := regexp.MustCompile(`(?i).{0,60}(arab|western|english).{0,60}`).FindAllString(all, 5); found != nil {
		t.Errorf("the report has %q", found)
	}
}

func TestLintFindsTheFlawsOfCamel2(t *testing.T) {
	s := emptySite(t)
	lint := s.start("lint", "--all", testenv.Shared(t, "camel2"))
	if lint.wait() != 1 {
		t.Error(&lint.errOut)
	}
	s.has("the list", lint.out.String(), "ar spellings with white space at an end: 61\n", "en spellings with white space at an end: 109\n", "ar spellings with direction marks",
		"en spellings that are empty: 3\n", "ar spellings that repeat an earlier row of their type: 4,653\n", "ar spellings under two cultures: 94\n",
		"ar spellings of one letter: 2\n", "ar spellings in the wrong script", `"c"`, `"United Arab Emirates"`, `"UAE"`, "clothing-male has 15 contexts", "clothing-female has 15 contexts",
		"ar contexts that start with the mask, so a causal model has nothing before it: 10\n")
}

func TestLintGoesOnPastErrors(t *testing.T) {
	s := emptySite(t)
	s.write("b/entities.csv", entities+"locations,,Italy,ميلانو,Milan\nlocations,Western,italy,Turin,تورينو\nfood,Arab,,كبة,Kibbeh\nlocations,Western,,بيروت,\n")
	s.write("b/contexts.csv", contexts+"qa,locations,[MASK] [MASK],[MASK]\nqa,locations,في [MASK],in\nqa,drinks,شربت [MASK],I drank [MASK]\n")
	lint := s.start("lint", "b")
	lint.wait()
	s.has("the list", lint.out.String(), "`caravan load`: 3\n", "row 8: the culture is empty", "row 4: the context under \"ar\" has [MASK] 2 times", "row 5: the context under \"en\" has no [MASK]",
		"ar spellings in the wrong script: 1\n", "en spellings in the wrong script: 1\n", "en spellings that are empty: 1\n", "ar spellings under two cultures: 1\n",
		"types with no contexts: 1\n  food\n", "types with no entities: 1\n  drinks", "food has no Western entity", `["Italy" "italy"]`)
}
