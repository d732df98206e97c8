// Package model calls OpenAI-compatible model servers.
package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"caravan/internal/metrics"
	"caravan/internal/wait"
)

// Config says how to reach a model.
type Config struct {
	URLs        []string // OpenAI-style bases that all serve the same model.
	Model       string   // The name in requests.
	Key         string
	Concurrency int
	Rate        float64       // Calls a second; 0 for no limit.
	Timeout     time.Duration // Of one call.
	Patience    time.Duration // How long every server may be away; 0 for ever.
}

// Client is safe for concurrent use.
type Client struct {
	config  Config
	http    *http.Client
	limiter *rate.Limiter
	servers []*server
	listed  listedModel  // Once identified.
	outage  atomic.Int64 // When the servers stopped answering, in Unix nanoseconds; 0 while they do.

	tokenizer lazy[tokenizer]
	scoring   lazy[struct{}]
	contexts  sync.Map // Text to its tokens.
}

type server struct {
	base     string
	inFlight atomic.Int64
	resumeAt atomic.Int64 // In Unix nanoseconds. Every call stays away until then.
}

// Failure is an error that concerns one request only. It goes on record, and the others go on.
type Failure struct{ Cause string }

func (f *Failure) Error() string { return f.Cause }

func failuref(format string, args ...any) error { return &Failure{fmt.Sprintf(format, args...)} }

const (
	maxTries         = 8
	maxResponseBytes = 16 << 20
)

// New checks the configuration. It makes no call.
func New(config Config) (*Client, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, config.Concurrency
	transport.DialContext = (&net.Dialer{Timeout: 10 * time.Second}).DialContext
	transport.IdleConnTimeout = 4 * time.Second // uvicorn, under vLLM too, hangs up after 5.
	c := &Client{config: config, http: &http.Client{Transport: transport, Timeout: config.Timeout}, limiter: rate.NewLimiter(rate.Inf, 1)}
	if config.Rate > 0 {
		c.limiter.SetLimit(rate.Limit(config.Rate))
	}
	for _, address := range config.URLs {
		parsed, err := url.Parse(address)
		switch {
		case err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https"):
			return nil, errors.New("a model's URL must look like http://host:8000/v1")
		case parsed.User != nil || parsed.RawQuery != "":
			return nil, errors.New("a model's URL is stored, so it cannot hold a password or a query; put the key in CARAVAN_API_KEY")
		}
		c.servers = append(c.servers, &server{base: strings.TrimRight(address, "/")})
	}
	return c, nil
}

// statusError is an answer other than 200.
type statusError struct {
	status     int
	message    string
	outOfQuota bool
	retryAfter time.Duration
}

func (e *statusError) Error() string { return fmt.Sprintf("HTTP %d: %s", e.status, e.message) }

// once makes one request: a GET if body is nil.
func (c *Client) once(ctx context.Context, address string, body, result any) error {
	method, payload := http.MethodGet, []byte(nil)
	if body != nil {
		var err error
		if payload, err = json.Marshal(body); err != nil {
			return err
		}
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(payload))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.config.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.config.Key)
	}
	response, err := c.http.Do(request)
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxResponseBytes))
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return &statusError{
			status: response.StatusCode, message: c.explain(answer), retryAfter: wait.RetryAfter(response.Header),
			outOfQuota: bytes.Contains(answer, []byte("insufficient_quota")),
		}
	}
	if err := json.Unmarshal(answer, result); err != nil {
		return fmt.Errorf("the answer is not the JSON expected: %s", c.explain(answer))
	}
	return nil
}

// explain returns the message in an error body, without the key, which some servers quote.
func (c *Client) explain(body []byte) string {
	message := string(body)
	var nested struct{ Error struct{ Message string } }
	if json.Unmarshal(body, &nested) == nil && nested.Error.Message != "" {
		message = nested.Error.Message
	}
	if c.config.Key != "" {
		message = strings.ReplaceAll(message, c.config.Key, "[key]")
	}
	return fmt.Sprintf("%.300s", strings.ToValidUTF8(strings.Join(strings.Fields(message), " "), "?"))
}

