package clickhouse

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"caravan/internal/language"
	"caravan/internal/task"
)

// Bundle is records that Export has written.
type Bundle struct {
	Rows map[string]uint64 // By table.
	Open func(table string) (io.ReadCloser, error)

	// SkipsSearches leaves out the searches. One that came without its passages would pass for complete, and never be drawn again.
	SkipsSearches bool
}

const maxRecordBytes = 512 << 20

// importing is a bundle whose records lie in temporary tables, named bundled_TABLE, while they are checked.
type importing struct {
	*session
	store *Store
}

// Import adds the records of a bundle that the store lacks, and returns how many those were in each table. It writes nothing unless
// they can all be read, run no code, and agree with the store's own. If it is cut short, it can be run again.
func (s *Store) Import(ctx context.Context, b Bundle) (added map[string]uint64, err error) {
	session, err := s.newSession(ctx, fewRowsAtOnce, longQueries, ch.Settings{
		"input_format_skip_unknown_fields": 0, "input_format_parallel_parsing": 0, "max_partitions_per_insert_block": 0,
		"join_algorithm": "grace_hash", "max_bytes_in_join": 128 << 20, // Comparing millions of answers spills to disk.
	})
	if err != nil {
		return nil, err
	}
	defer session.close()
	im := importing{session, s}
	for _, r := range bundled {
		if err := im.stage(ctx, r, b); err != nil {
			return nil, fmt.Errorf("the bundle's %s cannot be read: %w", r.table, err)
		}
	}
	if err := im.checkFiles(ctx); err != nil {
		return nil, err
	}
	if added, err = im.merge(ctx, b); err != nil {
		return nil, err
	}
	return added, s.define(ctx) // The tasks and languages are part of the views.
}

// stage reads a table's records. They are only ever data to ClickHouse, never part of a statement.
func (im importing) stage(ctx context.Context, r record, b Bundle) error {
	if err := im.exec(ctx, "CREATE TEMPORARY TABLE bundled_"+r.table+" ENGINE = Log AS "+r.rows("false")); err != nil || b.Rows[r.table] == 0 {
		return err
	}
	in, err := b.Open(r.table)
	if err != nil {
		return err
	}
	defer in.Close()
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxRecordBytes)
	for hasMore := true; hasMore; {
		var statement strings.Builder
		statement.WriteString("INSERT INTO bundled_" + r.table + " FORMAT JSONEachRow\n")
		for statement.Len() < 8<<20 && hasMore {
			if hasMore = lines.Scan(); hasMore {
				statement.Write(lines.Bytes())
				statement.WriteByte('\n')
			}
		}
		if lines.Err() != nil {
			return lines.Err()
		}
		if !strings.HasSuffix(statement.String(), "JSONEachRow\n") {
			if _, err := im.conn.ExecContext(ctx, statement.String()); err != nil {
				return fmt.Errorf("%.300s", err.Error())
			}
		}
	}
	n, err := im.count(ctx, "SELECT * FROM bundled_"+r.table)
	if err == nil && n != b.Rows[r.table] {
		err = fmt.Errorf("it has %d rows, and should have %d", n, b.Rows[r.table])
	}
	return err
}

func (im importing) count(ctx context.Context, query string) (n uint64, err error) {
	err = im.conn.QueryRowContext(ctx, withSuffix("SELECT count() FROM ("+query+")", im.suffix)).Scan(&n)
	return n, err
}

// checkFiles holds the bundle's tasks and languages to the same rules as a user's own files. A score is SQL, and may read nothing but its row.
func (im importing) checkFiles(ctx context.Context) error {
	type named struct{ name, file string }
	fields := func(n *named) []any { return []any{&n.name, &n.file} }
	languages, err := scanAll(ctx, im.session, "SELECT code, file FROM bundled_language_rows", fields)
	if err != nil {
		return err
	}
	for _, row := range languages {
		rules, err := language.Parse(row.file)
		if err == nil && rules.Code != row.name {
			err = errors.New("its file is that of another")
		}
		if err != nil {
			return fmt.Errorf("the bundle's language %.60q is refused: %w", row.name, err)
		}
	}
	tasks, err := scanAll(ctx, im.session, `
		SELECT task, file FROM bundled_task_rows
		UNION DISTINCT SELECT toString(task), definition FROM bundled_prompt_set_rows WHERE definition != ''`, fields)
	if err != nil {
		return err
	}
	for _, row := range tasks {
		t, err := task.Parse(row.file)
		if err == nil && t.Name != row.name {
			err = errors.New("its file is that of another")
		}
		if err == nil {
			err = im.store.tryScores(ctx, t)
		}
		if err != nil {
			return fmt.Errorf("the bundle's task %.60q is refused: %w", row.name, err)
		}
	}
	return im.checkBuiltIns(ctx)
}

