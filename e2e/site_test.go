package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"caravan/clickhouse"
	"caravan/internal/testenv"
	"caravan/internal/testenv/services"
	"caravan/internal/testenv/world"
)

// site is a user's working folder and environment.
type site struct {
	*testing.T
	dir, data string
	env       []string
	patience  time.Duration     // How long a command may take, if longer than giveUp.
	database  clickhouse.Config // How the test itself reaches the site's store.
	store     *clickhouse.Store // Unlike a command, it does not refresh the derived tables before it reads.
	isShared  bool              // The store is in the ClickHouse that the tests share.
}

var parallel sync.Map // The tests that have been told to be.

// emptySite has no store. A command that needs one starts a ClickHouse, in the site's data folder.
func emptySite(t *testing.T) *site {
	if _, already := parallel.LoadOrStore(t, true); !already && !strings.Contains(t.Name(), "/") {
		t.Parallel() // Much of a test is waiting.
	}
	dir := t.TempDir()
	s := &site{T: t, dir: dir, data: filepath.Join(dir, "the data")}
	s.env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "CARAVAN_") })
	s.setenv("CARAVAN_DATA="+s.data, "CARAVAN_CACHE="+testenv.Cache(t), "CARAVAN_KAFKA_SESSION_TIMEOUT=6s")
	t.Cleanup(func() {
		s.until("the services have exited", func() bool { return s.pid("clickhouse") == 0 && s.pid("broker") == 0 })
	})
	return s
}

// newSite has a new store in the ClickHouse that the tests share. Its broker is embedded.
func newSite(t *testing.T) *site {
	s := emptySite(t)
	s.useSharedClickHouse()
	return s
}

func (s *site) useSharedClickHouse() {
	s.database, s.isShared = services.Database(s), true
	s.store = services.Open(s, s.database)
	s.useClickHouse(s.database)
}

// useClickHouse tells the site's commands where their store is.
func (s *site) useClickHouse(database clickhouse.Config) {
	s.setenv("CARAVAN_CLICKHOUSE_ADDRESS="+database.Address, "CARAVAN_CLICKHOUSE_DATABASE="+database.Database,
		"CARAVAN_CLICKHOUSE_USER="+database.User, "CARAVAN_CLICKHOUSE_PASSWORD="+database.Password)
}

const entities = `type,culture,country,ar,en
locations,Arab,Lebanon,بيروت,Beirut
locations,Arab,Oman,عمان,Oman
locations,Arab,Jordan,عمان,Amman
locations,Western,France,باريس,Paris
locations,Western,Italy,روما,Rome
locations,Foreign,Japan,طوكيو,Tokyo
`

const contexts = world.Contexts

// loaded is newSite with a small benchmark.
func loaded(t *testing.T) *site { return newSite(t).loadCities() }

func (s *site) loadCities() *site {
	s.write("cities/entities.csv", entities)
	s.write("cities/contexts.csv", contexts)
	s.run("load", "cities")
	return s
}

func (s *site) setenv(entries ...string) { s.env = slices.Concat(s.env, entries) }

func (s *site) write(name, content string) string { return testenv.Write(s, s.dir, name, content) }

func (s *site) read(name string) string {
	s.Helper()
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.dir, name)
	}
	content, err := os.ReadFile(name)
	testenv.Must(s, err)
	return string(content)
}

func (s *site) has(name, text string, wanted ...string) {
	s.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			s.Errorf("%s has no %q:\n%.3000s", name, want, text)
		}
	}
}

// until asks less and less often, so that a long wait takes little from the other tests.
func (s *site) until(what string, condition func() bool) {
	s.Helper()
	began := time.Now()
	for !condition() {
		if time.Since(began) > giveUp {
			s.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(min(20*time.Millisecond+time.Since(began)/8, 500*time.Millisecond))
	}
}