// post makes a request, trying again as the kind of error calls for. It returns a
// *Failure if only this request is at fault, and any other error if none can succeed.
func (c *Client) post(ctx context.Context, address func(base string) string, body, result any) error {
	for tries, pause := 0, 50*time.Millisecond; ; pause = min(2*pause, time.Second) {
		s, err := c.pick(ctx)
		if err != nil {
			return err
		}
		started := time.Now()
		s.inFlight.Add(1)
		err = c.once(ctx, address(s.base), body, result)
		s.inFlight.Add(-1)
		metrics.CallSeconds.Observe(time.Since(started).Seconds())
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		status, _ := errors.AsType[*statusError](err)
		switch classify(err, status) {
		case succeeded:
			c.outage.Store(0)
			return nil
		case hopeless:
			return fmt.Errorf("the model server at %s refuses %q: %w", s.base, c.config.Model, err)
		case badRequest:
			return &Failure{err.Error()}
		case flaky:
			if tries++; tries == maxTries {
				return failuref("%v (%d tries)", err, tries)
			}
		case away:
			if err := c.noteOutage(s, status, err); err != nil {
				return err
			}
		}
		metrics.ModelRetries.Inc()
		if err := wait.Sleep(ctx, pause/2+rand.N(pause/2)); err != nil {
			return err
		}
	}
}

type verdict int

const (
	succeeded  verdict = iota
	hopeless           // No request can succeed: a wrong key or model, or no quota.
	badRequest         // This one never will: too long a prompt, say.
	flaky              // This one may be at fault, so its tries are counted.
	away               // The server is down or overloaded, which is not the request's fault.
)

func classify(err error, status *statusError) verdict {
	if err == nil {
		return succeeded
	}
	if status == nil {
		if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
			return away
		}
		return flaky
	}
	switch code := status.status; {
	case status.outOfQuota, code >= 401 && code <= 405, code == http.StatusNotImplemented:
		return hopeless
	case code == http.StatusTooManyRequests, code == http.StatusBadGateway, code == http.StatusServiceUnavailable:
		return away
	case code >= 500, code == http.StatusRequestTimeout:
		return flaky
	}
	return badRequest
}

// noteOutage keeps all calls from a server that is down or has asked for time. It
// returns an error once no server has answered for longer than the patience.
func (c *Client) noteOutage(s *server, status *statusError, cause error) error {
	now := time.Now()
	if status == nil {
		if s.resumeAt.Swap(now.Add(time.Second).UnixNano()) < now.Add(-time.Minute).UnixNano() {
			slog.Warn("waiting for the model server", "url", s.base, "cause", cause)
		}
	} else if status.retryAfter > 0 {
		s.resumeAt.Store(now.Add(status.retryAfter).UnixNano())
	}
	c.outage.CompareAndSwap(0, now.UnixNano())
	if since := c.outage.Load(); c.config.Patience > 0 && since != 0 && now.Sub(time.Unix(0, since)) > c.config.Patience {
		return fmt.Errorf("the model server at %s has not answered for %s: %w", s.base, c.config.Patience, cause)
	}
	return nil
}

// pick waits for its turn and returns the least busy of the servers that are up.
func (c *Client) pick(ctx context.Context) (*server, error) {
	for {
		if err := c.limiter.Wait(ctx); err != nil {
			return nil, err
		}
		var best *server
		now, soonest, first := time.Now().UnixNano(), int64(1<<63-1), rand.N(len(c.servers))
		for i := range c.servers {
			s := c.servers[(first+i)%len(c.servers)]
			if at := s.resumeAt.Load(); at > now {
				soonest = min(soonest, at)
			} else if best == nil || s.inFlight.Load() < best.inFlight.Load() {
				best = s
			}
		}
		if best != nil {
			return best, nil
		}
		if err := wait.Sleep(ctx, time.Duration(soonest-now)); err != nil {
			return nil, err
		}
	}
}
