package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"caravan/internal/services/embedded"
	"caravan/internal/testenv"
	"caravan/internal/testenv/services"
	"caravan/topics"
)

// newFolder is a data folder with a new store, which sites copy since making one takes seconds.
var newFolder struct {
	sync.Once
	path string
}

// embeddedSite has a new store in its own data folder. No ClickHouse runs until a command starts one.
func embeddedSite(t *testing.T) *site {
	s := emptySite(t)
	newFolder.Do(func() {
		newFolder.path = filepath.Join(filepath.Dir(binary), "data")
		s.run("sql", "--data", newFolder.path, "SELECT 1")
	})
	s.spawn(nil, "cp", "-a", newFolder.path, s.data).succeeds()
	return s
}

// holdClickHouse keeps the site's embedded ClickHouse up for the rest of the test.
func (s *site) holdClickHouse() *site {
	s.database = services.Hold(s, s.data)
	s.store = services.Open(s, s.database)
	return s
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

// cluster holds the site's broker for the rest of the test.
func (s *site) cluster() *topics.Cluster { return services.Cluster(s, s.data) }
