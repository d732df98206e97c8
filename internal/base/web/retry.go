package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/cenkalti/backoff/v5"
)

// MaxTries is how often a request is made that fails in a way that may be its own fault.
const MaxTries = 8

// Exhausted is the error of a request that has used its tries.
type Exhausted struct{ Last error }

func (e *Exhausted) Error() string { return fmt.Sprintf("%v (%d tries)", e.Last, MaxTries) }
func (e *Exhausted) Unwrap() error { return e.Last }

// statusOverloaded is Anthropic's own status for a server that is too busy.
const statusOverloaded = 529

type verdict int

const (
	final verdict = iota // A success, or an error that another try would not change.
	flaky                // The request may be at fault, so its tries are counted.
	away                 // The server is down or overloaded, so the patience is what counts.
)

// judged is an error whose verdict the caller knows better.
type judged struct {
	error
	verdict verdict
	header  http.Header
}

func (j *judged) Unwrap() error { return j.error }

// Final marks an error that is not worth another try.
func Final(err error) error {
	if err == nil {
		return nil
	}
	return &judged{err, final, nil}
}

// Flaky marks an error that is worth a few more tries, whatever its status.
func Flaky(err error) error { return &judged{err, flaky, nil} }

// Busy marks an answer that asks for time in its body rather than by its status.
func Busy(err error, header http.Header) error { return &judged{err, away, header} }

// judge also returns the header of the answer, if there was one.
func judge(err error) (verdict, http.Header) {
	if j, ok := errors.AsType[*judged](err); ok {
		return j.verdict, j.header
	}
	status, answered := errors.AsType[*StatusError](err)
	switch {
	case err == nil, isTLS(err):
		return final, nil
	case isDial(err):
		return away, nil
	case !answered:
		return flaky, nil
	}
	switch code := status.Code; {
	case status.OutOfQuota, status.Moderated, code == http.StatusNotImplemented:
		return final, nil
	case code == http.StatusTooManyRequests, code == http.StatusBadGateway, code == http.StatusServiceUnavailable, code == statusOverloaded:
		return away, status.Header
	case code < http.StatusInternalServerError && code != http.StatusRequestTimeout && code != http.StatusForbidden:
		return final, nil
	case code == http.StatusForbidden && !isSpent(status.Header): // GitHub's rate limit is a 403.
		return final, nil
	case code == http.StatusForbidden, retryAfter(status.Header) > 0 && code > http.StatusInternalServerError:
		return away, status.Header
	}
	return flaky, status.Header
}

func isDial(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && (op.Op == "dial" || op.Op == "proxyconnect")
}

func isTLS(err error) bool {
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	return badCertificate || errors.Is(err, http.ErrSchemeMismatch)
}

// Retry calls try with one of the bases, which all serve the same, until it succeeds, its error is final, it
// has failed MaxTries times, or the servers are away for longer than the patience. A base is shown in messages.
func (c *Client) Retry(ctx context.Context, bases []string, try func(base string) error) error {
	pauses := &backoff.ExponentialBackOff{Multiplier: 2, RandomizationFactor: 0.3, MaxInterval: 32 * c.config.FirstPause}
	if c.config.Patience > 0 {
		pauses.MaxInterval = min(pauses.MaxInterval, c.config.Patience/4)
	}
	pauses.InitialInterval = min(c.config.FirstPause, pauses.MaxInterval)
	failures := 0
	attempt := func() error {
		s, err := c.take(ctx, bases)
		if err != nil {
			return backoff.Permanent(err)
		}
		err = try(s.base)
		if err != nil && ctx.Err() != nil {
			c.abandon(s)
			return backoff.Permanent(context.Cause(ctx))
		}
		verdict, header := judge(err)
		known := c.release(s, verdict, header, err)
		if verdict == flaky {
			failures++
		}
		switch {
		case isTLS(err), isDial(err) && c.config.MustBeUp && !known:
			return backoff.Permanent(fmt.Errorf("cannot reach %s at %s: %w", c.config.Service, s.base, err))
		case verdict == final:
			return backoff.Permanent(err)
		case failures == MaxTries:
			return backoff.Permanent(&Exhausted{err})
		}
		if impatience := c.checkPatience(bases); impatience != nil {
			return backoff.Permanent(impatience)
		}
		if c.config.OnRetry != nil {
			c.config.OnRetry()
		}
		return err
	}
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, attempt() }, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0))
	return err
}
