// Package paper writes figures and tables in the forms that a two-column article takes.
package paper

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"caravan/internal/present/analysis"
	"caravan/internal/present/chart"
)

// Formats is the files of a section, by extension.
var Formats = []string{"csv", "sql", "tex", "svg", "pdf"}

// File returns a filled section in a format, or nil if it has no such file. pages is of a PDF.
func File(s *analysis.Study, sec *analysis.Section, format string) (content []byte, pages int, err error) {
	switch {
	case sec.Result == nil:
	case format == "csv":
		content = sec.Result.CSV
	case format == "sql":
		content = []byte(sec.Result.SQL + "\n")
	case format == "tex":
		content = []byte(tables(s, sec))
	case format == "svg" && sec.HasFigure():
		drawn, err := sec.Chart.Draw(chart.Page)
		return drawn.SVG, 0, err
	case format == "pdf" && sec.HasFigure():
		document, err := sec.Chart.PDF()
		if len(document.Lacking) > 0 {
			slog.Warn("no font on this machine has some of a PDF's letters: install one, such as Noto", "figure", sec.ID, "letters", string(document.Lacking))
		}
		return document.PDF, document.Pages, err
	}
	return content, 0, nil
}

const preamble = `% Every figure and table of this folder, to copy from. It compiles with pdflatex.
\documentclass[twocolumn]{article}
\usepackage{booktabs,graphicx}
\begin{document}
`

// Export writes each section's files, and an article of them all. It removes those of a section that has none now, which would pass for current.
func Export(dir string, s *analysis.Study, sections []*analysis.Section) error {
	article := preamble
	for _, sec := range sections {
		for _, format := range Formats {
			content, pages, err := File(s, sec, format)
			if err != nil {
				return err
			}
			if err := write(filepath.Join(dir, sec.ID+"."+format), content); err != nil {
				return err
			}
			for page := range pages {
				article += fmt.Sprintf("\\begin{figure}\n\\centering\n\\includegraphics[page=%d]{%s.pdf}\n\\caption{%s}\n\\end{figure}\n\\clearpage\n", page+1, sec.ID, forPDFTeX(escape(strings.TrimSpace(sec.Heading()+". "+sec.Only()))))
			}
			if format == "tex" && content != nil {
				if forPDFTeX(string(content)) != string(content) {
					article += "% This one needs XeLaTeX or LuaLaTeX, and a font that has its script.\n% "
				}
				article += "\\input{" + sec.ID + ".tex}\\clearpage\n"
			}
		}
	}
	return write(filepath.Join(dir, "article.tex"), []byte(article+"\\end{document}\n"))
}

func write(path string, content []byte) (err error) {
	if content != nil {
		err = renameio.WriteFile(path, content, 0o644)
	} else {
		err = os.Remove(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot export %s: %w", path, err)
	}
	return nil
}

// forPDFTeX leaves out the letters that pdfTeX cannot set with no package.
func forPDFTeX(text string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 || (r >= 'À' && r <= 'ÿ' && !strings.ContainsRune("ÐðÞþ", r)) {
			return r
		}
		return -1
	}, text)
}
