package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"caravan/internal/testenv"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// before returns the base of a proxy that passes on to a model server the requests that handle does not answer.
func (s *scripted) before(t *testing.T, handle func(http.ResponseWriter, *http.Request) (handled bool)) string {
	target, err := url.Parse(s.URL)
	testenv.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		if !handle(w, r) {
			proxy.ServeHTTP(w, r)
		}
	}) + "/v1"
}

func TestAWaitPastThePatienceIsRefusedAtOnce(t *testing.T) {
	s := loaded(t)
	s.setenv("CARAVAN_PATIENCE=5s")
	var calls atomic.Int64
	later := func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1) > 40 {
			t.Error("it goes on asking")
		}
		w.Header().Set("Retry-After", "3600")
		refuse(w, 429, "slow down")
	}
	address := serve(t, later)
	const want = "asks for a wait of 1h0m0s, which goes past the patience of 5s"
	s.fails(want, newScripted(t, "one", func(w http.ResponseWriter, r *http.Request, _ string, _ int) { later(w, r) }).probe()...)
	s.fails(want, countEnglish(address+"/a.txt")...)
	s.write("countries.csv", "country,country_ar,adjective\nSyria,سوريا,سوري\n")
	s.fails(want, "collect", "wikipedia", "--countries", "countries.csv", "--types", "food", "--api", address+"/api.php", "--out", "found.csv")
}

func TestTheHubsWindowIsWaitedFor(t *testing.T) {
	s := loaded(t)
	var calls atomic.Int64
	hub := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		w.Header().Set("RateLimit", `"resolvers";r=0;t=290`)
		w.WriteHeader(http.StatusTooManyRequests)
	})
	s.setenv("HF_ENDPOINT=" + hub)
	count := s.start(countEnglish("--shards", "0", "mc4:en")...)
	s.until("it says why it waits", func() bool { return strings.Contains(count.errOut.String(), "4m50s") || calls.Load() > 1 })
	if calls.Load() != 1 || !count.running() {
		t.Errorf("%d requests:\n%s", calls.Load(), &count.errOut)
	}
}

func TestAServerThatIsLoadingIsStillIdentified(t *testing.T) {
	s := loaded(t)
	s.run(newScripted(t, "one", echo).probe("--sample", "1")...)
	var calls atomic.Int64
	other := newScripted(t, "two", echo)
	loading := other.before(t, func(w http.ResponseWriter, _ *http.Request) bool {
		if calls.Add(1) > 3 {
			return false
		}
		refuse(w, 503, "Loading model")
		return true
	})
	if s.fails("has answers from one, and this is two", "probe", "--model", "m", "--url", loading); other.total() > 0 {
		t.Errorf("%d calls", other.total())
	}
}

func TestAnEscapedKeyIsNotShown(t *testing.T) {
	s := loaded(t)
	s.setenv("CARAVAN_API_KEY=abc/def+ghi/jkl")
	server := newScripted(t, "one", func(w http.ResponseWriter, r *http.Request, entity string, _ int) {
		if entity != "Paris" {
			reply(w, entity)
			return
		}
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"detail":"%s"}`, strings.ReplaceAll(r.Header.Get("Authorization"), "/", `\/`))
	})
	s.fails("Bearer [key]", server.probe()...)
	s.expect("SELECT DISTINCT error FROM failed_prompts", `HTTP 400: {"detail":"Bearer [key]"}`)
}
