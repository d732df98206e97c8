package probe

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/testenv"
)

func sampleBenchmark() *benchmark.Benchmark {
	b := &benchmark.Benchmark{Name: "b", Languages: []string{"ar", "en"}, Culture: "Arab", Reference: "Western"}
	for _, culture := range []string{"Arab", "Foreign", "Western"} {
		for i := range 100 {
			e := benchmark.Entity{ID: fmt.Sprintf("%s%02d", culture, i), Type: "names-female", Culture: culture, Text: []string{"x", "y"}}
			if i == 0 {
				e.Text[1] = ""
			}
			b.Entities = append(b.Entities, e)
		}
	}
	for _, c := range []string{"cultural names", "qa food", "qa names", "qa names-female", "qa names-male"} {
		task, entityType, _ := strings.Cut(c, " ")
		b.Contexts = append(b.Contexts, benchmark.Context{ID: c, Task: task, Type: entityType})
	}
	return b
}

func prompts(t *testing.T, selection Selection, seed int64) (string, []clickhouse.Prompt) {
	t.Helper()
	set, err := NewSet(sampleBenchmark(), QA, selection, seed)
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
	if _, err := NewSet(sampleBenchmark(), QA, Selection{Types: []string{"name"}}, 0); err == nil {
		t.Error("an unknown type was taken")
	}
}

func TestRenderKeepsTextAsText(t *testing.T) {
	q := Question{Task: QA, Lang: "ar", Spelling: "{type} $1 [MASK]", TypeWord: "drink", before: "{language} ", after: "."}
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
	set, err := NewSet(b, Infill, Selection{ReferenceSample: 30, Contexts: 5}, 0)
	if err != nil || set.Prompts != (99+30)*2 {
		t.Errorf("every entity against 30: %+v, %v", set, err)
	}
	frequency := map[string]uint64{}
	for i := range b.Entities {
		e := &b.Entities[i]
		e.Country, e.Text[0] = fmt.Sprint(i%2), fmt.Sprint(i/4) // Each country has each spelling twice.
		if e.Culture == "Arab" {
			frequency[e.ID] = uint64(i / 4)
		}
	}
	set, err = NewSet(b, Tokens, Selection{Top: 2, Frequency: frequency, Languages: []string{"ar"}}, 0)
	testenv.Must(t, err)
	if got := fmt.Sprint(slices.Collect(set.All)); got != "[{Arab96 ar } {Arab97 ar } {Arab92 ar } {Arab93 ar }]" {
		t.Errorf("the two most frequent of each country: %s", got)
	}
}

func TestInfillNeverCutsACulturalContext(t *testing.T) {
	q := Question{Task: Infill, Spelling: "Mansaf", before: "I ate ", after: ", an Arab dish"}
	for task, want := range map[string]string{"cultural": "I ate Mansaf, an Arab dish", causalContexts: "I ate Mansaf"} {
		if q.Context.Task = task; (Decoding{}).Render(q, "causal").Text != want {
			t.Errorf("%s: got %q", task, (Decoding{}).Render(q, "causal").Text)
		}
	}
}

func TestPartOfSpeechSeparatesProclitics(t *testing.T) {
	for before, want := range map[string]string{"زرت وب": "زرت وب بصرة", "زرت وبال": "زرت وب البصرة", "زرت لل": "زرت ل البصرة", "زرت ": "زرت بصرة"} {
		if got := (Decoding{}).Render(Question{Task: POS, Spelling: "بصرة", before: before}, "").Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCountScripts(t *testing.T) {
	if got := fmt.Sprint(CountScripts([]string{" بي\xd8", "\xd8", "،", "ـ", "aب", "é1", "ال"})); got != "map[Arabic:2 Latin:1]" {
		t.Errorf("got %s", got)
	}
}
