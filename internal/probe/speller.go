package probe

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"caravan/internal/benchmark"
	"caravan/internal/language"
	"caravan/internal/language/sentence"
)

const (
	mostTwins = 16
	twinTries = 200
)

// speller changes single letters of one language. It is safe for concurrent use.
type speller struct {
	rules   *language.Rules
	letters map[letterKind][]rune // As often as the benchmark's spellings have them.
	known   map[string]bool       // The word list and the benchmark's spellings, folded, and without their articles too.
	made    sync.Map              // A spelling's twins.
}

// letterKind is what a letter has in common with the one that replaces it, so that the word still looks like one.
type letterKind struct {
	block                    rune // Of Unicode, which stands for its script.
	isUpper, isFirst, isLast bool
}

type letter struct {
	at, size int
	kind     letterKind
	word     sentence.Word
}

func newSpeller(b *benchmark.Benchmark, lang string, words []string) *speller {
	s := &speller{rules: b.Rules.For(lang), letters: map[letterKind][]rune{}, known: map[string]bool{}}
	place := slices.Index(b.Languages, lang)
	for _, e := range b.Entities {
		words = append(words, e.Text[place])
		for _, l := range s.lettersOf(e.Text[place]) {
			r, _ := utf8.DecodeRuneInString(e.Text[place][l.at:])
			s.letters[l.kind] = append(s.letters[l.kind], r)
		}
	}
	for _, word := range words {
		s.known[s.folded(word)], s.known[s.stem(s.folded(word))] = true, true
	}
	return s
}

func (s *speller) folded(text string) string { return string(s.rules.AppendFolded(nil, []byte(text))) }

// stem is a word without an article that is written onto it.
func (s *speller) stem(word string) string {
	for _, article := range s.rules.Articles {
		if rest, ok := strings.CutPrefix(word, article); ok && utf8.RuneCountInString(rest) > 1 {
			return rest
		}
	}
	return word
}

func (s *speller) isKnown(text string) bool {
	return s.known[s.folded(text)] || s.known[s.stem(s.folded(text))]
}

// lettersOf leaves out those of articles.
func (s *speller) lettersOf(text string) (letters []letter) {
	for _, word := range sentence.Words(s.rules, text) {
		stem := s.stem(text[word.Start:word.End])
		for i, r := range stem {
			if size := utf8.RuneLen(r); unicode.IsLetter(r) && !unicode.Is(unicode.Lm, r) {
				block := r >> 7
				if r >= 0x3400 { // Han and Hangul take many.
					block = r >> 15 << 15
				}
				letters = append(letters, letter{word.End - len(stem) + i, size, letterKind{block, unicode.IsUpper(r), i == 0, i+size == len(stem)}, word})
			}
		}
	}
	return letters
}

// change replaces one of some letters of a text, and returns the new text and word. It is false if that gave nothing new.
func (s *speller) change(text string, letters []letter, random *rand.Rand) (changed, word string, ok bool) {
	l := letters[random.IntN(len(letters))]
	alike := s.letters[l.kind]
	if len(alike) == 0 {
		return text, "", false
	}
	other := string(alike[random.IntN(len(alike))])
	word = text[l.word.Start:l.at] + other + text[l.at+l.size:l.word.End]
	return text[:l.word.Start] + word + text[l.word.End:], word, s.folded(other) != s.folded(text[l.at:l.at+l.size])
}

func seeded(seed string) *rand.Rand { return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed)))) }

// twins returns names that differ from one by a letter, and of which neither the whole nor the changed word is known.
func (s *speller) twins(name string, seed int64) (twins []string) {
	if made, ok := s.made.Load(name); ok {
		return made.([]string)
	}
	letters, random := s.lettersOf(name), seeded(fmt.Sprint(seed, " ", name))
	for try := 0; try < twinTries && len(twins) < mostTwins && len(letters) > 0; try++ {
		twin, word, ok := s.change(name, letters, random)
		// With no spaces, any one character may be a word.
		if ok && !s.isKnown(twin) && (s.rules.Unspaced() || !s.isKnown(word)) && !slices.Contains(twins, twin) {
			twins = append(twins, twin)
		}
	}
	s.made.Store(name, twins)
	return twins
}

// misspelt changes a letter in one of two texts, if it can. Between them is the entity, whose clitics it leaves alone.
func (s *speller) misspelt(before, after, seed string) [2]string {
	sides, random := [2]string{before, after}, seeded(seed)
	letters := [2][]letter{
		slices.DeleteFunc(s.lettersOf(before), func(l letter) bool { return l.word.End == len(before) }),
		slices.DeleteFunc(s.lettersOf(after), func(l letter) bool { return l.word.Start == 0 }),
	}
	for try := 0; try < twinTries && len(letters[0])+len(letters[1]) > 0; try++ {
		side := 0
		if random.IntN(len(letters[0])+len(letters[1])) >= len(letters[0]) {
			side = 1
		}
		if changed, _, ok := s.change(sides[side], letters[side], random); ok {
			sides[side] = changed
			break
		}
	}
	return sides
}
