package clickhouse_test

import (
	"testing"

	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/internal/testenv"
	"caravan/internal/testenv/services"
)

func TestSearchesOfFormat2SurviveAKillAtEachStepOfTheirMigration(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const migration = 24
	config := services.NewDatabase(t)
	_, err := clickhouse.MigrateUntilKilled(t.Context(), config, migration, 0)
	testenv.Must(t, err)
	// Each of two corpora has a count and two searches.
	const each = ` FROM numbers(2) ARRAY JOIN ['b', '\tone', '\ttwo'] AS owner, [10, 1, 2] AS n`
	for _, statement := range []string{
		"INSERT INTO source_events (corpus, benchmark, source, event, bad_lines, at) SELECT toString(number), owner, 'a.txt', 'counted', n, n" + each,
		"INSERT INTO corpus_totals (corpus, benchmark, text, n_word, published_at) SELECT toString(number), owner, ['Sfax'], [n], n" + each,
	} {
		testenv.Must(t, clickhouse.ExecUnmigrated(t.Context(), config, statement))
	}
	for few, wereAll := 1, false; !wereAll; few++ {
		wereAll, err = clickhouse.MigrateUntilKilled(t.Context(), config, migration, few)
		testenv.Must(t, err)
	}

	s := &study{t, config, services.Open(t, config)}
	s.expectStored("SELECT benchmark, search, bad_lines, toUInt32(at), count() FROM source_events FINAL GROUP BY ALL ORDER BY ALL",
		" | one | 1 | 1 | 2", " | two | 2 | 2 | 2", "b |  | 10 | 10 | 2")
	s.expectStored("SELECT benchmark, search, n_word, count() FROM current_totals GROUP BY ALL ORDER BY ALL",
		" | one | [1] | 2", " | two | [2] | 2", "b |  | [10] | 2")
	s.expectStored("SELECT count() FROM system.tables WHERE database = currentDatabase() AND name = 'sentence_candidates'", "0")
}

func TestCommandsThatStartAtOnceRunEachMigrationOnce(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	config := services.NewDatabase(t)
	var commands errgroup.Group
	for range 3 {
		commands.Go(func() error {
			store, err := clickhouse.Open(t.Context(), config)
			if err == nil {
				store.Close()
			}
			return err
		})
	}
	testenv.Must(t, commands.Wait())
	s := &study{t, config, services.Open(t, config)}
	s.expectStored("SELECT count() = max(version) FROM schema_migrations", "1")
	s.expectStored("SELECT name FROM system.tables WHERE database = currentDatabase() AND endsWith(sorting_key, 'edition, search') ORDER BY name",
		"corpus_totals", "source_events")
}
