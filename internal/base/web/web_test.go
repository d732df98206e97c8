package web

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"caravan/internal/testenv"
)

func headerOf(lines string) http.Header {
	header := http.Header{}
	for line := range strings.Lines(lines) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		header.Add(name, value)
	}
	return header
}

// The clock is simulated, and starts at 2000-01-01.
func TestWaitsThatAServerAsksFor(t *testing.T) {
	const date = "\nDate: Sat, 26 Dec 2026 00:00:00 GMT"
	for _, c := range []struct {
		status   int
		header   string
		patience time.Duration
		want     string // The wait, or the error.
	}{
		{429, "Retry-After: 7", time.Minute, "7s"},
		{503, "Retry-After: Sat, 26 Dec 2026 00:00:09 GMT" + date, time.Minute, "9s"},
		{500, "Retry-After: 7", time.Minute, "7s"},
		{429, "Retry-After-Ms: 4000", time.Minute, "4s"},
		{429, "Retry-After: 3600", 5 * time.Second, "asks for a wait of 1h0m0s, which goes past the patience of 5s"},
		{429, "Retry-After: 200", DefaultPatience, "past the patience of 2m0s"},
		{429, "Retry-After: 3600", 2 * time.Hour, "1h0m0s"},
		{429, "Retry-After: 86400", 0, "10m0s"},
		{429, "Retry-After: NaN", time.Minute, "0s"},
		{429, `RateLimit: "api";r=0;t=55`, DefaultPatience, "55s"},
		{429, `RateLimit: "resolvers";r=0;t=300`, DefaultPatience, "5m0s"},
		{429, `RateLimit: "api";r=0;t=55`, 5 * time.Second, "wait of 55s"},
		{429, `RateLimit: "api";r=0;t=900`, DefaultPatience, "wait of 15m0s"},
		{429, `RateLimit: "day";r=9;t=8000, "minute";t=20;r=0`, time.Minute, "20s"},
		{503, `RateLimit: "api";r=400;t=55`, time.Minute, "0s"},
		{429, "RateLimit: limit=9, remaining=0, reset=12", time.Minute, "12s"},
		{429, "RateLimit-Reset: 13", time.Minute, "13s"},
		{403, "X-RateLimit-Remaining: 0\nX-RateLimit-Reset: 1798243214" + date, time.Minute, "14s"},
		{403, "X-RateLimit-Remaining: 5\nX-RateLimit-Reset: 14", time.Minute, "HTTP 403"},
		{429, "X-RateLimit-Reset: 1798243215000" + date, time.Minute, "15s"},
		{429, "X-RateLimit-Remaining-Requests: 9\nX-RateLimit-Reset-Requests: 2h\nX-RateLimit-Remaining-Tokens: 0\nX-RateLimit-Reset-Tokens: 1m6s", DefaultPatience, "1m6s"},
	} {
		synctest.Test(t, func(t *testing.T) {
			started, calls := time.Now(), 0
			err := New(Config{Patience: c.patience}).Retry(t.Context(), []string{"a"}, func(string) error {
				if calls++; calls > 1 {
					return nil
				}
				return &StatusError{Code: c.status, Header: headerOf(c.header)}
			})
			waited := time.Since(started).Truncate(time.Second)
			if (err == nil && waited.String() != c.want) || (err != nil && (waited > 0 || !strings.Contains(err.Error(), c.want))) {
				t.Errorf("%d with %q: waited %s and got %v, want %s", c.status, c.header, waited, err, c.want)
			}
		})
	}
}

func TestWhatIsTriedAgain(t *testing.T) {
	refused := &net.OpError{Op: "dial", Err: errors.New("refused")}
	for _, c := range []struct {
		err      error
		mustBeUp bool
		want     string
		calls    int // 0 for more than MaxTries.
	}{
		{&StatusError{Code: 400}, false, "HTTP 400", 1},
		{&StatusError{Code: 429, OutOfQuota: true}, false, "HTTP 429", 1},
		{&StatusError{Code: 500}, false, "(8 tries)", MaxTries},
		{io.ErrUnexpectedEOF, false, "(8 tries)", MaxTries},
		{&StatusError{Code: 503}, false, "has not answered for 2m0s", 0},
		{refused, false, "has not answered for 2m0s", 0},
		{refused, true, "cannot reach", 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			calls := 0
			err := New(Config{Patience: DefaultPatience, MustBeUp: c.mustBeUp}).Retry(t.Context(), []string{"a"}, func(string) error { calls++; return c.err })
			if !strings.Contains(fmt.Sprint(err), c.want) || (c.calls > 0 && calls != c.calls) || (c.calls == 0 && calls <= MaxTries) {
				t.Errorf("%v: %d calls and %v", c.err, calls, err)
			}
		})
	}
}

func TestAServerThatAsksForTooLongIsNotAskedByOtherRequests(t *testing.T) {
	client, calls := New(Config{Patience: time.Minute}), 0
	for range 100 {
		err := client.Retry(t.Context(), []string{"a"}, func(string) error {
			calls++
			return &StatusError{Code: 429, Header: headerOf("Retry-After: 3600")}
		})
		if !errors.Is(err, ErrImpatient) || calls != 1 {
			t.Fatalf("%d calls and %v", calls, err)
		}
	}
}

func TestSecretsAreNotQuoted(t *testing.T) {
	const key = "sk-Zq8/Wm3+Xv7/Rt5&Yp2=Lk9"
	request, err := http.NewRequest(http.MethodGet, "http://me:hunter2pw@host/a?sig=Gh4%2FJd6Nb1Vc8Mx3Qw5Er7", nil)
	testenv.Must(t, err)
	request.Header.Set("Authorization", "Bearer "+key)
	for _, echoed := range []string{
		key, strings.ToUpper(key), key[:14], hex.EncodeToString([]byte(key)), url.QueryEscape(key), url.QueryEscape(url.QueryEscape(key)),
		strings.ReplaceAll(key, "/", `\/`), strings.ReplaceAll(key, "/", `\\\/`), strings.ReplaceAll(key, "+", " "),
		strings.NewReplacer("/", `\u002F`, "+", `\x2b`, "&", `\u0026`).Replace(key), strings.NewReplacer("/", "&#x2F;", "&", "&amp;", "+", "&#43;").Replace(key),
		base64.StdEncoding.EncodeToString([]byte(key[:24])), "hunter2pw", "Gh4/Jd6Nb1Vc8Mx3Qw5Er7",
	} {
		if got := Quote(request, "bad: "+echoed+"."); got != "bad: [key]." {
			t.Errorf("%s is shown as %s", echoed, got)
		}
	}
	header := base64.StdEncoding.EncodeToString([]byte("Bearer " + key))
	for text, want := range map[string]string{
		strings.Repeat("x", 295) + key: strings.Repeat("x", 295) + "[key]",
		header:                         header[:12] + "[key]",
		"100%25 \x1b[2J\n  fine":       "100%25 [2J fine",
	} {
		if got := Quote(request, text); got != want {
			t.Errorf("%q is shown as %q", text, got)
		}
	}
}
