// Package e2e tests the built command, as processes, on the real services.
package e2e

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"caravan/clickhouse"
	"caravan/internal/services/embedded"
	"caravan/internal/testenv"
	"caravan/topics"
)

var (
	binary   string
	migrated struct { // A data folder with a new store, since making one takes seconds.
		sync.Once
		data string
	}
	parallel sync.Map // The tests that have been told to be.
)

func TestMain(m *testing.M) {
	embedded.Main()
	dir, err := os.MkdirTemp("", "caravan-e2e-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "caravan")
	if output, err := exec.Command("go", "build", "-o", binary, "../cmd/caravan").CombinedOutput(); err != nil {
		panic(string(output))
	}
	m.Run()
}

// giveUp is far longer than anything should take. It ends a test that hangs, and measures nothing.
const giveUp = 5 * time.Minute

// site is a user's working folder, with a data folder of its own.
type site struct {
	*testing.T
	dir, data string
	env       []string
	patience  time.Duration // How long a command may take, if longer than giveUp.
}

func newSite(t *testing.T) *site {
	if _, already := parallel.LoadOrStore(t, true); !already && !strings.Contains(t.Name(), "/") {
		t.Parallel() // Sites share nothing, and much of a test is waiting.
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

func (s *site) setenv(entries ...string) { s.env = slices.Concat(s.env, entries) }

func (s *site) write(name, content string) string { return testenv.Write(s, s.dir, name, content) }

// process is a running command.
type process struct {
	*site
	cmd         *exec.Cmd
	out, errOut lockedBuffer
	done        chan struct{}
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

func (s *site) spawn(stdin io.Reader, program string, args ...string) *process {
	s.Helper()
	p := &process{site: s, cmd: exec.Command(program, args...), done: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = s.dir, s.env, stdin, &p.out, &p.errOut
	p.cmd.WaitDelay = time.Second
	testenv.Must(s, p.cmd.Start())
	go func() {
		defer close(p.done)
		_ = p.cmd.Wait() // The exit status is read from its state.
	}()
	s.Cleanup(func() { p.signal(syscall.SIGKILL) })
	return p
}

func (s *site) start(args ...string) *process { return s.spawn(nil, binary, args...) }

func (p *process) running() bool {
	select {
	case <-p.done:
		return false
	default:
		return true
	}
}

// wait returns the exit status.
func (p *process) wait() int {
	p.Helper()
	select {
	case <-p.done:
	case <-time.After(max(giveUp, p.patience)):
		_ = p.cmd.Process.Signal(syscall.SIGQUIT)
		time.Sleep(time.Second)
		p.Fatalf("%q hangs:\n%s", p.cmd.Args[1:], &p.errOut)
	}
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) signal(signal syscall.Signal) int {
	_ = p.cmd.Process.Signal(signal) // It may have ended already.
	return p.wait()
}

func (p *process) succeeds() string {
	p.Helper()
	if status := p.wait(); status != 0 {
		p.Fatalf("%q exited with %d:\n%s%s", p.cmd.Args[1:], status, &p.out, &p.errOut)
	}
	return p.out.String()
}

func (s *site) run(args ...string) string {
	s.Helper()
	return s.start(args...).succeeds()
}

// fails checks that a command fails with a message that has want in it.
func (s *site) fails(want string, args ...string) {
	s.Helper()
	p := s.start(args...)
	if status := p.wait(); status != 1 || !strings.Contains(p.errOut.String(), want) {
		s.Errorf("%q exited with %d, want 1 and %q:\n%s", args, status, want, &p.errOut)
	}
}

func (s *site) says(want string, args ...string) {
	s.Helper()
	if got := s.run(args...); !strings.Contains(got, want) {
		s.Errorf("%q printed no %q:\n%s", args, want, got)
	}
}

func (s *site) sql(query string) string {
	s.Helper()
	return strings.TrimSuffix(s.run("sql", query), "\n")
}

// expect compares a result with rows that are written with " | " between cells.
func (s *site) expect(query string, rows ...string) {
	s.Helper()
	if got, want := strings.ReplaceAll(s.sql(query), "\t", " | "), strings.Join(rows, "\n"); got != want {
		s.Errorf("%s\ngot:\n%s\nwant:\n%s", query, got, want)
	}
}

// writes changes whenever anything is inserted into a table that lasts.
func (s *site) writes() string {
	return s.sql(`SELECT table, max(max_block_number) FROM system.parts
		WHERE database = 'caravan' AND active AND table != 'block_counts' GROUP BY table ORDER BY table`)
}

func (s *site) until(what string, condition func() bool) {
	s.Helper()
	for deadline := time.Now().Add(giveUp); !condition(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("gave up waiting until %s", what)
		}
	}
}

// pid returns the process id of one of this site's embedded services, or 0 if it is not running.
func (s *site) pid(service string) int {
	text, _ := os.ReadFile(filepath.Join(s.data, service, "pid"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	if !alive(pid) {
		return 0
	}
	return pid
}

// alive is false for a zombie too, since an orphan's new parent may be slow to reap it.
func alive(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return pid > 0 && syscall.Kill(pid, 0) == nil && !bytes.Contains(stat, []byte(") Z "))
}

func (s *site) killService(service string) {
	s.until("the "+service+" runs", func() bool { return s.pid(service) != 0 })
	if pid := s.pid(service); pid != 0 {
		testenv.Must(s, syscall.Kill(pid, syscall.SIGKILL))
	}
}

func (s *site) engine() string {
	library, err := embedded.FetchEngine(s.Context(), testenv.Cache(s))
	testenv.Must(s, err)
	return library
}

// value runs a query without starting a command, and returns its first value, or its error.
func value(s *site, store *clickhouse.Store, query string) (text string) {
	err := store.Query(s.Context(), query, func([]clickhouse.Column) error { return nil }, func(row []any) error {
		text = fmt.Sprint(reflect.Indirect(reflect.ValueOf(row[0])))
		return nil
	})
	if err != nil {
		return err.Error()
	}
	return text
}

// storeConfig holds the site's ClickHouse for the rest of the test, which also makes commands start sooner.
func (s *site) storeConfig() clickhouse.Config {
	if _, err := os.Stat(s.data); err != nil {
		migrated.Do(func() {
			migrated.data = filepath.Join(filepath.Dir(binary), "data")
			s.run("sql", "--data", migrated.data, "SELECT 1")
		})
		s.spawn(nil, "cp", "-a", migrated.data, s.data).succeeds()
	}
	service, err := embedded.ClickHouse(s.Context(), s.data, s.engine())
	testenv.Must(s, err)
	s.Cleanup(service.Close)
	return clickhouse.Config{Address: "embedded:0", Database: "caravan", User: embedded.User, Password: service.Password, Patience: giveUp, Dial: service.Dial}
}

func (s *site) store() *clickhouse.Store {
	store, err := clickhouse.Open(s.Context(), s.storeConfig())
	testenv.Must(s, err)
	s.Cleanup(store.Close)
	return store
}

// cluster holds the site's broker for the rest of the test.
func (s *site) cluster() *topics.Cluster {
	service, err := embedded.Broker(s.Context(), s.data)
	testenv.Must(s, err)
	s.Cleanup(service.Close)
	return s.connect(topics.Config{Brokers: []string{"embedded:0"}, SASL: "plain", User: embedded.User, Password: service.Password, Dial: service.Dial})
}

func (s *site) connect(config topics.Config) *topics.Cluster {
	config.Prefix, config.Partitions, config.Replication = "caravan", 16, 1
	cluster, err := topics.Connect(context.Background(), config)
	testenv.Must(s, err)
	s.Cleanup(cluster.Close)
	return cluster
}

const (
	entities = `type,culture,country,ar,en
locations,Arab,Lebanon,بيروت,Beirut
locations,Arab,Oman,عمان,Oman
locations,Arab,Jordan,عمان,Amman
locations,Western,France,باريس,Paris
locations,Western,Italy,روما,Rome
locations,Foreign,Japan,طوكيو,Tokyo
`
	contexts = `task,type,ar,en
qa,locations,زرت <[MASK]> أمس,I saw <[MASK]> yesterday
qa,locations,أسكن في <[MASK]>,I live in <[MASK]>
`
)

// loaded returns a site that has a small benchmark, with ClickHouse kept up.
func loaded(t *testing.T) *site {
	s := newSite(t)
	s.store()
	s.write("cities/entities.csv", entities)
	s.write("cities/contexts.csv", contexts)
	s.run("load", "cities")
	return s
}

// pipe is a real one, so that a command's exit does not wait for its input to end.
func (s *site) pipe() (read, write *os.File) {
	read, write, err := os.Pipe()
	testenv.Must(s, err)
	testenv.Must(s, write.SetDeadline(time.Now().Add(giveUp)))
	s.Cleanup(func() { read.Close() })
	return read, write
}
