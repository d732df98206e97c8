package present

import (
	"cmp"
	"fmt"
	"log/slog"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"
	"golang.org/x/text/unicode/bidi"

	"caravan/clickhouse"
	"caravan/internal/base/phrase"
	"caravan/internal/counting"
	"caravan/internal/present/render"
)

// concordanceSide is the columns on either side of a match.
const concordanceSide = 44

// Found gives each phrase's counts, domains, pairs and concordance.
func (t Terminal) Found(f counting.Found) {
	for _, c := range f.Counts[:min(len(f.Counts), f.Shown)] {
		t.Printf("%s: %s as a word, %s with clitics, %s as a substring; in %s\n", isolated(c.Text),
			phrase.Comma(c.Word), phrase.Comma(c.Clitic), phrase.Comma(c.Substring), phrase.Plural(c.Documents, "document"))
		t.ties("domains", f.Found.Domains, c.Text)
		pairs := f.Pairs
		for _, other := range f.With {
			if other != c.Text && !hasTie(pairs, c.Text, other) {
				pairs = append(pairs, clickhouse.PhraseTie{Text: c.Text, Label: other})
			}
		}
		t.ties("documents with", pairs, c.Text)
		t.passages(f, clickhouse.Drawn{Text: c.Text})
		for _, pair := range f.Together {
			if pair.Text == c.Text {
				t.pair(f, pair)
			}
		}
		t.Printf("\n")
	}
	if rest := len(f.Counts) - f.Shown; rest > 0 {
		t.Printf("and %s more\n", phrase.Plural(rest, "phrase"))
	}
	if len(f.Found.Domains) == 0 && f.Search.Domains > 0 && len(f.Found.Passages) > 0 {
		t.Printf("There are no domains, since these documents have no URL in the field %q (--url-field).\n", f.URLField)
	}
	t.Printf("%s: %s; %d read now, %d before, %d failed, in %s\n", f.Corpus, share(f), f.Counted, f.Unchanged, len(f.Failures), f.Took.Round(100*time.Millisecond))
	t.Printf("Documents and passages are by the %s rule. The views phrase_counts, phrase_domains, phrase_pairs, passages and pair_passages have it all.\n", f.Rule)
}

func (t Terminal) passages(f counting.Found, of clickhouse.Drawn) {
	for _, p := range f.Found.Passages {
		if p.Drawn == of {
			t.Printf("  %s  %s\n", concordance(p), render.Printable(place(p)))
		}
	}
}

// pair shows its passages whole, since the other side may be far from the match.
func (t Terminal) pair(f counting.Found, pair clickhouse.PairCount) {
	if len(f.With) == 0 {
		t.Printf("  with %s: in %s and %s\n", isolated(pair.Other), phrase.Plural(pair.Documents, "document"), phrase.Plural(pair.Sentences, "sentence"))
	} else if pair.Sentences > 0 {
		t.Printf("  with %s: in %s\n", isolated(pair.Other), phrase.Plural(pair.Sentences, "sentence"))
	}
	for _, p := range f.Found.Passages {
		if p.Drawn == pair.Drawn {
			before, match, after := marked(p)
			t.Printf("    %s  %s\n", isolated(before+match+after), render.Printable(place(p)))
		}
	}
}

// FoundSoFar logs the documents of the first phrases that have any, and a passage of each.
func FoundSoFar(f counting.Found) {
	var text strings.Builder
	met := slices.DeleteFunc(f.Counts[:min(len(f.Counts), f.Shown)], func(c clickhouse.PhraseCount) bool { return c.Documents == 0 })
	for _, c := range met[:min(len(met), 5)] {
		fmt.Fprintf(&text, "\n  %s: in %s", isolated(c.Text), phrase.Plural(c.Documents, "document"))
		if at := slices.IndexFunc(f.Found.Passages, func(p clickhouse.PhrasePassage) bool { return p.Drawn == clickhouse.Drawn{Text: c.Text} }); at >= 0 {
			fmt.Fprintf(&text, "\n  %s", concordance(f.Found.Passages[at]))
		}
	}
	slog.Info("so far, in " + share(f) + ":" + text.String())
}

