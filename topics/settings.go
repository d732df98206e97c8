package topics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
)

// maxBatchBytes is what franz-go sends at most, and a default broker takes.
const maxBatchBytes = 1_000_012

// expendable lists our topics' settings in the order in which we give them up, if a broker refuses some.
var expendable = []string{"segment.bytes", "retention.bytes", "retention.ms", "max.message.bytes", "cleanup.policy"}

// create makes a topic with as many of its settings as the broker allows, and returns its reason for refusing the rest.
// Hosted brokers refuse some, each in its own words, so we find which by leaving them out. checkOnce judges what is left.
func (c *Cluster) create(ctx context.Context, topic Topic) (refused, err error) {
	names := slices.DeleteFunc(slices.Clone(expendable), func(name string) bool { return topic.settings[name] == nil })
	for choice := range 1 << len(names) {
		settings := maps.Clone(topic.settings)
		var without []string
		for i, name := range names {
			if choice>>i&1 == 1 {
				without = append(without, name)
				delete(settings, name)
			}
		}
		created, err := c.admin.CreateTopic(ctx, int32(c.config.Partitions), int16(c.config.Replication), settings, topic.Name)
		switch err = explained(err, created.ErrMessage); {
		case isAny(err, kerr.PolicyViolation, kerr.InvalidConfig, kerr.InvalidRequest):
			refused = cmp.Or(refused, err)
		case errors.Is(err, kerr.InvalidReplicationFactor):
			return nil, fmt.Errorf("kafka.replication is more than the brokers that are up, or not what they allow: %w", err)
		case err != nil:
			return nil, err
		default:
			if refused != nil {
				slog.Warn("the topic has the broker's defaults in place of settings that it refuses", "topic", topic.Name, "settings", strings.Join(without, ", "), "cause", refused)
			}
			return refused, nil
		}
		if len(settings) == 0 && err.Error() != refused.Error() { // It has more against the topic than its settings.
			refused = errors.Join(refused, err)
		}
	}
	return nil, refused
}

var errUnsafe = errors.New("unsafe settings")

// checkOnce refuses a topic whose settings would turn records away, or drop them faster than they can be sent again.
func (c *Cluster) checkOnce(ctx context.Context, topic kadm.TopicDetail) error {
	if id, _ := c.checked.Load(topic.Topic); id == topic.ID {
		return nil
	}
	described, err := c.admin.DescribeTopicConfigs(ctx, topic.Topic)
	config, missing := described.On(topic.Topic, nil)
	if err = cmp.Or(err, missing, explained(config.Err, config.ErrMessage)); errors.Is(err, kerr.TopicAuthorizationFailed) {
		slog.Warn("may not read the topic's settings, so they go unchecked", "topic", topic.Topic, "cause", err)
	} else if err != nil {
		return err
	}
	var problems []string
	for _, setting := range config.Configs {
		value := setting.MaybeValue()
		n, _ := strconv.ParseInt(value, 10, 64)
		need := func(key string, ok bool, wanted any) {
			if setting.Key == key && !ok {
				problems = append(problems, fmt.Sprintf("%s is %s, and must be %v", key, value, wanted))
			}
		}
		need("cleanup.policy", value == "delete", "delete")
		need("max.message.bytes", n >= maxBatchBytes, fmt.Sprint("at least ", maxBatchBytes))
		need("retention.ms", n < 0 || n >= 600_000, "at least 600000")
		need("retention.bytes", n < 0 || n >= 16<<20, fmt.Sprint("at least ", 16<<20))
		need("min.insync.replicas", n <= int64(topic.Partitions.NumReplicas()), fmt.Sprint("at most its replication, ", topic.Partitions.NumReplicas()))
	}
	if slices.Sort(problems); len(problems) > 0 {
		return fmt.Errorf("%w: %s. Change them, delete the topic (which loses no result), or set another kafka.prefix", errUnsafe, strings.Join(problems, "; "))
	}
	c.checked.Store(topic.Topic, topic.ID)
	return nil
}
