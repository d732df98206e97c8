package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"caravan/internal/language"
	"caravan/internal/matcher/naive"
	"caravan/internal/testenv"
)

var (
	faultCount = flag.Int("faults", 10, "how many faults TestFaults injects; the default has each kind")
	faultSeed  = flag.Uint64("seed", 1, "the seed of TestFaults")
)

const (
	blocksTopic   = "caravan.blocks"
	countersGroup = "caravan.counters"
	copies        = 2 // Of the Arabic test corpus, each shuffled.
)

// way is how a round is counted, with the topic and group that carry it.
type way struct{ command, flag, topic, group string }

var ways = []way{
	{"count", "--direct=false", blocksTopic, countersGroup},
	{"count", "--direct", "caravan.shards", "caravan.shard-counters"},
	{"count", "--follow", blocksTopic, countersGroup},
	{"find", "--direct=false", blocksTopic, countersGroup},
	{"find", "--direct", "caravan.shards", "caravan.shard-counters"},
}

// storm counts one corpus after another, with two producers and some workers, while faults strike.
type storm struct {
	*kafka
	random *rand.Rand
	round  int
	way
	shards    []string // As JSON Lines.
	fed       int      // How many of them are in the topic that is followed.
	evidence  evidence
	passages  string // Of a search that no fault struck.
	counted   int    // Rounds.
	pairs     string // Of a count that no fault struck.
	omar      int    // The documents of the shards that have that name.
	producers [2]*process
	workers   []*process
}

func TestFaults(t *testing.T) {
	testenv.Long(t)
	s := embeddedSite(t).holdClickHouse()
	shards, err := filepath.Glob(testenv.Shared(t, "corpus", "c4-ar.*"))
	testenv.Must(t, err)
	st := &storm{kafka: s.startKafka(), random: rand.New(rand.NewPCG(*faultSeed, 0)), way: ways[0]}
	s.setenv("CARAVAN_KAFKA_SESSION_TIMEOUT=3s", "CARAVAN_COUNT_RESEND_AFTER=2s", "CARAVAN_COUNT_WINDOW_MB=6")
	pages, reference := map[string][]webPage{}, naive.New(language.Released(), false)
	for i, shard := range slices.Repeat(shards, copies) {
		lines := slices.Collect(strings.Lines(gunzip(t, shard)))
		st.random.Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
		s.write(fmt.Sprintf("corpus/%02d.json.gz", i), testenv.Gzip(t, strings.Join(lines, "")))
		st.shards = append(st.shards, strings.Join(lines, ""))
		for _, page := range pagesOf(t, st.shards[i]) {
			if strings.Contains(page.Text, "عمر") {
				st.omar += min(1, reference.Count([]string{"عمر"}, page.Text)[0][1])
			}
		}
		if name := fmt.Sprintf("%02d.jsonl", i); i < len(shards) {
			pages[name] = withLongPages(t, pagesOf(t, st.shards[i]), st.random)
			s.write("pages/"+name, linesOf(t, pages[name]...))
		}
	}
	st.evidence = plainly(t, pages, "ar", false, 1, arabicPhrases, arabicWith)
	s.run(findArabic("calm", "--lang", "ar", "--source", "pages")...)
	st.passages = s.found("calm", st.evidence, 20)
	s.run("load", testenv.Shared(t, "camel2"))
	s.run("count", "--corpus", "paired", "--lang", "ar", "--pairs", "country", "corpus")
	st.pairs, st.counted = st.pairsOf("paired"), 1

	order := rand.New(rand.NewPCG(*faultSeed, 1)) // Its own, so that timing cannot change the sequence.
	type fault struct {
		name   string
		inject func()
	}
	faults := []fault{
		{"kill -9 a producer", st.killProducer},
		{"kill -9 a worker", func() { st.stopWorker(syscall.SIGKILL) }},
		{"a worker leaves", func() { st.stopWorker(syscall.SIGTERM) }},
		{"a worker joins", st.addWorker},
		{"kill -9 Kafka", st.crashAndRestart},
		{"kill -9 ClickHouse", func() { s.killService("clickhouse") }},
		{"rewind the offsets", func() { st.moveOffsets((*kadm.Client).ListStartOffsets) }},
		{"skip the offsets to the end", func() { st.moveOffsets((*kadm.Client).ListEndOffsets) }},
		{"delete the topic", st.deleteTopic},
	}
	st.addWorker()
	st.addWorker()
	st.startRound()
	defer func() {
		for _, p := range slices.Concat(st.producers[:], st.workers) {
			if t.Failed() {
				p.signal(syscall.SIGQUIT)
				t.Logf("%q said:\n%s", p.cmd.Args[1:], &p.errOut)
			}
		}
	}()
	for i := range *faultCount {
		if i%len(faults) == 0 {
			order.Shuffle(len(faults), func(a, b int) { faults[a], faults[b] = faults[b], faults[a] })
		}
		if next := ways[i*len(ways) / *faultCount]; next != st.way { // Each way has as many of the faults.
			st.finishRound()
			st.way = next
			st.startRound()
		}
		// Most faults strike while blocks flow. The others strike during the recovery from the last.
		if !st.counting() || st.random.IntN(4) > 0 {
			st.awaitFlow()
		}
		time.Sleep(time.Duration(st.random.IntN(150)) * time.Millisecond)
		t.Logf("fault %d, in round %d (%s %s): %s", i+1, st.round, st.command, st.flag, faults[i%len(faults)].name)
		faults[i%len(faults)].inject()
	}
	st.finishRound()
	for len(st.workers) > 0 {
		st.takeWorker(0, syscall.SIGTERM)
	}
	s.expect("SELECT count(), sum(complete), (SELECT count() FROM rejected_records) FROM corpora", fmt.Sprintf("%d | %[1]d | 0", st.counted))
}

