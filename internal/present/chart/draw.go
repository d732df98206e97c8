package chart

import (
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The widths of a figure, in points. A paper's is drawn a little wider and scaled down, so that its smallest text has 7.
const (
	Page  vg.Length = 720
	Phone vg.Length = 330
	paper vg.Length = paperColumn * 8 / 7
)

const (
	lineHeight vg.Length = 14
	slant                = math.Pi / 5
)

func lettering(size vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: anyScript{plot.DefaultTextHandler}}
}

// fit makes a name one line of at most the given width, by cutting out its middle: models' names differ at both ends.
func fit(name string, style text.Style, room vg.Length) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r) {
			return ' '
		}
		return r
	}, name))
	name = string(runes)
	for keep := min(len(runes), 200) - 1; keep > 2 && style.Width(name) > room; keep-- {
		name = string(runes[:keep/3]) + "…" + string(runes[len(runes)-keep+keep/3:])
	}
	return name
}

// layout is a chart's panels, ready to be drawn on any canvas.
type layout struct {
	Chart
	width      vg.Length
	spots      []Spot // Filled as it is drawn.
	series     []string
	plots      []*plot.Plot
	columns    int
	heights    []vg.Length // Of the plots.
	legend     []legendEntry
	legendRows int
}

type legendEntry struct {
	name string
	mark draw.GlyphStyle
	x    vg.Length
	row  int
}

func (c Chart) layout(width vg.Length) *layout {
	panels := c.panels()
	panels = panels[:min(len(panels), MaxPanels)]
	var shown []Point
	for _, p := range panels {
		shown = append(shown, p.points...)
	}
	l := &layout{Chart: c, width: width, series: distinct(shown, func(p Point) string { return p.Series }), columns: min(2, len(panels))}
	if c.Wide || width < Page {
		l.columns = 1
	}
	low, high := 0., 0.
	for _, point := range shown {
		for _, y := range []float64{point.Value, point.Low, point.High} {
			if !math.IsNaN(y) {
				low, high = min(low, y), max(high, y)
			}
		}
	}
	if c.Percent {
		high = 100
	} else { // So that no interval seems to run off the plot.
		margin := (high - low) / 25
		low, high = max(low-margin, 2*low), high+margin
	}
	high = max(high, low+1)
	for _, p := range panels {
		var drawn *plot.Plot
		var height vg.Length
		switch {
		case c.Rows:
			drawn, height = l.rowPlot(p, low, high)
		case c.Wide:
			drawn, height = l.plot(p, c.Categories(p.points), low, high)
		default: // The categories are shared, so that panels can be compared.
			drawn, height = l.plot(p, c.Categories(shown), low, high)
		}
		l.plots, l.heights = append(l.plots, drawn), append(l.heights, height)
	}
	l.placeLegend(slices.ContainsFunc(shown, func(p Point) bool { return p.Thin }))
	return l
}

// titledPlot returns an empty plot with its titles, and the width that there is for text in it.
func (l *layout) titledPlot(panel *panel, x, y string) (p *plot.Plot, room vg.Length) {
	p, room = plot.New(), l.width/vg.Length(l.columns)-45
	p.TextHandler, p.Title.TextStyle.Handler = lettering(0).Handler, lettering(0).Handler
	p.Title.TextStyle.Font, p.Title.Padding = lettering(10).Font, 6
	if p.Title.TextStyle.Width(panel.title) > room {
		p.Title.TextStyle.Font.Size = 8
	}
	if p.Title.Text = fit(panel.title, p.Title.TextStyle, room); len(panel.flags) > 0 {
		p.Title.Text += "\n" + fit("("+strings.Join(panel.flags, "; ")+")", p.Title.TextStyle, room)
	}
	for axis, title := range map[*plot.Axis]string{&p.X: x, &p.Y: y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = lettering(9).Font, lettering(8).Font
		axis.Label.TextStyle.Handler, axis.Tick.Label.Handler = p.TextHandler, p.TextHandler
		axis.Label.Text = fit(title, axis.Label.TextStyle, room)
	}
	return p, room
}

// plot draws a panel with its categories along the X axis. It returns how tall that is.
func (l *layout) plot(panel *panel, names []string, low, high float64) (*plot.Plot, vg.Length) {
	p, room := l.titledPlot(panel, l.X, l.Y)
	height := lineHeight + max(min(165, 75+l.width/5), p.Y.Label.TextStyle.Width(p.Y.Label.Text)+10)
	each := room / vg.Length(len(names))
	p.X.Tick.Label.Font.Size = max(4, min(8, each))
	var ticks plot.ConstantTicks
	var widest vg.Length
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: fit(name, p.X.Tick.Label, 140)})
		widest = max(widest, p.X.Tick.Label.Width(ticks[i].Label))
	}
	p.X.Tick.Marker = ticks
	if label := &p.X.Tick.Label; widest+4 > each {
		if label.Rotation, label.XAlign, label.YAlign = slant, draw.XRight, draw.YTop; each < 16 || (l.width < Page && widest > 70) {
			label.Rotation, label.YAlign = math.Pi/2, draw.YCenter
		}
		height += widest * vg.Length(math.Sin(label.Rotation))
	}
	p.Y.Tick.Marker = plot.TickerFunc(roundTicks)
	if l.Columns { // Counts differ too much between panels to share an axis.
		high = slices.MaxFunc(panel.points, func(a, b Point) int { return int(a.Value - b.Value) }).Value
	}
	if l.Bars != "" {
		p.Title.Padding += 8
		l.addBars(p, panel, names)
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 210}
	p.Add(grid)
	if !math.IsNaN(l.Line) {
		line := plotter.NewFunction(func(float64) float64 { return l.Line })
		line.Samples, line.Dashes, line.Color = 2, []vg.Length{3, 2}, textGrey
		p.Add(line)
	}
	l.addPoints(p, panel, names)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = -0.5, float64(len(names))-0.5, low, high
	return p, height
}

