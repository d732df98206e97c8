// Package consumers holds the members of caravan's consumer groups: counters and model workers.
//
// Each commits an offset only after the record's result is in ClickHouse, so a
// crash in between repeats a write that is safe to repeat.
package consumers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"caravan/clickhouse"
	"caravan/internal/base/metrics"
	"caravan/internal/base/wait"
	"caravan/topics"
)

const (
	watchInterval = time.Second
	soonest       = 20 * time.Millisecond // A command's own worker starts just before its topic exists.
	leaveTimeout  = 2 * time.Second
)

// session is one stay in a group, with one client. It ends when one of its topics
// is replaced, since offsets in the old topic mean nothing in the new one, and
// when one is no longer wanted, so that the client keeps nothing of it.
type session struct {
	cluster *topics.Cluster
	ids     map[string]string
	began   time.Time
}

// runSessions calls stay again and again, until ctx ends or it fails. wanted
// lists the topics to read, and stay is told of each on subscribe.
func runSessions(ctx context.Context, cluster *topics.Cluster, wanted func(context.Context) ([]topics.Topic, error),
	stay func(ctx context.Context, subscribe <-chan string) error,
) error {
	for ctx.Err() == nil {
		stayCtx, end := context.WithCancelCause(ctx)
		subscribe, watched := make(chan string), make(chan error, 1)
		go func() {
			defer end(nil)
			watched <- (&session{cluster: cluster, ids: map[string]string{}, began: time.Now()}).watch(stayCtx, wanted, subscribe)
		}()
		err := stay(stayCtx, subscribe)
		end(nil)
		if err := errors.Join(err, <-watched); err != nil {
			return err
		}
	}
	return nil
}

// watch announces each wanted topic once it exists, and returns when the session must end.
func (s *session) watch(ctx context.Context, wanted func(context.Context) ([]topics.Topic, error), subscribe chan<- string) error {
	for {
		var pause time.Duration
		err := topics.Retry(ctx, topics.Forever, func() error {
			list, err := wanted(ctx)
			if err != nil {
				return err
			}
			pause, err = s.announce(ctx, list, subscribe)
			return err
		})
		if err == nil {
			err = wait.Sleep(ctx, pause)
		}
		if ctx.Err() != nil || errors.Is(err, errSessionOver) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

var errSessionOver = errors.New("one of the session's topics has been replaced, or is no longer wanted")

// announce sends each topic of the list on subscribe, the first time that it exists, and returns how long to wait before looking again.
// A topic that cannot be looked up does not hold up the others.
func (s *session) announce(ctx context.Context, list []topics.Topic, subscribe chan<- string) (pause time.Duration, outage error) {
	for name := range s.ids {
		if !slices.ContainsFunc(list, func(topic topics.Topic) bool { return topic.Name == name }) {
			return 0, errSessionOver
		}
	}
	pause = watchInterval
	for _, topic := range list {
		id, err := s.find(ctx, topic)
		switch known := s.ids[topic.Name]; {
		case ctx.Err() != nil:
			return 0, ctx.Err()
		case topics.IsRefusal(err):
			return 0, err
		case err != nil:
			outage = topics.Outage(err)
		case known != "" && known != id:
			return 0, errSessionOver
		case id == "":
			pause = min(pause, max(soonest, time.Since(s.began)/4))
		case known == "":
			s.ids[topic.Name] = id
			select {
			case subscribe <- topic.Name:
			case <-ctx.Done():
			}
		}
	}
	return pause, outage
}

// find never creates a set's topic, which could then outlive the set. Its producer does that.
func (s *session) find(ctx context.Context, topic topics.Topic) (string, error) {
	if strings.HasPrefix(topic.Name, s.cluster.Prompts("").Name) {
		return s.cluster.Find(ctx, topic)
	}
	return s.cluster.Ensure(ctx, topic)
}

// join returns a member that reads the topics announced on subscribe, and a function that leaves the group.
func join(ctx context.Context, cluster *topics.Cluster, group string, subscribe <-chan string, options ...kgo.Opt) (*kgo.Client, func(), error) {
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	client, err := cluster.Member(group, append(options, kgo.WithContext(life))...)
	if err != nil {
		kill()
		return nil, nil, err
	}
	go func() {
		for {
			select {
			case topic := <-subscribe:
				client.AddConsumeTopics(topic)
			case <-ctx.Done():
				return
			}
		}
	}()
	return client, func() {
		// Leaving frees the partitions at once, but is not worth waiting for if the broker is gone.
		defer time.AfterFunc(leaveTimeout, kill).Stop()
		defer kill()
		client.CloseAllowingRebalance()
	}, nil
}

// refusal returns the first error of a poll that the client will not get over by itself.
func refusal(fetches kgo.Fetches) error {
	for _, failed := range fetches.Errors() {
		if topics.IsRefusal(failed.Err) {
			return failed.Err
		}
	}
	return nil
}

// withGrace returns a context that outlives ctx by grace, to finish work that has begun.
func withGrace(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	extended, cancel := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return extended, cancel
}

// outdated returns the error with which a worker stops at a record that it cannot decode, or nil if it should
// reject the record. A newer producer's record is left in its place, for a worker that can do it.
func outdated(cluster *topics.Cluster, record *kgo.Record, cause error) error {
	if !errors.Is(cause, topics.ErrUnknownSchema) || cluster.RejectsUnknownSchemas() {
		return nil
	}
	return fmt.Errorf("this worker needs an upgrade: offset %d of partition %d of %s has %w. If no newer caravan wrote it, "+
		"run a worker with CARAVAN_KAFKA_REJECT_UNKNOWN_SCHEMAS=true to step over it", record.Offset, record.Partition, record.Topic, cause)
}

func reject(record *kgo.Record, cause error) clickhouse.Rejection {
	metrics.RejectedRecords.Inc()
	slog.Warn("stepping over a Kafka record; see the rejected_records view",
		"topic", record.Topic, "partition", record.Partition, "offset", record.Offset, "cause", cause)
	return clickhouse.Rejection{Topic: record.Topic, Partition: record.Partition, Offset: record.Offset, Cause: cause.Error(), Value: record.Value}
}
