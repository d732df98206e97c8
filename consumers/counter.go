package consumers

import (
	"context"
	"slices"

	"caravan/clickhouse"
	"caravan/internal/language"
	"caravan/internal/matcher"
	"caravan/topics"
)

// Count counts blocks, for any producer, until ctx ends.
func Count(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, member Blocks) error {
	reader := &blockReader{store: store, cluster: cluster, drain: member.Drain, topic: cluster.Blocks(), group: cluster.Counters()}
	reader.prepare = func(job *clickhouse.Job, rules *language.Rules) (blockWork, error) {
		automaton, err := matcher.New(job.Spellings, rules, job.Normalization == clickhouse.Folded)
		if err != nil {
			return nil, err
		}
		counters := make([]*matcher.Counter, member.Threads)
		for i := range counters {
			counters[i] = automaton.NewCounter()
		}
		return func(_ context.Context, blocks []topics.Block) ([]clickhouse.BlockCounts, error) {
			rows := make([]clickhouse.BlockCounts, len(blocks))
			inParallel(member.Threads, len(blocks), func(thread, i int) { rows[i] = countBlock(counters[thread], blocks[i]) })
			return rows, nil
		}, nil
	}
	return reader.run(ctx)
}

func countBlock(counter *matcher.Counter, block topics.Block) clickhouse.BlockCounts {
	counts, row := counter.Count(block.Text, block.From, block.To), receipt(block)
	row.Words, row.InvalidBytes, row.Spelling = counts.Words, counts.InvalidBytes, make([]uint32, len(counts.Spelling))
	for i, index := range counts.Spelling {
		row.Spelling[i] = index + 1
	}
	row.Substring, row.Word, row.Clitic = slices.Clone(counts.Substring), slices.Clone(counts.Word), slices.Clone(counts.Clitic)
	return row
}
