package e2e

import (
	"context"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"caravan/internal/testenv"
)

func (k *kafka) createTopic(name string, partitions int32) {
	k.until("the topic is created", func() bool {
		return nil == k.admin(func(ctx context.Context, admin *kadm.Client) error {
			_, err := admin.CreateTopic(ctx, partitions, 1, nil, name)
			return err
		})
	})
}

// writer writes to partition 0 of the topic docs.
func (k *kafka) writer(options ...kgo.Opt) (client *kgo.Client, write func(values ...[]byte)) {
	client, err := kgo.NewClient(append(options, kgo.SeedBrokers(k.address), kgo.DefaultProduceTopic("docs"), kgo.RecordPartitioner(kgo.ManualPartitioner()))...)
	testenv.Must(k, err)
	k.Cleanup(client.Close)
	return client, func(values ...[]byte) {
		for _, value := range values {
			testenv.Must(k, client.ProduceSync(k.Context(), &kgo.Record{Key: []byte("k"), Value: value}).FirstErr())
		}
	}
}

// parisTimes returns a record that has Paris so many times.
func parisTimes(n int) []byte { return fmt.Appendf(nil, `{"text": %q}`, strings.Repeat("Paris ", n)) }

func TestEachRecordOfATopicCountsOnce(t *testing.T) {
	s := loaded(t)
	k := s.startKafka()
	count := countEnglish("kafka:docs")
	counts := func(n string, said ...string) {
		t.Helper()
		p := s.start(count...)
		s.has("the output", p.succeeds()+p.errOut.String(), said...)
		s.expect(paris+" AND normalization = 'none'", n)
	}
	s.fails("Kafka has no such topic", count...)
	k.createTopic("docs", 3)
	s.fails("holds no document", count...)

	t.Log("equal records both count; a tombstone and a bad record do not")
	_, write := k.writer()
	write(parisTimes(1), parisTimes(1), nil, []byte("Paris"), []byte("{\n  \"text\": \"Paris\\nRome\"\r\n}"))
	s.fails("partition 0, offset 3: not JSON Lines", count...)
	count = append(count, "--skip-bad-lines")
	counts("3", "3 documents", "1 bad line", "partition 0, offset 3: not JSON Lines")
	s.expect("SELECT topic, partition, offset FROM rejected_records", "docs | 0 | 3")
	before := s.writes()
	if counts("3", "0 shards counted, 1 unchanged"); s.writes() != before {
		t.Error("a repeat wrote to the store")
	}

	t.Log("an aborted transaction never counts, and an open one holds back all that follows it")
	aborted, writeAborted := k.writer(kgo.TransactionalID("a"))
	open, writeOpen := k.writer(kgo.TransactionalID("b"))
	testenv.Must(t, aborted.BeginTransaction())
	testenv.Must(t, open.BeginTransaction())
	writeAborted(parisTimes(1000))
	writeOpen(parisTimes(10))
	testenv.Must(t, aborted.EndTransaction(t.Context(), kgo.TryAbort))
	write(parisTimes(100))
	counts("3")
	testenv.Must(t, open.EndTransaction(t.Context(), kgo.TryCommit))
	s.until("the commit shows", func() bool { s.run(count...); return s.sql(paris) != "3" })
	counts("113")

	t.Log("a normalization that comes later catches up, and both then go on")
	count = append(count, "--normalization", "none,fold")
	write([]byte(`{"text": "PARIS Paris"}`))
	counts("114")
	s.expect(paris+" AND normalization = 'fold'", "115")
	s.expect("SELECT documents FROM shard_counts", "6", "6")

	t.Log("records that go before they are read")
	write(parisTimes(1000), parisTimes(1000), parisTimes(1))
	testenv.Must(t, k.admin(func(ctx context.Context, admin *kadm.Client) error {
		ends, err := admin.ListEndOffsets(ctx, "docs")
		testenv.Must(t, err)
		var offsets kadm.Offsets
		offsets.AddOffset("docs", 0, ends["docs"][0].Offset-1, -1)
		_, err = admin.DeleteRecords(ctx, offsets)
		return err
	}))
	counts("115", "2 records lost to retention")
	s.expect("SELECT DISTINCT lost_records, complete FROM corpora", "2 | 1")

	t.Log("a follower outlives its topic, and a kill")
	follower := s.start(append(count, "--follow")...)
	write(parisTimes(5))
	const now = paris + " AND normalization = 'none'"
	s.until("it is counted", func() bool { return s.value(now) == "120" })
	testenv.Must(t, k.admin(func(ctx context.Context, admin *kadm.Client) error {
		_, err := admin.DeleteTopic(ctx, "docs")
		return err
	}))
	k.createTopic("docs", 2)
	s.kcat(k.address, "docs", strings.Repeat(string(parisTimes(1))+"\n", 30))
	s.until("the new topic is counted", func() bool { return s.value(now) == "150" || !follower.running() })
	follower.signal(syscall.SIGKILL)
	s.has("the log", follower.errOut.String(), "deleted and created again")
	s.kcat(k.address, "docs", string(parisTimes(2)))
	follower = s.start(append(count, "--follow")...)
	s.until("the next follower has counted", func() bool { return s.value(now) == "152" || !follower.running() })
	if status := follower.signal(syscall.SIGINT); status != 0 || !strings.Contains(follower.out.String(), "followed for") {
		t.Errorf("it exited with %d:\n%s", status, &follower.errOut)
	}
	s.run("corpus", "drop", "c", "--source", "kafka:docs")
	counts("32")

	t.Log("a log that has become shorter than its count")
	s.sql(`INSERT INTO source_events SELECT * REPLACE (now64(9) AS at, replaceOne(fingerprint, '[', '[9') AS fingerprint) FROM source_events FINAL WHERE event = 'counted'`)
	s.fails("truncated or replaced", count...)
}
