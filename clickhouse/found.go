package clickhouse

import (
	"context"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"golang.org/x/sync/errgroup"
)

// Found is what a search has found for some of its phrases, in the shards that it has read.
type Found struct {
	Shards, Documents, Bytes uint64
	Counts                   []PhraseCount // In the order asked.
	Domains, Pairs           []PhraseTie   // The most documents first.
	Passages                 []PhrasePassage
	Together                 []PairCount // The pairs that passages were drawn for, if they occur.
}

// PhraseCount is a row of phrase_counts.
type PhraseCount struct {
	Text      string `ch:"text"`
	Substring uint64 `ch:"n_substring"`
	Word      uint64 `ch:"n_word"`
	Clitic    uint64 `ch:"n_clitic"`
	Documents uint64 `ch:"n_documents"`
}

// PhraseTie is a row of phrase_domains or phrase_pairs.
type PhraseTie struct {
	Text      string `ch:"text"`
	Label     string `ch:"label"`
	IsPair    bool   `ch:"is_pair"`
	Documents uint64 `ch:"n_documents"`
	AtMost    uint64 `ch:"n_documents_max"`
}

// PairCount is how often the two sides of a pair occur together.
type PairCount struct {
	Drawn
	Documents uint64 `ch:"n_documents"`
	Sentences uint64 `ch:"n_sentences"`
}

// PhrasePassage is a row of passages or of pair_passages.
type PhrasePassage struct {
	Drawn
	Before   string `ch:"before"`
	Match    string `ch:"match"`
	After    string `ch:"after"`
	URL      string `ch:"url"`
	Source   string `ch:"source"`
	Document uint64 `ch:"document"`
}

// Found reads a search by its id, whether or not it is the one that the tables show. It gives the counts of all the
// phrases, and for the first few of them so many domains and passages.
func (r Searches) Found(ctx context.Context, q Search, scope Scope, phrases []string, few, domains, passages int) (f Found, err error) {
	args := scope.args(ch.Named("few", phrases[:min(few, len(phrases))]),
		ch.Named("domains", domains), ch.Named("passages", min(passages, q.Passages)))
	var reads errgroup.Group
	reads.Go(func() (err error) {
		f.Passages, err = selectAll[PhrasePassage](ctx, r.store, `SELECT text, other, before, match, after, url, source, document FROM `+sharedQuery("search_passages")+`
			WHERE corpus = @corpus AND search = @search AND text IN @few ORDER BY text, other, rank, content_hash LIMIT @passages BY text, other`, args...)
		return err
	})
	reads.Go(func() (err error) {
		f.Together, err = selectAll[PairCount](ctx, r.store, `
			SELECT pair_text AS text, pair_other AS other, pair_documents AS n_documents, pair_sentences AS n_sentences
			FROM current_totals ARRAY JOIN pair_text, pair_other, pair_documents, pair_sentences
			WHERE `+inScope+` AND pair_text IN @few ORDER BY n_sentences DESC, n_documents DESC, other`, args...)
		return err
	})
	reads.Go(func() error {
		ties, err := selectAll[PhraseTie](ctx, r.store, `SELECT text, label, is_pair, n_documents, n_documents_max FROM `+sharedQuery("search_ties")+`
			WHERE corpus = @corpus AND search = @search AND text IN @few ORDER BY n_documents DESC, label LIMIT @domains BY text, if(is_pair, label, '')`, args...)
		for _, tie := range ties {
			if !tie.IsPair {
				f.Domains = append(f.Domains, tie)
			} else if tie.Label != tie.Text {
				f.Pairs = append(f.Pairs, tie)
			}
		}
		return err
	})
	reads.Go(func() error {
		rows, err := selectAll[struct {
			PhraseCount
			Shards    uint64 `ch:"shards"`
			Documents uint64 `ch:"documents"`
			Bytes     uint64 `ch:"bytes"`
		}](ctx, r.store, `SELECT text, n_substring, n_word, n_clitic, n_documents, shards, documents, bytes
			FROM current_totals ARRAY JOIN text, n_substring, n_word, n_clitic, n_documents WHERE `+inScope, args...)
		byText := map[string]PhraseCount{}
		for _, row := range rows {
			byText[row.Text], f.Shards, f.Documents, f.Bytes = row.PhraseCount, row.Shards, row.Documents, row.Bytes
		}
		for _, phrase := range phrases {
			if count, ok := byText[phrase]; ok {
				f.Counts = append(f.Counts, count)
			}
		}
		return err
	})
	err = reads.Wait()
	return f, err
}
