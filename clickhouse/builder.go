package clickhouse

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// builder builds the units of derived tables, in one session.
type builder struct {
	store     *Store
	session   *session
	catalog   *catalog
	safe      map[string]*scoring // By task, once it has been needed.
	lastBuild uint64
}

// Under these settings, a unit of millions of answers is sorted and grouped on disk.
var inLittleMemory = ch.Settings{
	"max_bytes_before_external_sort": 200 << 20, "max_bytes_ratio_before_external_sort": 0,
	"max_bytes_before_external_group_by": 400 << 20, "max_bytes_ratio_before_external_group_by": 0,
	"max_block_size": 16384, "min_insert_block_size_bytes": 64 << 20,
}

func (s *Store) newBuilder(ctx context.Context, c *catalog) (*builder, error) {
	// Builds are numbered by the clock, but never lower than before if that has been set back.
	now, err := selectValue[uint64](ctx, s, "SELECT greatest(toUInt64(toUnixTimestamp64Nano(now64(9))), max(build)) FROM builds")
	if err != nil {
		return nil, err
	}
	settings := maps.Clone(inLittleMemory)
	maps.Copy(settings, longQueries)
	session, err := s.newSession(ctx, settings)
	return &builder{store: s, session: session, catalog: c, safe: map[string]*scoring{}, lastBuild: now}, err
}

// unit is one whose records differ from those that it was last built from.
type unit struct {
	id, inputs      uint64
	isGone          bool
	benchmark, name string
	size            uint64 // About how many answers, or other rows, it reads.

	withoutScores []string // Those that cannot be worked out for it.
	faults        []string
}

// buildStage builds the units that are due. It reports whether all of them could be built.
func (b *builder) buildStage(ctx context.Context, st *stage) (isWhole bool, err error) {
	due, err := b.plan(ctx, st)
	if err != nil {
		return false, fmt.Errorf("derived/%s/units.sql: %w", st.Name, err)
	}
	isWhole = true
	for waiting := batches(due, st.byTask); len(waiting) > 0; {
		batch := waiting[0]
		waiting = waiting[1:]
		b.lastBuild++
		if file, err := b.build(ctx, st, batch); err != nil {
			again, err := b.afterFailure(ctx, st, batch, file, err)
			if err != nil {
				return false, err
			}
			if len(again) > 0 {
				waiting = append(again, waiting...)
				continue
			}
			b.lastBuild++ // What the failed build has written is never published.
			isWhole = false
		}
		if err := b.publish(ctx, st, batch); err != nil {
			return false, err
		}
	}
	return isWhole, nil
}

// plan returns the units that are due: those whose inputs have changed, and those that the records no longer call for.
func (b *builder) plan(ctx context.Context, st *stage) (due []unit, err error) {
	listed, err := b.listUnits(ctx, st)
	if err != nil {
		return nil, err
	}
	built, err := scanAll(ctx, b.session, "SELECT unit, inputs FROM builds FINAL WHERE stage = "+Literal(st.Name)+" AND NOT is_gone",
		func(u *unit) []any { return []any{&u.id, &u.inputs} })
	if err != nil {
		return nil, err
	}
	builtFrom := map[uint64]uint64{}
	for _, u := range built {
		builtFrom[u.id] = u.inputs
	}
	for _, u := range listed {
		if inputs, isBuilt := builtFrom[u.id]; !isBuilt || inputs != u.inputs {
			due = append(due, u)
		}
		delete(builtFrom, u.id)
	}
	for id := range builtFrom {
		due = append(due, unit{id: id, isGone: true})
	}
	return due, nil
}

// listUnits returns all that the records call for. If there are any, it leaves them in the temporary table "units".
func (b *builder) listUnits(ctx context.Context, st *stage) ([]unit, error) {
	units := st.fillNeeded(st.units, nil, func(rows string) bool { return b.mayHave(ctx, nil, rows) })
	if _, query := opening(units); strings.TrimSpace(query) == "" {
		return nil, nil
	}
	if err := b.session.exec(ctx, "DROP TEMPORARY TABLE IF EXISTS units"); err != nil {
		return nil, err
	}
	if err := b.session.exec(ctx, "CREATE TEMPORARY TABLE units AS\n"+units); err != nil {
		return nil, err
	}
	return scanAll(ctx, b.session, "SELECT unit, inputs, toString(benchmark), toString(name), toUInt64(size) FROM units",
		func(u *unit) []any { return []any{&u.id, &u.inputs, &u.benchmark, &u.name, &u.size} })
}

// Small units are built together, since planning a statement takes longer than their work. Up to this size, a batch's steps are kept in memory.
const batchSize = 500_000

// batches puts together the units that the same statements can build.
func batches(due []unit, byTask bool) (all [][]unit) {
	alike := map[string][]unit{}
	for _, u := range due {
		key := fmt.Sprint(u.isGone, u.withoutScores)
		if byTask && !u.isGone {
			key += u.name
		}
		alike[key] = append(alike[key], u)
	}
	for _, key := range slices.Sorted(maps.Keys(alike)) {
		var batch []unit
		var size uint64
		for _, u := range alike[key] {
			if len(batch) > 0 && size+u.size > batchSize {
				all, batch, size = append(all, batch), nil, 0
			}
			batch, size = append(batch, u), size+u.size
		}
		all = append(all, batch)
	}
	return all
}

// scoring returns a task with its expressions made safe.
func (b *builder) scoring(ctx context.Context, name string) (g *scoring, err error) {
	if b.safe[name] == nil {
		at := slices.IndexFunc(b.catalog.tasks, func(g *scoring) bool { return g.Name == name })
		if at < 0 {
			return nil, fmt.Errorf("the store has answers to the task %q, and not its file", name)
		}
		b.safe[name], err = b.store.safeScoring(ctx, b.catalog.tasks[at])
	}
	return b.safe[name], err
}

