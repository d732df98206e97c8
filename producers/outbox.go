package producers

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/semaphore"

	"caravan/clickhouse"
	"caravan/topics"
)

const (
	recordBytes   = 1 << 20
	minimumWeight = 128 << 10 // A smaller block takes this much of the window too, which bounds the number of blocks in one query.
	longestResend = 5 * time.Minute
	checkInterval = time.Second // Between looks at the topic while nothing is being stored.
)

// recordBuffers holds the memory of full-size records.
var recordBuffers = sync.Pool{New: func() any { return new([recordBytes]byte) }}

// outbox keeps each block until its counts are in ClickHouse, and sends it again
// if they are slow to come. Its fixed size makes readers wait for the counters,
// which keeps the broker's log small.
type outbox struct {
	store       *clickhouse.Store
	cluster     *topics.Cluster
	topic       topics.Topic
	room        *semaphore.Weighted
	resendAfter time.Duration
	patience    time.Duration

	mu      sync.Mutex
	client  *kgo.Client
	pending map[clickhouse.BlockID]*parcel

	// Only reconcile uses these.
	topicID     string
	latency     time.Duration // From sending a block to seeing it stored, smoothed.
	checked     time.Time     // When the topic was last known to be working.
	told, asked time.Time     // When a counter in this process last announced a block, and when ClickHouse was last asked.
	helped      bool          // The last time that ClickHouse was asked, it had a block that had not been announced.
}

// Flow is how a producer paces its blocks.
type Flow struct {
	Readers     int           // Shards read at once.
	WindowBytes int64         // Text sent but not yet stored.
	ResendAfter time.Duration // The least wait before a block is sent again.
	Patience    time.Duration // How long to keep trying while Kafka is away.
}

func openOutbox(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, topic topics.Topic, flow Flow) (*outbox, error) {
	o := &outbox{
		store: store, cluster: cluster, topic: topic, room: semaphore.NewWeighted(flow.WindowBytes),
		resendAfter: flow.ResendAfter, patience: flow.Patience, pending: map[clickhouse.BlockID]*parcel{},
	}
	_, err := o.connect(ctx)
	return o, err
}

// parcel is a block in the outbox.
type parcel struct {
	attempt *attempt
	value   []byte
	sent    time.Time
	resends int
	failing time.Time             // Since when the broker has refused every send.
	failure atomic.Pointer[error] // Why the broker refused the latest send.
	holders atomic.Int32          // The outbox, and each send that the client has not finished with.
}

func (p *parcel) weight() int64 { return int64(max(cap(p.value), minimumWeight)) }

func (p *parcel) release() {
	if p.holders.Add(-1) == 0 && cap(p.value) == recordBytes {
		recordBuffers.Put((*[recordBytes]byte)(p.value[:recordBytes]))
	}
}

// connect makes sure of the topic, and reports whether it is a new one, which has none of our records.
func (o *outbox) connect(ctx context.Context) (fresh bool, err error) {
	id, err := o.cluster.Ensure(ctx, o.topic)
	if err != nil {
		return false, err
	}
	o.checked = time.Now()
	if id == o.topicID {
		return false, nil
	}
	client, err := o.cluster.Producer(
		kgo.DefaultProduceTopic(o.topic.Name),
		kgo.RecordPartitioner(kgo.RoundRobinPartitioner()), // So that one huge file keeps every counter busy.
		kgo.ProducerLinger(0),
		kgo.BrokerMaxWriteBytes(2*recordBytes),
		kgo.MaxBufferedRecords(1<<30), // The window is the limit; a send must never block.
	)
	if err != nil {
		return false, err
	}
	o.close()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.client, o.topicID = client, id
	return true, nil
}

func (o *outbox) close() {
	if o.client != nil {
		o.client.Close()
	}
}

