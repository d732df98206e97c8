package clickhouse

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"caravan/internal/base/wait"
)

// Refresh brings every derived table up to date with the records. It builds only the units whose records have changed.
// A unit that cannot be built, or a score that cannot be worked out, holds up no other: Faults lists them.
func (s *Store) Refresh(ctx context.Context) error {
	s.written.Store(false)
	return s.refresh(ctx, source().stages, s.lock)
}

// HasWritten reports whether anything has been written through this Store since its last Refresh.
func (s *Store) HasWritten() bool { return s.written.Load() }

// ReadsDerivedTables reports whether a query names one, or a view of ours that reads one.
func ReadsDerivedTables(query string) bool {
	return len(source().stagesBehind(slices.Collect(tokens(query))...)) > 0
}

// RefreshFor is Refresh for only the tables that a query may read.
func (s *Store) RefreshFor(ctx context.Context, query string) error {
	words := slices.Collect(tokens(query))
	stages := source().stagesBehind(words...)
	if len(stages) < len(source().stages) {
		// We cannot see through a user's own view, or a table function that names its tables in a text.
		others, err := selectValue[[]string](ctx, s, `
			SELECT groupArray(name) FROM system.tables
			WHERE database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA') AND engine NOT LIKE '%MergeTree' AND name NOT IN ?`, source().viewNames())
		if err != nil {
			return err
		}
		if slices.ContainsFunc(append(others, "merge", "remote", "Identifier"), func(name string) bool { return slices.Contains(words, name) }) {
			stages = source().stages
		}
	}
	return s.refresh(ctx, stages, s.lock)
}

// refreshedValue is selectValue for a query of ours that reads derived tables.
func refreshedValue[T any](ctx context.Context, s *Store, query string, args ...any) (value T, err error) {
	if err := s.refresh(ctx, source().stagesBehind(namesIn(query)...), s.lock); err != nil {
		return value, err
	}
	return selectValue[T](ctx, s, query, args...)
}

// KeepFresh refreshes whenever the records have changed, until ctx ends. That serves the clients that read ClickHouse by themselves.
// After a refresh by any command it rests for several times as long as that took, so that a long probe's answers do not keep ClickHouse busy.
func (s *Store) KeepFresh(ctx context.Context) {
	const pause, restsPerWork = 2 * time.Second, 5
	lastCause := ""
	for wait.Sleep(ctx, pause) == nil {
		isRested, err := selectValue[bool](ctx, s,
			"SELECT toBool(countIf(dateDiff('millisecond', ended_at, now64(3)) < ? * dateDiff('millisecond', began_at, ended_at)) = 0) FROM refreshes FINAL", restsPerWork)
		if isRested {
			err = s.refresh(ctx, source().stages, s.tryLock)
		}
		if err != nil && !errors.Is(err, errLocked) && ctx.Err() == nil && err.Error() != lastCause {
			lastCause = err.Error()
			slog.Warn("could not refresh the derived tables", "cause", err)
		}
	}
}

// refreshState is how far the store has been written, and how far each stage has followed it.
type refreshState struct {
	records   Versions
	builds    Versions          // By stage. It changes whenever the stage publishes a unit.
	refreshed map[string]string // By stage: its sources when it was last refreshed.
}

func (s *Store) refreshState(ctx context.Context) (state refreshState, err error) {
	if state.records, err = s.Versions(ctx); err != nil {
		return state, err
	}
	if state.builds, err = selectMap(ctx, s, "SELECT stage AS key, toString(sum(sipHash64(unit, build))) AS value FROM builds FINAL GROUP BY stage"); err != nil {
		return state, err
	}
	state.refreshed, err = selectMap(ctx, s, "SELECT stage AS key, records AS value FROM refreshes FINAL")
	return state, err
}

// sources returns a text that changes whenever a stage's records do, or the builds of a stage that it reads.
func (state refreshState) sources(st *stage) string {
	return state.records.Of(st.records...) + state.builds.Of(stageNames(st.needs)...)
}

func (state refreshState) isStale(st *stage) bool {
	return state.refreshed[st.Name] != state.sources(st)
}

