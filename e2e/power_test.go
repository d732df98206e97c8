package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"caravan/internal/testenv"
)

var powerCuts = flag.Int("cuts", 0, "how many times TestPowerCuts cuts the power")

// disk is a file system on a loop device, with the site's data folder on it.
type disk struct {
	*site
	image, root string
}

func (s *site) mountDisk() *disk {
	d := &disk{s, filepath.Join(s.dir, "disk.img"), filepath.Join(s.dir, "disk")}
	testenv.Must(s, os.Mkdir(d.root, 0o755))
	for _, command := range [][]string{{"mkfs.ext4", "-q", "-i", "4096", d.image, "2G"}, {"mount", "-o", "loop", d.image, d.root}} {
		if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			s.Skipf("no loop device can be mounted here: %v: %s", err, output)
		}
	}
	s.data = filepath.Join(d.root, "data")
	s.setenv("CARAVAN_DATA=" + s.data)
	s.Cleanup(d.unmount)
	return d
}

func (d *disk) unmount() {
	d.until("the disk is free", func() bool { return exec.Command("umount", d.root).Run() == nil })
}

// cut goes on from a copy of the device, which has only what the file system had written to it.
func (d *disk) cut(running ...*process) {
	services := []int{d.pid("clickhouse"), d.pid("broker")}
	root, err := os.Open(d.root)
	testenv.Must(d, err)
	const shutDown, withoutFlushing = 0x8004587d, 2 // ext4's, so that the copy is of one instant.
	testenv.Must(d, unix.IoctlSetPointerInt(int(root.Fd()), shutDown, withoutFlushing))
	root.Close()
	for _, p := range running {
		p.signal(syscall.SIGKILL)
	}
	for _, pid := range services {
		if pid != 0 {
			_ = syscall.Kill(pid, syscall.SIGKILL) // It may have ended already.
		}
	}
	d.spawn(nil, "cp", "--sparse=always", d.image, d.image+".copy").succeeds()
	d.unmount()
	testenv.Must(d, os.Rename(d.image+".copy", d.image))
	d.spawn(nil, "mount", "-o", "loop", d.image, d.root).succeeds()
}

// Half the cuts come while commands run. The others come once they have ended, and ClickHouse has merged their parts.
func TestPowerCuts(t *testing.T) {
	if *powerCuts == 0 {
		t.Skip("`make faults` runs this")
	}
	const shards = 5000
	s, random, server := emptySite(t), rand.New(rand.NewPCG(*faultSeed, 2)), newScripted(t, "one", echo)
	d := s.mountDisk()
	boot := func() *process {
		up := s.start("up", "--port", "0")
		up.printed(`(Kafka listens)`)
		return up
	}
	up := boot()
	s.loadCities()
	for i := range shards {
		s.write(fmt.Sprintf("corpus/%04d.txt", i), fmt.Sprintf("Paris %d\n", i))
	}
	for round := 1; round <= *powerCuts; round++ {
		name := fmt.Sprint("round-", round)
		commands := [][]string{{"count", "--corpus", name, "--lang", "en", "corpus"}, {"probe", "--model", name, "--served-as", "m", "--url", server.base}}
		running := []*process{s.start(commands[0]...), s.start(commands[1]...), up}
		isLate := round%2 == 1
		if isLate {
			running[0].succeeds()
			running[1].succeeds()
			s.until("merged parts are gone", func() bool {
				return s.sql("SELECT count() FROM system.parts WHERE table = 'shard_counts' AND NOT active") == "0"
			})
			s.run("sql", "INSERT INTO country_aliases (alias, country) VALUES ('"+name+"', 'x')") // Its sync puts those removals on the device.
		} else {
			time.Sleep(time.Duration(random.IntN(3000)) * time.Millisecond)
		}
		t.Logf("cut %d", round)
		d.cut(running...)
		up = boot()
		for _, command := range commands {
			if !isLate {
				s.run(command...)
			}
		}
		s.expect(`SELECT
			(SELECT uniqExact(corpus, content_hash) FROM shard_counts), (SELECT countIf(complete AND shards_done = `+fmt.Sprint(shards)+`) FROM corpora),
			(SELECT sum(n_word) FROM entity_counts), (SELECT sum(exact) FROM qa_answers), (SELECT uniqExact(model, request) FROM replies),
			(SELECT sum(n + reference_n) FROM gaps(score = 'exact'))`,
			strings.ReplaceAll(fmt.Sprint(round*shards, round, round*shards, round*20, round*18, round*20), " ", " | "))
	}
	up.signal(syscall.SIGINT)
}
