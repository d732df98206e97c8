package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"caravan/internal/testenv"
)

func TestKcatWorksAsUpSays(t *testing.T) {
	testenv.Program(t, "kcat")
	s := loaded(t)
	up := s.start("up", "--port", "0")
	up.printed(`(Kafka listens)`)
	s.run(countEnglish(s.write("a.txt", "Paris\n"))...)
	if !strings.Contains(up.out.String(), "SASL PLAIN") {
		t.Fatalf("up names no mechanism:\n%s", &up.out)
	}
	line := up.printed(`(?m)^ +(.*kcat -.*)$`)
	kcat := func(input, action string) *process {
		return s.spawn(strings.NewReader(input), "/bin/sh", "-c", strings.Replace(line, " -L", " "+action, 1))
	}
	s.has("kcat's list", kcat("", "-L").succeeds(), `topic "caravan.blocks" with 16 partitions`)
	s.write("documents.jsonl", testenv.JSONLines(t, "Paris, Paris"))
	s.spawn(nil, "/bin/sh", "-c", up.printed(`(?m)^ +(kcat .* -P .*)$`)).succeeds()
	s.run(countEnglish("kafka:caravan.documents")...)
	s.expect(paris, "3")
	kcat("marhaba\n", "-P -t caravan.blocks").succeeds()
	s.has("what kcat reads", kcat("", "-C -e -t caravan.blocks").succeeds(), "marhaba\n")
	s.has("what a group of kcat's reads", kcat("", "-o beginning -e -G mine caravan.blocks").succeeds(), "marhaba\n")
}

// smallDisk puts the data folder on a file system of its own, and returns a function that runs mount on it again.
func (s *site) smallDisk() (remount func(options string)) {
	testenv.Must(s, os.Mkdir(s.data, 0o700))
	if output, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", s.data).CombinedOutput(); err != nil {
		s.Skipf("cannot mount a file system: %s", output)
	}
	s.Cleanup(func() { _ = exec.Command("umount", "-l", s.data).Run() })
	return func(options string) { testenv.Must(s, exec.Command("mount", "-o", "remount,"+options, s.data).Run()) }
}

func (s *site) fillDisk() (free func()) {
	filler := filepath.Join(s.data, "filler")
	if os.WriteFile(filler, make([]byte, 65<<20), 0o600) == nil {
		s.Fatal("the disk is not full")
	}
	return func() { testenv.Must(s, os.Remove(filler)) }
}

func TestAnUnusableDiskIsNamed(t *testing.T) {
	const full = "no space left on device"
	s := emptySite(t)
	remount := s.smallDisk()
	free := s.fillDisk()
	s.fails(full, "status")
	free()
	s.loadCities()
	free = s.fillDisk()
	s.fails(full, "status")
	free()
	remount("ro")
	s.fails("read-only file system", "status")
	remount("rw")

	t.Log("it fills up under services that are running")
	s.holdClickHouse()
	s.cluster()
	s.setenv("CARAVAN_PATIENCE=2s")
	stdin, feed := s.pipe()
	count := s.spawn(stdin, binary, countEnglish("--format", "text", "-")...)
	s.until("the count has begun", func() bool { return s.sql("SELECT count() FROM jobs") == "1" })
	free = s.fillDisk()
	_, _ = feed.WriteString("Paris\n")
	feed.Close()
	if count.wait() != 1 || !strings.Contains(count.errOut.String(), full) {
		t.Errorf("the count says:\n%s", &count.errOut)
	}
	free()
	s.run(countEnglish(s.write("a.txt", "Paris\n"))...)
	s.expect(paris, "1")
}

func TestFilesLeftByAPowerCutDoNoHarm(t *testing.T) {
	s := embeddedSite(t)
	for _, damage := range []string{"", "AB", strings.Repeat("\x00", 26), "1\n"} {
		for _, file := range []string{"broker/password", "broker/port", "broker/pid", "clickhouse/password", "clickhouse/port", "clickhouse/files/engine-port", "clickhouse/users.xml"} {
			testenv.Write(t, s.data, file, damage)
		}
		s.says("Nothing is loaded", "status")
		for _, service := range []string{"broker", "clickhouse"} {
			if password, _ := os.ReadFile(filepath.Join(s.data, service, "password")); len(password) < 26 || password[0] == 0 {
				t.Errorf("the password of the %s is %q", service, password)
			}
		}
	}
}

func TestAKilledServiceIsOnRecord(t *testing.T) {
	s := newSite(t)
	up := s.start("up", "--port", "0")
	up.printed(`(Kafka listens)`)
	s.killService("broker")
	up.printed(`(?s)(Kafka listens.*Kafka listens)`)
	up.signal(syscall.SIGINT)
	s.has("what up says", up.errOut.String(), "the embedded broker had died")
	s.has("the broker's log", s.read("the data/broker/log"), "signal: killed")
}
