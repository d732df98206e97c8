// Package services gives a test the real embedded ClickHouse and broker, for code that runs in its own process.
// They are children of the test binary, whose TestMain must call embedded.Main first.
package services

import (
	"testing"
	"time"

	"caravan/clickhouse"
	"caravan/internal/services/embedded"
	"caravan/internal/testenv"
	"caravan/topics"
)

// Hold keeps the ClickHouse of a data folder up for the rest of the test, and says how to reach it.
func Hold(t testing.TB, data string) clickhouse.Config {
	t.Helper()
	library, err := embedded.FetchEngine(t.Context(), testenv.Cache(t))
	testenv.Must(t, err)
	service, err := embedded.ClickHouse(t.Context(), data, library)
	testenv.Must(t, err)
	t.Cleanup(service.Close)
	return clickhouse.Config{
		Address: "embedded:0", Database: "caravan", User: embedded.User, Password: service.Password, Patience: 5 * time.Minute, Dial: service.Dial,
	}
}

// Store opens the store of a data folder for the rest of the test.
func Store(t testing.TB, data string) *clickhouse.Store {
	t.Helper()
	return Open(t, Hold(t, data))
}

// Cluster holds the broker of a data folder for the rest of the test.
func Cluster(t testing.TB, data string) *topics.Cluster {
	t.Helper()
	service, err := embedded.Broker(t.Context(), data)
	testenv.Must(t, err)
	t.Cleanup(service.Close)
	cluster, err := topics.Connect(t.Context(), topics.Config{
		Brokers: []string{"embedded:0"}, SASL: "plain", User: embedded.User, Password: service.Password, Dial: service.Dial,
		Prefix: "caravan", Partitions: 16, Replication: 1, SessionTimeout: 10 * time.Second,
	})
	testenv.Must(t, err)
	t.Cleanup(cluster.Close)
	return cluster
}
