package table

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"caravan/internal/testenv"
)

func merging(areas ...string) string {
	return `<mergeCells><mergeCell ref="` + strings.Join(areas, `"/><mergeCell ref="`) + `"/></mergeCells>`
}

func TestSheetsAreReadAsShown(t *testing.T) {
	data := testenv.SheetData
	for _, c := range [][3]string{
		{"errors", data("name,kind", "a,#N/A", "#REF!,#BUSY!", "#DIV/0!,b"), "a/ /b"},
		{"merged down", data("name,kind", "a,x", "b", "c,hidden", "d") + merging("B2:B4"), "a/x b/x c/x d/"},
		{"merged across", data("id,name,kind", "1,a") + merging("B2:C2"), "a/a"},
		{"tall rows", data("name,kind", "a,x", "", "b,y") + merging("A2:A3", "B2:B3", "B4:B1048576"), "a/x b/y"},
		{"title, header and heading", data("Title", "name,kind,notes", "", "Towns", "a,x") + merging("A1:D1", "A2:A3", "C2:D2", "A4:D4"), "Towns/ a/x"},
		{"shifted row", data("name,kind", ",a,x"), `, row 2: "x" is just past the header's last column; move the row back, or name the column`},
		{"no places", `<sheetData><row><c t="str"><v>name</v></c><c t="str"><v>kind</v></c></row><row><c/><c><v>7</v></c></row></sheetData>`, "/7"},
		{"formulas", data("name,kind", `<c><f>1+1</f></c>,a`, `<c><f>1+1</f><v>2</v></c>,<c t="str"><f>""</f><v></v></c>`), "/a 2/"},
		{"damaged", strings.Replace(data("name,kind", "a,x", "b,y"), `<row r="3">`, `<row r="3"<`, 1), `: sheet "Data": it is damaged after row 2`},
	} {
		got := summary(testenv.Write(t, t.TempDir(), "t.xlsx", testenv.Workbook(t, c[1])))
		if before, _, _ := strings.Cut(got, ": XML"); before != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}

func TestASmallWorkbookTakesLittle(t *testing.T) {
	noted := []string{"name,kind"}
	for row := range 20 {
		noted = append(noted, fmt.Sprintf(`a,x,<c r="XFD%d" t="str"><v>note</v></c>`, row+2))
	}
	repeated := slices.Repeat([]string{`<c t="s"><v>0</v></c>`}, 3000)
	for _, c := range []struct {
		name, file, want string
		mib              uint64
	}{
		{"far notes", testenv.Workbook(t, testenv.SheetData(noted...)), strings.Repeat("a/x ", 19) + "a/x", 4},
		{"far row", testenv.Workbook(t, strings.Replace(testenv.SheetData("name,kind", "", "a,x"), `<row r="3">`, `<row r="1048576">`, 1)), "a/x", 4},
		{"all merged", testenv.Workbook(t, testenv.SheetData("name,kind", "a,x", "b")+merging("B2:XFD1048576")), "a/x b/x", 4},
		{"one long text", testenv.Workbook(t, testenv.SheetData(repeated...), strings.Repeat("x", 100_000)), "more text than the limit", 200},
		{"padding", testenv.Workbook(t, strings.Repeat(" ", 48<<20)), "limit", 4},
	} {
		path := testenv.Write(t, t.TempDir(), "t.xlsx", c.file)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := summary(path)
		runtime.ReadMemStats(&after)
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; !strings.Contains(got, c.want) || used > c.mib {
			t.Errorf("%s: %d MiB for %.100q", c.name, used, got)
		}
	}
}

func TestATableThatIsNotOneSaysWhatItIs(t *testing.T) {
	for _, c := range [][3]string{
		{"t.csv", testenv.LFSPointer, "Git LFS pointer"},
		{"t.xlsx", testenv.LFSPointer, "Git LFS pointer"},
		{"t.csv.gz", "name,kind\n", "its name says gzip"},
		{"t.tsv.xz", testenv.XZ(t, "name,kind\n"), "packed with xz"},
	} {
		if got := summary(testenv.Write(t, t.TempDir(), c[0], c[1])); !strings.Contains(got, c[2]) {
			t.Errorf("%s: got %q", c[0], got)
		}
	}
}

func TestHiddenCharactersAndExportedErrors(t *testing.T) {
	got := summary(testenv.Write(t, t.TempDir(), "t.csv", "na\u200bme,ｋｉｎｄ\nAbu\u00a0Dhabi,#N/A\n\u200b,\nNizwa\u200b,#1\n"))
	if want := "Abu Dhabi/ Nizwa/#1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
