package producers

import (
	"context"
	"fmt"
	"log/slog"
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
	promptsAtOnce = 100_000 // Bounds the memory of storing and publishing a set of any size.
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
	if err := p.checkDrops(ctx, store); err != nil {
		return clickhouse.Progress{}, err
	}
	if err := saveSet(ctx, store, p.Set); err != nil {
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

func (p Probe) checkDrops(ctx context.Context, store *clickhouse.Store) error {
	drops, err := store.Drops.Since(ctx, p.Watch, p.Run.Model)
	for _, d := range drops {
		if d.Covers(p.Set.PromptSet) {
			return d
		}
	}
	return err
}

func awaitAnswers(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, p Probe) (clickhouse.Progress, error) {
	bar := progress.Start(fmt.Sprintf("%s, %s", p.Run.Model, p.Set.Title()), "prompts")
	defer bar.Stop()
	bar.Total.Store(int64(p.Set.Prompts))
	topic, reachable := cluster.Prompts(p.Set.ID), time.Now()

	var state clickhouse.Progress
	var nextLook time.Time
	for first := true; ; first = false {
		// The backlog is read first: a commit follows its answer, so whatever is
		// missing after a backlog of zero is not on its way.
		var backlog int64
		_, kafkaErr := cluster.Ensure(ctx, topic)
		if kafkaErr == nil {
			backlog, kafkaErr = cluster.Backlog(ctx, cluster.ModelGroup(p.Run.Model), topic)
		}
		// While the group has work, only the bar needs ClickHouse, whose every query costs far more than Kafka's answer.
		if started := time.Now(); backlog == 0 || started.After(nextLook) {
			err := p.checkDrops(ctx, store)
			if err == nil {
				state, err = store.Answers.Progress(ctx, p.Run)
			}
			settled := state.Answered + state.Failed
			if err != nil || settled >= p.Set.Prompts {
				return state, err
			}
			nextLook = time.Now().Add(max(lookInterval, 50*time.Since(started)))
			if bar.Done.Store(int64(settled)); first {
				bar.Skipped.Store(int64(settled))
			}
			if kafkaErr == nil && backlog == 0 {
				if kafkaErr, err = publishMissing(ctx, store, cluster, p); err != nil {
					return state, err
				}
			}
		}
		pause := probeInterval
		switch {
		case kafkaErr == nil:
			reachable = time.Now()
		case topics.IsRefusal(kafkaErr) || time.Since(reachable) > p.Patience:
			return state, kafkaErr
		case ctx.Err() == nil:
			slog.Warn("waiting for Kafka", "cause", kafkaErr)
			pause = checkInterval
		}
		if err := wait.Sleep(ctx, pause); err != nil {
			return state, err
		}
	}
}

func saveSet(ctx context.Context, store *clickhouse.Store, set *probe.Set) error {
	if stored, err := store.Sets.Get(ctx, set.ID); stored != nil || err != nil {
		return err
	}
	var prompts []clickhouse.Prompt
	for prompt := range set.All {
		if prompts = append(prompts, prompt); len(prompts) == promptsAtOnce {
			if err := store.Sets.SavePrompts(ctx, set.ID, prompts); err != nil {
				return err
			}
			prompts = prompts[:0]
		}
	}
	if err := store.Sets.SavePrompts(ctx, set.ID, prompts); err != nil {
		return err
	}
	return store.Sets.Save(ctx, set.PromptSet)
}

// publishMissing returns an error from Kafka, which is worth another try, apart from any other.
func publishMissing(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, p Probe) (kafkaErr, err error) {
	client, err := cluster.Producer(kgo.DefaultProduceTopic(cluster.Prompts(p.Set.ID).Name))
	if err != nil {
		return nil, err
	}
	defer client.Close()
	var failure atomic.Pointer[error]
	for after := (clickhouse.Prompt{}); ; {
		missing, err := store.Answers.Missing(ctx, p.Run, after, promptsAtOnce)
		if err != nil {
			return nil, err
		}
		for _, prompt := range missing {
			record, err := p.record(prompt)
			if err != nil {
				return nil, err
			}
			client.Produce(ctx, record, func(_ *kgo.Record, err error) {
				if err != nil {
					failure.Store(new(err))
				}
			})
		}
		if err := client.Flush(ctx); err != nil {
			return nil, err
		}
		if failed := failure.Load(); failed != nil {
			return fmt.Errorf("publishing prompts to Kafka: %w", *failed), nil
		}
		if len(missing) < promptsAtOnce {
			return nil, nil
		}
		after = missing[len(missing)-1]
	}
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
