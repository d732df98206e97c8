package annotate

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"caravan/internal/benchmark/table"
	"caravan/internal/testenv"
)

const candidates = `type,country,ar,en,article_ar
food,Syria,كبة,Kibbeh,كبة طبق
food,Syria,=1+1,007,
food,Syria,طاه,Chef,
names,Syria,نور,,
names,Syria,ليلى,Layla,
food,Syria,كبة,Kibbeh,كبة طبق
`

// edit sets cells of a workbook, given as pairs of a cell's name and its text.
func edit(t *testing.T, dir, name string, pairs ...string) {
	book, err := excelize.OpenFile(filepath.Join(dir, name+".xlsx"))
	testenv.Must(t, err)
	for i := 0; i < len(pairs); i += 2 {
		testenv.Must(t, book.SetCellStr(sheet, pairs[i], pairs[i+1]))
	}
	testenv.Must(t, book.Save())
}

func started(t *testing.T) (dir string, again func() error) {
	dir = filepath.Join(t.TempDir(), "labels")
	path := testenv.Write(t, t.TempDir(), "candidates.csv", candidates)
	again = func() error {
		return Start([]string{path}, Options{Languages: []string{"ar", "en"}, Cultures: []string{"Arab", "Western"}, Annotators: []string{"a", "b"}, Out: dir}, io.Discard)
	}
	testenv.Must(t, again())
	return dir, again
}

func wants(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %v, want %q", got, want)
	}
}

func TestWorkbooksHoldTextAndNoLabel(t *testing.T) {
	dir, again := started(t)
	wants(t, again(), "may hold labels")
	book, err := excelize.OpenFile(filepath.Join(dir, "a.xlsx"))
	testenv.Must(t, err)
	rows, _ := book.GetRows(sheet)
	formula, _ := book.GetCellFormula(sheet, "C3")
	lists, _ := book.GetDataValidations(sheet)
	wants(t, fmt.Sprintf("%d %q %q", len(rows), rows[2][1:6], formula), `6 ["food" "=1+1" "007" "" ""] ""`)
	wants(t, lists[0].Sqref+lists[0].Formula1, `E2:E6"Arab,Western,Foreign,Not culture-specific,Not an entity"`)
}

func TestARound(t *testing.T) {
	dir, _ := started(t)
	out := MergeOptions{Out: filepath.Join(t.TempDir(), "entities.csv")}
	compare := func() string {
		var summary strings.Builder
		testenv.Must(t, Compare(dir, &summary))
		return summary.String()
	}
	wants(t, Merge(dir, out, io.Discard), "5 are not yet labelled")
	edit(t, dir, "a", "E2", "Arab", "E3", "Western", "E4", notAnEntity, "E5", "Arab", "F5", "both", "D5", "Nour", "E6", "Arab", "F6", "female")
	edit(t, dir, "b", "E2", " arab ", "E3", "Foreign", "E4", notAnEntity, "E5", "Arab", "F5", "both", "E6", "Arab")
	wants(t, compare(), "3 agreed, 0 adjudicated, 1 in dispute, 1 not yet")
	edit(t, dir, disagreements, "E2", "Western", "G2", "we talked")
	edit(t, dir, "b", "F6", "male")
	wants(t, compare(), "3 agreed, 1 adjudicated, 1 in dispute, 0 not yet")
	wants(t, Merge(dir, out, io.Discard), "1 candidates are in dispute")
	settled, err := table.Read(filepath.Join(dir, "disagreements.xlsx"), "id")
	testenv.Must(t, err)
	wants(t, settled.Rows[0].Cells("culture", "note", "a says", "b says"), "[Western we talked Western Foreign]")
	edit(t, dir, disagreements, "E3", "Arab", "F3", "female")

	out.Include = []string{testenv.Write(t, t.TempDir(), "places.csv", "type,culture,ar,en\nlocations,Arab,صور,Tyre\n")}
	testenv.Must(t, Merge(dir, out, io.Discard))
	merged, err := table.Read(out.Out, "type")
	testenv.Must(t, err)
	var rows [][]string
	for _, row := range merged.Rows {
		rows = append(rows, row.Cells("type", "culture", "ar", "en", "article_ar"))
	}
	wants(t, rows, "[[food Arab كبة Kibbeh كبة طبق] [food Western =1+1 007 ] [names-female Arab نور Nour ] [names-male Arab نور Nour ] [names-female Arab ليلى Layla ] [locations Arab صور Tyre ]]")
}

func TestDamagedWorkbooksAreRefused(t *testing.T) {
	for want, cells := range map[string][]string{
		`row 2: the culture is "Arabic"`:  {"E2", "Arabic"},
		`row 2: the id "7"`:               {"A2", "7"},
		"one column sorted alone":         {"C2", "طاه", "C4", "كبة"},
		`the column "culture" is missing`: {"E1", "label"},
	} {
		dir, _ := started(t)
		edit(t, dir, "b", cells...)
		wants(t, Compare(dir, io.Discard), want)
	}
	dir, _ := started(t)
	testenv.Must(t, os.Remove(filepath.Join(dir, "b.xlsx")))
	wants(t, Compare(dir, io.Discard), "has no b.xlsx")
}

func TestARoundWhoseFileHasHiddenCharactersIsStillRead(t *testing.T) {
	c := candidate{ID: "c1", Type: "food", Text: []string{"ورق\u00a0عنب", "Vine\u00a0leaves\u200b"}}
	r := &round{Languages: []string{"ar", "en"}, Cultures: []string{"Arab", "Western"}, Candidates: []candidate{c}, dir: t.TempDir()}
	testenv.Must(t, r.writeWorkbook("a", []sheetRow{{candidate: c, label: label{culture: "Arab"}}}, nil))
	if read, err := r.readLabels("a"); read["c1"].String() != "Arab" {
		t.Errorf("got %+v, %v", read, err)
	}
}

func TestARoundInOneLanguageAndInThree(t *testing.T) {
	path := testenv.Write(t, t.TempDir(), "candidates.csv", "type,ko,ja,en\nfood,김치,キムチ,\n")
	start := func(languages ...string) string {
		dir := filepath.Join(t.TempDir(), "labels")
		testenv.Must(t, Start([]string{path}, Options{Languages: languages, Cultures: []string{"Korean", "Western"}, Annotators: []string{"a", "b"}, Out: dir}, io.Discard))
		return dir
	}
	merged := func(dir string) []string {
		out := MergeOptions{Out: filepath.Join(t.TempDir(), "entities.csv")}
		testenv.Must(t, Merge(dir, out, io.Discard))
		read, err := table.Read(out.Out, "type")
		testenv.Must(t, err)
		return read.Rows[0].Cells("culture", "ko", "ja", "en")
	}
	dir := start("ko")
	edit(t, dir, "a", "D2", "Korean")
	edit(t, dir, "b", "D2", "Korean")
	wants(t, merged(dir), "[Korean 김치  ]")

	dir = start("ko", "ja", "en")
	edit(t, dir, "a", "D2", "きむち", "E2", "Kimchi", "F2", "Korean")
	edit(t, dir, "b", "E2", "Gimchi", "F2", "Korean")
	testenv.Must(t, Compare(dir, io.Discard))
	edit(t, dir, disagreements, "F2", "Korean")
	wants(t, Merge(dir, MergeOptions{Out: path}, io.Discard), "1 candidates are in dispute")
	edit(t, dir, disagreements, "E2", "Kimchi")
	wants(t, merged(dir), "[Korean 김치 きむち Kimchi]")
}
