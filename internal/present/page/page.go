// Package page holds the parts that the report and the site make their HTML of.
package page

import (
	_ "embed" // For the templates and the style.
	"encoding/base64"
	"fmt"
	"html/template"

	"caravan/internal/present/analysis"
	"caravan/internal/present/chart"
)

var (
	//go:embed blocks.html
	blocks string
	// Style is the style sheet.
	//go:embed style.css
	Style string
	// Script sorts tables.
	//go:embed sort.js
	Script string
)

// Template parses a page that can use the templates "block" and "cell".
func Template(text string) *template.Template {
	return template.Must(template.Must(template.New("").Parse(blocks)).Parse(text))
}

// Block is a part of a page. What it lacks is left out.
type Block struct {
	ID, Title, Note string
	Sentences       []string
	Items           []Cell
	Figure          []Drawing
	Table           *Table
	Fold            string // If set, the table opens from a line with this text.
	Searchable      bool
	Commands        []string
	SQL             string
	Links           []Part
	Terms           []analysis.Term // Of its table.
	Inside          *Block          // It opens from a line that has InsideTitle.
	InsideTitle     string
}

// Part is a run of text.
type Part struct {
	Text, Class string
	Href        template.URL
	Label       string // Of a tagger's span.
	Download    string // The file's name.
}

// Cell is parts that have one direction.
type Cell struct {
	Parts            []Part
	Class, Lang, Dir string
	Done, Of         uint64 // For a bar.
}

// Text returns a cell of plain text.
func Text(text string) Cell { return Cell{Parts: []Part{{Text: text}}} }

// Drawing is a figure at one width. As an image, it can run no script, whatever a label holds.
type Drawing struct {
	Class, Alt    string
	Image         template.URL
	Width, Height float64
	Spots         []Spot
}

// Spot is a link over a point.
type Spot struct {
	X, Y  float64
	Title string
	Href  template.URL
}

// DataURL holds a file.
func DataURL(mediaType string, content []byte) template.URL {
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content))
}

// Figure draws a section for wide screens and for narrow ones. link gives a row's address, or "".
func Figure(sec *analysis.Section, link func(analysis.Row) template.URL) (figure []Drawing, err error) {
	if !sec.HasFigure() {
		return nil, nil
	}
	for _, class := range []string{"wide", "narrow"} {
		width := chart.Page
		if class == "narrow" {
			width = chart.Phone
		}
		drawn, err := sec.Chart.Draw(width)
		if err != nil {
			return nil, err
		}
		d := Drawing{Class: class, Alt: sec.Title + ". The table has its numbers.", Image: DataURL("image/svg+xml", drawn.SVG), Width: drawn.Width, Height: drawn.Height}
		for _, spot := range drawn.Spots {
			if href := link(sec.Result.Rows[spot.Row]); href != "" {
				title := fmt.Sprintf("%s, %s, %s: %s", spot.Panel, spot.Series, spot.Category, analysis.Points(spot.Value))
				d.Spots = append(d.Spots, Spot{spot.X, spot.Y, title, href})
			}
		}
		figure = append(figure, d)
	}
	return figure, nil
}
