package counting

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"unicode/utf8"

	"caravan/clickhouse"
	"caravan/internal/base/phrase"
	"caravan/internal/benchmark"
	"caravan/internal/language"
	"caravan/internal/language/spelling"
	"caravan/internal/services"
)

const (
	maxPairs      = 5_000_000
	maxRivalPairs = 500_000 // Of facts with their wrong choices, which are counted without being asked for.
	countryColumn = "country"
)

var errNoValues = errors.New("no entity has a value there")

// partners is, by spelling, the values that it is paired with.
type partners map[string][]string

// pairedColumn is a column of a benchmark's entities, as it is looked for in one language.
type pairedColumn struct {
	name     string
	lang     string
	cells    []clickhouse.PairedCell
	sought   []uint64 // The ids of those whose values can all be looked for.
	partners partners
	names    map[string][]string // By value: its names, if they are not the value itself.
	aliases  map[string][]string // By value.
}

func readColumn(ctx context.Context, s *services.Services, name, lang, given string) (c pairedColumn, err error) {
	c = pairedColumn{name: benchmark.ColumnName(given), lang: lang, partners: partners{}, names: map[string][]string{}, aliases: map[string][]string{}}
	if c.cells, err = s.Store.Benchmarks.PairedCells(ctx, name, lang, c.name); err != nil {
		return c, err
	}
	if len(c.cells) == 0 {
		return c, fmt.Errorf("--pairs names the column %q, and %w. It takes country, source, or one of the extra columns that `caravan load` lists", given, errNoValues)
	}
	var countries map[string][]string
	if c.name == countryColumn {
		if countries, err = s.Store.Benchmarks.CountryNames(ctx, language.Base(lang)); err != nil {
			return c, err
		}
	}
	pairs, inEnglish := 0, language.Base(lang) == benchmark.English
	for _, cell := range c.cells {
		values := cell.Items()
		if len(values) == 1 && benchmark.IsBadList(values[0]) {
			return c, fmt.Errorf("the %s of %q, %.60q, starts as a list and is no JSON list of texts", c.name, cell.Text, values[0])
		}
		if countries == nil || c.nameCountries(values, countries, inEnglish) {
			c.sought, pairs = append(c.sought, cell.ID), pairs+len(values)
			if earlier := c.partners[cell.Text]; earlier != nil {
				values = append(earlier, values...)
			}
			c.partners[cell.Text] = values
		}
	}
	if pairs > maxPairs {
		return c, fmt.Errorf("the column %s gives %s pairs, more than the limit of %s", c.name, phrase.Comma(pairs), phrase.Comma(maxPairs))
	}
	return c, nil
}

// nameCountries reports whether some countries can all be looked for. In English a country is sought as it is written,
// and its other names are aliases. In another language it is sought by its names there, if it has any.
func (c pairedColumn) nameCountries(values []string, countries map[string][]string, inEnglish bool) bool {
	for _, value := range values {
		names := countries[strings.ToLower(value)]
		switch {
		case inEnglish && slices.ContainsFunc(names, func(name string) bool { return name != value }):
			c.aliases[value] = names
		case inEnglish:
		case len(names) > 0:
			c.names[value] = names
		default:
			return false
		}
	}
	return true
}

// check refuses values that cannot be looked for, or that are in a script which no spelling has. Those would all count as zero.
func (c pairedColumn) check(p *clickhouse.Pairing) error {
	const enough = 1000 // Texts to tell their scripts by.
	scripts, withScript, step := spelling.Scripts{}, map[string]int{}, 1+len(p.Texts)/enough
	for i := 0; i < len(p.Texts); i += step {
		for script := range scripts.In(p.Texts[i]) {
			withScript[script] += step
		}
	}
	var foreign []string
	for _, value := range p.Others {
		if strings.ContainsAny(value, "\r\n") || utf8.RuneCountInString(value) > spelling.MaxLength {
			return fmt.Errorf("the column %s has %.40q, which is not one line of at most %d characters", c.name, value, spelling.MaxLength)
		}
		own, isUsual := scripts.In(value), false
		for script := range own {
			isUsual = isUsual || 10*withScript[script] >= len(p.Texts)
		}
		if c.names[value] == nil && len(own) > 0 && !isUsual {
			foreign = append(foreign, value)
		}
	}
	switch {
	case len(p.Others) == 0:
		return fmt.Errorf("none of the countries has a known name in %s; put their names in a column of their own, and give that to --pairs", language.Name(c.lang))
	case 2*len(foreign) > len(p.Others):
		return fmt.Errorf("the column %s has values such as %q, which are not in the script of the %s spellings; give --pairs a column in that language",
			c.name, foreign[0], language.Name(c.lang))
	}
	return nil
}

// addRivals pairs each fact with all its choices, and each choice with any document. That shows why a model may pick a wrong one.
func (c pairedColumn) addRivals() {
	answers, choices := map[string][]string{}, map[string][]string{} // By type.
	for _, cell := range c.cells {
		if cell.Culture != benchmark.Foreign {
			answers[cell.Type] = append(answers[cell.Type], cell.Items()...)
		}
	}
	for entityType, cells := range answers {
		choices[entityType] = benchmark.Choices(cells)
	}
	rivals, pairs := make([][]string, len(c.cells)), 0
	for i, cell := range c.cells {
		if rivals[i] = choices[cell.Type]; cell.Choices != "" {
			rivals[i] = benchmark.Items(cell.Choices)
		}
		pairs += len(rivals[i])
	}
	if pairs > maxRivalPairs {
		slog.Warn("the facts have too many choices to be paired with the wrong ones too, so wrong_choices will have no rows", "pairs", pairs, "limit", maxRivalPairs)
		return
	}
	for i, cell := range c.cells {
		c.partners[cell.Text] = append(c.partners[cell.Text], rivals[i]...)
		c.partners[clickhouse.Anywhere] = append(c.partners[clickhouse.Anywhere], rivals[i]...)
	}
}

// planPairs returns the pairs of a count, or nil. Given no column, it keeps up the one that the corpus has: otherwise one shard without pairs would take them from the totals.
func planPairs(ctx context.Context, s *services.Services, scopes []clickhouse.Scope, given string, rules *language.Rules, rule string) (_ *clickhouse.Pairing, err error) {
	name := given
	for i := 0; i < len(scopes) && name == ""; i++ {
		if name, err = s.Store.Corpora.PairedColumn(ctx, scopes[i]); err != nil {
			return nil, err
		}
	}
	if name == "" {
		return nil, nil
	}
	column, err := readColumn(ctx, s, scopes[0].Benchmark, scopes[0].Lang, name)
	if given == "" && errors.Is(err, errNoValues) {
		slog.Warn("the benchmark no longer has the column that the corpus's pairs were counted for, so it has no pairs now", "column", name)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if column.name == benchmark.AnswerColumn {
		column.addRivals()
	}
	p := clickhouse.NewPairing(column.partners)
	p.Rule, p.Stops, p.Cells = rule, rules.Stops, slices.Compact(slices.Sorted(slices.Values(column.sought)))
	p.Benchmark, p.Column, p.OtherNames, p.OtherAliases = scopes[0].Benchmark, column.name, column.names, column.aliases
	return p, column.check(p)
}
