package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/language"
	"caravan/internal/present/chart"
	"caravan/internal/task"
)

// The sections that trace the gap to its causes.

const estimateColumns = "entities, spellings, n, value, low, high, thin"

// isMain picks the rows for a figure that has room for one type, culture and language.
func (s *Study) isMain(r Row) bool {
	return s.isStudied(r) && r.Text("type") == s.mainType && r.Text("lang") == s.Languages[0]
}

func (s *Study) mainRows() string {
	entities := strings.TrimSpace(s.onlyGroup() + " " + s.mainType)
	return fmt.Sprintf("The figure has %s in %s; the table has the rest too.", entities, language.Name(s.Languages[0]))
}

func (s *Study) byBin(r Row) (chart.Point, bool) {
	return chart.Point{
		Panel: title(r.Text("type"), languageOf(r)), Series: r.Text("model"), Category: r.Text("frequency"), Order: r.Number("bin"), Bar: r.Number("entities"),
	}, s.isStudied(r)
}

const (
	inBin = "$rule AND caravan_bin(occurrences) = {bin}"
	inTop = " IN (SELECT %s FROM top_entities($rule, $normalization, $polysemy, $top) WHERE %s)"
)

// frequencyBins is as caravan_bin_name has them, from the bin -1.
var frequencyBins = []string{"0", "1-9", "10-99", "100-999", "1k-10k", "10k-100k", "100k-1M", "1M+"}

// BinName takes a bin's number.
func BinName(bin string) string {
	if n, err := strconv.Atoi(bin); err == nil && n >= -1 && n+1 < len(frequencyBins) {
		return frequencyBins[n+1]
	}
	return bin
}

// TokenBinName takes the least count of a bin.
func TokenBinName(least string) string {
	return cmp.Or(map[string]string{"5": "5-6", "7": "7-8", "9": "9-12", "13": "13-16", "17": "17+"}[least], least)
}

// counted says what a counting rule counts.
func counted(rule string) string {
	switch {
	case rule == config.ByDocuments:
		return "documents"
	case strings.HasPrefix(rule, config.ByPairs):
		return "documents with the pair"
	case config.IsPaired(rule):
		return "sentences with the pair"
	}
	return "occurrences"
}

func binChart(t measure, x string) chart.Chart {
	return chart.Chart{X: x, Y: t.title + " (%)", Line: noLine, Percent: true, Bars: "entities in the bin",
		Bins: frequencyBins}
}

func (s *Study) frequency(t measure) *Section {
	view, sets := "by_frequency", "$wide"
	if s.Pool {
		view, sets = "by_pooled_frequency", "arrayExists(type -> $wide, types)"
	}
	return &Section{
		ID: "frequency-" + t.id, Title: t.title + " by frequency", measure: t, needs: []need{answers, counts},
		Note: s.studiedRows(),
		template: `SELECT model, corpus, type, lang, culture, bin, frequency, ` + estimateColumns + `, corpus_complete, unanswered
FROM ` + view + `($score, $rule, $normalization)
WHERE $corpora AND ` + sets + `
ORDER BY type, lang, model, culture, bin`,
		Chart: binChart(t, counted(s.Rule)+" in the language's corpus"), place: s.byBin,
		behind: "$count_key IN (SELECT count_key FROM frequencies WHERE $normalization AND corpus = {corpus} AND " + inBin + ")",
	}
}

func (s *Study) overlap(t measure) *Section {
	return &Section{
		ID: "overlap-" + t.id, Title: t.title + " by frequency in other languages", measure: t, needs: []need{answers, otherCounts},
		Note: s.studiedRows(),
		template: `SELECT model, corpora, type, lang, culture, bin, frequency, ` + estimateColumns + `, corpus_complete, unanswered
FROM by_overlap($score, $rule, $other_normalization)
WHERE $wide
ORDER BY type, lang, model, culture, bin`,
		Chart: binChart(t, counted(s.Rule)+" in other languages' corpora"), place: s.byBin,
		behind: "$count_key IN (SELECT count_key FROM overlaps WHERE $other_normalization AND " + inBin + ")",
	}
}

func polysemous(r Row, yes, no string) string {
	return map[string]string{"1": yes, "0": no, "": "unknown"}[r.Text("polysemous")]
}

