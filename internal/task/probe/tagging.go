package probe

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
	if q.source.task.SplitProclitics && !strings.HasSuffix(before, " ") {
		// Treebanks have proclitics as words of their own, except for the article. NER corpora leave them attached.
		if stem, ok := strings.CutSuffix(before, "ال"); ok {
			before, name = stem, "ال"+name
		} else if stem, ok := strings.CutSuffix(before, "لل"); ok {
			before, name = stem+"ل", "ال"+name
		}
		before += " "
	}
	text, start, end := before+name+after, len(before), len(before)+len(name)
	words := sentence.Words(text, start, end)
	reply := struct {
		model.Tagged
		Words []string `json:"words"`
		Start int      `json:"slot_start"`
		End   int      `json:"slot_end"`
		Cased bool     `json:"cased"`
	}{Words: sentence.Strings(text, words), Cased: q.Context.Task != uncased}
	reply.Start, reply.End = sentence.Covering(words, start, end)
	return q.request(text, func(ctx context.Context, client *model.Client) (_ model.Reply, err error) {
		if reply.Start == reply.End {
			return model.Reply{}, &model.Failure{Cause: "the entity has no visible character"}
		}
		reply.Tagged, err = client.Tag(ctx, reply.Words)
		return asJSON(reply, err)
	}, slices.Concat([]string{fmt.Sprint(reply.Start, reply.End, reply.Cased)}, reply.Words)...)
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
