// Package clickhouse is caravan's store: the migrations, the views that hold
// every analysis, and the reads and writes of producers and consumers.
//
// Every write is idempotent, so each is simply tried again after a fault.
package clickhouse

import (
	"context"
	"crypto/tls"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"caravan/internal/base/metrics"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/cenkalti/backoff/v5"
)

// Config says how to reach ClickHouse.
type Config struct {
	Address  string // host:port of the native protocol.
	Database string // Created if it does not exist.
	User     string
	Password string
	TLS      *tls.Config   // nil for plain text.
	Patience time.Duration // How long one operation keeps trying through an outage.

	IsConfined bool // The user can reach no other server, and none of the owner's files.

	Dial func(context.Context) (net.Conn, error) // Optional: replaces dialling Address.
}

// Store is a connection pool on a migrated database. It is safe for concurrent use.
//
// Each family of records is read and written through a field, as in store.Benchmarks.Save.
// The Store itself only runs queries and refreshes the derived tables.
type Store struct {
	// What is studied.
	Benchmarks Benchmarks
	Languages  Languages
	Lexicons   Lexicons
	Tasks      Tasks

	// Counting.
	Corpora  Corpora
	Jobs     Jobs
	Blocks   Blocks
	Tickets  Tickets
	Searches Searches
	Samples  Samples

	// Probing.
	Models        Models
	Sets          Sets
	Subscriptions Subscriptions
	Replies       Replies
	Answers       Answers

	// Housekeeping.
	Drops      Drops
	Rejections Rejections

	conn   suffixed
	config Config
	news   *newsroom

	written *atomic.Bool // Since the last Refresh.
}

func newStore(conn suffixed, config Config) *Store {
	s := &Store{conn: conn, config: config, news: &newsroom{readers: map[*News]bool{}}, written: new(atomic.Bool)}
	s.Benchmarks, s.Languages, s.Lexicons, s.Tasks = Benchmarks{s}, Languages{s}, Lexicons{s}, Tasks{s}
	s.Corpora, s.Jobs, s.Blocks, s.Tickets, s.Searches, s.Samples = Corpora{s}, Jobs{s}, Blocks{s}, Tickets{s}, Searches{s}, Samples{s}
	s.Models, s.Sets, s.Subscriptions, s.Replies, s.Answers = Models{s}, Sets{s}, Subscriptions{s}, Replies{s}, Answers{s}
	s.Drops, s.Rejections = Drops{s}, Rejections{s}
	return s
}

const unknownDatabase = 81

