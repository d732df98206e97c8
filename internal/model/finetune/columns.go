package finetune

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"caravan/internal/language/spelling"
)

var (
	entityTag = regexp.MustCompile(`^(O|[BIESLU]-\S+)$`)
	// CoNLL-2003 has the chunks of a parse before its entities, in the same notation.
	nounChunk = regexp.MustCompile(`^[BI]-N[PC]$`)
	position  = regexp.MustCompile(`^\p{Nd}+([-.]\p{Nd}+)?\.?$`)
)

// token is a line of a CoNLL file that holds a word.
type token struct {
	line
	fields []string
}

// newToken splits a line at its tabs, so that a word may have spaces. With no tab it splits at spaces.
func newToken(l line) token {
	separator := " "
	if l.tabbed() {
		separator = "\t"
	}
	t := token{line: l}
	for field := range strings.SplitSeq(l.text, separator) {
		if field = strings.Trim(field, " "); field != "" {
			t.fields = append(t.fields, field)
		}
	}
	return t
}

func (t token) tag(column int) string { return spelling.Clean(t.fields[column]) }

func isTag(field string) bool { return entityTag.MatchString(spelling.Clean(field)) }

// isComment tells one from the word "#", although a comment can end in "O".
func (t token) isComment() bool {
	tags := t.fields[max(1, len(t.fields)-1):]
	if t.tabbed() {
		tags = t.fields[1:]
	}
	return strings.HasPrefix(t.text, "#") && (!slices.ContainsFunc(tags, isTag) || (t.fields[0] == "#" && strings.Contains(t.text, "=")))
}

// layout is where a file has its words and their tags. No line says so, so all of them decide.
type layout struct{ width, word, tag int }

func findLayout(sentences [][]token) (layout, error) {
	widths := map[int]int{}
	l := layout{width: 2}
	for _, t := range slices.Concat(sentences...) {
		if widths[len(t.fields)]++; len(t.fields) > 1 && widths[len(t.fields)] > widths[l.width] {
			l.width = len(t.fields)
		}
	}
	usual := make([][]token, len(sentences))
	for i, s := range sentences {
		usual[i] = slices.DeleteFunc(slices.Clone(s), func(t token) bool { return len(t.fields) != l.width })
	}
	for l.word < l.width-2 && locates(usual, l.word) {
		l.word++
	}
	tokens := slices.Concat(usual...)
	var err error
	if l.tag, err = tagColumn(tokens, l); err != nil {
		return l, err
	}
	plain := slices.DeleteFunc(tokens, func(t token) bool { return t.tag(l.tag) != "O" })
	if spaced := count(plain, func(t token) bool { return strings.Contains(t.fields[l.word], " ") }); spaced > 1 && 2*spaced > len(plain) {
		return l, fmt.Errorf("most words have a space in them, as on line %d; part all the columns with tabs, or all with spaces", plain[0].number)
	}
	return l, nil
}

func count(tokens []token, holds func(token) bool) (n int) {
	for _, t := range tokens {
		if holds(t) {
			n++
		}
	}
	return n
}

// locates reports whether a column says where its word is: it has numbers, or one name all through each sentence.
func locates(sentences [][]token, column int) bool {
	tokens, numbers, constant, long := 0, 0, true, false
	for _, s := range sentences {
		tokens, numbers = tokens+len(s), numbers+count(s, func(t token) bool { return position.MatchString(t.fields[column]) })
		constant = constant && count(s, func(t token) bool { return t.fields[column] == s[0].fields[column] }) == len(s)
		long = long || len(s) > 2
	}
	return 10*numbers >= 9*tokens || (constant && long)
}

