package paper

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"caravan/internal/present/analysis"
)

// A longer or wider table is cut into several.
const (
	mostRows    = 36
	mostNumbers = 12 // Across, as in the paper's Table 3.
	mostFloats  = 12 // LaTeX holds few more at once.
)

// The brackets and the star are in braces, since after \\ they would be its argument.
var escapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`, `^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`,
	`<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`, `[`, `{[}`, `]`, `{]}`, `*`, `{*}`, `"`, `{\ttfamily\char34}`, `–`, `--`, `·`, `$\cdot$`, `…`, `\dots{}`)

func escape(text string) string {
	return escapes.Replace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}

// float is one table.
type float struct {
	alignment  string
	head, body []string // Lines.
	isWide     bool
}

func line(cells ...string) string { return strings.Join(cells, " & ") + ` \\` }

func tables(s *analysis.Study, sec *analysis.Section) string {
	var floats []float
	var legend string
	if sec.HasFigure() {
		floats, legend = pivot(sec)
	} else {
		floats = list(s, sec)
	}
	if len(floats) > mostFloats {
		legend, floats = legend+fmt.Sprintf(" These are the first %d of %d parts.", mostFloats, len(floats)), floats[:mostFloats]
	}
	out := "% Needs booktabs and graphicx. Text in other scripts needs XeLaTeX or LuaLaTeX, and a font that has it.\n"
	for i, f := range floats {
		kind, caption := map[bool]string{false: "table", true: "table*"}[f.isWide], escape(sec.Heading())
		if i > 0 {
			caption += ", continued"
		}
		out += fmt.Sprintf(`\begin{%[1]s}[tp]
\centering\small\setlength{\tabcolsep}{4pt}
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\begin{tabular}{@{}%[2]s@{}}
\toprule
%[3]s
\midrule
%[4]s
\bottomrule
\end{tabular}}
\caption{%[5]s.%[6]s}
\end{%[1]s}
`, kind, f.alignment, strings.Join(f.head, "\n"), strings.Join(f.body, "\n"), caption, legend)
	}
	return out
}

// list has a row for each of the result's.
func list(s *analysis.Study, sec *analysis.Section) (floats []float) {
	columns, flagged := sec.Brief, sec.Result.Flagged()
	if columns == nil {
		columns = sec.Result.Visible()
	}
	for rows := range slices.Chunk(sec.Result.Rows, mostRows) {
		var f float
		var head []string
		cells, letters := make([][]string, len(rows)), 0
		add := func(header string, isNumeric bool, text func(analysis.Row) string) {
			widest := len(header)
			for i, r := range rows {
				shown := []rune(text(s.Shortened(r)))
				if len(shown) > 60 {
					shown = append(shown[:59], '…')
				}
				if cells[i], widest = append(cells[i], escape(string(shown))), max(widest, len(shown)); isNumeric {
					cells[i][len(head)] = strings.NewReplacer("-", "$-$", "–", "--").Replace(string(shown))
				}
			}
			head, letters, f.alignment = append(head, escape(header)), letters+widest+2, f.alignment+map[bool]string{true: "r", false: "l"}[isNumeric]
		}
		for _, column := range columns {
			add(analysis.Header(s.BenchmarkInfo, column), slices.ContainsFunc(rows, func(r analysis.Row) bool { return r[column].Numeric }), func(r analysis.Row) string { return r.Shown(column) })
		}
		if flagged {
			add("Flags", false, analysis.Row.Flags)
		}
		f.head, f.isWide = []string{line(head...)}, letters > 55
		for _, each := range cells {
			f.body = append(f.body, line(each...))
		}
		floats = append(floats, f)
	}
	return floats
}