func (st *storm) corpus() string { return fmt.Sprint("round-", st.round) }

func (st *storm) follows() bool { return st.flag == "--follow" }

// startProducer gives each half the shards, or has both follow one topic, or make one search.
func (st *storm) startProducer(i int) {
	if st.command == "find" {
		st.producers[i] = st.start(findArabic(st.corpus(), "--lang", "ar", "--source", "pages", "--workers", "0", st.flag)...)
		return
	}
	sources := []string{"--part", fmt.Sprint(i+1, "/2"), "corpus"}
	if st.follows() {
		sources = []string{"kafka:" + st.corpus()}
	}
	if st.round%2 == 0 {
		sources = append(sources, "--pairs", "country")
	}
	st.producers[i] = st.start(append([]string{"count", "--corpus", st.corpus(), "--lang", "ar", "--workers", "0", st.flag}, sources...)...)
}

// pairsOf returns the sums of a corpus's pairs, and a hash of them all.
func (st *storm) pairsOf(corpus string) string {
	return st.value(`SELECT toString((sum(pair_documents), sum(pair_sentences), sum(sipHash64(pair_text, pair_other, pair_documents, pair_sentences))))
		FROM current_totals ARRAY JOIN pair_text, pair_other, pair_documents, pair_sentences WHERE corpus = '` + corpus + "'")
}

// feed gives followers that have caught up another shard, and reports whether they have had all.
func (st *storm) feed() (done bool) {
	documents := 0
	for _, shard := range st.shards[:st.fed] {
		documents += strings.Count(shard, "\n")
	}
	if st.value("SELECT sum(documents) FROM corpora WHERE corpus = '"+st.corpus()+"'") != fmt.Sprint(documents) {
		return false
	}
	if st.fed == len(st.shards) {
		return true
	}
	st.kcat(st.address, st.corpus(), strings.Join(st.shards[st.fed:st.fed+3], ""))
	st.fed += 3
	return false
}

func (st *storm) startRound() {
	if st.round, st.fed = st.round+1, 0; st.follows() {
		st.createTopic(st.corpus(), 3)
	}
	st.startProducer(0)
	st.startProducer(1)
}

var failedToStart = regexp.MustCompile(`(?m)^caravan: (cannot use (Kafka|ClickHouse)|Kafka topic)`)

// counting reports whether a producer is at work. A command refuses to start while a service
// is down, so like an orchestrator it starts those again. Any other exit fails the test.
func (st *storm) counting() bool {
	refused := func(p *process) bool { return !p.running() && failedToStart.MatchString(p.errOut.String()) }
	for i, worker := range st.workers {
		if refused(worker) {
			st.workers[i] = st.start(worker.cmd.Args[1:]...)
		} else if !worker.running() && !refused(worker) {
			st.Fatalf("a worker gave up:\n%s", &worker.errOut)
		}
	}
	atWork := false
	for i, producer := range st.producers {
		atWork = atWork || producer.running()
		if refused(producer) {
			st.startProducer(i)
			atWork = true
		}
	}
	return atWork
}