// Open connects and brings the database up to date. It refuses, without writing
// to it, a database that is replicated or that a newer version has migrated.
func Open(ctx context.Context, config Config) (*Store, error) {
	conn, err := connect(ctx, config, config.Database)
	if exceptionCode(err) == unknownDatabase {
		if err = createDatabase(ctx, config); err == nil {
			conn, err = connect(ctx, config, config.Database)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use ClickHouse at %s: %w", config.Address, err)
	}
	s := newStore(conn, config)
	if err := s.checkServer(ctx); err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot use ClickHouse at %s: %w", config.Address, err)
	}
	err = s.migrate(ctx)
	if err == nil {
		err = s.define(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (config Config) options(database string) *ch.Options {
	options := &ch.Options{
		Addr:        []string{config.Address},
		Auth:        ch.Auth{Database: database, Username: config.User, Password: config.Password},
		TLS:         config.TLS,
		DialTimeout: 7 * time.Second,
		ReadTimeout: time.Hour,
		Settings: ch.Settings{
			// Offsets are committed once an insert returns, so by then it must be stored.
			"async_insert": 0,
			// The views rely on an unmatched row having zeros and empty strings.
			"join_use_nulls": 0,
			// Our expressions are long and mostly meet few rows, so compiling them to machine code costs more than it saves.
			"compile_expressions": 0, "compile_aggregate_expressions": 0, "compile_sort_description": 0,
			// This search for implied comparisons finds none in our views, and takes half the time of planning the largest.
			"optimize_and_compare_chain": 0,
			// We join to small tables, for which the parallel hash join spends more on its threads than it saves.
			"join_algorithm": "hash",
		},
	}
	if config.Dial != nil {
		options.DialContext = func(ctx context.Context, _ string) (net.Conn, error) { return config.Dial(ctx) }
	}
	return options
}

func connect(ctx context.Context, config Config, database string, settings ...ch.Settings) (suffixed, error) {
	options := config.options(database)
	options.MaxOpenConns = 16
	for _, more := range settings {
		maps.Copy(options.Settings, more)
	}
	conn, err := ch.Open(options)
	if err != nil {
		return suffixed{}, err
	}
	if err := conn.Ping(ctx); err != nil {
		conn.Close()
		return suffixed{}, err
	}
	return suffixed{conn, functionSuffix(config.Database)}, nil
}

func createDatabase(ctx context.Context, config Config) error {
	conn, err := connect(ctx, config, "system")
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Exec(ctx, "CREATE DATABASE IF NOT EXISTS {name:Identifier}", ch.Named("name", config.Database))
}

// Ping checks that ClickHouse answers.
func (s *Store) Ping(ctx context.Context) error { return s.conn.Ping(ctx) }

// Close closes the connections.
func (s *Store) Close() { s.conn.Close() }

func exceptionCode(err error) int32 {
	if exception, ok := errors.AsType[*ch.Exception](err); ok {
		return exception.Code
	}
	return 0
}

// passing is the server's errors that waiting can cure: too many queries, socket
// timeout, network error, aborted, read-only table, too many parts, unknown insert status.
var passing = []int32{202, 209, 210, 236, 242, 252, 319}

func isLost(err error) bool {
	_, isNetwork := errors.AsType[net.Error](err)
	return isNetwork || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, driver.ErrBadConn)
}

func isPassing(err error) bool {
	return isLost(err) || slices.Contains(passing, exceptionCode(err)) || errors.Is(err, ch.ErrAcquireConnTimeout)
}

func (s *Store) retry(ctx context.Context, operation func() error) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 50*time.Millisecond, 2*time.Second
	tries := 0
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := operation()
		if err != nil && (ctx.Err() != nil || !isPassing(err)) {
			return struct{}{}, backoff.Permanent(err)
		}
		if err != nil {
			metrics.ClickHouseRetries.Inc()
		}
		if tries++; err != nil && tries == 5 {
			slog.Warn("waiting for ClickHouse", "cause", err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(s.config.Patience))
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case strings.HasPrefix(err.Error(), errorPrefix):
		return err
	}
	return fmt.Errorf(errorPrefix+"%w", err)
}

const errorPrefix = "ClickHouse: "

// longQueries lets a statement be as long as a list of every shard or unit makes it.
var longQueries = ch.Settings{"max_query_size": 1 << 30, "max_ast_elements": 1 << 30, "max_expanded_ast_elements": 1 << 30}

func withLongQueries(ctx context.Context) context.Context {
	return ch.Context(ctx, ch.WithSettings(longQueries))
}

func (s *Store) exec(ctx context.Context, query string, args ...any) error {
	s.written.Store(true)
	return s.retry(ctx, func() error { return s.conn.Exec(ctx, query, args...) })
}

// selectAll returns a struct per row, matched by its fields' ch tags.
func selectAll[T any](ctx context.Context, s *Store, query string, args ...any) (rows []T, err error) {
	err = s.retry(ctx, func() error {
		rows = nil
		return s.conn.Select(ctx, &rows, query, args...)
	})
	return rows, err
}

// selectOne is selectAll for a query with one row or none, which gives nil.
func selectOne[T any](ctx context.Context, s *Store, query string, args ...any) (*T, error) {
	rows, err := selectAll[T](ctx, s, query, args...)
	if len(rows) == 0 {
		return nil, err
	}
	return &rows[0], err
}

// selectValue returns the one value of an aggregate query.
func selectValue[T any](ctx context.Context, s *Store, query string, args ...any) (value T, err error) {
	err = s.retry(ctx, func() error { return s.conn.QueryRow(ctx, query, args...).Scan(&value) })
	return value, err
}

// selectMap returns the texts in a query's column "value", by those in its column "key".
func selectMap(ctx context.Context, s *Store, query string) (map[string]string, error) {
	rows, err := selectAll[struct {
		Key   string `ch:"key"`
		Value string `ch:"value"`
	}](ctx, s, query)
	values := map[string]string{}
	for _, row := range rows {
		values[row.Key] = row.Value
	}
	return values, err
}

// insert writes rows as one block. into is a table and its column list.
func insert[T any](ctx context.Context, s *Store, into string, rows []T, values func(T) []any) error {
	if len(rows) == 0 {
		return nil
	}
	s.written.Store(true)
	return s.retry(ctx, func() error {
		batch, err := s.conn.PrepareBatch(ctx, "INSERT INTO "+into)
		if err != nil {
			return err
		}
		defer batch.Close()
		for _, row := range rows {
			if err := batch.Append(values(row)...); err != nil {
				return err
			}
		}
		return batch.Send()
	})
}

func insertOne(ctx context.Context, s *Store, into string, values ...any) error {
	return insert(ctx, s, into, [][]any{values}, asIs)
}

func asIs(row []any) []any { return row }

// Now returns ClickHouse's clock, which is the one that stamps answers.
func (s *Store) Now(ctx context.Context) (time.Time, error) {
	return selectValue[time.Time](ctx, s, "SELECT now64(9)")
}
