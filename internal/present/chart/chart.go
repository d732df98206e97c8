// Package chart draws estimates and their intervals as a grid of panels, with gonum/plot.
package chart

import (
	"cmp"
	"math"
	"slices"
)

// Chart is a figure. Panels, series and categories appear in the order of their first Point, or else by Order.
type Chart struct {
	X, Y      string   // The axes' titles.
	Line      float64  // Where a dashed line marks "no effect"; NaN for none.
	Percent   bool     // The Y axis runs from 0 to 100.
	Columns   bool     // Values are exact counts, drawn as columns.
	Rows      bool     // The categories are rows, sorted by their values, which run along the X axis. Y is still the values' title.
	Wide      bool     // One panel a row, for many categories.
	Bars      string   // What the grey bars behind the points show, if there are any.
	Baselines string   // What the short dashed line at each point shows, if there are any.
	Bins      []string // In order. Each is on the axis, up to the last that has a point.
	Points    []Point
}

// Point is one estimate.
type Point struct {
	Panel, Series, Category string
	Order                   float64 // Of its category.
	Value, Low, High        float64
	Bar                     float64 // Its category's bar is the largest of its points'.
	Baseline                float64 // If the chart has those.
	Thin                    bool    // Drawn hollow.
	Flag                    string  // Written under its panel's title.
	Row                     int     // The caller's, to know it by.
}

// MaxPanels is the most that a figure shows.
const MaxPanels = 32

type panel struct {
	title  string
	flags  []string
	points []Point
}

// Panels returns how many panels the points fall into. A point with no value is in none.
func (c Chart) Panels() int { return len(c.panels()) }

func (c Chart) panels() (panels []*panel) {
	byTitle := map[string]*panel{}
	for _, point := range c.Points {
		if math.IsNaN(point.Value) {
			continue
		}
		p := byTitle[point.Panel]
		if p == nil {
			p = &panel{title: point.Panel}
			byTitle[point.Panel], panels = p, append(panels, p)
		}
		if p.points = append(p.points, point); point.Flag != "" && !slices.Contains(p.flags, point.Flag) {
			p.flags = append(p.flags, point.Flag)
		}
	}
	return panels
}

func distinct(points []Point, name func(Point) string) (names []string) {
	seen := map[string]bool{}
	for _, point := range points {
		if !seen[name(point)] {
			seen[name(point)], names = true, append(names, name(point))
		}
	}
	return names
}

// Categories returns those of the points, in order.
func (c Chart) Categories(points []Point) []string {
	if c.Rows {
		return byValue(points)
	}
	last := -1
	for _, point := range points {
		last = max(last, slices.Index(c.Bins, point.Category))
	}
	if last >= 0 {
		return c.Bins[:last+1]
	}
	ordered := slices.SortedStableFunc(slices.Values(points), func(a, b Point) int { return cmp.Compare(a.Order, b.Order) })
	return distinct(ordered, func(p Point) string { return p.Category })
}
