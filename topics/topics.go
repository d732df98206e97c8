package topics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"caravan/internal/base/wait"
)

// Topic is a topic's name and settings.
type Topic struct {
	Name     string
	settings map[string]*string
}

// newTopic states the settings that a broker's own defaults could make unsafe.
func (c *Cluster) newTopic(name string, settings map[string]*string) Topic {
	settings["cleanup.policy"], settings["max.message.bytes"] = new("delete"), new("1048588")
	return Topic{Name: c.config.Prefix + "." + name, settings: settings}
}

func (c *Cluster) blockTopic(name string) Topic {
	segmentBytes := strconv.Itoa(cmp.Or(c.config.SegmentBytes, 16<<20))
	return c.newTopic(name, map[string]*string{"segment.bytes": &segmentBytes, "retention.bytes": new("1073741824"), "retention.ms": new("3600000")})
}

// Blocks is the topic of corpus blocks. Counters delete what they have done;
// retention only bounds the log when there are none.
func (c *Cluster) Blocks() Topic { return c.blockTopic("blocks") }

// SampleBlocks is the topic of the blocks that sentences are sampled from.
func (c *Cluster) SampleBlocks() Topic { return c.blockTopic("sample-blocks") }

// Shards is the topic of shards that counters read by themselves.
func (c *Cluster) Shards() Topic {
	return c.newTopic("shards", map[string]*string{"retention.ms": new("86400000")})
}

// Documents is a topic for any client to fill with a corpus. It is the user's, so it has the broker's settings, and they go unchecked.
func (c *Cluster) Documents() Topic { return Topic{Name: c.config.Prefix + ".documents"} }

// Prompts is the topic of a prompt set. It is deleted once no model is being asked the set; retention only bounds one that is left behind.
func (c *Cluster) Prompts(set string) Topic {
	return c.newTopic("prompts."+set, map[string]*string{"retention.ms": new("604800000")})
}

// PromptSets returns the sets that have a topic.
func (c *Cluster) PromptSets(ctx context.Context) (sets []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	// Not through kadm, whose cache would keep every topic that it ever saw.
	all, err := kmsg.NewPtrMetadataRequest().RequestWith(ctx, c.pinger)
	if err != nil {
		return nil, fmt.Errorf("listing Kafka's topics: %w", err)
	}
	for _, topic := range all.Topics {
		if set, ok := strings.CutPrefix(*cmp.Or(topic.Topic, new("")), c.Prompts("").Name); ok {
			sets = append(sets, set)
		}
	}
	return sets, nil
}

// Find returns the id of a topic, or "" if it does not exist.
func (c *Cluster) Find(ctx context.Context, topic Topic) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	id, err := c.find(ctx, topic)
	return id, topic.failed(err)
}

func (c *Cluster) find(ctx context.Context, topic Topic) (string, error) {
	details, err := c.admin.ListTopics(ctx, topic.Name)
	if err != nil || !details.Has(topic.Name) {
		return "", err
	}
	detail := details[topic.Name]
	if detail.Err != nil {
		return "", detail.Err
	}
	if topic.settings != nil {
		if err := c.checkOnce(ctx, detail); err != nil {
			return "", err
		}
	}
	return detail.ID.String(), nil
}

// Ensure creates the topic if it does not exist, and returns its id. A topic
// that was deleted and made again has another id, and needs new clients.
func (c *Cluster) Ensure(ctx context.Context, topic Topic) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var refused error // Why the topic that we made lacks some of its settings.
	for {
		id, err := c.find(ctx, topic)
		if id != "" {
			return id, nil
		}
		if refused != nil && errors.Is(err, errUnsafe) {
			// Left there, it would hide the broker's reason from the next try.
			return "", errors.Join(topic.failed(fmt.Errorf("%w, and without that it has %w", refused, err)), c.DeleteTopic(ctx, topic))
		}
		if err == nil && refused == nil {
			refused, err = c.create(ctx, topic)
		}
		if err != nil && !errors.Is(err, kerr.TopicAlreadyExists) && !kerr.IsRetriable(err) {
			return "", topic.failed(err)
		}
		if late := wait.Sleep(ctx, 20*time.Millisecond); late != nil {
			return "", topic.failed(errors.Join(err, late))
		}
	}
}

// DeleteTopic deletes a topic, if it exists, and with it every group's offsets there. That loses no result.
func (c *Cluster) DeleteTopic(ctx context.Context, topic Topic) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	defer c.Forget(topic)
	deleted, err := c.admin.DeleteTopic(ctx, topic.Name)
	if errors.Is(err, kerr.UnknownTopicOrPartition) {
		return nil
	}
	return topic.failed(explained(err, deleted.ErrMessage))
}

// Forget frees what this process remembers of a topic that it has done with.
func (c *Cluster) Forget(topic Topic) {
	c.checked.Delete(topic.Name)
	c.pinger.PurgeTopicsFromClient(topic.Name)
}

func (t Topic) failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("Kafka topic %s: %w", t.Name, err)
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
