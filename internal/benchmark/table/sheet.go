package table

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// sheet is where a worksheet's cells are, and what is special about them.
type sheet struct {
	cells  []placedCell // Those with a value or a formula, in reading order.
	merged []area
	column bytes.Buffer // A worksheet with the same cells, one beneath the other.

	row, col int // Of the last cell, since the next need not say where it is.
}

type placedCell struct {
	cell
	row   int
	value string // Its XML, less its place.
}

func scanSheet(decoder *xml.Decoder) (*sheet, error) {
	s := &sheet{}
	for started := false; ; started = true {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && started {
			s.stack()
			return s, nil
		}
		if element, ok := token.(xml.StartElement); ok {
			err = s.take(decoder, element)
		}
		if err != nil {
			return nil, fmt.Errorf("it is damaged after row %d: %w", s.row, err)
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (s *sheet) take(decoder *xml.Decoder, element xml.StartElement) (err error) {
	switch element.Name.Local {
	case "row":
		s.col = 0
		s.row, err = strconv.Atoi(cmp.Or(attribute(element, "r"), strconv.Itoa(s.row+1)))
	case "c":
		err = s.takeCell(decoder, element)
	case "mergeCell":
		err = s.takeArea(attribute(element, "ref"))
	case "extLst", "AlternateContent": // Form controls have a "row" of their own.
		err = decoder.Skip()
	}
	return err
}

func (s *sheet) takeCell(decoder *xml.Decoder, element xml.StartElement) (err error) {
	var c struct {
		Style   int    `xml:"s,attr"`
		Type    string `xml:"t,attr"`
		Value   string `xml:"v"`
		Formula *struct {
			Text string `xml:",chardata"`
		} `xml:"f"`
		Inline *struct {
			XML string `xml:",innerxml"`
		} `xml:"is"`
	}
	if err := decoder.DecodeElement(&c, &element); err != nil {
		return err
	}
	s.col++
	if name := attribute(element, "r"); name != "" {
		if s.col, _, err = excelize.CellNameToCoordinates(name); err != nil {
			return err
		}
	}
	placed := placedCell{cell: cell{column: s.col}, row: s.row}
	switch {
	case c.Type == "e":
		placed.text, placed.flaw = c.Value, errorValue
	case c.Inline != nil:
		placed.value = fmt.Sprintf(`<c s="%d" t="inlineStr"><is>%s</is></c>`, c.Style, c.Inline.XML)
	case c.Value != "":
		placed.value = fmt.Sprintf(`<c s="%d" t="%s"><v>%s</v></c>`, c.Style, escaped(c.Type), escaped(c.Value))
	// A formula that a script wrote has no value until a spreadsheet saves it. One that was calculated and gave "" has the type "str".
	case c.Formula != nil && c.Type != "str":
		placed.text, placed.flaw = "="+c.Formula.Text, errorValue
	default:
		return nil
	}
	s.cells = append(s.cells, placed)
	return nil
}

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // A Builder cannot fail.
	return out.String()
}

func (s *sheet) takeArea(corners string) error {
	from, to, _ := strings.Cut(corners, ":")
	x1, y1, err1 := excelize.CellNameToCoordinates(from)
	x2, y2, err2 := excelize.CellNameToCoordinates(cmp.Or(to, from))
	s.merged = append(s.merged, area{min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)})
	return cmp.Or(err1, err2)
}

// stack puts the cells in order, and writes the column.
func (s *sheet) stack() {
	slices.SortStableFunc(s.cells, func(a, b placedCell) int { return cmp.Or(a.row-b.row, a.column-b.column) })
	s.column.WriteString("<worksheet><sheetData>")
	for i := range s.cells {
		s.column.WriteString("<row>" + s.cells[i].value + "</row>")
		s.cells[i].value = ""
	}
	s.column.WriteString("</sheetData></worksheet>")
}
