// Package analysis holds the queries, figures and sentences that the report and the site share. Every statistic in them comes from a view.
package analysis

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/config"
	"caravan/internal/language"
	"caravan/internal/task"
)

// Study is what is shown: a benchmark and the options, with what they leave open decided from the store.
type Study struct {
	config.ReportSettings
	clickhouse.BenchmarkInfo

	Probed, Counted []string // Every model that has answers, and every corpus of the benchmark's languages.

	store         *clickhouse.Store
	short         map[string]string // By model.
	tasks         task.Catalog
	rules         language.Catalog
	corpus        map[string]string   // By language.
	paired        map[string]string   // By corpus, the column that its pairs are of.
	others        []string            // Corpora of other languages, under OverlapNormalization.
	models, peers map[string][]string // By task: those that are shown, and all.
	languages     map[string]int      // By task, the most that any one model has been asked in.
	treated       []string            // Tasks.
	cultures      []string            // Those that have entities to probe.
	columns, by   []column            // All, and those that get sections.
	hasLexicon    bool
	hasAliases    bool
	mainType      string // The type with the most entities, for figures that have room for one.
}

// Open finds out what the store has on a benchmark.
func Open(ctx context.Context, store *clickhouse.Store, b clickhouse.BenchmarkInfo, options config.ReportSettings) (*Study, error) {
	s := &Study{store: store, ReportSettings: options, BenchmarkInfo: b, corpus: map[string]string{}, paired: map[string]string{}, models: map[string][]string{}, peers: map[string][]string{}, languages: map[string]int{}}
	var err error
	if s.tasks, err = store.Tasks.Catalog(ctx); err != nil {
		return nil, err
	}
	if s.rules, err = store.Languages.Catalog(ctx); err != nil {
		return nil, err
	}
	first := s.rules.For(b.Languages[0]).Rule
	if s.Rule == config.Rules[0] && !slices.ContainsFunc(b.Languages, func(lang string) bool { return s.rules.For(lang).Rule != first }) {
		s.Rule = first
	}
	var counted, probed, lexicons, composition, languages, columns, aliases *Result
	var queries errgroup.Group
	for into, sql := range map[**Result]string{
		&counted: `SELECT corpus, corpus_lang, lang, normalization, paired_column FROM counted_corpora
		WHERE benchmark = $benchmark AND has(rules, ` + clickhouse.Literal(s.Rule) + ") ORDER BY size_order",
		&probed:      "SELECT task, model, countIf(treatment != '' AND $models) AS treated FROM runs WHERE benchmark = $benchmark GROUP BY task, model ORDER BY task, model",
		&lexicons:    "SELECT lang FROM lexicons WHERE lang IN " + clickhouse.Literals(b.Languages),
		&composition: "SELECT type, culture FROM composition WHERE benchmark = $benchmark ORDER BY sum(entities) OVER (PARTITION BY type) DESC, type",
		&languages:   `SELECT task, max(n) AS languages FROM (SELECT task, uniqExact(lang) AS n FROM main_sets WHERE benchmark = $benchmark AND $models GROUP BY task, model) GROUP BY task`,
		&columns:     columnsQuery,
		&aliases:     "SELECT 1 FROM extra_columns WHERE benchmark = $benchmark AND arrayExists(name -> startsWith(name, 'aliases_'), mapKeys(extra)) LIMIT 1",
	} {
		queries.Go(func() (err error) {
			*into, err = s.Query(ctx, sql)
			return err
		})
	}
	if err := queries.Wait(); err != nil {
		return nil, err
	}
	for _, r := range composition.Rows {
		if s.mainType = cmp.Or(s.mainType, r.Text("type")); r.Text("culture") != benchmark.Foreign {
			s.cultures = append(s.cultures, r.Text("culture"))
		}
	}
	s.cultures = slices.Compact(slices.Sorted(slices.Values(s.cultures)))
	if err := cmp.Or(s.chooseModels(probed), s.chooseColumns(columns)); err != nil {
		return nil, err
	}
	for _, r := range languages.Rows {
		s.languages[r.Text("task")] = int(r.Number("languages"))
	}
	s.hasLexicon, s.hasAliases = len(lexicons.Rows) > 0, len(aliases.Rows) > 0
	return s, s.chooseCorpora(counted)
}

func (s *Study) chooseModels(probed *Result) error {
	for _, r := range probed.Rows {
		task, model := r.Text("task"), r.Text("model")
		if s.peers[task] = append(s.peers[task], model); len(s.Models) == 0 || slices.Contains(s.Models, model) {
			s.models[task] = append(s.models[task], model)
		}
		if s.Probed = append(s.Probed, model); r.Number("treated") > 0 {
			s.treated = append(s.treated, task)
		}
	}
	s.Probed = slices.Compact(slices.Sorted(slices.Values(s.Probed)))
	s.short = ShortNames(s.Probed)
	if s.Baseline != "" && !slices.Contains(s.Probed, s.Baseline) {
		return fmt.Errorf("the baseline %q has no answers on this benchmark; `caravan status` lists the models", s.Baseline)
	}
	for _, model := range s.Models {
		if !slices.Contains(s.Probed, model) {
			return fmt.Errorf("the model %q has no answers on this benchmark; `caravan status` lists the models", model)
		}
	}
	return nil
}

// Query runs a statement with the study's placeholders.
func (s *Study) Query(ctx context.Context, template string) (*Result, error) {
	return Query(ctx, s.store, s.sql(template, measure{}))
}