func (st *storm) finishRound() {
	st.until("the producers finish", func() bool { return !st.counting() || (st.follows() && st.feed()) })
	for _, producer := range st.producers {
		if st.follows() && producer.running() {
			producer.signal(syscall.SIGKILL)
		} else {
			producer.succeeds()
		}
	}
	if st.follows() { // The last to write may have been the one that was behind.
		st.run("count", "--corpus", st.corpus(), "--lang", "ar", "kafka:"+st.corpus())
	}
	if st.command == "find" {
		if st.found(st.corpus(), st.evidence, 20) != st.passages {
			st.Fatal("the faults changed the passages")
		}
		return
	}
	st.counted++
	st.matchesReference(st.corpus(), "ar", "none", copies)
	if st.round%2 == 0 {
		st.expect("SELECT n_documents FROM spelling_counts WHERE text = 'عمر' AND corpus = '"+st.corpus()+"'", fmt.Sprint(st.omar))
		if got := st.pairsOf(st.corpus()); got != st.pairs || strings.HasPrefix(got, "(0,") {
			st.Fatalf("the pairs are %s, and with no faults %s", got, st.pairs)
		}
	}
}

// awaitFlow returns just after a block has been stored, starting another round if need be.
func (st *storm) awaitFlow() {
	const newest = "SELECT toUnixTimestamp(max(stored_at)) * 100000 + count() FROM block_counts"
	before := st.value(newest)
	st.until("blocks flow", func() bool {
		if !st.counting() || (st.follows() && st.feed()) {
			st.finishRound()
			st.startRound()
		}
		was := before
		before = st.value(newest)
		return len(before) == len(was) && before > was && st.counting()
	})
}

func (st *storm) killProducer() {
	i := st.random.IntN(2)
	if st.counting(); !st.producers[i].running() {
		st.producers[i].succeeds()
		i = 1 - i
	}
	st.producers[i].signal(syscall.SIGKILL)
	st.startProducer(i)
}

func (st *storm) addWorker() {
	st.workers = append(st.workers, st.start("worker", "count", "--workers", "1", "--allow", "corpus,pages"))
}

func (st *storm) takeWorker(i int, signal syscall.Signal) {
	worker := st.workers[i]
	if !worker.running() && !failedToStart.MatchString(worker.errOut.String()) {
		st.Fatalf("a worker gave up:\n%s", &worker.errOut)
	}
	worker.signal(signal)
	st.workers = slices.Delete(st.workers, i, i+1)
}

func (st *storm) stopWorker(signal syscall.Signal) {
	if st.takeWorker(st.random.IntN(len(st.workers)), signal); len(st.workers) == 0 {
		st.addWorker()
	}
}

// moveOffsets kills the workers first, since Kafka lets only an empty group's offsets be set.
func (st *storm) moveOffsets(list func(*kadm.Client, context.Context, ...string) (kadm.ListedOffsets, error)) {
	for len(st.workers) > 0 {
		st.takeWorker(0, syscall.SIGKILL)
	}
	var refusal error
	deadline := time.Now().Add(time.Minute)
	st.until("the offsets are moved", func() bool {
		if time.Now().After(deadline) { // The loss of every worker is then the whole fault.
			st.Logf("Kafka would not move the offsets: %v", refusal)
			return true
		}
		refusal = st.admin(func(ctx context.Context, admin *kadm.Client) error {
			offsets, err := list(admin, ctx, st.topic)
			if err := errors.Join(err, offsets.Error()); err != nil {
				st.ensureTopic(ctx, admin)
				return err
			}
			return admin.CommitAllOffsets(ctx, st.group, offsets.Offsets())
		})
		return refusal == nil
	})
	st.addWorker()
	st.addWorker()
}

// ensureTopic is for when the topic was deleted and nobody is left to make it again.
func (st *storm) ensureTopic(ctx context.Context, admin *kadm.Client) {
	if !st.counting() {
		_, _ = admin.CreateTopic(ctx, 16, 1, nil, st.topic)
	}
}

func (st *storm) deleteTopic() {
	st.until("the topic is deleted", func() bool {
		return nil == st.admin(func(ctx context.Context, admin *kadm.Client) error {
			_, err := admin.DeleteTopic(ctx, st.topic)
			return err
		})
	})
}
