package probe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"caravan/internal/language"
	"caravan/internal/language/sentence"
	"caravan/internal/model"
)

// renderTagging splits the sentence into words, and notes which of them hold the entity.
func renderTagging(q Question) Request {
	name := q.Spelling
	if q.Context.Task == uncased {
		name = strings.ToLower(name)
	}
	before, after := q.around()
	rules := q.rules()
	if q.source.task.SplitProclitics {
		before, name, after = detach(rules, before, name, after)
	}
	text, start, end := before+name+after, len(before), len(before)+len(name)
	words := sentence.Words(rules, text, start, end)
	cut := cutSentence{Words: sentence.Strings(text, words), Cased: q.Context.Task != uncased}
	cut.Start, cut.End = sentence.Covering(words, start, end)
	key, running := slices.Concat([]string{fmt.Sprint(cut.Start, cut.End, cut.Cased)}, cut.Words), ""
	if rules.Unspaced() {
		key, running, cut.Spaces = append(key, "\n"+text), text, make([]string, len(words))
		for i := 1; i < len(words); i++ {
			cut.Spaces[i-1] = text[words[i-1].End:words[i].Start]
		}
	}
	return q.request(text, Call{Tag: &tagCall{cut, running}}, key...)
}

// cutSentence is a sentence's words, of which those from Start up to End hold the entity.
type cutSentence struct {
	Words  []string `json:"words"`
	Spaces []string `json:"spaces,omitempty"` // After each word, in a language that needs none.
	Start  int      `json:"slot_start"`
	End    int      `json:"slot_end"`
	Cased  bool     `json:"cased"`
}

type tagCall struct {
	cutSentence
	Running string `json:"running,omitempty"` // The text as it is written, in a language that needs no spaces.
}

func (c *tagCall) ask(ctx context.Context, client *model.Client) (model.Reply, error) {
	if c.Start == c.End {
		return model.Reply{}, &model.Failure{Cause: "the entity has no visible character"}
	}
	tagged, err := client.Tag(ctx, c.Words, c.Running)
	if c.Running != "" {
		tagged.Spans = joinPieces(tagged.Spans, c.Spaces, c.Start, c.End)
	}
	return asJSON(struct {
		model.Tagged
		cutSentence
	}{tagged, c.cutSentence}, err)
}

// joinPieces makes one span of those with one label that touch, with no space, inside the entity. Most taggers learn only the first token of
// a word, and begin a span at any other. Without this a name in Han characters, which are words here, would fail where one in Katakana does not.
func joinPieces(spans []model.Span, spaces []string, start, end int) []model.Span {
	joined := spans[:0]
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && joined[last].Label == span.Label && joined[last].End == span.Start &&
			start < span.Start && span.Start < end && spaces[span.Start-1] == "" {
			joined[last].End = span.End
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

// detach makes words of a name's clitics, as treebanks do, except for the article. NER corpora leave them attached.
func detach(rules *language.Rules, before, name, after string) (string, string, string) {
	if len(rules.After) > 0 && !strings.HasPrefix(after, " ") {
		after = " " + after
	}
	if rules.Unspaced() || strings.HasSuffix(before, " ") {
		return before, name, after
	}
	for _, article := range rules.Articles {
		if stem, ok := strings.CutSuffix(before, article); ok {
			return stem + " ", article + name, after
		}
		for written, meant := range rules.Contractions {
			if stem, ok := strings.CutSuffix(before, written); ok && strings.HasSuffix(meant, article) {
				return stem + strings.TrimSuffix(meant, article) + " ", article + name, after
			}
		}
	}
	return before + " ", name, after
}

// usualLabels is what token classifiers call each family of types. A model trained
// by distant supervision has the family's own name.
var usualLabels = map[string][]string{
	"locations": {"LOC", "GPE", "LOCATION"}, "location": {"LOC", "GPE", "LOCATION"},
	"names": {"PER", "PERS", "PERSON"}, "authors": {"PER", "PERS", "PERSON"},
	"beverage": {"FOOD"},
}

// DistantLabel is the label that distant supervision gives a type. As in the paper, food and drink share one.
func DistantLabel(entityType string) string {
	if family := Family(entityType); family != "beverage" {
		return strings.ToUpper(family)
	}
	return "FOOD"
}

// Family returns a type without its variant: "names" for "names-female".
func Family(entityType string) string {
	family, _, _ := strings.Cut(entityType, "-")
	return family
}

// LabelFor returns the label, among a model's, that marks a type of entity, or "".
func LabelFor(entityType string, labels []string) string {
	for _, wanted := range append([]string{Family(entityType)}, usualLabels[Family(entityType)]...) {
		if i := slices.IndexFunc(labels, func(label string) bool { return strings.EqualFold(label, wanted) }); i >= 0 {
			return labels[i]
		}
	}
	return ""
}