func place(p clickhouse.PhrasePassage) string {
	if !strings.HasPrefix(p.Source, "kafka:") {
		p.Source = path.Base(p.Source)
	}
	return fmt.Sprint(p.Source, ":", p.Document)
}

func share(f counting.Found) string {
	return fmt.Sprintf("%s of %s (%d%%), %s, %s", phrase.Comma(f.Done), phrase.Plural(f.Expected, "shard"), 100*f.Done/max(1, f.Expected),
		phrase.Plural(f.Documents, "document"), humanize.Bytes(f.Bytes))
}

func hasTie(ties []clickhouse.PhraseTie, text, label string) bool {
	return slices.ContainsFunc(ties, func(tie clickhouse.PhraseTie) bool { return tie.Text == text && tie.Label == label })
}

func (t Terminal) ties(title string, ties []clickhouse.PhraseTie, text string) {
	var items []string
	for _, tie := range ties {
		if tie.Text != text {
			continue
		}
		item := isolated(tie.Label) + " " + phrase.Comma(tie.Documents)
		if tie.AtMost > tie.Documents {
			item += " to " + phrase.Comma(tie.AtMost)
		}
		items = append(items, item)
	}
	if len(items) > 0 {
		t.Printf("  %s: %s\n", title, strings.Join(items, ", "))
	}
}

// A mark inside an Arabic word would break its letters apart, so the marks go round the word.
var joinedBefore, joinedAfter = regexp.MustCompile(`[\p{Arabic}\pM]*$`), regexp.MustCompile(`^[\p{Arabic}\pM]*`)

// concordance keeps a passage in the order that it is read, as one run of text. Its two sides
// are equally wide, so the matches line up whether or not the terminal turns that round.
func concordance(p clickhouse.PhrasePassage) string {
	before, match, after := marked(p)
	before = runewidth.TruncateLeft(before, runewidth.StringWidth(before)-concordanceSide, "")
	line := runewidth.FillLeft(before, concordanceSide) + match + runewidth.FillRight(runewidth.Truncate(after, concordanceSide, ""), concordanceSide)
	return inDirection(cmp.Or(direction(p.Match), direction(p.Before+p.After)), line)
}

// marked returns a passage's three parts, with marks round the match.
func marked(p clickhouse.PhrasePassage) (before, match, after string) {
	before, after = shown(p.Before), shown(p.After)
	head, tail := joinedBefore.FindString(before), joinedAfter.FindString(after)
	return strings.TrimSuffix(before, head), "⟦" + head + shown(p.Match) + tail + "⟧", strings.TrimPrefix(after, tail)
}

// shown leaves out a page's own direction marks, which could turn round what follows it.
func shown(text string) string {
	return render.Printable(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) {
			return -1
		} else if r == '\t' {
			return ' '
		}
		return r
	}, text))
}

// isolated keeps right-to-left text from taking the numbers beside it along.
func isolated(text string) string { return inDirection(direction(text), shown(text)) }

// direction returns the character that isolates a text, by its first letter; or "".
func direction(text string) string {
	for _, r := range text {
		switch properties, _ := bidi.LookupRune(r); properties.Class() { //nolint:exhaustive // The others have no direction.
		case bidi.L:
			return leftToRight
		case bidi.R, bidi.AL:
			return rightToLeft
		}
	}
	return ""
}

const leftToRight, rightToLeft, endOfIsolate = "\u2066", "\u2067", "\u2069"

func inDirection(isolate, text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return direction(string(r)) == rightToLeft }) {
		return text
	}
	return cmp.Or(isolate, leftToRight) + text + endOfIsolate
}