func (s *Study) polysemy(t measure) *Section {
	return &Section{
		ID: "polysemy-" + t.id, Title: t.title + " by polysemy", measure: t, needs: []need{answers, lexicon},
		Note: "A spelling is polysemous if the lexicon also lists it as an ordinary word. " + s.studiedRows(),
		template: `SELECT model, type, lang, culture, polysemous, ` + estimateColumns + `, unanswered
FROM by_polysemy($score, $polysemy)
WHERE $wide
ORDER BY model, lang, type, culture, polysemous`,
		behind: "(spelling_id, type) IN (SELECT spelling_id, type FROM spelling_polysemy WHERE $polysemy AND polysemous = {polysemous})",
		Chart:  chart.Chart{Y: t.title + " (%)", Line: noLine, Percent: true},
		place: func(r Row) (chart.Point, bool) {
			return chart.Point{Panel: title(r.Text("model"), languageOf(r)), Category: r.Text("type"), Series: polysemous(r, "polysemous", "not polysemous")}, s.isStudied(r)
		},
	}
}

func (s *Study) topCommand(t measure) string {
	return fmt.Sprintf("probe --model MODEL --task %s --top %d --corpus NAME", t.task, s.Top)
}

// labelled names a model with a number that orders it, if it has one.
func labelled(r Row, column string, format func(float64) string) (name string, order float64) {
	if n := r.Number(column); !math.IsNaN(n) {
		return fmt.Sprintf("%s (%s)", r.Text("model"), format(n)), n
	}
	return r.Text("model"), math.Inf(1)
}

