package benchmark

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"caravan/internal/benchmark/table"
	"caravan/internal/language/spelling"
)

// loader checks rows, from any layout, and gathers them into a Benchmark.
type loader struct {
	Benchmark
	dir                     string
	options                 Options
	refuse                  func(error) error // Gets each row's error, or nil. Reading goes on if it returns nil.
	notes                   []string
	leftOut                 []error           // Why each row or table was.
	typeWords               map[string]string // By type, where a layout has its own.
	entityRows, contextRows []origin          // In step with Entities and Contexts, until those are sorted.
	cultureRows             map[string]string // The first row of each culture.
	cultures                map[string]string // How each culture is written, by its key.
	calledFor               string            // What the cultural contexts of a published layout call for.
	tables                  []*table.Table
	doubts                  []table.Doubt
	incomplete              [][]string // The rows with no spelling in each language.
}

// origin is where a row's texts were read.
type origin struct {
	table.Row
	columns []string
}

func (l *loader) notef(format string, args ...any) {
	l.notes = append(l.notes, fmt.Sprintf(format, args...))
}

// BadRow is the error of a row that could be left out.
type BadRow struct{ error }

// take returns what a row's error, if any, means for the load.
func (l *loader) take(err error) error {
	switch {
	case err == nil:
		return nil
	case l.options.SkipBadRows:
		l.leftOut = append(l.leftOut, err)
		return nil
	}
	return l.refuse(BadRow{err})
}

func (l *loader) noteLeftOut() {
	if len(l.leftOut) > 0 {
		l.notef("left out, since they cannot be used: %d\n  %s", len(l.leftOut), strings.ReplaceAll(errors.Join(l.leftOut...).Error(), "\n", "\n  "))
	}
}

// readTable keeps a table's doubts, for Load and Lint to list.
func (l *loader) readTable(path string, required ...string) (*table.Table, error) {
	t, err := table.ReadQuietly(path, required...)
	if err == nil {
		l.tables, l.doubts = append(l.tables, t), append(l.doubts, t.Doubts...)
	}
	return t, err
}

// label makes one name of those that differ only in how their accents are encoded.
var label = norm.NFC.String

// addEntity takes the columns of the spellings, and any others that the layout has read. culture is for a table that has no such column.
func (l *loader) addEntity(row table.Row, entityType, culture string, columns []string, read ...string) error {
	e := Entity{
		Type: label(strings.ToLower(entityType)), Culture: label(cmp.Or(row.Get("culture"), culture)), Country: label(row.Get("country")), Source: row.Get("source"),
		Text: row.Cells(columns...),
	}
	articles := ArticleColumns(l.Languages)
	for _, column := range articles {
		e.Article = append(e.Article, row.Prose(column))
	}
	e.Article[0] = cmp.Or(row.Prose(camel2Article), e.Article[0])
	e.Extra = extra(row, slices.Concat(columns, read, articles, []string{"culture", "country", "source", "type_word", camel2Article}))
	return l.keepEntity(e, origin{row, columns})
}

// keepEntity checks an entity, and adds it to the benchmark.
func (l *loader) keepEntity(e Entity, from origin) error {
	row, columns := from.Row, from.columns
	if err := l.readLists(&e, row); err != nil {
		return err
	}
	switch {
	case e.Type == "":
		return row.Errorf("the type is empty")
	case e.Culture == "":
		return row.Errorf("the culture is empty")
	case l.options.SkipBadRows && len(l.options.Cultures) == 2 && !l.isCompared(e.Culture):
		return row.Errorf("the culture %.40q is not %s, %s or %s", e.Culture, l.options.Cultures[0], l.options.Cultures[1], Foreign)
	case cmp.Or(e.Text...) == "":
		return row.Errorf(`no spelling under "%s"`, strings.Join(columns, `" or "`))
	}
	for _, cell := range slices.Concat([]string{e.Type, e.Culture}, Items(e.Country), e.Text) {
		if strings.ContainsAny(cell, "\r\n") {
			return row.Errorf("%.40q has a line break inside it", cell)
		}
		if strings.ContainsFunc(cell, unicode.IsControl) {
			l.doubtf("cells with control characters, which are kept", "%s: %.80q", row.Place(), cell)
		}
		if n := utf8.RuneCountInString(cell); n > spelling.MaxLength {
			return row.Errorf("%.20q… has %d characters, more than the limit of %d", cell, n, spelling.MaxLength)
		}
	}
	e.Culture = l.culture(e.Culture, row)
	for i, text := range e.Text {
		if text == "" {
			l.incomplete[i] = append(l.incomplete[i], row.Place())
		}
	}
	l.Entities, l.entityRows = append(l.Entities, e), append(l.entityRows, from)
	return nil
}

