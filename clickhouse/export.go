package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// Exported is the part of a store that goes into a bundle.
type Exported struct {
	Benchmark string // "" for all.
	Passages  bool   // The text of the corpora goes too, beyond the sentences that models were asked about.
}

// fewRowsAtOnce keeps the memory of a query that streams the same at any size. A row of counts has megabytes.
var fewRowsAtOnce = ch.Settings{"max_block_size": 8192, "max_threads": 1, "max_insert_threads": 1, "min_insert_block_size_bytes": 32 << 20}

// Export writes the records of each bundled table as JSON Lines, to what "create" returns for it. It returns how many rows each has.
func (s *Store) Export(ctx context.Context, part Exported, create func(table string) (io.WriteCloser, error)) (rows map[string]uint64, err error) {
	before, err := s.Versions(ctx)
	if err != nil {
		return nil, err
	}
	session, err := s.newSession(ctx, fewRowsAtOnce, ch.Settings{"output_format_json_quote_denormals": 1, "output_format_json_escape_forward_slashes": 0})
	if err != nil {
		return nil, err
	}
	defer session.close()
	isChosen := "has(['', benchmark], " + Literal(part.Benchmark) + ")"
	for _, statement := range []string{
		"exported_benchmarks AS SELECT DISTINCT benchmark FROM benchmark_loads WHERE " + isChosen,
		"exported_sets AS SELECT DISTINCT prompt_set FROM prompt_set_rows WHERE " + exportedBenchmark + " AND prompt_set IN (SELECT prompt_set FROM subscriptions)",
		"exported_models AS SELECT DISTINCT model FROM subscriptions WHERE prompt_set IN exported_sets",
		"exported_corpora AS SELECT DISTINCT corpus FROM " + currentEvents + " WHERE " + isChosen,
	} {
		if err := session.exec(ctx, "CREATE TEMPORARY TABLE "+statement); err != nil {
			return nil, err
		}
	}
	rows = map[string]uint64{}
	// A row that makes others count is read before them, so a bundle is whole even while other commands are adding to the store.
	for _, r := range slices.Backward(bundled) {
		out, err := create(r.table)
		if err != nil {
			return nil, err
		}
		query := "SELECT formatRow('JSONEachRow', *) FROM (" + r.rows(strings.ReplaceAll(r.wanted, "$passages", fmt.Sprint(part.Passages))) + ")"
		rows[r.table], err = session.copyRows(ctx, query, out)
		if err := errors.Join(err, out.Close()); err != nil {
			return nil, fmt.Errorf("exporting %s: %w", r.table, err)
		}
	}
	after, err := s.Versions(ctx)
	if err == nil && after.Of(Replacing...) != before.Of(Replacing...) {
		err = errors.New("a benchmark was loaded, a task was changed or something was dropped during the export: run it again")
	}
	return rows, err
}

// Replacing is the tables whose writes replace results. Counts and answers that are only added are flagged where they show.
var Replacing = []string{"benchmark_loads", "drops", "corpus_generations", "task_rows", "task_wordings", "language_rows"}

// copyRows writes the one column of a query.
func (s *session) copyRows(ctx context.Context, query string, out io.Writer) (n uint64, err error) {
	rows, err := s.conn.QueryContext(ctx, withSuffix(query, s.suffix))
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for ; rows.Next(); n++ {
		var line string
		if err := rows.Scan(&line); err != nil {
			return n, err
		}
		if _, err := io.WriteString(out, line); err != nil {
			return n, err
		}
	}
	return n, rows.Err()
}

// NameInBundle returns what a bundle calls a model.
func (s *Store) NameInBundle(ctx context.Context, model string) (string, error) {
	return selectValue[string](ctx, s, "SELECT caravan_without_folders(?)", model)
}

// WriteParquet has the server write a view to a file on its own machine.
func (s *Store) WriteParquet(ctx context.Context, view, path string) error {
	session, err := s.newSession(ctx, fewRowsAtOnce, ch.Settings{
		"output_format_parquet_compression_method": "zstd", "output_format_parquet_row_group_size": 100_000, "output_format_parquet_write_bloom_filter": 0,
		"output_format_parquet_enum_as_byte_array": 1, "optimize_distinct_in_order": 1,
	})
	if err != nil {
		return err
	}
	defer session.close()
	return session.exec(ctx, "INSERT INTO FUNCTION file("+Literal(path)+", Parquet) SELECT * FROM "+view)
}

// Treatments returns the file of each treatment that a model has been asked under, by its name. Where that has had several, it is the latest.
func (r Sets) Treatments(ctx context.Context) (map[string]string, error) {
	return selectValue[map[string]string](ctx, r.store, `
		SELECT CAST(groupArray((treatment, file)), 'Map(String, String)')
		FROM (SELECT treatment, argMax(JSONExtractString(treating, 'file'), created_at) AS file FROM prompt_set_rows WHERE treatment != '' GROUP BY treatment)`)
}

// Tasks returns the names of those that some set is of.
func (r Sets) Tasks(ctx context.Context) ([]string, error) {
	return selectValue[[]string](ctx, r.store, "SELECT groupUniqArray(toString(task)) FROM prompt_set_rows")
}
