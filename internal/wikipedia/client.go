// Package wikipedia gathers candidate entities and their articles through the MediaWiki API.
package wikipedia

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"caravan/internal/wait"
)

const (
	maxLag        = "5" // Seconds: what Wikimedia asks of a client that nobody is waiting for.
	maxTries      = 8   // For a failure. A server that asks us to wait is waited for without end.
	maxReplyBytes = 64 << 20
)

var firstPause = time.Second // Doubles with each try.

// wiki is one site. It makes one request at a time.
type wiki struct {
	api, agent string
	journal    *journal
	pause      time.Duration // After each request.
}

// refusal is an error that the API itself reports.
type refusal struct{ Code, Info string }

func (r *refusal) Error() string { return r.Info + " (" + r.Code + ")" }

var client = &http.Client{Timeout: 2 * time.Minute}

// call decodes the reply to one request into reply.
func (w *wiki) call(ctx context.Context, parameters url.Values, reply any) error {
	query := url.Values{"format": {"json"}, "formatversion": {"2"}, "maxlag": {maxLag}}
	maps.Copy(query, parameters)
	for failures, tries := 0, 0; ; tries++ {
		body, response, err := w.get(ctx, query)
		var refused *refusal
		busy := errors.As(err, &refused) && slices.Contains([]string{"maxlag", "ratelimited", "readonly"}, refused.Code) ||
			response.StatusCode == http.StatusTooManyRequests
		switch {
		case err == nil:
			return errors.Join(json.Unmarshal(body, reply), wait.Sleep(ctx, w.pause))
		case busy:
		case response.StatusCode != 0 && response.StatusCode < http.StatusInternalServerError, ctx.Err() != nil:
			return fmt.Errorf("%s: %w", w.api, err)
		default:
			if failures++; failures == maxTries {
				return fmt.Errorf("%s failed %d times in a row; the same command goes on from here: %w", w.api, maxTries, err)
			}
		}
		pause := max(wait.RetryAfter(response.Header), firstPause<<min(tries, 6))
		slog.Warn("waiting for the wiki", "api", w.api, "for", pause, "cause", err)
		if err := wait.Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// get returns a response with no status if the connection failed.
func (w *wiki) get(ctx context.Context, query url.Values) ([]byte, *http.Response, error) {
	broken := &http.Response{}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, w.api+"?"+query.Encode(), nil)
	if err != nil {
		return nil, broken, err
	}
	request.Header.Set("User-Agent", w.agent)
	response, err := client.Do(request)
	if err != nil {
		return nil, broken, errors.Unwrap(err) // Without the long URL.
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	var envelope struct{ Error *refusal }
	switch {
	case err != nil:
		return nil, broken, err
	case response.StatusCode != http.StatusOK:
		return nil, response, fmt.Errorf("the answer was %s", response.Status)
	case len(body) > maxReplyBytes:
		return nil, response, fmt.Errorf("the answer is longer than the limit of %d MiB", maxReplyBytes>>20)
	case json.Unmarshal(body, &envelope) != nil:
		return nil, response, fmt.Errorf("the answer is not JSON, so this is not a wiki's api.php: %.60q", body)
	case envelope.Error != nil:
		return nil, response, envelope.Error
	}
	return body, response, nil
}

// query returns each part of a query's result, following its continuation.
func query[T any](ctx context.Context, w *wiki, parameters url.Values) (parts []T, err error) {
	type reply struct {
		Continue map[string]json.RawMessage
		Query    *T
	}
	for next := (url.Values{}); ; {
		next.Set("action", "query")
		maps.Copy(next, parameters)
		r, err := remember(w.journal, w.api+"?"+next.Encode(), func() (r reply, err error) {
			if err = w.call(ctx, next, &r); err == nil && r.Query == nil {
				err = fmt.Errorf("%s: the answer has no result, so this is not a wiki's api.php", w.api)
			}
			return r, err
		})
		if err != nil {
			return nil, err
		}
		if parts = append(parts, *r.Query); len(r.Continue) == 0 {
			return parts, nil
		}
		next = url.Values{}
		for name, raw := range r.Continue {
			text := string(raw) // A number is sent back as it came.
			_ = json.Unmarshal(raw, &text)
			next.Set(name, text)
		}
	}
}
