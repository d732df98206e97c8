package clickhouse

import (
	"context"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// Blocks holds the counts of single blocks, from when a counter stores them until their shard is sealed.
type Blocks struct{ store *Store }

// BlockID identifies a block, however often and wherever Kafka delivers it.
type BlockID struct {
	Batch   uint64 `ch:"batch"` // The partition that holds its row.
	Attempt uint64 `ch:"attempt"`
	Number  uint32 `ch:"block"`
}

// BlockCounts is what a block holds. The four slices are parallel.
type BlockCounts struct {
	BlockID
	Job                     string
	Words, InvalidBytes     uint32
	Spelling                []uint32 // Places in the job's spellings, from 1.
	Substring, Word, Clitic []uint32

	// If the job counts documents.
	Documents, DocumentsClitic []uint32 // Parallel with those too.
	Cut                        uint64   // Not 0 if it has a piece of one document, and the same for its other pieces.

	// If it counts pairs. A row has one or the other.
	Pairs PairCounts
	Piece Piece

	// If it is a search.
	Ties     []Ties
	Passages []Passage
}

// What a label starts with.
const (
	DomainLabel = "d"
	PhraseLabel = "p"
)

// Ties counts, for each spelling, the documents that hold it and have a label, such as a domain or another phrase.
// For a piece of a long document only the label is set, and the seal works out the counts from all the pieces.
type Ties struct {
	Label               string
	Spelling, Documents []uint32
}

// Passage is an occurrence, with its place in the seeded order.
type Passage struct {
	Spelling                  uint32 // A place in the job's spellings, from 1. Its pairs have the places after those.
	Rank, Document            uint64
	Before, Match, After, URL string
}

// Save stores a row per block.
func (r Blocks) Save(ctx context.Context, blocks []BlockCounts) error {
	err := insert(ctx, r.store, `block_counts (batch, attempt, block, job, words, invalid_bytes, spelling, n_substring, n_word, n_clitic, cut, n_documents, n_documents_clitic,
		pair, pair_documents, pair_sentences, pair_documents_aliases, pair_sentences_aliases, piece_length, mention_name, mention_start, mention_end, sentence_ends,
		labels, tie_spelling, tie_documents, passage_spelling, passage_rank, passage_document, passage_parts)`,
		blocks, func(b BlockCounts) []any {
			return []any{
				b.Batch, b.Attempt, b.Number, b.Job, b.Words, b.InvalidBytes, b.Spelling, b.Substring, b.Word, b.Clitic, b.Cut, b.Documents, b.DocumentsClitic,
				b.Pairs.Pair, b.Pairs.Documents, b.Pairs.Sentences, b.Pairs.DocumentsAliases, b.Pairs.SentencesAliases,
				b.Piece.Length, b.Piece.Names, b.Piece.Starts, b.Piece.Ends, b.Piece.SentenceEnds,
				column(b.Ties, func(t Ties) string { return t.Label }),
				column(b.Ties, func(t Ties) []uint32 { return t.Spelling }),
				column(b.Ties, func(t Ties) []uint32 { return t.Documents }),
				column(b.Passages, func(p Passage) uint32 { return p.Spelling }),
				column(b.Passages, func(p Passage) uint64 { return p.Rank }),
				column(b.Passages, func(p Passage) uint64 { return p.Document }),
				column(b.Passages, func(p Passage) []string { return []string{p.Before, p.Match, p.After, p.URL} }),
			}
		})
	if err == nil && len(blocks) > 0 {
		r.store.news.tell(column(blocks, func(b BlockCounts) BlockID { return b.BlockID }))
	}
	return err
}

// Stored returns those of the blocks whose counts are stored.
func (r Blocks) Stored(ctx context.Context, blocks []BlockID) ([]BlockID, error) {
	batches, keys := map[uint64]bool{}, make([]any, len(blocks))
	var inBatches []any
	for i, b := range blocks {
		if !batches[b.Batch] {
			batches[b.Batch], inBatches = true, append(inBatches, b.Batch)
		}
		keys[i] = ch.GroupSet{Value: []any{b.Attempt, b.Number}}
	}
	return selectAll[BlockID](ctx, r.store,
		"SELECT batch, attempt, block FROM block_counts WHERE batch IN ? AND (attempt, block) IN ? SETTINGS max_threads = 1",
		ch.GroupSet{Value: inBatches}, ch.GroupSet{Value: keys})
}

// DropBatch frees the block rows of a batch.
func (r Blocks) DropBatch(ctx context.Context, batch uint64) error {
	return r.store.exec(ctx, "ALTER TABLE block_counts DROP PARTITION ?", batch)
}

// DropIdleBatches frees what killed producers and late duplicates left. If it
// takes the batch of a producer that was only stalled, that one reads its shards again.
func (r Blocks) DropIdleBatches(ctx context.Context) error {
	idle, err := selectValue[[]uint64](ctx, r.store,
		"SELECT groupArray(batch) FROM (SELECT batch FROM block_counts GROUP BY batch HAVING max(stored_at) < now() - INTERVAL 1 HOUR)")
	for _, batch := range idle {
		if err := r.DropBatch(ctx, batch); err != nil {
			return err
		}
	}
	return err
}
