package consumers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/internal/base/metrics"
	"caravan/internal/corpus"
	"caravan/internal/cutting"
	"caravan/internal/evidence"
	"caravan/topics"
)

// rowBytes is the most text in a block row, whose counts have 32 bits.
const rowBytes = 1 << 30

// longestPoll is how long an idle member waits for a ticket before it checks that it has missed none.
const longestPoll = 5 * time.Second

// shardReader is a member of the group that reads whole shards.
//
// It takes a record only when it has a thread for it, and commits it at once. From then on the shard is no concern of the
// group's, so neither its length nor a rebalance matters. If the reports on it stop, its producer sends it again.
type shardReader struct {
	cluster *topics.Cluster
	places  corpus.Places
	*jobs
	reports *reports
	idle    chan struct{} // Has an element for each thread that is.
	shards  atomic.Int32  // How many are being read.
}

// CountShards reads and counts the shards that are in its places, for any producer, until ctx ends.
func CountShards(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, member Blocks, places corpus.Places) error {
	r := &shardReader{cluster: cluster, places: places, jobs: newJobs(store, member), reports: newReports(store, member.Threads), idle: make(chan struct{}, member.Threads)}
	for range member.Threads {
		r.idle <- struct{}{}
	}
	finishing, cancel := withGrace(ctx, member.Drain)
	defer cancel()
	all, working := errgroup.WithContext(finishing)
	polling, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(working, stop)()

	var reading sync.WaitGroup
	all.Go(func() error { return r.reports.save(working) })
	all.Go(func() error {
		wanted := func(context.Context) ([]topics.Topic, error) { return []topics.Topic{cluster.Shards()}, nil }
		err := runSessions(polling, cluster, wanted, func(ctx context.Context, subscribe <-chan string) error {
			return r.stay(ctx, subscribe, func(shard topics.Shard) {
				reading.Add(1)
				all.Go(func() error {
					defer reading.Done()
					defer func() { r.idle <- struct{}{} }()
					return r.work(working, shard)
				})
			})
		})
		if err == nil {
			reading.Wait()
			r.reports.end()
		}
		return err
	})
	if err := all.Wait(); finishing.Err() == nil {
		return err
	}
	return nil
}

// stay gives start each shard, and with it an idle thread.
//
// It leaves the group, to join again, if its partitions have uncommitted tickets that polling does not deliver. Its client is then
// ahead of the group's offsets, as after a lost commit or a replaced topic, and producers would wait for those tickets for ever.
func (r *shardReader) stay(ctx context.Context, subscribe <-chan string, start func(topics.Shard)) error {
	client, leave, err := join(ctx, r.cluster, r.cluster.ShardCounters(), subscribe, kgo.FetchMaxWait(500*time.Millisecond))
	if err != nil {
		return err
	}
	defer leave()
	expectsTicket := false
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-r.idle:
		}
		shard, err := r.take(ctx, client)
		if shard != nil {
			expectsTicket = false
			start(*shard)
			continue
		}
		r.idle <- struct{}{}
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, errNoTicket) && expectsTicket:
			return nil
		case errors.Is(err, errNoTicket):
			expectsTicket = r.hasUncommitted(ctx, client)
		case err != nil:
			return err
		default:
			expectsTicket = false
		}
	}
}

// hasUncommitted reports whether any of this member's partitions has such tickets. While Kafka is away, none is known to.
func (r *shardReader) hasUncommitted(ctx context.Context, client *kgo.Client) bool {
	queues, err := r.cluster.Queues(ctx, r.cluster.ShardCounters(), r.cluster.Shards())
	owners, ownersErr := r.cluster.Owners(ctx, r.cluster.ShardCounters())
	if err != nil || ownersErr != nil {
		return false
	}
	member, _ := client.GroupMetadata()
	for partition, owner := range owners {
		if owner == member && queues[partition].Next < queues[partition].End {
			return true
		}
	}
	return false
}

var errNoTicket = errors.New("no ticket came")

// take returns the next shard, or nil if the poll had none to read. After longestPoll it returns errNoTicket.
func (r *shardReader) take(ctx context.Context, client *kgo.Client) (*topics.Shard, error) {
	polling, stopPolling := context.WithTimeout(ctx, longestPoll)
	defer stopPolling()
	fetches := client.PollRecords(polling, 1)
	defer client.AllowRebalance()
	if fetches.NumRecords() == 0 && polling.Err() != nil {
		return nil, errNoTicket
	}
	if err := refusal(fetches); err != nil {
		return nil, fmt.Errorf("Kafka refuses the worker: %w", err)
	}
	if fetches.NumRecords() == 0 {
		return nil, nil
	}
	record := fetches.Records()[0]
	shard, cause := topics.DecodeShard(record.Value)
	if cause != nil {
		if err := outdated(r.cluster, record, cause); err != nil {
			return nil, err
		}
		if err := r.store.Rejections.Save(ctx, []clickhouse.Rejection{reject(record, cause)}); err != nil {
			return nil, err
		}
	}
	committing, stop := context.WithTimeout(ctx, 5*time.Second)
	defer stop()
	_ = client.CommitRecords(committing, record) // If it fails, someone may read the shard again.
	if cause != nil {
		return nil, nil
	}
	return &shard, nil
}

