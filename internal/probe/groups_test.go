package probe

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"caravan/internal/benchmark"
	"caravan/internal/language"
	"caravan/internal/task"
	"caravan/internal/testenv"
)

// threeCultures has 4 entities of each of A, B and C, and cultural contexts for A, for C and for no one.
func threeCultures(reference string) *benchmark.Benchmark {
	b := &benchmark.Benchmark{Name: "b", Languages: []string{"en"}, Reference: reference}
	countries := []string{`["Oman", "Peru"]`, "oman", "Chad", `["Oman"`}
	for _, culture := range []string{"A", "B", "C"} {
		if culture != reference {
			b.Groups = append(b.Groups, culture)
		}
		for i, country := range countries {
			id := fmt.Sprint(culture, i)
			b.Entities = append(b.Entities, benchmark.Entity{ID: id, Type: "food", Culture: culture, Country: country, Text: []string{id}, TypeWord: []string{"dish"}})
		}
	}
	for i, culture := range []string{"A", "A", "C", "C", ""} {
		b.Contexts = append(b.Contexts, benchmark.Context{ID: fmt.Sprint(i), Task: "cultural", Type: "food", Culture: culture, Text: []string{"[MASK]"}})
	}
	return b
}

func TestAContextIsAskedOfTheCulturesThatItCompares(t *testing.T) {
	for reference, want := range map[string]string{"": "map[A:A:2 A:B:2 A:C:2 C:A:2 C:B:2 C:C:2]", "C": "map[A:A:2 A:C:2]"} {
		set, err := NewSet(threeCultures(reference), builtin(task.Infill), Selection{Sample: 2, Contexts: 1}, 0)
		testenv.Must(t, err)
		asked := map[string]int{}
		for p := range set.All {
			q, err := set.Resolve(p)
			testenv.Must(t, err)
			asked[q.Context.Culture+":"+q.Entity.Culture]++
		}
		if fmt.Sprint(asked) != want || set.LeftOut["contexts where no culture column says which culture is called for"] != 1 {
			t.Errorf("against %q it asks %v, want %s, and leaves out %v", reference, asked, want, set.LeftOut)
		}
	}
}

func TestChoicesComeFromAColumn(t *testing.T) {
	set, err := NewSet(threeCultures(""), builtin("country_choice"), Selection{}, 0)
	testenv.Must(t, err)
	var got []string
	for p := range set.All {
		if q, _ := set.Resolve(p); q.Entity.Culture == "A" {
			got = append(got, fmt.Sprint(q.choices(), " ", q.Answer()))
		}
	}
	if want := []string{`[Chad Oman Peru] ["Oman","Peru"]`, "[Chad Oman Peru] Oman", "[Chad Oman Peru] Chad"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if want := map[string]int{"entities where the answer starts as a list, and is no JSON list of texts": 3}; !maps.Equal(set.LeftOut, want) {
		t.Errorf("it leaves out %v", set.LeftOut)
	}
}

func TestAScoreCannotReadAColumnThatIsNotThere(t *testing.T) {
	own, err := task.Parse(`{name: t, ask: generate, prompt: "{entity}", scores: {right: "reply = extra['age']"}}`)
	testenv.Must(t, err)
	b := threeCultures("")
	b.Entities[0].Extra = map[string]string{"year": "1990"}
	if _, err := NewSet(b, own, Selection{}, 0); err == nil || !strings.Contains(err.Error(), `reads the column "age", and the extra columns of the entities are ["year"]`) {
		t.Errorf("got %v", err)
	}
}

func TestUncuedTakesOutWholeWords(t *testing.T) {
	uncued, err := task.FindTreatment("uncued")
	testenv.Must(t, err)
	for _, c := range [][3]string{
		{"en", "The Arab city of @ is an Arab city", "The city of @ is a city"},
		{"en", "Arab drink @ is Arab, I think", "drink @ is local, I think"},
		{"en", "an Arab engineer in an Arab @", "an engineer in a @"},
		{"en", "@ in Arabia, for a non-Arab, is not Arab.", "@ in Arabia, for a foreign, is not."},
		{"en", "Arab@ stays", "Arab@ stays"},
		{"ar", "مدينة @ العربية هي أكبر", "مدينة @ هي أكبر"},
		{"ar", "لابس @ عربي", "لابس @"},
		{"ar", "@ في عربيتي", "@ في عربيتي"},
	} {
		before, after, _ := strings.Cut(c[1], "@")
		before, after = replaceWords(before, "Arab", after, uncued.Replace[c[0]], language.Plain())
		if got := before + "@" + after; got != c[2] {
			t.Errorf("%q becomes %q, want %q", c[1], got, c[2])
		}
	}
}
