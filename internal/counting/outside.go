package counting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/base/phrase"
	"caravan/internal/benchmark"
	"caravan/internal/config"
	"caravan/internal/language"
	"caravan/internal/services"
)

// The rules that counts can be imported under. The first of each is the default.
var (
	ImportRules     = append(slices.Clone(language.CountingRules), config.ByDocuments)
	ImportPairRules = []string{config.ByPairs, "pair_sentences"}
)

// ImportSpec is tables of counts that another program has made. Its Sources are the files.
type ImportSpec struct {
	config.CorpusSpec
	Rules []string
	Words uint64
}

// Imported is what Import has stored.
type Imported struct {
	clickhouse.Scope
	clickhouse.Imported
	Spellings     int      // All that the benchmark has.
	Cells, Paired int      // The entities that have a value in the paired column, and those whose pairs are known.
	Unused        []string // What the tables count and the benchmark does not have.
	OwnRule       string   // The language's, which the analyses take unless they are told otherwise.
}

// Import stores outside counts as a corpus's, in place of any that were imported before. What they do not list stays unknown.
func Import(ctx context.Context, s *services.Services, spec ImportSpec) (im Imported, err error) {
	if err := config.CheckName("a corpus (--corpus)", spec.Name); err != nil {
		return im, err
	}
	textRule, pairRule, err := importRules(spec.Rules)
	if err != nil {
		return im, err
	}
	b, scope, languages, err := scopeOf(ctx, s, spec.CorpusSpec)
	if err != nil {
		return im, err
	}
	if scope.Normalization = clickhouse.Unfolded; spec.Fold {
		scope.Normalization = clickhouse.Folded
	}
	rules := languages.ForCorpus(scope.CorpusLang, scope.Lang)
	im.Scope, im.Words, im.Unit, im.OwnRule = scope, spec.Words, cmp.Or(rules.Unit, "words"), languages.For(scope.Lang).Rule
	listed := &listedCounts{form: rules.Form(spec.Fold), byForm: map[[2]string][]listedCount{}, sought: map[[2]string]bool{}}
	for _, file := range spec.Sources {
		if err := listed.read(file); err != nil {
			return im, err
		}
		im.Files = append(im.Files, filepath.Base(file))
	}
	switch {
	case listed.texts+listed.pairs == 0:
		return im, fmt.Errorf("there is no count in %s", phrase.And(spec.Sources))
	case listed.pairs == 0 && (spec.Pairs != "" || slices.Contains(spec.Rules, pairRule)):
		return im, errors.New("no row is of a pair: put the value that an entity is paired with in a column named other")
	}
	if listed.texts > 0 {
		im.Rules = append(im.Rules, textRule)
		err = im.takeSpellings(ctx, s, b, listed)
	}
	if listed.pairs > 0 && err == nil {
		im.Rules = append(im.Rules, pairRule)
		err = im.takePairs(ctx, s, spec.Pairs, listed)
	}
	if err = cmp.Or(err, im.checkEarlier(ctx, s)); err != nil {
		return im, err
	}
	im.Unused = listed.unused()
	return im, s.Store.Corpora.Import(ctx, scope, im.Imported)
}

// importRules returns the rule of the spellings' counts, and that of the pairs'.
func importRules(given []string) (textRule, pairRule string, err error) {
	for _, rule := range given {
		switch {
		case textRule == "" && slices.Contains(ImportRules, rule):
			textRule = rule
		case pairRule == "" && slices.Contains(ImportPairRules, rule):
			pairRule = rule
		default:
			return "", "", fmt.Errorf("--rule takes one of %s, and for pairs one of %s, so it cannot have %q", strings.Join(ImportRules, ", "), strings.Join(ImportPairRules, ", "), rule)
		}
	}
	return cmp.Or(textRule, ImportRules[0]), cmp.Or(pairRule, ImportPairRules[0]), nil
}

