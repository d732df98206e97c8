// Package topics is where producers and consumers meet: the topics and groups,
// the Avro records on them, and the set-up of Kafka clients.
//
// Nothing depends on the broker keeping a record. Producers check ClickHouse
// and send again what is missing, so a lost log costs time, never data.
package topics

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

// Config says how to reach Kafka and what to create there.
type Config struct {
	Brokers        []string
	TLS            *tls.Config // nil for plain text.
	SASL           string      // One of Mechanisms, or "" for none.
	User, Password string
	Prefix         string // Starts the name of every topic and group.
	Partitions     int    // Of a new topic: the most members that a group can keep busy.
	Replication    int    // Of a new topic; -1 is the broker's default.
	SegmentBytes   int    // Of a new topic of blocks, if not 16 MiB. A broker frees finished blocks a segment at a time.
	Compress       bool   // Worth it over a network, not over loopback.

	// SessionTimeout is how long a killed member keeps its partitions from the others.
	SessionTimeout time.Duration

	// RejectUnknownSchemas has a worker step over a record that a newer version may have written, where it would stop.
	RejectUnknownSchemas bool

	Dial func(context.Context) (net.Conn, error) // Optional: replaces dialling the brokers' addresses.
}

// Mechanisms is the values of Config.SASL.
var Mechanisms = []string{"plain", "scram-sha-256", "scram-sha-512"}

// Cluster is a Kafka cluster that has answered. It is safe for concurrent use.
type Cluster struct {
	config  Config
	admin   *kadm.Client
	pinger  *kgo.Client
	checked sync.Map // By name, the id of each topic whose settings are safe.
}

const requestTimeout = 10 * time.Second

// Connect checks that the brokers answer.
func Connect(ctx context.Context, config Config) (*Cluster, error) {
	c := &Cluster{config: config}
	client, err := c.client(kgo.RetryTimeout(requestTimeout))
	if err == nil {
		c.admin, c.pinger = kadm.NewClient(client), client
		if err = c.Ping(ctx); err != nil {
			client.Close()
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) {
		err = fmt.Errorf("the broker hung up, as it does if kafka.tls, kafka.sasl or the password is not what it expects: %w", err)
	} else if errors.Is(err, kerr.SaslAuthenticationFailed) {
		err = fmt.Errorf("the broker refused the user %q or its password: %w", config.User, err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use Kafka at %s: %w", strings.Join(config.Brokers, ","), err)
	}
	return c, nil
}

// Ping checks that a broker answers, and lets us in.
func (c *Cluster) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return c.pinger.Ping(ctx)
}

// Close closes the connections. Clients from Producer and Member are closed by their owners.
func (c *Cluster) Close() { c.admin.Close() }

// RejectsUnknownSchemas returns that setting.
func (c *Cluster) RejectsUnknownSchemas() bool { return c.config.RejectUnknownSchemas }

func (c *Cluster) client(options ...kgo.Opt) (*kgo.Client, error) {
	common := []kgo.Opt{
		kgo.SeedBrokers(c.config.Brokers...),
		kgo.ClientID("caravan"),
		kgo.DisableClientMetrics(),
		kgo.MetadataMinAge(100 * time.Millisecond), // Topics are used the moment they are made.
	}
	salted := scram.Auth{User: c.config.User, Pass: c.config.Password}
	switch c.config.SASL {
	case "":
	case "plain":
		common = append(common, kgo.SASL(plain.Auth{User: c.config.User, Pass: c.config.Password}.AsMechanism()))
	case "scram-sha-256":
		common = append(common, kgo.SASL(salted.AsSha256Mechanism()))
	case "scram-sha-512":
		common = append(common, kgo.SASL(salted.AsSha512Mechanism()))
	default:
		return nil, fmt.Errorf("there is no SASL mechanism %q", c.config.SASL)
	}
	if c.config.TLS != nil {
		common = append(common, kgo.DialTLSConfig(c.config.TLS))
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

// IsRefusal reports whether err is the broker's considered no, which trying again will not change.
func IsRefusal(err error) bool {
	return isAny(err,
		kerr.MessageTooLarge, kerr.RecordListTooLarge, kerr.InvalidRecord, kerr.InvalidSessionTimeout,
		kerr.TopicAuthorizationFailed, kerr.GroupAuthorizationFailed, kerr.ClusterAuthorizationFailed, kerr.SaslAuthenticationFailed,
		kerr.PolicyViolation, kerr.InvalidConfig, kerr.InvalidRequest, kerr.InvalidPartitions, kerr.InvalidTopicException, kerr.TopicDeletionDisabled, errUnsafe)
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// explained adds the broker's own message to the stock text of its error code.
func explained(err error, message string) error {
	if err == nil || strings.Contains(err.Error(), message) {
		return err
	}
	return fmt.Errorf("%w The broker says: %q", err, message)
}
