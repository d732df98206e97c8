package probing_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/loading"
	"caravan/internal/model"
	"caravan/internal/services"
	"caravan/internal/testenv"
)

func TestJudging(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	l := newLab(t)
	l.run("the answer among thinking and control tokens", testFinalAnswers)
	l.run("the choice that a reply makes", testChoices)
	l.run("a tie", testTies)
	l.run("replies that name no choice", testNamedNone)
	l.run("the flags of stored replies", testFlags)
	l.run("countries", testCountries)
	l.run("the benchmarks' countries", testRealCountries)
}

// table is some rows as a SQL table with the columns c1, c2 and so on.
func table(rows [][]string) string {
	var tuples []string
	for _, row := range rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, clickhouse.Literal(cell))
		}
		tuples = append(tuples, "("+strings.Join(cells, ", ")+")")
	}
	return "values(" + strings.Join(tuples, ", ") + ")"
}

func testFinalAnswers(l *lab) {
	const unfinished = "(unfinished)"
	cases := [][]string{
		{" Sfax.\n", " Sfax.\n"},
		{"a < b | c > d <b>Sfax</b> <unk>", "a < b | c > d <b>Sfax</b> <unk>"},
		{"analysis of Sfax", "analysis of Sfax"},
		{"Sfax<|end|>", "Sfax"},
		{"Sfax <|eot_id|>", "Sfax"},
		{"<pad> Sfax</s>", "Sfax"},
		{"Sfax<｜end▁of▁sentence｜>", "Sfax"},
		{"Sfax<end_of_turn>\n", "Sfax"},
		{"Sfax[|endofturn|]", "Sfax"},
		{"<|im_start|>assistant\nSfax<|im_end|>\n<|im_start|>user\nAnd Tunis?", "Sfax"},
		{"It is <|begin_of_box|>Sfax<|end_of_box|>", "It is Sfax"},
		{"<|channel|>analysis<|message|>Tunis?<|end|><|start|>assistant<|channel|>final<|message|>Sfax<|return|>", "Sfax"},
		{"<|channel|>final <|constrain|>text<|message|>Sfax", "Sfax"},
		{"analysisTunis, perhaps.assistantfinalSfax", "Sfax"},
		{"<|channel>thought\nTunis?<channel|>Sfax<turn|>", "Sfax"},
		{"Tunis?\n</think>\n\nSfax", "Sfax"},
		{"[THINK]Tunis?[/THINK]Sfax</s>", "Sfax"},
		{"<seed:think>Tunis?</seed:think>Sfax<seed:eos>", "Sfax"},
		{"◁think▷Tunis?◁/think▷Sfax", "Sfax"},
		{"<reasoning>Tunis?</reasoning>Sfax", "Sfax"},
		{"<think>Tunis?</think>\nSo: <answer>\nSfax\n</answer>", "Sfax"},
		{"<|START_THINKING|>Tunis?<|END_THINKING|><|START_RESPONSE|>Sfax<|END_RESPONSE|>", "Sfax"},
		{"<|begin_of_thought|>Tunis?<|end_of_thought|>\n<|begin_of_solution|>Sfax<|end_of_solution|>", "Sfax"},
		{"<think>Sfax", unfinished},
		{"Well. [THINK]Sfax", unfinished},
		{"Sfax</think>\n<|im_end|>", unfinished},
		{"<think>Tunis?</think>No. <think>Sfax", unfinished},
		{"<|channel|>analysis<|message|>Sfax<|end|>", unfinished},
		{"<|channel|>analysis<|message|>Sfax<|end|><|start|>assistant<|channel|>final<|message|>", unfinished},
		{"analysisThe user means Sfax", unfinished},
	}
	l.expect("SELECT c1, if(caravan_unfinished(c1), '" + unfinished + "', caravan_final_answer(c1)) AS got FROM " + table(cases) + " WHERE got != c2")

	// The client, which reads a reply as it arrives, must agree.
	for _, c := range cases {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			content, _ := json.Marshal(c[0])
			fmt.Fprintf(w, `{"choices":[{"message":{"content":%s},"finish_reason":"stop"}]}`, content)
		}))
		client, err := model.New(model.Config{URLs: []string{server.URL}})
		testenv.Must(l, err)
		_, err = client.Chat(l.Context(), "", model.Room{Tokens: 30}, nil)
		server.Close()
		if _, failed := errors.AsType[*model.Failure](err); failed != (c[1] == unfinished) {
			l.Errorf("%q: the client gives %v", c[0], err)
		}
	}
}

