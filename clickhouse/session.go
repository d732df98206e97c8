package clickhouse

import (
	"context"
	"database/sql"
	"maps"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// session is one connection, for statements that share temporary tables. Those go when it ends, however it ends.
type session struct {
	db     *sql.DB
	conn   *sql.Conn
	suffix string
}

func (s *Store) newSession(ctx context.Context, settings ...ch.Settings) (*session, error) {
	options := s.config.options(s.config.Database)
	for _, more := range settings {
		maps.Copy(options.Settings, more)
	}
	db := ch.OpenDB(options)
	conn, err := db.Conn(ctx)
	if err != nil {
		db.Close()
		return nil, err
	}
	return &session{db, conn, s.conn.suffix}, nil
}

func (s *session) close() {
	s.conn.Close()
	s.db.Close()
}

func (s *session) exec(ctx context.Context, query string) error {
	_, err := s.conn.ExecContext(ctx, withSuffix(query, s.suffix))
	return err
}

// scanAll returns a value for each row of a query. "fields" gives the places for its columns.
func scanAll[T any](ctx context.Context, s *session, query string, fields func(*T) []any) (all []T, err error) {
	rows, err := s.conn.QueryContext(ctx, withSuffix(query, s.suffix))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// fillTable inserts the rows that "write" stores.
func (s *session) fillTable(ctx context.Context, table string, write func(store func(row ...any) error) error) error {
	batch, err := s.conn.BeginTx(ctx, nil) // That is how this driver gathers a block. It is no transaction.
	if err != nil {
		return err
	}
	defer batch.Rollback() //nolint:errcheck // After Commit, it does nothing.
	statement, err := batch.PrepareContext(ctx, "INSERT INTO "+table)
	if err != nil {
		return err
	}
	err = write(func(row ...any) error {
		_, err := statement.ExecContext(ctx, row...)
		return err
	})
	if err != nil {
		return err
	}
	return batch.Commit()
}
