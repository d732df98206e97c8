// Package matcher counts spellings in text with an Aho-Corasick automaton, as substrings, whole
// words and words with clitics, in one pass. It does no I/O. docs/matcher.md explains the design.
package matcher

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"caravan/internal/language"
	"caravan/internal/language/spelling"
)

const (
	// rowSize is the entries in a state's row of the table: six cache lines.
	rowSize = 96

	// A state is the offset of its row. Where a pattern ends, the row starts one
	// entry late, so the state is odd, and the entry before it holds the longest
	// such pattern: its number, and above that its length in symbols.
	patternBits = 20

	// MaxSpellings is the size of the largest dictionary.
	MaxSpellings = 1<<patternBits - 1

	maxTableBytes = 4 << 30

	// Margin is how many bytes of its neighbours a piece of a longer line needs on
	// each side to be counted exactly, once the form has nothing left to drop from it.
	Margin = (spelling.MaxLength + language.MaxClitics + 2) * maxTypedBytes

	// maxTypedBytes is the most that one character of a spelling takes in a text, where it may be three.
	maxTypedBytes = 3 * utf8.UTFMax

	// maxSymbols is the longest pattern whose length fits beside its number.
	maxSymbols = 1<<(32-patternBits) - 1
)

// Automaton is a compiled dictionary. It is safe for concurrent use, by one Counter a goroutine.
type Automaton struct {
	form     *language.Form
	space    byte            // The symbol of a space, if runs of them are to be made one. Otherwise 0.
	encode   func(rune) code // Gives the symbols of a character that is in the form.
	table    []uint32
	patterns []pattern // Shortest first. Number 0 stands for none.
	owners   []uint32  // Spelling indexes, grouped by pattern: the form can merge spellings.

	// Hits are either tallied by their context, with these three,
	alphabet *alphabet
	steps    [256]contextMap
	accepts  [contexts]uint32
	// or judged one by one.
	judge *judge
}

type pattern struct {
	toSuffix   contextMap // From this pattern's context to that of its suffix.
	suffix     uint32     // The longest pattern that is a proper suffix of this one.
	first, end uint32     // Its range of owners.
	length     uint32     // In symbols.
	isCertain  bool       // None of its characters shares a column, so a judge need not look at them.
}

// encoded is a spelling as symbols.
type encoded struct {
	symbols []byte
	index   uint32
}

// New compiles spellings. Both they and the text are put in the language's form, which with fold is the folded one.
func New(spellings []string, rules *language.Rules, fold bool) (*Automaton, error) {
	if len(spellings) > MaxSpellings {
		return nil, fmt.Errorf("%d spellings are more than the limit of %d", len(spellings), MaxSpellings)
	}
	for _, s := range spellings {
		if n := utf8.RuneCountInString(s); n > spelling.MaxLength {
			return nil, fmt.Errorf("the spelling %.20q… has %d characters, more than the limit of %d", s, n, spelling.MaxLength)
		}
		if !utf8.ValidString(s) || strings.ContainsAny(s, "\r\n") {
			return nil, fmt.Errorf("the spelling %q is not one line of UTF-8 text", s)
		}
	}
	a := &Automaton{form: rules.Form(fold)}
	spellings = slices.Clone(spellings)
	for i, s := range spellings {
		spellings[i] = a.form.String(s)
	}
	if p := newProclitics(a.form.Rules.Proclitics()); p != nil && !rules.Unspaced() && len(rules.After) == 0 && isNarrow(spellings) {
		a.alphabet = newAlphabet(spellings, a.form, p.letters())
		a.steps, a.accepts, a.space = p.steps(a.alphabet), p.accepts, byte(a.alphabet.known[' '])
		a.encode = a.alphabet.encode
	} else {
		wide := newWideAlphabet(spellings, a.form)
		a.judge, a.space, a.encode = &judge{alphabet: wide}, wide.known[' '], wide.encode
	}
	if !fold {
		a.space = 0
	}

	sorted, states := encodeSorted(spellings, a.encode), 1
	var previous []byte
	for _, e := range sorted {
		if len(e.symbols) > maxSymbols {
			return nil, fmt.Errorf("the spelling %.20q… takes %d symbols, more than the limit of %d", spellings[e.index], len(e.symbols), maxSymbols)
		}
		shared := 0
		for shared < len(previous) && previous[shared] == e.symbols[shared] {
			shared++
		}
		states += len(e.symbols) - shared
		previous = e.symbols
		a.owners = append(a.owners, e.index)
	}
	if size := int64(states) * rowSize * 4; size > maxTableBytes {
		return nil, fmt.Errorf("the automaton would take %d MiB, more than the limit of %d MiB", size>>20, maxTableBytes>>20)
	}
	if err := a.allocateTable(states * rowSize); err != nil {
		return nil, fmt.Errorf("no memory for the automaton: %w", err)
	}
	a.fill(sorted, states)
	if a.judge != nil {
		a.judge.index(spellings, a.owners, a.patterns)
	}
	return a, nil
}

