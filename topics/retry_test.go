package topics

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
)

func TestRetryWaitsOutOnlyOutages(t *testing.T) {
	errStore := errors.New("the store is full")
	for name, c := range map[string]struct {
		err                         error         // What each try gives,
		lasts                       time.Duration // for this long.
		patience, deadline, returns time.Duration
		want                        error
	}{
		"a success":            {Outage(nil), time.Hour, time.Minute, time.Hour, 0, nil},
		"a short outage":       {Outage(io.EOF), 30 * time.Second, time.Minute, time.Hour, 30 * time.Second, nil},
		"a long outage":        {Outage(io.EOF), time.Hour, time.Minute, time.Hour, time.Minute, io.EOF},
		"a worker's outage":    {Outage(io.EOF), 5 * time.Minute, Forever, time.Hour, 5 * time.Minute, nil},
		"an interruption":      {Outage(io.EOF), time.Hour, Forever, 5 * time.Second, 5 * time.Second, context.DeadlineExceeded},
		"a refusal":            {Outage(kerr.TopicAuthorizationFailed), time.Hour, Forever, time.Hour, 0, kerr.TopicAuthorizationFailed},
		"an error of the work": {errStore, time.Hour, Forever, time.Hour, 0, errStore},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), c.deadline)
			defer cancel()
			began := time.Now()
			err := Retry(ctx, c.patience, func() error {
				if time.Since(began) < c.lasts {
					return c.err
				}
				return nil
			})
			if late := time.Since(began) - c.returns; !errors.Is(err, c.want) || late < 0 || late > 2*time.Second {
				t.Errorf("%s: got %v after %s, want %v after %s", name, err, time.Since(began), c.want, c.returns)
			}
		})
	}
}
