package benchmark

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"caravan/internal/testenv"
)

// filledRows counts the rows under the headers of the workbooks whose path matches, with no loader's help.
func filledRows(t *testing.T, dir, pattern string) (n int) {
	testenv.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".xlsx" || !regexp.MustCompile(pattern).MatchString(path) {
			return err
		}
		book, err := excelize.OpenFile(filepath.Join(dir, path))
		testenv.Must(t, err)
		defer book.Close()
		rows, err := book.GetRows(book.GetSheetName(0))
		n += len(slices.DeleteFunc(rows, func(row []string) bool { return strings.TrimSpace(strings.Join(row, "")) == "" })) - 1
		return err
	}))
	return n
}

// leftOut returns the lines that list what a load left out.
func leftOut(notes []string) []string {
	for _, note := range notes {
		if strings.HasPrefix(note, "left out, since") {
			return strings.Split(note, "\n")[1:]
		}
	}
	return nil
}

func TestEveryRowOfCamelliaAndCamelIsStoredOrListed(t *testing.T) {
	testenv.Slow(t)
	camellia, camel := testenv.Shared(t, "camellia"), testenv.Shared(t, "camel")
	all, err := LoadAll(camellia, Options{})
	testenv.Must(t, err)
	var names []string
	masks := 0
	for _, b := range all {
		names = append(names, b.Name+" "+strings.Join(b.Languages, ","))
		sport := "football"
		if b.OnlyGroup() == "Indian" || b.OnlyGroup() == "Pakistani" {
			sport = "cricket"
		}
		want := filledRows(t, camellia, strings.TrimSuffix(strings.ToLower(b.OnlyGroup()), "i")+`|western/(`+sport+`|[^fc]|food)`)
		if got := len(b.Entities) + len(b.Contexts) + len(leftOut(b.Notes)); got != want {
			t.Errorf("%s accounts for %d rows of %d", b.Name, got, want)
		}
		masks += strings.Count(strings.Join(leftOut(b.Notes), ""), Mask)
	}
	want := "camellia-chinese zh,en; camellia-indian gu,hi,ml,mr,en; camellia-japanese ja,en; camellia-korean ko,en; camellia-pakistani ur,en; camellia-vietnamese vi,en"
	if got := strings.Join(names, "; "); got != want || masks != 38 {
		t.Errorf("%s, with %d rows that lack exactly one mask", got, masks)
	}

	b, notes, err := Load(camel, Options{})
	testenv.Must(t, err)
	contexts := map[string]int{}
	for _, c := range b.Contexts {
		contexts[c.Task]++
	}
	left := leftOut(notes)
	if len(b.Entities)+len(b.Contexts)+len(left) != filledRows(t, camel, "") || len(left) != 1 || !strings.Contains(left[0], "the culture is empty") ||
		contexts["cultural"] != 250 || contexts["neutral"] != 378 || !slices.Equal(b.Languages, []string{"ar"}) {
		t.Errorf("%d entities in %q, %v, and left out: %q", len(b.Entities), b.Languages, contexts, left)
	}
}

func TestNoSurpriseInCamel2sCausalContextsStopsALoad(t *testing.T) {
	const header = "Entity Type,Arabic Context,English Context\n"
	for _, c := range []struct {
		table  string
		causal int
		listed string
	}{
		{"Entity,Prompt,English Prompt\nFood,أكلت [MASK],I ate [MASK]\n", 1, ""},
		{header + "Food,أكلت [MASK],I ate [MASK]\nFood,أكلت,I ate [MASK]\n", 1, "row 3: the context under \"arabic context\" has no [MASK]"},
		{"Kind,Text\nFood,[MASK]\n", 0, "a whole table"},
		{"\xff\x00\x01", 0, "a whole table"},
	} {
		dir := t.TempDir()
		testenv.Write(t, dir, "entities/food.csv", "Arabic Entity,English Entity,Culture\nحمص,Hummus,Arab\n")
		testenv.Write(t, dir, "qa-contexts/qa-contexts-food.csv", "Arabic Context,English Context\n[MASK],[MASK]\n")
		testenv.Write(t, dir, "cultural-contexts/camelco-contexts-masked-lm.csv", header+"Food,[MASK],[MASK]\n")
		testenv.Write(t, dir, "cultural-contexts/camelco-contexts-causal-lm.csv", c.table)
		b, notes, err := Load(dir, Options{})
		testenv.Must(t, err)
		if listed := strings.Join(leftOut(notes), ""); len(b.Contexts) != 2+c.causal || !strings.Contains(listed, c.listed) || (listed == "") != (c.listed == "") {
			t.Errorf("%q: %d contexts, and %q", c.table, len(b.Contexts), notes)
		}
	}
}

func TestSkipBadRows(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, "entities.csv", oneEntity+"food,,,x,y\nfood,Western,,بيتزا,Pizza\n")
	testenv.Write(t, dir, "contexts.csv", oneContext+"qa,food,أكلت,I ate [MASK]\n")
	b, notes, err := Load(dir, Options{SkipBadRows: true})
	testenv.Must(t, err)
	left := leftOut(notes)
	if len(b.Entities) != 2 || len(b.Contexts) != 1 || len(left) != 2 ||
		!strings.HasSuffix(left[0], "entities.csv, row 3: the culture is empty") || !strings.Contains(left[1], "contexts.csv, row 3") {
		t.Errorf("%+v, %q", b, notes)
	}
}
