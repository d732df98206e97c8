package services

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/services/embedded"
	"caravan/internal/testenv"
)

// engine is the one ClickHouse that a package's tests share. Each test has a database of its own in it.
var engine struct {
	sync.Mutex
	folder  string
	service *embedded.Service
	made    int
	spare   []*database // Making a store takes seconds, so those of finished tests are emptied and used again.
}

// Main is a TestMain for a package whose tests call Database.
func Main(m *testing.M) {
	embedded.Main()
	folder, err := os.MkdirTemp("", "caravan-engine-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	engine.folder = folder
	m.Run()
	if engine.service != nil {
		engine.service.Close()
	}
}

// NewDatabase names a database in the shared engine that does not exist yet. Other processes can reach it too, at its address.
func NewDatabase(t testing.TB) clickhouse.Config {
	t.Helper()
	engine.Lock()
	defer engine.Unlock()
	if engine.service == nil {
		library, err := embedded.FetchEngine(context.Background(), testenv.Cache(t))
		testenv.Must(t, err)
		engine.service, err = embedded.ClickHouse(context.Background(), engine.folder, library)
		testenv.Must(t, err)
	}
	address, err := engine.service.Address(context.Background())
	testenv.Must(t, err)
	engine.made++
	return clickhouse.Config{
		Address: address, Database: fmt.Sprint("test_", engine.made), User: embedded.User, Password: engine.service.Password,
		Patience: 5 * time.Minute, Dial: engine.service.Dial,
	}
}

// database is a store, with what it takes to make it as it was when it was new.
type database struct {
	config   clickhouse.Config
	tables   []string
	seeded   []string // The tables that start with rows.
	versions clickhouse.Versions
}

// Database gives a test a new store for itself, and says how to reach it. Each call of Open is like another command's.
func Database(t testing.TB) clickhouse.Config {
	t.Helper()
	engine.Lock()
	var d *database
	if n := len(engine.spare); n > 0 {
		d, engine.spare = engine.spare[n-1], engine.spare[:n-1]
	}
	engine.Unlock()
	if d == nil {
		d = &database{config: NewDatabase(t)}
		d.remember(t, Open(t, d.config))
	}
	t.Cleanup(func() {
		if !t.Failed() && d.empty(t) {
			engine.Lock()
			defer engine.Unlock()
			engine.spare = append(engine.spare, d)
		}
	})
	return d.config
}

// Settings are those of a command that runs in the test's process, on a database of the shared engine and a broker of its own.
func Settings(t testing.TB, database clickhouse.Config) config.Settings {
	settings := config.Defaults()
	settings.Data, settings.Cache = t.TempDir(), testenv.Cache(t)
	c := &settings.ClickHouse
	c.Address, c.Database, c.User, c.Password = database.Address, database.Database, database.User, database.Password
	return settings
}

// Open opens a store for the rest of the test.
func Open(t testing.TB, config clickhouse.Config) *clickhouse.Store {
	t.Helper()
	store, err := clickhouse.Open(context.Background(), config)
	testenv.Must(t, err)
	t.Cleanup(store.Close)
	return store
}

// Column returns a result that has one text a row. A statement with no result gives none.
func Column(t testing.TB, store *clickhouse.Store, query string) (texts []string) {
	t.Helper()
	err := store.Query(context.Background(), query, func([]clickhouse.Column) error { return nil }, func(row []any) error {
		texts = append(texts, row[0].(string))
		return nil
	})
	if err != nil {
		t.Fatalf("%.2000s\n%.1000v", query, err)
	}
	return texts
}

// Rows returns a result with a line for each row, and " | " between cells.
func Rows(t testing.TB, store *clickhouse.Store, query string) string {
	t.Helper()
	rows := Column(t, store, "SELECT formatRowNoNewline('TSVRaw', *) FROM ("+query+")")
	return strings.ReplaceAll(strings.Join(rows, "\n"), "\t", " | ")
}

const (
	allTables = "SELECT name FROM system.tables WHERE database = currentDatabase()"
	// These describe the functions and views, which stay as a test leaves them until the next Open.
	bookkeeping = " AND name NOT IN ('definitions', 'schema_migrations')"
)

// seeds is the table that keeps the rows with which a table starts.
func (d *database) seeds(table string) string { return "seeds." + d.config.Database + "_" + table }

func (d *database) remember(t testing.TB, store *clickhouse.Store) {
	d.tables = Column(t, store, allTables)
	Column(t, store, "CREATE DATABASE IF NOT EXISTS seeds")
	d.seeded = Column(t, store, allTables+bookkeeping+" AND total_rows > 0")
	for _, table := range d.seeded {
		Column(t, store, "CREATE TABLE "+d.seeds(table)+" ENGINE = MergeTree ORDER BY () AS SELECT * FROM "+table)
	}
	var err error
	d.versions, err = store.Versions(context.Background())
	testenv.Must(t, err)
}

// empty makes the store as it was when it was new, and reports whether it could.
func (d *database) empty(t testing.TB) bool {
	store, err := clickhouse.Open(context.Background(), d.config)
	if err != nil {
		return false // The test has made it one that cannot be opened.
	}
	defer store.Close()
	// The statements of a command that was killed may still be running.
	Column(t, store, "KILL QUERY WHERE current_database = currentDatabase() AND query_id != queryID() SYNC")
	for _, table := range Column(t, store, allTables) {
		if !slices.Contains(d.tables, table) {
			Column(t, store, "DROP TABLE `"+table+"`")
		}
	}
	now, err := store.Versions(context.Background())
	testenv.Must(t, err)
	for _, table := range Column(t, store, allTables+bookkeeping+" AND engine LIKE '%MergeTree'") {
		if now[table] != d.versions[table] {
			Column(t, store, "TRUNCATE TABLE "+table)
			if slices.Contains(d.seeded, table) {
				Column(t, store, "INSERT INTO "+table+" SELECT * FROM "+d.seeds(table))
			}
		}
	}
	d.versions, err = store.Versions(context.Background())
	return err == nil
}
