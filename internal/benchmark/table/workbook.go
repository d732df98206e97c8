package table

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"

	"caravan/internal/base/packing"
)

// A workbook may hold so much XML, and show so much text. Real ones unzip to some tens of times their size.
const (
	maxUnzippedBytes  = 1 << 30
	freeUnzippedBytes = 32 << 20
	maxUnzippedRatio  = 200
)

type workbook struct {
	*excelize.File
	limit, shown int
}

// readWorkbook reads each sheet as it is displayed, so 007 keeps its zeros.
func readWorkbook(_ string, content []byte) ([]grid, error) {
	if err := packing.Pointer(content); err != nil {
		return nil, err
	}
	limit := min(maxUnzippedBytes, freeUnzippedBytes+maxUnzippedRatio*len(content))
	file, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: int64(limit), UnzipXMLSizeLimit: int64(limit)})
	if err != nil {
		return nil, fmt.Errorf("cannot be read as an xlsx workbook: %w", err)
	}
	defer file.Close()
	book := &workbook{File: file, limit: limit}
	parts, err := book.sheetParts()
	if err != nil {
		return nil, fmt.Errorf("cannot be read as an xlsx workbook: %w", err)
	}
	var grids []grid
	for _, sheet := range book.WorkBook.Sheets.Sheet {
		g, err := book.readSheet(sheet.Name, parts[sheet.ID])
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", sheet.Name, err)
		}
		grids = append(grids, g)
	}
	if len(grids) == 0 {
		return nil, errors.New("the workbook has no sheet")
	}
	return grids, nil
}

func (b *workbook) decoder(part string) *xml.Decoder {
	stored, _ := b.Pkg.Load(part)
	content, _ := stored.([]byte)
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = b.CharsetReader
	return decoder
}

// link is a relationship of one part of the archive to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// links returns those of a part, or with "" of the archive. Their targets are from the archive's top.
func (b *workbook) links(part string) ([]link, error) {
	var list struct {
		Links []link `xml:"Relationship"`
	}
	dir, name := path.Split(part)
	err := b.decoder(dir + "_rels/" + name + ".rels").Decode(&list)
	for i, l := range list.Links {
		target := strings.ReplaceAll(l.Target, `\`, "/")
		if !path.IsAbs(target) {
			target = dir + target
		}
		list.Links[i].Target = strings.TrimPrefix(path.Clean(target), "/")
	}
	return list.Links, err
}

// sheetParts returns where in the archive each sheet is, by its id.
func (b *workbook) sheetParts() (map[string]string, error) {
	top, err := b.links("")
	for _, document := range top {
		if path.Base(document.Type) == "officeDocument" {
			links, err := b.links(document.Target)
			parts := map[string]string{}
			for _, l := range links {
				parts[l.ID] = l.Target
			}
			return parts, err
		}
	}
	return nil, errors.Join(errors.New("the archive has no workbook"), err)
}

// readSheet has excelize only display the cells. Its own readers pad each row up to its last
// cell, hide which cells are errors, and stop in silence where a sheet is damaged.
func (b *workbook) readSheet(name, part string) (grid, error) {
	s, err := scanSheet(b.decoder(part))
	if err != nil {
		return grid{}, err
	}
	b.Pkg.Store(part, s.column.Bytes())
	values, err := b.Rows(name)
	if err != nil {
		return grid{}, err
	}
	defer values.Close()
	b.Pkg.Delete(part) // So that a thousand sheets cannot name one part, and have it read as often.
	g := grid{name: fmt.Sprintf("sheet %q", name), isSheet: true, merged: s.merged}
	for _, c := range s.cells {
		values.Next()
		shown, err := values.Columns()
		if err != nil {
			return g, err
		}
		if len(shown) > 0 {
			c.text = shown[0]
		}
		if b.shown += len(c.text); b.shown > b.limit {
			return g, fmt.Errorf("the cells show more text than the limit of %d MiB for a workbook of this size", b.limit>>20)
		}
		g.add(c.row, c.cell)
	}
	return g, nil
}
