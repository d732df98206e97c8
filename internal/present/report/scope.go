package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/language"
	"caravan/internal/task"
)

// scope is what the report is about: its options, with what they leave open decided from the store.
type scope struct {
	config.ReportSettings
	clickhouse.BenchmarkInfo

	tasks      task.Catalog
	rules      language.Catalog
	corpus     map[string]string   // By language.
	others     []string            // Corpora of other languages, under OverlapNormalization.
	models     map[string][]string // By task.
	languages  map[string]int      // By task, the most that any one model has been asked in.
	treated    []string            // Tasks.
	hasLexicon bool
	mainType   string // The type with the most entities, for figures that have room for one.
}

func newScope(ctx context.Context, store *clickhouse.Store, b clickhouse.BenchmarkInfo, options config.ReportSettings) (*scope, error) {
	s := &scope{ReportSettings: options, BenchmarkInfo: b, corpus: map[string]string{}, models: map[string][]string{}, languages: map[string]int{}}
	var err error
	if s.tasks, err = store.Tasks(ctx); err != nil {
		return nil, err
	}
	if s.rules, err = store.Languages(ctx); err != nil {
		return nil, err
	}
	first := s.rules.For(b.Languages[0]).Rule
	if s.Rule == config.Rules[0] && !slices.ContainsFunc(b.Languages, func(lang string) bool { return s.rules.For(lang).Rule != first }) {
		s.Rule = first
	}
	var withDocuments string
	if s.Rule == config.ByDocuments {
		withDocuments = " AND (corpus, lang, normalization) IN (SELECT corpus, lang, normalization FROM counted_corpora WHERE benchmark = $benchmark AND has_documents)"
	}
	var found [6]*result
	for i, sql := range []string{
		"SELECT corpus, corpus_lang, lang, normalization FROM corpora WHERE benchmark = $benchmark AND documents > 0" + withDocuments + " ORDER BY bytes DESC, corpus",
		"SELECT DISTINCT task, model FROM probes WHERE benchmark = $benchmark AND answered > 0 ORDER BY ALL",
		"SELECT lang FROM lexicons WHERE lang IN (SELECT lang FROM entities WHERE benchmark = $benchmark)",
		"SELECT type FROM composition WHERE benchmark = $benchmark GROUP BY type ORDER BY sum(entities) DESC, type",
		`SELECT task, max(n) AS languages FROM (SELECT task, uniqExact(lang) AS n FROM main_sets WHERE benchmark = $benchmark GROUP BY task, model) GROUP BY task`,
		"SELECT DISTINCT task FROM probes WHERE benchmark = $benchmark AND treatment != '' AND answered > 0",
	} {
		if found[i], err = query(ctx, store, s.sql(sql, measure{})); err != nil {
			return nil, err
		}
	}
	for _, r := range found[5].Rows {
		s.treated = append(s.treated, r.text("task"))
	}
	known := false
	for _, r := range found[1].Rows {
		s.models[r.text("task")] = append(s.models[r.text("task")], r.text("model"))
		known = known || r.text("model") == s.Baseline
	}
	if s.Baseline != "" && !known {
		return nil, fmt.Errorf("the baseline %q has no answers on this benchmark; `caravan status` lists the models", s.Baseline)
	}
	for _, r := range found[4].Rows {
		s.languages[r.text("task")] = int(r.number("languages"))
	}
	s.hasLexicon = len(found[2].Rows) > 0
	if len(found[3].Rows) > 0 {
		s.mainType = found[3].Rows[0].text("type")
	}
	return s, s.chooseCorpora(found[0])
}

