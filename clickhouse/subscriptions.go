package clickhouse

import (
	"context"
	"time"
)

// Subscriptions holds which prompt sets have been asked of which models, and whether that work is finished.
type Subscriptions struct{ store *Store }

// Open asks a set of a model. That opens the subscription.
func (r Subscriptions) Open(ctx context.Context, model, set string) error {
	return r.store.exec(ctx, "INSERT INTO subscriptions (model, prompt_set, renewed_at) SELECT ?, ?, now64(3)", model, set)
}

// Note records that a set has been asked of a model in some other way than through its workers.
func (r Subscriptions) Note(ctx context.Context, model, set string) error {
	return r.store.exec(ctx, `
		INSERT INTO subscriptions (model, prompt_set, renewed_at, state)
		SELECT $1, $2, now64(3), 'closed' WHERE ($1, $2) NOT IN (SELECT model, prompt_set FROM subscriptions)`, model, set)
}

// Renew keeps a subscription open, unless it has been dropped.
func (r Subscriptions) Renew(ctx context.Context, model, set string) error {
	return r.setState(ctx, model, set, "open")
}

// Sets returns the sets that have been asked of a model.
func (r Subscriptions) Sets(ctx context.Context, model string) ([]string, error) {
	return selectValue[[]string](ctx, r.store, "SELECT groupUniqArray(prompt_set) FROM subscriptions WHERE model = ?", model)
}

// Subscription is a set that a model's workers have yet to finish.
type Subscription struct {
	Model    string `ch:"model"`
	Set      string `ch:"prompt_set"`
	Attended bool   `ch:"attended"` // A producer is waiting for it.
}

// Unfinished returns every model's unfinished subscriptions, the most recently renewed first.
// A subscription is attended if its producer has renewed it within the lease.
func (r Subscriptions) Unfinished(ctx context.Context, lease time.Duration) ([]Subscription, error) {
	return selectAll[Subscription](ctx, r.store, `
		SELECT model, prompt_set, toBool(state = 'open' AND renewed_at > now64(3) - toIntervalMillisecond(?)) AS attended
		FROM subscriptions FINAL WHERE state != 'closed'
		ORDER BY renewed_at DESC, model, prompt_set SETTINGS max_threads = 1`, lease.Milliseconds())
}

// Leave says that the producer has stopped waiting. Workers may go on.
func (r Subscriptions) Leave(ctx context.Context, model, set string) error {
	return r.setState(ctx, model, set, "left")
}

// Close says that workers have nothing more to do for it.
func (r Subscriptions) Close(ctx context.Context, model, set string) error {
	return r.setState(ctx, model, set, "closed")
}

// setState does not bring back one that has been dropped, even while its rows are still being deleted.
func (r Subscriptions) setState(ctx context.Context, model, set, state string) error {
	return r.store.exec(ctx, `
		INSERT INTO subscriptions (model, prompt_set, renewed_at, state)
		SELECT model, prompt_set, now64(3), $3 FROM subscriptions
		WHERE model = $1 AND prompt_set = $2 AND toUnixTimestamp64Nano(renewed_at) >= (
			SELECT max(dropped_at) FROM drops WHERE model = $1 AND prompt_set IN ('', $2)
				AND (benchmark = '' OR benchmark IN (SELECT benchmark FROM prompt_set_rows WHERE prompt_set = $2)))
		LIMIT 1`, model, set, state)
}
