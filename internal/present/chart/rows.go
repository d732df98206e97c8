package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// MaxRows is the most that a panel shows. Those in the middle are left out.
const MaxRows = 40

// leftOut stands in the place of the rows that are not shown.
const leftOut = "…"

// byValue returns the points' categories by their mean values, the highest first.
func byValue(points []Point) []string {
	sums, counts := map[string]float64{}, map[string]float64{}
	for _, p := range points {
		if !math.IsNaN(p.Value) {
			sums[p.Category], counts[p.Category] = sums[p.Category]+p.Value, counts[p.Category]+1
		}
	}
	names := distinct(points, func(p Point) string { return p.Category })
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(sums[b]/counts[b], sums[a]/counts[a]) })
	return names
}

// LeavesOutRows reports whether some panel has more than MaxRows.
func (c Chart) LeavesOutRows() bool {
	return c.Rows && slices.ContainsFunc(c.panels(), func(p *panel) bool { return len(byValue(p.points)) > MaxRows })
}

// rowPlot draws a panel with a row for each category, from the top down. It returns how tall that is.
func (l *layout) rowPlot(panel *panel, low, high float64) (*plot.Plot, vg.Length) {
	names := byValue(panel.points)
	if len(names) > MaxRows {
		names = slices.Concat(names[:MaxRows/2], []string{leftOut}, names[len(names)-MaxRows/2:])
	}
	slices.Reverse(names)
	p, room := l.titledPlot(panel, l.Y, "")
	var ticks plot.ConstantTicks
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: fit(name, p.Y.Tick.Label, room*0.42)})
	}
	p.Y.Tick.Marker, p.X.Tick.Marker = ticks, plot.TickerFunc(roundTicks)
	p.Y.Tick.Color, p.Y.Tick.Length = color.Transparent, 4 // The marks would run into the names.
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 210}, color.Gray{Y: 238}
	p.Add(grid)
	if !math.IsNaN(l.Line) {
		p.Add(upright(l.Line))
	}
	l.addPoints(p, panel, names)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = low, high, -0.6, float64(len(names))-0.4

	inRow := float64(len(panel.points)) / float64(len(byValue(panel.points)))
	rowHeight := vg.Length(min(max(10, 5*inRow+3), 420/float64(len(names))))
	return p, rowHeight*vg.Length(len(names)) + vg.Length(4+min(1, len(panel.flags)))*lineHeight
}

// upright is a plot.Plotter of a dashed line at a value of the X axis.
type upright float64

func (u upright) Plot(c draw.Canvas, p *plot.Plot) {
	x, _ := p.Transforms(&c)
	c.StrokeLine2(draw.LineStyle{Color: textGrey, Width: 1, Dashes: []vg.Length{3, 2}}, x(float64(u)), c.Min.Y, x(float64(u)), c.Max.Y)
}
