package consumers

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/cloudflare/ahocorasick"

	"caravan/clickhouse"
	"caravan/internal/language"
	"caravan/internal/language/sentence"
	"caravan/topics"
)

// sampler finds the sentences that may belong to one pass's sample.
//
// Each distinct sentence has a rank for each spelling in it, which is a hash of the seed and the two. The
// sample is the lowest ranks, so it is uniform, and no order or split of the work can change it.
type sampler struct {
	store     *clickhouse.Store
	options   clickhouse.SampleOptions
	rules     *language.Rules
	spellings []string
	matcher   *ahocorasick.Matcher
	lowest    [][]uint64 // By spelling: the lowest ranks that this worker has stored, in order.
}

// Sample samples sentences, for any producer, until ctx ends.
func Sample(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, member Blocks) error {
	reader := &blockReader{cluster: cluster, drain: member.Drain, topic: cluster.SampleBlocks(), group: cluster.Samplers()}
	reader.store, reader.prepare = store, func(job *clickhouse.Job, rules *language.Rules) (blockWork, error) {
		s := &sampler{store: store, rules: rules, spellings: job.Spellings, lowest: make([][]uint64, len(job.Spellings))}
		if err := json.Unmarshal([]byte(job.Options), &s.options); err != nil {
			return nil, unusable{err}
		}
		s.matcher = ahocorasick.NewStringMatcher(job.Spellings)
		return func(ctx context.Context, blocks []topics.Block) ([]clickhouse.BlockCounts, error) {
			return s.work(ctx, blocks, member.Threads)
		}, nil
	}
	return reader.run(ctx)
}

type candidate struct {
	clickhouse.Candidate
	index int // Of its spelling.
}

// work stores the candidates before it returns the blocks' receipts, so a receipt vouches for them.
func (s *sampler) work(ctx context.Context, blocks []topics.Block, threads int) ([]clickhouse.BlockCounts, error) {
	found, receipts := make([][]candidate, len(blocks)), make([]clickhouse.BlockCounts, len(blocks))
	inParallel(threads, len(blocks), func(_, i int) { found[i], receipts[i] = s.scan(blocks[i]), receipt(blocks[i]) })
	all := slices.Concat(found...)
	slices.SortFunc(all, func(a, b candidate) int { return cmp.Compare(a.Rank, b.Rank) })

	lowest := slices.Clone(s.lowest) // Takes effect only once they are stored.
	var kept []clickhouse.Candidate
	for _, c := range all {
		if at, known := slices.BinarySearch(lowest[c.index], c.Rank); !known && at < s.options.Size {
			ranks := slices.Concat(lowest[c.index][:at], []uint64{c.Rank}, lowest[c.index][at:])
			lowest[c.index], kept = ranks[:min(len(ranks), s.options.Size)], append(kept, c.Candidate)
		}
	}
	if err := s.store.SaveCandidates(ctx, kept); err != nil {
		return nil, err
	}
	s.lowest = lowest
	return receipts, nil
}

func (s *sampler) scan(block topics.Block) (found []candidate) {
	var ranked []byte
	for line := range bytes.Lines(block.Text) {
		line = bytes.TrimSuffix(line, []byte{'\n'})
		text := ""
		for _, index := range s.matcher.MatchThreadSafe(line) {
			name := s.spellings[index]
			ranked = append(append(append(binary.AppendVarint(ranked[:0], s.options.Seed), name...), '\n'), line...)
			sum := sha256.Sum256(ranked)
			rank := binary.BigEndian.Uint64(sum[:])
			if ranks := s.lowest[index]; len(ranks) == s.options.Size && rank >= ranks[len(ranks)-1] {
				continue
			}
			if text == "" {
				text = string(line)
			}
			if len(sentence.Mentions(s.rules, text, name)) > 0 {
				found = append(found, candidate{clickhouse.Candidate{Batch: block.Batch, Spelling: name, Rank: rank, Sentence: text}, index})
			}
		}
	}
	return found
}
