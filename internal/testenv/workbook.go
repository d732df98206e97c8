package testenv

import (
	"archive/zip"
	"fmt"
	"html"
	"strings"
	"testing"
)

// Workbook returns an xlsx file with this XML in its one worksheet, and these shared strings.
// It can hold what a library will not write, such as error values.
func Workbook(t testing.TB, worksheet string, shared ...string) string {
	t.Helper()
	const (
		main  = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
		kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
		links = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="one" Type="` + kinds + `/%s" Target="%s"/></Relationships>`
	)
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"_rels/.rels":                fmt.Sprintf(links, "officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": fmt.Sprintf(links, "worksheet", "worksheets/sheet1.xml"),
		"xl/workbook.xml":            `<workbook ` + main + ` xmlns:r="` + kinds + `"><sheets><sheet name="Data" sheetId="1" r:id="one"/></sheets></workbook>`,
		"xl/worksheets/sheet1.xml":   `<worksheet ` + main + `>` + worksheet + `</worksheet>`,
		"xl/sharedStrings.xml":       `<sst ` + main + `><si><t>` + strings.Join(shared, `</t></si><si><t>`) + `</t></si></sst>`,
	} {
		part, err := archive.Create(name)
		Must(t, err)
		_, err = part.Write([]byte(content))
		Must(t, err)
	}
	Must(t, archive.Close())
	return file.String()
}

// SheetData returns a worksheet's rows from lines of cells between commas. A cell that starts with # is an
// error value, and one that starts with < is XML.
func SheetData(lines ...string) string {
	var data strings.Builder
	for y, line := range lines {
		fmt.Fprintf(&data, `<row r="%d">`, y+1)
		for x, text := range strings.Split(line, ",") {
			switch {
			case strings.HasPrefix(text, "<"):
				data.WriteString(text)
			case strings.HasPrefix(text, "#"):
				fmt.Fprintf(&data, `<c r="%c%d" t="e"><f>NA()</f><v>%s</v></c>`, 'A'+x, y+1, text)
			case text != "":
				fmt.Fprintf(&data, `<c r="%c%d" t="inlineStr"><is><t>%s</t></is></c>`, 'A'+x, y+1, html.EscapeString(text))
			}
		}
		data.WriteString("</row>")
	}
	return "<sheetData>" + data.String() + "</sheetData>"
}
