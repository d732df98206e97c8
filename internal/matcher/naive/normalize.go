package naive

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Alike is groups of texts that are typed for each other. The first of each is the plain one.
var Alike = [][]string{
	{"'", "‘", "’", "‛", "`", "´", "′", "ʹ", "ʻ", "ʼ", "ʽ", "ʾ", "ʿ", "ꞌ"},
	{`"`, "“", "”", "„", "‟", "«", "»"},
	{"-", "\u2010", "\u2011", "\u2012", "\u2013", "\u2212"},
	{"", "\u00AD", "\u2060", "\uFEFF"},
}

var (
	typed = func() *strings.Replacer {
		var pairs []string
		for _, group := range Alike {
			for _, form := range group[1:] {
				pairs = append(pairs, form, group[0])
			}
		}
		return strings.NewReplacer(pairs...)
	}()
	tabsAndDirections = strings.NewReplacer("\t", " ", "\u061C", "", "\u2066", "", "\u2067", "", "\u2068", "", "\u2069", "")
	blanks            = regexp.MustCompile("  +")
)

// Normalize writes text as it is compared, folded if asked. Each invalid byte becomes a NUL, which no test spelling has.
func (n *Reference) Normalize(text string) string {
	var valid strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if text = text[size:]; r == utf8.RuneError && size == 1 {
			r = 0
		}
		valid.WriteRune(r)
	}
	text = valid.String()
	for before := ""; text != before; {
		before, text = text, Typeset(text)
		if n.fold {
			text = blanks.ReplaceAllString(tabsAndDirections.Replace(n.Fold(text)), " ")
		}
	}
	return text
}

// Typeset composes accents, and writes each typed form as the plain one.
func Typeset(text string) string {
	parts := strings.Split(text, norm.GraphemeJoiner) // The library adds one after 30 marks.
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(norm.NFC.String(part), norm.GraphemeJoiner, "")
	}
	var plain strings.Builder
	for _, r := range strings.Join(parts, norm.GraphemeJoiner) {
		switch {
		case unicode.Is(unicode.Zs, r):
			plain.WriteByte(' ')
		case isShape(r):
			plain.WriteString(norm.NFKC.String(string(r)))
		default:
			plain.WriteRune(r)
		}
	}
	return typed.Replace(plain.String())
}

// isShape is true of ligatures of up to three letters, Arabic's positional forms, and full-width and half-width characters.
func isShape(r rune) bool {
	if r < 0xFB00 || (r >= 0xFE00 && r < 0xFE70) || r > 0xFFEF {
		return false
	}
	plain := norm.NFKC.String(string(r))
	return utf8.RuneCountInString(plain) <= 3 && !strings.Contains(plain, " ")
}

// Fold lower-cases valid text, and drops and merges what the language's file says.
func (n *Reference) Fold(text string) string {
	change := func(text string) string {
		return n.merge.Replace(strings.Map(func(r rune) rune {
			if n.drop(r) {
				return -1
			}
			return r
		}, text))
	}
	return change(strings.ToLower(change(text)))
}
