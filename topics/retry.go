package topics

import (
	"context"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"

	"caravan/internal/base/metrics"
)

// Forever is the patience of a worker, which never gives up on Kafka.
const Forever = time.Duration(1<<63 - 1)

// outage is an error that Retry waits out.
type outage struct{ error }

// Outage marks the error of a request to Kafka as one that waiting may cure.
// It leaves nil as it is, and also a refusal, which another try would not change.
// The mark is lost if the error is wrapped, so return it to Retry directly.
func Outage(err error) error {
	if err == nil || IsRefusal(err) {
		return err
	}
	return outage{err}
}

// IsOutage reports whether Retry would try again after err.
func IsOutage(err error) bool {
	_, marked := err.(outage) //nolint:errorlint // An error that is joined to a final one is final too.
	return marked
}

// Retry is the one place where producers and consumers wait for Kafka. It calls try until that returns
// anything but an Outage. If the outage lasts longer than the patience, it returns the outage's cause.
//
// A try may also do work that needs no broker, such as checking ClickHouse, so that the work goes on during an outage.
func Retry(ctx context.Context, patience time.Duration, try func() error) error {
	pauses := &backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, Multiplier: 2, RandomizationFactor: 0.2, MaxInterval: time.Second}
	began := time.Now()
	var warned time.Time
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := try()
		away, marked := err.(outage) //nolint:errorlint // As in IsOutage.
		switch {
		case !marked:
			return struct{}{}, backoff.Permanent(err)
		case time.Since(began) > patience:
			return struct{}{}, backoff.Permanent(away.error)
		}
		return struct{}{}, away.error
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0), backoff.WithNotify(func(cause error, _ time.Duration) {
		metrics.KafkaRetries.Inc()
		if time.Since(warned) > time.Minute {
			slog.Warn("waiting for Kafka", "cause", cause)
			warned = time.Now()
		}
	}))
	return err
}
