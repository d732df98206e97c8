package paper

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"caravan/internal/base/phrase"
	"caravan/internal/present/analysis"
	"caravan/internal/present/chart"
)

// pivot lays a figure's points out as the paper's Table 3 is: a row for each category, and columns for each panel and series.
func pivot(sec *analysis.Section) (floats []float, legend string) {
	var groups [][2]string
	for _, p := range sec.Chart.Points {
		if group := [2]string{p.Panel, p.Series}; !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	firstOf := func(group [2]string) int {
		return slices.IndexFunc(sec.Chart.Points, func(p chart.Point) bool { return p.Panel == group[0] })
	}
	slices.SortStableFunc(groups, func(a, b [2]string) int { return cmp.Compare(firstOf(a), firstOf(b)) })
	each := 3 // An interval is as wide as two numbers.
	if sec.Chart.Columns {
		each = 2
	}
	for some := range slices.Chunk(groups, mostNumbers/each) {
		points := slices.DeleteFunc(slices.Clone(sec.Chart.Points), func(p chart.Point) bool { return !slices.Contains(some, [2]string{p.Panel, p.Series}) })
		for categories := range slices.Chunk(sec.Chart.Categories(points), mostRows) {
			f := float{alignment: "l" + strings.Repeat("r", len(some)*(len(sec.Beside)+1)), head: pivotHead(sec, some), isWide: len(some)*each > 6}
			for _, category := range categories {
				cells := []string{escape(phrase.Capital(category))}
				for _, group := range some {
					cells = append(cells, pivotCells(sec, points, category, group)...)
				}
				f.body = append(f.body, line(cells...))
			}
			floats = append(floats, f)
		}
	}
	return floats, pivotLegend(sec)
}

func pivotHead(sec *analysis.Section, groups [][2]string) (lines []string) {
	width := len(sec.Beside) + 1
	for level := range 2 {
		cells, rules := []string{""}, ""
		for start, end := 0, 1; start < len(groups); start, end = end, end+1 {
			for level == 0 && end < len(groups) && groups[end][0] == groups[start][0] {
				end++
			}
			cells = append(cells, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, (end-start)*width, escape(groups[start][level])))
			rules += fmt.Sprintf(`\cmidrule(l){%d-%d}`, 2+start*width, 1+end*width)
		}
		if level == 1 && width == 1 {
			cells[0], rules = escape(phrase.Capital(sec.Chart.X)), ""
		}
		lines = append(lines, line(cells...)+rules)
	}
	if width == 1 {
		return lines
	}
	var headers []string
	for _, column := range sec.Beside {
		headers = append(headers, escape(column[0]))
	}
	return append(lines, line(append([]string{""}, slices.Repeat(append(headers, `$\Delta$`), len(groups))...)...))
}

func pivotCells(sec *analysis.Section, points []chart.Point, category string, group [2]string) (cells []string) {
	at := slices.IndexFunc(points, func(p chart.Point) bool { return p.Category == category && [2]string{p.Panel, p.Series} == group })
	if at < 0 {
		return slices.Repeat([]string{"--"}, len(sec.Beside)+1)
	}
	p, marks := points[at], ""
	for _, column := range sec.Beside {
		cells = append(cells, number(sec.Result.Rows[p.Row].Number(column[1])))
	}
	for _, mark := range []struct {
		applies bool
		symbol  string
	}{{sec.Beside != nil && p.Low*p.High > 0, `*`}, {p.Thin, `\dagger`}, {p.Flag != "", `\ddagger`}} {
		if mark.applies {
			marks += mark.symbol
		}
	}
	cell := number(p.Value)
	if sec.Chart.Columns {
		cell = fmt.Sprintf("%.0f", p.Value)
	}
	if marks != "" {
		cell += "$^{" + marks + "}$"
	}
	if sec.Beside == nil && !math.IsNaN(p.Low+p.High) {
		cell += ` {\scriptsize[` + number(p.Low) + ", " + number(p.High) + "]}"
	}
	return append(cells, cell)
}

func pivotLegend(sec *analysis.Section) (legend string) {
	var flags []string
	thin := false
	for _, p := range sec.Chart.Points {
		if thin = thin || p.Thin; p.Flag != "" {
			flags = append(flags, strings.Split(p.Flag, ", ")...)
		}
	}
	switch {
	case sec.Beside != nil:
		legend = fmt.Sprintf(` $\Delta$ is %s minus %s, in points. $^*$Its 95\%% interval leaves out zero.`, escape(sec.Beside[1][0]), escape(sec.Beside[0][0]))
	case !sec.Chart.Columns:
		legend = " " + escape(phrase.Capital(sec.Chart.Y)) + `, with 95\% intervals.`
	}
	if only := sec.Only(); only != "" {
		legend += " " + escape(only)
	}
	if thin {
		legend += ` $^\dagger$Too few spellings.`
	}
	if slices.Sort(flags); len(flags) > 0 {
		legend += ` $^\ddagger$` + phrase.Capital(strings.Join(slices.Compact(flags), " or ")) + "."
	}
	return legend
}

func number(x float64) string {
	if math.IsNaN(x) {
		return "--"
	}
	return "$" + analysis.Points(x) + "$"
}
