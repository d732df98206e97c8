package matcher

import (
	"cmp"
	"maps"
	"slices"
	"unicode/utf8"

	"caravan/internal/language"
)

// wideAlphabet gives every character one symbol. Only characters of one class share a column.
type wideAlphabet struct {
	known   map[rune]byte
	plane   widePlane
	rules   *language.Rules
	others  map[language.Class]byte // The column of the characters that no spelling has.
	classes [256]language.Class     // By symbol.
}

// widePlane is the symbols of U+0000 to U+FFFF.
type widePlane [1 << 16]byte

// wideDecoder decodes text[from:to] for as long as it is valid characters of up to three bytes, and returns how far it got.
// It may read a vector past to, and needs room for two symbols a character.
type wideDecoder func(plane *widePlane, symbols *byte, starts *uint32, text *byte, from, to int) (read, written int)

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
	}
	for _, fine := range []bool{true, false} {
		byKey := map[key]*kind{}
		kinds = nil
		for _, r := range ranked {
			k := key{class: rules.ClassOf(r)}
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
func newWideAlphabet(spellings []string, rules *language.Rules) *wideAlphabet {
	a := &wideAlphabet{known: map[rune]byte{}, rules: rules, others: map[language.Class]byte{0: otherColumn}}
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
		a.plane[r] = a.symbol(r)
	}
	return a
}

func (a *wideAlphabet) symbol(r rune) byte {
	if column, ok := a.known[r]; ok {
		return column | wordFlag(r)
	}
	return a.others[a.rules.ClassOf(r)] | wordFlag(r)
}

// joins is 1 if the characters of two symbols in a row are of one word, given that both are word characters.
func (a *wideAlphabet) joins(left, right byte) byte { return a.classes[left].Joins(a.classes[right]) }

// decode writes the symbol and the offset of each character that starts in text[from:to], from n on.
// It returns where the next one starts, the end of the symbols, and how many bytes were not UTF-8.
func (a *wideAlphabet) decode(vector wideDecoder, symbols []byte, starts []uint32, n int, text []byte, from, to int) (i, end, invalid int) {
	for i = from; i < to; {
		stop := to
		if limit := min(to, len(text)-vectorSize); vector != nil && limit-i >= vectorSize {
			read, written := vector(&a.plane, &symbols[n], &starts[n], &text[0], i, limit)
			i, n, stop = read, n+written, min(to, read+vectorSize)
		}
		for i < stop {
			r, size := utf8.DecodeRune(text[i:])
			switch {
			case r == utf8.RuneError && size == 1:
				symbols[n] = otherColumn
				invalid++
			case r < 1<<16:
				symbols[n] = a.plane[r]
			default:
				symbols[n] = a.symbol(r)
			}
			starts[n], i, n = uint32(i), i+size, n+1
		}
	}
	return i, n, invalid
}
