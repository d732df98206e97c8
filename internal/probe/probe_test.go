package probe

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/task"
	"caravan/internal/testenv"
)

func sampleBenchmark() *benchmark.Benchmark {
	b := &benchmark.Benchmark{Name: "b", Languages: []string{"ar", "en"}, Groups: []string{"Arab"}, Reference: "Western"}
	for _, culture := range []string{"Arab", "Foreign", "Western"} {
		for i := range 100 {
			e := benchmark.Entity{ID: fmt.Sprintf("%s%02d", culture, i), Type: "names-female", Culture: culture, Text: []string{"x", "y"}, TypeWord: []string{"name", "name"}}
			if i == 0 {
				e.Text[1] = ""
			}
			b.Entities = append(b.Entities, e)
		}
	}
	for _, c := range []string{"cultural names", "qa food", "qa names", "qa names-female", "qa names-male"} {
		kind, entityType, _ := strings.Cut(c, " ")
		b.Contexts = append(b.Contexts, benchmark.Context{ID: c, Task: kind, Type: entityType, Text: []string{"[MASK]", "[MASK]"}})
	}
	return b
}

func builtin(name string) *task.Task { return task.Builtin().Named(name) }

func parse(t *testing.T, file string) *task.Task {
	t.Helper()
	parsed, err := task.Parse("name: t\nscores: {right: reply = answer}\n" + file)
	testenv.Must(t, err)
	return parsed
}

// ask returns a task's question about one entity in one Arabic context.
func ask(t *testing.T, of *task.Task, kind, context, spelling string) Question {
	t.Helper()
	b := &benchmark.Benchmark{
		Languages: []string{"ar", "en"},
		Entities:  []benchmark.Entity{{ID: "e", Country: "Oman", Text: []string{spelling, "Sur"}, TypeWord: []string{"drink", "drink"}, Extra: map[string]string{"size": "big"}}},
		Contexts:  []benchmark.Context{{ID: "c", Task: kind, Text: []string{context, ""}, Extra: map[string]string{"size": "short", "mood": "Good"}}},
	}
	source, err := NewSource(b, of)
	testenv.Must(t, err)
	q, err := source.Resolve(clickhouse.Prompt{EntityID: "e", Lang: "ar", ContextID: map[bool]string{true: "c"}[kind != ""]})
	testenv.Must(t, err)
	return q
}

func prompts(t *testing.T, selection Selection, seed int64) (string, []clickhouse.Prompt) {
	t.Helper()
	set, err := NewSet(sampleBenchmark(), builtin("qa"), selection, seed)
	testenv.Must(t, err)
	all := slices.Collect(set.All)
	if uint64(len(all)) != set.Prompts {
		t.Errorf("%d prompts, but the set says %d", len(all), set.Prompts)
	}
	return set.ID, all
}

func TestSamples(t *testing.T) {
	_, all := prompts(t, Selection{}, 0)
	if len(all) != 2*99*2*2 { // Cultures, entities with both spellings, contexts of their gender, languages.
		t.Errorf("%d prompts", len(all))
	}
	id, small := prompts(t, Selection{Sample: 5}, 7)
	_, large := prompts(t, Selection{Sample: 10}, 7)
	otherID, other := prompts(t, Selection{Sample: 5}, 8)
	sameID, same := prompts(t, Selection{Sample: 5, Types: []string{"names"}, Languages: []string{"en", "ar"}}, 7)
	if len(small) != 2*5*2*2 || !slices.Equal(small, same) || id != sameID || slices.Equal(small, other) || id == otherID {
		t.Error("a sample must follow from its seed and what it selects, and nothing else")
	}
	for _, p := range small {
		if twin := (clickhouse.Prompt{EntityID: p.EntityID, ContextID: p.ContextID, Lang: "en"}); !slices.Contains(large, p) || !slices.Contains(small, twin) {
			t.Errorf("%v is missing from the larger sample, or in English", p)
		}
	}
	if _, err := NewSet(sampleBenchmark(), builtin("qa"), Selection{Types: []string{"name"}}, 0); err == nil {
		t.Error("an unknown type was taken")
	}
}

func TestRenderKeepsTextAsText(t *testing.T) {
	q := ask(t, builtin("qa"), "qa", "{language} [MASK].", "{type} $1 [MASK]")
	want := "Extract the drink mentioned in the following Arabic text:\nText: {language} {type} $1 [MASK].\nReply only with the name of the drink mentioned."
	if got := (Decoding{}).Render(q, "").Text; got != want {
		t.Errorf("got %q", got)
	}
	if got := (Decoding{Templates: map[string]string{"ar": "استخرج: {text}"}}).Render(q, "").Text; got != "استخرج: {language} {type} $1 [MASK]." {
		t.Errorf("got %q", got)
	}
}

func TestFrequencyAnalysisAndTopSelections(t *testing.T) {
	b := sampleBenchmark()
	set, err := NewSet(b, builtin("infill"), Selection{ReferenceSample: 30, Contexts: 5}, 0)
	if err != nil || set.Prompts != (99+30)*2 {
		t.Errorf("every entity against 30: %+v, %v", set, err)
	}
	set, err = NewSet(b, builtin("tokens"), Selection{Top: 2, Frequent: map[string]bool{"Arab00": true, "Western07": true, "Foreign01": true}}, 0)
	testenv.Must(t, err)
	if got := fmt.Sprint(slices.Collect(set.All)); got != "[{Arab00 ar } {Western07 ar } {Western07 en }]" {
		t.Errorf("the frequent ones, in the languages that they have: %s", got)
	}
}

