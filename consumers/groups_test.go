package consumers_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/consumers"
	"caravan/internal/config"
	"caravan/internal/counting"
	"caravan/internal/loading"
	"caravan/internal/probing"
	"caravan/internal/services"
	"caravan/internal/testenv"
	testservices "caravan/internal/testenv/services"
	"caravan/topics"
)

func TestMain(m *testing.M) { testservices.Main(m) }

const cities = 30 // Of each culture.

// lab has a benchmark, and producers that leave all the work to the test's members.
type lab struct {
	*testing.T
	settings config.Settings
	store    *clickhouse.Store
	cluster  *topics.Cluster
}

func newLab(t *testing.T) *lab {
	database, dir := testservices.Database(t), t.TempDir()
	l := &lab{T: t, settings: testservices.Settings(t, database)}
	l.settings.Count.Workers, l.settings.Count.WindowMB = 0, 2
	l.store, l.cluster = testservices.Open(t, database), testservices.Cluster(t, l.settings.Data)
	table := "type,culture,ar,en\n"
	for i := range cities {
		table += fmt.Sprintf("locations,Arab,عرب %d,East %[1]d\nlocations,Western,غرب %[1]d,West %[1]d\n", i)
	}
	testenv.Write(t, dir, "cities/entities.csv", table)
	testenv.Write(t, dir, "cities/contexts.csv", "task,type,ar,en\nqa,locations,زرت <[MASK]> أمس,I saw <[MASK]> yesterday\n")
	testenv.Must(t, l.command(func(s *services.Services) error {
		_, err := loading.Load(t.Context(), s, config.BenchmarkSpec{Path: filepath.Join(dir, "cities")})
		return err
	}))
	return l
}

func (l *lab) command(do func(*services.Services) error) error {
	s := services.New(l.settings)
	defer s.Close()
	return do(s)
}

// amidChurn runs produce beside a member that stays and two that keep joining and leaving.
func (l *lab) amidChurn(member func(context.Context) error, produce func(context.Context, *services.Services) error) {
	ctx, done := context.WithTimeout(l.Context(), 3*time.Minute)
	defer done()
	all, ctx := errgroup.WithContext(ctx)
	for _, stay := range []time.Duration{time.Hour, 700 * time.Millisecond, 1300 * time.Millisecond} {
		all.Go(func() (err error) {
			for err == nil && ctx.Err() == nil {
				staying, leave := context.WithTimeout(context.WithoutCancel(ctx), stay)
				life, end := context.WithCancel(ctx) // A member is stopped by cancellation, as by a signal.
				context.AfterFunc(staying, end)
				err = member(life)
				leave()
			}
			return err
		})
	}
	all.Go(func() error {
		defer done()
		return l.command(func(s *services.Services) error { return produce(ctx, s) })
	})
	testenv.Must(l, all.Wait())
}

func (l *lab) expect(query, want string) {
	l.Helper()
	testenv.Must(l, l.store.RefreshFor(l.Context(), query))
	var got string
	testenv.Must(l, l.store.Query(l.Context(), query, func([]clickhouse.Column) error { return nil }, func(row []any) error {
		for _, cell := range row {
			got += fmt.Sprint(reflect.Indirect(reflect.ValueOf(cell)), " ")
		}
		return nil
	}))
	if strings.TrimSpace(got) != want {
		l.Errorf("%s\ngot %s, want %s", query, got, want)
	}
}

