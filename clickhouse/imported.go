package clickhouse

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"caravan/internal/base/digest"
)

// Imported is counts that another program has made. They are stored as the totals of a corpus with one source.
type Imported struct {
	Files []string // Their names, without folders.
	Rules []string // A rule for the spellings, one for the pairs, or both.
	Words uint64   // The corpus's size, or 0 if it is not known.
	Unit  string

	Texts  []string // In order.
	Counts []uint64

	Pairing    *Pairing // nil if there are no pairs.
	PairCounts []uint64 // One for each of its pairs.
}

const importedSource = "imported:"

// IsImported reports whether a corpus has imported counts, and so no text.
func (r Corpora) IsImported(ctx context.Context, corpus string) (bool, error) {
	return selectValue[bool](ctx, r.store, "SELECT toBool(count()) FROM "+currentEvents+" WHERE corpus = ? AND startsWith(source, ?)", corpus, importedSource)
}

// RefuseImported returns an error if a corpus has imported counts. It is for the commands that work with a corpus's text.
func (r Corpora) RefuseImported(ctx context.Context, corpus string) error {
	if isImported, err := r.IsImported(ctx, corpus); !isImported {
		return err
	}
	return fmt.Errorf("the corpus %q has imported counts, and no text: `caravan corpus import` replaces them, and text needs a corpus of another name", corpus)
}

// ImportedRules returns those of a scope's imported counts.
func (r Corpora) ImportedRules(ctx context.Context, scope Scope) ([]string, error) {
	return selectValue[[]string](ctx, r.store, "SELECT any(imported) FROM current_totals WHERE "+inScope, scope.args()...)
}

// Import makes some counts a scope's, in place of any that were imported before. The totals are written last, at one stroke.
func (r Corpora) Import(ctx context.Context, scope Scope, counts Imported) error {
	pairing, pairText, pairOther := "", []string{}, []string{}
	if p := counts.Pairing; p != nil {
		pairing = p.ID
		for i := range p.PairText {
			pairText, pairOther = append(pairText, p.Pair(i).Text), append(pairOther, p.Pair(i).Other)
		}
		if err := r.store.Jobs.savePairing(ctx, p); err != nil {
			return err
		}
	}
	hash := digest.Of(digest.Of(counts.Rules...), digest.Of(counts.Texts...), fmt.Sprint(counts.Words, counts.Counts, counts.PairCounts), pairing)
	job := digest.Of(importedSource, hash)
	source := Source{Name: importedSource + strings.Join(counts.Files, ", "), Dictionary: job, Job: job, ContentHash: hash}
	t, err := r.Tally(ctx, scope, "", job)
	if err != nil {
		return err
	}
	earlier, err := r.Manifest(ctx, scope)
	if err != nil {
		return err
	}
	totals, err := t.published(ctx)
	if err != nil {
		return err
	}
	t.edition = max(t.edition, totals.Edition)
	if err := insertOne(ctx, r.store, "shard_counts (corpus, generation, job, content_hash)", scope.Corpus, t.generation, job, hash); err != nil {
		return err
	}
	if err := t.Record(ctx, Counted, []Source{source}); err != nil {
		return err
	}
	if err := t.Record(ctx, Removed, slices.DeleteFunc(earlier, func(s Source) bool { return s.Name == source.Name })); err != nil {
		return err
	}
	n, pairs, documents := counts.Counts, counts.PairCounts, []uint64{}
	if slices.Contains(counts.Rules, "documents") {
		documents = n
	}
	return insertOne(ctx, r.store, `corpus_totals (corpus, benchmark, lang, normalization, generation, edition, dictionary, shard_digest, shards, imported, words, unit,
		text, n_substring, n_word, n_clitic, n_documents, n_documents_clitic,
		pairing, pair_text, pair_other, pair_documents, pair_sentences, pair_documents_aliases, pair_sentences_aliases)`,
		scope.Corpus, scope.Benchmark, scope.Lang, scope.Normalization, t.generation, t.edition, job, digest.Of(job+hash), uint64(1), counts.Rules, counts.Words, counts.Unit,
		counts.Texts, n, n, n, documents, documents,
		pairing, pairText, pairOther, pairs, pairs, pairs, pairs)
}
