package clickhouse

import (
	"context"
	"errors"
	"fmt"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// sealSteps is the tables that spare the views their work, each with the view that it stores. The first is for open sets too.
var sealSteps = []struct {
	table, view string
	applies     func(openSet) bool // Planning a view takes longer than a small set's work.
}{
	{"grade_rows", "live_grades", func(set openSet) bool { return set.Scored }},
	{"score_rows", "open_scores", func(set openSet) bool { return set.Complete && set.Scored }},
	{"summary_rows", "open_summaries", func(set openSet) bool { return set.Complete }},
	{"ranking_rows", "open_rankings", func(set openSet) bool { return set.Complete && set.Ranked }},
	{"outcome_rows", "open_outcomes", func(set openSet) bool { return set.Complete && (set.Scored || set.Ranked) }},
	{"crossed_rows", "open_crossed_cbs", func(set openSet) bool { return set.Complete && set.Ranked }},
}

// inLittleMemory has a set of millions of answers sorted and grouped on disk.
const inLittleMemory = "SETTINGS max_bytes_before_external_sort = 400000000, max_bytes_before_external_group_by = 600000000, " +
	"max_bytes_ratio_before_external_sort = 0, max_bytes_ratio_before_external_group_by = 0, max_block_size = 16384"

// openSet is a set, or several small ones of a model and task, which then share the cost of planning.
type openSet struct {
	Model    string   `ch:"model"`
	IDs      []string `ch:"ids"`
	Basis    uint64   `ch:"basis"`
	Complete bool     `ch:"complete"`
	Scored   bool     `ch:"scored"`
	Ranked   bool     `ch:"ranked"`
}

// SealSets stores the grade of every answer, and the summaries of every set that a model has answered in
// full. That changes no result, and spares the views from reading those answers again.
func (s *Store) SealSets(ctx context.Context) error {
	open, err := selectAll[openSet](ctx, s, `
		SELECT model, groupArray(prompt_set) AS ids, basis, toBool(answered = prompts) AS complete,
			toBool(task IN (SELECT task FROM tasks WHERE notEmpty(scores))) AS scored, toBool(ask = 'likelihood') AS ranked
		FROM probes INNER JOIN bases USING (model, task) WHERE NOT sealed AND answered > 0
		GROUP BY model, basis, complete, scored, ranked, if(prompts > 1000, prompt_set, ''), intDiv(rowNumberInAllBlocks(), 200)`)
	if err != nil || len(open) == 0 {
		return err
	}
	var problems []error
	for _, set := range open {
		problems = append(problems, s.seal(ctx, set)) // A score that fails holds up no other task.
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return errors.Join(append(problems, s.sweepGrades(ctx))...)
}

// seal names the set last, so one that is named is whole. If its basis changes meanwhile, it is not named.
func (s *Store) seal(ctx context.Context, set openSet) error {
	args := []any{ch.Named("model", set.Model), ch.Named("sets", set.IDs), ch.Named("basis", set.Basis)}
	for _, step := range sealSteps {
		if !step.applies(set) {
			continue
		}
		err := s.exec(ctx, fmt.Sprintf("INSERT INTO %s SELECT * FROM %s WHERE model = @model AND prompt_set IN @sets "+inLittleMemory, step.table, step.view), args...)
		if err != nil {
			return scoreFault(err)
		}
	}
	if !set.Complete {
		return nil
	}
	return s.exec(ctx, `
		INSERT INTO seals (basis, model, prompt_set) SELECT @basis, @model, prompt_set
		FROM summary_rows FINAL WHERE basis = @basis AND basis IN (SELECT basis FROM bases) AND prompt_set IN @sets
		GROUP BY prompt_set HAVING (prompt_set, sum(n)) IN (SELECT prompt_set, prompts FROM prompt_set_rows)`, args...)
}

// sweepGrades deletes what was stored on a basis that no longer holds. The seals go first, since they vouch for the rest.
func (s *Store) sweepGrades(ctx context.Context) error {
	stale, err := selectValue[[]uint64](ctx, s, `
		SELECT groupUniqArray(1000)(basis) FROM (SELECT basis FROM seals UNION ALL SELECT DISTINCT basis FROM grade_rows)
		WHERE basis NOT IN (SELECT basis FROM bases)`)
	if err != nil || len(stale) == 0 {
		return err
	}
	tables := []string{"seals"}
	for _, step := range sealSteps {
		tables = append(tables, step.table)
	}
	for _, table := range tables {
		if err := s.exec(ctx, "ALTER TABLE "+table+" DELETE WHERE basis IN ? SETTINGS mutations_sync = 1", stale); err != nil {
			return err
		}
	}
	return nil
}
