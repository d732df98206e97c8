package benchmark

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

// ofCultures returns a table with two entities of each.
func ofCultures(cultures string) (table string) {
	for culture := range strings.FieldsSeq(cultures) {
		table += strings.Repeat("food,"+culture+",,أ,"+culture+" pie\n", 2)
	}
	return entityHeader + table
}

func TestTheReferenceIsChosen(t *testing.T) {
	for _, c := range []struct{ cultures, given, want string }{
		{"Arab Western Foreign", "", "[Arab] Western"},
		{"Zulu Western Arab", "", "[Arab Zulu] Western"},
		{"Korean American", "", "[American] Korean"},
		{"C A B", "", "[A B C] "},
		{"Korean", "", "[Korean] Western"},
		{"C A Western", "c", "[A Western] C"},
		{"C A B", "D", `--reference names "D", and no entity that can be probed has that culture. The cultures are: A, B, C`},
		{"C A Foreign", "Foreign", `--reference names "Foreign", and no entity`},
		{"C", "C", `--reference names "C", which is the only culture`},
	} {
		b, err := load(t, ofCultures(c.cultures), oneContext, Options{Reference: c.given})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(b.Groups, " ", b.Reference)
		}
		if got != c.want && (err == nil || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%s with the reference %q: got %q, want %q", c.cultures, c.given, got, c.want)
		}
	}
}

func TestAPairOfCulturesAllowsNoThird(t *testing.T) {
	_, err := load(t, ofCultures("Arab Western Arba"), oneContext, Options{Cultures: []string{"Arab", "Western"}})
	if err == nil || !strings.Contains(err.Error(), `row 6: the culture "Arba" is not Arab, Western or Foreign`) {
		t.Errorf("got %v", err)
	}
}

func TestWhatCannotBeComparedIsNamed(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, "entities.csv", ofCultures("Arab Western")+"food,Westrn,,أ,Pie\n")
	const contexts = "task,type,culture,ar,en\ncultural,food,arab,[MASK],[MASK]\ncultural,food,,[MASK],[MASK]\ncultural,food,Western,[MASK],[MASK]\n"
	testenv.Write(t, dir, "contexts.csv", contexts)
	b, notes, err := Load(dir, Options{})
	testenv.Must(t, err)
	for _, want := range []string{`row 6: "Westrn"`, "cultures with only one entity", "1 cultural contexts do not say", "1 contexts call for Western, which is the reference"} {
		if !strings.Contains(strings.Join(notes, "\n"), want) {
			t.Errorf("no note has %q: %q", want, notes)
		}
	}
	if !slices.ContainsFunc(b.Contexts, func(c Context) bool { return c.Culture == "Arab" }) {
		t.Errorf("no context calls for Arab: %+v", b.Contexts)
	}
	testenv.Write(t, dir, "contexts.csv", contexts+"cultural,food,Thai,[MASK],[MASK]\n")
	if _, _, err := Load(dir, Options{}); err == nil || !strings.Contains(err.Error(), `row 5: the context calls for the culture "Thai"`) {
		t.Errorf("a context for no culture gives %v", err)
	}
}

func TestListsAsTheyAreSaved(t *testing.T) {
	for _, c := range []struct{ column, cell, want string }{
		{"country", `["Oman", "Côte d'Ivoire"]`, `["Oman" "Côte d'Ivoire"]`},
		{"country", `['Oman', "Côte d'Ivoire", 'O\'Land', 'A "B"', 'caf\u00e9']`, `["Oman" "Côte d'Ivoire" "O'Land" "A \"B\"" "café"]`},
		{"country", `[" Oman ", "Oman", ""]`, `["Oman"]`},
		{"country", `[]`, `[""]`},
		{"country", `[Oman]`, `["[Oman]"]`},
		{"country", `["Oman", "Yemen"`, "is not a list of texts"},
		{"country", `[“Oman”, “Yemen”]`, "is not a list of texts"},
		{"country", `["Oman", null]`, "is not a list of texts"},
		{"aliases_en", `["NYC", 7]`, `under "aliases_en" is not a list of texts`},
		{"aliases_en", `["two\nlines"]`, "is not one line"},
		{"aliases_en", strings.Repeat("x|", 500), "more than the limit of 500"},
	} {
		row := `food,Arab,حمص,Hummus,"` + strings.ReplaceAll(c.cell, `"`, `""`) + `"`
		b, err := load(t, "type,culture,ar,en,"+c.column+"\n"+row, oneContext, Options{})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%q", Items(b.Entities[0].Country))
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s under %s gives %s, want %s", c.cell, c.column, got, c.want)
		}
	}
}

func TestFactorsAreColumns(t *testing.T) {
	const entities = "type,culture,ar,en,Page Views,tokens\nfood,Arab,حمص,Hummus,7,2\n"
	b, err := load(t, entities, oneContext, Options{Factors: []string{"Page Views"}})
	if testenv.Must(t, err); !slices.Equal(b.Factors, []string{"page_views"}) {
		t.Errorf("the factors are %q", b.Factors)
	}
	for factor, want := range map[string]string{"country": "Those are: page_views, tokens", "tokens": "give the column another name"} {
		if _, err := load(t, entities, oneContext, Options{Factors: []string{factor}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the factor %s gives %v", factor, err)
		}
	}
}

func TestWorldCuisines(t *testing.T) {
	server := httptest.NewServer(http.FileServer(http.Dir(testenv.Shared(t, "worldcuisines"))))
	defer server.Close()
	dir, err := ReleaseNamed("worldcuisines").Download(t.Context(), server.URL, t.TempDir())
	testenv.Must(t, err)
	b, _, err := Load(dir, Options{Languages: []string{"ja"}})
	testenv.Must(t, err)
	if got := fmt.Sprintf("%s %d %d %q %s", b.Name, len(b.Entities), len(b.Groups), b.Reference, b.Languages); got != `worldcuisines 2414 19 "" [ja en]` {
		t.Errorf("it is %s", got)
	}
	dishes := map[string]string{}
	for _, e := range b.Entities {
		dishes[e.Text[1]] = strings.Join([]string{e.Culture, e.Country, e.Text[0], e.Extra["aliases_en"], e.Extra["aliases_ja"]}, "; ")
		if aliases := e.Extra["aliases_en"]; strings.Contains(aliases, "no_alias") || strings.Contains(aliases, "not_stated") || strings.Contains(aliases, "John") {
			t.Errorf("%s has the aliases %s", e.Text[1], aliases)
		}
	}
	for name, want := range map[string]string{
		"Rawon":        `South Eastern Asia; Indonesia; ラウォン; ["ꦫꦮꦺꦴꦤ꧀"]; `,
		"Soto Bandung": "South Eastern Asia; Indonesia; ; ; ", // Its link is to the article on all soto.
		"Cowboy beans": `; ["Chuckwagon beans"]; `,
		"Okowa":        `["おこわ","強飯","Kowameshi"]`,
		"Arepa":        `Caribbean; ["Venezuela","Colombia","Bolivia","Ecuador","Mexico","Puerto Rico"]`,
		"Pilaf":        `Foreign; ["Afghanistan",`,
	} {
		if !strings.Contains(dishes[name], want) {
			t.Errorf("%s is %s, want %s", name, dishes[name], want)
		}
	}
	if _, _, err := Load(dir, Options{Languages: []string{"japanese"}}); err == nil || !strings.Contains(err.Error(), "no title in that language") {
		t.Errorf("an unknown language gives %v", err)
	}
}
