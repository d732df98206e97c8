package probe

import (
	"strings"

	"caravan/internal/language"
	"caravan/internal/task"
)

// replaceWords makes a language's replacements on both sides of an entity. At each place the longest one that fits is made, and what it puts in is not read again.
func replaceWords(before, entity, after string, replacements []task.Replacement, rules *language.Rules) (newBefore, newAfter string) {
	whole := before + entity + after
	replaceIn := func(from, to int) string {
		text := ""
		for at := from; at < to; {
			r := longestFit(whole, at, to, replacements, rules)
			if r == nil {
				text, at = text+whole[at:at+1], at+1
				continue
			}
			// A word that is taken out takes one of its spaces with it.
			if text, at = text+r.New, at+len(r.Old); r.New == "" {
				if strings.HasPrefix(whole[at:to], " ") && (strings.HasSuffix(text, " ") || from+len(text) == 0) {
					at++
				} else {
					text = strings.TrimSuffix(text, " ")
				}
			}
		}
		return text
	}
	return replaceIn(0, len(before)), replaceIn(len(before)+len(entity), len(whole))
}

// longestFit returns the longest replacement whose words start at an offset and end by a limit, or nil.
func longestFit(text string, at, limit int, replacements []task.Replacement, rules *language.Rules) (longest *task.Replacement) {
	for i, r := range replacements {
		if !strings.HasPrefix(text[at:limit], r.Old) || (longest != nil && len(longest.Old) >= len(r.Old)) {
			continue
		}
		judged := text
		if r.IsOpen {
			judged = text[:at+len(r.Old)]
		}
		if rules.Judge(judged, at, at+len(r.Old)) == language.Word {
			longest = &replacements[i]
		}
	}
	return longest
}
