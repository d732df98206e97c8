package evidence

import (
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"caravan/clickhouse"
	"caravan/internal/language"
	"caravan/internal/matcher"
	"caravan/topics"
)

// draw finds the passages that may belong to a search.
//
// Each has a rank, which is a hash of the seed and of what it is. Those that are drawn
// are the lowest ranks, so they are uniform, and no order or split of the work can change them.
type draw struct {
	job       *Job
	form      *language.Form
	attempts  *attempts
	sought    []string // The spellings, in the form.
	salts     []uint64
	sentences *sentences // If that is what it draws.
}

func newDraw(j *Job, form *language.Form) *draw {
	places := len(j.Spellings)
	if j.Pairing != nil {
		places += len(j.Pairing.PairText)
	}
	d := &draw{job: j, form: form, attempts: newAttempts(places, j.Search.Passages)}
	for _, spelling := range j.Spellings {
		d.salts = append(d.salts, d.salt(spelling))
		d.sought = append(d.sought, form.Name(spelling))
	}
	if j.Search.Sentences {
		d.sentences = newSentences(d.sought)
	}
	return d
}

func (d *draw) salt(spelling string) uint64 {
	return mix(xxhash.Sum64String(spelling) ^ mix(uint64(d.job.Search.Seed)))
}

// mix is SplitMix64's output function.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

const golden = 0x9E3779B97F4A7C15

// from appends the passages of one of a block's documents.
func (d *draw) from(b topics.Block, document int, held []matcher.Found, passages []clickhouse.Passage) (_ []clickhouse.Passage, err error) {
	p := pageOf(b, document, d.form)
	first, r := len(passages), d.attempts.of(b.Attempt)
	if d.sentences != nil {
		passages = d.appendSentences(passages, p, r)
	} else {
		passages, err = d.appendOccurrences(passages, p, r, p.key(b, document), held)
	}
	for i := first; i < len(passages); i++ {
		passages[i].Document, passages[i].URL = uint64(b.Numbers[document]), valid(b.URLs[document])
	}
	return passages, err
}

// appendOccurrences works out the ranks of a page's occurrences from their number alone, and then finds in the text only the few that rank low enough.
func (d *draw) appendOccurrences(passages []clickhouse.Passage, p page, r *ranks, key uint64, held []matcher.Found) ([]clickhouse.Passage, error) {
	type low struct {
		spelling, nth uint32
		rank          uint64
	}
	var lows []low
	r.Lock()
	for _, f := range held {
		for nth := range f.Meeting(d.job.least) {
			if rank := mix(key + d.salts[f.Spelling] + uint64(nth)*golden); rank <= r.bars[f.Spelling] {
				r.meet(f.Spelling, rank)
				lows = append(lows, low{f.Spelling, nth, rank})
			}
		}
	}
	lows = slices.DeleteFunc(lows, func(l low) bool { return l.rank > r.bars[l.spelling] })
	r.Unlock()
	if len(lows) == 0 {
		return passages, nil
	}
	text := d.form.Rewrite(p.written)
	for len(lows) > 0 {
		spelling, nth := lows[0].spelling, uint32(0)
		for found := range text.Occurrences(d.sought[spelling], d.job.least, text.Offset(p.from)) {
			if nth++; nth-1 < lows[0].nth {
				continue
			}
			passages, lows = append(passages, p.passage(spelling+1, lows[0].rank, text.Written(found))), lows[1:]
			if len(lows) == 0 || lows[0].spelling != spelling {
				break
			}
		}
		if len(lows) > 0 && lows[0].spelling == spelling {
			return nil, fmt.Errorf("a fault in caravan: a document has %q %d times, and was counted as having more", d.sought[spelling], nth)
		}
	}
	return passages, nil
}

// stillLowest leaves out those that have been undercut since they were found.
func (d *draw) stillLowest(attempt uint64, passages []clickhouse.Passage) []clickhouse.Passage {
	r := d.attempts.of(attempt)
	r.Lock()
	defer r.Unlock()
	return slices.DeleteFunc(passages, func(p clickhouse.Passage) bool { return p.Rank > r.bars[p.Spelling-1] })
}
