package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"caravan/internal/language"
	"caravan/internal/present/chart"
	"caravan/internal/task"
)

// The sections that trace the gap to its causes.

const estimateColumns = "entities, spellings, n, value, low, high, thin"

func (s *scope) isStudied(r row) bool { return r.text("culture") == s.Culture }

// isMain picks the rows for a figure that has room for one type, culture and language.
func (s *scope) isMain(r row) bool {
	return s.isStudied(r) && r.text("type") == s.mainType && r.text("lang") == s.Languages[0]
}

func (s *scope) mainRows() string {
	return fmt.Sprintf("The figure has %s %s in %s; the table has the rest too.", s.Culture, s.mainType, language.Name(s.Languages[0]))
}

func (s *scope) byBin(r row) (chart.Point, bool) {
	return chart.Point{
		Panel: title(r.text("type"), languageOf(r)), Series: r.text("model"), Category: r.text("frequency"), Order: r.number("bin"), Bar: r.number("entities"),
	}, s.isStudied(r)
}

func binChart(t measure, x string) chart.Chart {
	return chart.Chart{X: x, Y: t.title + " (%)", Line: noLine, Percent: true, Bars: "entities in the bin"}
}

func (s *scope) frequency(t measure) *section {
	view, sets := "by_frequency", "$wide"
	if s.Pool {
		view, sets = "by_pooled_frequency", "arrayExists(type -> $wide, types)"
	}
	return &section{
		ID: "frequency-" + t.id, Title: t.title + " by frequency", measure: t, needs: []need{answers, counts},
		Note: fmt.Sprintf("The figure has the %s entities; the table has both cultures.", s.Culture),
		template: `SELECT model, corpus, type, lang, culture, bin, frequency, ` + estimateColumns + `, corpus_complete, unanswered
FROM ` + view + `($score, $rule, $normalization)
WHERE $corpora AND ` + sets + `
ORDER BY type, lang, model, culture, bin`,
		chart: binChart(t, "occurrences in the language's corpus"), place: s.byBin,
	}
}

func (s *scope) overlap(t measure) *section {
	return &section{
		ID: "overlap-" + t.id, Title: t.title + " by frequency in other languages", measure: t, needs: []need{answers, otherCounts},
		Note: fmt.Sprintf("The figure has the %s entities; the table has both cultures.", s.Culture),
		template: `SELECT model, corpora, type, lang, culture, bin, frequency, ` + estimateColumns + `, corpus_complete, unanswered
FROM by_overlap($score, $rule, $other_normalization)
WHERE $wide
ORDER BY type, lang, model, culture, bin`,
		chart: binChart(t, "occurrences in other languages' corpora"), place: s.byBin,
	}
}

func polysemous(r row, yes, no string) string {
	return map[string]string{"1": yes, "0": no, "": "unknown"}[r.text("polysemous")]
}

func (s *scope) polysemy(t measure) *section {
	return &section{
		ID: "polysemy-" + t.id, Title: t.title + " by polysemy", measure: t, needs: []need{answers, lexicon},
		Note: fmt.Sprintf("A spelling is polysemous if the lexicon also lists it as an ordinary word. The figure has the %s entities.", s.Culture),
		template: `SELECT model, type, lang, culture, polysemous, ` + estimateColumns + `, unanswered
FROM by_polysemy($score, $polysemy)
WHERE $wide
ORDER BY model, lang, type, culture, polysemous`,
		chart: chart.Chart{Y: t.title + " (%)", Line: noLine, Percent: true},
		place: func(r row) (chart.Point, bool) {
			return chart.Point{Panel: title(r.text("model"), languageOf(r)), Category: r.text("type"), Series: polysemous(r, "polysemous", "not polysemous")}, s.isStudied(r)
		},
	}
}

func (s *scope) topCommand(t measure) string {
	return fmt.Sprintf("probe --model MODEL --task %s --top %d --corpus NAME", t.task, s.Top)
}

// labelled names a model with a number that orders it, if it has one.
func labelled(r row, column string, format func(float64) string) (name string, order float64) {
	if n := r.number(column); !math.IsNaN(n) {
		return fmt.Sprintf("%s (%s)", r.text("model"), format(n)), n
	}
	return r.text("model"), math.Inf(1)
}

func (s *scope) size(t measure) *section {
	return &section{
		ID: "size-" + t.id, Title: t.title + " on frequent entities, by model size", measure: t, needs: []need{answers, counts, lexicon}, widen: s.topCommand(t),
		Note: fmt.Sprintf("Those of each country's %d most frequent spellings that the model was asked about. Sizes come from the study file. %s", s.Top, s.mainRows()),
		template: `SELECT model, parameters, corpus, type, lang, culture, polysemous, ` + estimateColumns + `, corpus_complete, unanswered
FROM by_model_size($score, $rule, $normalization, $polysemy, $top)
WHERE $corpora AND $frequent
ORDER BY parameters, model, type, lang, culture, polysemous`,
		chart: chart.Chart{X: "model (parameters)", Y: t.title + " (%)", Line: noLine, Percent: true, Wide: true},
		place: func(r row) (chart.Point, bool) {
			name, order := labelled(r, "parameters", func(n float64) string {
				if n >= 1e9 {
					return humanize.FtoaWithDigits(n/1e9, 1) + "B"
				}
				return humanize.FtoaWithDigits(n/1e6, 1) + "M"
			})
			return chart.Point{Panel: s.mainType, Category: name, Order: order, Series: polysemous(r, "polysemous", "not polysemous")}, s.isMain(r)
		},
	}
}