// tagColumn returns the one column after the word that marks entities.
func tagColumn(tokens []token, l layout) (int, error) {
	var marking, faulty, idle, chunks []int
	for column := l.width - 1; column > l.word; column-- {
		has := func(holds func(string) bool) int {
			return count(tokens, func(t token) bool { return holds(t.tag(column)) })
		}
		tags, outside := has(entityTag.MatchString), has(func(tag string) bool { return tag == "O" })
		blanks := has(func(tag string) bool { return tag == "_" || tag == "-" })
		repeats := func(other int) bool {
			return count(tokens, func(t token) bool { return t.tag(column) == t.tag(other) }) == len(tokens)
		}
		switch {
		case tags == 0, 2*(tags+blanks) < len(tokens), len(marking) > 0 && repeats(marking[0]):
		case has(nounChunk.MatchString) > 0:
			chunks = append(chunks, column)
		case tags > outside:
			marking = append(marking, column)
		case outside < len(tokens): // Its entities are in another notation, which is an error to show.
			faulty = append(faulty, column)
		default:
			idle = append(idle, column)
		}
	}
	if len(marking) > 1 {
		return 0, fmt.Errorf("columns %d and %d both mark entities; keep one, for example with `cut -f %d,%[1]d`", marking[1]+1, marking[0]+1, l.word+1)
	}
	return slices.Concat(marking, faulty, idle, chunks, []int{l.width - 1})[0], nil
}

// read returns a line's word and tag.
func (l layout) read(t token) (word, tag string, err error) {
	last := len(t.fields) - 1
	if len(t.fields) != l.width && last > 0 && isTag(t.fields[last]) {
		// Tabs show where the word ends, so an empty cell between it and the tag does no harm.
		sure := l.word == 0 && l.tag == l.width-1 && (last == 1 || (t.tabbed() && !position.MatchString(t.fields[0])))
		if !sure || slices.ContainsFunc(t.fields[1:last], isTag) {
			return "", "", fmt.Errorf("line %d has %d columns, and most have %d; if a word has a space in it, part the columns with tabs: %.60q", t.number, last+1, l.width, t.text)
		}
		l.width, l.tag = last+1, last
	}
	if len(t.fields) != l.width || !isTag(t.fields[l.tag]) {
		return "", "", t.unexpected()
	}
	return t.fields[l.word], t.tag(l.tag), nil
}

func parseEntities(blocks [][]line) (sentences []Sentence, err error) {
	var split [][]token
	for _, block := range blocks {
		var tokens []token
		for _, l := range block {
			if t := newToken(l); len(tokens) > 0 || !t.isComment() {
				tokens = append(tokens, t)
			}
		}
		if len(tokens) > 0 {
			split = append(split, tokens)
		}
	}
	layout, err := findLayout(split)
	if err != nil {
		return nil, err
	}
	for _, tokens := range split {
		var s Sentence
		for _, t := range tokens {
			word, tag, err := layout.read(t)
			if err != nil {
				return nil, err
			}
			s.Words, s.Tags = append(s.Words, word), append(s.Tags, tag)
		}
		s.Entities = entitiesOf(s)
		sentences = append(sentences, s)
	}
	return sentences, nil
}

// mention is the words from start up to end.
type mention struct {
	label      string
	start, end int
}

func mentionsOf(tags []string) (mentions []mention) {
	open := "" // The label that the next word could go on with.
	for i, tag := range tags {
		place, label, _ := strings.Cut(tag, "-")
		if strings.Contains("IEL", place) && label == open {
			mentions[len(mentions)-1].end++
		} else if place != "O" {
			mentions = append(mentions, mention{label, i, i + 1})
		}
		if open = label; !strings.Contains("BI", place) {
			open = ""
		}
	}
	return mentions
}

// entitiesOf spells them as a benchmark would, so that the two can be compared.
func entitiesOf(s Sentence) (entities []string) {
	for _, m := range mentionsOf(s.Tags) {
		var words []string
		for _, word := range s.Words[m.start:m.end] {
			words = append(words, cmp.Or(spelling.Clean(word), word))
		}
		entities = append(entities, strings.Join(words, " "))
	}
	return entities
}
