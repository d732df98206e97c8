// Package phrase writes numbers and lists for people.
package phrase

import (
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Comma gives 1,234.
func Comma[N int | uint64](n N) string { return humanize.Comma(int64(n)) }

// Plural gives "1 shard" or "2 shards".
func Plural[N int | uint64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Comma(n) + " " + noun + "s"
}

// And gives "a, b and c".
func And(items []string) string { return english.WordSeries(items, "and") }

// Capital returns a text with a capital first letter.
func Capital(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}
