package producers

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync/atomic"

	"caravan/clickhouse"
	"caravan/internal/corpus"
	"caravan/topics"
)

// attempt is one reading of one source.
type attempt struct {
	source      corpus.Source
	parts       []part // None if no target needs it.
	batch       uint64 // 0 until it has blocks.
	contentHash string
	fingerprint string
	size        corpus.Size
	err         error
	unstored    atomic.Int64 // Its blocks in the outbox.

	// A topic takes many attempts. All but the last have settled, which is closed when they are; the last says whether any was made.
	settled chan struct{}
	counted bool
}

// part is what an attempt does for one target.
type part struct {
	*target
	id     uint64
	blocks uint32
	base   string // The sealed shard that it adds to, if any.
}

func (a *attempt) fail(err error) {
	a.err = err
	slog.Warn(a.failure().Error())
}

func (a *attempt) failure() error {
	if a.source.Name == corpus.Stdin {
		return fmt.Errorf("standard input: %w", a.err)
	}
	return fmt.Errorf("%s: %w", a.source.Name, a.err)
}

func (r *run) readSources(ctx context.Context) {
	blocks := &cutter{size: topics.MaxBlockText}
	for {
		select {
		case <-ctx.Done():
			return
		case source := <-r.queue:
			a := &attempt{source: source}
			for _, t := range r.targets {
				if !(Corpus{Job: t.Job, Options: r.Options}).IsUnchanged(ctx, source, t.manifest[source.Name]) {
					a.parts = append(a.parts, part{target: t})
				}
			}
			if len(a.parts) == 0 {
				r.meter.skip(source)
			} else if r.Direct {
				r.tickets.added <- a
				continue
			} else if err := r.read(ctx, a, blocks); ctx.Err() != nil {
				return
			} else if err != nil {
				a.fail(err)
			}
			r.ended <- a
		}
	}
}

// IsUnchanged reports whether reading a source would give the counts that its line of the manifest has.
func (c Corpus) IsUnchanged(ctx context.Context, source corpus.Source, known clickhouse.Source) bool {
	return known.ContentHash != "" && known.Job == c.Job.ID && known.Error == "" &&
		(known.BadLines == 0 || c.Options.SkipBadLines) &&
		known.Fingerprint != "" && known.Fingerprint == source.Fingerprint(ctx)
}

func (r *run) read(ctx context.Context, a *attempt, blocks *cutter) error {
	var shown int64
	defer func() { r.meter.finish(a.source, shown) }()
	reader, err := corpus.Open(ctx, a.source, r.Options)
	if err != nil {
		return err
	}
	defer reader.Close()
	err = r.send(ctx, a, blocks, reader.Append, func() {
		r.meter.Done.Add(reader.Position() - shown)
		shown = reader.Position()
	})
	a.fingerprint, a.contentHash, a.size = reader.Fingerprint, reader.ContentHash(), reader.Size
	return err
}

// send puts an attempt's documents into the outbox, once for each of its parts.
func (r *run) send(ctx context.Context, a *attempt, blocks *cutter, appendDocument func([]byte) ([]byte, error), progress func()) error {
	a.batch, blocks.folds = r.batches.join(), nil
	for i, p := range a.parts {
		a.parts[i].id, blocks.folds = rand.Uint64(), append(blocks.folds, p.folding)
	}
	return blocks.cut(appendDocument, func(i int, text []byte, from, to int) error {
		progress()
		r.batches.grow(len(text))
		p := &a.parts[i]
		p.blocks++
		return r.outbox.send(ctx, a, topics.Block{Job: p.Job.ID, Batch: a.batch, Attempt: p.id, Number: p.blocks - 1, From: from, To: to, Text: text})
	})
}
