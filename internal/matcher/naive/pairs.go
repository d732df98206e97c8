package naive

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var abbreviation = regexp.MustCompile(`(?:^|[\p{Zs}.(\r\n])(?:\pL[\x{300}-\x{36F}]{0,4}|Mr|Mrs|Ms|Dr|St|Mt|Jr|Sr|Prof|No|vs)\.$`)

// Sentences cuts a text wherever a sentence ends, and leaves nothing out. stops are the language's own.
func Sentences(stops, text string) (sentences []string) {
	start, stopped := 0, false
	for i, r := range text {
		isStop := strings.ContainsRune(stops, r)
		if r == '\n' || r == '\r' || (unicode.Is(unicode.Zs, r) && endsSentence(text[:i])) || (stopped && !isStop && !unicode.In(r, unicode.Pe, unicode.Pf)) {
			sentences, start, stopped = append(sentences, text[start:i]), i, false
		}
		stopped = stopped || isStop
	}
	return append(sentences, text[start:])
}

func endsSentence(text string) bool {
	last, size := utf8.DecodeLastRuneInString(text)
	if strings.ContainsAny(Typeset(string(last)), `"')`) {
		last, _ = utf8.DecodeLastRuneInString(text[:len(text)-size])
	}
	return strings.ContainsRune(".!?؟۔。", last) && !abbreviation.MatchString(text[max(0, len(text)-16):])
}

// Pair is two sides, each of which has some names.
type Pair struct{ Text, Other []string }

// CountPairs returns, for each pair, how many of the documents hold it, and how many of their sentences.
// rule is the place, among Count's three, of the count that a mention must add to.
func (n *Reference) CountPairs(pairs []Pair, documents []string, stops string, rule int) [][2]int {
	normalized, starts := map[string]string{}, map[string]bool{}
	for _, pair := range pairs {
		for _, side := range [][]string{pair.Text, pair.Other} {
			for _, name := range side {
				if _, known := normalized[name]; !known {
					normalized[name] = n.Normalize(name)
				}
			}
		}
	}
	pairsOf := map[string][]int{} // By a name of the text.
	for _, name := range normalized {
		for at, r := range name {
			starts[name[:at+utf8.RuneLen(r)]] = starts[name[:at+utf8.RuneLen(r)]] || at+utf8.RuneLen(r) == len(name)
		}
	}
	for i, pair := range pairs {
		for _, name := range pair.Text {
			pairsOf[normalized[name]] = append(pairsOf[normalized[name]], i)
		}
	}
	counts := make([][2]int, len(pairs))
	for _, document := range documents {
		mentions, done := n.mentions(starts, Sentences(stops, document), rule), map[int]bool{}
		all := func(names []string) (found []mention) {
			for _, name := range names {
				found = append(found, mentions[normalized[name]]...)
			}
			return found
		}
		for name := range mentions {
			for _, i := range pairsOf[name] {
				if !done[i] {
					inDocument, inSentences := together(all(pairs[i].Text), all(pairs[i].Other))
					counts[i], done[i] = [2]int{counts[i][0] + inDocument, counts[i][1] + inSentences}, true
				}
			}
		}
	}
	return counts
}

// mention has offsets in a normalized document, and the sentences that hold its first and its last byte.
type mention struct{ start, end, firstSentence, lastSentence int }

// mentions returns those of a document, by name. starts has every start of a name, and is true of a whole one.
func (n *Reference) mentions(starts map[string]bool, sentences []string, rule int) map[string][]mention {
	var whole strings.Builder
	var sentenceAt []int
	for number, sentence := range sentences {
		for whole.WriteString(n.Normalize(sentence)); len(sentenceAt) < whole.Len(); {
			sentenceAt = append(sentenceAt, number)
		}
	}
	text, found := whole.String(), map[string][]mention{}
	for start := range text {
		for end := start; end < len(text); {
			_, size := utf8.DecodeRuneInString(text[end:])
			end += size
			isName, isStart := starts[text[start:end]]
			if !isStart {
				break
			}
			var counts [3]int
			if isName {
				n.tally(&counts, text, start, end)
			}
			if counts[rule] > 0 {
				found[text[start:end]] = append(found[text[start:end]], mention{start, end, sentenceAt[start], sentenceAt[end-1]})
			}
		}
	}
	return found
}

// together tries every mention of one side with every mention of the other.
func together(one, other []mention) (documents, sentences int) {
	shared := map[int]bool{}
	for _, a := range one {
		for _, b := range other {
			first, second := a, b
			if b.start < a.start {
				first, second = b, a
			}
			if first.end > second.start {
				continue
			}
			if documents = 1; first.lastSentence == second.firstSentence {
				shared[first.lastSentence] = true
			}
		}
	}
	return documents, len(shared)
}
