// Package services opens the store and the cluster for a command, and runs its workers.
package services

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/services/embedded"
	"caravan/topics"
)

// Services holds the settings and services of one command. Each service starts when it is first needed.
type Services struct {
	config.Settings
	Store   *clickhouse.Store // nil before OpenStore.
	Cluster *topics.Cluster   // nil before OpenAll.

	writer   *clickhouse.Store // Store, also after OnlyRead.
	warned   *sync.Once
	reading  clickhouse.Config
	closers  []func()
	embedded map[string]*embedded.Service
}

// New opens nothing yet.
func New(settings config.Settings) *Services {
	return &Services{Settings: settings, warned: new(sync.Once), embedded: map[string]*embedded.Service{}}
}

// Close lets go of the services.
func (s *Services) Close() {
	for _, release := range slices.Backward(s.closers) {
		release()
	}
}

// HasStore reports whether there is a store already, as far as can be told without opening it.
func (s *Services) HasStore() bool {
	_, err := os.Stat(s.Data)
	return err == nil || s.ClickHouse.Address != ""
}

// OpenStore opens the store, if it is not open.
func (s *Services) OpenStore(ctx context.Context) (err error) {
	if s.Store != nil {
		return nil
	}
	go clickhouse.Prepare()
	own, err := s.ownLanguages()
	if err != nil {
		return err
	}
	c := s.ClickHouse
	options := clickhouse.Config{Address: c.Address, Database: c.Database, User: c.User, Patience: s.Patience}
	if c.Address != "" {
		if options.Password, options.TLS, err = c.Open("clickhouse"); err != nil {
			return err
		}
	} else {
		if c.Engine == "" {
			c.Engine, err = embedded.FetchEngine(ctx, s.Cache)
		} else if _, err = os.Stat(c.Engine); err != nil {
			err = fmt.Errorf("clickhouse.engine: %w", err)
		}
		if err != nil {
			return err
		}
		service, err := embedded.ClickHouse(ctx, s.Data, c.Engine)
		if err != nil {
			return err
		}
		s.closers, s.embedded["ClickHouse"] = append(s.closers, service.Close), service
		options.Address, options.User, options.Password, options.Dial = "embedded:9000", embedded.User, service.Password, service.Dial
	}
	if s.reading = options; c.Address == "" {
		s.reading.User, s.reading.Password, s.reading.IsConfined = embedded.Reader, embedded.ReaderPassword(options.Password), embedded.IsConfined()
	}
	if s.Store, err = clickhouse.Open(ctx, options); err != nil {
		return err
	}
	s.writer, s.closers = s.Store, append(s.closers, s.Store.Close)
	if len(own) == 0 {
		return nil
	}
	return s.Store.Languages.Save(ctx, own)
}

// EngineFiles returns the folder in which the embedded ClickHouse, once it is open, can read and write files.
func (s *Services) EngineFiles() string { return s.embedded["ClickHouse"].FilesFolder() }

// OnlyRead brings the store up to date, and then puts one that cannot write in its place.
func (s *Services) OnlyRead(ctx context.Context) error {
	if err := s.OpenStore(ctx); err != nil {
		return err
	}
	reader, err := clickhouse.OpenReader(ctx, s.reading)
	if err == nil {
		s.Store, s.closers = reader, append(s.closers, reader.Close)
	}
	return err
}

// OpenAll opens the store and the cluster.
func (s *Services) OpenAll(ctx context.Context) (err error) {
	if s.Cluster != nil {
		return nil
	}
	k := s.Kafka
	var broker *embedded.Service
	var starting errgroup.Group
	if len(k.Brokers) == 0 { // It starts beside ClickHouse, whose start takes one core.
		starting.Go(func() (err error) {
			broker, err = embedded.Broker(ctx, s.Data)
			return err
		})
	}
	err = cmp.Or(s.OpenStore(ctx), starting.Wait())
	if broker != nil {
		s.closers, s.embedded["Kafka"] = append(s.closers, broker.Close), broker
	}
	if err != nil {
		return err
	}
	options := topics.Config{
		Brokers: k.Brokers, Prefix: k.Prefix, Partitions: k.Partitions, Replication: k.Replication,
		SessionTimeout: k.SessionTimeout, Compress: len(k.Brokers) > 0, RejectUnknownSchemas: k.RejectUnknownSchemas,
	}
	if len(k.Brokers) > 0 {
		options.SASL, options.User = strings.ToLower(k.SASL), k.User
		if options.Password, options.TLS, err = k.Open("kafka"); err != nil {
			return err
		}
	} else {
		options.Brokers, options.User, options.Password, options.Dial = []string{"embedded:9092"}, embedded.User, broker.Password, broker.Dial
		options.SASL, options.Replication = strings.ToLower(embedded.Mechanism), 1
		options.SegmentBytes = 1 << 20 // The log then goes through the same few pages of memory, and never reaches the disk.
	}
	if s.Cluster, err = topics.Connect(ctx, options); err == nil {
		s.closers = append(s.closers, s.Cluster.Close)
	}
	return err
}
