package wikipedia

import (
	"cmp"
	_ "embed" // For the paper's patterns.
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"caravan/internal/benchmark/table"
)

//go:embed patterns.csv
var table4 string

type pattern struct{ entityType, text string }

// search is a pattern for one country. It has a category for each form of the country's words.
type search struct {
	entityType, country string
	categories          []string
}

// readPatterns reads a table of patterns, or with no path the paper's Table 4.
func readPatterns(path, lang string) (patterns []pattern, err error) {
	if path == "" {
		rows, err := csv.NewReader(strings.NewReader(table4)).ReadAll()
		column := slices.Index(rows[0], "pattern_"+lang)
		if column < 0 {
			return nil, fmt.Errorf("the built-in patterns are for ar and en; give those for %s with --patterns", lang)
		}
		for _, row := range rows[1:] {
			patterns = append(patterns, pattern{row[0], row[column]})
		}
		return patterns, err
	}
	t, err := table.Read(path, "type")
	if err != nil {
		return nil, err
	}
	for _, row := range t.Rows {
		p := pattern{strings.ToLower(row.Get("type")), inLanguage(row, "pattern", lang)}
		if p.entityType == "" || p.text == "" {
			return nil, row.Errorf("it needs a type, and a pattern under \"pattern\" or %q", "pattern_"+lang)
		}
		patterns = append(patterns, p)
	}
	return patterns, nil
}

func inLanguage(row table.Row, column, lang string) string {
	return cmp.Or(row.Get(column+"_"+lang), row.Get(column))
}

var placeholder = regexp.MustCompile(`\[([^\[\]]+)\]`)

// expand fills each pattern's placeholders from the columns of each country.
func expand(patterns []pattern, countriesPath, lang string) (searches []search, err error) {
	countries, err := table.Read(countriesPath, "country")
	if err != nil {
		return nil, err
	}
	for _, row := range countries.Rows {
		if row.Get("country") == "" {
			return nil, row.Errorf("the country is empty")
		}
		for _, p := range patterns {
			categories := []string{p.text}
			for _, match := range placeholder.FindAllStringSubmatch(p.text, -1) {
				column := strings.ToLower(strings.TrimSpace(match[1]))
				forms := inLanguage(row, column, lang)
				if forms == "" {
					return nil, row.Errorf("the pattern %q needs a value under %q or %q", p.text, column, column+"_"+lang)
				}
				var filled []string
				for _, category := range categories {
					for form := range strings.SplitSeq(forms, "/") {
						filled = append(filled, strings.Replace(category, match[0], strings.TrimSpace(form), 1))
					}
				}
				categories = filled
			}
			for i := range categories {
				categories[i] = strings.TrimPrefix(categories[i], "Category:")
			}
			searches = append(searches, search{p.entityType, row.Get("country"), categories})
		}
	}
	return searches, nil
}
