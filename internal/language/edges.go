package language

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"caravan/internal/language/spelling"
)

// Class is what the rules say of a character.
type Class uint8

const (
	word Class = 1 << iota
	alone
	run
	leading
	trailing
)

func (r *Rules) classify(c rune) (k Class) {
	for flag, holds := range [...]bool{
		spelling.IsWord(c), r.alone.has(c), r.runs.has(c) && !r.alone.has(c), r.leading.has(c),
		r.Unspaced() && (r.trailing.has(c) || unicode.IsMark(c) || c == 0x200C || c == 0x200D),
	} {
		if holds {
			k |= 1 << flag
		}
	}
	return k
}

// ClassOf returns a character's class.
func (r *Rules) ClassOf(c rune) Class {
	if c < planeSize {
		return r.classes()[c]
	}
	return r.classify(c)
}

// Classes returns every class that a character can have, some of them twice.
func (r *Rules) Classes() []Class {
	all := slices.Compact(slices.Clone(r.classes()))
	for _, s := range []set{r.alone, r.runs, r.leading, r.trailing} {
		for pair := range slices.Chunk(s, 2) {
			for c := max(pair[0], planeSize); c <= pair[1]; c++ {
				if k := r.classify(c); k != all[len(all)-1] {
					all = append(all, k)
				}
			}
		}
	}
	return all
}

// Joins is 1 if a word character of this class is of one word with a next one, and otherwise 0. It does not branch.
func (k Class) Joins(next Class) byte {
	apart := (k|next)/alone | (k^next)/run
	return byte(k/leading|next/trailing|^apart) & 1
}

// Joined reports whether two word characters in a row are of one word.
func (r *Rules) Joined(left, right rune) bool { return r.ClassOf(left).Joins(r.ClassOf(right)) == 1 }

// IsUnspaced reports whether a character is of a script that the language writes without spaces.
func (r *Rules) IsUnspaced(c rune) bool { return r.ClassOf(c)&(alone|run) != 0 }

// Standing is the strictest counting rule that an occurrence meets.
type Standing uint8

// Each meets the rules before it too.
const (
	Substring Standing = iota
	Clitic
	Word
)

// StandingOf returns the least that one of CountingRules takes, or Word.
func StandingOf(rule string) Standing {
	return Word - Standing(max(0, slices.Index(CountingRules, rule)))
}

// Judge returns the standing of text[start:end], which is not empty.
func (r *Rules) Judge(text string, start, end int) Standing {
	standing := Word
	if after, _ := utf8.DecodeRuneInString(text[end:]); r.ClassOf(after)&word != 0 {
		if last, _ := utf8.DecodeLastRuneInString(text[:end]); r.Joined(last, after) {
			if !r.closes(text[end:]) {
				return Substring
			}
			standing = Clitic
		}
	}
	if before, _ := utf8.DecodeLastRuneInString(text[:start]); r.ClassOf(before)&word != 0 {
		if first, _ := utf8.DecodeRuneInString(text[start:]); r.Joined(before, first) {
			if !r.opens(text[:start]) {
				return Substring
			}
			standing = Clitic
		}
	}
	return standing
}

// closes reports whether the word characters that text starts with are enclitics.
func (r *Rules) closes(text string) bool {
	end := 0
	for end < len(text) && end <= r.enclitics.longest {
		c, size := utf8.DecodeRuneInString(text[end:])
		if r.ClassOf(c)&word == 0 {
			break
		}
		end += size
	}
	return r.enclitics.all[text[:end]]
}

// opens reports whether the word characters that text ends with are proclitics.
func (r *Rules) opens(text string) bool {
	start := len(text)
	for start > 0 && len(text)-start <= r.proclitics.longest {
		c, size := utf8.DecodeLastRuneInString(text[:start])
		if r.ClassOf(c)&word == 0 {
			break
		}
		start -= size
	}
	return r.proclitics.all[text[start:]]
}

// forms is every way to fill some slots.
type forms struct {
	all     map[string]bool
	longest int // In bytes.
}

// mapped leaves out the forms that come to have a character that ends a word, such as an apostrophe.
func (f forms) mapped(change func(string) string) forms {
	changed := forms{all: map[string]bool{}}
	for form := range f.all {
		form = change(form)
		if strings.ContainsFunc(form, func(c rune) bool { return !spelling.IsWord(c) }) {
			continue
		}
		changed.all[form], changed.longest = true, max(changed.longest, len(form))
	}
	return changed
}

// AreClitics reports whether the rest of a name's word, before the name and after it, is clitics or nothing.
func (r *Rules) AreClitics(before, after []byte) bool {
	return r.enclitics.all[string(after)] && r.proclitics.all[string(before)]
}

// Proclitics lists all that can stand before a name in its word, in order and with "" first.
func (r *Rules) Proclitics() []string { return slices.Sorted(maps.Keys(r.proclitics.all)) }
