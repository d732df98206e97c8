package analysis

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
)

const (
	shownSets = "(model, prompt_set) IN (SELECT model, prompt_set FROM main_sets WHERE benchmark = $benchmark AND $models)"
	// askedSets has the rows of the view probes, without the time that it takes to count their answers.
	askedSets = `(SELECT DISTINCT model, prompt_set, prompts FROM subscriptions INNER JOIN prompt_sets USING (prompt_set)
		WHERE benchmark = $benchmark AND $models) AS asked`
)

// caveats is what a reader must know before trusting the findings. One that finds nothing is left out.
var caveats = []struct{ opening, query string }{
	{"Prompts with no answer, which count neither as right nor as wrong",
		"SELECT sum(prompts - answered) AS found FROM " + askedSets + " LEFT JOIN (SELECT model, prompt_set, answered FROM runs) AS r USING (model, prompt_set)"},
	{"Replies that were cut off at the limit on tokens, and are scored as they stand", "SELECT sum(cut_off) AS found FROM runs WHERE " + shownSets},
	{"Replies that made none of their task's choices, and so are not right", "SELECT sum(named_none) AS found FROM runs WHERE " + shownSets},
	{"Shown with other prompts or answers than the task now has", `SELECT arrayStringConcat(arraySort(groupUniqArray(concat(model, ' on ', task))), ', ') AS found
		FROM main_sets WHERE benchmark = $benchmark AND $models AND prompt_set IN (SELECT prompt_set FROM prompt_sets WHERE is_reworded)`},
	{"Counted only in part, so that their frequencies are too low", `SELECT arrayStringConcat(arraySort(groupUniqArray(corpus)), ', ') AS found
		FROM corpora WHERE benchmark = $benchmark AND NOT complete`},
	{"Counted in only one typed form of each name, which misses such as Sana’a for Sana'a; count them again",
		`SELECT arrayStringConcat(arraySort(groupUniqArray(corpus)), ', ') AS found FROM corpora WHERE benchmark = $benchmark AND old_rules`},
	{"Missing from the analyses", `SELECT arrayStringConcat(arraySort(groupUniqArrayArray(splitByChar('\n', error))), '. Also, ') AS found
		FROM builds FINAL WHERE error != '' AND benchmark IN ('', $benchmark)`},
}

// Caveats returns a sentence for each that applies.
func (s *Study) Caveats(ctx context.Context) ([]string, error) {
	sentences := make([]string, len(caveats))
	var queries errgroup.Group
	for i, caveat := range caveats {
		queries.Go(func() error {
			found, err := s.Query(ctx, caveat.query)
			if err == nil && !slices.Contains([]string{"", "0"}, found.Rows[0].Text("found")) {
				sentences[i] = caveat.opening + ": " + found.Rows[0].Text("found") + "."
			}
			return err
		})
	}
	err := queries.Wait()
	return slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }), err
}
