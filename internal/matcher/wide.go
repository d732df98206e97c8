package matcher

import (
	"cmp"
	"maps"
	"slices"
	"unicode/utf8"

	"caravan/internal/language"
	"caravan/internal/language/spelling"
)

// wideAlphabet gives every character one symbol. Only characters of one class share a column.
type wideAlphabet struct {
	known   map[rune]byte
	plane   widePlane
	form    *language.Form
	others  map[language.Class]byte // The column of the characters that no spelling has.
	classes [256]language.Class     // By symbol.
	sharers [columns]int            // By column: how many of the spellings' characters have it.
}

// widePlane is the symbols of U+0000 to U+FFFF as they are written.
type widePlane [1 << 16]byte

// unsettled stands, in place of a symbol, for a character that the form may change.
const unsettled = 0x7F

// kind is characters that may share columns: those of one class and part of Unicode that are, or are not, spellings by themselves.
type kind struct {
	characters []rune
	weight     float64
	columns    int
}

// sortIntoKinds puts the heaviest characters first. If room is short, only their class tells them apart.
func sortIntoKinds(spellings []string, rules *language.Rules, room int) (kinds []*kind) {
	weights, single := map[rune]float64{}, map[rune]bool{}
	for _, s := range spellings {
		length := float64(utf8.RuneCountInString(s))
		for _, r := range s {
			weights[r] += 1 / (length * length * length)
			single[r] = single[r] || length == 1
		}
	}
	ranked := slices.SortedFunc(maps.Keys(weights), func(x, y rune) int { return cmp.Or(cmp.Compare(weights[y], weights[x]), int(x-y)) })
	type key struct {
		class  language.Class
		part   rune
		single bool
		space  bool // It has a column to itself, so that runs of it can be seen among the symbols.
	}
	for _, fine := range []bool{true, false} {
		byKey := map[key]*kind{}
		kinds = nil
		for _, r := range ranked {
			k := key{class: rules.ClassOf(r), space: r == ' '}
			if fine {
				k.part, k.single = min(r>>12, 4), single[r]
			}
			if byKey[k] == nil {
				byKey[k] = &kind{columns: 1}
				kinds = append(kinds, byKey[k])
			}
			byKey[k].characters, byKey[k].weight = append(byKey[k].characters, r), byKey[k].weight+weights[r]
		}
		if len(kinds) <= room {
			break
		}
	}
	return kinds
}

// newWideAlphabet shares out the columns so that few hits are false. Short spellings make most of those, so their characters weigh most.
func newWideAlphabet(spellings []string, form *language.Form) *wideAlphabet {
	rules := form.Rules
	a := &wideAlphabet{known: map[rune]byte{}, form: form, others: map[language.Class]byte{0: otherColumn}}
	for _, class := range rules.Classes() {
		if _, ok := a.others[class]; !ok {
			a.others[class] = byte(len(a.others))
		}
	}
	kinds := sortIntoKinds(spellings, rules, columns-len(a.others))
	need := func(k *kind) float64 {
		return k.weight / float64(k.columns*k.columns) * float64(min(1, len(k.characters)-k.columns))
	}
	for used := len(a.others) + len(kinds); used < columns && len(kinds) > 0; used++ {
		slices.MaxFunc(kinds, func(x, y *kind) int { return cmp.Compare(need(x), need(y)) }).columns++
	}
	first := len(a.others)
	for _, k := range kinds {
		for i, r := range k.characters {
			a.known[r] = byte(first + i%k.columns)
			a.sharers[a.known[r]]++
		}
		first += k.columns
	}
	for class, column := range a.others {
		a.classes[column], a.classes[column|wordBit] = class, class
	}
	for r, column := range a.known {
		a.classes[column|wordFlag(r)] = rules.ClassOf(r)
	}
	for r := range rune(1 << 16) {
		a.plane[r] = a.writtenSymbol(r)
	}
	return a
}

// symbol returns that of a character that is in the form.
func (a *wideAlphabet) symbol(r rune) byte {
	if column, ok := a.known[r]; ok {
		return column | wordFlag(r)
	}
	return a.others[a.form.Rules.ClassOf(r)] | wordFlag(r)
}

func (a *wideAlphabet) encode(r rune) code { return code(0).append(a.symbol(r)) }

// writtenSymbol returns that of a character as it is written, or unsettled.
func (a *wideAlphabet) writtenSymbol(r rune) byte {
	character := a.form.Of(r)
	if !character.Simple || character.Becomes == spelling.Dropped {
		return unsettled
	}
	// Punctuation that no spelling has is never looked at, so it need not be rewritten.
	_, isKnown := a.known[character.Becomes]
	if character.Becomes != r && (isKnown || spelling.IsWord(character.Becomes)) {
		return unsettled
	}
	return a.symbol(character.Becomes)
}

func (a *wideAlphabet) isShared(r rune) bool { return a.sharers[a.known[r]] > 1 }

// joins is 1 if the characters of two symbols in a row are of one word, given that both are word characters.
func (a *wideAlphabet) joins(left, right byte) byte { return a.classes[left].Joins(a.classes[right]) }
