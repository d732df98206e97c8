package benchmark

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"caravan/internal/benchmark/table"
)

const (
	aliasesPrefix  = "aliases_"
	maxAliases     = 500
	maxAliasLength = 128
)

// asList returns the items of a cell that holds a JSON list of texts.
func asList(cell string) (items []string, isList bool) {
	var texts []*string
	if !strings.HasPrefix(cell, "[") || json.Unmarshal([]byte(cell), &texts) != nil || slices.Contains(texts, nil) {
		return nil, false
	}
	for _, text := range texts {
		if item := strings.Trim(*text, " "); item != "" && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items, true
}

// Items returns those of a list, or else the cell as its own only item. It is caravan_items in SQL.
func Items(cell string) []string {
	if items, _ := asList(cell); len(items) > 0 {
		return items
	}
	return []string{cell}
}

// Cell is the inverse of Items. It is empty for no items.
func Cell(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return listCell(items)
}

func listCell(items []string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(items) // Texts always encode.
	return strings.TrimSpace(text.String())
}

var listOpening = regexp.MustCompile(`^\[\s*["'“‘]`)

// IsBadList reports whether a cell starts as a list of texts does, and is none.
func IsBadList(cell string) bool {
	_, isList := asList(cell)
	return !isList && listOpening.MatchString(cell)
}

var (
	pythonToken  = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\b(?:True|False|None)\b`)
	pythonQuotes = regexp.MustCompile(`\\.|"`)
)

// pythonAsJSON rewrites a Python literal, such as pandas saves for a list. JSON stays as it is.
func pythonAsJSON(literal string) string {
	if json.Valid([]byte(literal)) {
		return literal
	}
	return pythonToken.ReplaceAllStringFunc(literal, func(token string) string {
		if constant, ok := map[string]string{"True": "true", "False": "false", "None": "null"}[token]; ok {
			return constant
		}
		inner := pythonQuotes.ReplaceAllStringFunc(token[1:len(token)-1], strings.NewReplacer(`\'`, `'`, `\"`, `\"`, `"`, `\"`).Replace)
		text, err := strconv.Unquote(`"` + inner + `"`)
		if err != nil {
			return token
		}
		quoted, _ := json.Marshal(text)
		return string(quoted)
	})
}

// tidyList makes JSON of a Python list of texts, and an empty cell of a list with no items. Any other cell stays as it is.
func tidyList(cell string) string {
	if !strings.HasPrefix(cell, "[") {
		return cell
	}
	converted := pythonAsJSON(cell)
	items, isList := asList(converted)
	switch {
	case isList && len(items) == 0:
		return ""
	case isList && converted != cell:
		return listCell(items)
	}
	return cell
}

const listForm = `a list is written as ["one", "another"]`

// tidyLists tidies each of a row's extra cells. A bad list may be free text, so it is only a doubt.
func (l *loader) tidyLists(extra map[string]string, row table.Row) {
	for _, column := range slices.Sorted(maps.Keys(extra)) {
		switch extra[column] = tidyList(extra[column]); {
		case extra[column] == "":
			delete(extra, column)
		case IsBadList(extra[column]):
			l.doubtf("cells that start as a list and are none, which are kept as text; "+listForm, "%s: %.60q under %q", row.Place(), extra[column], column)
		}
	}
}

// readLists tidies an entity's lists, and checks those that caravan itself reads: its countries and its aliases.
func (l *loader) readLists(e *Entity, row table.Row) error {
	if e.Country = tidyList(e.Country); IsBadList(e.Country) {
		return row.Errorf("the country %.60q is not a list of texts; %s", e.Country, listForm)
	}
	for _, lang := range l.Languages {
		column := table.Key(aliasesPrefix + lang)
		cell := tidyList(e.Extra[column])
		aliases, isList := asList(cell)
		if !isList {
			aliases = strings.Split(cell, "|")
		}
		switch {
		case IsBadList(cell):
			return row.Errorf("%.60q under %q is not a list of texts; %s, or with | between the names", cell, column, listForm)
		case len(aliases) > maxAliases:
			return row.Errorf("there are %d aliases under %q, more than the limit of %d", len(aliases), column, maxAliases)
		}
		for _, alias := range aliases {
			if !isShortLine(alias) {
				return row.Errorf("the alias %.40q under %q is not one line of at most %d characters", alias, column, maxAliasLength)
			}
		}
	}
	l.tidyLists(e.Extra, row)
	return nil
}

func isShortLine(alias string) bool {
	return utf8.RuneCountInString(alias) <= maxAliasLength && !strings.ContainsAny(alias, "\r\n")
}
