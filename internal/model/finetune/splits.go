package finetune

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"caravan/internal/base/digest"
)

// Splits is the train, validation and test sentences.
type Splits [3][]Sentence

var splitNames = [3]string{"train", "validation", "test"}

// Complete takes a tenth of the training sentences for each of the test and validation splits
// that is empty, as in Table 6, and then keeps at most limit, or with 0 all, of each split.
//
// With byEntity, an entity's sentences stay together, so that the held-out scores are for unseen ones.
func (s *Splits) Complete(seed int64, byEntity bool, limit int) error {
	key := func(salt string, parts []string) string {
		return digest.Of(append([]string{strconv.FormatInt(seed, 10), salt}, parts...)...)
	}
	group := func(one Sentence) string {
		if byEntity {
			return key("split", one.Entities)
		}
		return key("split", one.Words)
	}
	sortBy(s[0], group)
	for _, split := range []int{2, 1} {
		if len(s[split]) == 0 {
			cut := len(s[0]) - (len(s[0])+9)/10
			for cut > 0 && group(s[0][cut]) == group(s[0][cut-1]) {
				cut--
			}
			s[0], s[split] = s[0][:cut], s[0][cut:]
		}
	}
	for split := range s {
		if sortBy(s[split], func(one Sentence) string { return key("order", slices.Concat(one.Words, one.Tags)) }); limit > 0 {
			s[split] = s[split][:min(limit, len(s[split]))]
		}
		if len(s[split]) == 0 {
			return fmt.Errorf("there are too few sentences: none is left for the %s split", splitNames[split])
		}
	}
	return nil
}

func sortBy(sentences []Sentence, key func(Sentence) string) {
	type keyed struct {
		key string
		Sentence
	}
	sorted := make([]keyed, len(sentences))
	for i, one := range sentences {
		sorted[i] = keyed{key(one), one}
	}
	slices.SortStableFunc(sorted, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	for i := range sorted {
		sentences[i] = sorted[i].Sentence
	}
}

// seen returns the entities that shape the model: those it is trained on, and those that choose its checkpoint.
func (s *Splits) seen() []string {
	entities := []string{}
	for _, one := range slices.Concat(s[0], s[1]) {
		entities = append(entities, one.Entities...)
	}
	slices.Sort(entities)
	return slices.Compact(entities)
}
