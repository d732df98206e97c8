package clickhouse

import (
	"context"
	"slices"
	"strings"
	"text/template"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// Shard is one attempt that has read its source to the end.
type Shard struct {
	Batch, Attempt uint64
	Blocks         uint32
	ContentHash    string
	Base           string // The hash of a sealed shard that its blocks are added to, if it has one. The sizes include that one's.

	Documents, Lines, Bytes, BadLines uint64
}

// Sealed is a shard whose counts are stored for good.
type Sealed struct {
	ContentHash  string `ch:"content_hash"`
	InvalidBytes uint64 `ch:"invalid_bytes"`
}

// Place 0, which no spelling has, carries the number of blocks, their words and their
// invalid bytes through the sum. So the check that all blocks are there and the
// counts come from one query of the table, whatever is dropped meanwhile.
// A base counts as one more block, and a document that is cut counts once. Pair 0 carries the number of blocks in the same way.
var sealQuery = template.Must(template.New("").Parse(`
{{define "places"}}ARRAY JOIN
	arrayPushFront(spelling, 0) AS place, arrayPushFront(n_substring, 1) AS s, arrayPushFront(n_word, words) AS w, arrayPushFront(n_clitic, invalid_bytes) AS c
	{{if .Documents}}, arrayPushFront(n_documents, 0) AS d, arrayPushFront(n_documents_clitic, 0) AS e{{end}}
{{end}}
{{define "bases"}}(SELECT *, @attempts[indexOf(@bases, content_hash)] AS attempt FROM shard_counts
	WHERE corpus = @corpus AND generation = @generation AND job = @job AND content_hash IN @bases LIMIT 1 BY content_hash)
{{end}}
INSERT INTO shard_counts (corpus, generation, job, content_hash, documents, lines, words, bytes, bad_lines, invalid_bytes, spelling, n_substring, n_word, n_clitic
	{{if .Documents}}, has_documents, n_documents, n_documents_clitic{{end}} {{if .Pairs}}, pairing, ` + pairColumns + `{{end}})
WITH indexOf(@attempts, attempt) AS i, arrayPopFront(sums) AS found
SELECT
	@corpus, @generation, @job, @hashes[i], @documents[i], @lines[i], sums[1].3, @bytes[i], @bad[i], sums[1].4,
	found.1, found.2, found.3, found.4 {{if .Documents}}, true, found.5, found.6{{end}} {{if .Pairs}}, @pairing, ` + pairColumns + `{{end}}
FROM (
	SELECT attempt, arraySort(sum -> sum.1, groupArray(total)) AS sums
	FROM (
		SELECT attempt, (place, sum(s2), sum(w2), sum(c2) {{if .Documents}}, sum(d2), sum(e2){{end}}) AS total
		FROM (
			SELECT attempt, place, sum(s) AS s2, sum(w) AS w2, sum(c) AS c2
				{{if .Documents}}, if(cut = 0, sum(d), least(sum(d), 1)) AS d2, if(cut = 0, sum(e), least(sum(e), 1)) AS e2{{end}}
			FROM (` + storedBlocks + `) {{template "places" .}}
			GROUP BY attempt, place {{if .Documents}}, cut{{end}}
			{{if .Based}}
			UNION ALL
			SELECT attempt, place, s, w, c {{if .Documents}}, d, e{{end}} FROM {{template "bases"}} {{template "places" .}}
			{{end}})
		GROUP BY attempt, place)
	GROUP BY attempt) AS spelt
{{if .Pairs}}
INNER JOIN (
	SELECT attempt, sumIf(in_documents, place = 0) AS paired_blocks, groupArrayIf(place, place > 0) AS pair,
		groupArrayIf(in_documents, place > 0) AS pair_documents, groupArrayIf(in_sentences, place > 0) AS pair_sentences,
		groupArrayIf(in_documents_aliases, place > 0) AS pair_documents_aliases, groupArrayIf(in_sentences_aliases, place > 0) AS pair_sentences_aliases
	FROM (
		SELECT attempt, ` + summedPairs + `
		FROM (
			SELECT attempt, ` + pairColumns + ` FROM (` + storedBlocks + `)
			{{if .Based}} UNION ALL SELECT attempt, ` + pairColumns + ` FROM {{template "bases"}} {{end}})
		` + eachPair + `
		GROUP BY attempt, place)
	GROUP BY attempt) AS paired USING (attempt)
{{end}}
WHERE sums[1].2 = @blocks[i] + (@bases[i] != '') {{if .Pairs}} AND paired_blocks = sums[1].2 {{end}}
SETTINGS max_block_size = 1024, ` + inBoundedMemory))

const (
	storedBlocks    = "SELECT * FROM block_counts WHERE has(@batches, batch) AND has(@attempts, attempt) AND job = @job LIMIT 1 BY attempt, block"
	inBoundedMemory = "max_threads = 2, max_bytes_before_external_group_by = 100000000, max_bytes_before_external_sort = 100000000"
)

// The steps that add up the pairs of several rows: a row for each pair, and then their sums.
const (
	pairColumns = "pair, pair_documents, pair_sentences, pair_documents_aliases, pair_sentences_aliases"
	eachPair    = `ARRAY JOIN arrayPushFront(pair, 0) AS place, arrayPushFront(pair_documents, 1) AS d, arrayPushFront(pair_sentences, 0) AS s,
		arrayPushFront(pair_documents_aliases, 0) AS d_aliases, arrayPushFront(pair_sentences_aliases, 0) AS s_aliases`
	summedPairs = "place, sum(d) AS in_documents, sum(s) AS in_sentences, sum(d_aliases) AS in_documents_aliases, sum(s_aliases) AS in_sentences_aliases"
)

// shardArgs says where the blocks of some shards are, and how many each has.
func shardArgs(shards []Shard) []any {
	return []any{
		ch.Named("batches", column(shards, func(s Shard) uint64 { return s.Batch })),
		ch.Named("attempts", column(shards, func(s Shard) uint64 { return s.Attempt })),
		ch.Named("blocks", column(shards, func(s Shard) uint32 { return s.Blocks })),
	}
}

// Seal sums the blocks of each shard into one row, keyed by job and content. It
// returns those that are now sealed: a shard with a block missing is not.
func (t *Tally) Seal(ctx context.Context, job Job, shards []Shard) ([]Sealed, error) {
	hashes := column(shards, func(s Shard) string { return s.ContentHash })
	args := append(shardArgs(shards),
		ch.Named("corpus", t.scope.Corpus), ch.Named("generation", t.generation), ch.Named("job", job.ID), ch.Named("pairing", job.PairingID), ch.Named("hashes", hashes),
		ch.Named("bases", column(shards, func(s Shard) string { return s.Base })),
		ch.Named("documents", column(shards, func(s Shard) uint64 { return s.Documents })),
		ch.Named("lines", column(shards, func(s Shard) uint64 { return s.Lines })),
		ch.Named("bytes", column(shards, func(s Shard) uint64 { return s.Bytes })),
		ch.Named("bad", column(shards, func(s Shard) uint64 { return s.BadLines })),
	)
	// The evidence is stored first. The next statement checks that no block is missing, and if none is, the evidence was complete too.
	if err := t.sealEvidence(ctx, job, args); err != nil {
		return nil, err
	}
	var query strings.Builder
	err := sealQuery.Execute(&query, struct{ Documents, Pairs, Based bool }{
		job.Documents, job.Pairing != nil, slices.ContainsFunc(shards, func(s Shard) bool { return s.Base != "" }),
	})
	if err == nil {
		err = t.store.exec(ctx, query.String(), args...)
	}
	if err != nil {
		return nil, err
	}
	return selectAll[Sealed](ctx, t.store,
		"SELECT DISTINCT content_hash, invalid_bytes FROM shard_counts WHERE corpus = ? AND generation = ? AND job = ? AND content_hash IN ?",
		t.scope.Corpus, t.generation, job.ID, hashes)
}

// Free deletes those of the given shards that the manifest no longer names, and returns the rest.
// It is only for a topic's earlier rounds. Their hashes never occur again, so no other command can come to need them.
func (t *Tally) Free(ctx context.Context, hashes []string) (kept []string, err error) {
	sources, err := t.store.Corpora.Manifest(ctx, t.scope)
	if err != nil {
		return hashes, err
	}
	var former []string
	for _, hash := range hashes {
		if slices.ContainsFunc(sources, func(s Source) bool { return s.ContentHash == hash }) {
			kept = append(kept, hash)
		} else {
			former = append(former, hash)
		}
	}
	if len(former) > 0 {
		err = t.store.exec(ctx, "ALTER TABLE shard_counts DELETE IN PARTITION ? WHERE content_hash IN ? SETTINGS mutations_sync = 1", t.scope.Corpus, former)
	}
	return kept, err
}

func column[Row, Value any](rows []Row, value func(Row) Value) []Value {
	values := make([]Value, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	return values
}
