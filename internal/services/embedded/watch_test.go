package embedded

import (
	"context"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"caravan/internal/testenv"
)

func pidOf(s *Service) int {
	text, _ := os.ReadFile(s.path(pidFile))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return pid
}

func holdForTest(t *testing.T, name string) *Service {
	library, err := FetchEngine(t.Context(), testenv.Cache(t))
	testenv.Must(t, err)
	s, err := hold(t.Context(), t.TempDir(), name, library)
	testenv.Must(t, err)
	t.Cleanup(s.Close)
	return s
}

func execute(ctx context.Context, s *Service, statement string) error {
	conn, err := ch.Open(&ch.Options{
		Addr: []string{"embedded:0"}, Auth: ch.Auth{Username: User, Password: s.Password},
		DialContext: func(ctx context.Context, _ string) (net.Conn, error) { return s.Dial(ctx) },
	})
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Exec(ctx, statement)
}

func TestAServiceThatStopsServingIsRestarted(t *testing.T) {
	freeze := func(t *testing.T, s *Service) { testenv.Must(t, syscall.Kill(pidOf(s), syscall.SIGSTOP)) }
	for name, c := range map[string]struct {
		service string
		fault   func(*testing.T, *Service)
		logged  string
	}{
		"a hung broker": {brokerName, freeze, "timeout"},
		"a hung engine": {engineName, freeze, "timeout"},
		"an engine that no longer listens": {engineName, func(t *testing.T, s *Service) {
			_ = execute(t.Context(), s, "SYSTEM STOP LISTEN TCP") // It may hang up before it answers.
		}, "the engine takes no connection"},
		"a broker out of files": {brokerName, func(t *testing.T, s *Service) {
			testenv.Must(t, exec.Command(testenv.Program(t, "prlimit"), "--nofile=3:3", "--pid", strconv.Itoa(pidOf(s))).Run())
		}, "too many open files"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := holdForTest(t, c.service)
			before := pidOf(s)
			c.fault(t, s)
			for deadline := time.Now().Add(time.Minute); pidOf(s) == before || pidOf(s) == 0; time.Sleep(50 * time.Millisecond) {
				if time.Now().After(deadline) {
					_ = syscall.Kill(before, syscall.SIGKILL)
					t.Fatal("it was not restarted")
				}
			}
			address, err := s.Address(t.Context())
			testenv.Must(t, err)
			conn, err := net.Dial("tcp", address)
			testenv.Must(t, err)
			conn.Close()
			if log, _ := os.ReadFile(s.path(logFile)); !strings.Contains(string(log), "stopped serving") || !strings.Contains(string(log), c.logged) {
				t.Errorf("its log is:\n%s", log)
			}
		})
	}
}

func TestABusyEngineIsLeftAlone(t *testing.T) {
	s := holdForTest(t, engineName)
	before := pidOf(s)
	var queries sync.WaitGroup
	for range 3 { // Each keeps every core busy for longer than a silence is borne.
		queries.Go(func() {
			testenv.Must(t, execute(t.Context(), s, "SELECT sum(sipHash64(number)) FROM system.numbers_mt SETTINGS max_execution_time = 5, timeout_overflow_mode = 'break'"))
		})
	}
	queries.Wait()
	if log, _ := os.ReadFile(s.path(logFile)); pidOf(s) != before || len(log) > 0 {
		t.Errorf("its log is:\n%s", log)
	}
}