func (s *Study) chooseCorpora(counted *Result) error {
	own := counted.where(func(r Row) bool {
		return r.Text("corpus_lang") == r.Text("lang") && r.Text("normalization") == s.Normalization
	})
	for _, name := range s.Corpora {
		used := false
		for _, r := range own {
			if lang := r.Text("lang"); r.Text("corpus") == name {
				if s.corpus[lang] != "" && s.corpus[lang] != name {
					return fmt.Errorf("the corpora %q and %q are both in %s; a report takes one for each language", s.corpus[lang], name, lang)
				}
				s.corpus[lang], used = name, true
			}
		}
		if !used {
			return fmt.Errorf("no corpus named %q is counted in %s with normalization %s; `caravan status` lists them", name, strings.Join(s.Languages, " or "), s.Normalization)
		}
	}
	for _, r := range own {
		if !slices.Contains(s.Counted, r.Text("corpus")) {
			s.Counted = append(s.Counted, r.Text("corpus"))
		}
		s.paired[r.Text("corpus")] = cmp.Or(r.Text("paired_column"), s.paired[r.Text("corpus")])
		s.corpus[r.Text("lang")] = cmp.Or(s.corpus[r.Text("lang")], r.Text("corpus"))
	}
	others := map[string][]string{}
	for _, r := range counted.where(func(r Row) bool { return r.Text("corpus_lang") != r.Text("lang") }) {
		others[r.Text("normalization")] = append(others[r.Text("normalization")], r.Text("corpus"))
	}
	if s.OverlapNormalization == "" {
		if s.OverlapNormalization = "fold"; slices.ContainsFunc(others["none"], func(name string) bool { return !slices.Contains(others["fold"], name) }) {
			s.OverlapNormalization = "none"
		}
	}
	s.others = slices.Compact(slices.Sorted(slices.Values(others[s.OverlapNormalization])))
	return nil
}

// baseline is the model that was named, unless it did not do the task. With "", the views choose.
func (s *Study) baseline(t measure) string {
	if t.task != "" && !slices.Contains(s.peers[t.task], s.Baseline) {
		return ""
	}
	return s.Baseline
}

// placeholder also matches string literals, so that what is inside them is passed over.
var placeholder = regexp.MustCompile(`\$[a-z_]+|'(?s:[^'\\]|\\.)*'`)

// sql fills a query's placeholders. $sample, $wide and $frequent are conditions that choose each model's prompt sets.
// $whole_set chooses one for all types together: that which $wide has for the most types.
func (s *Study) sql(template string, t measure) string {
	literal := clickhouse.Literal
	models, andModels := "true", ""
	if len(s.Models) > 0 {
		models = "model IN " + clickhouse.Literals(s.Models)
		andModels = " AND " + models
	}
	sets := func(purpose string) string {
		return fmt.Sprintf("(model, prompt_set, type, lang) IN (SELECT model, prompt_set, type, lang FROM main_sets\n"+
			"    WHERE benchmark = %s AND task = %s AND purpose = '%s'%s)", literal(s.Name), literal(t.task), purpose, andModels)
	}
	var corpora []string
	for _, lang := range s.Languages {
		corpora = append(corpora, "("+literal(lang)+", "+literal(s.corpus[lang])+")")
	}
	values := map[string]string{
		"$models": models, "$reference": literal(s.Reference), "$task": literal(t.task), "$column": literal(t.column),
		"$benchmark": literal(s.Name), "$first_corpus": literal(s.corpus[s.Languages[0]]), "$aggregate": literal(s.Aggregate),
		"$corpora":   "(lang, corpus) IN (" + strings.Join(corpora, ", ") + ")",
		"$means":     fmt.Sprintf("(model, prompt_set, lang) IN (SELECT model, prompt_set, lang FROM shown_sets\n    WHERE is_mean AND benchmark = %s AND task = %s%s)", literal(s.Name), literal(t.task), andModels),
		"$count_key": "caravan_count_key(" + literal(s.Rule) + ", spelling_id, type, culture)",
		"$whole_set": fmt.Sprintf("(model, prompt_set, lang) IN (SELECT model, prompt_set, lang FROM main_sets\n"+
			"    WHERE benchmark = %s AND task = %s AND purpose = 'wide'%s GROUP BY ALL ORDER BY count() DESC, prompt_set LIMIT 1 BY model, lang)", literal(s.Name), literal(t.task), andModels),
		"$sample": sets("sample"), "$wide": sets("wide"), "$frequent": sets("top"),
		"$score": "score = " + literal(t.score), "$baseline": "baseline = " + literal(s.baseline(t)), "$top": "top = " + strconv.Itoa(s.Top),
		"$rule": "rule = " + literal(s.Rule), "$polysemy": "polysemy = " + literal(s.Polysemy),
		"$normalization":         "normalization = " + literal(s.Normalization),
		"$overlap_normalization": "overlap_normalization = " + literal(s.OverlapNormalization),
		"$other_normalization":   "normalization = " + literal(s.OverlapNormalization),
	}
	return placeholder.ReplaceAllStringFunc(template, func(name string) string { return cmp.Or(values[name], name) })
}

// narrowed keeps a query from reading the counts of corpora that the report does not show. A condition
// would not do: the views join every corpus to every spelling before it applies.
func (s *Study) narrowed(sql string) string {
	shown := slices.Concat([]string{""}, slices.Sorted(maps.Values(s.corpus)), s.others)
	filter := fmt.Sprintf("benchmark = %s AND corpus IN %s", clickhouse.Literal(s.Name), clickhouse.Literals(shown))
	return sql + "\nSETTINGS additional_table_filters = {'derived_frequencies': " + clickhouse.Literal(filter) + "}"
}
