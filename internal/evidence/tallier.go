// Package evidence turns blocks into rows: their counts, their pairs and, for a search, the domains and passages behind them. It does no I/O.
package evidence

import (
	"slices"
	"sync"

	"caravan/clickhouse"
	"caravan/internal/language"
	"caravan/internal/language/sentence"
	"caravan/internal/language/spelling"
	"caravan/internal/matcher"
	"caravan/topics"
)

// Job is a compiled clickhouse.Job. It is safe for concurrent use.
type Job struct {
	clickhouse.Job
	Search clickhouse.Search // Empty for a count.
	Fold   *language.Rules   // nil if it does not fold.

	rules    *language.Rules
	least    language.Standing  // What puts a spelling in a document.
	with     []bool             // By spelling.
	draw     *draw              // nil if it takes no passages.
	splitter *sentence.Splitter // nil if it counts no pairs.
	talliers sync.Pool
}

// Compile builds a job's automaton.
func Compile(stored clickhouse.Job, rules *language.Rules, search clickhouse.Search) (*Job, error) {
	j := &Job{Job: stored, Search: search, rules: rules, least: language.StandingOf(search.Rule), with: make([]bool, len(stored.Spellings))}
	if stored.Normalization == clickhouse.Folded {
		j.Fold = rules
	}
	var pairs *Pairs
	sought := stored.Spellings
	if stored.Pairing != nil {
		pairs, j.splitter = CompilePairs(stored), sentence.NewSplitter(stored.Pairing.Stops)
		sought = pairs.names
	}
	names := make([]string, len(sought))
	for i, written := range sought {
		names[i] = spelling.Clean(written) // A published benchmark may keep an invisible character, so that its ids stay.
	}
	automaton, err := matcher.New(names, rules, j.Fold != nil)
	if err != nil {
		return nil, err
	}
	for i, phrase := range stored.Spellings {
		j.with[i] = slices.Contains(search.With, phrase)
	}
	if search.Passages > 0 {
		j.draw = newDraw(j, rules.Form(j.Fold != nil))
	}
	j.talliers.New = func() any {
		t := &Tallier{job: j, counter: automaton.NewCounter(), documents: make([][2]uint32, len(stored.Spellings)), ties: ties{}}
		if pairs != nil {
			t.paired = &paired{counter: pairs.Counter(), locator: matcher.Locator{Wanted: pairs.wanted(), Least: language.StandingOf(stored.Pairing.Rule)}}
			t.counter.Locate(&t.paired.locator)
		}
		return t
	}
	return j, nil
}

// Tallier gathers blocks of one attempt into a row.
type Tallier struct {
	job       *Job
	counter   *matcher.Counter
	documents [][2]uint32 // By spelling: under the job's rule, and with clitics.
	cut       uint64
	paired    *paired // nil if the job counts no pairs.
	ties      ties
	tied      int
	passages  []clickhouse.Passage
	held      []matcher.Found
	err       error
}

// Tallier returns an empty one.
func (j *Job) Tallier() *Tallier { return j.talliers.Get().(*Tallier) }

// Release is for when all that was added has been taken.
func (t *Tallier) Release() { t.job.talliers.Put(t) }

// Add takes a block. A piece of a document must be the only one in its row.
func (t *Tallier) Add(b topics.Block) {
	if !t.job.Documents || len(b.Ends) == 0 {
		t.counter.Add(b.Text, b.From, b.To)
		return
	}
	if t.paired != nil {
		t.markSentences(b)
		defer t.countPairs(b)
	}
	least := t.job.least
	t.counter.AddDocuments(b.Text, b.From, b.Ends, min(least, language.Clitic), func(document int, found []matcher.Found) {
		t.held = t.held[:0]
		for _, f := range found {
			if int(f.Spelling) >= len(t.documents) { // It is sought only as a side of pairs.
				continue
			}
			n, own := &t.documents[f.Spelling], min(1, f.Meeting(least))
			n[0], n[1] = n[0]+own, n[1]+min(1, f.Meeting(language.Clitic))
			if own > 0 && t.job.Search.Rule != "" {
				t.held = append(t.held, f)
			}
		}
		if len(t.held) > 0 {
			t.gather(b, document)
		}
	})
	if b.Piece > 0 {
		t.cut = uint64(b.Numbers[0]) + 1
	}
}

func (t *Tallier) gather(b topics.Block, document int) {
	var labels []string
	if t.job.Search.Domains > 0 {
		if domain := Domain(string(b.URLs[document])); domain != "" {
			labels = append(labels, clickhouse.DomainLabel+domain)
		}
	}
	for _, f := range t.held {
		if t.job.with[f.Spelling] {
			labels = append(labels, clickhouse.PhraseLabel+t.job.Spellings[f.Spelling])
		}
	}
	for _, label := range labels {
		if b.Piece > 0 { // Only the seal sees all that its document holds.
			t.ties.add(label, nil)
		} else {
			t.tied += t.ties.add(label, t.held)
		}
	}
	if t.job.draw != nil && t.err == nil {
		t.passages, t.err = t.job.draw.from(b, document, t.held, t.passages)
	}
}

// IsFull reports whether the row so far is as large as one should be.
func (t *Tallier) IsFull() bool { return t.tied+20*len(t.passages) > 1<<19 }

// Take returns the row of all that has been added since the last time, which must be under 4 GiB of text.
func (t *Tallier) Take(id clickhouse.BlockID) (clickhouse.BlockCounts, error) {
	counts := t.counter.Take()
	row := clickhouse.BlockCounts{BlockID: id, Job: t.job.ID, Words: counts.Words, Cut: t.cut, Ties: t.ties.take()}
	columns := []*[]uint32{&row.Spelling, &row.Substring, &row.Word, &row.Clitic}
	for _, column := range columns {
		*column = make([]uint32, 0, len(counts.Spelling))
	}
	for i, index := range counts.Spelling {
		if int(index) >= len(t.documents) {
			continue
		}
		row.Spelling, row.Substring = append(row.Spelling, index+1), append(row.Substring, counts.Substring[i])
		row.Word, row.Clitic = append(row.Word, counts.Word[i]), append(row.Clitic, counts.Clitic[i])
		if t.job.Documents {
			row.Documents, row.DocumentsClitic = append(row.Documents, t.documents[index][0]), append(row.DocumentsClitic, t.documents[index][1])
			t.documents[index] = [2]uint32{}
		}
	}
	if p := t.paired; p != nil {
		row.Pairs, row.Piece, p.piece = p.counter.Take(), p.piece, clickhouse.Piece{}
	}
	if len(t.passages) > 0 {
		row.Passages = t.job.draw.stillLowest(id.Attempt, t.passages)
	}
	err := t.err
	t.cut, t.tied, t.passages, t.err = 0, 0, nil, nil
	return row, err
}

// ties is, by label and spelling, the documents that have both.
type ties map[string]map[uint32]uint32

// add returns how much it has grown.
func (t ties) add(label string, held []matcher.Found) int {
	documents := t[label]
	if documents == nil {
		documents = make(map[uint32]uint32, len(held))
		t[label] = documents
	}
	before := len(documents)
	for _, f := range held {
		documents[f.Spelling]++
	}
	return len(documents) - before
}

func (t ties) take() (all []clickhouse.Ties) {
	for label, documents := range t {
		each := clickhouse.Ties{Label: label}
		for index, n := range documents {
			each.Spelling, each.Documents = append(each.Spelling, index+1), append(each.Documents, n)
		}
		all = append(all, each)
	}
	clear(t)
	return all
}
