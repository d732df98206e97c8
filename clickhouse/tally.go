package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"caravan/internal/base/digest"
)

// Tally is one command's writes to a scope. Each row says which generation of the corpus and which edition of the
// spellings the command began with, and readers choose by those. So a command that has been overtaken
// by a drop, or by a count of newer spellings, can undo neither, whenever its writes land.
type Tally struct {
	store      *Store
	scope      Scope
	dictionary string
	generation uint64
	edition    int64
}

// Tally begins counting the spellings of a benchmark's version or, given "", of the one that is loaded.
// With no dictionary, it goes on with that of the totals so far.
func (r Corpora) Tally(ctx context.Context, scope Scope, version, dictionary string) (t *Tally, err error) {
	t = &Tally{store: r.store, scope: scope, dictionary: dictionary}
	if t.generation, err = r.generation(ctx, scope.Corpus); err != nil {
		return nil, err
	}
	if dictionary == "" {
		totals, err := t.published(ctx)
		t.dictionary, t.edition = totals.Dictionary, totals.Edition
		return t, err
	}
	t.edition, err = selectValue[int64](ctx, r.store,
		"SELECT toUnixTimestamp64Nano(max(loaded_at)) FROM benchmark_loads WHERE benchmark = ? AND has(['', version], ?)", scope.Benchmark, version)
	return t, err
}

// ErrOvertaken is the error of a count whose results will not be read.
var ErrOvertaken = errors.New("this count has been overtaken")

// Check returns an error if there is no point in going on. The totals are safe without it.
func (t *Tally) Check(ctx context.Context) error {
	generation, err := t.store.Corpora.generation(ctx, t.scope.Corpus)
	if err != nil {
		return err
	}
	if generation != t.generation {
		return errors.Join(fmt.Errorf("%w: the corpus %q was dropped while it was being counted", ErrOvertaken, t.scope.Corpus),
			t.store.Corpora.sweep(ctx, t.scope.Corpus, generation))
	}
	if t.scope.IsSearch() {
		return nil
	}
	if loaded, err := selectValue[uint64](ctx, t.store, "SELECT count() FROM benchmark_loads WHERE benchmark = ?", t.scope.Benchmark); err != nil {
		return err
	} else if loaded == 0 {
		return fmt.Errorf("%w: %w", ErrOvertaken, Drop{Benchmark: t.scope.Benchmark})
	}
	totals, err := t.published(ctx)
	if err != nil {
		return err
	}
	if t.yieldsTo(totals) {
		return fmt.Errorf("%w: %q has since been counted for a newer version of the benchmark, and those totals stay", ErrOvertaken, t.scope.Corpus)
	}
	return t.store.Corpora.CheckLanguage(ctx, t.scope)
}

// Record notes an event for each of the sources.
func (t *Tally) Record(ctx context.Context, event Event, sources []Source) error {
	return insert(ctx, t.store, `source_events (corpus, benchmark, search, lang, normalization, corpus_lang, generation, edition,
		event, source, dictionary, job, fingerprint, content_hash, bad_lines, error)`,
		sources, func(src Source) []any {
			return []any{
				t.scope.Corpus, t.scope.Benchmark, t.scope.Search, t.scope.Lang, t.scope.Normalization, t.scope.CorpusLang, t.generation, t.edition,
				string(event), src.Name, src.Dictionary, src.Job, src.Fingerprint, src.ContentHash, src.BadLines, src.Error,
			}
		})
}

// published is what a scope's totals were made from. It is empty if there are none.
type published struct {
	Dictionary string `ch:"dictionary"`
	Digest     string `ch:"shard_digest"`
	Edition    int64  `ch:"edition"`
}

func (t *Tally) published(ctx context.Context) (published, error) {
	totals, err := selectOne[published](ctx, t.store, "SELECT dictionary, shard_digest, edition FROM current_totals WHERE "+inScope, t.scope.args()...)
	if totals == nil {
		return published{}, err
	}
	return *totals, nil
}

func (t *Tally) yieldsTo(totals published) bool {
	return totals.Dictionary != t.dictionary && totals.Edition > t.edition
}

