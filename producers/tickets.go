package producers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"caravan/clickhouse"
	"caravan/internal/corpus"
	"caravan/topics"
)

const (
	queueBytes   = 8 << 20 // The total size of the shards that may wait for one thread of a counter. One larger shard fills the queue.
	leastSilence = 3 * time.Second
	maxTakeovers = 10
	joiningTime  = 10 * time.Second // How long a shard that every counter has refused waits for a new counter to join.
)

// tickets sends the names of shards to counters, and follows their reports. It keeps each counter's queue short,
// so that a shard goes to a counter that is about to be free, and does not wait behind a slow one.
type tickets struct {
	*run
	added   chan *attempt
	waiting []*ticket
	out     map[uint64]*ticket

	client  *kgo.Client
	topicID string
	checked time.Time // When Kafka last said who has which tickets.
	staffed time.Time // When the group last had a member.
}

type ticket struct {
	*attempt
	id    uint64
	shown int64

	record    *kgo.Record // As it was last sent; nil if its topic is gone.
	sentTo    string      // The member that then had its partition.
	heard     clickhouse.Reported
	silence   time.Duration // Since it was taken, or last reported on.
	takeovers int
	refusers  []string // Members.
	refusedAt time.Time
}

func openTickets(ctx context.Context, r *run) (*tickets, error) {
	t := &tickets{run: r, added: make(chan *attempt, len(r.Sources)), out: map[uint64]*ticket{}, staffed: time.Now()}
	return t, t.connect(ctx)
}

func (t *tickets) connect(ctx context.Context) error {
	topic := t.cluster.Shards()
	id, err := t.cluster.Ensure(ctx, topic)
	if err != nil || id == t.topicID {
		return err
	}
	client, err := t.cluster.Producer(kgo.DefaultProduceTopic(topic.Name), kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.ProducerLinger(0))
	if err != nil {
		return err
	}
	t.close()
	t.client, t.topicID = client, id
	for _, each := range t.out {
		each.record = nil
	}
	return nil
}

func (t *tickets) close() {
	if t.client != nil {
		t.client.Close()
	}
}

// reconcile ends the attempts that counters have finished, and sends what they have room for.
func (t *tickets) reconcile(ctx context.Context) error {
	for range len(t.added) {
		t.waiting = append(t.waiting, &ticket{attempt: <-t.added, id: rand.Uint64()})
	}
	refused, err := t.listen(ctx)
	if err != nil {
		return err
	}
	isCheckDue := len(t.out) > 0 && time.Since(t.checked) >= checkInterval
	if len(t.waiting)+len(refused) == 0 && !isCheckDue {
		return nil
	}
	return t.dispatch(ctx, refused)
}

// listen reads the counters' reports, and returns the tickets that a counter has just refused.
// A refused ticket that is not sent again gets no more reports, and so times out like any other.
func (t *tickets) listen(ctx context.Context) (refused []*ticket, err error) {
	for some := range slices.Chunk(slices.Collect(maps.Keys(t.out)), 5000) {
		reports, err := t.store.Tickets.Progress(ctx, some)
		if err != nil {
			return nil, err
		}
		for _, report := range reports {
			each := t.out[report.Ticket]
			if report.Reports > each.heard.Reports {
				each.silence = 0
			}
			if report.Position > each.shown {
				t.meter.Done.Add(report.Position - each.shown)
				each.shown = report.Position
			}
			switch {
			case report.State == clickhouse.ReadingDone:
				t.accept(each, report.Reading)
			case report.State == clickhouse.ReadingFailed:
				each.fail(errors.New(report.Error))
				t.end(each)
			case report.Refusals > each.heard.Refusals:
				refused = append(refused, each)
			}
			each.heard = report
		}
	}
	return refused, nil
}

func (t *tickets) accept(each *ticket, done clickhouse.Reading) {
	each.contentHash, each.fingerprint = done.ContentHash, cmp.Or(each.source.Version(), done.Fingerprint)
	each.size = corpus.Size{Documents: done.Documents, Lines: done.Lines, Bytes: done.Bytes, BadLines: done.BadLines}
	for i := range each.parts {
		each.parts[i].id, each.parts[i].blocks = done.Attempt, done.Blocks
		t.batches.grow(int(done.Blocks) * topics.MaxBlockText)
	}
	t.end(each)
}

func (t *tickets) end(each *ticket) {
	delete(t.out, each.id)
	t.meter.finish(each.source, each.shown)
	t.ended <- each.attempt
}

// lane is a member's partitions, or one that has no owner.
type lane struct {
	owner      string
	partitions []int32
	queued     int64 // Bytes of shards.
	running    int64
}

func (each *ticket) weight() int64 {
	return min(max(cmp.Or(each.source.Size, queueBytes), minimumWeight), queueBytes)
}