func (s *scope) chooseCorpora(counted *result) error {
	own := counted.where(func(r row) bool {
		return r.text("corpus_lang") == r.text("lang") && r.text("normalization") == s.Normalization
	})
	for _, name := range s.Corpora {
		used := false
		for _, r := range own {
			if lang := r.text("lang"); r.text("corpus") == name {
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
		s.corpus[r.text("lang")] = cmp.Or(s.corpus[r.text("lang")], r.text("corpus"))
	}
	others := map[string][]string{}
	for _, r := range counted.where(func(r row) bool { return r.text("corpus_lang") != r.text("lang") }) {
		others[r.text("normalization")] = append(others[r.text("normalization")], r.text("corpus"))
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
func (s *scope) baseline(t measure) string {
	if t.task != "" && !slices.Contains(s.models[t.task], s.Baseline) {
		return ""
	}
	return s.Baseline
}

// placeholder also matches string literals, so that what is inside them is passed over.
var placeholder = regexp.MustCompile(`\$[a-z_]+|'(?s:[^'\\]|\\.)*'`)

// sql fills a query's placeholders. $sample, $wide and $frequent are conditions that choose each model's prompt sets.
func (s *scope) sql(template string, t measure) string {
	literal := clickhouse.Literal
	sets := func(purpose string) string {
		return fmt.Sprintf("(model, prompt_set, type, lang) IN (SELECT model, prompt_set, type, lang FROM main_sets\n"+
			"    WHERE benchmark = %s AND task = %s AND purpose = '%s')", literal(s.Name), literal(t.task), purpose)
	}
	var corpora []string
	for _, lang := range s.Languages {
		corpora = append(corpora, "("+literal(lang)+", "+literal(s.corpus[lang])+")")
	}
	values := map[string]string{
		"$benchmark": literal(s.Name), "$first_corpus": literal(s.corpus[s.Languages[0]]), "$aggregate": literal(s.Aggregate),
		"$corpora": "(lang, corpus) IN (" + strings.Join(corpora, ", ") + ")",
		"$sample":  sets("sample"), "$wide": sets("wide"), "$frequent": sets("top"),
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
func (s *scope) narrowed(sql string) string {
	var shown []string
	for _, name := range slices.Concat([]string{""}, slices.Sorted(maps.Values(s.corpus)), s.others) {
		shown = append(shown, clickhouse.Literal(name))
	}
	filter := fmt.Sprintf("benchmark = %s AND corpus IN (%s)", clickhouse.Literal(s.Name), strings.Join(shown, ", "))
	return sql + "\nSETTINGS additional_table_filters = {'corpus_totals': " + clickhouse.Literal(filter) + "}"
}

// need is an input of an analysis. It returns the command that would supply it, or "" if it is there.
type need func(*scope, measure) string

func (s *scope) unless(present bool, command string) string {
	if present {
		return ""
	}
	return "caravan " + command + " --benchmark " + shellescape.Quote(s.Name)
}

func (s *scope) countFlags(normalization string) string {
	return map[string]string{"fold": " --fold"}[normalization] + map[string]string{config.ByDocuments: " --documents"}[s.Rule]
}

func answers(s *scope, t measure) string {
	return s.unless(len(s.models[t.task]) > 0, "probe --model MODEL --task "+t.task)
}

func anyAnswers(s *scope, _ measure) string {
	return s.unless(len(s.models) > 0, "probe --model MODEL")
}

func secondLanguage(s *scope, t measure) string {
	if len(s.Languages) == 1 {
		return "caravan load A_BENCHMARK_IN_TWO_LANGUAGES"
	}
	return s.unless(s.languages[t.task] != 1, "probe --model MODEL --task "+t.task+" --lang "+shellescape.Quote(strings.Join(s.Languages, ",")))
}

func secondModel(s *scope, t measure) string {
	return s.unless(len(s.models[t.task]) > 1, "probe --model ANOTHER_MODEL --task "+t.task)
}

func tokens(s *scope, t measure) string {
	tokenized := slices.ContainsFunc(s.models[t.task], func(model string) bool { return slices.Contains(s.models[task.Tokens], model) })
	return s.unless(tokenized, "probe --model MODEL --task tokens")
}

func counts(s *scope, _ measure) string {
	return s.unless(len(s.corpus) > 0, "count --corpus NAME --lang "+shellescape.Quote(s.Languages[0])+s.countFlags(s.Normalization)+" SOURCE")
}

func otherCounts(s *scope, _ measure) string {
	return s.unless(len(s.others) > 0, "count --corpus NAME --lang OTHER_LANGUAGE"+s.countFlags(s.OverlapNormalization)+" SOURCE")
}

func lexicon(s *scope, _ measure) string { return s.unless(s.hasLexicon, "lexicon load FILE") }

func sentences(s *scope, t measure) string {
	return s.unless(len(s.models[t.task]) > 0, "sample --corpus NAME")
}

func languageOf(r row) string { return language.Name(r.text("lang")) }
