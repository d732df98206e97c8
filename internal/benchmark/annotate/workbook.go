package annotate

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/xuri/excelize/v2"
)

const (
	sheet         = "Sheet1"
	maxCandidates = 500_000
	excerptLength = 300
	textFormat    = 49 // Excel's "@", under which what is typed stays text too.
)

type sheetRow struct {
	candidate
	label label
	votes []string // What each annotator said, for the adjudicator.
}

// writeWorkbook writes every cell as text, so that none is run as a formula or turned into a date.
func (r *round) writeWorkbook(name string, rows []sheetRow, voters []string) error {
	book := excelize.NewFile()
	defer book.Close()
	header := slices.Concat([]string{"id", "type"}, r.Languages, []string{"culture", "gender", "note"})
	for _, voter := range voters {
		header = append(header, voter+" says")
	}
	header = append(header, "country", "url", "excerpt")
	text, textErr := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	bold, boldErr := book.NewStyle(&excelize.Style{NumFmt: textFormat, Font: &excelize.Font{Bold: true}})
	last, err := excelize.ColumnNumberToName(len(header))
	err = errors.Join(err, textErr, boldErr,
		book.SetColStyle(sheet, "A:"+last, text), book.SetColWidth(sheet, "A", last, 22),
		book.SetSheetRow(sheet, "A1", &header), book.SetRowStyle(sheet, 1, 1, bold),
		book.SetPanes(sheet, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		dropDown(book, len(r.Languages)+3, len(rows), r.choices()), dropDown(book, len(r.Languages)+4, len(rows), genders))
	for i, row := range rows {
		excerpt, _, _ := strings.Cut(cmp.Or(row.Article...), "\n")
		cells := slices.Concat(
			[]string{row.ID, row.Type}, row.label.spell(row.candidate), []string{row.label.culture, row.label.gender, row.label.note},
			row.votes, []string{row.Country, row.URL, fmt.Sprintf("%.*s", excerptLength, excerpt)})
		err = cmp.Or(err, book.SetSheetRow(sheet, fmt.Sprint("A", i+2), &cells))
	}
	if err != nil {
		return err
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(r.dir, name+".xlsx"), content.Bytes(), 0o644)
}

func dropDown(book *excelize.File, number, rows int, choices []string) error {
	column, err := excelize.ColumnNumberToName(number)
	list := excelize.NewDataValidation(true)
	list.SetSqref(fmt.Sprintf("%s2:%[1]s%d", column, rows+1))
	list.SetError(excelize.DataValidationErrorStyleStop, "Not a label", "Choose from the list.")
	return errors.Join(err, list.SetDropList(choices), book.AddDataValidation(sheet, list))
}
