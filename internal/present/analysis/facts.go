package analysis

import (
	"fmt"
	"maps"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/config"
	"caravan/internal/present/chart"
)

// The sections that trace facts to the text.

// facts has sections for each task whose answer is the entities' answer column, or another that a corpus has been paired by.
func (s *Study) facts(m measures) (sections []*Section) {
	for _, t := range m.headlines {
		asked := s.tasks.Named(t.task)
		if t.column = asked.AnswerColumn(); t.column != benchmark.AnswerColumn && !s.isPairedBy(t.column) {
			continue
		}
		if sections = append(sections, s.factFrequency(t)); t.column == benchmark.AnswerColumn && asked.HasChoices() {
			sections = append(sections, s.wrongChoices(t))
		}
	}
	return sections
}

func (s *Study) isPairedBy(column string) bool {
	return column != "" && slices.ContainsFunc(slices.Collect(maps.Values(s.corpus)), func(corpus string) bool { return s.paired[corpus] == column })
}

func pairs(s *Study, t measure) string {
	fold := map[string]string{"fold": " --fold"}[s.Normalization]
	return s.unless(s.isPairedBy(t.column), "count --corpus NAME --lang "+shellescape.Quote(s.Languages[0])+fold+" --pairs "+shellescape.Quote(t.column)+" SOURCE")
}

// inPairedCorpus keeps the rows of the corpora whose pairs are of the task's answer.
const inPairedCorpus = `$corpora AND (lang, corpus) IN (SELECT lang, corpus FROM counted_corpora WHERE benchmark = $benchmark AND $normalization AND paired_column = $column)`

// withChance draws a row's chance beside its estimate.
func withChance(r Row, point chart.Point) chart.Point {
	point.Baseline = r.Number("chance")
	return point
}

func (s *Study) factFrequency(t measure) *Section {
	ofPair, ofSubject := config.ByPairs, s.Rule
	if config.IsPaired(s.Rule) {
		ofPair, ofSubject = s.Rule, config.Rules[0]
	}
	under := func(rule string) string {
		return fmt.Sprintf("SELECT %s AS rule, * FROM facts_by_frequency($score, rule = %[1]s, $normalization)", clickhouse.Literal(rule))
	}
	figure := binChart(t, "count in the language's corpus")
	figure.Baselines = "chance"
	return &Section{
		ID: "facts-" + t.id, Title: t.title + " by the count of the pair, and of the subject", measure: t, needs: []need{answers, pairs},
		Note: "A pair is a fact's subject together with its right answer. All relations are taken together. They differ in their number of choices, so chance differs from bin to bin. " +
			"The corpus shows what the model read only if the model was trained on it, or on text like it.",
		template: `SELECT model, corpus, lang, culture, rule, bin, frequency, entities, spellings, n, value, low, high, chance, thin, corpus_complete, unanswered
FROM
(
    ` + under(ofPair) + `
    UNION ALL
    ` + under(ofSubject) + `
)
WHERE ` + inPairedCorpus + ` AND $whole_set
ORDER BY lang, model, culture, NOT caravan_is_paired(rule), bin`,
		behind: "caravan_count_key({rule}, spelling_id, type, culture) IN " +
			"(SELECT count_key FROM frequencies WHERE $normalization AND corpus = {corpus} AND rule = {rule} AND caravan_bin(occurrences) = {bin})",
		Chart: figure,
		place: func(r Row) (chart.Point, bool) {
			of := counted(r.Text("rule"))
			if !config.IsPaired(r.Text("rule")) {
				of += " of the subject"
			}
			return withChance(r, chart.Point{Panel: s.factPanel(r, of), Series: r.Text("model"), Category: r.Text("frequency"), Order: r.Number("bin"), Bar: r.Number("entities")}), true
		},
		placesCultures: true,
	}
}

// factPanel names the culture only if there are several.
func (s *Study) factPanel(r Row, name string) string {
	if !s.HasOneCulture() {
		return title(r.Text("culture"), name, languageOf(r))
	}
	return title(name, languageOf(r))
}

func (s *Study) wrongChoices(t measure) *Section {
	ways := []string{"pairs", "pair_sentences", "overall"}
	names := []string{"documents with the subject", "sentences with the subject", "documents overall"}
	t.score = "" // A row is of wrong prompts, and so does not lead to a list of entities' scores.
	return &Section{
		ID: "wrong-choices-" + t.id, Title: "Wrong choices that the corpus favours, in the task " + t.task, measure: t, needs: []need{answers, pairs},
		Note: "Of the prompts where a model made a wrong choice, the share in which that was the choice that occurs most: together with the subject, or overall. " +
			"Chance is what picking one of the wrong choices at random would give.",
		widen: "probe --model A_MODEL_THAT_GIVES_LIKELIHOODS --task " + t.task,
		template: `SELECT model, corpus, lang, culture, most_by, spellings, n, value, low, high, chance, thin, corpus_complete, unanswered
FROM wrong_choices($normalization)
WHERE ` + inPairedCorpus + ` AND $whole_set
ORDER BY lang, model, culture, most_by = 'overall', most_by DESC`,
		Chart: chart.Chart{X: "the choice has the most", Y: "share of wrong choices (%)", Line: noLine, Percent: true, Baselines: "chance"},
		place: func(r Row) (chart.Point, bool) {
			way := slices.Index(ways, r.Text("most_by"))
			return withChance(r, chart.Point{Panel: s.factPanel(r, "wrong choices"), Series: r.Text("model"), Category: names[way], Order: float64(way)}), true
		},
		placesCultures: true,
	}
}
