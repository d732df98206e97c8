package chart

import (
	"bytes"
	"cmp"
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
	height := l.height(l.tiers())
	canvas := vgsvg.New(width, height)
	l.draw(draw.New(canvas), l.tiers())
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
	tiers := l.tiers()
	tallest := slices.MaxFunc(tiers, func(a, b tier) int { return cmp.Compare(a.height, b.height) }).height
	most := max(1, int((paperHeight/scale-l.legendHeight())/tallest))
	pages := (len(tiers) + most - 1) / most
	perPage := (len(tiers) + pages - 1) / pages
	height := l.legendHeight() + vg.Length(perPage)*tallest
	canvas := &pdfCanvas{Canvas: vgpdf.New(paperColumn, height*scale)}
	for i, some := range slices.Collect(slices.Chunk(tiers, perPage)) {
		if i > 0 {
			canvas.NextPage()
		}
		canvas.Push()
		canvas.Scale(float64(scale), float64(scale))
		l.draw(draw.NewCanvas(canvas, paper, height), some)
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
