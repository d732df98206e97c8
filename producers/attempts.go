package producers

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"caravan/clickhouse"
	"caravan/internal/corpus"
	"caravan/internal/cutting"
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

	// A topic is counted in rounds, with an attempt for each. A round has a channel, settled, which is closed once it is sealed or has failed.
	// A final attempt with no channel ends the topic, and its counted says whether there was any round.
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
	blocks := &cutting.Cutter{Size: topics.MaxBlockText}
	for {
		select {
		case <-ctx.Done():
			return
		case source := <-r.queue:
			a, fingerprint := &attempt{source: source}, sync.OnceValue(func() string { return source.Fingerprint(ctx) })
			for _, t := range r.targets {
				if !r.isUnchanged(t.Job, t.manifest[source.Name], fingerprint) {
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
	return c.isUnchanged(c.Job, known, func() string { return source.Fingerprint(ctx) })
}

func (c Corpus) isUnchanged(job clickhouse.Job, known clickhouse.Source, fingerprint func() string) bool {
	return known.ContentHash != "" && known.Job == job.ID && known.Error == "" &&
		(known.BadLines == 0 || c.Options.SkipBadLines) &&
		known.Fingerprint != "" && known.Fingerprint == fingerprint()
}

func (r *run) read(ctx context.Context, a *attempt, blocks *cutting.Cutter) error {
	var shown int64
	defer func() { r.meter.finish(a.source, shown) }()
	reader, err := corpus.Open(ctx, a.source, r.Options)
	if err != nil {
		return err
	}
	defer reader.Close()
	err = r.send(ctx, a, blocks, reader.Append, &reader.Last, func() {
		r.meter.Done.Add(reader.Position() - shown)
		shown = reader.Position()
	})
	a.fingerprint, a.contentHash, a.size = reader.Fingerprint, reader.ContentHash(), reader.Size
	return err
}

// send puts an attempt's documents into the outbox, once for each of its parts.
func (r *run) send(ctx context.Context, a *attempt, blocks *cutting.Cutter, appendDocument func([]byte) ([]byte, error), origin *corpus.Origin, progress func()) error {
	a.batch, blocks.Fold = r.batches.join(), nil
	for i, p := range a.parts {
		a.parts[i].id, blocks.Fold = rand.Uint64(), cmp.Or(blocks.Fold, p.folding)
	}
	if !slices.ContainsFunc(a.parts, func(p part) bool { return p.Job.Documents }) {
		origin = nil
	}
	return blocks.Cut(appendDocument, origin, func(b topics.Block) (err error) {
		progress()
		for i := 0; i < len(a.parts) && err == nil; i++ {
			r.batches.grow(len(b.Text))
			p := &a.parts[i]
			b.Job, b.Batch, b.Attempt, b.Number = p.Job.ID, a.batch, p.id, p.blocks
			p.blocks++
			err = r.outbox.send(ctx, a, b)
		}
		return err
	})
}
