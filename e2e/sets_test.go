package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/plain"

	"caravan/internal/services/embedded"
	"caravan/internal/testenv"
)

// brokerAdmin uses the site's embedded broker.
func (s *site) brokerAdmin(use func(*kadm.Client)) {
	service, err := embedded.Broker(s.Context(), s.data)
	testenv.Must(s, err)
	defer service.Close()
	address, err := service.Address(s.Context())
	testenv.Must(s, err)
	client, err := kgo.NewClient(kgo.SeedBrokers(address), kgo.SASL(plain.Auth{User: embedded.User, Pass: service.Password}.AsMechanism()))
	testenv.Must(s, err)
	defer client.Close()
	use(kadm.NewClient(client))
}

func (s *site) promptTopics() (names []string) {
	s.brokerAdmin(func(admin *kadm.Client) {
		all, err := admin.ListTopics(s.Context())
		testenv.Must(s, err)
		names = slices.DeleteFunc(all.Names(), func(name string) bool { return !strings.Contains(name, ".prompts.") })
	})
	return names
}

// held answers once release is closed.
func held(release <-chan struct{}) script {
	return func(w http.ResponseWriter, r *http.Request, entity string, _ int) {
		select {
		case <-release:
			reply(w, entity)
		case <-r.Context().Done():
		}
	}
}

func TestASetsTopicLastsAsLongAsItIsAsked(t *testing.T) {
	s := loaded(t)
	cluster := s.cluster()
	var mended atomic.Bool
	flawed := newScripted(t, "one", func(w http.ResponseWriter, _ *http.Request, entity string, _ int) {
		if entity == "Rome" && !mended.Load() {
			refuse(w, 400, "no")
		} else {
			reply(w, entity)
		}
	})
	release := make(chan struct{})
	slow := newScripted(t, "two", held(release))
	s.start("worker", "model", "m", "--url", flawed.base)
	s.fails("2 prompts failed", "probe", "--model", "m", "--workers", "0")
	if left := s.promptTopics(); len(left) > 0 {
		t.Fatalf("a finished set left %q", left)
	}
	s.until("the worker has let go", func() bool { return len(s.status().group("caravan.model.m.").Members) == 0 })

	t.Log("a model that comes later has the topic to itself, and keeps it while another comes and goes")
	later := s.start("probe", "--model", "later", "--url", slow.base)
	s.until("it is making calls", func() bool { return slow.total() >= 10 })
	s.says("20 of 20", "probe", "--model", "quick", "--url", newScripted(t, "three", echo).base)
	if calls := flawed.total(); len(s.promptTopics()) != 1 || calls != 18 {
		t.Errorf("the topics are %q, and the first model had %d calls", s.promptTopics(), calls)
	}
	mended.Store(true)
	s.says("20 of 20", "probe", "--model", "m", "--workers", "0", "--retry-failed")
	close(release)
	later.succeeds()
	if left := s.promptTopics(); len(left) > 0 || slow.total() != 18 || flawed.total() != 20 {
		t.Errorf("%q are left, after %d and %d calls", left, slow.total(), flawed.total())
	}
	s.brokerAdmin(func(admin *kadm.Client) {
		for _, model := range []string{"m", "later", "quick"} {
			if offsets, _ := admin.FetchOffsets(t.Context(), cluster.ModelGroup(model)); len(offsets.Sorted()) > 0 {
				t.Errorf("%s still has the offsets %v", model, offsets)
			}
		}
	})
}

func TestAbandonedSetsDoNotPileUp(t *testing.T) {
	s := loaded(t)
	cluster := s.cluster()
	for seed, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGINT, syscall.SIGINT, syscall.SIGINT, syscall.SIGKILL} {
		probe := s.start("probe", "--model", "m", "--workers", "0", "--sample", "2", "--seed", fmt.Sprint(seed))
		s.until("its prompts are published", func() bool {
			set := s.value(fmt.Sprint("SELECT max(prompt_set) FROM prompt_set_rows WHERE seed = ", seed))
			records, _ := cluster.Backlog(t.Context(), "nobody", cluster.Prompts(set))
			return records == 16
		})
		probe.signal(signal)
	}
	if left := s.promptTopics(); len(left) != 3 { // The killed probe is not yet known to be gone.
		t.Fatalf("the broker has %q", left)
	}

	t.Log("a worker that starts later answers the latest, and then deletes their topics")
	s.start("worker", "model", "m", "--url", newScripted(t, "one", echo).base)
	s.until("the topics are gone", func() bool { return len(s.promptTopics()) == 0 })
	s.expect("SELECT answered FROM probes ORDER BY seed", "0", "0", "16", "16", "16")
	s.says("16 of 16", "probe", "--model", "m", "--workers", "0", "--sample", "2")
}