func (s *Study) size(t measure) *Section {
	return &Section{
		ID: "size-" + t.id, Title: t.title + " on frequent entities, by model size", measure: t, needs: []need{answers, counts, lexicon}, widen: s.topCommand(t),
		Note: fmt.Sprintf("This takes each country's %d most frequent spellings, as far as the model was asked about them. Sizes come from the study file. %s", s.Top, s.mainRows()),
		template: `SELECT model, parameters, corpus, type, lang, culture, polysemous, ` + estimateColumns + `, corpus_complete, unanswered
FROM by_model_size($score, $rule, $normalization, $polysemy, $top)
WHERE $corpora AND $frequent
ORDER BY parameters, model, type, lang, culture, polysemous`,
		behind: "(entity_id, spelling_id)" + fmt.Sprintf(inTop, "entity_id, spelling_id", "corpus = {corpus} AND polysemous = {polysemous}"),
		Chart:  chart.Chart{X: "model (parameters)", Y: t.title + " (%)", Line: noLine, Percent: true, Wide: true},
		place: func(r Row) (chart.Point, bool) {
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

func (s *Study) country(t measure) *Section {
	order := "by the language family behind a region's names and then by polysemy"
	if s.HasManyGroups() {
		order = "from the highest score to the lowest"
	}
	return &Section{
		ID: "country-" + t.id, Title: t.title + " by country", measure: t, needs: []need{answers, counts}, widen: s.topCommand(t),
		Note: fmt.Sprintf("This takes each country's %d most frequent spellings, as far as the model was asked about them. The figure has %s, %s. "+
			"With a word list, the share that is polysemous follows a country's name.", s.Top, s.mainType, order),
		template: `SELECT model, type, culture, family, country, lang, top_spellings, probed_spellings, polysemous_share,
    entities, n, value, low, high, thin, corpus_complete, unanswered
FROM by_country($score, $rule, $normalization, $polysemy, $top)
WHERE corpus = $first_corpus AND $frequent
ORDER BY model, type, culture, family, polysemous_share, country, lang`,
		behind:         "entity_id" + fmt.Sprintf(inTop, "entity_id", "benchmark = $benchmark AND corpus = $first_corpus AND country = {country}"),
		placesCultures: true,
		Chart:          chart.Chart{Y: t.title + " (%)", Line: noLine, Percent: true, Wide: !s.HasManyGroups(), Rows: s.HasManyGroups()},
		place: func(r Row) (chart.Point, bool) {
			point := chart.Point{Panel: title(r.Text("model"), r.Text("culture")), Category: r.Text("country"), Series: languageOf(r)}
			if share := r.Number("polysemous_share"); !math.IsNaN(share) {
				point.Category += fmt.Sprintf(" %.0f%%", share)
			}
			if family := r.Text("family"); family != "" && r.Text("lang") == s.Languages[0] {
				point.Series += ": " + family
			}
			return point, r.Text("type") == s.mainType
		},
	}
}

func (s *Study) tokenCount(t measure) *Section {
	return &Section{
		ID: "tokens-" + t.id, Title: t.title + " by token count", measure: t, needs: []need{answers, tokens}, widen: "probe --model MODEL --task tokens",
		Note: s.mainRows(),
		template: `SELECT model, type, lang, culture, tokens, polysemous, ` + estimateColumns + `, unanswered
FROM by_tokens($score, $polysemy)
WHERE $wide
ORDER BY model, type, lang, culture, polysemous, tokens`,
		behind: `(model, spelling_id) IN (SELECT model, spelling_id FROM spelling_tokens
    WHERE caravan_token_bin(n_tokens) = {tokens} AND ifNull(toString(polysemous[{type}][` + clickhouse.Literal(s.Polysemy) + `]), '') = {polysemous})`,
		Chart: chart.Chart{Bins: []string{"1", "2", "3", "4", "5-6", "7-8", "9-12", "13-16", "17+"}, X: "tokens", Y: t.title + " (%)", Line: noLine, Percent: true},
		place: func(r Row) (chart.Point, bool) {
			return chart.Point{Panel: title(r.Text("model"), r.Text("type"), languageOf(r)), Category: r.Shown("tokens"), Order: r.Number("tokens"), Series: polysemous(r, "a token is polysemous", "no token is")}, s.isMain(r)
		},
	}
}

func (s *Study) vocabulary(t measure) *Section {
	return &Section{
		ID: "vocabulary-" + t.id, Title: t.title + " on one-token entities, by vocabulary size", measure: t, needs: []need{answers, tokens},
		widen: "probe --model MODEL --task " + t.task + ",tokens --sample all", Note: s.studiedRows(),
		template: `SELECT model, script, script_tokens, type, lang, culture, ` + estimateColumns + `, unanswered
FROM by_vocabulary($score)
WHERE $wide
ORDER BY lang, script_tokens, model, type, culture`,
		behind: "(model, spelling_id) IN (SELECT model, spelling_id FROM spelling_tokens WHERE n_tokens = 1)",
		Chart:  chart.Chart{X: "model (tokens in the language's script)", Y: t.title + " (%)", Line: noLine, Percent: true, Wide: true},
		place: func(r Row) (chart.Point, bool) {
			name, order := labelled(r, "script_tokens", humanize.Commaf)
			return chart.Point{Panel: languageOf(r), Category: name, Order: order, Series: r.Text("type")}, s.isStudied(r)
		},
	}
}

func (s *Study) partsOfSpeech() []*Section {
	t, needs := measure{task: task.POS, id: task.POS}, []need{sentences, answers}
	casing := func(r Row) string { return languageOf(r) + map[string]string{"0": ", lower case"}[r.Text("cased")] }
	const from = "\nFROM by_part_of_speech\nWHERE $wide\n"
	return []*Section{{
		ID: "part-of-speech", Title: "Parts of speech", measure: t, needs: needs,
		Note:     "The tag of a frequent entity's first word, in sentences sampled from a corpus.",
		template: "SELECT model, type, lang, cased, pos, spellings, n, value, low, high, thin, unanswered" + from + "ORDER BY type, lang, cased DESC, model, pos",
		Chart:    chart.Chart{Y: "share of sentences (%)", Line: noLine, Percent: true},
		place: func(r Row) (chart.Point, bool) {
			order := slices.Index([]string{"noun", "adjective", "verb", "other"}, r.Text("pos"))
			return chart.Point{Panel: r.Text("type"), Category: r.Text("pos"), Order: float64(order), Series: title(casing(r), r.Text("model"))}, true
		},
	}, {
		ID: "entropy", Title: "Entropy of the part of speech", measure: t, needs: needs,
		Note:     "Over noun, adjective, verb and other: 0 bits if an entity's role never varies, and at most 2.",
		template: "SELECT DISTINCT model, type, lang, cased, spellings, n, entropy, entropy_low, entropy_high, thin, unanswered" + from + "ORDER BY type, lang, cased DESC, model",
		Chart:    chart.Chart{Y: "entropy (bits)", Line: noLine}, estimate: [3]string{"entropy", "entropy_low", "entropy_high"},
		place: func(r Row) (chart.Point, bool) {
			return chart.Point{Panel: "Frequent entities", Category: r.Text("type"), Series: title(casing(r), r.Text("model"))}, true
		},
	}}
}