func TestCountAndSampleWhileMembersComeAndGo(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	l, dir := newLab(t), t.TempDir()
	const shards, lines = 24, 40
	for shard := range shards {
		var text strings.Builder
		for line := range lines {
			fmt.Fprintf(&text, "Trip %d.%d went to East 7 by sea. %s\n", shard, line, strings.Repeat("No name is here. ", 200))
		}
		testenv.Write(t, dir, fmt.Sprint(shard, ".txt"), text.String())
	}
	member := consumers.Blocks{Threads: 2, Drain: 5 * time.Second}
	l.amidChurn(func(ctx context.Context) error { return consumers.Count(ctx, l.store, l.cluster, member) },
		func(ctx context.Context, s *services.Services) error {
			counted, err := counting.Count(ctx, s, config.CorpusSpec{Name: "c", Lang: "en", Sources: []string{dir}})
			return errors.Join(err, counted.Err())
		})
	l.expect("SELECT text, n_word, corpus_complete FROM entity_counts WHERE n_word > 0", fmt.Sprint("East 7 ", shards*lines, " 1"))

	l.amidChurn(func(ctx context.Context) error { return consumers.Sample(ctx, l.store, l.cluster, member) },
		func(ctx context.Context, s *services.Services) error {
			_, err := counting.Sample(ctx, s, config.SampleSpec{Corpus: "c"}.OrPaper())
			return err
		})
	l.expect("SELECT count(), uniqExact(sentence) FROM sampled_sentences", fmt.Sprint(shards*lines, " ", shards*lines))
}

func TestProbeWhileMembersComeAndGo(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	l, marked := newLab(t), regexp.MustCompile(`<(.*)>`)
	var oneAtATime sync.Mutex // So that the set outlasts several rebalances.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Messages []struct{ Content string } }
		if json.NewDecoder(r.Body).Decode(&body) != nil || len(body.Messages) == 0 {
			fmt.Fprint(w, `{"data":[{"id":"m"}]}`)
			return
		}
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		time.Sleep(25 * time.Millisecond)
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%q},"finish_reason":"stop"}]}`, marked.FindStringSubmatch(body.Messages[0].Content)[1])
	}))
	defer server.Close()
	spec := config.ModelSpec{Name: "m", URL: []string{server.URL + "/v1"}, Concurrency: 2}
	l.amidChurn(func(ctx context.Context) error {
		return l.command(func(s *services.Services) error { return probing.Worker(ctx, s, spec) })
	}, func(ctx context.Context, s *services.Services) error {
		return probing.Probe(ctx, s, spec, probing.Options{}, func(probing.Summary) {})
	})
	l.expect("SELECT count(), sum(exact) FROM qa_results", fmt.Sprint(4*cities, " ", 4*cities))
	if sets, err := l.cluster.PromptSets(t.Context()); err != nil || len(sets) > 0 {
		t.Errorf("the broker still has %q: %v", sets, err)
	}
}

func TestAWorkerLetsGoOfASetThatIsDropped(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	l := newLab(t)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	topic, group := l.cluster.Prompts("s"), l.cluster.ModelGroup("m")
	testenv.Must(t, l.store.Subscriptions.Open(ctx, "m", "s"))
	_, err := l.cluster.Ensure(ctx, topic)
	testenv.Must(t, err)
	var worker errgroup.Group
	worker.Go(func() error {
		return consumers.Answer(ctx, l.store, l.cluster, consumers.Model{Name: "m", Concurrency: 1})
	})
	defer func() { stop(); testenv.Must(t, worker.Wait()) }()
	awaitMembers := func(want int) {
		for hosts := make([]string, want+1); len(hosts) != want; time.Sleep(20 * time.Millisecond) {
			hosts, err = l.cluster.Members(ctx, group)
			testenv.Must(t, err)
		}
	}
	awaitMembers(1)
	testenv.Must(t, l.cluster.DeleteTopic(ctx, topic))
	awaitMembers(0)
	for range 2 { // The second time, both are gone.
		testenv.Must(t, l.cluster.DeleteGroup(ctx, group))
		testenv.Must(t, l.cluster.DeleteTopic(ctx, l.cluster.Prompts("none")))
	}
	if sets, err := l.cluster.PromptSets(ctx); err != nil || len(sets) > 0 {
		t.Errorf("the broker has %q again: %v", sets, err)
	}
}