// work returns an error only if the store has failed.
func (r *shardReader) work(ctx context.Context, shard topics.Shard) error {
	earlier, err := r.store.Tickets.Progress(ctx, []uint64{shard.Ticket})
	if err != nil || (len(earlier) > 0 && earlier[0].State == clickhouse.ReadingDone) {
		return err
	}
	report := clickhouse.Reading{Ticket: shard.Ticket, Attempt: rand.Uint64(), State: clickhouse.ReadingOn}
	r.reports.put(report)
	jobs := make([]*job, len(shard.Jobs))
	for i := 0; i < len(jobs) && err == nil; i++ {
		jobs[i], err = r.get(ctx, shard.Jobs[i])
	}
	if _, lasting := errors.AsType[unusable](err); err != nil && !lasting {
		return err
	} else if err == nil {
		err = r.count(ctx, shard, jobs, &report)
	}
	switch {
	case ctx.Err() != nil:
		return nil // That is no fault of the shard's.
	case errors.Is(err, corpus.ErrNotAllowed):
		report.State, report.Error = clickhouse.ReadingRefused, err.Error()
	case err != nil:
		report.State, report.Error = clickhouse.ReadingFailed, err.Error()
	default:
		report.State = clickhouse.ReadingDone
	}
	r.reports.put(report)
	return nil
}

// count makes the blocks that a producer would, and gathers them into few rows.
func (r *shardReader) count(ctx context.Context, shard topics.Shard, jobs []*job, report *clickhouse.Reading) error {
	source, err := r.places.Find(ctx, shard.Source)
	if err != nil {
		return err
	}
	options := corpus.ParseOptions(jobs[0].Options)
	options.SkipBadLines, options.URLField, options.First = shard.SkipBadLines, jobs[0].Search.URLField, jobs[0].Search.First
	reader, err := corpus.Open(ctx, source, options)
	if err != nil {
		return err
	}
	defer reader.Close()
	cutter, origin := &cutting.Cutter{Size: topics.MaxBlockText}, (*corpus.Origin)(nil)
	talliers := make([]*evidence.Tallier, len(jobs)) // Unless it ends well, they hold part of it, and are not used again.
	for i, j := range jobs {
		if talliers[i], cutter.Fold = j.Tallier(), cmp.Or(cutter.Fold, j.Fold); j.Documents {
			origin = &reader.Last
		}
	}
	inRow, isPiece := 0, false
	endRow := func() error {
		rows := make([]clickhouse.BlockCounts, len(talliers))
		for i, tallier := range talliers {
			if rows[i], err = tallier.Take(clickhouse.BlockID{Batch: shard.Batch, Attempt: report.Attempt, Number: report.Blocks}); err != nil {
				return err
			}
		}
		report.Blocks, inRow = report.Blocks+1, 0
		return r.reports.add(ctx, rows)
	}
	add := func(b topics.Block) {
		for _, tallier := range talliers {
			tallier.Add(b)
		}
	}
	r.shards.Add(1)
	defer r.shards.Add(-1)
	// While there are two threads for each shard, a block is matched on the second as the next is read.
	var matching sync.WaitGroup
	var spare topics.Block
	err = cutter.Cut(reader.Append, origin, func(b topics.Block) error {
		matching.Wait()
		if inRow > 0 && (inRow >= rowBytes || isPiece || b.Piece > 0 || talliers[0].IsFull()) {
			if err := endRow(); err != nil {
				return err
			}
		}
		b.Attempt, inRow, isPiece = report.Attempt, inRow+len(b.Text), b.Piece > 0
		if 2*int(r.shards.Load()) <= cap(r.idle) {
			spare = b.Clone(spare.Text)
			matching.Go(func() { add(spare) })
		} else {
			add(b)
		}
		metrics.Bytes.Add(float64(b.To - b.From))
		report.Position = reader.Position()
		r.reports.put(*report)
		return ctx.Err()
	})
	matching.Wait()
	if err == nil {
		err = endRow()
	}
	if err != nil {
		return err
	}
	for _, tallier := range talliers {
		tallier.Release()
	}
	report.ContentHash, report.Fingerprint = reader.ContentHash(), reader.Fingerprint
	report.Documents, report.Lines, report.Bytes, report.BadLines = reader.Documents, reader.Lines, reader.Bytes, reader.BadLines
	return nil
}
