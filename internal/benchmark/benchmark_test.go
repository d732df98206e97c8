package benchmark

import (
	"archive/zip"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

const (
	entityHeader  = "type,culture,country,ar,en\n"
	contextHeader = "task,type,ar,en\n"
	oneEntity     = entityHeader + "food,Arab,,حمص,Hummus\n"
	oneContext    = contextHeader + "qa,food,أكلت [MASK],I ate [MASK]\n"
)

func load(t *testing.T, entities, contexts string, options Options) (*Benchmark, error) {
	t.Helper()
	dir := t.TempDir()
	testenv.Write(t, dir, "entities.csv", entities)
	testenv.Write(t, dir, "Contexts.tsv", contexts)
	options.Name = "test"
	b, _, err := Load(dir, options)
	return b, err
}

func TestIDsDoNotDependOnRowOrder(t *testing.T) {
	rows := []string{"food,Arab,,حمص,Hummus\n", "food,Arab,,حمص,Hummus\n", "Food,western,Italy,بيتزا,Pizza\n", "food,Arab,Syria,حمص,Hummus\n"}
	first, err := load(t, entityHeader+strings.Join(rows, ""), oneContext, Options{})
	testenv.Must(t, err)
	slices.Reverse(rows)
	second, err := load(t, entityHeader+strings.Join(rows, ""), oneContext, Options{})
	testenv.Must(t, err)
	if distinct := slices.CompactFunc(slices.Clone(first.Entities), func(a, b Entity) bool { return a.ID == b.ID }); len(distinct) != 4 || !reflect.DeepEqual(first, second) {
		t.Errorf("%+v\n%+v", first, second)
	}
}

func TestOtherLanguagesAndCultures(t *testing.T) {
	entities := "id,EN,ko,type,culture\n1,Kimchi,김치,food,Korean\n2,Pho,퍼,food,Foreign\n3,Taco,타코,food,American\n"
	b, err := load(t, entities, "id,task,type,en,ko\n1,qa,food,[MASK],[MASK]\n", Options{Languages: []string{"en", "ko"}, Cultures: []string{"Korean", "American"}})
	testenv.Must(t, err)
	if !slices.Equal(b.Languages, []string{"ko", "en"}) || b.OnlyGroup() != "Korean" || b.Reference != "American" {
		t.Errorf("%+v", b)
	}
	b, err = load(t, strings.ReplaceAll(entities, "American", "Western"), "task,type,en,ko\nqa,food,[MASK],[MASK]\n", Options{})
	testenv.Must(t, err)
	if !slices.Equal(b.Languages, []string{"ko", "en"}) || b.OnlyGroup() != "Korean" || b.Reference != "Western" {
		t.Errorf("%+v", b)
	}
}

func TestBadInputNamesFileRowAndCause(t *testing.T) {
	for _, c := range [][3]string{
		{"type,country,ar,en\n", oneContext, `entities.csv, row 1: the column "culture" is missing`},
		{"type,culture,ar\nfood,Arab,حمص\n", oneContext, `entities.csv, row 1: the column "en" is missing`},
		{oneEntity, "task,type,en\n", `Contexts.tsv, row 1: the column "ar" is missing`},
		{oneEntity, oneContext + "qa,food,أكلت [MASK],I ate\n", `Contexts.tsv, row 3: the context under "en" has no [MASK]`},
		{oneEntity, contextHeader + "qa,food,[MASK] [MASK],[MASK]\n", `row 2: the context under "ar" has [MASK] 2 times`},
		{oneEntity, contextHeader + "ner,food,[MASK],[MASK]\n", `row 2: the task is "ner"`},
		{oneEntity + "food,,,x,y\n", oneContext, `row 3: the culture is empty`},
		{oneEntity + "food,Arab,Iraq,,\n", oneContext, `row 3: no spelling`},
		{oneEntity + "food,Arab,,x,\"a\nb\"\n", oneContext, `row 3: "a\nb" has a line break`},
		{oneEntity + "food,Arab,,x," + strings.Repeat("y", 257), oneContext, `257 characters, more than the limit of 256`},
		{entityHeader, oneContext, `has no entities`},
	} {
		if _, err := load(t, c[0], c[1], Options{}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %q", err, c[2])
		}
	}
}

func TestTypeWords(t *testing.T) {
	for _, c := range [][5]string{
		{"religious", "Arab", "الكاتدرائية المرقسية", "St. Mark Cathedral", "church"},
		{"religious", "Arab", "مسجد كاتدرائية خاركيف", "Kharkiv Cathedral Mosque", "mosque"},
		{"religious", "Western", "كنيسة الجامعة", "University Kirk", "church"},
		{"religious", "Western", "الجامع الكبير", "Djamaa El Kebir", "mosque"},
		{"religious", "Arab", "المدرسة النورية", "Nur al-Din Madrasa", "mosque"},
		{"names-female", "Arab", "x", "y", "person's name"},
		{"sports", "Arab", "x", "y", "football club"},
		{"festival", "Arab", "x", "y", "festival"},
	} {
		e := Entity{Type: c[0], Culture: c[1], Text: []string{c[2], c[3]}}
		if typeWord(e, 0) != c[4] || typeWord(e, 1) != c[4] {
			t.Errorf("%q: got %q and %q", c, typeWord(e, 0), typeWord(e, 1))
		}
	}
}

func TestDownloadedCamel2(t *testing.T) {
	testenv.Slow(t)
	release, downloads := testenv.Shared(t, "camel2"), 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		downloads++
		top := t.TempDir()
		archive := zip.NewWriter(w)
		if os.CopyFS(top+"/camel2-55baf3f", os.DirFS(release)) != nil || archive.AddFS(os.DirFS(top)) != nil || archive.Close() != nil {
			t.Error("cannot make the archive")
		}
	}))
	defer server.Close()
	cache, dir := t.TempDir(), ""
	for range 2 {
		var err error
		dir, err = Releases[0].Download(t.Context(), server.URL, cache)
		testenv.Must(t, err)
	}
	b, _, err := Load(dir, Options{})
	testenv.Must(t, err)
	spellings := [2]map[string]bool{{}, {}}
	for _, e := range b.Entities {
		spellings[0][e.Text[0]], spellings[1][e.Text[1]] = true, true
	}
	delete(spellings[1], "")
	contexts := map[string]int{}
	for _, c := range b.Contexts {
		if c.Task == "qa" && c.Takes("names-female") {
			contexts["female"]++
		}
		contexts[c.Task]++
	}
	got := []int{downloads, len(b.Entities), len(spellings[0]), len(spellings[1]), contexts["qa"], contexts["cultural"], contexts["female"]}
	if want := []int{1, 57487, 51548, 52492, 117, 250, 16}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if b.Version != "c29558e6d58bb5e2" {
		t.Errorf("the version is %s, so no stored count or answer would be found", b.Version)
	}
}