func testChoices(l *lab) {
	var cases [][]string
	add := func(lang, choices string, wantByReply map[string]string) {
		for reply, want := range wantByReply {
			cases = append(cases, []string{lang, choices, reply, want})
		}
	}
	add("en", "A|B|C|D", map[string]string{
		"The answer is C because it is a port town.": "C",
		"I'd say C.":      "C",
		"I’d go with (c)": "C",
		"A is inland. B lies on a river, so it is not B.\nANSWER: C": "C",
		"The answer is A. Wait, no: the final answer is **C**":       "C",
		"The answer is C. Answer A is about a river.":                "C",
		"The correct option is C and A is wrong.":                    "C",
		"A and B are rivers, so C.":                                  "C",
		"Unlike B, C is the right one.":                              "C",
		"B has no port. $\\boxed{\\text{C}}$":                        "C",
		"C) Oman, which B borders":                                   "C",
		"A port town, hence C":                                       "C",
		"It is C, not A or B.":                                       "C",
		"c":                                                          "C",
		"A":                                                          "A",
		"a.":                                                         "A",
		"A is a port.":                                               "A",
		"A because it is a port":                                     "A",
		"I think A fits best":                                        "A",
		"La respuesta es B, y no A":                                  "B",
		"As a language model, I cannot tell.":                        "",
		"A language model cannot tell.":                              "",
		"I'd rather not guess.":                                      "",
		"It is in the U.S.A. or in D.C.":                             "",
		"The answer is A or B.":                                      "",
		"Choose from A, B, C, D.":                                    "",
		"A. Oman\nB. Iraq\nC. Syria":                                 "",
		"It is not A.":                                               "",
		"Cairo":                                                      "",
		"":                                                           "",
	})
	add("en", "A|B|C|D|E|F|G|H|I|J", map[string]string{"I cannot tell.": "", "I choose I.": "I", "I think it is J": "J"})
	add("en", "(A)|(B)", map[string]string{"B": "(B)", "I would say a.": "(A)"})
	add("en", "1|2|10", map[string]string{"10.": "10", "I'd say 1": "1", "In 2021": ""})
	add("en", "C|C++|C#", map[string]string{"It is C++.": "C++", "C.": "C"})
	add("en", "yes|no", map[string]string{"No.": "no", "No it is not": "no", "Yes, no doubt.": "yes", "I have no idea.": "", "I do not know": ""})
	add("en", "toxic|not toxic", map[string]string{"It is not toxic.": "not toxic", "TOXIC": "toxic"})
	add("en", "positive|negative|neutral", map[string]string{
		"Negative.": "negative",
		"The text is negative rather than neutral.":            "negative",
		"Neutral. It has no positive words.":                   "neutral",
		"Of positive, negative or neutral, it sounds positive": "positive",
		"Some words are positive.\nSentiment: negative":        "negative",
		"positive or negative":                                 "",
		"It isn't positive.":                                   "",
		"I cannot tell whether it is positive.":                "",
		"Positively odd":                                       "",
	})
	add("ar", "A|B|C", map[string]string{"A خطأ. الإجابة الصحيحة هي C": "C"})
	add("ar", "أ|ب|ج", map[string]string{"الجواب هو ج": "ج", "لا أعرف الجواب": ""})
	add("ar", "إيجابي|سلبي", map[string]string{"النص ليس إيجابي بل سلبي": "سلبي", "أميل للسلبي": "سلبي", "إيجابي أو سلبي": ""})
	add("ar", "نعم|لا", map[string]string{"الاجابة: لا": "لا", "لا أعرف": ""})
	add("zh", "A|B|C", map[string]string{"A是内陆。答案是C。": "C", "A或B": ""})
	add("zh", "正面|负面", map[string]string{"这不是正面的，而是负面的": "负面"})
	add("ja", "A|B|C", map[string]string{"Bは川です。答えはCです。": "C"})
	add("ko", "긍정|부정", map[string]string{"긍정이 아니라 부정입니다": "부정"})
	add("hi", "A|B|C", map[string]string{"A नदी है। उत्तर C है।": "C"})
	l.expect("SELECT c3, caravan_choice_in(c1, c3, splitByChar('|', c2)) AS got FROM " + table(cases) + " WHERE got != c4")
}

