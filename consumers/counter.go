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
	reader := &blockReader{cluster: cluster, drain: member.Drain, topic: cluster.Blocks(), group: cluster.Counters()}
	reader.store, reader.prepare = store, func(job *clickhouse.Job, rules *language.Rules) (blockWork, error) {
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
			inParallel(member.Threads, len(blocks), func(thread, i int) {
				rows[i] = rowOf(blocks[i], counters[thread].Count(blocks[i].Text, blocks[i].From, blocks[i].To))
			})
			return rows, nil
		}, nil
	}
	return reader.run(ctx)
}

func rowOf(block topics.Block, counts *matcher.Counts) clickhouse.BlockCounts {
	row := receipt(block)
	row.Words, row.InvalidBytes, row.Spelling = counts.Words, counts.InvalidBytes, make([]uint32, len(counts.Spelling))
	for i, index := range counts.Spelling {
		row.Spelling[i] = index + 1
	}
	row.Substring, row.Word, row.Clitic = slices.Clone(counts.Substring), slices.Clone(counts.Word), slices.Clone(counts.Clitic)
	return row
}
