package producers

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"caravan/clickhouse"
	"caravan/internal/base/digest"
	"caravan/internal/base/progress"
	"caravan/internal/base/wait"
	"caravan/internal/probe"
	"caravan/internal/subscription"
	"caravan/internal/task"
	"caravan/topics"
)

const (
	probeInterval = 200 * time.Millisecond
	lookInterval  = 2 * time.Second
)

// Probe is one prompt set, asked of one model.
type Probe struct {
	Run      clickhouse.Run
	Set      *probe.Set
	Patience time.Duration    // How long to keep trying while Kafka is away.
	Watch    clickhouse.Watch // A drop of the model, the set or its benchmark ends the probe.
}

// Ask stores the set, and waits until each prompt has an answer or a failure.
//
// It publishes only when the model's group has nothing left to read, and then only
// what is missing. That one rule covers the first run, a lost log and a retry, and
// lets a model that is added meanwhile read what is already there. The set's topic
// goes when the last model that is being asked the set is done.
func Ask(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, p Probe) (clickhouse.Progress, error) {
	if err := store.Drops.Check(ctx, p.Watch, p.Run.Model, p.Set.PromptSet); err != nil {
		return clickhouse.Progress{}, err
	}
	if err := p.Set.Save(ctx, store); err != nil {
		return clickhouse.Progress{}, err
	}
	leave, err := subscription.Attend(ctx, store, cluster, p.Run.Model, p.Set.ID)
	if err != nil {
		return clickhouse.Progress{}, err
	}
	state, err := awaitAnswers(ctx, store, cluster, p)
	leave(err == nil)
	return state, err
}

// asking is a Probe that is waiting for its answers.
type asking struct {
	Probe
	store   *clickhouse.Store
	cluster *topics.Cluster
	bar     *progress.Bar

	state    clickhouse.Progress
	done     bool
	nextLook time.Time // When to ask ClickHouse again, even if the workers are still busy.
}

func awaitAnswers(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, p Probe) (clickhouse.Progress, error) {
	a := &asking{Probe: p, store: store, cluster: cluster, bar: progress.Start(fmt.Sprintf("%s, %s", p.Run.Model, p.Set.Title()), "prompts")}
	defer a.bar.Stop()
	a.bar.Total.Store(int64(p.Set.Prompts))
	for started := time.Now(); ; {
		err := topics.Retry(ctx, p.Patience, func() error { return a.check(ctx) })
		if err != nil || a.done {
			return a.state, err
		}
		// A small probe is looked at more often, so that waiting adds about a tenth to it.
		if err := wait.Sleep(ctx, min(probeInterval, 10*time.Millisecond+time.Since(started)/10)); err != nil {
			return a.state, err
		}
	}
}

// check finds out whether the probe is done, and publishes the missing prompts if the workers have nothing left to read.
func (a *asking) check(ctx context.Context) error {
	// The backlog is read before the answers. A worker commits a prompt only after storing its answer,
	// so an answer that is missing after a backlog of zero is not on its way.
	backlog, kafkaErr := a.backlog(ctx)
	// While the workers are busy, only the progress bar needs ClickHouse, and a query costs far more than a request to Kafka.
	if backlog > 0 && time.Now().Before(a.nextLook) {
		return topics.Outage(kafkaErr)
	}
	if err := a.countAnswers(ctx); err != nil {
		return err
	}
	switch {
	case a.done:
		return nil
	case kafkaErr != nil || backlog > 0:
		return topics.Outage(kafkaErr)
	}
	return publishMissing(ctx, a.store, a.cluster, a.Probe)
}

// backlog returns how many of the set's prompts the model's workers have yet to commit.
func (a *asking) backlog(ctx context.Context) (int64, error) {
	topic := a.cluster.Prompts(a.Set.ID)
	if _, err := a.cluster.Ensure(ctx, topic); err != nil {
		return 0, err
	}
	return a.cluster.Backlog(ctx, a.cluster.ModelGroup(a.Run.Model), topic)
}

func (a *asking) countAnswers(ctx context.Context) (err error) {
	started := time.Now()
	if err := a.store.Drops.Check(ctx, a.Watch, a.Run.Model, a.Set.PromptSet); err != nil {
		return err
	}
	if a.state, err = a.store.Answers.Progress(ctx, a.Run); err != nil {
		return err
	}
	settled := a.state.Answered + a.state.Failed
	a.done = settled >= a.Set.Prompts
	if a.done {
		return nil
	}
	a.bar.Done.Store(int64(settled))
	if a.nextLook.IsZero() { // These were answered by an earlier command.
		a.bar.Skipped.Store(int64(settled))
	}
	a.nextLook = time.Now().Add(max(lookInterval, 50*time.Since(started)))
	return nil
}

// publishMissing publishes the prompts that have no answer yet.
func publishMissing(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, p Probe) error {
	client, err := cluster.Producer(kgo.DefaultProduceTopic(cluster.Prompts(p.Set.ID).Name))
	if err != nil {
		return err
	}
	defer client.Close()
	var failure atomic.Pointer[error]
	return store.Answers.Missing(ctx, p.Run, func(missing []clickhouse.Prompt) error {
		for _, prompt := range missing {
			record, err := p.record(prompt)
			if err != nil {
				return err
			}
			client.Produce(ctx, record, func(_ *kgo.Record, err error) {
				if err != nil {
					failure.Store(new(err))
				}
			})
		}
		if err := client.Flush(ctx); err != nil {
			return err
		}
		if failed := failure.Load(); failed != nil {
			return topics.Outage(fmt.Errorf("publishing prompts to Kafka: %w", *failed))
		}
		return nil
	})
}

// record is keyed by spelling and context, so that entities which share a spelling
// reach the same worker, and it asks once for all of them. Likelihoods are scored many
// at once, so there a whole context goes to one.
func (p Probe) record(prompt clickhouse.Prompt) (*kgo.Record, error) {
	question, err := p.Set.Resolve(prompt)
	if err != nil {
		return nil, err
	}
	key := digest.Short(question.Spelling, question.Context.ID)
	if p.Set.Definition().Ask == task.Likelihood {
		if key = digest.Short(prompt.Lang, prompt.ContextID); prompt.ContextID == "" {
			key = digest.Short(question.Spelling)[:1]
		}
	}
	value, err := topics.Prompt{
		Set: p.Set.ID, Task: p.Set.Task, ContextID: prompt.ContextID, EntityID: prompt.EntityID, Lang: prompt.Lang, Treatment: p.Set.Treatment,
	}.Append(nil)
	return &kgo.Record{Key: []byte(key), Value: value}, err
}
