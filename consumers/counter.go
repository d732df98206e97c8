package consumers

import (
	"context"
	"errors"

	"caravan/clickhouse"
	"caravan/topics"
)

// Count works on the blocks of counts and searches, for any producer, until ctx ends.
func Count(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, member Blocks) error {
	return (&blockReader{Blocks: member, cluster: cluster, topic: cluster.Blocks(), group: cluster.Counters(), jobs: newJobs(store, member)}).run(ctx)
}

// Sample is Count for the searches that sample sentences, which have a topic and a group of their own.
func Sample(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, member Blocks) error {
	return (&blockReader{Blocks: member, cluster: cluster, topic: cluster.SampleBlocks(), group: cluster.Samplers(), jobs: newJobs(store, member)}).run(ctx)
}

// tally returns a row for each of a job's blocks.
func (r *blockReader) tally(j *job, blocks []topics.Block) ([]clickhouse.BlockCounts, error) {
	rows, faults := make([]clickhouse.BlockCounts, len(blocks)), make([]error, len(blocks))
	inParallel(r.Threads, len(blocks), func(i int) {
		b, tallier := blocks[i], j.Tallier()
		defer tallier.Release()
		tallier.Add(b)
		rows[i], faults[i] = tallier.Take(clickhouse.BlockID{Batch: b.Batch, Attempt: b.Attempt, Number: b.Number})
	})
	return rows, errors.Join(faults...)
}
