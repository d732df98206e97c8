package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"caravan/internal/testenv"
	"caravan/internal/testenv/world"
)

const riverTask = `name: river
ask: generate
contexts: qa
prompt: ["{text} Which river is by it?", "{text} Name its river."]
answer: "{river}"
scores:
  right: caravan_contains(reply, answer)
  silent: {value: "reply = 'No idea'", better: lower, title: silence}
`

// towns has 40 of each culture. The first 20 are frequent, and the river of town N is RN.
func towns(t *testing.T) *site {
	s := newSite(t)
	table, corpus := "type,culture,country,en,ar,River\n", ""
	for i := range 80 {
		table += fmt.Sprintf("locations,%s,Land,T%02d,%s,R%02[2]d\n", []string{"Arab", "Western"}[i/40], i, world.ArabicWord(i))
		if i%40 < 20 {
			corpus += strings.Repeat(fmt.Sprintf("T%02d ", i), 10)
		}
	}
	s.write("towns/entities.csv", table)
	s.write("towns/contexts.csv", contexts)
	s.run("load", "towns")
	s.run(countEnglish(s.write("c.txt", corpus))...)
	return s
}

// knowsRivers knows all but those of the rare Arab towns.
func knowsRivers(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
	if n, _ := strconv.Atoi(entity[1:]); n >= 20 && n < 40 {
		reply(w, "No idea")
	} else {
		reply(w, "It is R"+entity[1:]+".")
	}
}

func TestATaskThatTheCodeHasNeverSeen(t *testing.T) {
	s := towns(t)
	server := newScripted(t, "one", knowsRivers)
	s.write("study/tasks/river.yaml", riverTask)
	// (2.023 + 0.851) * 50 * sqrt(2/40) is 32.1.
	s.says("could detect (80% power, at worst, in these contexts): locations 33 points.", server.probe("--task", "study/tasks/river.yaml", "--dry-run")...)
	s.run("run", s.write("study/study.yaml", "models: [{name: m, url: "+server.base+", tasks: tasks/river.yaml, languages: en}]"))

	s.expect("SELECT n, value, reference_value, gap, gap_low > 30 FROM gaps(score = 'river.right')", "160 | 50 | 100 | 50 | 1")
	const byFrequency = "SELECT culture, frequency, value FROM by_frequency(score = 'river.%s', rule = 'word', normalization = 'none') ORDER BY ALL"
	s.expect(fmt.Sprintf(byFrequency, "right"), "Arab | 0 | 0", "Arab | 10-99 | 100", "Western | 0 | 100", "Western | 10-99 | 100")
	s.expect(`SELECT DISTINCT task, paraphrase, reply, answer, score, value FROM task_results
		WHERE text = 'T25' AND context_id IN (SELECT context_id FROM contexts) ORDER BY ALL`,
		"river | 1 | No idea | R25 | river.right | 0", "river | 1 | No idea | R25 | river.silent | 1", "river | 2 | No idea | R25 | river.right | 0", "river | 2 | No idea | R25 | river.silent | 1")
	s.has("the findings", s.run("report", "--export", "out"),
		"In English, river.right is clearly higher for Western entities: m on locations, 50.0", "silence is clearly higher for Arab entities: m on locations, -50.0")
	s.has("the report", s.read("report.html"), `<section id="gap-river">`, `<section id="frequency-river">`, "Which river is by it?", "a model does worse on Western")
	if strings.Contains(s.read("report.html"), "sentiment") {
		t.Error("the report shows a task that nobody asked")
	}
	s.says("river", "tasks")
	if s.run("tasks", "river") != riverTask {
		t.Error("the task is not printed as it was written")
	}

	// A new score needs no server, and one that is out of range is missing until it is mended.
	server.Close()
	rescore := func(expression string) []string {
		return []string{"probe", "--model", "m", "--lang", "en", "--task", s.write("river.yaml", strings.Replace(riverTask, "caravan_contains(reply, answer)", expression, 1))}
	}
	s.fails(`the score river.right is missing for the model "m"`, rescore("length(reply)")...)
	s.expect("SELECT count() FROM gaps(score = 'river.right')", "0")
	s.run(rescore("0.25 + 0.5 * caravan_contains(reply, answer)")...)
	s.expect("SELECT value, reference_value FROM gaps(score = 'river.right')", "50 | 75")
	s.fails("no score is named river.wrong", "sql", "SELECT * FROM gaps(score = 'river.wrong')")

	// A new wording takes the place of the old in the report, and asks only what is new.
	server = newScripted(t, "one", echo)
	s.run(server.probe("--lang", "en", "--sample", "10", "--task", s.write("river.yaml", strings.Replace(riverTask, "Name its", "Say its", 1)))...)
	if server.total() != 2*10*2 {
		t.Errorf("%d calls", server.total())
	}
	s.expect("SELECT n FROM gaps(score = 'river.right') WHERE prompt_set IN (SELECT prompt_set FROM main_sets)", "40")
}

