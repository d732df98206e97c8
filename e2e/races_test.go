package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"caravan/internal/testenv/world"
)

var raceCount = flag.Int("races", 0, "how many pairs of commands TestRaces races")

const raceShards, mostTowns = 300, 400

// track has a corpus in whose every shard each town occurs once, and a benchmark that can gain towns.
type track struct {
	*site
	towns int
}

func newTrack(t *testing.T) *track {
	k := &track{site: loaded(t)}
	k.cluster()
	var text strings.Builder
	for i := range mostTowns {
		fmt.Fprintf(&text, "Town%d ", i+1)
	}
	for i := range raceShards {
		k.write(fmt.Sprintf("corpus/%03d.txt", i), fmt.Sprintln(text.String(), "Paris", i))
	}
	return k
}

// oneMoreTown returns the command that loads it.
func (k *track) oneMoreTown() []string {
	k.towns++
	table, dir := entities, fmt.Sprintf("version-%d/cities", k.towns)
	for i := range k.towns {
		table += fmt.Sprintf("locations,Arab,Oman,%s,Town%d\n", world.ArabicWord(i), i+1)
	}
	k.write(dir+"/entities.csv", table)
	k.write(dir+"/contexts.csv", contexts)
	return []string{"load", dir}
}

// isSound checks what must hold at any time: totals are of the shards that they claim, and a complete corpus has them all.
func (k *track) isSound() {
	k.Helper()
	k.expect(fmt.Sprintf(`SELECT
		(SELECT count() FROM entity_counts JOIN corpora USING corpus WHERE match(text, 'Town|Paris') AND n_word != shards_done),
		(SELECT count() FROM corpora WHERE (complete AND shards_done != %d) OR shards_expected != %[1]d),
		(SELECT count() FROM qa_answers WHERE NOT exact), (SELECT count() FROM rejected_records)`, raceShards), "0 | 0 | 0 | 0")
}

func (k *track) isWhole() {
	k.Helper()
	k.expect("SELECT count(), min(n_word), max(n_word), min(corpus_complete) FROM entity_counts WHERE match(text, 'Town|Paris')",
		fmt.Sprintf("%d | %d | %[2]d | 1", k.towns+1, raceShards))
}

// pausedCount returns a count that is stopped, with some shards sealed and the rest not yet read.
func (k *track) pausedCount() (resume func() *process) {
	read, write := k.pipe()
	count := k.spawn(read, binary, countEnglish("--format", "text", "corpus", "-")...)
	k.until("shards are sealed", func() bool { return k.sql("SELECT count() > 0 FROM shard_counts") == "1" })
	count.pause()
	return func() *process {
		count.resume()
		_, _ = write.WriteString("Nothing\n") // It may have ended already.
		write.Close()
		count.wait()
		return count
	}
}

func TestADropOvertakesACount(t *testing.T) {
	k := newTrack(t)
	resume := k.pausedCount()
	k.run("corpus", "drop", "c")
	count := resume()
	k.has("the count's error", count.errOut.String(), "was dropped while it was being counted")
	k.expect("SELECT (SELECT count() FROM corpora), (SELECT count() FROM manifest), (SELECT count() FROM entity_counts)", "0 | 0 | 0")
	k.run(countEnglish("corpus")...)
	k.isWhole()
}

func TestAStaleCountLeavesNewerTotals(t *testing.T) {
	k := newTrack(t)
	resume := k.pausedCount()
	k.run(k.oneMoreTown()...)
	k.run(countEnglish("--format", "text", "corpus")...)
	resume()
	k.expect("SELECT text, n_word FROM entity_counts WHERE n_word > 0 ORDER BY ALL", "Paris | 300", "Town1 | 300")
}

func TestALostShardIsReadAgain(t *testing.T) {
	k := newTrack(t)
	k.run(countEnglish("corpus")...)
	k.sql("ALTER TABLE shard_counts DELETE WHERE content_hash < '8' SETTINGS mutations_sync = 1")
	k.expect("SELECT complete FROM corpora", "0")
	k.run(countEnglish("corpus/000.txt")...)
	k.expect("SELECT uniqExact(content_hash) FROM shard_counts", fmt.Sprint(raceShards))
	k.isWhole()
}

var overtaken = regexp.MustCompile(`has been overtaken|no corpus is named|no model is named|was dropped meanwhile`)

// The second of a pair starts a little after the first. In half the pairs, the first is stopped until the second has ended.
func TestRaces(t *testing.T) {
	if *raceCount == 0 {
		t.Skip("`make faults` runs this")
	}
	k, random, server := newTrack(t), rand.New(rand.NewPCG(*faultSeed, 3)), newScripted(t, "one", echo)
	count, probe := countEnglish("corpus"), server.probe("--lang", "en")
	commands := [][]string{count, {"corpus", "drop", "c"}, {"load"}, probe, {"report"}, {"model", "drop", "m"}}
	start := func(i int) *process {
		if commands[i][0] == "load" {
			return k.start(k.oneMoreTown()...)
		}
		return k.start(commands[i]...)
	}
	var pairs []int
	for race := range *raceCount {
		if len(pairs) == 0 {
			pairs = random.Perm(len(commands) * len(commands))
		}
		a, b := pairs[0]/len(commands), pairs[0]%len(commands)
		pairs = pairs[1:]
		if random.IntN(4) > 0 { // So that counts and probes have work to do.
			k.run(k.oneMoreTown()...)
		}
		delay, pause := time.Duration(random.IntN(700))*time.Millisecond, random.IntN(2) == 0
		t.Logf("race %d: %s, and %s after %s; paused: %t", race+1, commands[a][0], commands[b][0], delay, pause)
		first := start(a)
		time.Sleep(delay)
		if commands[a][0] == "load" && a == b {
			first.wait() // Either could rightly be the one that stays.
		}
		if pause {
			_ = first.cmd.Process.Signal(syscall.SIGSTOP) // It may have ended already.
		}
		second := start(b)
		if pause {
			second.wait()
			_ = first.cmd.Process.Signal(syscall.SIGCONT)
		}
		for _, p := range []*process{first, second} {
			if p.wait() != 1 || !overtaken.MatchString(p.errOut.String()) {
				p.succeeds()
			}
		}
		k.isSound()
		k.run(count...)
		k.run(probe...)
		k.isWhole()
		k.expect("SELECT n + reference_n, value, reference_value, unanswered FROM gaps(score = 'exact') WHERE prompt_set IN (SELECT prompt_set FROM main_sets)",
			fmt.Sprintf("%d | 100 | 100 | 0", 2*(5+k.towns)))
		if t.Failed() {
			t.FailNow()
		}
	}
}