// roundTicks steps by 1, 2, 2.5 or 5 times a power of ten, so that zero is always one of them.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/5)))
	for _, factor := range []float64{1, 2, 2.5, 5, 10} {
		if (high-low)/(step*factor) <= 5.5 {
			step *= factor
			break
		}
	}
	for i := math.Ceil(low / step); i*step <= high; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: humanize.Commaf(math.Round(i*step*1e6)/1e6 + 0)})
	}
	return ticks
}

// addBars scales the bars to the panel's tallest, and writes their sizes above them.
func (l *layout) addBars(p *plot.Plot, panel *panel, names []string) {
	sizes := make([]float64, len(names))
	for _, point := range panel.points {
		if i := slices.Index(names, point.Category); point.Bar > sizes[i] {
			sizes[i] = point.Bar
		}
	}
	for i, size := range sizes {
		if size > 0 {
			p.Add(column{float64(i), 0.85, 100 * size / slices.Max(sizes), barGrey}, caption{float64(i), strconv.Itoa(int(math.Round(size)))})
		}
	}
}

// addPoints sets a category's points side by side.
func (l *layout) addPoints(p *plot.Plot, panel *panel, names []string) {
	for i, name := range names {
		points := slices.DeleteFunc(slices.Clone(panel.points), func(point Point) bool { return point.Category != name })
		slices.SortStableFunc(points, func(a, b Point) int { return slices.Index(l.series, a.Series) - slices.Index(l.series, b.Series) })
		step := min(0.25, 0.8/float64(len(points)))
		for j, point := range points {
			x, series := float64(i)+step*(float64(j)-float64(len(points)-1)/2), slices.Index(l.series, point.Series)
			switch {
			case l.Columns:
				p.Add(column{x, step * 0.9, point.Value, glyph(series, false).Color})
			case l.Rows: // The first series is at the top.
				p.Add(estimate{point, 2*float64(i) - x, series, true, &l.spots})
			default:
				if l.Baselines != "" && !math.IsNaN(point.Baseline) {
					p.Add(baseline{x, 0.9 / float64(len(points)), point.Baseline})
				}
				p.Add(estimate{point, x, series, false, &l.spots})
			}
		}
	}
}

func (l *layout) placeLegend(hasThin bool) {
	for i, name := range l.series {
		mark := glyph(i, false)
		if l.Columns {
			mark.Shape = draw.BoxGlyph{}
		}
		if name != "" {
			l.legend = append(l.legend, legendEntry{name: name, mark: mark})
		}
	}
	if hasThin {
		l.legend = append(l.legend, legendEntry{name: "hollow: too few spellings", mark: draw.GlyphStyle{Color: textGrey, Radius: 3, Shape: draw.RingGlyph{}}})
	}
	if l.Baselines != "" {
		l.legend = append(l.legend, legendEntry{name: l.Baselines, mark: draw.GlyphStyle{Color: textGrey, Radius: 6, Shape: dashGlyph{}}})
	}
	if l.Bars != "" {
		l.legend = append(l.legend, legendEntry{name: l.Bars, mark: draw.GlyphStyle{Color: barGrey, Radius: 5, Shape: draw.BoxGlyph{}}})
	}
	x := l.width
	for i := range l.legend {
		entry := &l.legend[i]
		entry.name = fit(entry.name, lettering(9), min(Page/2, l.width-30))
		size := lettering(9).Width(entry.name) + 28
		if x+size > l.width {
			x, l.legendRows = 12, l.legendRows+1
		}
		entry.x, entry.row, x = x, l.legendRows, x+size
	}
}

// tier is the panels that stand side by side.
type tier struct {
	plots  []*plot.Plot
	height vg.Length // With the space under it.
}

// tiers gives those with rows the height that they need. Others all get one height, so that their scales are alike.
func (l *layout) tiers() (tiers []tier) {
	for first := 0; first < len(l.plots); first += l.columns {
		end, height := min(first+l.columns, len(l.plots)), slices.Max(l.heights)
		if l.Rows {
			height = slices.Max(l.heights[first:end])
		}
		tiers = append(tiers, tier{l.plots[first:end], height + lineHeight})
	}
	return tiers
}

func (l *layout) legendHeight() vg.Length { return vg.Length(l.legendRows)*lineHeight + 10 }

func (l *layout) height(tiers []tier) vg.Length {
	height := l.legendHeight()
	for _, t := range tiers {
		height += t.height
	}
	return height
}

// draw draws the legend, and some of the panels.
func (l *layout) draw(c draw.Canvas, tiers []tier) {
	c.SetColor(color.White)
	c.Fill(c.Path())
	style := lettering(9)
	style.YAlign = draw.YCenter
	for _, entry := range l.legend {
		at := vg.Point{X: entry.x, Y: c.Max.Y - vg.Length(entry.row)*lineHeight + 4}
		c.DrawGlyphNoClip(entry.mark, at)
		c.FillText(style, at.Add(vg.Point{X: 8, Y: 1}), entry.name)
	}
	tiles, top := draw.Tiles{Rows: 1, Cols: l.columns, PadX: 16, PadLeft: 4, PadRight: 8, PadBottom: lineHeight}, c.Max.Y-l.legendHeight()
	for _, t := range tiers {
		strip := c
		strip.Max.Y, strip.Min.Y, top = top, top-t.height, top-t.height
		for i, p := range t.plots {
			p.Draw(tiles.At(strip, i, 0))
		}
	}
}
