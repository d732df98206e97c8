package evidence

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cloudflare/ahocorasick"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/language/sentence"
)

// sentences says which spellings a sentence may mention.
type sentences struct {
	matcher   *ahocorasick.Matcher
	names     []string         // The matcher's. It cannot hold one twice.
	spellings map[string][]int // By name: those that are typed forms of it.
}

func newSentences(sought []string) *sentences {
	s := &sentences{spellings: map[string][]int{}}
	for index, name := range sought {
		if name != "" {
			s.spellings[name] = append(s.spellings[name], index)
		}
	}
	s.names = slices.Sorted(maps.Keys(s.spellings))
	s.matcher = ahocorasick.NewStringMatcher(s.names)
	return s
}

// in takes a sentence in the form of the names.
func (s *sentences) in(text string) (spellings []int) {
	for _, place := range s.matcher.MatchThreadSafe([]byte(text)) {
		spellings = append(spellings, s.spellings[s.names[place]]...)
	}
	return spellings
}

// appendSentences gives sentences that are written alike one rank, so that they are drawn as one.
func (d *draw) appendSentences(passages []clickhouse.Passage, p page, r *ranks) []clickhouse.Passage {
	whole, end := string(p.written), 0
	var ranked []byte
	for text := range sentence.Split(d.job.rules, whole) {
		start := end + strings.Index(whole[end:], text)
		end = start + len(text)
		if len(text) > sentence.MaxBytes || !utf8.ValidString(text) || strings.Contains(text, benchmark.Mask) {
			continue
		}
		for _, index := range d.sentences.in(d.form.String(text)) {
			name := d.job.Spellings[index]
			mentions := sentence.Find(d.job.rules, text, name)
			if len(mentions) == 0 || start+mentions[0].End <= p.from || start+mentions[0].End > p.to {
				continue
			}
			ranked = append(append(append(binary.AppendVarint(ranked[:0], d.job.Search.Seed), name...), '\n'), text...)
			sum := sha256.Sum256(ranked)
			rank := binary.BigEndian.Uint64(sum[:])
			if r.admits(uint32(index), rank) {
				kept, match := strings.Clone(text), mentions[0]
				passages = append(passages, clickhouse.Passage{
					Spelling: uint32(index + 1), Rank: rank, Before: kept[:match.Start], Match: kept[match.Start:match.End], After: kept[match.End:],
				})
			}
		}
	}
	return passages
}
