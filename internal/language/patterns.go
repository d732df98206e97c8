package language

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"caravan/internal/language/spelling"
)

// set is characters, as the first and last of each range in order.
type set []rune

func parseSet(text string) (set, error) {
	if text == "" {
		return nil, nil
	}
	// Without the two noncharacters, a set of one character or of one letter's cases would be parsed as a literal.
	parsed, err := syntax.Parse(`[\x{FDD0}\x{FDD2}`+text+`]`, syntax.Perl)
	if err != nil || parsed.Op != syntax.OpCharClass {
		return nil, fmt.Errorf(`%.60q is not a set of characters, such as 'abc\x{0640}-\x{0645}\p{Han}'`, text)
	}
	var s set
	for pair := range slices.Chunk(parsed.Rune, 2) {
		if pair[0] < 0xFDD0 || pair[1] > 0xFDD2 {
			s = append(s, pair...)
		}
	}
	return s, nil
}

func (s set) has(c rune) bool {
	i, found := slices.BinarySearch(s, c)
	return found || i%2 == 1
}

func (s set) complement() (others set) {
	next := rune(0)
	for pair := range slices.Chunk(s, 2) {
		if pair[0] > next {
			others = append(others, next, pair[0]-1)
		}
		next = pair[1] + 1
	}
	if next <= unicode.MaxRune {
		others = append(others, next, unicode.MaxRune)
	}
	return others
}

// String writes out the ranges, so that they do not depend on another library's version of Unicode.
func (s set) String() string {
	var text strings.Builder
	for pair := range slices.Chunk(s, 2) {
		fmt.Fprintf(&text, `\x{%X}-\x{%X}`, pair[0], pair[1])
	}
	return text.String()
}

// Edge is a regular expression for what may stand on one side of a name under the clitic rule. It
// applies to a name that If matches, or to any if that is empty.
type Edge struct{ If, Pattern string }

const (
	nonWord = `[^\p{L}\p{M}\p{N}\x{200C}\x{200D}]`
	marks   = `\p{M}\x{200C}\x{200D}`
)

// Opening is Judge's left side on folded text, for SQL. The first Edge that applies is the one.
func (r *Rules) Opening() []Edge {
	return r.edges("^%s", "(?:^|"+nonWord+"%s)"+r.optional(r.Before), r.trailing.String()+marks, r.leading.String())
}

// Closing is Judge's right side.
func (r *Rules) Closing() []Edge {
	return r.edges("%s$", r.optional(r.After)+"(?:$|"+nonWord+"%s)", r.leading.String(), r.trailing.String()+marks)
}

// edges takes the characters that hold on to their neighbour when they are inside the name, and when they are outside.
func (r *Rules) edges(anchor, pattern, inside, outside string) (edges []Edge) {
	add := func(own, others string) {
		edges = append(edges, Edge{fmt.Sprintf(anchor, "["+own+"]"), fmt.Sprintf(pattern, others)})
	}
	if !r.Unspaced() {
		return []Edge{{"", fmt.Sprintf(pattern, "")}}
	}
	without := func(text string) string { return `|[^\n` + text + outside + "]" }
	if inside != "" {
		add(inside, "")
	}
	if r.alone != nil {
		add(r.alone.String(), without(""))
	}
	if r.runs != nil {
		add(r.runs.String(), without(r.runs.String())+without(r.alone.complement().String()))
	}
	return append(edges, Edge{"", fmt.Sprintf(pattern, without(r.alone.complement().String())+without(r.runs.complement().String()))})
}

func (r *Rules) optional(slots [][]string) (pattern string) {
	for _, slot := range slots {
		pattern += r.anyOf(slot) + "?"
	}
	return pattern
}

// anyOf matches the folded form of any of some texts.
func (r *Rules) anyOf(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = regexp.QuoteMeta(strings.Map(r.fold, text))
	}
	return "(?:" + strings.Join(quoted, "|") + ")"
}

// Removal is a regular expression, and what takes the place of its match.
type Removal struct{ Pattern, Kept string }

const matchesNothing = `^\b\B`

func removal(patterns []string) Removal {
	if len(patterns) == 0 {
		return Removal{matchesNothing, ""}
	}
	r := Removal{Pattern: "(?:" + strings.Join(patterns, ")|(?:") + ")"}
	for group := range regexp.MustCompile(r.Pattern).NumSubexp() {
		r.Kept += fmt.Sprintf(`\%d`, group+1)
	}
	return r
}

// Article removes an attached article from a folded word.
func (r *Rules) Article() Removal { return removal(r.articlesBefore("")) }

// Lenience removes what lenient ignores from a folded name. An article must have two letters after it.
func (r *Rules) Lenience() Removal {
	return removal(append(r.articlesBefore(`(\p{L}{2})`), r.Ignored...))
}

func (r *Rules) articlesBefore(rest string) (patterns []string) {
	if len(r.Articles) == 0 {
		return nil
	}
	return []string{"^" + r.anyOf(r.Articles) + rest}
}

// Translation is Fold, but for plain lower-casing. Each character of From becomes the one at its place in To, or goes if To has none.
type Translation struct{ From, To string }

// Translation also has İ and Σ, which other libraries lower-case by their context.
func (r *Rules) Translation() (t Translation) {
	changed := []rune("İΣ\u200E\u200F\u202A\u202B\u202C\u202D\u202E")
	for c := range maps.Keys(r.merged) {
		changed = append(changed, c, unicode.ToUpper(c), unicode.ToTitle(c), unicode.SimpleFold(c))
	}
	goes := func(c rune) int { return map[bool]int{true: 1}[r.fold(c) == spelling.Dropped] }
	slices.SortFunc(changed, func(a, b rune) int { return cmp.Or(goes(a)-goes(b), cmp.Compare(a, b)) })
	t.From = string(slices.Compact(changed))
	t.To = strings.Map(r.fold, t.From)
	return t
}

// Letter is a regular expression for a letter of the language's scripts, or "" if that is only Latin.
func (r *Rules) Letter() string {
	var text string
	for _, script := range r.Scripts {
		if script != "Latin" {
			text += `\p{` + script + `}`
		}
	}
	if letters, _ := parseSet(text); letters != nil {
		return "[" + letters.String() + "]"
	}
	return ""
}
