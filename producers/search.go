package producers

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"caravan/clickhouse"
	"caravan/internal/corpus"
	"caravan/internal/language"
	"caravan/topics"
)

// Excerpt is a source, or the first documents of one.
type Excerpt struct {
	Source      corpus.Source
	Options     corpus.Options
	ContentHash string // What it must be, if that is known.
	Documents   uint64
	Whole       bool // Documents is not a limit.
}

// Pass is a search, and what it is to read now.
type Pass struct {
	clickhouse.Search
	Scope    clickhouse.Scope
	Rules    *language.Rules
	Phrases  []string            // In order, each once.
	Pairing  *clickhouse.Pairing // The pairs of those phrases, if passages are to be drawn for any.
	Excerpts []Excerpt
	Others   []corpus.Source // The rest of what the corpus holds.

	Direct    bool
	Published func()
	Flow
}

// Search is a Count for each way in which the excerpts are read.
func Search(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, p Pass) (all Summary, err error) {
	var counts []Corpus
	listed, expected := slices.Clone(p.Others), map[string]string{}
	for _, e := range p.Excerpts {
		if e.Options.URLField = p.URLField; !e.Whole {
			e.Options.First = e.Documents
		}
		at := slices.IndexFunc(counts, func(c Corpus) bool { return c.Options == e.Options })
		if at < 0 {
			p.First = e.Options.First
			job := clickhouse.NewJob(p.Rules, p.Phrases, p.Scope.Normalization, e.Options.String()).For(p.Search)
			if p.Pairing != nil { // The search and its phrases decide it, so the job keeps its id.
				job.PairingID, job.Pairing = p.Pairing.ID, p.Pairing
			}
			at, counts = len(counts), append(counts, Corpus{Scope: p.Scope, Job: job, Options: e.Options, Direct: p.Direct, Flow: p.Flow, Published: p.Published})
		}
		counts[at].Sources, listed = append(counts[at].Sources, e.Source), append(listed, e.Source)
		if e.Source.Topic == "" {
			expected[e.Source.Name] = e.ContentHash
		}
	}
	for _, c := range counts {
		c.Listed, c.Expected = listed, expected
		summary, err := Count(ctx, store, cluster, c)
		all = Summary{all.Counted + summary.Counted, all.Unchanged + summary.Unchanged, append(all.Failures, summary.Failures...)}
		if err != nil {
			return all, err
		}
	}
	return all, nil
}

// Sample searches the excerpts for sentences, and stores those as the sample's. One that fails stores none, and the next goes on from there.
func Sample(ctx context.Context, store *clickhouse.Store, cluster *topics.Cluster, sample clickhouse.Sample, excerpts []Excerpt, flow Flow) error {
	languages, err := store.Languages.Catalog(ctx)
	if err != nil {
		return err
	}
	q := clickhouse.Search{Corpus: sample.Corpus, ID: sample.ID, Rule: "substring", Seed: sample.Seed, Passages: int(sample.Size), Sentences: true, URLField: "url"}
	summary, err := Search(ctx, store, cluster, Pass{
		Search: q, Scope: q.Scope(sample.Lang, clickhouse.Unfolded), Rules: languages.For(sample.Lang),
		Phrases: slices.Compact(slices.Sorted(slices.Values(sample.Spellings))), Excerpts: excerpts, Flow: flow,
	})
	if err := cmp.Or(err, errors.Join(summary.Failures...)); err != nil {
		return err
	}
	return store.Samples.SaveSentences(ctx, sample, q)
}
