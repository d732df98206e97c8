package producers

import (
	"context"

	"caravan/clickhouse"
)

// pairPieces counts the pairs in the documents that were too long for a block, since no counter has seen one whole.
// A shard that has such documents gains one more block, with their pairs. If any of its rows has been lost, that block is
// expected and not stored, so the shard is not sealed.
func (t *target) pairPieces(ctx context.Context, blocks clickhouse.Blocks, shards []clickhouse.Shard) error {
	cut, isWhole, err := blocks.CutDocuments(ctx, shards)
	if err != nil {
		return err
	}
	var rows []clickhouse.BlockCounts
	for i, shard := range shards {
		documents, isComplete := cut[shard.Attempt], isWhole[shard.Attempt]
		if isComplete && len(documents) == 0 {
			continue
		}
		shards[i].Blocks++
		counter := t.pairs().Counter()
		for _, document := range documents {
			pieces, err := blocks.Pieces(ctx, shard.Batch, document)
			if err != nil {
				return err
			}
			isComplete = isComplete && len(pieces) == int(document.Last-document.First)+1
			counter.AddPieces(pieces)
		}
		if isComplete {
			id := clickhouse.BlockID{Batch: shard.Batch, Attempt: shard.Attempt, Number: shard.Blocks}
			rows = append(rows, clickhouse.BlockCounts{BlockID: id, Job: t.Job.ID, Pairs: counter.Take()})
		}
	}
	return blocks.Save(ctx, rows)
}