func TestInfillNeverCutsACulturalContext(t *testing.T) {
	for kind, want := range map[string]string{"cultural": "I ate Mansaf, an Arab dish", "causal": "I ate Mansaf"} {
		if got := (Decoding{}).Render(ask(t, builtin("infill"), kind, "I ate [MASK], an Arab dish", "Mansaf"), "causal").Text; got != want {
			t.Errorf("%s: got %q", kind, got)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	q := ask(t, parse(t, `
ask: choose
contexts: qa
prompt: {ar: '{text} {Entity}={en} {entity.size} {context.size} {"a": 1} {{country}}', en: "{text}"}
choices: [good, "not {country}"]
answer: "{mood}"`), "qa", "<[MASK]>", "صور")
	if got := (Decoding{Templates: map[string]string{"ar": "{text}"}}).Render(q, "").Text; got != `<صور> صور=Sur big short {"a": 1} {country}` || q.Answer() != "good" {
		t.Errorf("got %q and %q", got, q.Answer())
	}
	for placeholder, want := range map[string]string{"size": "write {entity.size} or {context.size}", "contry": "unknown placeholder {contry}", "entity.mood": "unknown"} {
		_, err := NewSource(q.source.benchmark, parse(t, "ask: generate\ncontexts: qa\nprompt: '{"+placeholder+"}'"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("{%s}: %v", placeholder, err)
		}
	}
}

func TestASampleIsDrawnFromWhatCanBeAsked(t *testing.T) {
	b := sampleBenchmark()
	for i := range b.Entities {
		b.Entities[i].Extra = map[string]string{"size": []string{"", "NA", "Big", "small"}[i%4]}
	}
	const file = "ask: choose\nprompt: ['{entity}?', '{entity}!']\nchoices: [big, small]\nanswer: '{size}'"
	set, err := NewSet(b, parse(t, file), Selection{Sample: 7}, 0)
	testenv.Must(t, err)
	if got := fmt.Sprint(set.Prompts, set.LeftOut); got != "56 map[entities where the answer is none of the choices:50 entities where {size} is empty:48]" {
		t.Errorf("got %s", got)
	}
	for p := range set.All {
		q, err := set.Resolve(p)
		testenv.Must(t, err)
		if text := (Decoding{}).Render(q, "").Text; text != q.Spelling+map[string]string{"/1": "?", "/2": "!"}[p.ContextID] || q.Answer() != strings.ToLower(q.Entity.Extra["size"]) {
			t.Errorf("%v is %q, with the answer %q", p, text, q.Answer())
		}
	}

	id := func(file string) string {
		other, err := NewSet(b, parse(t, file), Selection{Sample: 7}, 0)
		testenv.Must(t, err)
		return other.ID
	}
	b.Entities[2].Extra["unused"] = "x"
	if id(file+"\n# A comment") != set.ID || id(strings.Replace(file, "!", ".", 1)) == set.ID {
		t.Error("a set must go by what it asks, and by nothing else")
	}
	if b.Entities[2].Extra["size"] = "small"; id(file) == set.ID {
		t.Error("a set outlived its answers")
	}
}

func TestPartOfSpeechSeparatesProclitics(t *testing.T) {
	for before, want := range map[string]string{"زرت وب": "زرت وب بصرة", "زرت وبال": "زرت وب البصرة", "زرت لل": "زرت ل البصرة", "زرت ": "زرت بصرة"} {
		if got := (Decoding{}).Render(ask(t, builtin("pos"), cased, before+benchmark.Mask, "بصرة"), "").Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCountScripts(t *testing.T) {
	if got := fmt.Sprint(CountScripts([]string{" بي\xd8", "\xd8", "،", "ـ", "aب", "é1", "ال"})); got != "map[Arabic:2 Latin:1]" {
		t.Errorf("got %s", got)
	}
}

func TestAPromptThatHasTheEntityTwiceIsNotSplit(t *testing.T) {
	set, err := NewSet(sampleBenchmark(), parse(t, "ask: generate\nprompt: ['{entity}?', '{entity}, or {entity}?']"), Selection{Sample: 1, Languages: []string{"en"}}, 0)
	testenv.Must(t, err)
	split, err := task.FindTreatment("split")
	testenv.Must(t, err)
	treated, err := set.Treated(t.Context(), nil, split)
	testenv.Must(t, err)
	if set.Prompts != 4 || treated.Prompts != 2 {
		t.Errorf("%d of %d prompts are split", treated.Prompts, set.Prompts)
	}
}

func TestWhichStoredSettingsAreContinued(t *testing.T) {
	const format2 = `{"max_tokens":30}`
	asNeeded, paper := Decoding{}, Decoding{MaxTokens: 30}
	for _, c := range []struct {
		wanted Decoding
		stored string
		want   bool
	}{
		{asNeeded, format2, true}, {paper, format2, true}, {Decoding{MaxTokens: 50}, `{"max_tokens":50}`, true},
		{asNeeded, `{"max_tokens":50}`, false}, {asNeeded, `{"max_tokens":30,"templates":{"ar":"{text}"}}`, false},
		{asNeeded, paper.String(), false}, {paper, asNeeded.String(), false}, {paper, paper.String(), true},
	} {
		if c.wanted.Continues(c.stored) != c.want {
			t.Errorf("%s after %s: want %v", c.wanted, c.stored, c.want)
		}
	}
}
