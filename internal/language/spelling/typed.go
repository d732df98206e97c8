package spelling

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// typedFor lists, for a plain text, the characters that keyboards, editors and transliterations put in its place.
var typedFor = map[string]string{
	"'": "‘’‛`´′ʹʻʼʽʾʿꞌ", // Among them are the marks for ayn and hamza.
	`"`: "“”„‟«»",
	"-": "\u2010\u2011\u2012\u2013\u2212", // Hyphens, the figure and en dashes, and the minus sign.
	"":  "\u00AD\u2060\uFEFF",             // These only say where a line may break.
}

// shapes is the blocks of Unicode that hold other shapes of ordinary characters: ligatures, the positional forms of Arabic letters, and
// the full-width and half-width characters of East Asian keyboards.
var shapes = [][2]rune{{0xFB00, 0xFDFF}, {0xFE70, 0xFEFC}, {0xFF01, 0xFFEE}}

// maxLigature is the most letters in a ligature that is taken apart. Longer ones are signs for whole phrases.
const maxLigature = 3

var plainForms = sync.OnceValue(func() map[rune]string {
	forms := map[rune]string{}
	for plain, typed := range typedFor {
		for _, c := range typed {
			forms[c] = plain
		}
	}
	for _, spaces := range unicode.Zs.R16 {
		for c := spaces.Lo; c <= spaces.Hi; c += spaces.Stride {
			forms[rune(c)] = " "
		}
	}
	delete(forms, ' ')
	for _, block := range shapes {
		for c := block[0]; c <= block[1]; c++ {
			plain := norm.NFKC.String(string(c))
			if plain != string(c) && utf8.RuneCountInString(plain) <= maxLigature && !strings.Contains(plain, " ") {
				forms[c] = plain
			}
		}
	}
	forms['｀'] = forms['`']
	return forms
})

// TypedFor returns the plain text that a character is a typed form of, such as ' for ’ and fi for ﬁ. It is false for any other character.
func TypedFor(c rune) (plain string, isTyped bool) {
	plain, isTyped = plainForms()[c]
	return plain, isTyped
}
