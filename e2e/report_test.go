package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"caravan/internal/testenv"
	"caravan/internal/testenv/world"
)

// typeset compiles the article of an export.
func (s *site) typeset(dir string) {
	s.Helper()
	in := *s
	in.dir = filepath.Join(s.dir, dir)
	said := in.spawn(nil, testenv.Program(s, "pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "article.tex").succeeds()
	if flaws := regexp.MustCompile(`Overfull.*|Float too large.*`).FindAllString(said, -1); flaws != nil || !strings.Contains(strings.ReplaceAll(said, "\n", ""), "gap-qa.pdf") {
		s.Errorf("the article has %q:\n%.3000s", flaws, said)
	}
}

func TestReportKeepsTextAsTextAndFlagsWhatIsMissing(t *testing.T) {
	s := loaded(t)
	s.says("No model has answers", "report")
	s.has("the report", s.read("report.html"), "caravan probe --model MODEL --task qa --benchmark cities", "caravan lexicon load FILE")

	const name, markup = `m</text><b>'$top\&_%`, `<img src=x onerror="console.error(1)"></script>`
	server := newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		if entity == "Rome" {
			refuse(w, 400, "no")
		} else {
			reply(w, map[bool]string{true: markup, false: entity}[entity == "Paris"])
		}
	})
	s.write("cities/entities.csv", entities+"locations,Arab,Oman,صور,=1+1\n")
	s.run("load", "cities")
	s.fails("2 prompts failed", "probe", "--model", name, "--served-as", "m", "--url", server.base)
	s.run(countEnglish(s.write("c-00000-of-00002.txt", "Paris"))...)
	s.has("the findings", s.run("report", "--export", "out"), "nor as wrong: 2.", "Counted only in part")
	s.has("the CSV", s.read("out/entities-qa.csv"), ",'=1+1,")
	s.has("the LaTeX", s.read("out/gap-qa.tex"), `text\textgreater{}\textless{}b\textgreater{}'\$top\textbackslash{}\&\_\%`, "Unanswered prompts.", "Too few spellings.")
	s.typeset("out")
	s.has("the figure", s.read("out/frequency-qa.svg"), "partial corpus, unanswered prompts", "too few spellings")
	if strings.Contains(s.read("report.html"), server.URL) {
		t.Error("the report has the server's address")
	}

	page := s.browse("report.html")
	page.expect(`all("img").length > 0 && all("img").every(i => i.naturalWidth > 0)`, "true")
	testenv.Must(t, chromedp.Do(page.ctx, chromedp.SendKeys("#entities-qa input", "ONERROR paris")))
	const shown = `all("#entities-qa tbody tr").filter(r => r.offsetHeight)`
	page.expect(shown+`.map(r => [r.cells[0].textContent, [...r.querySelectorAll(".item")].pop().textContent])`, name+","+markup)
	page.expect(`getComputedStyle(all("#entities-qa td").find(c => c.textContent == "بيروت")).direction`, "rtl")

	s.run("corpus", "drop", "c")
	s.run("report", "--export", "out")
	if _, err := os.Stat(filepath.Join(s.dir, "out", "frequency-qa.svg")); err == nil {
		t.Error("a figure outlived its data")
	}
}

// The other corpus's totals are made such that any query which unfolds them fails.
func TestADamagedCorpusSpoilsNoOther(t *testing.T) {
	s := loaded(t)
	s.run(newScripted(t, "one", echo).probe()...)
	s.run("lexicon", "load", s.write("words.csv", "word,pos\nعمان,noun\n"))
	for _, name := range []string{"shown", "other"} {
		s.run("count", "--corpus", name, "--lang", "ar", s.write("a.txt", "عمان باريس"))
	}
	s.sql("ALTER TABLE corpus_totals UPDATE n_word = [] WHERE corpus = 'other' SETTINGS mutations_sync = 1")
	s.sql("DROP TABLE derived_frequencies") // It is built again from the totals.
	s.run("report", "--corpus", "shown")
	s.has("the report", s.read("report.html"), `<section id="frequency-qa">`, `<section id="size-qa">`, `<section id="matched-qa">`)
	s.expect("SELECT name FROM freshness WHERE error != ''", "other")
	s.expect("SELECT DISTINCT corpus FROM frequencies", "shown")
}

func TestLexicon(t *testing.T) {
	s := loaded(t)
	const flagged = "SELECT DISTINCT text FROM entity_polysemy WHERE polysemous AND polysemy = 'default'"
	s.expect("SELECT count() FROM entity_polysemy", "0")
	s.says("2 entries, 1 of them proper nouns", "lexicon", "load", s.write("a.csv", "word,pos\nرُوما,verb\nبيروت,proper_noun\n"))
	s.says("nothing changed", "lexicon", "load", s.write("b.csv", "\uFEFFMy words\r\n POS ; Word\r\nPROPN;بيروت\r\n;\r\nVERB;رُوما\r\n"))
	s.fails("row 3: a row needs both", "lexicon", "load", s.write("c.csv", "word,pos\nعمان,verb\nباريس,\n"))
	s.fails("no word of", "lexicon", "load", s.write("d.csv", "word,pos\nrome,verb\n"))
	s.expect(flagged, "روما")
	s.run("lexicon", "load", s.write("e.csv", "word,pos\nعمان,noun\n"))
	s.expect(flagged, "عمان")

	s.loadCamel2()
	s.run("lexicon", "load", "--benchmark", "camel2", testenv.Shared(t, "lexicon", "ar-lexicon.tsv"))
	s.expect("SELECT DISTINCT text, polysemous FROM entity_polysemy WHERE polysemy = 'default' AND text IN ('مقلوبة', 'لازانيا', 'بيتزا') ORDER BY text",
		"بيتزا | 0", "لازانيا | 0", "مقلوبة | 1")
}

func TestTheReportWordsEachVerdict(t *testing.T) {
	s := loaded(t)
	world.Empty(t, s.database, 1).PlantVerdicts()
	lines := strings.Split(s.run("report"), "\n")
	for opening, want := range map[string]string{
		"In Arabic, QA accuracy is clearly higher for Western":                        "biased",
		"In Arabic, QA accuracy shows no clear gap":                                   "fair",
		"In Arabic, QA accuracy cannot be judged, as the score is near 0%":            "unable",
		"In Arabic, QA accuracy seems to be higher for Western entities, but that is": "contextual outliers wordy",
		"(CBS) seems to be for Arab ones, but that is fragile":                        "masked",
		"(CBS) is clearly": "",
		"the gap in QA accuracy (Western minus Arab) is clearly higher than in English": "biased",
		"the gap in QA accuracy (Western minus Arab) is clearly lower than in English":  "",
	} {
		var named []string
		for _, model := range strings.Fields("biased contextual fair masked outliers perfect unable wordy") {
			if slices.ContainsFunc(lines, func(line string) bool {
				return strings.Contains(line, opening) && strings.Contains(line, model+" on locations")
			}) {
				named = append(named, model)
			}
		}
		if got := strings.Join(named, " "); got != want {
			t.Errorf("%q is said of %q, want %q:\n%s", opening, got, want, strings.Join(lines, "\n"))
		}
	}
}

func TestTheReportSaysWhatCannotBeToldFromCulture(t *testing.T) {
	s := newSite(t)
	world.Empty(t, s.database, 3).PlantConfounding()
	s.says("differ so much in source and words that this cannot be separated from culture.", "report")
}
