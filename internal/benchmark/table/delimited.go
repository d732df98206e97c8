package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"caravan/internal/base/packing"
	"caravan/internal/language/spelling"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadLines returns those of a text file that are not blank.
func ReadLines(path string) (lines []string, err error) {
	raw, err := readFile(path)
	if err != nil {
		return nil, err
	}
	text, err := decode(path, raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for line := range strings.Lines(text) {
		if line = spelling.Clean(line); line != "" {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return nil, fmt.Errorf("%s is empty", path)
	}
	return lines, nil
}

func decode(path string, raw []byte) (string, error) {
	if err := packing.Plain(path, bufio.NewReader(bytes.NewReader(raw))); err != nil {
		return "", err
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return "", err
	}
	text := lineEnds.Replace(string(decoded))
	number := 0
	for line := range strings.Lines(text) {
		switch number++; {
		case !utf8.ValidString(line):
			return "", fmt.Errorf("row %d is not UTF-8; save the file as \"CSV UTF-8\"", number)
		case strings.ContainsRune(line, 0):
			return "", fmt.Errorf("row %d is not UTF-8 text, since it has a NUL byte; remove that, or save the file as \"CSV UTF-8\"", number)
		}
	}
	return text, nil
}

// readDelimited splits the file at each separator in use. Only one of them will give the header.
func readDelimited(path string, raw []byte) ([]grid, error) {
	text, err := decode(path, raw)
	if err != nil {
		return nil, err
	}
	var grids []grid
	for _, separator := range ",;\t|" {
		g := split(text, separator, false)
		// A quote inside an unquoted cell can only be text. One that opens a cell
		// and is never closed would swallow the rows after it, so that stays an error.
		if errors.Is(g.err, csv.ErrBareQuote) {
			g = split(text, separator, true)
		}
		grids = append(grids, g)
	}
	return grids, nil
}

func split(text string, separator rune, bareQuotes bool) grid {
	g := grid{name: fmt.Sprintf("the separator %q", separator)}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, bareQuotes
	reader.TrimLeadingSpace = separator != '\t' // So that a quote after ", " still opens a cell.
	for {
		cells, err := reader.Read()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				g.err = err
			}
			return g
		}
		number, _ := reader.FieldPos(0)
		if bareQuotes && strings.Contains(strings.Join(cells, ""), "\n") {
			g.err = fmt.Errorf("row %d: a quote opens a cell that runs over the end of the line", number)
			return g
		}
		for i, text := range cells {
			g.add(number, cell{column: i + 1, text: text})
		}
	}
}
