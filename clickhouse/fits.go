package clickhouse

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"caravan/internal/regression"
)

// fittedParts is the one step that Go fills, from the steps in fittedPartsReads.
const fittedParts = "fitted_parts"

var fittedPartsReads = []string{"regressed_spellings", "factor_bins", "factor_choices"}

// unknownBin is that of a spelling for which a factor is not known.
const unknownBin = math.MinInt16

// regressed is one run's spellings under one score, in one type and language. Its slices of spellings are parallel.
type regressed struct {
	Unit      uint64
	Benchmark string
	Score     string
	Type      string
	Lang      string
	Groups    []string
	Reference string
	IDs       []uint64
	Cultures  []string
	Texts     []string
	Hits      []float64
	Trials    []float64
}

// binned is the bins of one run's spellings in one type and language, under one way to measure a factor.
type binned struct {
	Unit uint64
	Type string
	Lang string
	Way  string
	IDs  []uint64
	Bins []int16
}

type stratumKey struct {
	unit       uint64
	kind, lang string
}

// factorChoice is a row of factor_choices.
type factorChoice struct {
	ID        uint64
	Benchmark string
	Lang      string
	Ways      map[string]string // By factor.
}

// fitParts fills fitted_parts.
func (b *builder) fitParts(ctx context.Context) error {
	samples, err := scanAll(ctx, b.session, `
		SELECT unit, benchmark, score, type, lang, if(called_for = '', groups, [toString(called_for)]), reference_culture, ids, cultures, texts, all_hits, all_trials
		FROM (
			SELECT unit, benchmark, score, called_for, type, lang, groupArray(sample_id) AS ids, groupArray(toString(culture)) AS cultures,
				groupArray(text) AS texts, groupArray(hits) AS all_hits, groupArray(trials) AS all_trials
			FROM regressed_spellings GROUP BY ALL) AS spellings
		INNER JOIN (SELECT unit, groups, reference_culture FROM due) AS runs USING (unit)`,
		func(r *regressed) []any {
			return []any{&r.Unit, &r.Benchmark, &r.Score, &r.Type, &r.Lang, &r.Groups, &r.Reference, &r.IDs, &r.Cultures, &r.Texts, &r.Hits, &r.Trials}
		})
	if err != nil {
		return err
	}
	allBins, err := scanAll(ctx, b.session, "SELECT unit, type, lang, way, groupArray(sample_id), groupArray(toInt16(bin)) FROM factor_bins GROUP BY ALL",
		func(r *binned) []any { return []any{&r.Unit, &r.Type, &r.Lang, &r.Way, &r.IDs, &r.Bins} })
	if err != nil {
		return err
	}
	allChoices, err := scanAll(ctx, b.session, "SELECT choice, benchmark, lang, ways FROM factor_choices",
		func(c *factorChoice) []any { return []any{&c.ID, &c.Benchmark, &c.Lang, &c.Ways} })
	if err != nil {
		return err
	}
	bins, choices := map[stratumKey][]binned{}, map[[2]string][]factorChoice{}
	for _, each := range allBins {
		key := stratumKey{each.Unit, each.Type, each.Lang}
		bins[key] = append(bins[key], each)
	}
	for _, each := range allChoices {
		key := [2]string{each.Benchmark, each.Lang}
		choices[key] = append(choices[key], each)
	}
	return b.session.fillTable(ctx, fittedParts, func(store func(...any) error) error {
		for _, sample := range samples {
			byWay := sample.binsByWay(bins[stratumKey{sample.Unit, sample.Type, sample.Lang}])
			for _, group := range sample.Groups {
				if err := sample.fit(group, byWay, choices[[2]string{sample.Benchmark, sample.Lang}], store); err != nil {
					return fmt.Errorf("dividing the gap in %s for %s in %s: %w", sample.Score, sample.Type, sample.Lang, err)
				}
			}
		}
		return nil
	})
}

// binsByWay returns, for each way to measure a factor, the bins that are parallel to the sample's spellings.
func (r regressed) binsByWay(all []binned) map[string][]int16 {
	byWay := map[string][]int16{}
	for _, way := range all {
		binOf := make(map[uint64]int16, len(way.IDs))
		for i, id := range way.IDs {
			binOf[id] = way.Bins[i]
		}
		byWay[way.Way] = column(r.IDs, func(id uint64) int16 {
			if bin, ok := binOf[id]; ok {
				return bin
			}
			return unknownBin
		})
	}
	return byWay
}

// fit divides one group's gap under each choice, and stores a row for each factor that is known of any spelling, and for the remainder.
func (r regressed) fit(group string, byWay map[string][]int16, choices []factorChoice, store func(...any) error) error {
	var places []int
	for i, culture := range r.Cultures {
		if culture == group || culture == r.Reference || r.Reference == "" {
			places = append(places, i)
		}
	}
	slices.SortFunc(places, func(a, b int) int {
		return cmp.Or(cmp.Compare(r.Texts[a], r.Texts[b]), cmp.Compare(r.Cultures[a], r.Cultures[b]))
	})
	var sizes [2]uint64
	spellings := make([]regression.Spelling, len(places))
	for n, i := range places {
		spellings[n] = regression.Spelling{Side: regression.Reference, Hits: r.Hits[i], Trials: r.Trials[i]}
		if r.Cultures[i] == group {
			spellings[n].Side = regression.Group
		}
		sizes[spellings[n].Side]++
	}
	if slices.Contains(sizes[:], 0) {
		return nil // With one side there is no gap.
	}
	known := map[string][]int16{}
	for way, all := range byWay {
		bins := column(places, func(i int) int16 { return all[i] })
		if slices.Max(bins) != unknownBin {
			known[way] = bins
		}
	}
	for _, choice := range choices {
		factors := slices.DeleteFunc(slices.Sorted(maps.Keys(choice.Ways)), func(factor string) bool { return known[choice.Ways[factor]] == nil })
		result, err := regression.Decompose(spellings, column(factors, func(factor string) []int16 { return known[choice.Ways[factor]] }))
		if err != nil {
			return err
		}
		factors = append(factors, "remainder")
		for f, part := range append(result.Parts, result.Remainder) {
			influential := column(part.Influential, func(n int) string { return r.Texts[places[n]] })
			err := store(r.Unit, r.Score, r.Type, group, choice.ID, factors[f], result.Gap, part.Size, part.Variance, result.DF, part.Common,
				part.WithoutInfluential, influential, sizes[regression.Group], sizes[regression.Reference])
			if err != nil {
				return err
			}
		}
	}
	return nil
}
