package consumers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"caravan/clickhouse"
	"caravan/internal/matcher"
	"caravan/internal/spelling"
	"caravan/topics"
)

const (
	// A poll becomes one insert, and ClickHouse wants few large ones.
	pollBytes = 32 << 20
	pollWait  = 100 * time.Millisecond

	keptJobs     = 3 // Each automaton takes about 100 MB for CAMeL-2.
	trimInterval = time.Second
	batchGrace   = 2 * time.Second
)

// counter is one member of the counting group.
type counter struct {
	store   *clickhouse.Store
	cluster *topics.Cluster
	threads int
	jobs    []*loadedJob // The latest used is last.

	trimmed    time.Time
	mayNotTrim bool
}

type loadedJob struct {
	id       string
	counters []*matcher.Counter // One a thread.
	err      error              // Why its blocks cannot be counted.
}

// Count counts blocks, for any producer and on so many threads, until ctx ends.
func Count(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, threads int) error {
	c := &counter{store: store, cluster: cluster, threads: threads}
	wanted := func(context.Context) ([]topics.Topic, error) { return []topics.Topic{cluster.Blocks()}, nil }
	return runSessions(ctx, cluster, wanted, c.stay)
}

func (c *counter) stay(ctx context.Context, subscribe <-chan string) error {
	client, leave, err := join(ctx, c.cluster, c.cluster.Counters(), subscribe,
		kgo.FetchMaxBytes(pollBytes), kgo.FetchMaxPartitionBytes(pollBytes/8), kgo.FetchMinBytes(pollBytes/2),
		kgo.FetchMaxWait(pollWait), kgo.MaxConcurrentFetches(2))
	if err != nil {
		return err
	}
	defer leave()
	finishing, cancel := withGrace(ctx, batchGrace)
	defer cancel()

	done := map[int32]int64{}
	for ctx.Err() == nil {
		// A poll ends after a while even with nothing, so that the last records get trimmed.
		polling, stop := context.WithTimeout(ctx, trimInterval)
		fetches := client.PollFetches(polling)
		stop()
		if err := refusal(fetches); err != nil {
			return fmt.Errorf("Kafka refuses the counter: %w", err)
		}
		if records := fetches.Records(); len(records) > 0 {
			if err := c.process(finishing, records); finishing.Err() != nil {
				return nil
			} else if err != nil {
				return err
			}
			// A commit that fails only means that someone counts these blocks again.
			committing, stop := context.WithTimeout(finishing, 5*time.Second)
			if client.CommitRecords(committing, records...) == nil {
				for _, record := range records {
					done[record.Partition] = record.Offset + 1
				}
			}
			stop()
		}
		client.AllowRebalance()
		c.trim(finishing, done, ctx.Err() != nil)
	}
	return nil
}

// trim deletes the counted records. Retention alone would keep minutes of them, which is tens of gigabytes.
func (c *counter) trim(ctx context.Context, done map[int32]int64, now bool) {
	if len(done) == 0 || c.mayNotTrim || (!now && time.Since(c.trimmed) < trimInterval) {
		return
	}
	if err := c.cluster.Trim(ctx, c.cluster.Blocks(), done); topics.IsRefusal(err) {
		slog.Warn("may not delete counted blocks, so they stay until retention removes them", "cause", err)
		c.mayNotTrim = true
	}
	c.trimmed = time.Now()
	clear(done)
}

func (c *counter) process(ctx context.Context, records []*kgo.Record) error {
	type decoded struct {
		topics.Block
		record *kgo.Record
	}
	var rejections []clickhouse.Rejection
	byJob := map[string][]decoded{}
	for _, record := range records {
		if block, err := topics.DecodeBlock(record.Value); err != nil {
			rejections = append(rejections, reject(record, err))
		} else {
			byJob[block.Job] = append(byJob[block.Job], decoded{block, record})
		}
	}
	var rows []clickhouse.BlockCounts
	for id, blocks := range byJob {
		job, err := c.job(ctx, id)
		if err != nil {
			return err
		}
		if job.err != nil {
			for _, block := range blocks {
				rejections = append(rejections, reject(block.record, job.err))
			}
			continue
		}
		counted := make([]clickhouse.BlockCounts, len(blocks))
		var next atomic.Int64
		var threads sync.WaitGroup
		for _, counter := range job.counters {
			threads.Go(func() {
				for i := next.Add(1) - 1; i < int64(len(blocks)); i = next.Add(1) - 1 {
					counted[i] = countBlock(counter, blocks[i].Block)
				}
			})
		}
		threads.Wait()
		rows = append(rows, counted...)
	}
	return errors.Join(c.store.SaveBlocks(ctx, rows), c.store.SaveRejections(ctx, rejections))
}

func countBlock(counter *matcher.Counter, block topics.Block) clickhouse.BlockCounts {
	counts := counter.Count(block.Text, block.From, block.To)
	places := make([]uint32, len(counts.Spelling))
	for i, index := range counts.Spelling {
		places[i] = index + 1
	}
	return clickhouse.BlockCounts{
		BlockID: clickhouse.BlockID{Batch: block.Batch, Attempt: block.Attempt, Number: block.Number},
		Job:     block.Job, Words: counts.Words, InvalidBytes: counts.InvalidBytes, Spelling: places,
		Substring: slices.Clone(counts.Substring), Word: slices.Clone(counts.Word), Clitic: slices.Clone(counts.Clitic),
	}
}

// job returns the automaton of a job, building it if it is not among the last few.
func (c *counter) job(ctx context.Context, id string) (*loadedJob, error) {
	if i := slices.IndexFunc(c.jobs, func(j *loadedJob) bool { return j.id == id }); i >= 0 {
		job := c.jobs[i]
		c.jobs = append(slices.Delete(c.jobs, i, i+1), job)
		return job, nil
	}
	stored, err := c.store.Job(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case stored == nil:
		return &loadedJob{err: fmt.Errorf("the job %.40q is not in this store", id)}, nil
	case stored.RuleVersion != spelling.RuleVersion:
		return &loadedJob{err: fmt.Errorf("the job needs version %d of the counting rules, and this worker has %d", stored.RuleVersion, spelling.RuleVersion)}, nil
	}
	automaton, err := matcher.New(stored.Spellings, stored.Normalization == clickhouse.Folded)
	if err != nil {
		return nil, err
	}
	job := &loadedJob{id: id}
	for range c.threads {
		job.counters = append(job.counters, automaton.NewCounter())
	}
	c.jobs = append(slices.Delete(c.jobs, 0, max(0, len(c.jobs)-keptJobs+1)), job)
	return job, nil
}
