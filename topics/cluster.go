// Package topics is where producers and consumers meet: the topics and groups,
// the Avro records on them, and the set-up of Kafka clients.
//
// Nothing depends on the broker keeping a record. Producers check ClickHouse
// and send again what is missing, so a lost log costs time, never data.
package topics

import (
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/plain"

	"caravan/internal/digest"
	"caravan/internal/wait"
)

// Config says how to reach Kafka and what to create there.
type Config struct {
	Brokers        []string
	User, Password string // For SASL PLAIN; none if User is empty.
	Prefix         string // Starts the name of every topic and group.
	Partitions     int    // Of a new topic: the most members that a group can keep busy.
	Replication    int    // Of a new topic; -1 is the broker's default.
	Compress       bool   // Worth it over a network, not over loopback.

	// SessionTimeout is how long a killed member keeps its partitions from the others.
	SessionTimeout time.Duration

	Dial func(context.Context) (net.Conn, error) // Optional: replaces dialling the brokers' addresses.
}

// Cluster is a Kafka cluster that has answered. It is safe for concurrent use.
type Cluster struct {
	config Config
	admin  *kadm.Client
}

const requestTimeout = 10 * time.Second

// Connect checks that the brokers answer.
func Connect(ctx context.Context, config Config) (*Cluster, error) {
	c := &Cluster{config: config}
	client, err := c.client(kgo.RetryTimeout(requestTimeout))
	if err == nil {
		c.admin = kadm.NewClient(client)
		limited, cancel := context.WithTimeout(ctx, requestTimeout)
		defer cancel()
		if err = client.Ping(limited); err != nil {
			client.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use Kafka at %s: %w", strings.Join(config.Brokers, ","), err)
	}
	return c, nil
}

// Close closes the connections. Clients from Producer and Member are closed by their owners.
func (c *Cluster) Close() { c.admin.Close() }

func (c *Cluster) client(options ...kgo.Opt) (*kgo.Client, error) {
	common := []kgo.Opt{
		kgo.SeedBrokers(c.config.Brokers...),
		kgo.ClientID("caravan"),
		kgo.DisableClientMetrics(),
		kgo.MetadataMinAge(100 * time.Millisecond), // Topics are used the moment they are made.
	}
	if c.config.User != "" {
		common = append(common, kgo.SASL(plain.Auth{User: c.config.User, Pass: c.config.Password}.AsMechanism()))
	}
	if c.config.Dial != nil {
		common = append(common, kgo.Dialer(func(ctx context.Context, _, _ string) (net.Conn, error) { return c.config.Dial(ctx) }))
	}
	return kgo.NewClient(append(common, options...)...)
}

// Producer returns a client that gives a record up when it cannot be delivered in half a minute.
func (c *Cluster) Producer(options ...kgo.Opt) (*kgo.Client, error) {
	codec := kgo.NoCompression()
	if c.config.Compress {
		codec = kgo.SnappyCompression()
	}
	return c.client(append(options,
		// Duplicates are harmless downstream, and idempotence would forbid giving up on a record in flight.
		kgo.DisableIdempotentWrite(),
		kgo.MaxProduceRequestsInflightPerBroker(4),
		kgo.RecordDeliveryTimeout(30*time.Second),
		kgo.ProducerBatchCompression(codec),
	)...)
}

// Member returns a client in a consumer group that commits only when told to,
// and that holds up a rebalance from each poll until AllowRebalance.
func (c *Cluster) Member(group string, options ...kgo.Opt) (*kgo.Client, error) {
	return c.client(append(options,
		kgo.ConsumerGroup(group),
		kgo.DisableAutoCommit(),
		kgo.BlockRebalanceOnPoll(),
		kgo.SessionTimeout(c.config.SessionTimeout),
		kgo.HeartbeatInterval(min(500*time.Millisecond, c.config.SessionTimeout/4)), // Also how soon it hears of a new member.
		kgo.ConsumeResetOffset(kgo.NewOffset().AtStart()),
	)...)
}

// Topic is a topic's name and settings.
type Topic struct {
	Name     string
	settings map[string]*string
}

// Blocks is the topic of corpus blocks. Counters delete what they have done;
// retention only bounds the log when there are none.
func (c *Cluster) Blocks() Topic {
	return Topic{c.config.Prefix + ".blocks", map[string]*string{
		"segment.bytes": new("16777216"), "retention.bytes": new("1073741824"), "retention.ms": new("3600000"),
	}}
}

// SampleBlocks is the topic of the second pass over a corpus, whose blocks hold a sentence a line.
func (c *Cluster) SampleBlocks() Topic {
	return Topic{c.config.Prefix + ".sample-blocks", c.Blocks().settings}
}

// Samplers is the group that samples sentences.
func (c *Cluster) Samplers() string { return c.config.Prefix + ".samplers" }

// Prompts is the topic of a prompt set. It is kept for a week, for models that are added later.
func (c *Cluster) Prompts(set string) Topic {
	return Topic{c.config.Prefix + ".prompts." + set, map[string]*string{"retention.ms": new("604800000")}}
}

// Counters is the group that counts blocks.
func (c *Cluster) Counters() string { return c.config.Prefix + ".counters" }

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// ModelGroup is the group of a model's workers.
func (c *Cluster) ModelGroup(model string) string {
	return fmt.Sprintf("%s.model.%.60s.%.8s", c.config.Prefix, unsafeInName.ReplaceAllString(model, "-"), digest.Short(model))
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
				return details[topic.Name].ID.String(), nil
			}
		} else if err == nil {
			_, err = c.admin.CreateTopic(ctx, int32(c.config.Partitions), int16(c.config.Replication), topic.settings, topic.Name)
		}
		if err == nil || errors.Is(err, kerr.TopicAlreadyExists) || kerr.IsRetriable(err) {
			err = wait.Sleep(ctx, 20*time.Millisecond)
		}
		if err != nil {
			return "", fmt.Errorf("Kafka topic %s: %w", topic.Name, err)
		}
	}
}

// Backlog returns how many records of a topic a group has yet to commit.
func (c *Cluster) Backlog(ctx context.Context, group string, topic Topic) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	committed, err := c.admin.FetchOffsets(ctx, group)
	if errors.Is(err, kerr.GroupIDNotFound) {
		err = nil
	}
	starts, startErr := c.admin.ListStartOffsets(ctx, topic.Name)
	ends, endErr := c.admin.ListEndOffsets(ctx, topic.Name)
	if err := errors.Join(err, startErr, endErr, starts.Error(), ends.Error()); err != nil {
		return 0, fmt.Errorf("Kafka topic %s: %w", topic.Name, err)
	}
	var backlog int64
	for partition, end := range ends[topic.Name] {
		next := starts[topic.Name][partition].Offset
		if commit, ok := committed.Lookup(topic.Name, partition); ok && commit.At <= end.Offset {
			next = max(next, commit.At)
		}
		backlog += end.Offset - next
	}
	return backlog, nil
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

// IsRefusal reports whether err is the broker's considered no, which trying again will not change.
func IsRefusal(err error) bool {
	return slices.ContainsFunc([]error{
		kerr.MessageTooLarge, kerr.RecordListTooLarge, kerr.InvalidRecord, kerr.InvalidSessionTimeout,
		kerr.TopicAuthorizationFailed, kerr.GroupAuthorizationFailed, kerr.SaslAuthenticationFailed,
	}, func(refusal error) bool { return errors.Is(err, refusal) })
}