func (im *Imported) takeSpellings(ctx context.Context, s *services.Services, b clickhouse.BenchmarkInfo, listed *listedCounts) error {
	spellings, err := s.Store.Benchmarks.Spellings(ctx, b, im.Lang)
	if err != nil {
		return err
	}
	im.Spellings = len(spellings)
	for _, text := range slices.Sorted(slices.Values(spellings)) {
		count, isListed, err := listed.find(text, "")
		if err != nil {
			return err
		}
		if isListed {
			im.Texts, im.Counts = append(im.Texts, text), append(im.Counts, count)
		}
	}
	if len(im.Texts) == 0 {
		return fmt.Errorf("no text of the table is one of the %s spellings of %s; if they are in another language, give --spelling, or in lower case, --fold", im.Lang, b.Name)
	}
	return nil
}

// takePairs keeps the pairs of a spelling and its value in a column, which is by default the answer or else the country.
// A spelling's count is the largest among its pairs, so it is known only if they all are.
func (im *Imported) takePairs(ctx context.Context, s *services.Services, name string, listed *listedCounts) error {
	column, err := readColumn(ctx, s, im.Benchmark, im.Lang, cmp.Or(name, benchmark.AnswerColumn))
	if name == "" && errors.Is(err, errNoValues) {
		column, err = readColumn(ctx, s, im.Benchmark, im.Lang, countryColumn)
	}
	if err != nil {
		return err
	}
	for _, cell := range column.cells { // Another program needs no name for a country in this language.
		column.partners[cell.Text] = append(column.partners[cell.Text], cell.Items()...)
	}
	if column.name == benchmark.AnswerColumn {
		column.addRivals()
	}
	known, counts := partners{}, map[clickhouse.Drawn]uint64{}
	for text, values := range column.partners {
		for _, value := range values {
			for _, written := range append([]string{value}, column.names[value]...) {
				count, isListed, err := listed.find(text, written)
				if err != nil {
					return err
				}
				if isListed {
					known[text], counts[clickhouse.Drawn{Text: text, Other: value}] = append(known[text], value), count
					break
				}
			}
		}
	}
	p, lacking := clickhouse.NewPairing(known), map[string]bool{}
	for _, cell := range column.cells {
		lacking[cell.Text] = lacking[cell.Text] || slices.ContainsFunc(cell.Items(), func(value string) bool { return !slices.Contains(known[cell.Text], value) })
	}
	for _, cell := range column.cells {
		if !lacking[cell.Text] {
			p.Cells = append(p.Cells, cell.ID)
		}
	}
	if im.Cells, im.Paired = len(column.cells), len(p.Cells); im.Paired == 0 {
		return fmt.Errorf("no pair of the table is of an entity and its %s, as %q and %q are; --pairs names another column", column.name, column.cells[0].Text, column.cells[0].Joined)
	}
	p.Benchmark, p.Column, p.Cells = im.Benchmark, column.name, slices.Compact(slices.Sorted(slices.Values(p.Cells)))
	p.Identify()
	for i := range p.PairText {
		im.PairCounts = append(im.PairCounts, counts[p.Pair(i)])
	}
	im.Pairing = p
	return nil
}

// checkEarlier refuses to mix imported counts with caravan's own, or to lose a part of an earlier import.
func (im *Imported) checkEarlier(ctx context.Context, s *services.Services) error {
	scopes, err := s.Store.Corpora.Scopes(ctx, im.Corpus)
	if len(scopes) == 0 {
		return err
	}
	if isImported, err := s.Store.Corpora.IsImported(ctx, im.Corpus); !isImported {
		return cmp.Or(err, fmt.Errorf("the corpus %q has been counted from its text: give the imported counts another name", im.Corpus))
	}
	earlier, err := s.Store.Corpora.ImportedRules(ctx, im.Scope)
	for _, rule := range earlier {
		if !slices.ContainsFunc(im.Rules, func(now string) bool { return config.IsPaired(now) == config.IsPaired(rule) }) {
			return fmt.Errorf("the corpus %q has counts under the rule %s, which this import would remove: give all its tables in one command, or drop it first", im.Corpus, rule)
		}
	}
	return err
}
