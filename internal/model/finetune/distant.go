package finetune

import (
	"fmt"
	"slices"

	"caravan/internal/benchmark/table"
	"caravan/internal/language"
	"caravan/internal/language/sentence"
)

// Article is text about an entity.
type Article struct{ Spelling, Label, Text string }

// Distant returns the distinct sentences in which an article mentions its own entity, with
// those mentions tagged (appendix B.3). A mention's words keep their clitics.
func Distant(rules *language.Rules, articles []Article) (sentences []Sentence) {
	seen := map[[2]string]bool{}
	for _, article := range articles {
		for text := range sentence.Split(rules, article.Text) {
			mentions := sentence.Find(rules, text, article.Spelling)
			if len(mentions) == 0 || len(text) > sentence.MaxBytes || seen[[2]string{article.Spelling, text}] {
				continue
			}
			seen[[2]string{article.Spelling, text}] = true
			var cuts []int
			for _, mention := range mentions {
				cuts = append(cuts, mention.Start, mention.End)
			}
			words := sentence.Words(rules, text, cuts...)
			tags := slices.Repeat([]string{"O"}, len(words))
			for mention := range slices.Chunk(cuts, 2) {
				first, last := sentence.Covering(words, mention[0], mention[1])
				for i, prefix := first, "B-"; i < last; i, prefix = i+1, "I-" {
					tags[i] = prefix + article.Label
				}
			}
			s := Sentence{Words: sentence.Strings(text, words), Tags: tags, Entities: []string{article.Spelling}}
			if rules.Unspaced() {
				s.Text = text
			}
			sentences = append(sentences, s)
		}
	}
	return sentences
}

// ReadArticles reads a table with the columns title and text, and returns the text by title.
func ReadArticles(path string) (map[string]string, error) {
	t, err := table.Read(path, "title", "text")
	if err != nil {
		return nil, err
	}
	articles := map[string]string{}
	for _, row := range t.Rows {
		if row.Get("title") == "" {
			return nil, row.Errorf("the title is empty")
		}
		articles[row.Get("title")] += fmt.Sprintln(row.Prose("text"))
	}
	return articles, nil
}
