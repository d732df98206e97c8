package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"caravan/internal/services/embedded"
	"caravan/topics"
)

// server is a model server on loopback that only takes time.
type server struct {
	*httptest.Server
	slots chan struct{}

	mu          sync.Mutex
	random      *rand.Rand
	busy        time.Duration
	first, last time.Time
}

// newServer has latencies that are exponential if uneven, and otherwise constant.
func newServer(slots int, mean time.Duration, uneven bool) *server {
	s := &server{slots: make(chan struct{}, slots), random: rand.New(rand.NewPCG(1, 0))}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, _ = io.Copy(io.Discard, r.Body); r.Method == http.MethodPost {
			s.slots <- struct{}{}
			s.mu.Lock()
			latency := mean
			if uneven {
				latency = time.Duration(s.random.ExpFloat64() * float64(mean))
			}
			if s.busy += latency; s.first.IsZero() {
				s.first = time.Now()
			}
			s.mu.Unlock()
			time.Sleep(latency)
			s.mu.Lock()
			s.last = time.Now()
			s.mu.Unlock()
			<-s.slots
		}
		fmt.Fprint(w, `{"choices":[{"message":{"content":"It is the one in the text."},"finish_reason":"stop"}]}`)
	}))
	return s
}

// probe returns the prompts of a QA probe and the seconds of the whole command, which fails unless all are answered.
func (f folder) probe(model string, args ...string) (prompts, seconds float64) {
	started := time.Now()
	f.run(append([]string{"probe", "--model", model}, args...)...)
	seconds = time.Since(started).Seconds()
	var answers float64
	must(fmt.Sscan(f.run("sql", fmt.Sprintf("SELECT prompts, (SELECT count() FROM qa_results WHERE model = '%s') FROM probes WHERE model = '%[1]s'", model)), &prompts, &answers))
	if answers != prompts {
		log.Fatalf("%s has %.0f answers to %.0f prompts", model, answers, prompts)
	}
	return prompts, seconds
}

func stop(cmd *exec.Cmd) {
	check(cmd.Process.Signal(syscall.SIGTERM))
	_ = cmd.Wait() // An interrupted probe's status says only that.
}

func benchProbes([]*workload) {
	f := newFolder()
	w := table("Probes, on CAMeL-2's QA prompts and servers that only take time", "measure\tprompts\tresult")

	s := newServer(256, 200*time.Millisecond, true)
	prompts, _ := f.probe("uneven", "--url", s.URL, "--sample", "70", "--concurrency", "256")
	fmt.Fprintf(w, "256 slots, exponential latency of 200 ms\t%.0f\t%.1f%% busy from first call to last\n", prompts, 100*s.busy.Seconds()/256/s.last.Sub(s.first).Seconds())
	s.Close()

	s = newServer(1000, time.Millisecond, false)
	prompts, seconds := f.probe("fast", "--url", s.URL, "--sample", "150")
	fmt.Fprintf(w, "latency of 1 ms\t%.0f\t%.0f a second, over the whole command\n", prompts, prompts/seconds)
	s.Close()

	s = newServer(1000, 100*time.Millisecond, false)
	times := map[int]float64{}
	for _, n := range []int{1, 4} {
		model := fmt.Sprint("workers-", n)
		var workers []*exec.Cmd
		for i := range n {
			workers = append(workers, f.command("worker", "model", model, "--url", s.URL, "--concurrency", "16"))
			check(workers[i].Start())
		}
		prompts, times[n] = f.probe(model, "--workers", "0", "--sample", "40")
		for _, worker := range workers {
			stop(worker)
		}
	}
	fmt.Fprintf(w, "4 workers of 16 calls against 1, latency of 100 ms\t%.0f\t%.2f times as fast (%.1f s and %.1f s)\n", prompts, times[1]/times[4], times[4], times[1])
	s.Close()

	s = newServer(1, time.Second/12, false)
	slow := f.command("probe", "--model", "slow", "--url", s.URL, "--sample", "10")
	check(slow.Start())
	time.Sleep(30 * time.Second) // Publishing is over by then.
	before := processSeconds(f.pid("clickhouse"))
	time.Sleep(time.Minute)
	fmt.Fprintf(w, "12 prompts a second, for a minute\t720\tClickHouse takes %.1f%% of a core\n", (processSeconds(f.pid("clickhouse"))-before)/60*100)
	stop(slow)
	s.Close()

	prompts, command, services := f.publishAll()
	fmt.Fprintf(w, "publishing\t%.0f\t%.0f MB at its peak; the embedded services %.0f MB\n", prompts, command/1e6, services/1e6)
	check(w.Flush())
}

// publishAll returns the peak memory once every prompt of the largest set is on its topic.
func (f folder) publishAll() (prompts, command, services float64) {
	args := []string{"probe", "--model", "nobody", "--workers", "0", "--sample", "all"}
	var size, set string
	must(fmt.Sscanf(f.run(append(args, "--dry-run")...), "qa: %s prompts in prompt set %16s", &size, &set))
	prompts = must(strconv.ParseFloat(strings.ReplaceAll(size, ",", ""), 64))

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	broker := must(embedded.Broker(ctx, string(f)))
	defer broker.Close()
	cluster := must(topics.Connect(ctx, topics.Config{
		Brokers: []string{"embedded:0"}, SASL: "plain", User: embedded.User, Password: broker.Password, Dial: broker.Dial, Prefix: "caravan",
	}))
	defer cluster.Close()
	cmd := f.command(args...)
	check(cmd.Start())
	defer stop(cmd)
	for published := int64(0); float64(published) < prompts; time.Sleep(500 * time.Millisecond) {
		check(ctx.Err())
		published, _ = cluster.Backlog(ctx, "nobody", cluster.Prompts(set)) // The topic does not exist at first.
	}
	return prompts, peakMemory(strconv.Itoa(cmd.Process.Pid)), peakMemory(f.pid("clickhouse")) + peakMemory(f.pid("broker"))
}
