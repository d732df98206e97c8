package report

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/google/renameio/v2"
)

// export writes each section's files. It removes those of a section that has none now, which would pass for current.
func export(dir string, sections []*section) error {
	for _, sec := range sections {
		files := map[string][]byte{".csv": nil, ".sql": nil, ".tex": nil, ".svg": sec.svg, ".pdf": nil}
		if r := sec.Result; r != nil {
			files[".csv"], files[".sql"], files[".tex"] = r.csv, []byte(r.SQL+"\n"), latex(sec.Title, r)
		}
		if sec.svg != nil {
			pdf, lossy, err := sec.chart.PDF()
			if files[".pdf"] = pdf; err != nil {
				return err
			}
			if lossy {
				slog.Warn("the PDF's font lacks some letters, which it shows as ?; the SVG has them", "figure", sec.ID)
			}
		}
		for extension, content := range files {
			path := filepath.Join(dir, sec.ID+extension)
			var err error
			if content != nil {
				err = renameio.WriteFile(path, content, 0o644)
			} else {
				err = os.Remove(path)
			}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("cannot export %s: %w", path, err)
			}
		}
	}
	return nil
}

// The brackets and the star are in braces, since after \\ they would be its argument.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`, `^`, `\textasciicircum{}`,
	`~`, `\textasciitilde{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`, `[`, `{[}`, `]`, `{]}`, `*`, `{*}`, `–`, `--`)

func latexText(text string) string {
	return latexEscapes.Replace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}

func latex(caption string, r *result) []byte {
	columns, flagged := r.Visible(), r.Flagged()
	var alignment, out strings.Builder
	line := func(cell func(column string) string, flags string) {
		var cells []string
		for _, column := range columns {
			cells = append(cells, cell(column))
		}
		if flagged {
			cells = append(cells, flags)
		}
		out.WriteString(strings.Join(cells, " & ") + ` \\` + "\n")
	}
	for _, column := range columns {
		alignment.WriteString(map[bool]string{true: "r", false: "l"}[r.Rows[0][column].Numeric || r.Rows[0][column].Null])
	}
	if flagged {
		alignment.WriteString("l")
	}
	out.WriteString("% Needs booktabs and longtable. Text in other scripts needs XeLaTeX or LuaLaTeX, and a font that has it.\n")
	fmt.Fprintf(&out, "\\begin{longtable}{%s}\n\\caption{%s} \\\\\n\\toprule\n", &alignment, latexText(caption))
	line(latexText, "flags")
	out.WriteString("\\midrule\n\\endhead\n")
	for _, row := range r.Rows {
		line(func(column string) string {
			if row[column].Numeric {
				return "$" + row.Shown(column) + "$"
			}
			return latexText(row.Shown(column))
		}, row.Flags())
	}
	out.WriteString("\\bottomrule\n\\end{longtable}\n")
	return []byte(out.String())
}
