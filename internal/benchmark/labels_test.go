package benchmark

import (
	"fmt"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

func TestLookAlikesGiveTheCleanBenchmark(t *testing.T) {
	const rows = "locations,Arab,Oman,نزوى,Nizwa\n%s,%s,%s,أبو ظبي,%s\nlocations,Western,Italy,روما,Rome\n"
	const context = "qa,%s,زرت [MASK],I%ssaw [MASK]\n"
	clean, err := load(t, entityHeader+fmt.Sprintf(rows, "locations", "Arab", "The Emirates", "Abu Dhabi"), contextHeader+fmt.Sprintf(context, "locations", " "), Options{})
	testenv.Must(t, err)
	for _, c := range [][6]string{
		{"locations.", "Arab", "The Emirates", "Abu Dhabi", "locations", " "},
		{"ｌｏｃａｔｉｏｎｓ", "Arab", "The Emirates", "Abu Dhabi", "Locations:", " "},
		{"locations", "Ａｒａｂ.", "The Emirates", "Abu Dhabi", "locations", " "},
		{"loca\u00adtions", "Arab\u200b", "The\u00a0Emirates", "Abu\u00a0Dhabi\u200b", "locations\u2060", "\u202f"},
	} {
		b, err := load(t, entityHeader+fmt.Sprintf(rows, c[0], c[1], c[2], c[3]), contextHeader+fmt.Sprintf(context, c[4], c[5]), Options{})
		if err != nil || b.Version != clean.Version {
			t.Errorf("%q: got %+v, %v", c, b, err)
		}
	}
}

func TestLoadAndLintListWhatIsInDoubt(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, "entities.xlsx", testenv.Workbook(t, testenv.SheetData("type,cul\u200bture,country,ar,en",
		"food,Arab,Oman,حمص,#N/A", "food.,Arab,oman.,فول,Ful\u00a0Medames", "foods,Western,Italy,بيتزا,Pizza’s\u0090", "#N/A,#N/A")))
	testenv.Write(t, dir, "contexts.csv", oneContext+"qa,food,في [MASK],A cafe\u0301 has [MASK]\n")
	b, notes, err := Load(dir, Options{})
	testenv.Must(t, err)
	flaws, err := Lint(dir, Options{})
	testenv.Must(t, err)
	if len(b.Entities) != 3 || strings.Contains(fmt.Sprint(b.Entities), "#N/A") {
		t.Errorf("%+v", b.Entities)
	}
	for _, want := range []string{`row 2: "#N/A" under "en"`, `row 5: "#N/A" under "type"`, `row 3: "food." as "food"`, `["food" "foods"]`, `["Oman" "oman."]`, `row 4: "Pizza’s\u0090"`} {
		if !strings.Contains(fmt.Sprint(notes), want) || !strings.Contains(fmt.Sprint(flaws), want) {
			t.Errorf("%s is missing from %q or %q", want, notes, flaws)
		}
	}
	for _, want := range []string{`row 1: "cul\u200bture"`, `row 3: "Ful\u00a0Medames" under "en"`, "contexts with decomposed accents"} {
		if !strings.Contains(fmt.Sprint(flaws), want) {
			t.Errorf("%s is missing from %q", want, flaws)
		}
	}
}

// Stored counts and prompt sets belong to a version, so reading the same release must always give this one.
func TestCamel2KeepsItsVersion(t *testing.T) {
	testenv.Slow(t)
	b, _, err := Load(testenv.Shared(t, "camel2"), Options{})
	testenv.Must(t, err)
	if b.Version != "c29558e6d58bb5e2" {
		t.Errorf("got %s", b.Version)
	}
}