func (t *tickets) dispatch(ctx context.Context, refused []*ticket) error {
	if err := t.connect(ctx); err != nil {
		return topics.Outage(err)
	}
	queues, err := t.cluster.Queues(ctx, t.cluster.ShardCounters(), t.cluster.Shards())
	owners, ownersErr := t.cluster.Owners(ctx, t.cluster.ShardCounters())
	if err = cmp.Or(err, ownersErr); err != nil {
		return topics.Outage(err)
	}
	// Time in which a service was away is not held against the counters.
	passed := min(time.Since(t.checked), 2*checkInterval)
	t.checked = time.Now()
	if len(owners) > 0 {
		t.staffed = time.Now()
	} else if time.Since(t.staffed) > t.ResendAfter {
		slog.Warn("no counter is reading shards; `caravan worker count` does so only if its count.allow lists where it may")
		t.staffed = time.Now()
	}
	lanes, laneOf := map[string]*lane{}, map[int32]*lane{}
	for partition := range queues {
		name := cmp.Or(owners[partition], fmt.Sprint(partition))
		if lanes[name] == nil {
			lanes[name] = &lane{owner: owners[partition]}
		}
		lanes[name].partitions, laneOf[partition] = append(lanes[name].partitions, partition), lanes[name]
	}
	for _, each := range refused {
		// If the partition has changed hands meanwhile, it is not known who refused.
		if each.record != nil && each.sentTo != "" && owners[each.record.Partition] == each.sentTo {
			each.refusers, each.refusedAt = append(each.refusers, each.sentTo), time.Now()
		}
		t.takeBack(each)
	}
	for _, each := range t.out {
		if r := each.record; r != nil && r.Offset >= queues[r.Partition].Next && r.Offset < queues[r.Partition].End {
			laneOf[r.Partition].queued += each.weight()
			continue
		} else if r != nil && laneOf[r.Partition] != nil {
			laneOf[r.Partition].running++
		}
		t.await(each, passed)
	}
	return t.fill(ctx, slices.Collect(maps.Values(lanes)))
}

// await gives up on the counter that has a ticket, if it has been silent for too long.
func (t *tickets) await(each *ticket, passed time.Duration) {
	if each.silence += passed; each.silence <= max(t.ResendAfter, leastSilence) {
		return
	}
	if each.takeovers++; each.takeovers > maxTakeovers {
		each.fail(fmt.Errorf("%d counters in turn fell silent while they had it", each.takeovers))
		t.end(each)
		return
	}
	slog.Warn("a shard's counter has fallen silent, so another will read it", "source", each.source.Name)
	t.takeBack(each)
}

func (t *tickets) takeBack(each *ticket) {
	delete(t.out, each.id)
	each.silence, each.record, t.waiting = 0, nil, slices.Insert(t.waiting, 0, each)
}

// fill hands the waiting tickets to the lanes in turn. A lane whose counter is reading more shards at once has more threads, so it gets a longer queue.
func (t *tickets) fill(ctx context.Context, lanes []*lane) error {
	for _, each := range t.waiting {
		if len(each.refusers) > 0 && time.Since(each.refusedAt) > joiningTime && !slices.ContainsFunc(lanes, each.suits) {
			return fmt.Errorf("%s: %w", each.source.Name, corpus.ErrNotAllowed)
		}
	}
	var records []*kgo.Record
	for before := -1; len(records) > before; {
		before = len(records)
		for _, l := range lanes {
			if l.queued >= queueBytes*(1+l.running/2) {
				continue
			}
			i := slices.IndexFunc(t.waiting, func(each *ticket) bool { return each.suits(l) })
			if i < 0 {
				continue
			}
			each := t.waiting[i]
			value, err := t.encode(each)
			if err != nil {
				return err
			}
			each.record, l.queued = &kgo.Record{Value: value, Partition: l.partitions[rand.IntN(len(l.partitions))]}, l.queued+each.weight()
			each.sentTo = l.owner
			t.waiting, t.out[each.id], records = slices.Delete(t.waiting, i, i+1), each, append(records, each.record)
		}
	}
	results := t.client.ProduceSync(ctx, records...)
	for _, result := range results {
		if result.Err != nil {
			result.Record.Offset = -1 // So it is taken for one whose counter is silent.
		}
	}
	return topics.Outage(results.FirstErr())
}

func (each *ticket) suits(l *lane) bool { return !slices.Contains(each.refusers, l.owner) }

func (t *tickets) encode(each *ticket) ([]byte, error) {
	if each.batch == 0 {
		each.batch = t.batches.join()
	}
	shard := topics.Shard{Ticket: each.id, Batch: each.batch, Source: each.source.Name, SkipBadLines: t.Options.SkipBadLines}
	for _, p := range each.parts {
		shard.Jobs = append(shard.Jobs, p.Job.ID)
	}
	return shard.Append(nil)
}
