package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"time"

	"caravan/internal/base/wait"
)

const (
	// DefaultPatience is that of the settings. From there up, it stretches to windowPatience for a
	// rate limit's window: the Hub's last 5 minutes, and a spent quota is no outage.
	DefaultPatience = 2 * time.Minute
	windowPatience  = 6 * time.Minute

	longestHold = 10 * time.Minute // With no patience to bound it, a mistaken header would stop a worker for good.
	dialPause   = time.Second
	warnEvery   = time.Minute
)

// ErrImpatient marks the error of a request whose servers are away for longer than the patience.
var ErrImpatient = errors.New("out of patience")

// server is what all requests know of one base, so that they wait, and give up, together.
type server struct {
	base     string
	inFlight int
	known    bool      // It has answered at some time.
	since    time.Time // When it went away; zero while it is there.
	resumeAt time.Time // No request is made before.
	asked    bool      // It named resumeAt itself.
	windowed bool      // A rate limit's window has closed since it went away.
	cause    error
	warnAt   time.Time // When the wait is next worth a line in the log.
}

// server needs the lock.
func (c *Client) server(base string) *server {
	if c.servers[base] == nil {
		c.servers[base] = &server{base: base}
	}
	return c.servers[base]
}

// take waits until one of the servers may be asked, and returns the least busy.
func (c *Client) take(ctx context.Context, bases []string) (*server, error) {
	for {
		s, pause := c.pick(bases)
		if s != nil {
			return s, nil
		}
		if err := c.checkPatience(bases); err != nil {
			return nil, err
		}
		if err := wait.Sleep(ctx, pause); err != nil {
			return nil, err
		}
	}
}

// pick returns a server, or else how long it is until the first may be asked.
func (c *Client) pick(bases []string) (best *server, pause time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	pause = longestHold
	for _, i := range rand.Perm(len(bases)) {
		s := c.server(bases[i])
		if held := time.Until(s.resumeAt); held > 0 {
			pause = min(pause, held)
		} else if best == nil || s.inFlight < best.inFlight {
			best = s
		}
	}
	if best != nil {
		best.inFlight++
	}
	return best, pause
}

func (c *Client) abandon(s *server) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s.inFlight--
}

// release notes how a try ended, and reports whether the server has ever answered.
func (c *Client) release(s *server, v verdict, header http.Header, cause error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	s.inFlight--
	s.known = s.known || !isDial(cause)
	now, hold := time.Now(), retryAfter(header)
	if v != away && hold == 0 {
		if s.resumeAt.After(now) {
			s.since = now // An answer that was on its way is a sign of life, but does not take back what the server has since asked.
		} else {
			s.since, s.windowed = time.Time{}, false
		}
		return s.known
	}
	if s.since.IsZero() {
		s.since, s.asked = now, false
	}
	if Status(cause) == http.StatusTooManyRequests || isSpent(header) {
		window := windowEnd(header)
		s.windowed = s.windowed || window > 0
		if hold == 0 {
			hold = window
		}
	}
	asked := hold > 0
	if isDial(cause) {
		hold = dialPause
	}
	if c.config.Patience == 0 {
		hold = min(hold, longestHold)
	}
	if until := now.Add(hold); until.After(s.resumeAt) {
		s.resumeAt, s.asked, s.cause = until, asked, cause
	}
	return s.known
}

// checkPatience returns an error if no server can be back in time. Otherwise it says, now and then, what is waited for.
func (c *Client) checkPatience(bases []string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var errs []error
	for _, base := range bases {
		if err := c.overdue(c.server(base)); err != nil {
			errs = append(errs, err)
		}
	}
	if len(errs) == len(bases) {
		return &reworded{errs[0].Error(), errors.Join(ErrImpatient, errs[0])}
	}
	for _, base := range bases {
		c.warn(c.server(base))
	}
	return nil
}

func (c *Client) overdue(s *server) error {
	patience, held := c.config.Patience, max(0, time.Until(s.resumeAt))
	if s.windowed && patience >= DefaultPatience {
		patience = max(patience, windowPatience)
	}
	if !s.asked {
		held = 0
	}
	switch {
	case patience == 0, s.since.IsZero(), time.Since(s.since)+held <= patience:
		return nil
	case held > 0:
		return fmt.Errorf("%s at %s asks for a wait of %s, which goes past the patience of %s; run this again later, or raise the setting patience: %w",
			c.config.Service, s.base, held.Round(time.Second), patience, s.cause)
	}
	return fmt.Errorf("%s at %s has not answered for %s: %w", c.config.Service, s.base, patience, s.cause)
}

func (c *Client) warn(s *server) {
	held := max(0, time.Until(s.resumeAt))
	if s.since.IsZero() || time.Until(s.warnAt) > held {
		return
	}
	s.warnAt = time.Now().Add(held + warnEvery)
	details := []any{"url", s.base, "cause", s.cause}
	if s.asked {
		details = append(details, "for", held.Round(time.Second))
	}
	slog.Warn("waiting for "+c.config.Service, details...)
}
