package analysis

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// askedSets has the rows of the view probes, without the time that it takes to count their answers.
const askedSets = `(SELECT DISTINCT model, prompt_set, task, prompts, caravan_is_reworded(task, benchmark, wording) AS is_reworded
	FROM subscriptions INNER JOIN prompt_set_rows FINAL USING (prompt_set) WHERE benchmark = $benchmark AND $models) AS asked`

// caveats is what a reader must know before trusting the findings. Each is a column of caveatQueries, and is left out if that is empty or 0.
var caveats = []struct{ column, opening string }{
	{"unanswered", "Prompts with no answer, which count neither as right nor as wrong"},
	{"cut_off_replies", "Replies that were cut off at the limit on tokens, and are scored as they stand"},
	{"no_choice", "Replies that made none of their task's choices, and so are not right"},
	{"reworded", "Shown with other prompts or answers than the task now has"},
	{"incomplete", "Counted only in part, so that their frequencies are too low"},
	{"one_form", "Counted in only one typed form of each name, which misses such as Sana’a for Sana'a; count them again"},
	{"missing", "Missing from the analyses"},
}

// Each of these gives one row.
var caveatQueries = []string{
	`WITH (model, prompt_set) IN (SELECT model, prompt_set FROM main_sets WHERE benchmark = $benchmark) AS is_shown
	SELECT
		sum(prompts - answered) AS unanswered, sumIf(cut_off, is_shown) AS cut_off_replies, sumIf(named_none, is_shown) AS no_choice,
		arrayStringConcat(arraySort(groupUniqArrayIf(concat(model, ' on ', task), is_shown AND is_reworded)), ', ') AS reworded
	FROM ` + askedSets + `
	LEFT JOIN (SELECT model, prompt_set, answered, cut_off, named_none FROM runs) AS r USING (model, prompt_set)`,

	`SELECT
		arrayStringConcat(arraySort(groupUniqArrayIf(corpus, NOT complete)), ', ') AS incomplete,
		arrayStringConcat(arraySort(groupUniqArrayIf(corpus, old_rules)), ', ') AS one_form
	FROM corpora WHERE benchmark = $benchmark`,

	`SELECT arrayStringConcat(arraySort(groupUniqArrayArray(splitByChar('\n', error))), '. Also, ') AS missing
	FROM builds FINAL WHERE error != '' AND benchmark IN ('', $benchmark)`,
}

// Caveats returns a sentence for each that applies.
func (s *Study) Caveats(ctx context.Context) (sentences []string, err error) {
	results := make([]*Result, len(caveatQueries))
	var queries errgroup.Group
	for i, query := range caveatQueries {
		queries.Go(func() (err error) {
			results[i], err = s.Query(ctx, query)
			return err
		})
	}
	if err := queries.Wait(); err != nil {
		return nil, err
	}
	for _, caveat := range caveats {
		for _, result := range results {
			if found := result.Rows[0].Text(caveat.column); found != "" && found != "0" {
				sentences = append(sentences, caveat.opening+": "+found+".")
			}
		}
	}
	return sentences, nil
}
