package consumers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/internal/corpus"
	"caravan/internal/language"
	"caravan/internal/matcher"
	"caravan/internal/services/metrics"
	"caravan/topics"
)

const (
	stretchBytes = 256 << 10 // Of text that is matched at once, while it is still in the cache.
	rowBytes     = 1 << 30   // Of text in a block row, whose counts have 32 bits.
)

// shardReader is a member of the group that reads whole shards.
//
// It takes a record only when it has a thread for it, and commits it at once. From then on the shard is no concern of the
// group's, so neither its length nor a rebalance matters. If the reports on it stop, its producer sends it again.
type shardReader struct {
	cluster *topics.Cluster
	places  corpus.Places
	jobs[*shardJob]
	reports *reports
	idle    chan struct{} // Has an element for each thread that is.
}

type shardJob struct {
	options  corpus.Options
	counters sync.Pool
}

// CountShards reads and counts the shards that are in its places, for any producer, until ctx ends.
func CountShards(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, member Blocks, places corpus.Places) error {
	r := &shardReader{cluster: cluster, places: places, reports: newReports(store), idle: make(chan struct{}, member.Threads)}
	r.store, r.prepare = store, func(job *clickhouse.Job, rules *language.Rules) (*shardJob, error) {
		automaton, err := matcher.New(job.Spellings, rules, job.Normalization == clickhouse.Folded)
		return &shardJob{corpus.ParseOptions(job.Options), sync.Pool{New: func() any { return automaton.NewCounter() }}}, err
	}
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
func (r *shardReader) stay(ctx context.Context, subscribe <-chan string, start func(topics.Shard)) error {
	client, leave, err := join(ctx, r.cluster, r.cluster.ShardCounters(), subscribe, kgo.FetchMaxWait(500*time.Millisecond))
	if err != nil {
		return err
	}
	defer leave()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-r.idle:
		}
		shard, err := r.take(ctx, client)
		if shard != nil {
			start(*shard)
			continue
		}
		if r.idle <- struct{}{}; err != nil && ctx.Err() == nil {
			return err
		}
	}
}

// take returns the next shard, or nil if the poll had none to read.
func (r *shardReader) take(ctx context.Context, client *kgo.Client) (*topics.Shard, error) {
	fetches := client.PollRecords(ctx, 1)
	defer client.AllowRebalance()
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
		if err := r.store.SaveRejections(ctx, []clickhouse.Rejection{reject(record, cause)}); err != nil {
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
	earlier, err := r.store.Readings(ctx, []uint64{shard.Ticket})
	if err != nil || (len(earlier) > 0 && earlier[0].State == clickhouse.ReadingDone) {
		return err
	}
	report := clickhouse.Reading{Ticket: shard.Ticket, Attempt: rand.Uint64(), State: clickhouse.ReadingOn}
	r.reports.put(report, nil)
	jobs := make([]*shardJob, len(shard.Jobs))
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
	r.reports.put(report, nil)
	return nil
}

func (r *shardReader) count(ctx context.Context, shard topics.Shard, jobs []*shardJob, report *clickhouse.Reading) error {
	source, err := r.places.Find(ctx, shard.Source)
	if err != nil {
		return err
	}
	options := jobs[0].options
	options.SkipBadLines = shard.SkipBadLines
	reader, err := corpus.Open(ctx, source, options)
	if err != nil {
		return err
	}
	defer reader.Close()
	counters := make([]*matcher.Counter, len(jobs))
	for i, job := range jobs {
		counters[i] = job.counters.Get().(*matcher.Counter)
	}
	text, inRow := make([]byte, 0, 2*stretchBytes), 0
	for ended := false; !ended; text = text[:0] {
		for len(text) < stretchBytes && err == nil {
			text, err = reader.Append(text)
		}
		if ended = errors.Is(err, io.EOF); ctx.Err() != nil || (err != nil && !ended) {
			return errors.Join(ctx.Err(), err) // The counters, which hold part of it, are not used again.
		}
		for _, counter := range counters {
			counter.Add(text, 0, len(text))
		}
		metrics.Bytes.Add(float64(len(text)))
		var rows []clickhouse.BlockCounts
		if inRow += len(text); ended || inRow >= rowBytes {
			for i, counter := range counters {
				rows = append(rows, rowOf(topics.Block{Job: shard.Jobs[i], Batch: shard.Batch, Attempt: report.Attempt, Number: report.Blocks}, counter.Take()))
			}
			report.Blocks, inRow = report.Blocks+1, 0
		}
		report.Position = reader.Position()
		r.reports.put(*report, rows)
	}
	for i, job := range jobs {
		job.counters.Put(counters[i])
	}
	report.ContentHash, report.Fingerprint = reader.ContentHash(), reader.Fingerprint
	report.Documents, report.Lines, report.Bytes, report.BadLines = reader.Documents, reader.Lines, reader.Bytes, reader.BadLines
	return nil
}