const publishQuery = `
INSERT INTO corpus_totals (corpus, benchmark, search, lang, normalization, generation, edition, dictionary, shard_digest,
	shards, documents, lines, words, bytes, bad_lines, invalid_bytes, text, n_substring, n_word, n_clitic, n_documents, n_documents_clitic, unit,
	pairing, pair_text, pair_other, pair_documents, pair_sentences, pair_documents_aliases, pair_sentences_aliases)
WITH
	sealed AS (SELECT * FROM shard_counts WHERE corpus = @corpus AND generation = @generation AND concat(job, content_hash) IN @shards LIMIT 1 BY content_hash),
	(SELECT (count(), sum(documents), sum(lines), sum(words), sum(bytes), sum(bad_lines), sum(invalid_bytes), min(has_documents)) FROM sealed) AS size,
	(SELECT if(uniqExact(pairing) = 1, toString(any(pairing)), '') FROM sealed) AS common_pairing,
	(SELECT any(texts) FROM pairings WHERE pairing = common_pairing) AS paired_texts, (SELECT any(others) FROM pairings WHERE pairing = common_pairing) AS paired_others
SELECT
	@corpus, @benchmark, @search, @lang, @normalization, @generation, @edition, @dictionary, @digest,
	size.1, size.2, size.3, size.4, size.5, size.6, size.7, totals.1, totals.2, totals.3, totals.4, if(size.8, totals.5, []), if(size.8, totals.6, []),
	(SELECT argMax(unit, job) FROM jobs WHERE dictionary = @dictionary), common_pairing, paired.*
FROM (
	SELECT arraySort(total -> total.1, groupArray((spelled, substring, word, clitic, holding, holding_clitic))) AS totals
	FROM (
		SELECT spelled, place FROM (SELECT spellings FROM jobs WHERE dictionary = @dictionary LIMIT 1)
		ARRAY JOIN spellings AS spelled, arrayEnumerate(spellings) AS place) AS dictionary
	LEFT JOIN (
		SELECT place, sum(s) AS substring, sum(w) AS word, sum(c) AS clitic, sum(d) AS holding, sum(e) AS holding_clitic
		FROM sealed ARRAY JOIN spelling AS place, n_substring AS s, n_word AS w, n_clitic AS c,
			arrayResize(n_documents, length(spelling)) AS d, arrayResize(n_documents_clitic, length(spelling)) AS e
		GROUP BY place) AS sums USING (place)) AS spelt
CROSS JOIN (
	SELECT groupArray(paired_texts[text_place + 1]), groupArray(paired_others[other_place + 1]),
		groupArray(in_documents), groupArray(in_sentences), groupArray(in_documents_aliases), groupArray(in_sentences_aliases)
	FROM (
		SELECT place, text_place, other_place FROM (SELECT pair_text, pair_other FROM pairings WHERE pairing = common_pairing LIMIT 1)
		ARRAY JOIN arrayEnumerate(pair_text) AS place, pair_text AS text_place, pair_other AS other_place) AS sought
	INNER JOIN (SELECT ` + summedPairs + ` FROM sealed ` + eachPair + ` GROUP BY place) AS found USING (place)) AS paired
WHERE size.1 = @count
SETTINGS max_block_size = 1024`

// Publish recomputes the totals from the shards in the manifest that were counted with
// this dictionary. It writes nothing if they are up to date, or if the count has been overtaken.
//
// Two producers may publish at once, and the staler totals may land last. So each
// looks again after writing, and the last one to finish leaves the right ones.
func (t *Tally) Publish(ctx context.Context) error {
	for written := false; ; written = true {
		totals, err := t.published(ctx)
		if err != nil {
			return err
		}
		shards, err := t.shards(ctx)
		if err != nil {
			return err
		}
		generation, err := t.store.Corpora.generation(ctx, t.scope.Corpus)
		if err != nil {
			return err
		}
		want := published{t.dictionary, digest.Of(shards...), max(t.edition, totals.Edition)}
		// Totals of another dictionary are kept until this count has a shard to put in their place. They are also replaced only once:
		// two commands with different counting rules have different dictionaries for one edition, and would overwrite each other for ever.
		displaces := totals.Dictionary != t.dictionary || t.dictionary == ""
		if totals == want || generation != t.generation || t.yieldsTo(totals) || (displaces && (len(shards) == 0 || (written && totals.Edition == t.edition))) {
			return nil
		}
		// The list of shards is part of the query: about a megabyte for all of mC4.
		err = t.store.exec(withLongQueries(ctx), publishQuery, t.scope.args(
			ch.Named("generation", t.generation), ch.Named("edition", want.Edition), ch.Named("dictionary", t.dictionary),
			ch.Named("digest", want.Digest), ch.Named("shards", append(shards, "")), ch.Named("count", len(shards)))...)
		if err != nil {
			return err
		}
	}
}

// shards returns the job and content hash of each distinct content in the manifest. The corpora view takes the same.
func (t *Tally) shards(ctx context.Context) ([]string, error) {
	sources, err := t.store.Corpora.Manifest(ctx, t.scope)
	byContent := map[string]string{}
	for _, source := range sources {
		if source.ContentHash != "" && source.Dictionary == t.dictionary {
			byContent[source.ContentHash] = source.Job + source.ContentHash
		}
	}
	return slices.Sorted(maps.Values(byContent)), err
}
