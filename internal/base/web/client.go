// Package web is the HTTP client of every download and API call: one policy for waiting and trying again, and no secret in an error.
package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"
)

// Config says how a service is waited for.
type Config struct {
	Service     string        // What messages call it, such as "the wiki".
	Patience    time.Duration // How long it may be away; 0 for ever.
	MustBeUp    bool          // A server that cannot be dialled, and has never answered, is not waited for.
	FirstPause  time.Duration // Between the first two tries. It doubles five times.
	Timeout     time.Duration // Of one request, with its body; 0 for none.
	Connections int           // Kept open to each host.
	OnRetry     func()        // May be nil.
}

// Client is safe for concurrent use.
type Client struct {
	config Config
	http   *http.Client

	mu      sync.Mutex
	servers map[string]*server // By base.
}

// New makes no request.
func New(config Config) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, config.Connections
	transport.DialContext = (&net.Dialer{Timeout: 10 * time.Second}).DialContext
	transport.IdleConnTimeout = 4 * time.Second // uvicorn, under vLLM too, hangs up after 5.
	config.FirstPause = cmp.Or(config.FirstPause, 250*time.Millisecond)
	return &Client{config: config, http: &http.Client{Transport: transport, Timeout: config.Timeout}, servers: map[string]*server{}}
}

// StatusError is an answer that is not a success.
type StatusError struct {
	Code       int
	Message    string // The server's own, made safe to show and store.
	Header     http.Header
	OutOfQuota bool // No wait will help, though the status may be 429.
	Moderated  bool // What this request says was refused, though the status may be 403. Other requests can succeed.
}

func (e *StatusError) Error() string { return fmt.Sprintf("HTTP %d: %s", e.Code, e.Message) }

// Status returns the code of the answer behind err, or 0 if there was none.
func Status(err error) int {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return status.Code
	}
	return 0
}

const maxErrorBytes = 64 << 10

// Send makes one request. Any answer but 200 or 206 is a *StatusError.
func (c *Client) Send(request *http.Request) (*http.Response, error) {
	response, err := c.http.Do(request)
	if err != nil {
		cause := cmp.Or(errors.Unwrap(err), err) // Without the URL.
		return nil, &reworded{Quote(request, cause.Error()), cause}
	}
	if response.StatusCode == http.StatusOK || response.StatusCode == http.StatusPartialContent {
		return response, nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes)) // The status says enough if the body breaks off.
	return nil, NewStatusError(request, response.StatusCode, response.Header, body)
}

// moderation is how OpenRouter marks an input that it or a provider has flagged.
var moderation = regexp.MustCompile(`"flagged_input"|"error_type"\s*:\s*"(content_policy_violation|refusal)"`)

// NewStatusError reads the body of an answer that is not a success.
func NewStatusError(request *http.Request, code int, header http.Header, body []byte) *StatusError {
	return &StatusError{
		Code: code, Header: header, Message: cmp.Or(Quote(request, messageIn(body)), http.StatusText(code)),
		OutOfQuota: bytes.Contains(body, []byte("insufficient_quota")), Moderated: moderation.Match(body),
	}
}

// Fetch is Send for a body that is read whole.
func (c *Client) Fetch(request *http.Request, limit int64) ([]byte, http.Header, error) {
	response, err := c.Send(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if int64(len(body)) > limit {
		return nil, nil, Final(fmt.Errorf("%w of %d MiB", ErrTooLong, limit>>20))
	}
	return body, response.Header, err
}

// ErrTooLong is the error of a body past Fetch's limit.
var ErrTooLong = errors.New("the answer is longer than the limit")

// messageIn returns the message of an OpenAI-style error, or else the whole body.
func messageIn(body []byte) string {
	var nested struct{ Error struct{ Message string } }
	if json.Unmarshal(body, &nested) == nil && nested.Error.Message != "" {
		return nested.Error.Message
	}
	return string(body)
}

// Quote makes what a server said fit for an error: one short line, without the request's secrets.
func Quote(request *http.Request, text string) string {
	text = redact(text[:min(len(text), maxErrorBytes)], secretsOf(request))
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "?"), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return fmt.Sprintf("%.300s", strings.Join(words, " "))
}

// Origin returns a URL's scheme and host, which hold no secret.
func Origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// reworded is an error under another text.
type reworded struct {
	text  string
	cause error
}

func (e *reworded) Error() string { return e.text }
func (e *reworded) Unwrap() error { return e.cause }
