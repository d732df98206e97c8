package counting

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"caravan/clickhouse"
	"caravan/internal/base/phrase"
	"caravan/internal/config"
	"caravan/internal/language"
	"caravan/internal/loading"
)

// readPairs finds the values of the column that --pairs names. If no phrase was asked for, it asks for every spelling that has one.
func (f *finder) readPairs(ctx context.Context, spec config.FindSpec, languages language.Catalog) error {
	b, err := loading.Chosen(ctx, f.Services)
	if err != nil {
		return err
	}
	lang, err := spellingLanguage(languages, b.Languages, spec.CorpusSpec)
	if err != nil {
		return err
	}
	if f.column, err = readColumn(ctx, f.Services, b.Name, lang, spec.Pairs); err != nil {
		return err
	}
	whole := f.pairingOf(f.column.partners)
	if err := f.column.check(whole); err != nil {
		return err
	}
	if f.Paired = whole.ID; len(f.asked) == 0 {
		f.asked = whole.Texts
	}
	pairs := 0
	for _, text := range f.asked {
		pairs += len(f.column.partners[text])
	}
	switch {
	case pairs == 0:
		return fmt.Errorf("no entity of %s that is spelt %q has a value in the column %s; to pair it with a phrase of your own, give --with", b.Name, f.asked[0], f.column.name)
	case !fitsPassages(len(f.asked)+pairs, spec.Passages):
		return fmt.Errorf("%s and %s, with %s each, are more than the limit of %s passages in all; choose fewer with --type or --top",
			phrase.Plural(len(f.asked), "phrase"), phrase.Plural(pairs, "pair"), phrase.Plural(spec.Passages, "passage"), phrase.Comma(maxPassages))
	}
	return nil
}

func fitsPassages(draws, each int) bool { return draws*max(1, each) <= maxPassages }

// pairing returns the pairs of the search's phrases, or nil.
func (f *finder) pairing() *clickhouse.Pairing {
	if len(f.With) > 0 && !fitsPassages(len(f.Phrases)*(1+len(f.With)), f.Passages) {
		slog.Warn("there are too many pairs to draw sentences for each, so only their documents are counted", "limit_on_passages", maxPassages)
		return nil
	}
	own := partners{}
	for _, text := range f.Phrases {
		others := slices.DeleteFunc(slices.Clone(f.With), func(other string) bool { return other == text })
		if others = append(others, f.column.partners[text]...); len(others) > 0 {
			own[text] = others
		}
	}
	if len(own) == 0 {
		return nil
	}
	return f.pairingOf(own)
}

func (f *finder) pairingOf(some partners) *clickhouse.Pairing {
	p := clickhouse.NewPairing(some)
	p.Column, p.Rule, p.Stops, p.OtherNames = f.column.name, f.Rule, f.Rules.Stops, f.column.names
	p.Identify()
	return p
}

// withZeros adds the pairs that some phrases have in the column, and that do not occur.
func (f *finder) withZeros(found []clickhouse.PairCount, phrases []string) []clickhouse.PairCount {
	isListed := map[clickhouse.Drawn]bool{}
	for _, pair := range found {
		isListed[pair.Drawn] = true
	}
	for _, text := range phrases {
		for _, other := range f.column.partners[text] {
			if pair := (clickhouse.Drawn{Text: text, Other: other}); !isListed[pair] {
				found, isListed[pair] = append(found, clickhouse.PairCount{Drawn: pair}), true
			}
		}
	}
	return found
}
