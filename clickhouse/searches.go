package clickhouse

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"golang.org/x/sync/errgroup"

	"caravan/internal/base/digest"
)

// Searches holds the searches of `find` and `sample`, and the evidence that they have found.
type Searches struct{ store *Store }

// Search describes what a `find` or a `sample` gathers: its phrases, and the passages and labels to keep for them.
// The phrases' counts are stored like a benchmark's, in a scope of their own.
//
// Shards can be added to a search but not removed, since a shard stores only the passages that rank lower than those of
// the shards before it. If a shard changes, a new search replaces this one.
type Search struct {
	Corpus    string   `json:"corpus"`
	ID        string   `json:"id"`
	Rule      string   `json:"rule"` // What counts as an occurrence.
	With      []string `json:"with"` // The phrases that all are paired with.
	Seed      int64    `json:"seed"`
	Passages  int      `json:"passages"`  // For each phrase.
	Domains   int      `json:"domains"`   // For each phrase and shard.
	Sentences bool     `json:"sentences"` // The passages are distinct sentences.

	Paired string `json:"paired,omitempty"` // A hash of the benchmark's pairs, if it draws the passages behind those of its phrases.

	URLField string `json:"url_field"`
	First    uint64 `json:"first"` // As in corpus.Options.
}

// Scope returns where the search's counts of some text are kept.
func (q Search) Scope(lang, normalization string) Scope {
	return Scope{Corpus: q.Corpus, Search: q.ID, Lang: lang, CorpusLang: lang, Normalization: normalization}
}

func (q Search) String() string {
	text, _ := json.Marshal(q) // It holds nothing that could fail.
	return string(text)
}

// For returns the job that makes a search for this one's spellings.
func (j Job) For(q Search) Job {
	j.Search, j.Documents = q.String(), true
	j.ID = digest.Of(j.Dictionary, j.Options, j.Search)
	return j
}

// Sought returns a job's search. It is empty for a count.
func (j Job) Sought() (q Search, err error) {
	if j.Search != "" {
		err = json.Unmarshal([]byte(j.Search), &q)
	}
	return q, err
}

// StoredSearch is one that has been asked.
type StoredSearch struct {
	ID      string   `ch:"search"`
	Phrases []string `ch:"phrases"`
}

// List returns those of a corpus that have a recipe, the latest first.
func (r Searches) List(ctx context.Context, corpus, recipe string) ([]StoredSearch, error) {
	return selectAll[StoredSearch](ctx, r.store, "SELECT search, phrases FROM search_rows FINAL WHERE caravan_is_current(corpus, generation) AND corpus = ? AND recipe = ? ORDER BY asked_at DESC", corpus, recipe)
}

// Save makes it the one that the tables show for its phrases.
func (r Searches) Save(ctx context.Context, q Search, scope Scope, recipe string, phrases []string) error {
	generation, err := r.store.Corpora.generation(ctx, q.Corpus)
	if err != nil {
		return err
	}
	return insertOne(ctx, r.store, "search_rows (corpus, generation, search, recipe, lang, normalization, rule, seed, passages, phrases, others)",
		q.Corpus, generation, q.ID, recipe, scope.Lang, scope.Normalization, q.Rule, q.Seed, uint32(q.Passages), phrases, q.With)
}

// Drop removes the search of a scope. If it is cut short, no view shows what is left.
func (r Searches) Drop(ctx context.Context, scope Scope) error {
	jobs, err := selectValue[[]string](ctx, r.store, "SELECT groupUniqArray(job) FROM source_events WHERE "+inScope, scope.args()...)
	args := scope.args(ch.Named("jobs", jobs))
	for _, step := range [][2]string{
		{"search_rows", "search = @search"}, {"source_events", "search = @search"}, {"corpus_totals", "search = @search"},
		{"shard_counts", "has(@jobs, job)"}, {"shard_ties", "search = @search"}, {"shard_passages", "search = @search"},
	} {
		if err == nil {
			err = r.store.erase(ctx, step[0], "corpus = @corpus AND "+step[1], args...)
		}
	}
	return err
}

// Drawn is what passages are drawn for: a phrase or, if Other is not empty, a pair.
type Drawn struct {
	Text  string `ch:"text"`
	Other string `ch:"other"`
}

// Bars returns, for each phrase or pair that already has as many passages as were asked for, the highest rank among them. A new passage must rank lower.
func (r Searches) Bars(ctx context.Context, q Search) (map[Drawn]uint64, error) {
	rows, err := selectAll[struct {
		Drawn
		Bar uint64 `ch:"bar"`
	}](ctx, r.store, `
		SELECT text, other, ranks[-1] AS bar FROM (
			SELECT text, other, groupArraySorted($3)(rank) AS ranks FROM (
				SELECT DISTINCT text, other, rank FROM shard_passages
				WHERE corpus = $1 AND search = $2 AND (job, content_hash) IN (SELECT job, content_hash FROM `+sharedQuery("searched_shards")+` WHERE corpus = $1 AND search = $2))
			GROUP BY text, other)
		WHERE length(ranks) = $3 SETTINGS max_threads = 1`, q.Corpus, q.ID, q.Passages)
	bars := make(map[Drawn]uint64, len(rows))
	for _, row := range rows {
		bars[row.Drawn] = row.Bar
	}
	return bars, err
}

