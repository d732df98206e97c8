package table

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"caravan/internal/testenv"
)

func summary(path string) string {
	t, err := Read(path, "name", "kind")
	if err != nil {
		return strings.TrimPrefix(err.Error(), path)
	}
	var rows []string
	for _, row := range t.Rows {
		rows = append(rows, row.Get("name")+"/"+row.Get("kind"))
	}
	return strings.Join(rows, " ")
}

func TestDelimited(t *testing.T) {
	const clean = "NA/a,b 007/"
	for content, want := range map[string]string{
		"name,kind\nNA,\"a,b\"\n007,\n":                                    clean,
		"\uFEFFname;kind\r\nNA;a,b\r\n007\r\n;\r\n":                        clean,
		"Kind\t NAME \ra,b\tNA\r\t007":                                     clean,
		"sep=;\nMy table\n\nname;kind;;\n;;\nNA;a,b;;\n007;\n":             clean,
		"name, kind\n\u200fNA\u00a0, \"a,b\"\n007\n":                       clean,
		"name\tkind\nsay \"hi\"\tx\n":                                      `say "hi"/x`,
		"name,type\nx,y\n":                                                 `, row 1: the column "kind" is missing`,
		"name,kind,Name\n":                                                 `, row 1: two columns are named "name"`,
		"name,kind\nx,y\n\nx,y,z\n":                                        `, row 4: 3 cells under a header of 2`,
		"name,kind\n\"x,y\nz,w\n":                                          `: record on line 2`,
		"name,kind\na\"b,c\nd,\"e\nf,g\n":                                  `: row 3: a quote opens a cell`,
		"name,kind\nx,y\nCaf\xe9,z\n":                                      `: row 3 is not UTF-8`,
		"\xff\xfen\x00a\x00m\x00e\x00,\x00k\x00i\x00n\x00d\x00\n\x00x\x00": "x/",
		"name,kind\nx,y\x00\n":                                             ": row 2 is not UTF-8 text, since it has a NUL byte",
		"":                                                                 " is empty",
	} {
		if got := summary(testenv.Write(t, t.TempDir(), "t.csv", content)); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Data")
	testenv.Must(t, err)
	for i, row := range [][]any{{"A title"}, {}, {"Name", "Kind"}, {"None", "<b>"}, {7, "O'Brien"}, {nil, "formula"}, {"short"}} {
		testenv.Must(t, book.SetSheetRow("Data", fmt.Sprint("A", i+1), &row))
	}
	zeros, err := book.NewStyle(&excelize.Style{CustomNumFmt: new("000")})
	testenv.Must(t, err)
	testenv.Must(t, book.SetCellStyle("Data", "A5", "A5", zeros))
	testenv.Must(t, book.SetCellStyle("Data", "A8", "B17", zeros))
	testenv.Must(t, book.SetCellValue("Data", "A6", "=1+1"))
	path := filepath.Join(t.TempDir(), "t.xlsx")
	testenv.Must(t, book.SaveAs(path))
	if got, want := summary(path), "None/<b> 007/O'Brien =1+1/formula short/"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	testenv.Must(t, book.SetSheetRow("Sheet1", "A1", &[]any{"name", "kind"}))
	testenv.Must(t, book.SaveAs(path))
	if got := summary(path); !strings.Contains(got, `both sheet "Sheet1" and sheet "Data"`) {
		t.Errorf("two sheets: %s", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("title\nname;kind\n\"a\";b\n")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string) {
		table, err := Read(testenv.Write(t, dir, "t.csv", content), "name", "kind")
		if err == nil && table.Require("name", "kind") != nil {
			t.Errorf("a table without its columns: %q", table.Columns)
		}
	})
}

func TestASpaceInAHeaderIsAnUnderscore(t *testing.T) {
	read, err := Read(testenv.Write(t, t.TempDir(), "t.csv", "type,Type Word\nfood,dish\n"), "type", "type_word")
	testenv.Must(t, err)
	if got := read.Rows[0].Get("type_word"); got != "dish" {
		t.Errorf("got %q", got)
	}
}
