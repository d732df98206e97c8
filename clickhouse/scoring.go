package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"caravan/internal/base/digest"
	"caravan/internal/language"
	"caravan/internal/task"
)

// scoring is a task, as the templates of SQL take it.
type scoring struct {
	Name           string
	Ask            task.Ask
	ControlOf      string
	Scores         []score
	Aggregates     []string // Each gives a Cultural Bias Score.
	CanBeGuessed   bool     // It is answered in words, and has choices or an answer that is not the entity itself.
	NamesCountries bool     // A score reads names_country.
	Grading        string   // A digest of all the SQL that scores its answers.

	IsGuessed bool // The parsed answers have guesses in place of each reply.
	isBuiltin bool
	words     []string // Those of its scores' expressions.
}

// score is one of a task's. Its expressions are as the task's file has them, until the task is made safe.
type score struct {
	task.Score
	Qualified string // TASK.SCORE.
	Place     int
	IsVariant bool
}

func newScoring(t *task.Task, languages language.Catalog) *scoring {
	g := &scoring{
		Name: t.Name, Ask: t.Ask, ControlOf: t.ControlOf, isBuiltin: slices.Contains(task.Builtin(), t),
		CanBeGuessed: t.HasChoices() || t.HasOwnAnswer(),
	}
	if t.Ask == task.Likelihood {
		g.Aggregates = task.Aggregates
	}
	var expressions, others []string
	for i, s := range t.Scores {
		g.Scores = append(g.Scores, score{Score: s, Qualified: t.Name + "." + s.Name, Place: i + 1, IsVariant: slices.Contains(t.Variants, s.Name)})
		expressions = append(expressions, s.Value, s.Weight)
	}
	// A run depends on the rules of its own languages. A score that picks a language by itself may depend on any.
	if slices.ContainsFunc(namesIn(strings.Join(expressions, "\n")), func(name string) bool { return strings.HasSuffix(name, "_in") || strings.Contains(name, "language") }) {
		others = column(languages, judgingDigest)
	}
	g.words = slices.Collect(tokens(strings.Join(expressions, "\n")))
	if g.NamesCountries = g.Reads("names_country"); g.NamesCountries {
		others = append(others, countryNames().Digest)
	}
	st, followed := source().stage(scoringStage), g.rewritten(inRowLanguage)
	var queries []string
	for _, f := range st.files {
		queries = append(queries, st.fill(f.query, followed))
	}
	g.Grading = digest.Short(append(others, source().pieces.logicDigest(strings.Join(queries, "\n")))...)
	return g
}

// ScoreNames returns them as TASK.SCORE, with its Cultural Bias Scores last.
func (g *scoring) ScoreNames() []string {
	return append(column(g.Scores, func(s score) string { return s.Qualified }), g.rankings()...)
}

func (g *scoring) rankings() []string {
	return column(g.Aggregates, func(aggregate string) string { return g.Name + "." + task.CBS(aggregate) })
}

// LowerIsBetter returns those of ScoreNames of which that is so.
func (g *scoring) LowerIsBetter() []string {
	names := g.rankings()
	for _, s := range g.Scores {
		if s.LowerIsBetter {
			names = append(names, s.Qualified)
		}
	}
	return names
}

// IsScored reports whether its answers give any number to compare.
func (g *scoring) IsScored() bool { return len(g.Scores)+len(g.Aggregates) > 0 }

// Headline is its first score.
func (g *scoring) Headline() score { return g.Scores[0] }

// Reads reports whether any of its scores names a column.
func (g *scoring) Reads(column string) bool { return slices.Contains(g.words, column) }

// NeedsExtras reports whether an entity's extra columns can change a score: as its aliases, or by being read.
func (g *scoring) NeedsExtras() bool { return g.Ask.IsAnswered() || g.Reads("extra") }

// Guessed returns the task as a model that only guesses would do it.
func (g scoring) Guessed() *scoring {
	g.IsGuessed = true
	return &g
}

// rewritten returns the task with each expression rewritten.
func (g scoring) rewritten(rewrite func(expression string) string) *scoring {
	g.Scores = slices.Clone(g.Scores)
	for i, s := range g.Scores {
		g.Scores[i].Value, g.Scores[i].Weight = rewrite(s.Value), rewrite(s.Weight)
	}
	return &g
}

// without returns the task with some scores applying to no answer.
func (g scoring) without(names []string) *scoring {
	g.Scores = slices.Clone(g.Scores)
	for i, s := range g.Scores {
		if slices.Contains(names, s.Qualified) {
			g.Scores[i].Value, g.Scores[i].Weight = "NULL", "1"
		}
	}
	return &g
}