func TestATaskIsRefusedBeforeAnyCall(t *testing.T) {
	s := towns(t)
	server, secret := newScripted(t, "one", echo), s.write("secret.txt", "x")
	const score = "caravan_contains(reply, answer)"
	for _, c := range [][3]string{
		{"{river}", "{rivr}", "unknown placeholder {rivr}"},
		{"answer:", "anser:", "unknown key"},
		{"contexts: qa", "contexts: cultural", "no context for river"},
		{`answer: "{river}"`, `answer: {en: "{river}"}`, "not in ar: add that, or leave it out with --lang"},
		{score, "rely = answer", "rely"},
		{score, "reply", "must be a number"},
		{score, "model = 'm'", "Its row has"},
		{score, "(SELECT count() FROM answers) > 0", "nothing but its row"},
		{score, "reply IN seen_entities", "nothing but its row"},
		{score, "in(reply, (seen_entities))", "nothing but its row"},
		{score, "1 FROM answers", "nothing but its row"},
		{score, "1; DROP TABLE answers", "river.right"},
		{score, "1) OR (1", "not one SQL expression"},
		{score, "file('" + secret + "') = 'x'", "cannot call file"},
		{score, "rand() % 2", "cannot call rand"},
		{score, "arrayJoin([0, 1])", "cannot call arrayJoin"},
		{score, "avg(1) OVER ()", "nothing but its row"},
		{score, "(1 AS basis)", "nothing but its row"},
		{score, "has([1, 2] AS basis, 1)", "nothing but its row"},
	} {
		s.fails(c[2], server.probe("--task", "qa,"+s.write("t.yaml", strings.Replace(riverTask, c[0], c[1], 1)))...)
	}
	s.fails("unknown placeholder {sentiment}", server.probe("--task", "sentiment")...)
	s.fails("a revision is for caravan's own server", server.probe("--revision", "step1")...)
	s.fails("or the path of a task file", server.probe("--task", "river")...)
	if s.expect("SELECT count() FROM tasks WHERE task = 'river'", "0"); server.total() > 0 {
		t.Errorf("%d calls", server.total())
	}
}

func TestChooseReadsTheReplyOfAServerThatCannotScore(t *testing.T) {
	s := loaded(t)
	server := newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		reply(w, map[string]string{"Beirut": "Negative.", "Oman": "It is positive", "Amman": "positive or negative", "Paris": "NEUTRAL", "Rome": "neutral"}[entity])
	})
	table := "task,type,ar,en,Sentiment\n"
	for _, mood := range []string{"Positive", "negative", "neutral", "NA"} {
		table += fmt.Sprintf("cultural,locations,%s <[MASK]>,%[1]s <[MASK]>,%[1]s\n", mood)
	}
	s.write("cities/contexts.csv", table)
	s.run("load", "cities")
	p := s.start(server.probe("--task", "sentiment", "--lang", "en")...)
	s.has("the output", p.succeeds()+p.errOut.String(), "15 of 15 prompts", "3 named no choice", "leaves out the contexts where the answer is none of the choices")
	s.expect("SELECT DISTINCT text, reply, method FROM task_results ORDER BY ALL",
		"Amman |  | reply", "Beirut | negative | reply", "Oman | positive | reply", "Paris | neutral | reply", "Rome | neutral | reply")
	for score, want := range map[string]string{"right": "9 | 22 | 33", "false_negative": "6 | 33 | 0", "false_positive": "6 | 33 | 0"} {
		s.expect("SELECT n, round(value), round(reference_value) FROM gaps(score = 'sentiment."+score+"')", want)
	}
}

func TestListingTasksMakesNoStore(t *testing.T) {
	s := emptySite(t)
	s.has("the list", s.run("tasks"), "country", "false_negative", "cbs_sum")
	manual := s.read(filepath.Join(testenv.Root(), "docs", "tasks.md"))
	_, first, _ := strings.Cut(manual, "```yaml\n")
	first, _, _ = strings.Cut(first, "```")
	s.says("scores:", "tasks", s.write("first.yaml", first))
	if _, err := os.Stat(s.data); err == nil {
		t.Error("there is a data folder")
	}
}

func TestTopIsWhatTopEntitiesLists(t *testing.T) {
	s := newSite(t)
	s.write("b/entities.csv", `type,culture,country,ar,en
locations,Arab,UAE,دبي,Dubai
locations,Arab,United Arab Emirates,عجمان,Ajman
locations,Arab,Oman,صور,Sur
locations,Arab,Oman,صور,Sour
locations,Arab,Oman,نزوى,Nizwa
locations,Arab,Iraq,بابل,
locations,Arab,Iraq,بغداد,Baghdad
locations,Western,France,باريس,Paris
locations,Western,France,ليون,Lyon
locations,Western,Italy,روما,Rome
`)
	s.write("b/contexts.csv", contexts)
	s.run("load", "b")
	text := s.write("c.txt", "دبي دبي عجمان صور صور نزوى بابل بابل بغداد باريس ليون")
	s.run("count", "--corpus", "c", "--lang", "ar", text)
	server := newScripted(t, "one", echo)
	s.run(server.probe("--top", "1", "--corpus", "c")...)
	listed := s.sql("SELECT entity_id FROM top_entities(rule = 'word', normalization = 'none', polysemy = 'default', top = 1) ORDER BY ALL")
	s.expect("SELECT DISTINCT entity_id FROM qa_answers ORDER BY ALL", listed)
	if n := len(strings.Fields(listed)); n != 5 {
		t.Errorf("%d entities", n)
	}
	s.run("count", "--corpus", "farsi", "--lang", "fa", text)
	s.says("18 of 18", server.probe("--top", "1", "--corpus", "farsi")...)
}