// build writes the rows of some units, which no reader sees yet. If that fails, it also returns the file that it was running.
func (b *builder) build(ctx context.Context, st *stage, batch []unit) (file string, err error) {
	if batch[0].isGone {
		return "", nil
	}
	var g *scoring
	if st.byTask {
		if g, err = b.scoring(ctx, batch[0].name); err != nil {
			return "", err
		}
		g = g.without(batch[0].withoutScores)
	}
	ids := strings.Join(column(batch, func(u unit) string { return fmt.Sprint(u.id) }), ", ")
	if err := b.session.exec(ctx, fmt.Sprintf("CREATE TEMPORARY TABLE due AS SELECT *, %d AS this_build FROM units WHERE unit IN (%s)", b.lastBuild, ids)); err != nil {
		return "units", err
	}
	if batch[0].size > batchSize {
		ctx = ch.Context(ctx, ch.WithSettings(ch.Settings{"default_temporary_table_engine": "Log"}))
	}
	steps, built := []string{"due"}, []string{}
	defer func() {
		err = cmp.Or(err, b.session.exec(ctx, "DROP TEMPORARY TABLE IF EXISTS "+strings.Join(steps, ", ")))
	}()
	for _, f := range st.files {
		statement := st.fillNeeded(f.query, g, func(rows string) bool { return b.mayHave(ctx, built, rows) })
		if strings.TrimSpace(statement) == "" {
			continue // The task has nothing for this table.
		}
		if f.isTable() {
			statement = f.insert(b.lastBuild, built, statement)
			built = append(built, fmt.Sprintf("%s AS (SELECT * FROM %s WHERE build = %d)", f.name, f.storage(), b.lastBuild))
		} else {
			statement, steps = step(built, statement), append(steps, f.name)
		}
		err := b.session.exec(ctx, statement)
		if err == nil && f.name == fittedParts {
			err = b.fitParts(ctx)
		}
		if err != nil {
			return f.name, err
		}
	}
	return "", nil
}

// mayHave reports whether a table, with a condition, has any row. If it cannot tell, the statement that follows will meet the same fault.
func (b *builder) mayHave(ctx context.Context, built []string, rows string) bool {
	found, err := scanAll(ctx, b.session, with(built)+" SELECT true FROM "+rows+" LIMIT 1", func(is *bool) []any { return []any{is} })
	return err != nil || len(found) > 0
}

// with returns the clause under which a statement reads the rows that its build has stored so far.
func with(built []string) string {
	if len(built) == 0 {
		return ""
	}
	return "WITH " + strings.Join(built, ", ")
}

// insert returns the statement that stores a query's rows under a build.
func (f stageFile) insert(build uint64, built []string, query string) string {
	return fmt.Sprintf("INSERT INTO %s (unit, build, %s)\n%s\nSELECT unit, %d, %[2]s FROM (\n%[5]s)", f.storage(), strings.Join(f.columns, ", "), with(built), build, query)
}

// step returns a step's statement, such that it too reads the rows that the build has stored so far.
func step(built []string, statement string) string {
	create, query, hasQuery := strings.Cut(statement, " AS\n")
	if !hasQuery || len(built) == 0 {
		return statement
	}
	return create + " AS\n" + with(built) + "\nSELECT * FROM (\n" + query + ")"
}

// publish makes the last build the one that readers see, for all its units and tables at once.
func (b *builder) publish(ctx context.Context, st *stage, batch []unit) error {
	return insert(ctx, b.store, "builds (stage, unit, build, inputs, is_gone, benchmark, name, error)", batch, func(u unit) []any {
		return []any{st.Name, u.id, b.lastBuild, u.inputs, u.isGone, u.benchmark, u.name, strings.Join(u.faults, "\n")}
	})
}

// afterFailure returns the batches to try in place of one that failed: its units without their faulty scores, or else one by one.
// If it has none, it has noted the fault in the batch's only unit. That unit is then published with no rows, since its earlier ones
// are out of date, and with no inputs, so that the next refresh tries it again.
func (b *builder) afterFailure(ctx context.Context, st *stage, batch []unit, file string, failure error) ([][]unit, error) {
	cause := causeOf(failure)
	if cause == "" || file == "" {
		return nil, failure
	}
	if st.Name == scoringStage {
		isFound, err := b.findFaultyScores(ctx, batch)
		if isFound || err != nil {
			return batches(batch, st.byTask), err
		}
	}
	if len(batch) > 1 {
		return slices.Collect(slices.Chunk(batch, 1)), nil
	}
	batch[0].inputs, batch[0].faults = 0, []string{fmt.Sprintf("derived/%s/%s.sql failed: %s", st.Name, file, cause)}
	return nil, nil
}

// findFaultyScores notes them in each unit of a batch of runs, and reports whether it has found any that it did not know of.
func (b *builder) findFaultyScores(ctx context.Context, batch []unit) (isFound bool, err error) {
	for i, u := range batch {
		runs, err := scanAll(ctx, b.session, fmt.Sprint("SELECT toString(model), toString(prompt_set) FROM units WHERE unit = ", u.id),
			func(r *Run) []any { return []any{&r.Model, &r.Set} })
		if err != nil {
			return false, err
		}
		scores, faults, err := b.store.faultyScores(ctx, b.safe[u.name], u.withoutScores, runs[0])
		if err != nil {
			return false, err
		}
		batch[i].withoutScores, batch[i].faults = append(u.withoutScores, scores...), append(u.faults, faults...)
		isFound = isFound || len(scores) > 0
	}
	return isFound, nil
}
