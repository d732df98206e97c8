// Package wikipedia gathers candidate entities and their articles through the MediaWiki API.
package wikipedia

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"time"

	"caravan/internal/base/wait"
	"caravan/internal/base/web"
)

const (
	maxLag        = "5" // Seconds: what Wikimedia asks of a client that nobody is waiting for.
	maxReplyBytes = 64 << 20

	// WikimediaPause keeps to the 200 requests a minute that Wikimedia allows a client, over all its wikis.
	WikimediaPause = time.Minute / 200
)

var wikimedia = regexp.MustCompile(`(?i)[/.](wik(ipedia|imedia|tionary|idata|ibooks|inews|iquote|isource|iversity|ivoyage)|mediawiki)\.org\.?(:\d+)?$`)

// wiki is one site. It makes one request at a time.
type wiki struct {
	api, agent string
	journal    *journal
	web        *web.Client
	pause      time.Duration // After each request.
}

// refusal is an error that the API itself reports.
type refusal struct{ Code, Info string }

func (r *refusal) Error() string { return r.Info + " (" + r.Code + ")" }

// connect readies a run's wikis for requests. patience is how long one may be away.
func (r *run) connect(patience time.Duration) {
	client := web.New(web.Config{Service: "the wiki", Patience: patience, FirstPause: time.Second, Timeout: 2 * time.Minute})
	for _, w := range r.wikis {
		if w == nil {
			continue
		}
		if w.web = client; wikimedia.MatchString(web.Origin(w.api)) {
			w.pause = max(w.pause, WikimediaPause)
		}
	}
}

// String is the address without its password.
func (w *wiki) String() string {
	address, _ := url.Parse(w.api) // It was checked at the start.
	return address.Redacted()
}

// call decodes the reply to one request into reply.
func (w *wiki) call(ctx context.Context, parameters url.Values, reply any) error {
	query := url.Values{"format": {"json"}, "formatversion": {"2"}, "maxlag": {maxLag}}
	maps.Copy(query, parameters)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, w.api+"?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", w.agent)
	err = w.web.Retry(ctx, []string{w.String()}, func(string) error {
		err := w.get(request, reply)
		paused := wait.Sleep(ctx, w.pause) // A request that fails counts against the limit too.
		return cmp.Or(err, paused)
	})
	_, exhausted := errors.AsType[*web.Exhausted](err)
	switch {
	case errors.Is(err, web.ErrImpatient):
		return fmt.Errorf("%w; the same command goes on from here", err)
	case exhausted:
		return fmt.Errorf("%s: %w; the same command goes on from here", w, err)
	case err != nil:
		return fmt.Errorf("%s: %w", w, err)
	}
	return nil
}

func (w *wiki) get(request *http.Request, reply any) error {
	body, header, err := w.web.Fetch(request, maxReplyBytes)
	var envelope struct{ Error *refusal }
	switch {
	case err != nil:
		return err
	case json.Unmarshal(body, &envelope) != nil:
		return web.Final(fmt.Errorf("the answer is not JSON, so this is not a wiki's api.php: %.60q", web.Quote(request, string(body))))
	case envelope.Error == nil:
		return web.Final(json.Unmarshal(body, reply))
	case slices.Contains([]string{"maxlag", "ratelimited", "readonly"}, envelope.Error.Code):
		return web.Busy(envelope.Error, header)
	}
	return web.Final(envelope.Error)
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
				err = fmt.Errorf("%s: the answer has no result, so this is not a wiki's api.php", w)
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
