package evidence

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/cloudflare/ahocorasick"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/language"
	"caravan/internal/language/sentence"
	"caravan/internal/matcher"
	"caravan/topics"
)

// draw finds the passages that may belong to a search.
//
// Each has a rank, which is a hash of the seed and of what it is. Those that are drawn
// are the lowest ranks, so they are uniform, and no order or split of the work can change them.
type draw struct {
	job       *Job
	rules     *language.Rules
	attempts  *attempts
	sought    []string // The spellings, folded if the job is.
	salts     []uint64
	sentences *ahocorasick.Matcher // If that is what it draws.
}

func newDraw(j *Job, rules *language.Rules) *draw {
	d := &draw{job: j, rules: rules, attempts: newAttempts(len(j.Spellings), j.Search.Passages)}
	if j.Search.Sentences {
		d.sentences = ahocorasick.NewStringMatcher(j.Spellings)
	}
	if j.Fold != nil {
		d.rules = rules.Folded()
	}
	for _, spelling := range j.Spellings {
		d.salts = append(d.salts, mix(xxhash.Sum64String(spelling)^mix(uint64(j.Search.Seed))))
		if j.Fold != nil {
			spelling = string(rules.AppendFolded(nil, []byte(spelling)))
		}
		d.sought = append(d.sought, spelling)
	}
	return d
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
	p := page{raw: b.Text, from: b.From, to: b.To}
	if b.Piece == 0 {
		if p.raw = b.Text[:b.Ends[document]]; document > 0 {
			p.raw = p.raw[b.Ends[document-1]:]
		}
		p.from, p.to = 0, len(p.raw)
	}
	first, r := len(passages), d.attempts.of(b.Attempt)
	if d.sentences != nil {
		passages = d.appendSentences(passages, p, r)
	} else {
		key := mix(mix(xxhash.Sum64(p.raw[p.from:p.to])+uint64(b.Numbers[document])*golden) + uint64(b.Piece)*golden)
		passages, err = d.appendOccurrences(passages, p, r, key, held)
	}
	for i := first; i < len(passages); i++ {
		passages[i].Document, passages[i].URL = uint64(b.Numbers[document]), valid(b.URLs[document])
	}
	return passages, err
}

// appendOccurrences ranks them from how many there are, and looks in the text only for the few that are low enough.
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
	if len(lows) > 0 {
		p.open(d.job.Fold)
	}
	for len(lows) > 0 {
		spelling, nth := lows[0].spelling, uint32(0)
		for start, end := range p.occurrences(d.rules, d.sought[spelling], d.job.least) {
			if nth++; nth-1 < lows[0].nth {
				continue
			}
			passages, lows = append(passages, p.passage(spelling+1, lows[0].rank, start, end)), lows[1:]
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

// appendSentences gives equal sentences one rank, so that they are drawn as one.
func (d *draw) appendSentences(passages []clickhouse.Passage, p page, r *ranks) []clickhouse.Passage {
	whole, at := string(p.raw), 0
	var ranked []byte
	for text := range sentence.Split(d.rules, whole) {
		start := at + strings.Index(whole[at:], text)
		if at = start + len(text); len(text) > sentence.MaxBytes || !utf8.ValidString(text) || strings.Contains(text, benchmark.Mask) {
			continue
		}
		for _, index := range d.sentences.MatchThreadSafe(p.raw[start:at]) {
			name := d.sought[index]
			mentions := sentence.Mentions(d.rules, text, name)
			if len(mentions) == 0 || start+mentions[0]+len(name) <= p.from || start+mentions[0]+len(name) > p.to {
				continue
			}
			ranked = append(append(append(binary.AppendVarint(ranked[:0], d.job.Search.Seed), name...), '\n'), text...)
			sum := sha256.Sum256(ranked)
			rank := binary.BigEndian.Uint64(sum[:])
			r.Lock()
			if rank <= r.bars[index] {
				r.meet(uint32(index), rank)
				kept := strings.Clone(text)
				passages = append(passages, clickhouse.Passage{Spelling: uint32(index + 1), Rank: rank, Before: kept[:mentions[0]], Match: name, After: kept[mentions[0]+len(name):]})
			}
			r.Unlock()
		}
	}
	return passages
}

// stillLowest leaves out those that have been undercut since they were found.
func (d *draw) stillLowest(attempt uint64, passages []clickhouse.Passage) []clickhouse.Passage {
	r := d.attempts.of(attempt)
	r.Lock()
	defer r.Unlock()
	return slices.DeleteFunc(passages, func(p clickhouse.Passage) bool { return p.Rank > r.bars[p.Spelling-1] })
}
