// Package study carries out caravan's commands, by connecting producers and consumers to the services.
package study

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"caravan/clickhouse"
	"caravan/internal/services/embedded"
	"caravan/topics"
)

// Study holds the services of one command. Each starts when it is first needed.
type Study struct {
	Settings
	File string // The settings file, if it was named.
	out  io.Writer

	store    *clickhouse.Store
	cluster  *topics.Cluster
	closers  []func()
	services map[string]*embedded.Service
}

// New returns a Study that writes results to out.
func New(settings Settings, out io.Writer) *Study {
	return &Study{Settings: settings, out: out, services: map[string]*embedded.Service{}}
}

// Close lets go of the services.
func (s *Study) Close() {
	for _, release := range slices.Backward(s.closers) {
		release()
	}
}

func (s *Study) printf(format string, args ...any) { fmt.Fprintf(s.out, format, args...) }

func (s *Study) openStore(ctx context.Context) (err error) {
	if s.store != nil {
		return nil
	}
	c := s.ClickHouse
	config := clickhouse.Config{Address: c.Address, Database: c.Database, User: c.User, Patience: s.Patience}
	if c.Address != "" {
		if config.Password, config.TLS, err = c.open("clickhouse"); err != nil {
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
		s.closers, s.services["ClickHouse"] = append(s.closers, service.Close), service
		config.Address, config.User, config.Password, config.Dial = "embedded:9000", embedded.User, service.Password, service.Dial
	}
	if s.store, err = clickhouse.Open(ctx, config); err == nil {
		s.closers = append(s.closers, s.store.Close)
	}
	return err
}

// openAll opens the store and then the cluster.
func (s *Study) openAll(ctx context.Context) (err error) {
	if err := s.openStore(ctx); err != nil || s.cluster != nil {
		return err
	}
	k := s.Kafka
	config := topics.Config{
		Brokers: k.Brokers, Prefix: k.Prefix, Partitions: k.Partitions, Replication: k.Replication,
		SessionTimeout: k.SessionTimeout, Compress: len(k.Brokers) > 0,
	}
	if len(k.Brokers) > 0 {
		config.SASL, config.User = strings.ToLower(k.SASL), k.User
		if config.Password, config.TLS, err = k.open("kafka"); err != nil {
			return err
		}
	} else {
		service, err := embedded.Broker(ctx, s.Data)
		if err != nil {
			return err
		}
		s.closers, s.services["Kafka"] = append(s.closers, service.Close), service
		config.Brokers, config.User, config.Password, config.Dial = []string{"embedded:9092"}, embedded.User, service.Password, service.Dial
		config.SASL, config.Replication = strings.ToLower(embedded.Mechanism), 1
	}
	if s.cluster, err = topics.Connect(ctx, config); err == nil {
		s.closers = append(s.closers, s.cluster.Close)
	}
	return err
}

// withWorker runs produce, with work beside it unless that is nil. It stops both when either ends.
func withWorker(ctx context.Context, work, produce func(context.Context) error) error {
	if work == nil {
		return produce(ctx)
	}
	ctx, stop := context.WithCancel(ctx)
	worked := make(chan error, 1)
	go func() {
		defer stop()
		worked <- work(ctx)
	}()
	err := produce(ctx)
	stop()
	if workErr := <-worked; err != nil {
		return cmp.Or(workErr, err)
	}
	return nil
}

// checkName refuses a name that could not be typed or shown.
func checkName(what, name string) error {
	if strings.TrimSpace(name) == "" || len(name) > 250 || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%s needs a name of 1 to 250 bytes with no control characters, not %.40q", what, name)
	}
	return nil
}
