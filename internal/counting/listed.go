package counting

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"caravan/internal/benchmark/table"
	"caravan/internal/language"
)

// listedCount is a row of a table of counts. other is empty unless it counts a pair.
type listedCount struct {
	text, other string
	count       uint64
	row         table.Row
}

// listedCounts is the rows of such tables, by their text and other in the form that names are compared in.
type listedCounts struct {
	form   *language.Form
	byForm map[[2]string][]listedCount

	texts, pairs int // How many rows there are of each.
	sought       map[[2]string]bool
}

// read adds a table. A row with no count says nothing.
func (l *listedCounts) read(path string) error {
	t, err := table.Read(path, "text", "count")
	if err != nil {
		return err
	}
	for _, row := range t.Rows {
		c := listedCount{text: row.Get("text"), other: row.Get("other"), row: row}
		if row.Get("count") == "" {
			continue
		}
		if c.text == "" && c.other == "" {
			return row.Errorf("the count has no text")
		}
		if c.count, err = parseCount(row.Get("count")); err != nil {
			return row.Errorf("%v", err)
		}
		if c.other == "" {
			l.texts++
		} else {
			l.pairs++
		}
		key := l.key(c.text, c.other)
		l.byForm[key] = append(l.byForm[key], c)
	}
	return nil
}

func (l *listedCounts) key(text, other string) [2]string {
	return [2]string{l.form.Name(text), l.form.Name(other)}
}

var (
	// pandas writes 12.0 in a column that has gaps.
	plainCount   = regexp.MustCompile(`^(\d+)(?:\.0{1,2})?$`)
	groupedCount = regexp.MustCompile(`^[1-9]\d{0,2}(?:(?:[,'\p{Zs}]\d{3})+|(?:\.\d{3}){2,})$`)
	// R writes 100000 as 1e+05, with every digit that it has. A spreadsheet's 1.2E+06 has been rounded.
	exactPower = regexp.MustCompile(`^\d(?:\.\d+)?e\+?\d\d?$`)
)

func parseCount(cell string) (uint64, error) {
	digits := ""
	if plain := plainCount.FindStringSubmatch(cell); plain != nil {
		digits = plain[1]
	} else if groupedCount.MatchString(cell) {
		digits = strings.Join(strings.FieldsFunc(cell, func(r rune) bool { return r < '0' || r > '9' }), "")
	} else if number, err := strconv.ParseFloat(cell, 64); err == nil && exactPower.MatchString(cell) {
		digits = strconv.FormatFloat(number, 'f', -1, 64)
	}
	count, err := strconv.ParseUint(digits, 10, 63)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a count: write a whole number in full, such as 1200000, or leave the cell empty if it is not known", cell)
	}
	return count, nil
}

// find returns the count of a text, or of a pair. A row that spells it just so comes before those that are typed another way.
// Rows that disagree are an error: their program may have counted the same occurrences twice, or each its own.
func (l *listedCounts) find(text, other string) (count uint64, isListed bool, err error) {
	key := l.key(text, other)
	alike := l.byForm[key]
	if len(alike) > 0 {
		l.sought[key] = true
	}
	if exact := slices.DeleteFunc(slices.Clone(alike), func(c listedCount) bool { return c.text != text || c.other != other }); len(exact) > 0 {
		alike = exact
	}
	if len(alike) == 0 {
		return 0, false, nil
	}
	for _, c := range alike {
		if c.count != alike[0].count {
			return 0, false, c.row.Errorf("%q has the count %d here, and %d in %s: give it one row", c.text, c.count, alike[0].count, alike[0].row.Place())
		}
	}
	return alike[0].count, true, nil
}

// unused returns the rows that find has not come upon, in order.
func (l *listedCounts) unused() (rows []string) {
	for key, alike := range l.byForm {
		if c := alike[0]; !l.sought[key] {
			rows = append(rows, strings.TrimSuffix(c.text+" with "+c.other, " with "))
		}
	}
	slices.Sort(rows)
	return rows
}
