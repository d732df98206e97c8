package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// palette is Okabe and Ito's, which colour-blind readers can tell apart, less its yellow.
var palette = []color.Color{
	color.RGBA{0, 114, 178, 255}, color.RGBA{213, 94, 0, 255}, color.RGBA{0, 158, 115, 255}, color.RGBA{204, 121, 167, 255},
	color.RGBA{230, 159, 0, 255}, color.RGBA{86, 180, 233, 255}, color.Black,
}

// shapes is filled and hollow. It shares no factor with the palette's length, so 21 series all differ.
var shapes = [][2]draw.GlyphDrawer{
	{draw.CircleGlyph{}, draw.RingGlyph{}}, {draw.BoxGlyph{}, draw.SquareGlyph{}}, {draw.PyramidGlyph{}, draw.TriangleGlyph{}},
}

var barGrey, textGrey = color.Gray{Y: 225}, color.Gray{Y: 95}

func glyph(series int, hollow bool) draw.GlyphStyle {
	style := draw.GlyphStyle{Color: palette[series%len(palette)], Radius: 3, Shape: shapes[series%len(shapes)][0]}
	if hollow {
		style.Shape = shapes[series%len(shapes)][1]
	}
	return style
}

// column is a plot.Plotter of a rectangle from the bottom of the panel, in the units of its axes.
type column struct {
	x, width, top float64
	fill          color.Color
}

func (b column) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	left, right := x(b.x-b.width/2), x(b.x+b.width/2)
	c.FillPolygon(b.fill, []vg.Point{{X: left, Y: c.Min.Y}, {X: right, Y: c.Min.Y}, {X: right, Y: y(b.top)}, {X: left, Y: y(b.top)}})
}

// baseline is a plot.Plotter of a short level line, in the units of its axes.
type baseline struct{ x, width, y float64 }

var dashed = draw.LineStyle{Color: textGrey, Width: 1, Dashes: []vg.Length{3, 2}}

func (b baseline) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	c.StrokeLine2(dashed, x(b.x-b.width/2), y(b.y), x(b.x+b.width/2), y(b.y))
}

// dashGlyph stands for a baseline in the legend.
type dashGlyph struct{}

func (dashGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	c.StrokeLine2(dashed, at.X-style.Radius, at.Y, at.X+style.Radius, at.Y)
}

// estimate is a plot.Plotter of a point on its interval. The point hides the line, so that a hollow one looks it.
type estimate struct {
	Point
	place  float64 // Among the categories.
	series int
	isRow  bool
	spots  *[]Spot
}

func (e estimate) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	pointAt := func(value float64) vg.Point {
		if e.isRow {
			return vg.Point{X: x(value), Y: y(e.place)}
		}
		return vg.Point{X: x(e.place), Y: y(value)}
	}
	style, at := glyph(e.series, e.Thin), pointAt(e.Value)
	*e.spots = append(*e.spots, Spot{e.Point, at.X.Points(), at.Y.Points()})
	if !math.IsNaN(e.Low + e.High) {
		line := draw.LineStyle{Color: style.Color, Width: 1.2}
		if e.Thin {
			line.Width = 0.5
		}
		c.StrokeLines(line, []vg.Point{pointAt(e.Low), pointAt(e.High)})
	}
	blank := glyph(e.series, false)
	blank.Color = color.White
	c.DrawGlyphNoClip(blank, at)
	c.DrawGlyphNoClip(style, at)
}

// caption is a plot.Plotter of small text over a category, just above the panel.
type caption struct {
	x    float64
	text string
}

func (t caption) Plot(c draw.Canvas, p *plot.Plot) {
	x, _ := p.Transforms(&c)
	style := lettering(7)
	style.Color, style.XAlign = textGrey, draw.XCenter
	c.FillText(style, vg.Point{X: x(t.x), Y: c.Max.Y + 4}, t.text)
}