const (
	// A pair's place comes after those of the phrases.
	ofShard = `WITH
	assumeNotNull((SELECT spellings FROM jobs WHERE job = @job LIMIT 1)) AS phrases,
	assumeNotNull((SELECT any(texts) FROM pairings WHERE pairing = @pairing)) AS texts,
	assumeNotNull((SELECT any(others) FROM pairings WHERE pairing = @pairing)) AS others,
	assumeNotNull((SELECT any(pair_text) FROM pairings WHERE pairing = @pairing)) AS text_places,
	assumeNotNull((SELECT any(pair_other) FROM pairings WHERE pairing = @pairing)) AS other_places,
	place - length(phrases) AS pair_place
SELECT @corpus, @generation, @search, if(pair_place > 0, texts[text_places[pair_place] + 1], phrases[place]), @hashes[indexOf(@attempts, attempt)], @job`

	// One more label is ranked than is kept, and gives the floor.
	sealTies = `
INSERT INTO shard_ties (corpus, generation, search, text, content_hash, job, is_pair, labels, n_documents, floor, total)
` + ofShard + `, is_pair, arraySlice(top.1, 1, if(is_pair, @with, @domains) AS kept), arraySlice(top.2, 1, kept), (top.2)[kept + 1], arraySum(top.2)
FROM (
	SELECT attempt, place, is_pair, arraySort(each -> (-each.2, each.1), groupArray((substring(label, 2), n))) AS top
	FROM (
		SELECT attempt, place, label, startsWith(label, '` + PhraseLabel + `') AS is_pair, sum(held) AS n
		FROM (
			SELECT attempt, place, label, held FROM (` + storedBlocks + `)
			ARRAY JOIN labels AS label, tie_spelling AS places, tie_documents AS counts
			ARRAY JOIN places AS place, counts AS held
			UNION ALL
			SELECT attempt, place, label, 1 FROM (
				SELECT attempt, groupUniqArrayArray(arrayFilter((place, n) -> n > 0, spelling, n_documents)) AS places, groupUniqArrayArray(labels) AS all_labels
				FROM block_counts WHERE cut > 0 AND has(@batches, batch) AND has(@attempts, attempt) AND job = @job
				GROUP BY attempt, cut)
			ARRAY JOIN all_labels AS label
			ARRAY JOIN places AS place)
		GROUP BY attempt, place, label
		ORDER BY attempt, place, is_pair, n DESC, label
		LIMIT @ranked BY attempt, place, is_pair)
	GROUP BY attempt, place, is_pair)
SETTINGS max_block_size = 8192, ` + inBoundedMemory

	// The ranks are chosen first, so that no more text is held than is kept. Equal sentences have one rank, and the first of them stands.
	sealPassages = `
INSERT INTO shard_passages (corpus, generation, search, text, content_hash, job, rank, document, before, match, after, url, other)
` + ofShard + `, rank, document, parts[1], parts[2], parts[3], parts[4], if(pair_place > 0, others[other_places[pair_place] + 1], '')
FROM block_counts ARRAY JOIN passage_spelling AS place, passage_rank AS rank, passage_document AS document, passage_parts AS parts
WHERE has(@batches, batch) AND has(@attempts, attempt) AND job = @job AND (attempt, rank, document) IN (
	SELECT attempt, rank, min(document)
	FROM block_counts ARRAY JOIN passage_spelling AS place, passage_rank AS rank, passage_document AS document
	WHERE has(@batches, batch) AND has(@attempts, attempt) AND job = @job
	GROUP BY attempt, place, rank ORDER BY rank LIMIT @passages BY attempt, place)
SETTINGS max_block_size = 8192, min_insert_block_size_bytes = 30000000, ` + inBoundedMemory
)

// sealEvidence stores the ties and passages of some shards, which are read only once the manifest names those. args is Seal's.
func (t *Tally) sealEvidence(ctx context.Context, job Job, args []any) error {
	q, err := job.Sought()
	if err != nil {
		return fmt.Errorf("the job's search: %w", err)
	}
	args = slices.Concat(args, []any{
		ch.Named("search", q.ID), ch.Named("with", len(q.With)), ch.Named("domains", q.Domains),
		ch.Named("ranked", max(q.Domains+1, len(q.With))), ch.Named("passages", q.Passages),
	})
	var both errgroup.Group
	if len(job.Spellings) > 1000 { // Then their memory matters more than their time.
		both.SetLimit(1)
	}
	if q.Domains+len(q.With) > 0 {
		both.Go(func() error { return t.store.exec(ctx, sealTies, args...) })
	}
	if q.Passages > 0 {
		both.Go(func() error { return t.store.exec(ctx, sealPassages, args...) })
	}
	return both.Wait()
}
