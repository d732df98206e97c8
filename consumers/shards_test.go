package consumers_test

import (
	"context"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"golang.org/x/sync/errgroup"

	"caravan/consumers"
	"caravan/internal/base/wait"
	"caravan/internal/corpus"
	"caravan/internal/testenv"
	testservices "caravan/internal/testenv/services"
	"caravan/topics"
)

// A producer takes an uncommitted ticket to be waiting for its counter, and so never sends it again.
func TestACounterThatIsAheadOfItsGroupGoesBack(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	broker, err := kfake.NewCluster(kfake.NumBrokers(1))
	testenv.Must(t, err)
	defer broker.Close()
	broker.ControlKey(int16(kmsg.OffsetCommit), func(request kmsg.Request) (kmsg.Response, error, bool) {
		return request.ResponseKind(), nil, true // The first commit is answered, and lost.
	})
	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	cluster, err := topics.Connect(ctx, topics.Config{Brokers: broker.ListenAddrs(), Prefix: "caravan", Partitions: 1, Replication: 1, SessionTimeout: 10 * time.Second})
	testenv.Must(t, err)
	defer cluster.Close()
	_, err = cluster.Ensure(ctx, cluster.Shards())
	testenv.Must(t, err)
	producer, err := cluster.Producer()
	testenv.Must(t, err)
	defer producer.Close()
	testenv.Must(t, producer.ProduceSync(ctx, &kgo.Record{Topic: cluster.Shards().Name, Value: []byte("junk")}).FirstErr())

	store := testservices.Open(t, testservices.Database(t))
	var counter errgroup.Group
	counter.Go(func() error {
		return consumers.CountShards(ctx, store, cluster, consumers.Blocks{Threads: 1}, corpus.Places{})
	})
	backlog := int64(1)
	for backlog > 0 && err == nil {
		if err = wait.Sleep(ctx, 200*time.Millisecond); err == nil {
			backlog, err = cluster.Backlog(ctx, cluster.ShardCounters(), cluster.Shards())
		}
	}
	stop()
	testenv.Must(t, counter.Wait())
	if err != nil {
		t.Errorf("the ticket was never committed: %v", err)
	}
}