// send waits for room and sends a block.
func (o *outbox) send(ctx context.Context, a *attempt, block topics.Block) (err error) {
	p := &parcel{attempt: a}
	if len(block.Text) > recordBytes/2 {
		p.value = recordBuffers.Get().(*[recordBytes]byte)[:0]
	}
	if p.value, err = block.Append(p.value); err != nil {
		return err
	}
	if err := o.room.Acquire(ctx, p.weight()); err != nil {
		return err
	}
	a.unstored.Add(1)
	p.holders.Add(1)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.pending[clickhouse.BlockID{Batch: block.Batch, Attempt: block.Attempt, Number: block.Number}] = p
	o.produce(p)
	return nil
}

func (o *outbox) produce(p *parcel) {
	p.sent = time.Now()
	p.failure.Store(nil)
	p.holders.Add(1)
	o.client.Produce(context.Background(), &kgo.Record{Value: p.value}, func(_ *kgo.Record, err error) {
		if err != nil {
			p.failure.Store(&err)
			return // Its memory is not reused: a request that was given up on may still be reading it.
		}
		p.release()
	})
}

// reconcile releases the blocks whose counts are stored, and sends again those that are overdue.
// known lists blocks that this command's own counters have just stored. As long as no other counter is helping,
// that list is enough, and ClickHouse is queried only now and then, which leaves its time to the counters.
func (o *outbox) reconcile(ctx context.Context, known []clickhouse.BlockID) error {
	if o.confirm(known) > 0 {
		o.told, o.checked = time.Now(), time.Now()
	}
	if !o.helped && time.Since(o.told) < checkInterval && time.Since(o.asked) < checkInterval {
		return nil
	}
	o.asked = time.Now()
	o.mu.Lock()
	waiting := slices.Collect(maps.Keys(o.pending))
	o.mu.Unlock()
	var stored []clickhouse.BlockID
	for some := range slices.Chunk(waiting, 2000) {
		found, err := o.store.Blocks.Stored(ctx, some)
		if err != nil {
			return err
		}
		stored = append(stored, found...)
	}
	o.helped = o.confirm(stored) > 0
	if len(waiting) == 0 || len(stored) > 0 {
		o.checked = time.Now()
	}

	var fresh bool
	if time.Since(o.checked) > checkInterval {
		var err error
		if fresh, err = o.connect(ctx); err != nil {
			return topics.Outage(err)
		}
	}
	return o.resend(fresh)
}

// confirm returns how many of them were still waited for.
func (o *outbox) confirm(stored []clickhouse.BlockID) int {
	o.mu.Lock()
	defer o.mu.Unlock()
	before := len(o.pending)
	for _, id := range stored {
		p := o.pending[id]
		if p == nil { // Stored twice.
			continue
		}
		if p.resends == 0 {
			o.latency += (time.Since(p.sent) - o.latency) / 16
		}
		delete(o.pending, id)
		p.attempt.unstored.Add(-1)
		o.room.Release(p.weight())
		p.release()
	}
	return before - len(o.pending)
}

// resend waits longer when counters are slow, and twice as long each time, so as not to add to their load.
func (o *outbox) resend(all bool) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	overdue := 0
	for _, p := range o.pending {
		failure := p.failure.Load()
		if failure != nil {
			if p.failing.IsZero() {
				p.failing = time.Now()
			}
			if topics.IsRefusal(*failure) || time.Since(p.failing) > o.patience {
				return fmt.Errorf("Kafka refuses our blocks: %w", *failure)
			}
		}
		switch waited := time.Since(p.sent); {
		case all || (failure != nil && waited > checkInterval):
			p.resends = 0 // The counters were not at fault.
		case failure == nil && waited > o.resendDelay(p.resends):
			p.resends, p.failing = p.resends+1, time.Time{}
			overdue++
		default:
			continue
		}
		o.produce(p)
	}
	if overdue > 0 {
		slog.Warn("sending blocks again that no counter has stored; is one running?", "blocks", overdue)
	}
	return nil
}

func (o *outbox) resendDelay(resends int) time.Duration {
	return max(o.resendAfter, min(min(max(o.resendAfter, 3*o.latency), longestResend)<<min(resends, 16), longestResend))
}
