package topics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"

	"caravan/internal/wait"
)

// Topic is a topic's name and settings.
type Topic struct {
	Name     string
	settings map[string]*string
}

// maxBatchBytes is what franz-go sends at most, and a default broker takes.
const maxBatchBytes = 1_000_012

// newTopic states the settings that a broker's own defaults could make unsafe.
func (c *Cluster) newTopic(name string, settings map[string]*string) Topic {
	settings["cleanup.policy"], settings["max.message.bytes"] = new("delete"), new("1048588")
	return Topic{Name: c.config.Prefix + "." + name, settings: settings}
}

func (c *Cluster) blockTopic(name string) Topic {
	return c.newTopic(name, map[string]*string{"segment.bytes": new("16777216"), "retention.bytes": new("1073741824"), "retention.ms": new("3600000")})
}

// Blocks is the topic of corpus blocks. Counters delete what they have done;
// retention only bounds the log when there are none.
func (c *Cluster) Blocks() Topic { return c.blockTopic("blocks") }

// SampleBlocks is the topic of the second pass over a corpus, whose blocks hold a sentence a line.
func (c *Cluster) SampleBlocks() Topic { return c.blockTopic("sample-blocks") }

// Prompts is the topic of a prompt set. It is kept for a week, for models that are added later.
func (c *Cluster) Prompts(set string) Topic {
	return c.newTopic("prompts."+set, map[string]*string{"retention.ms": new("604800000")})
}

// Ensure creates the topic if it does not exist, and returns its id. A topic
// that was deleted and made again has another id, and needs new clients.
func (c *Cluster) Ensure(ctx context.Context, topic Topic) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	for {
		details, err := c.admin.ListTopics(ctx, topic.Name)
		if err == nil && details.Has(topic.Name) {
			if err = details[topic.Name].Err; err == nil {
				err = c.checkOnce(ctx, details[topic.Name])
			}
			if err == nil {
				return details[topic.Name].ID.String(), nil
			}
		} else if err == nil {
			_, err = c.admin.CreateTopic(ctx, int32(c.config.Partitions), int16(c.config.Replication), topic.settings, topic.Name)
		}
		if err == nil || errors.Is(err, kerr.TopicAlreadyExists) || kerr.IsRetriable(err) {
			err = wait.Sleep(ctx, 20*time.Millisecond)
		}
		if errors.Is(err, kerr.InvalidReplicationFactor) {
			err = fmt.Errorf("kafka.replication is more than the brokers that are up: %w", err)
		}
		if err != nil {
			return "", fmt.Errorf("Kafka topic %s: %w", topic.Name, err)
		}
	}
}

var errUnsafe = errors.New("unsafe settings")

// checkOnce refuses a topic whose settings would turn records away, or drop them faster than they can be sent again.
func (c *Cluster) checkOnce(ctx context.Context, topic kadm.TopicDetail) error {
	if _, done := c.checked.Load(topic.ID); done {
		return nil
	}
	described, err := c.admin.DescribeTopicConfigs(ctx, topic.Topic)
	config, missing := described.On(topic.Topic, nil)
	if err = cmp.Or(err, missing, config.Err); errors.Is(err, kerr.TopicAuthorizationFailed) {
		slog.Warn("may not read the topic's settings, so they go unchecked", "topic", topic.Topic)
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
	c.checked.Store(topic.ID, true)
	return nil
}

// Trim deletes the records of a topic before the offsets.
func (c *Cluster) Trim(ctx context.Context, topic Topic, before map[int32]int64) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var offsets kadm.Offsets
	for partition, offset := range before {
		offsets.AddOffset(topic.Name, partition, offset, -1)
	}
	deleted, err := c.admin.DeleteRecords(ctx, offsets)
	return errors.Join(err, deleted.Error())
}
