// Package model calls OpenAI-compatible model servers.
package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"caravan/internal/base/metrics"
	"caravan/internal/base/web"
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

	// For OpenRouter, which has several providers of a model.
	BoundRevision string         // The Identity's revision when the name was last used, which names the provider to keep.
	Provider      map[string]any // The user's own preferences among them.
}

// Client is safe for concurrent use.
type Client struct {
	config  Config
	web     *web.Client
	limiter *rate.Limiter
	bases   []string

	// Once identified.
	servers map[string]listedModel // By base.
	listed  listedModel            // Any of them.

	thinks       atomic.Bool // Some reply has shown thinking.
	thinkingTest lazy[struct{}]

	tokenizer   lazy[tokenizer]
	readsMany   lazy[bool]
	scoring     lazy[struct{}]
	opening     lazy[opening]
	splitting   [2]lazy[struct{}] // Of a text, and of a message.
	scoringRoom *semaphore.Weighted
	contexts    sync.Map // Text to its tokens.
	remembered  atomic.Uint64
}

// Failure is an error that concerns one request only. It goes on record, and the others go on.
type Failure struct {
	Cause  string
	status int // Of the server's refusal, if it was one.
}

func (f *Failure) Error() string { return f.Cause }

func failuref(format string, args ...any) error { return &Failure{Cause: fmt.Sprintf(format, args...)} }

const maxResponseBytes = 16 << 20

// New checks the configuration. It makes no call.
func New(config Config) (*Client, error) {
	c := &Client{config: config, scoringRoom: semaphore.NewWeighted(2 * maskedAtOnce), servers: map[string]listedModel{}, limiter: rate.NewLimiter(rate.Inf, 1), web: web.New(web.Config{
		Service: "the model server", Patience: config.Patience, FirstPause: 40 * time.Millisecond,
		MustBeUp: config.Patience > 0, // A worker may well start before its server.
		Timeout:  config.Timeout, Connections: config.Concurrency, OnRetry: metrics.ModelRetries.Inc,
	})}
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
		c.bases = append(c.bases, strings.TrimRight(address, "/"))
	}
	return c, nil
}

// once makes one request, a GET if body is nil, and decodes the answer into each of results.
func (c *Client) once(ctx context.Context, address string, body any, results ...any) error {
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
	answer, header, err := c.web.Fetch(request, maxResponseBytes)
	if err != nil {
		return err
	}
	if err := errorInside(request, header, answer); err != nil {
		return err
	}
	if !json.Valid(answer) {
		answer = notFinite.ReplaceAll(answer, []byte("${1}null"))
	}
	for _, result := range results {
		if err := json.Unmarshal(answer, result); err != nil {
			return fmt.Errorf("%w: %s", errNotJSON, web.Quote(request, string(answer)))
		}
	}
	return nil
}

// errorInside returns the error that a successful answer holds, if any. OpenRouter has sent its status by the time that a provider fails.
func errorInside(request *http.Request, header http.Header, answer []byte) error {
	if !bytes.Contains(answer, []byte(`"error"`)) {
		return nil
	}
	type part struct {
		Error        *struct{ Code any }
		FinishReason string `json:"finish_reason"`
	}
	var whole struct{ Choices []json.RawMessage }
	_ = json.Unmarshal(answer, &whole) // An answer of another shape is the caller's to refuse.
	for _, raw := range append(whole.Choices, answer) {
		var p part
		if json.Unmarshal(raw, &p) != nil || (p.Error == nil && p.FinishReason != "error") {
			continue
		}
		code := http.StatusInternalServerError
		if p.Error != nil {
			if number, ok := p.Error.Code.(float64); ok && number >= http.StatusBadRequest {
				code = int(number)
			}
		}
		err := web.NewStatusError(request, code, header, raw)
		if code >= http.StatusInternalServerError {
			return web.Flaky(err) // The server itself is up, and this prompt may be what makes the provider fail.
		}
		return err
	}
	return nil
}

// notFinite is the numbers that Python writes and JSON lacks.
var notFinite = regexp.MustCompile(`([\[,:]\s*)-?(NaN|Infinity)\b`)

var errNotJSON = errors.New("the answer is not the JSON expected")

// post makes a request, trying again as the kind of error calls for. It returns a
// *Failure if only this request is at fault, and any other error if none can succeed.
// A body that depends on the server is a func(listedModel) any.
func (c *Client) post(ctx context.Context, address func(base string) string, body, result any) error {
	var asked string
	var named struct{ Model any }
	err := c.web.Retry(ctx, c.bases, func(base string) error {
		if err := c.limiter.Wait(ctx); err != nil {
			return web.Final(err)
		}
		started := time.Now()
		defer func() { metrics.CallSeconds.Observe(time.Since(started).Seconds()) }()
		sent := body
		if compose, ok := body.(func(listedModel) any); ok {
			sent = compose(c.servers[base])
		}
		asked = base
		return c.once(ctx, address(base), sent, result, &named)
	})
	if asked != "" {
		name, _ := named.Model.(string)
		c.noteOrigin(ctx, asked, fmt.Sprintf("%.250s", name))
	}
	_, exhausted := errors.AsType[*web.Exhausted](err)
	status, answered := errors.AsType[*web.StatusError](err)
	switch {
	case errors.Is(err, web.ErrImpatient):
		return err
	case exhausted, errors.Is(err, web.ErrTooLong):
		return &Failure{Cause: err.Error()}
	case !answered:
		return err
	case status.Code == http.StatusUnprocessableEntity && c.IsOurs():
		return ErrUnsplit
	case status.OutOfQuota, status.Code >= 401 && status.Code <= 405 && !status.Moderated:
		return fmt.Errorf("the model server at %s refuses %q: %w", asked, c.config.Model, err)
	}
	return &Failure{err.Error(), status.Code}
}
