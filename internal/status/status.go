// Package status finds out what is stored, how far each count and probe has got, and what failed.
package status

import (
	"context"
	"maps"
	"slices"

	"caravan/clickhouse"
	"caravan/internal/services"
	"caravan/internal/subscription"
	"caravan/topics"
)

// Status is the state of the store and the consumer groups.
type Status struct {
	clickhouse.Status
	Groups     []Group `json:"groups"`
	KafkaError string  `json:"kafka_error,omitempty"`
}

// Group is a consumer group.
type Group struct {
	Group   string   `json:"group"`
	Members []string `json:"members"` // Their hosts.
	Lag     int64    `json:"lag"`
}

// Read returns the status. Without Kafka it returns the rest, with KafkaError.
func Read(ctx context.Context, s *services.Services) (now Status, err error) {
	if err := s.OpenStore(ctx); err != nil {
		return now, err
	}
	if now.Status, err = s.Store.Status(ctx); err != nil {
		return now, err
	}
	for i, f := range now.FailedShards {
		now.FailedShards[i].Retry = retryShard(s, f)
	}
	for i, f := range now.FailedPrompts {
		if at := slices.IndexFunc(now.Probes, func(p clickhouse.ProbeStatus) bool { return p.Model == f.Model && p.Set == f.Set }); at >= 0 {
			if now.FailedPrompts[i].Retry, err = retryProbe(ctx, s, now.Probes[at], "--retry-failed"); err != nil {
				return now, err
			}
		}
	}
	if now.Groups, err = groups(ctx, s, now.Probes); err != nil {
		now.KafkaError = err.Error()
		return now, nil
	}
	return now, markStopped(ctx, s, now)
}

// markStopped gives the command that goes on with each probe that no command is waiting for, and that no worker is answering.
func markStopped(ctx context.Context, s *services.Services, now Status) error {
	unfinished, err := subscription.Open(ctx, s.Store)
	for i, p := range now.Probes {
		at := slices.IndexFunc(unfinished, func(u clickhouse.Subscription) bool { return u.Model == p.Model && u.Set == p.Set })
		isAnswered := slices.ContainsFunc(now.Groups, func(g Group) bool {
			return g.Group == s.Cluster.ModelGroup(p.Model) && len(g.Members) > 0 && g.Lag > 0
		})
		if err == nil && p.Pending > 0 && (at < 0 || (!unfinished[at].Attended && !isAnswered)) {
			now.Probes[i].SecondsLeft = nil
			var flags []string
			if p.Failed > 0 { // Or it would end with those still failed.
				flags = []string{"--retry-failed"}
			}
			now.Probes[i].Resume, err = retryProbe(ctx, s, p, flags...)
		}
	}
	return err
}

// groups returns those that have members, or work to do.
func groups(ctx context.Context, s *services.Services, probes []clickhouse.ProbeStatus) ([]Group, error) {
	groups := []Group{}
	if err := s.OpenAll(ctx); err != nil {
		return groups, err
	}
	c := s.Cluster
	read := map[string][]topics.Topic{c.Counters(): {c.Blocks()}, c.ShardCounters(): {c.Shards()}, c.Samplers(): {c.SampleBlocks()}}
	for _, p := range probes {
		group := c.ModelGroup(p.Model)
		open := read[group]
		if p.Pending > 0 {
			open = append(open, c.Prompts(p.Set))
		}
		read[group] = open // A group with nothing to read is listed too.
	}
	for _, name := range slices.Sorted(maps.Keys(read)) {
		members, err := c.Members(ctx, name)
		if err != nil {
			return groups, err
		}
		lag, err := c.Lag(ctx, name, read[name]...)
		if err != nil {
			return groups, err
		}
		if len(members) > 0 || lag > 0 {
			groups = append(groups, Group{name, members, lag})
		}
	}
	return groups, nil
}
