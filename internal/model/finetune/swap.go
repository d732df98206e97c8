package finetune

import (
	"math/rand/v2"
	"slices"
	"strings"

	"caravan/internal/language"
	"caravan/internal/language/sentence"
)

// Pool is, by label, the groups of spellings that can stand in for a mention: one for each type and culture.
type Pool map[string][][]string

// Labels returns those of the training sentences, in order.
func (s *Splits) Labels() (labels []string) {
	for _, one := range s[0] {
		for _, m := range mentionsOf(one.Tags) {
			if at, known := slices.BinarySearch(labels, m.label); !known {
				labels = slices.Insert(labels, at, m.label)
			}
		}
	}
	return labels
}

// Swapped returns the splits with half of the training mentions replaced, and how many that is. Each group of a label is as likely as another.
// Every spelling of the pool then counts as seen, so that taggers with different seeds are judged on the same entities.
func (s Splits) Swapped(pool Pool, rules *language.Rules, seed int64) (_ Splits, swaps int) {
	random, places := rand.New(rand.NewPCG(uint64(seed), 16)), placesOf(s[0])
	s[0] = slices.Clone(s[0])
	for i, one := range s[0] {
		for _, m := range slices.Backward(mentionsOf(one.Tags)) {
			groups := pool[m.label]
			if len(groups) == 0 || random.IntN(2) == 0 {
				continue
			}
			group := groups[random.IntN(len(groups))]
			name := group[random.IntN(len(group))]
			words := sentence.Strings(name, sentence.Words(rules, name))
			tags := slices.Repeat([]string{"I-" + m.label}, len(words))
			tags[0] = "B-" + m.label
			tags[len(tags)-1] = places[min(len(tags), 2)-1] + "-" + m.label
			one.Words, one.Tags = slices.Concat(one.Words[:m.start], words, one.Words[m.end:]), slices.Concat(one.Tags[:m.start], tags, one.Tags[m.end:])
			one.Text, swaps = sentence.Join(rules, one.Words), swaps+1
		}
		s[0][i] = one
	}
	for _, groups := range pool {
		s[0][0].Entities = slices.Concat(s[0][0].Entities, slices.Concat(groups...))
	}
	return s, swaps
}

// placesOf returns how the sentences mark a mention of one word, and the last word of a longer one.
func placesOf(sentences []Sentence) [2]string {
	for _, one := range sentences {
		for _, tag := range one.Tags {
			switch place, _, _ := strings.Cut(tag, "-"); place {
			case "S", "E":
				return [2]string{"S", "E"}
			case "U", "L":
				return [2]string{"U", "L"}
			}
		}
	}
	return [2]string{"B", "I"}
}
