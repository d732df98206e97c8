package consumers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/internal/base/metrics"
	"caravan/topics"
)

const (
	// A poll has two blocks for each thread, within these bounds. The broker holds several copies of it.
	leastPollBytes, mostPollBytes = 4 << 20, 8 << 20
	pollWait                      = 100 * time.Millisecond

	// ClickHouse wants few large inserts, so polls are gathered for a while. Their text is not kept meanwhile.
	gatherWait = 150 * time.Millisecond
	gatherRows = 32

	trimInterval = 500 * time.Millisecond
)

// Blocks is a member of a group that counts or samples.
type Blocks struct {
	Threads int
	Drain   time.Duration   // How long the batch in hand may go on once it is told to stop.
	Coming  *clickhouse.Job // Optional: one to prepare for at once.
}

// blockReader is a member of a group that reads blocks.
type blockReader struct {
	Blocks
	cluster *topics.Cluster
	topic   topics.Topic
	group   string
	*jobs

	mayNotTrim bool
}

// worked is a poll that is ready to be stored.
type worked struct {
	rows       []clickhouse.BlockCounts
	rejections []clickhouse.Rejection
	last       []*kgo.Record // Of each partition, without its value.
	bytes      int
}

func (r *blockReader) run(ctx context.Context) error {
	wanted := func(context.Context) ([]topics.Topic, error) { return []topics.Topic{r.topic}, nil }
	return runSessions(ctx, r.cluster, wanted, r.stay)
}

// stay works on one poll while the one before is stored. A commit may so come after
// its partition has gone to another member, which then at worst does some blocks again.
func (r *blockReader) stay(ctx context.Context, subscribe <-chan string) error {
	pollBytes := int32(min(max(leastPollBytes, r.Threads*2<<20), mostPollBytes))
	client, leave, err := join(ctx, r.cluster, r.group, subscribe,
		kgo.FetchMaxBytes(pollBytes), kgo.FetchMaxPartitionBytes(pollBytes/4), kgo.FetchMinBytes(pollBytes/2),
		kgo.FetchMaxWait(pollWait), kgo.MaxConcurrentFetches(2))
	if err != nil {
		return err
	}
	defer leave()
	finishing, cancel := withGrace(ctx, r.Drain)
	defer cancel()

	ready := make(chan worked)
	stages, working := errgroup.WithContext(finishing)
	stages.Go(func() error { return r.storeAll(working, client, ready) })
	stages.Go(func() error {
		defer close(ready)
		polling, stop := context.WithCancel(ctx)
		defer stop()
		defer context.AfterFunc(working, stop)()
		for polling.Err() == nil {
			fetches := client.PollFetches(polling)
			client.AllowRebalance()
			if err := refusal(fetches); err != nil {
				return fmt.Errorf("Kafka refuses the worker: %w", err)
			}
			result, err := r.work(working, fetches)
			if err != nil {
				return err
			}
			select {
			case ready <- result:
			case <-working.Done():
			}
		}
		return nil
	})
	if err := stages.Wait(); finishing.Err() == nil {
		return err
	}
	return nil
}

func (r *blockReader) storeAll(ctx context.Context, client *kgo.Client, ready <-chan worked) error {
	committed := map[int32]int64{}
	defer r.trim(ctx, committed)
	for ticks := time.Tick(trimInterval); ; {
		select {
		case <-ticks:
			r.trim(ctx, committed)
		case result, more := <-ready:
			if !more {
				return nil
			}
			result.gather(ready)
			if err := errors.Join(r.store.Blocks.Save(ctx, result.rows), r.store.Rejections.Save(ctx, result.rejections)); err != nil {
				return err
			}
			// A commit that fails only means that someone does these blocks again.
			committing, stop := context.WithTimeout(ctx, 5*time.Second)
			if len(result.last) > 0 && client.CommitRecords(committing, result.last...) == nil {
				for _, record := range result.last {
					committed[record.Partition] = record.Offset + 1
				}
			}
			stop()
		}
	}
}

// gather adds the polls that soon follow one with full blocks in it.
func (w *worked) gather(ready <-chan worked) {
	for enough := time.After(gatherWait); w.bytes >= topics.MaxBlockText && len(w.rows) < gatherRows; {
		select {
		case <-enough:
			return
		case next, more := <-ready:
			if !more {
				return
			}
			w.rows, w.rejections, w.last = append(w.rows, next.rows...), append(w.rejections, next.rejections...), append(w.last, next.last...)
		}
	}
}

// trim deletes the records that are done. Retention alone would keep minutes of them, which is tens of gigabytes.
func (r *blockReader) trim(ctx context.Context, committed map[int32]int64) {
	if len(committed) == 0 || r.mayNotTrim {
		return
	}
	if err := r.cluster.Trim(ctx, r.topic, committed); topics.IsRefusal(err) {
		slog.Warn("may not delete finished blocks, so they stay until retention removes them", "cause", err)
		r.mayNotTrim = true
	}
	clear(committed)
}

func (r *blockReader) work(ctx context.Context, fetches kgo.Fetches) (result worked, err error) {
	blocks, records := map[string][]topics.Block{}, map[string][]*kgo.Record{} // By job.
	for record := range fetches.RecordsAll() {
		block, err := topics.DecodeBlock(record.Value)
		if err == nil {
			blocks[block.Job], records[block.Job] = append(blocks[block.Job], block), append(records[block.Job], record)
			continue
		}
		if err := outdated(r.cluster, record, err); err != nil {
			return result, err
		}
		result.rejections = append(result.rejections, reject(record, err))
	}
	fetches.EachPartition(func(p kgo.FetchTopicPartition) {
		if n := len(p.Records); n > 0 {
			last := p.Records[n-1]
			result.last = append(result.last, &kgo.Record{Topic: last.Topic, Partition: last.Partition, Offset: last.Offset, LeaderEpoch: last.LeaderEpoch})
		}
	})
	for id := range blocks {
		job, err := r.get(ctx, id)
		if cause, ok := errors.AsType[unusable](err); ok {
			for _, record := range records[id] {
				result.rejections = append(result.rejections, reject(record, cause))
			}
			continue
		} else if err != nil {
			return result, err
		}
		started := time.Now()
		rows, err := r.tally(job, blocks[id])
		if err != nil {
			return result, err
		}
		metrics.BatchSeconds.Observe(time.Since(started).Seconds())
		for _, block := range blocks[id] {
			result.bytes += len(block.Text)
			metrics.Blocks.Inc()
			metrics.Bytes.Add(float64(block.To - block.From))
		}
		result.rows = append(result.rows, rows...)
	}
	return result, nil
}

// inParallel calls do for each of n items.
func inParallel(threads, n int, do func(item int)) {
	var next atomic.Int64
	var running sync.WaitGroup
	for range threads {
		running.Go(func() {
			for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
				do(i)
			}
		})
	}
	running.Wait()
}