func isDecomposed(text string) bool {
	return utf8.RuneCountInString(norm.NFC.String(text)) < utf8.RuneCountInString(text)
}

// ContextTasks is the kinds of context.
var ContextTasks = []string{"qa", "cultural", "causal", "neutral", "neutral-causal", Statements}

func (l *loader) addContext(row table.Row, task, entityType string, columns []string, read ...string) error {
	c := Context{
		Task: strings.ToLower(task), Type: label(strings.ToLower(entityType)), Culture: label(row.Get("culture")),
		Text: row.Cells(columns...), Extra: extra(row, slices.Concat(columns, read, []string{"culture"})),
	}
	l.tidyLists(c.Extra, row)
	if !slices.Contains(ContextTasks, c.Task) {
		return row.Errorf("the task is %.40q, not one of %s", task, strings.Join(ContextTasks, ", "))
	}
	if c.Type == "" {
		return row.Errorf("the type is empty")
	}
	for i, column := range columns {
		if n := strings.Count(c.Text[i], Mask); n == 0 {
			return row.Errorf("the context under %q has no %s", column, Mask)
		} else if n > 1 {
			return row.Errorf("the context under %q has %s %d times; it needs exactly one", column, Mask, n)
		}
		if n := strings.Count(c.Text[i], ChoiceMark); c.Task == Statements && n != 1 {
			return row.Errorf("the statement under %q has %s %d times; it needs exactly one, where the answer goes", column, ChoiceMark, n)
		}
	}
	l.Contexts, l.contextRows = append(l.Contexts, c), append(l.contextRows, origin{row, columns})
	return nil
}

// doubtsShown is how many cases of a kind Load names.
const doubtsShown = 10

func (l *loader) noteDoubts() {
	cases := map[string][]string{}
	for _, d := range l.doubts {
		cases[d.Kind] = append(cases[d.Kind], d.Case)
	}
	for _, kind := range slices.Sorted(maps.Keys(cases)) {
		shown := cases[kind]
		if more := len(shown) - doubtsShown; more > 0 {
			shown = append(shown[:doubtsShown:doubtsShown], fmt.Sprintf("and %d more, which `caravan lint --all` lists", more))
		}
		l.notef("warning: %s: %d\n  %s", kind, len(cases[kind]), strings.Join(shown, "\n  "))
	}
}

const contextFreeTasks = "probed by the tasks that need none: tokens, country, and your own with `contexts: none`"

func (l *loader) noteUnused() {
	for i, rows := range l.incomplete {
		if len(rows) > 0 {
			l.notef("%d entities have no %s spelling (the first: %s): counted under the spellings that they have, but not probed", len(rows), l.Languages[i], rows[0])
		}
	}
	foreign := 0
	for _, e := range l.Entities {
		if e.Culture == Foreign {
			foreign++
		}
	}
	if foreign > 0 {
		l.notef("%d entities are %s: counted, but not probed", foreign, Foreign)
	}
	idle, bare := l.unmatchedTypes()
	for _, t := range slices.Sorted(maps.Keys(idle)) {
		l.notef("%d contexts are for %s, which has no entities: loaded, but not probed", idle[t], t)
	}
	for _, t := range bare {
		l.notef("the type %s has no contexts: it is counted, and %s", t, contextFreeTasks)
	}
	if len(l.Contexts) == 0 {
		l.notef("with no contexts, the entities are counted, and %s", contextFreeTasks)
	}
}

// unmatchedTypes returns how many contexts of each type take no entity, and the types that no context takes.
// A benchmark with no contexts at all is meant for tasks that need none, so it has no such types.
func (b *Benchmark) unmatchedTypes() (idle map[string]int, bare []string) {
	if len(b.Contexts) == 0 {
		return nil, nil
	}
	types := map[string]bool{}
	for _, e := range b.Entities {
		types[e.Type] = true
	}
	sorted, idle := slices.Sorted(maps.Keys(types)), map[string]int{}
	for _, c := range b.Contexts {
		if !slices.ContainsFunc(sorted, c.Takes) {
			idle[c.Type]++
		}
	}
	return idle, slices.DeleteFunc(sorted, func(t string) bool {
		return slices.ContainsFunc(b.Contexts, func(c Context) bool { return c.Takes(t) })
	})
}