// isNarrow reports whether most characters take one or two bytes, which an alphabet decodes fast.
func isNarrow(spellings []string) bool {
	balance := 0
	for _, s := range spellings {
		balance += 5*utf8.RuneCountInString(s) - 2*len(s)
	}
	return balance >= 0
}

// encodeSorted puts equal spellings together. It leaves out those that the form has made empty, which never occur.
func encodeSorted(spellings []string, encode func(rune) code) []encoded {
	sorted := make([]encoded, 0, len(spellings))
	var symbols []byte
	for i, s := range spellings {
		symbols = symbols[:0]
		for _, r := range s {
			c := encode(r)
			symbols = binary.LittleEndian.AppendUint64(symbols, uint64(c))[:len(symbols)+c.len()]
		}
		if len(symbols) > 0 {
			sorted = append(sorted, encoded{bytes.Clone(symbols), uint32(i)})
		}
	}
	slices.SortFunc(sorted, func(x, y encoded) int {
		if order := bytes.Compare(x.symbols, y.symbols); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(spellings[x.index], spellings[y.index]), cmp.Compare(x.index, y.index))
	})
	return sorted
}

// fill writes the rows breadth first. A trie node is the range of sorted
// spellings that go on past it, and its row starts as a copy of its failure state's.
func (a *Automaton) fill(sorted []encoded, states int) {
	type node struct{ state, failure, depth, first, end uint32 }
	queue := append(make([]node, 0, states), node{end: uint32(len(sorted))})
	a.patterns = make([]pattern, 1, len(sorted)+1)
	for at := 0; at < len(queue); at++ {
		parent := queue[at]
		row := a.table[parent.state:][:columns]
		copy(row, a.table[parent.failure:])
		for first := parent.first; first < parent.end; {
			symbol := sorted[first].symbols[parent.depth]
			child := node{state: uint32(len(queue)) * rowSize, failure: row[symbol&columnMask], depth: parent.depth + 1, first: first, end: first}
			for ; child.end < parent.end && sorted[child.end].symbols[parent.depth] == symbol; child.end++ {
				if len(sorted[child.end].symbols) == int(child.depth) {
					child.first++
				}
			}
			var output uint32
			if child.failure&1 != 0 {
				output = a.table[child.failure-1]
			}
			if child.first > first {
				output = a.addPattern(sorted[first].symbols, output, first, child.first)
			}
			if output != 0 {
				a.table[child.state] = output
				child.state++
			}
			row[symbol&columnMask] = child.state
			queue = append(queue, child)
			first = child.end
		}
	}
}

func (a *Automaton) addPattern(symbols []byte, suffix, first, end uint32) (output uint32) {
	p := pattern{suffix: suffix & MaxSpellings, first: first, end: end, length: uint32(len(symbols))}
	if suffix != 0 && a.judge == nil {
		p.toSuffix = newContextMap(func(c context) context {
			for _, symbol := range symbols[:len(symbols)-int(suffix>>patternBits)] {
				c = a.steps[symbol].of(c)
			}
			return c
		})
	}
	a.patterns = append(a.patterns, p)
	return uint32(len(symbols))<<patternBits | uint32(len(a.patterns)-1)
}
