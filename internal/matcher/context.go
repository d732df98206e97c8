package matcher

import (
	"maps"
	"slices"
	"unicode/utf8"
)

// context is what surrounds a match. Where no word character follows the match, it is the state of
// a small automaton that has read the run of word characters before it, against the language's proclitics.
type context uint8

const (
	boundary   context = 0 // The run is empty: a whole word. The automaton's other states follow.
	insideWord context = 6 // No proclitic, whatever follows.
	followed   context = 7 // A word character follows the match.
	contexts           = 8
)

// lookBehind is the longest proclitic that the automaton takes and the boundary before it, in characters.
const lookBehind = 5

// proclitics is the least automaton for a language's proclitics.
type proclitics struct {
	next    map[rune]map[context]context // By letter. What is missing leads to insideWord.
	accepts [contexts]uint32             // 1 where the run is empty or a proclitic.
}

// newProclitics takes all the forms in order, and returns nil if they need too many states or are too long.
// A state stands for the endings that would complete a form.
func newProclitics(forms []string) *proclitics {
	p := &proclitics{next: map[rune]map[context]context{}}
	states := [][]string{forms}
	for at := context(0); int(at) < len(states); at++ {
		endings := map[rune][]string{}
		for _, form := range states[at] {
			letter, size := utf8.DecodeRuneInString(form)
			switch {
			case form == "":
				p.accepts[at] = 1
			case utf8.RuneCountInString(form) >= lookBehind:
				return nil
			default:
				endings[letter] = append(endings[letter], form[size:])
			}
		}
		for _, letter := range slices.Sorted(maps.Keys(endings)) {
			to := slices.IndexFunc(states, func(state []string) bool { return slices.Equal(state, endings[letter]) })
			if to < 0 {
				to, states = len(states), append(states, endings[letter])
			}
			if to >= int(insideWord) {
				return nil
			}
			if p.next[letter] == nil {
				p.next[letter] = map[context]context{}
			}
			p.next[letter][at] = context(to)
		}
	}
	if len(p.next) > maxProcliticLetters {
		return nil
	}
	return p
}

// Each takes a column of its own.
const maxProcliticLetters = 32

func (p *proclitics) letters() []rune { return slices.Collect(maps.Keys(p.next)) }

// contextBits is the width of a field of a contextMap. Shifts take their count
// modulo 64, so with six bits a step is one shift and nothing else.
const contextBits = 6

// contextMap maps each context to another. Field c holds the offset of the field of c's image.
type contextMap uint64

func newContextMap(image func(context) context) (m contextMap) {
	for c := range followed {
		m |= contextMap(image(c)) * contextBits << (c * contextBits)
	}
	return m | contextMap(followed)*contextBits<<(followed*contextBits)
}

func (m contextMap) of(c context) context {
	return context(m>>(c*contextBits)&63) / contextBits
}

// steps returns what each symbol does to a context.
func (p *proclitics) steps(a *alphabet) (steps [256]contextMap) {
	for symbol := range steps {
		steps[symbol] = newContextMap(func(context) context {
			if symbol&wordBit == 0 {
				return boundary
			}
			return insideWord
		})
	}
	for letter, next := range p.next {
		steps[byte(a.known[letter])] = newContextMap(func(c context) context {
			if to, ok := next[c]; ok {
				return to
			}
			return insideWord
		})
	}
	return steps
}
