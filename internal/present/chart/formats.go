package chart

import (
	"bytes"

	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// SVG draws a chart that has at least one panel. Its text is text, in the reader's fonts.
func (c Chart) SVG() ([]byte, error) {
	l := c.layout()
	canvas := vgsvg.New(width, l.height())
	l.draw(canvas)
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	// Arial and Helvetica have the same widths. A quote is escaped in text, so this matches only styles.
	return bytes.ReplaceAll(out.Bytes(), []byte(`style="font-family:Liberation Sans;`), []byte(`style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`)), err
}

// PDF draws a chart that has at least one panel. Its font has Western European letters only; lossy says that another became "?".
func (c Chart) PDF() (document []byte, lossy bool, err error) {
	l := c.layout()
	canvas := &pdfCanvas{Canvas: vgpdf.New(width, l.height())}
	l.draw(canvas)
	var out bytes.Buffer
	_, err = canvas.WriteTo(&out)
	return out.Bytes(), canvas.lossy, err
}

type pdfCanvas struct {
	*vgpdf.Canvas
	lossy bool
}

// FillString encodes the text, as vgpdf embeds its fonts for Windows-1252 but writes the bytes that it is given.
func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	var encoded []byte
	for _, r := range text {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok {
			b, c.lossy = '?', true
		}
		encoded = append(encoded, b)
	}
	c.Canvas.FillString(face, at, string(encoded))
}
