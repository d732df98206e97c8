package table

import (
	"errors"
	"fmt"

	"github.com/xuri/excelize/v2"
)

const maxUnzippedBytes = 1 << 30

// readWorkbook reads each sheet as it is displayed, so 007 keeps its zeros.
func readWorkbook(path string) ([]grid, error) {
	book, err := excelize.OpenFile(path, excelize.Options{UnzipSizeLimit: maxUnzippedBytes, UnzipXMLSizeLimit: maxUnzippedBytes})
	if err != nil {
		return nil, fmt.Errorf("cannot be read as an xlsx workbook: %w", err)
	}
	defer book.Close()
	var grids []grid
	for _, sheet := range book.GetSheetList() {
		rows, err := book.GetRows(sheet)
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", sheet, err)
		}
		g := grid{name: fmt.Sprintf("sheet %q", sheet)}
		for y, cells := range rows {
			if err := restoreFormulas(book, sheet, y, cells); err != nil {
				return nil, fmt.Errorf("sheet %q, row %d: %w", sheet, y+1, err)
			}
			g.add(y+1, cells)
		}
		grids = append(grids, g)
	}
	if len(grids) == 0 {
		return nil, errors.New("the workbook has no sheet")
	}
	return grids, nil
}

// restoreFormulas puts back text such as "=1+1", which scripts save as a formula
// that was never calculated and would otherwise read as an empty cell.
func restoreFormulas(book *excelize.File, sheet string, y int, cells []string) error {
	for x, cell := range cells {
		if cell != "" {
			continue
		}
		name, err := excelize.CoordinatesToCellName(x+1, y+1)
		if err != nil {
			return err
		}
		formula, err := book.GetCellFormula(sheet, name)
		if err != nil {
			return err
		}
		// A formula that was calculated and gave "" has the string type.
		if kind, _ := book.GetCellType(sheet, name); formula != "" && kind != excelize.CellTypeFormula {
			cells[x] = "=" + formula
		}
	}
	return nil
}