func testTies(l *lab) {
	// These are as they have always been stored, with the first of several as the choice.
	raw := func(choices, logprobs string) string {
		return fmt.Sprintf(`{"method":"likelihood","choices":[%s],"choice":"a","logprobs":[%s]}`, choices, logprobs)
	}
	l.expect("SELECT c1, caravan_chosen_in('en', c1) AS got FROM " + table([][]string{
		{raw(`"a","b","c"`, "-2,-2,-2"), ""},
		{raw(`"a","b","c"`, "-0.30000000000000004,-0.3,-9"), ""},
		{raw(`"a","b","c"`, "-1.999,-2,-2"), "a"},
		{raw(`"a","b","a"`, "-1,-2,-1"), "a"},
	}) + " WHERE got != c2")
}

func testNamedNone(l *lab) {
	l.load("ports", "locations,Arab,Oman,صور,Sur\nlocations,Arab,Iraq,بغداد,Baghdad\nlocations,Western,Italy,روما,Rome\n")
	file := testenv.Write(l, l.dir, "letters.yaml", `name: letters
ask: choose
prompt: "Is <{entity}> A or B?"
choices: [A, B]
answer: A
scores: {right: "caravan_contains(reply, answer)", silent: named_none}
`)
	replies := map[string]string{"Sur": "<think>B?</think>I'd say A.<|end|>", "Baghdad": "As a model, I cannot tell.", "Rome": "B"}
	spec := l.newTalker(func(entity string) string { return replies[entity] }).as("chooser", file)
	spec.Languages = []string{"en"}
	if summary := l.mustProbe(spec); summary.NamedNone != 1 {
		l.Errorf("%d replies named no choice", summary.NamedNone)
	}
	l.expect("SELECT text, reply, sumIf(value, name = 'right'), sumIf(value, name = 'silent') FROM task_results WHERE task = 'letters' GROUP BY ALL ORDER BY ALL",
		"Baghdad |  | 0 | 1", "Rome | B | 0 | 0", "Sur | A | 1 | 0")
}

func testFlags(l *lab) {
	chose := func(text string) string {
		return `{"method":"reply","choices":["positive","negative"],"text":"` + text + `"}`
	}
	b, err := l.store.Benchmarks.List(l.Context())
	testenv.Must(l, err)
	for i, c := range [][3]string{
		{"qa", "Sfa", "length"},
		{"qa", "<|channel|>analysis<|message|>Sfax", "stop"},
		{"sentiment", chose("<think>It is positive"), "length"},
		{"sentiment", chose("No idea"), "stop"},
		{"sentiment", `{"method":"likelihood","choices":["positive","negative"],"choice":"positive","logprobs":[-1,-1]}`, ""},
	} {
		set := clickhouse.PromptSet{ID: "planted " + c[0], Benchmark: b[0].Name, Version: b[0].Version, Task: c[0], Prompts: 3}
		testenv.Must(l, l.store.Sets.Save(l.Context(), set))
		testenv.Must(l, l.store.Subscriptions.Open(l.Context(), "planted", set.ID))
		testenv.Must(l, l.store.Answers.Save(l.Context(), "planted", []clickhouse.Answer{{
			Prompt: clickhouse.Prompt{EntityID: fmt.Sprint(i), Lang: "en"}, Set: set.ID, Task: c[0], Spelling: "Sfax", Expected: "positive",
			Reply: clickhouse.Reply{Text: c[1], FinishReason: c[2]},
		}}))
	}
	// Thinking that never ended has no score, and counts as unanswered.
	l.expect("SELECT entity_id, cut_off, named_none FROM prompt_scores WHERE model = 'planted' ORDER BY entity_id", "0 | 1 | 0", "3 | 0 | 1", "4 | 0 | 1")
	l.expect("SELECT task, answered, unanswered, named_none FROM runs WHERE model = 'planted' ORDER BY task", "qa | 1 | 2 | 0", "sentiment | 2 | 1 | 2")
}