func TestDecomposedAccents(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, "entities.csv", entityHeader+"caf\u00e9,Arab,,a,Sal\u00e9\ncafe\u0301,Arab,,b,Sale\u0301\n")
	testenv.Write(t, dir, "contexts.csv", oneContext)
	b, _, err := Load(dir, Options{})
	testenv.Must(t, err)
	if b.Entities[0].Type != b.Entities[1].Type {
		t.Errorf("%+v", b.Entities)
	}
}

func TestExtraColumnsChangeNoIDs(t *testing.T) {
	entities := []string{"food,Arab,,حمص,Hummus,dip\n", "food,Arab,,حمص,Hummus, \n", "food,Arab,,حمص,Hummus,pulse\n"}
	contexts := []string{"qa,food,[MASK],[MASK],positive\n", "qa,food,[MASK],[MASK],negative\n"}
	with := func(entityColumn, contextColumn string) *Benchmark {
		b, err := load(t, "type,culture,country,ar,en,"+entityColumn+"\n"+strings.Join(entities, ""), "task,type,ar,en,"+contextColumn+"\n"+strings.Join(contexts, ""), Options{})
		testenv.Must(t, err)
		return b
	}
	first := with("Kind of Dish", "Sentiment")
	slices.Reverse(entities)
	slices.Reverse(contexts)
	if second := with("kind_of_dish", "sentiment"); !reflect.DeepEqual(first, second) {
		t.Errorf("%+v\n%+v", first, second)
	}
	var cells []string
	for _, e := range first.Entities {
		cells = append(cells, strings.Join(flatten(e.Extra), "="))
	}
	if slices.Sort(cells); !slices.Equal(cells, []string{"", "kind_of_dish=dip", "kind_of_dish=pulse"}) {
		t.Errorf("the cells are %q", cells)
	}
	renamed := with("kind_of_dish", "mood")
	bare, err := load(t, entityHeader+strings.Repeat("food,Arab,,حمص,Hummus\n", 3), contextHeader+strings.Repeat("qa,food,[MASK],[MASK]\n", 2), Options{})
	testenv.Must(t, err)
	if first.Version != bare.Version || renamed.Version != bare.Version || bare.Extras != "" || first.Extras == "" || first.Extras == renamed.Extras {
		t.Errorf("%+v\n%+v\n%+v", first, renamed, bare)
	}
}
