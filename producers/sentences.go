package producers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/internal/base/wait"
	"caravan/internal/benchmark"
	"caravan/internal/corpus"
	"caravan/internal/language"
	"caravan/internal/language/sentence"
	"caravan/internal/present/progress"
	"caravan/topics"
)

// Excerpt is the first documents of a shard that has been counted.
type Excerpt struct {
	Source      corpus.Source
	Options     corpus.Options
	ContentHash string
	Documents   uint64
}

// Sample streams the excerpts' sentences to the samplers, and then seals what they found.
// Its candidates are kept apart from any other pass's, so one that fails leaves no trace in a sample.
func Sample(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, sample clickhouse.Sample, excerpts []Excerpt, flow Flow) (err error) {
	out, err := openOutbox(ctx, store, cluster, cluster.SampleBlocks(), flow)
	if err != nil {
		return err
	}
	defer out.close()
	languages, err := store.Languages(ctx)
	if err != nil {
		return err
	}
	p := &pass{outbox: out, rules: languages.For(sample.Lang), batch: rand.Uint64(), bar: progress.Start("sampling "+sample.Corpus, "documents")}
	defer p.bar.Stop()
	p.bar.Total.Store(int64(sample.Documents))
	options, err := json.Marshal(clickhouse.SampleOptions{Seed: sample.Seed, Size: int(sample.Size), Batch: p.batch})
	if err != nil {
		return err
	}
	job := clickhouse.NewJobIn(p.rules, slices.Compact(slices.Sorted(slices.Values(sample.Spellings))), clickhouse.Unfolded, string(options))
	if err := store.SaveJob(ctx, job); err != nil {
		return err
	}
	defer func() {
		tidying, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = errors.Join(store.DropBatch(tidying, p.batch), store.DropCandidates(tidying, p.batch)) // Or else a later pass does.
	}()
	if err := p.send(ctx, job.ID, excerpts, flow.Readers); err != nil {
		return err
	}
	if stored, err := store.CountBlocks(ctx, p.batch); err != nil || stored != uint64(p.blocks.Load()) {
		return cmp.Or(err, errors.New("ClickHouse lost part of this pass; run it again"))
	}
	return store.SealSample(ctx, sample, p.batch)
}

type pass struct {
	outbox *outbox
	rules  *language.Rules
	batch  uint64
	bar    *progress.Bar
	whole  attempt // Stands for all the excerpts in the outbox.
	blocks atomic.Uint32
}

// send returns once every block has its receipt.
func (p *pass) send(ctx context.Context, job string, excerpts []Excerpt, readers int) error {
	all, ctx := errgroup.WithContext(ctx)
	var read atomic.Bool
	all.Go(func() error {
		defer read.Store(true)
		reading, ctx := errgroup.WithContext(ctx)
		reading.SetLimit(readers)
		for _, excerpt := range excerpts {
			reading.Go(func() error {
				if err := p.read(ctx, job, excerpt); err != nil {
					return fmt.Errorf("%s: %w", excerpt.Source.Name, err)
				}
				return nil
			})
		}
		return reading.Wait()
	})
	all.Go(func() (err error) {
		for err == nil && (!read.Load() || p.whole.unstored.Load() > 0) {
			if err = wait.Sleep(ctx, reconcileInterval); err == nil {
				err = p.outbox.reconcile(ctx, nil)
			}
		}
		return err
	})
	return all.Wait()
}

func (p *pass) read(ctx context.Context, job string, excerpt Excerpt) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	reader, err := corpus.Open(ctx, excerpt.Source, excerpt.Options)
	if err != nil {
		return err
	}
	defer reader.Close()
	var document []byte
	err = (&cutter{size: topics.MaxBlockText, folds: make([]*language.Rules, 1)}).cut(func(dst []byte) (_ []byte, err error) {
		// It reads on past the excerpt, for the hash.
		if document, err = reader.Append(document[:0]); err != nil || reader.Documents > excerpt.Documents {
			return dst, cmp.Or(ctx.Err(), err)
		}
		p.bar.Done.Add(1)
		for text := range sentence.Split(p.rules, string(document)) {
			if len(text) <= sentence.MaxBytes && utf8.ValidString(text) && !strings.Contains(text, benchmark.Mask) {
				dst = append(append(dst, text...), '\n')
			}
		}
		return dst, nil
	}, func(_ int, text []byte, from, to int) error {
		return p.outbox.send(ctx, &p.whole, topics.Block{Job: job, Batch: p.batch, Number: p.blocks.Add(1) - 1, From: from, To: to, Text: text})
	})
	if err == nil && reader.ContentHash() != excerpt.ContentHash {
		err = errors.New("it has changed since it was counted; count it again first")
	}
	return err
}
