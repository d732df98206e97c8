package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"caravan/internal/testenv"
)

func TestDirectGivesTheSameRowsAndResumesLines(t *testing.T) {
	s := loaded(t)
	s.cluster()
	s.write("a/1.json.gz", testenv.Gzip(t, testenv.JSONLines(t, "Paris is far\nfrom ROME", strings.Repeat("Paris Parisian ", 200_000))))
	s.write("a/2.txt", "Rome \uFFFD\n")
	s.write("a/3.jsonl", "{\"text\": \"Paris\"}\nnot JSON\n")
	count := func(name string, more ...string) []string {
		return append([]string{"count", "--corpus", name, "--lang", "en", "--normalization", "none,fold", "a"}, more...)
	}
	s.fails("3.jsonl: line 2: not JSON Lines", count("direct", "--direct")...)
	s.expect("SELECT DISTINCT shards_done, shards_failed FROM corpora", "2 | 1")
	s.says("1 shard counted, 2 unchanged", count("direct", "--direct", "--skip-bad-lines")...)
	s.run(count("lines", "--skip-bad-lines")...)
	for _, table := range []string{"shard_counts", "manifest", "corpora", "spelling_counts"} {
		rows := func(name string) string {
			return s.sql("SELECT DISTINCT * EXCEPT corpus FROM " + table + " WHERE corpus = '" + name + "' ORDER BY ALL")
		}
		if got, want := rows("direct"), rows("lines"); got != want || got == "" {
			t.Errorf("%s has\n%s\nwant:\n%s", table, got, want)
		}
	}
	s.expect("SELECT normalization, n_word FROM entity_counts WHERE corpus = 'direct' AND text = 'Rome' ORDER BY ALL", "fold | 2", "none | 1")
	s.write("a/4.txt", "Paris\n")
	s.says("1 shard counted, 3 unchanged", count("direct", "--skip-bad-lines")...)
	s.says("1 shard counted, 3 unchanged", count("lines", "--direct", "--skip-bad-lines")...)

	s.fails("must be counted without --direct", countEnglish("--direct", "-")...)
	s.fails("may be a secret", countEnglish("--direct", "http://127.0.0.1:1/a.txt?sig=x")...)
	s.fails("only one of them", count("c", "--fold")...)
}

func TestACounterReadsOnlyWhereItMay(t *testing.T) {
	s := loaded(t)
	s.cluster()
	secret := s.write("open-not/secret.txt", "Paris Paris\n")
	s.write("open/1.txt", "Paris\n")
	testenv.Must(t, os.Symlink(secret, filepath.Join(s.dir, "open", "link.txt")))
	s.start("worker", "count", "--allow", "open")
	s.run(countEnglish("--direct", "--workers", "0", "open/1.txt")...)
	for _, path := range []string{secret, "open/link.txt"} {
		s.fails("count.allow", countEnglish("--direct", "--workers", "0", path)...)
	}
	s.expect(paris, "1")

	t.Log("what one counter refuses goes to another")
	for i := range 20 {
		s.write(fmt.Sprint("open-not/", i, ".txt"), fmt.Sprint("Paris ", i))
	}
	s.run(countEnglish("--direct", "open-not")...)
	s.expect(paris, "23")
}

func TestALongShardOutlastsARebalanceAndIsTakenOverFromAKilledCounter(t *testing.T) {
	testenv.Long(t)
	s := loaded(t)
	cluster := s.cluster()
	s.setenv("CARAVAN_COUNT_RESEND_AFTER=5s")
	var reads atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fmt.Fprint(w, "Paris\n"); r.Method == http.MethodGet && reads.Add(1) == 1 {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
		fmt.Fprint(w, "Paris\n")
	}))
	defer server.Close()
	first := s.start("worker", "count", "--allow", server.URL)
	defer first.signal(syscall.SIGKILL)
	count := s.start(countEnglish("--direct", "--workers", "0", server.URL+"/a.txt")...)
	s.until("the shard is being read", func() bool { return reads.Load() == 1 })
	s.start("worker", "count", "--allow", server.URL)
	s.until("the second has joined, and the first has gone on for longer than any time-out", func() bool {
		members, _ := cluster.Members(t.Context(), cluster.ShardCounters())
		return len(members) == 2 && s.sql("SELECT count() > 8 FROM shard_readings") == "1"
	})
	if reads.Load() != 1 {
		t.Errorf("it was read %d times:\n%s", reads.Load(), &count.errOut)
	}
	first.signal(syscall.SIGKILL)
	count.succeeds()
	s.expect(paris, "2")
}