// checkBuiltIns refuses a bundle that was made with a built-in task or language, where the store has its own of that name.
func (im importing) checkBuiltIns(ctx context.Context) error {
	for _, check := range []struct{ words, query string }{
		{"the file of the task %q", `
			SELECT task FROM task_rows FINAL
			WHERE file != '' AND task IN (SELECT task FROM bundled_prompt_set_rows) AND task NOT IN (SELECT task FROM bundled_task_rows)`},
		{"the rules of the language %q", `
			SELECT code FROM language_rows FINAL
			WHERE file != '' AND code IN (SELECT arrayJoin(languages) FROM bundled_benchmark_loads) AND code NOT IN (SELECT code FROM bundled_language_rows)`},
	} {
		replaced, err := scanAll(ctx, im.session, check.query, func(name *string) []any { return []any{name} })
		if len(replaced) > 0 {
			return disagreement(check.words, replaced[:1])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func disagreement(words string, key []string) error {
	what := fmt.Sprintf(words, column(key, func(value string) any { return value })...)
	return fmt.Errorf("the bundle and this store disagree on %s, so nothing was imported: drop or change the store's, or import into a new store, with --data", what)
}

// merge holds the store's lock, so that two imports cannot both pass the checks.
func (im importing) merge(ctx context.Context, b Bundle) (map[string]uint64, error) {
	unlock, err := im.store.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	for _, r := range bundled {
		if b.Rows[r.table] > 0 && r.conflict.key != "" {
			if err := im.checkAgreement(ctx, r); err != nil {
				return nil, err
			}
		}
	}
	added := map[string]uint64{}
	for _, r := range bundled {
		if b.Rows[r.table] == 0 {
			continue
		}
		if added[r.table], err = im.add(ctx, r, b.SkipsSearches); err != nil {
			return nil, fmt.Errorf("importing %s: %w; the same command goes on from there", r.table, err)
		}
	}
	return added, nil
}

func (r record) heldRows() string { return cmp.Or(r.held, r.rows("")) }

func (im importing) checkAgreement(ctx context.Context, r record) error {
	c := r.conflict
	hashed := "sipHash128(toString(tuple(" + c.key + "))) AS key_hash, " + c.value + " AS compared"
	side := func(columns, rows string) string {
		return "SELECT " + columns + "key_hash, sipHash64(toString(assumeNotNull(compared))) AS value_hash " +
			"FROM (SELECT *, " + hashed + " FROM (" + rows + ")) WHERE compared IS NOT NULL"
	}
	keyAsTexts := "[toString(" + strings.ReplaceAll(c.key, ", ", "), toString(") + ")] AS texts, "
	keys, err := scanAll(ctx, im.session, `
		SELECT CAST(texts AS Array(String)) FROM (`+side(keyAsTexts, "SELECT * FROM bundled_"+r.table)+`) AS theirs
		INNER JOIN (`+side("", r.heldRows())+`) AS ours USING (key_hash)
		WHERE theirs.value_hash != ours.value_hash LIMIT 1`, func(key *[]string) []any { return []any{key} })
	if len(keys) > 0 {
		return disagreement(c.words, keys[0])
	}
	return err
}

// add inserts the rows of a table that the store lacks.
func (im importing) add(ctx context.Context, r record, skipsSearches bool) (uint64, error) {
	type described struct{ name, kind string }
	all, err := scanAll(ctx, im.session, "SELECT name, type FROM system.columns WHERE database = '' AND table = 'bundled_"+r.table+"'",
		func(c *described) []any { return []any{&c.name, &c.kind} })
	if err != nil {
		return 0, err
	}
	var names, values []string
	for _, c := range all {
		value := "b." + c.name
		switch {
		case r.table == "benchmark_loads" && c.name == "loaded_at": // The store has the latest version already, so any other is an earlier one.
			value = "if(benchmark IN (SELECT benchmark FROM benchmark_loads), toDateTime64(0, 9, 'UTC'), least(" + value + ", now64(9)))"
		case strings.HasPrefix(c.kind, "DateTime"): // A row from the future would outrank whatever the store writes next.
			value = "least(" + value + ", now64(9))"
		}
		names, values = append(names, c.name), append(values, value)
	}
	if strings.Contains(r.leftOut, "generation") {
		names = append(names, "generation")
		values = append(values, "(SELECT maxMap(map(corpus, generation)) FROM corpus_generations)[toString(b.corpus)]")
	}
	keyHash := "sipHash128(toString(tuple(" + r.key + "))) AS key_hash"
	isWanted := "true"
	if skipsSearches && slices.Contains(names, "search") {
		isWanted = "search = ''"
	}
	lacking := "(SELECT *, " + keyHash + " FROM bundled_" + r.table + " WHERE " + isWanted + ") AS b " +
		"LEFT ANTI JOIN (SELECT " + keyHash + " FROM (" + r.heldRows() + ")) AS held USING (key_hash)"
	n, err := im.count(ctx, "SELECT 1 FROM "+lacking)
	if n == 0 {
		return 0, err
	}
	im.store.written.Store(true)
	if r.table == "answers" {
		if err := im.exec(ctx, fmt.Sprintf(addReplies, lacking)); err != nil {
			return 0, err
		}
	}
	return n, im.exec(ctx, "INSERT INTO "+r.table+" ("+strings.Join(names, ", ")+") SELECT "+strings.Join(values, ", ")+" FROM "+lacking)
}

// addReplies keeps the replies in some answers, so that another set need not ask for them again. That of a treated set may depend on more than an answer has.
const addReplies = `
	INSERT INTO replies (model, request, reply, finish_reason, reply_model, room)
	SELECT model, request, reply, finish_reason, reply_model, room FROM %s
	WHERE error = '' AND prompt_set IN (SELECT prompt_set FROM prompt_set_rows WHERE treatment = '')`
