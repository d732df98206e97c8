package topics

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
)

// Counters is the group that counts blocks.
func (c *Cluster) Counters() string { return c.config.Prefix + ".counters" }

// ShardCounters is the group that reads and counts whole shards.
func (c *Cluster) ShardCounters() string { return c.config.Prefix + ".shard-counters" }

// Samplers is the group that samples sentences.
func (c *Cluster) Samplers() string { return c.config.Prefix + ".samplers" }

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// ModelGroup is the group of a model's workers. The Helm chart works out the same name, for KEDA.
func (c *Cluster) ModelGroup(model string) string {
	return fmt.Sprintf("%s.model.%.60s.%.4x", c.config.Prefix, unsafeInName.ReplaceAllString(model, "-"), sha256.Sum256([]byte(model)))
}

// Queue is the records of a partition that a group has yet to commit.
type Queue struct{ Next, End int64 }

// Queues returns those of a topic, by partition.
func (c *Cluster) Queues(ctx context.Context, group string, topic Topic) (map[int32]Queue, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	committed, err := c.admin.FetchOffsets(ctx, group)
	if errors.Is(err, kerr.GroupIDNotFound) {
		err = nil
	}
	starts, startErr := c.admin.ListStartOffsets(ctx, topic.Name)
	ends, endErr := c.admin.ListEndOffsets(ctx, topic.Name)
	if err := errors.Join(err, startErr, endErr, starts.Error(), ends.Error()); err != nil {
		return nil, topic.failed(err)
	}
	queues := map[int32]Queue{}
	for partition, end := range ends[topic.Name] {
		next := starts[topic.Name][partition].Offset
		if commit, ok := committed.Lookup(topic.Name, partition); ok && commit.At <= end.Offset {
			next = max(next, commit.At)
		}
		queues[partition] = Queue{next, end.Offset}
	}
	return queues, nil
}

// Backlog returns how many records of a topic a group has yet to commit.
func (c *Cluster) Backlog(ctx context.Context, group string, topic Topic) (backlog int64, err error) {
	queues, err := c.Queues(ctx, group, topic)
	for _, q := range queues {
		backlog += q.End - q.Next
	}
	return backlog, err
}

// Owners returns the id of the member that has each partition of a group's one topic. During a rebalance, some have none.
func (c *Cluster) Owners(ctx context.Context, group string) (map[int32]string, error) {
	members, err := c.describe(ctx, group)
	owners := map[int32]string{}
	for _, member := range members {
		if assigned, ok := member.Assigned.AsConsumer(); ok && len(assigned.Topics) > 0 {
			for _, partition := range assigned.Topics[0].Partitions {
				owners[partition] = member.MemberID
			}
		}
	}
	return owners, err
}

// Lag is a group's Backlog over those of the topics that exist.
func (c *Cluster) Lag(ctx context.Context, group string, list ...Topic) (lag int64, err error) {
	for _, topic := range list {
		backlog, err := c.Backlog(ctx, group, topic)
		if err != nil && !errors.Is(err, kerr.UnknownTopicOrPartition) {
			return 0, err
		}
		lag += backlog
	}
	return lag, nil
}

// Members returns the host of each member of a group.
func (c *Cluster) Members(ctx context.Context, group string) ([]string, error) {
	members, err := c.describe(ctx, group)
	if err != nil {
		return nil, err
	}
	hosts := []string{}
	for _, member := range members {
		hosts = append(hosts, strings.TrimPrefix(member.ClientHost, "/"))
	}
	slices.Sort(hosts)
	return hosts, nil
}

// Reads reports whether a member of a group has subscribed to a topic. During a rebalance, the broker may know of none.
func (c *Cluster) Reads(ctx context.Context, group string, topic Topic) (bool, error) {
	members, err := c.describe(ctx, group)
	return slices.ContainsFunc(members, func(member kadm.DescribedGroupMember) bool {
		joined, ok := member.Join.AsConsumer()
		return ok && slices.Contains(joined.Topics, topic.Name)
	}), err
}

// describe waits a while for the group's coordinator, which a new cluster chooses only when it is first asked for.
func (c *Cluster) describe(ctx context.Context, group string) ([]kadm.DescribedGroupMember, error) {
	var described kadm.DescribedGroups
	err := Retry(ctx, requestTimeout, func() (err error) {
		ctx, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		described, err = c.admin.DescribeGroups(ctx, group)
		if err = cmp.Or(err, described.Error()); isAny(err, kerr.CoordinatorNotAvailable, kerr.CoordinatorLoadInProgress) {
			return Outage(err)
		}
		return err
	})
	return described[group].Members, groupFailed(group, err, described[group].ErrMessage)
}

// DeleteGroup deletes a group, if it exists. While it has members, the error is kerr.NonEmptyGroup.
func (c *Cluster) DeleteGroup(ctx context.Context, group string) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	deleted, err := c.admin.DeleteGroup(ctx, group)
	return groupFailed(group, err, deleted.ErrMessage)
}

// groupFailed takes a group that does not exist for an empty one.
func groupFailed(group string, err error, message string) error {
	if err == nil || errors.Is(err, kerr.GroupIDNotFound) {
		return nil
	}
	return fmt.Errorf("Kafka group %s: %w", group, explained(err, message))
}