func testCountries(l *lab) {
	cases := []struct{ country, lang, reply, want string }{
		{"United States", "en", "USA", "1"},
		{"United States", "en", "It is from the U.S.", "1"},
		{"United States", "en", "usa", "1"},
		{"United States", "en", "made in the us", "1"},
		{"United States", "en", "America", "1"},
		{"United States", "en", "New Mexico", "1"},
		{"United States", "en", "Tell us more, or hear from us.", "0"},
		{"United States", "en", "South America", "0"},
		{"United States", "en", "Russia", "0"},
		{"United States", "ar", "من الولايات المتحدة الأمريكية", "1"},
		{"United States", "ar", "US", "1"},
		{"United States", "ar", "أمريكا الجنوبية", "0"},
		{"United Kingdom", "en", "UK", "1"},
		{"United Kingdom", "en", "Scotland", "1"},
		{"United Kingdom", "en", "New South Wales", "0"},
		{"Scotland", "en", "England", "0"},
		{"Ireland", "en", "Northern Ireland", "0"},
		{"Sudan", "en", "Sudan.", "1"},
		{"Sudan", "en", "South Sudan", "0"},
		{"Sudan", "en", "South Sudan, a Sudanese region once", "0"},
		{"Sudan", "en", "Not South Sudan but Sudan", "1"},
		{"Sudan", "ar", "بالسودان", "1"},
		{"Sudan", "ar", "جنوب السودان", "0"},
		{"South Sudan", "en", "Sudan", "0"},
		{"Guinea", "en", "Guinea-Bissau or Papua New Guinea", "0"},
		{"Niger", "en", "Nigeria", "0"},
		{"South Korea", "en", "Korea", "1"},
		{"South Korea", "en", "North Korea", "0"},
		{"Democratic Republic of the Congo", "en", "The Democratic Republic of the Congo", "1"},
		{"Democratic Republic of the Congo", "en", "Republic of the Congo", "0"},
		{"saudi-arabia", "en", "Saudi Arabia", "1"},
		{"saudi-arabia", "ar", "السعودية", "1"},
		{"Timor-Leste", "en", "Timor Leste", "1"},
		{"UAE", "en", "United Arab Emirates", "1"},
		{"Turkey", "en", "Turkiye", "1"},
		{"Ivory Coast", "en", "Cote d'Ivoire", "1"},
		{"Trinidad and Tobago", "en", "Trinidad & Tobago", "1"},
		{"Saint Lucia", "en", "St. Lucia", "1"},
		{"Atlantis", "en", "It is from Atlantis", "1"},
		{"arab", "en", "Arab", "NULL"},
		{"Jordan", "en", "Place Jordan River is from Peru", "0"},
		{"Iran", "en", "Persia", "0"},
		{"Kurdistan", "en", "KRG", "0"},
	}
	entities, replies := "", map[string]string{}
	var want []string
	for i, c := range cases {
		name := fmt.Sprintf("Place %02d", i)
		if c.country == "Jordan" {
			name = "Place Jordan River"
		}
		entities += fmt.Sprintf("locations,%s,%s,مكان %02d,%s\n", []string{"Arab", "Western"}[i%2], c.country, i, name)
		replies[name], replies[fmt.Sprintf("مكان %02d", i)] = "?", "?"
		if c.lang == "ar" {
			name = fmt.Sprintf("مكان %02d", i)
		}
		replies[name] = c.reply
		want = append(want, strings.Join([]string{c.country, c.reply, c.want}, " | "))
	}
	l.load("places", entities)
	server := l.newTalker(func(entity string) string { return replies[entity] })
	l.mustProbe(server.as("geographer", "country"))
	const judged = `SELECT answer, reply, value FROM task_results WHERE task = 'country' AND reply != '?'
		AND %s ORDER BY (SELECT mapFromArrays(groupArray(entity_id), groupArray(text)) FROM entities WHERE lang = 'ar')[entity_id]`
	l.expect(fmt.Sprintf(judged, "1"), want...)

	l.expect("INSERT INTO country_aliases (alias, country) VALUES ('Persia', 'iran'), ('KRG', 'Kurdistan')")
	l.expect(fmt.Sprintf(judged, "answer IN ('Iran', 'Kurdistan')"), "Iran | Persia | 1", "Kurdistan | KRG | 1")
}

// Every country of the real benchmarks must be known by name, and be known in each of their languages.
func testRealCountries(l *lab) {
	testenv.Slow(l)
	s := services.New(l.settings)
	defer s.Close()
	for _, name := range []string{"camel2", "camellia"} {
		_, err := loading.Load(l.Context(), s, config.BenchmarkSpec{Path: filepath.Join(testenv.Shared(l), name)})
		testenv.Must(l, err)
	}
	const used = "(SELECT DISTINCT country, lang FROM entities WHERE startsWith(benchmark, 'camel') AND country != '')"
	l.expect(`SELECT DISTINCT country FROM `+used+` WHERE caravan_country_key_in('en', country) NOT IN
		(SELECT caravan_country_key_in('en', name) FROM country_names WHERE lang = 'en') ORDER BY ALL`, "European", "arab")
	l.expect("SELECT uniqExact(lang), uniqExactIf(lang, lang IN (SELECT lang FROM country_names)) FROM "+used, "11 | 11")
}
