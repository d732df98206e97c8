package chart

import (
	"bytes"
	"slices"

	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Drawing is a chart as SVG. Its text is text, in the reader's fonts.
type Drawing struct {
	SVG           []byte
	Width, Height float64
	Spots         []Spot
}

// Spot is where a point was drawn, from the top left.
type Spot struct {
	Point
	X, Y float64
}

// Draw draws a chart that has at least one panel.
func (c Chart) Draw(width vg.Length) (Drawing, error) {
	l := c.layout(width)
	height := l.height(l.rows())
	canvas := vgsvg.New(width, height)
	l.draw(draw.New(canvas), l.rows(), l.plots)
	for i := range l.spots {
		l.spots[i].Y = height.Points() - l.spots[i].Y
	}
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	// Arial and Helvetica have the same widths. A quote is escaped in text, so this matches only styles.
	svg := bytes.ReplaceAll(out.Bytes(), []byte(`style="font-family:Liberation Sans;`), []byte(`style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`))
	return Drawing{svg, width.Points(), height.Points(), l.spots}, err
}

// These fit the columns of ACL's, IEEE's and ACM's styles, and leave room for a caption.
const paperColumn, paperHeight vg.Length = 216, 470

// Document is a chart as PDF, with as many pages as it takes.
type Document struct {
	PDF     []byte
	Pages   int
	Lacking []rune // Letters that no font on this machine has.
}

// PDF draws a chart that has at least one panel, at the width of a paper's column.
func (c Chart) PDF() (Document, error) {
	const scale = paperColumn / paper
	l := c.layout(paper)
	most := max(1, int((paperHeight/scale-l.legendHeight())/(l.panelHeight+lineHeight)))
	pages := (l.rows() + most - 1) / most
	rows := (l.rows() + pages - 1) / pages
	canvas := &pdfCanvas{Canvas: vgpdf.New(paperColumn, l.height(rows)*scale)}
	for i, plots := range slices.Collect(slices.Chunk(l.plots, rows)) {
		if i > 0 {
			canvas.NextPage()
		}
		canvas.Push()
		canvas.Scale(float64(scale), float64(scale))
		l.draw(draw.NewCanvas(canvas, paper, l.height(rows)), rows, plots)
		canvas.Pop()
	}
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	slices.Sort(canvas.lacking)
	return Document{out.Bytes(), pages, slices.Compact(canvas.lacking)}, err
}

type pdfCanvas struct {
	*vgpdf.Canvas
	lacking []rune
}

// FillString encodes the text, as vgpdf embeds its fonts for Windows-1252 but writes the bytes that it is given. Other text is drawn as outlines.
func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	if encoded, err := charmap.Windows1252.NewEncoder().String(text); err == nil {
		c.Canvas.FillString(face, at, encoded)
		return
	}
	line := shape(text, face.Font.Size)
	c.lacking = append(c.lacking, line.lacking...)
	c.Push()
	defer c.Pop()
	c.Translate(at)
	for _, outline := range line.glyphs {
		c.Fill(outline)
	}
}