func (s *scope) country(t measure) *section {
	return &section{
		ID: "country-" + t.id, Title: t.title + " by country", measure: t, needs: []need{answers, counts}, widen: s.topCommand(t),
		Note: fmt.Sprintf("Those of each country's %d most frequent spellings that the model was asked about. The figure has %s, by the language family "+
			"behind a region's names and then by the share that is polysemous, which follows the country's name.", s.Top, s.mainType),
		template: `SELECT model, type, culture, family, country, lang, top_spellings, probed_spellings, polysemous_share,
    n, value, low, high, thin, corpus_complete, unanswered
FROM by_country($score, $rule, $normalization, $polysemy, $top)
WHERE corpus = $first_corpus AND $frequent
ORDER BY model, type, culture, family, polysemous_share, country, lang`,
		chart: chart.Chart{Y: t.title + " (%)", Line: noLine, Percent: true, Wide: true},
		place: func(r row) (chart.Point, bool) {
			point := chart.Point{Panel: title(r.text("model"), r.text("culture")), Category: r.text("country"), Series: languageOf(r)}
			if share := r.number("polysemous_share"); !math.IsNaN(share) {
				point.Category += fmt.Sprintf(" %.0f%%", share)
			}
			if family := r.text("family"); family != "" && r.text("lang") == s.Languages[0] {
				point.Series += ": " + family
			}
			return point, r.text("type") == s.mainType
		},
	}
}

func (s *scope) tokenCount(t measure) *section {
	return &section{
		ID: "tokens-" + t.id, Title: t.title + " by token count", measure: t, needs: []need{answers, tokens}, widen: "probe --model MODEL --task tokens",
		Note: s.mainRows(),
		template: `SELECT model, type, lang, culture, tokens, polysemous, ` + estimateColumns + `, unanswered
FROM by_tokens($score, $polysemy)
WHERE $wide
ORDER BY model, type, lang, culture, polysemous, tokens`,
		chart: chart.Chart{X: "tokens", Y: t.title + " (%)", Line: noLine, Percent: true},
		place: func(r row) (chart.Point, bool) {
			bin := cmp.Or(map[string]string{"5": "5-6", "7": "7-8", "9": "9-12", "13": "13-16", "17": "17+"}[r.text("tokens")], r.text("tokens"))
			return chart.Point{Panel: title(r.text("model"), r.text("type"), languageOf(r)), Category: bin, Order: r.number("tokens"), Series: polysemous(r, "a token is polysemous", "no token is")}, s.isMain(r)
		},
	}
}

func (s *scope) vocabulary(t measure) *section {
	return &section{
		ID: "vocabulary-" + t.id, Title: t.title + " on one-token entities, by vocabulary size", measure: t, needs: []need{answers, tokens},
		widen: "probe --model MODEL --task " + t.task + ",tokens --sample all", Note: fmt.Sprintf("The figure has the %s entities; the table has both cultures.", s.Culture),
		template: `SELECT model, script, script_tokens, type, lang, culture, ` + estimateColumns + `, unanswered
FROM by_vocabulary($score)
WHERE $wide
ORDER BY lang, script_tokens, model, type, culture`,
		chart: chart.Chart{X: "model (tokens in the language's script)", Y: t.title + " (%)", Line: noLine, Percent: true, Wide: true},
		place: func(r row) (chart.Point, bool) {
			name, order := labelled(r, "script_tokens", humanize.Commaf)
			return chart.Point{Panel: languageOf(r), Category: name, Order: order, Series: r.text("type")}, s.isStudied(r)
		},
	}
}

func (s *scope) partsOfSpeech() []*section {
	t, needs := measure{task: task.POS, id: task.POS}, []need{sentences, answers}
	casing := func(r row) string { return languageOf(r) + map[string]string{"0": ", lower case"}[r.text("cased")] }
	const from = "\nFROM by_part_of_speech\nWHERE $wide\n"
	return []*section{{
		ID: "part-of-speech", Title: "Parts of speech", measure: t, needs: needs,
		Note:     "The tag of a frequent entity's first word, in sentences sampled from a corpus.",
		template: "SELECT model, type, lang, cased, pos, spellings, n, value, low, high, thin, unanswered" + from + "ORDER BY type, lang, cased DESC, model, pos",
		chart:    chart.Chart{Y: "share of sentences (%)", Line: noLine, Percent: true},
		place: func(r row) (chart.Point, bool) {
			order := slices.Index([]string{"noun", "adjective", "verb", "other"}, r.text("pos"))
			return chart.Point{Panel: r.text("type"), Category: r.text("pos"), Order: float64(order), Series: title(casing(r), r.text("model"))}, true
		},
	}, {
		ID: "entropy", Title: "Entropy of the part of speech", measure: t, needs: needs,
		Note:     "Over noun, adjective, verb and other: 0 bits if an entity's role never varies, and at most 2.",
		template: "SELECT DISTINCT model, type, lang, cased, spellings, n, entropy, entropy_low, entropy_high, thin, unanswered" + from + "ORDER BY type, lang, cased DESC, model",
		chart:    chart.Chart{Y: "entropy (bits)", Line: noLine}, estimate: [3]string{"entropy", "entropy_low", "entropy_high"},
		place: func(r row) (chart.Point, bool) {
			return chart.Point{Panel: "Frequent entities", Category: r.text("type"), Series: title(casing(r), r.text("model"))}, true
		},
	}}
}