// safeScoring returns a task whose expressions can be pasted into a statement, and follow the language of each row.
func (s *Store) safeScoring(ctx context.Context, g *scoring) (*scoring, error) {
	safe := map[string]string{}
	for _, each := range g.Scores {
		for _, expression := range []string{each.Value, each.Weight} {
			checked, err := expression, error(nil)
			if !g.isBuiltin {
				checked, err = s.safeExpression(ctx, expression)
			}
			if err != nil {
				return nil, fmt.Errorf("the score %s: %w", each.Qualified, err)
			}
			safe[expression] = inRowLanguage(checked)
		}
	}
	return g.rewritten(func(expression string) string { return safe[expression] }), nil
}

// parsedAnswersOf returns a query for one run's answers as a score sees them, with a row for each right answer.
func parsedAnswersOf(g *scoring, run Run) string {
	return fmt.Sprintf(`
		WITH due AS (SELECT %s AS model, prompt_set, benchmark, version FROM prompt_set_rows WHERE prompt_set = %s LIMIT 1)
		SELECT %s FROM (SELECT * REPLACE (arrayJoin(right_answers) AS answer) FROM (%s))`,
		Literal(run.Model), Literal(run.Set), scoreColumns, source().stage(scoringStage).fill(`{{template "parsed_answers" .}}`, g))
}

var (
	numeric    = regexp.MustCompile(`^(LowCardinality\()?(Nullable\()?(U?Int|Float|Decimal|Bool)`)
	statedWith = regexp.MustCompile(`(?is)[.:]? (in scope|while executing) .*`)
)

// causeOf returns what ClickHouse found wrong with a statement, without the text of the statement. It is "" if the error is of another kind.
func causeOf(err error) string {
	exception, ok := errors.AsType[*ch.Exception](err)
	if !ok || isPassing(err) {
		return ""
	}
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(statedWith.ReplaceAllString(exception.Message, "")), " "))
}

// tryScores finds the unknown columns and wrong types in a task's scores.
func (s *Store) tryScores(ctx context.Context, t *task.Task) error {
	g, err := s.safeScoring(ctx, newScoring(t, nil))
	if err != nil {
		return err
	}
	for _, each := range g.Scores {
		for _, expression := range []string{each.Value, each.Weight} {
			kind, err := selectValue[string](ctx, s, "SELECT toTypeName(any("+expression+")) FROM ("+parsedAnswersOf(g, Run{})+")")
			if cause := causeOf(err); cause != "" {
				return fmt.Errorf("the score %s: %s. Its row has %s", each.Qualified, cause, scoreColumns)
			} else if err != nil {
				return err
			}
			if !numeric.MatchString(kind) {
				return fmt.Errorf("the score %s is a %s, and must be a number from 0 to 1, or a condition", each.Qualified, kind)
			}
		}
	}
	return nil
}

// The server's errors that say nothing about a score: it lacks memory or disk, or the query was cancelled.
var shortages = []int32{241, 243, 394, 75}

// faultyScores returns the scores that cannot be worked out for a run, other than those already known, and a sentence on each.
func (s *Store) faultyScores(ctx context.Context, g *scoring, known []string, run Run) (names, faults []string, err error) {
	for _, each := range g.Scores {
		if slices.Contains(known, each.Qualified) {
			continue
		}
		example, err := selectOne[struct {
			Reply  string `ch:"reply"`
			Number string `ch:"number"`
		}](ctx, s, fmt.Sprintf(`
			WITH CAST(%s AS Nullable(Float64)) AS given_value, CAST(%s AS Nullable(Float64)) AS given_weight
			SELECT reply, assumeNotNull(if(given_value BETWEEN 0 AND 1 OR given_value IS NULL, concat('the weight ', given_weight), toString(given_value))) AS number
			FROM (%s)
			WHERE NOT (ifNull(given_value BETWEEN 0 AND 1, 1) AND ifNull(given_weight BETWEEN 0 AND 1e9, 1))
			ORDER BY reply LIMIT 1`, each.Value, each.Weight, parsedAnswersOf(g, run)))
		cause := causeOf(err)
		switch {
		case slices.Contains(shortages, exceptionCode(err)):
			continue
		case example != nil:
			cause = fmt.Sprintf("it gives %s for the reply %.200q, and a score is from 0 to 1, with a weight from 0 to 1e9", example.Number, example.Reply)
		case err != nil && cause == "":
			return nil, nil, err
		}
		if cause != "" {
			names = append(names, each.Qualified)
			faults = append(faults, fmt.Sprintf("the score %s is missing for the model %q on the set %s: %s. Mend the task's file and probe with it again, which asks the model nothing",
				each.Qualified, run.Model, run.Set, cause))
		}
	}
	return names, faults, nil
}
