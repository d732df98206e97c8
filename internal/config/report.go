package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"caravan/internal/language"
	"caravan/internal/task"
)

// DefaultReport is where `caravan report` writes if it is not told.
const DefaultReport = "report.html"

// The values of each rule, with its default first.
var (
	Scores         = task.Builtin().Named(task.QA).Variants
	Aggregates     = task.Aggregates
	Rules          = slices.Concat([]string{"default"}, language.CountingRules, []string{ByDocuments, ByAliases}, pairRules) // The default is each language's own.
	PolysemyRules  = []string{"default", "exact", "any"}
	normalizations = []string{"none", "fold"}
)

// ReportSettings is the report section of the settings.
type ReportSettings struct {
	Out    string `yaml:"out"`    // The page. `caravan run` writes none without it.
	Export string `yaml:"export"` // A folder for the figures and tables.

	Score                string   `yaml:"score"`                 // Of QA.
	Aggregate            string   `yaml:"aggregate"`             // Of infilling.
	Rule                 string   `yaml:"rule"`                  // Of counting.
	Normalization        string   `yaml:"normalization"`         // Of each language's own corpus.
	OverlapNormalization string   `yaml:"overlap_normalization"` // Of other languages' corpora; by default fold, if all have it.
	Polysemy             string   `yaml:"polysemy"`
	Corpora              []string `yaml:"corpora"`  // One for each language; by default its largest.
	Models               List     `yaml:"models"`   // The only ones to show.
	Baseline             string   `yaml:"baseline"` // By default each task's first model by name.
	Top                  int      `yaml:"top"`      // How many of a country's spellings are its most frequent.
	Pool                 bool     `yaml:"pool"`     // The figures by frequency take the types in type_pools together.
	By                   List     `yaml:"by"`       // Columns of the entities to show each score by.
}

// Check names every option that is out of range.
func (o ReportSettings) Check() error {
	var problems []error
	oneOf := func(key, value string, values []string) {
		if !slices.Contains(values, value) {
			problems = append(problems, fmt.Errorf("report.%s takes one of %s, not %q", key, strings.Join(values, ", "), value))
		}
	}
	oneOf("score", o.Score, Scores)
	oneOf("aggregate", o.Aggregate, Aggregates)
	oneOf("rule", o.Rule, Rules)
	oneOf("polysemy", o.Polysemy, PolysemyRules)
	oneOf("normalization", o.Normalization, normalizations)
	if o.OverlapNormalization != "" {
		oneOf("overlap_normalization", o.OverlapNormalization, normalizations)
	}
	if o.Top < 1 || o.Top > 1_000_000 {
		problems = append(problems, fmt.Errorf("report.top must be from 1 to 1000000, not %d", o.Top))
	}
	return errors.Join(problems...)
}

// The counting rules that are no standing of a single name.
const (
	ByDocuments = "documents" // The documents that have a spelling, and not its occurrences.
	ByAliases   = "aliases"   // The mentions of a spelling or any of its aliases.
	ByPairs     = "pairs"     // The documents that have an entity together with its value in a column.
)

var pairRules = []string{ByPairs, "pair_sentences", "pairs_aliases", "pair_sentences_aliases"}

// IsPaired reports whether a counting rule is of pairs.
func IsPaired(rule string) bool { return slices.Contains(pairRules, rule) }