func (s *Store) refresh(ctx context.Context, stages []*stage, lock func(context.Context) (func(), error)) error {
	if len(stages) == 0 {
		return nil
	}
	s = s.unnoted()
	if state, err := s.refreshState(ctx); err != nil || !slices.ContainsFunc(stages, state.isStale) {
		return err
	}
	// If ClickHouse goes away, the lock and the temporary tables go with it. What has been built stays, and the rest starts again.
	return s.retry(ctx, func() error {
		unlock, err := lock(ctx)
		if err != nil {
			return err
		}
		defer unlock()
		return s.refreshLocked(ctx, stages)
	})
}

// unnoted returns the store, such that what is written through it is not noted for HasWritten.
func (s Store) unnoted() *Store {
	s.written = new(atomic.Bool)
	return &s
}

func (s *Store) refreshLocked(ctx context.Context, stages []*stage) error {
	c, err := s.defineLocked(ctx)
	if err != nil {
		return err
	}
	began, err := s.Now(ctx)
	if err != nil {
		return err
	}
	state, err := s.refreshState(ctx)
	if err != nil || !slices.ContainsFunc(stages, state.isStale) {
		return err
	}
	if err := s.sweepBuilds(ctx); err != nil {
		return err
	}
	b, err := s.newBuilder(ctx, c)
	if err != nil {
		return err
	}
	defer b.session.close()
	notice := time.AfterFunc(5*time.Second, func() { slog.Info("bringing the derived tables up to date with what has changed") })
	defer notice.Stop()
	var refreshed [][]any
	for _, st := range stages {
		if !state.isStale(st) {
			continue
		}
		sources, lastBuild := state.sources(st), b.lastBuild
		isWhole, err := b.buildStage(ctx, st)
		if err != nil {
			return err
		}
		if !isWhole {
			sources = "" // The next refresh tries again.
		}
		refreshed = append(refreshed, []any{st.Name, sources, began})
		if b.lastBuild != lastBuild { // The stages that read this one are now stale.
			if state, err = s.refreshState(ctx); err != nil {
				return err
			}
		}
	}
	return insert(ctx, s, "refreshes (stage, records, began_at)", refreshed, asIs)
}

// Fault is why a score, or all that is derived from some records, is missing from the analyses.
type Fault struct {
	Benchmark string `ch:"benchmark" json:"benchmark"`
	Name      string `ch:"name" json:"name"` // Of the task, corpus or language.
	Error     string `ch:"error" json:"error"`
}

// Faults returns those of the latest builds.
func (s *Store) Faults(ctx context.Context) ([]Fault, error) {
	return selectAll[Fault](ctx, s, `
		SELECT DISTINCT benchmark, name, arrayJoin(splitByChar('\n', b.error)) AS error FROM builds AS b FINAL WHERE b.error != '' ORDER BY ALL`)
}

// sweepBuilds deletes the rows of outdated builds from each table in which they are many. Deleting rewrites a table, so it waits until that pays.
// It runs before a refresh builds anything, so that a query which began under the previous builds has had time to find their rows.
func (s *Store) sweepBuilds(ctx context.Context) error {
	const leastRows, leastShare = 100_000, 0.3
	large, err := selectValue[[]string](ctx, s,
		"SELECT groupArray(name) FROM system.tables WHERE database = currentDatabase() AND startsWith(name, ?) AND total_rows > ?", storagePrefix, leastRows)
	if err != nil {
		return err
	}
	for _, st := range source().stages {
		for _, table := range st.tables() {
			if !slices.Contains(large, table.storage()) {
				continue
			}
			dead, err := selectValue[string](ctx, s, `
				SELECT if(sumIf(rows, build < latest) > ? * sum(rows), arrayStringConcat(groupArrayIf(toString((unit, build)), build < latest), ', '), '')
				FROM (SELECT unit, build, count() AS rows FROM `+table.storage()+` GROUP BY unit, build) AS stored
				LEFT JOIN (SELECT unit, max(build) AS latest FROM builds WHERE stage = ? GROUP BY unit) AS standing USING (unit)`, leastShare, st.Name)
			if err == nil && dead != "" {
				err = s.exec(withLongQueries(ctx), "ALTER TABLE "+table.storage()+" DELETE WHERE (unit, build) IN ("+dead+", (0, 0))")
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
