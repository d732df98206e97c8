package clickhouse

import (
	"context"
	"slices"
)

// Reply is what a model gave for a request.
type Reply struct {
	Request      string `ch:"request"` // The digest of the rendered request.
	Text         string `ch:"reply"`
	FinishReason string `ch:"finish_reason"`
	Model        string `ch:"reply_model"` // What the reply says it is from.
	Respelt      string `ch:"respelt"`     // What the entity was asked as, if a treatment left that to the model's tokenizer.
	Watch        Watch  // Of the worker that stores it.
}

// Untreated is the FinishReason of a request that was not made, since its treatment could not be carried out. It has no grade.
const Untreated = "untreated"

// SaveReplies keeps replies, so that their requests are never made again.
func (s *Store) SaveReplies(ctx context.Context, model string, replies []Reply) error {
	return insert(ctx, s, "replies (model, request, reply, finish_reason, reply_model, respelt, began_at)", replies,
		func(r Reply) []any {
			return []any{model, r.Request, r.Text, r.FinishReason, r.Model, r.Respelt, r.Watch.began}
		})
}

// Replies returns the stored replies to those of the requests that have one.
func (s *Store) Replies(ctx context.Context, model string, requests []string) ([]Reply, error) {
	var all []Reply
	for some := range slices.Chunk(requests, 4000) { // They are part of the query, whose size is limited.
		found, err := selectAll[Reply](ctx, s, `
			SELECT request, reply, finish_reason, reply_model, respelt FROM replies WHERE model = ? AND request IN ?
			ORDER BY precedence DESC LIMIT 1 BY request`, model, some)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// Answer is the outcome of one prompt: a reply, or an Error.
type Answer struct {
	Prompt
	Reply
	Error string

	Set, Task, Benchmark                       string
	Type, Culture, Country, TypeWord, Spelling string
	Expected                                   string // The task's answer, if it has one of its own.
}

// SaveAnswers stores outcomes.
func (s *Store) SaveAnswers(ctx context.Context, model string, answers []Answer) error {
	return insert(ctx, s,
		"answers (model, prompt_set, entity_id, lang, context_id, task, benchmark, type, culture, country, type_word, text, request, reply, finish_reason, reply_model, error, answer, began_at)",
		answers, func(a Answer) []any {
			return []any{
				model, a.Set, a.EntityID, a.Lang, a.ContextID, a.Task, a.Benchmark, a.Type, a.Culture, a.Country, a.TypeWord, a.Spelling,
				a.Request, a.Text, a.FinishReason, a.Model, a.Error, a.Expected, a.Watch.began,
			}
		})
}

// SetStopped ends the Error of a prompt whose whole set was given up. The next probe asks it again.
const SetStopped = " (the set's first calls all failed like this, so the rest were not sent)"

// Doubts counts the outcomes of a set that call for more than their score.
type Doubts struct {
	CutOff    uint64 `ch:"cut_off"` // Replies that reached the limit on tokens.
	Stopped   uint64 `ch:"stopped"` // Failures that end in SetStopped.
	Untreated uint64 `ch:"untreated"`
}

// Doubts counts them for one model.
func (s *Store) Doubts(ctx context.Context, model, set string) (Doubts, error) {
	d, err := selectOne[Doubts](ctx, s, `
		SELECT countIf(error = '' AND finish_reason = 'length') AS cut_off, countIf(endsWith(error, ?)) AS stopped, countIf(finish_reason = 'untreated') AS untreated
		FROM answers FINAL WHERE model = ? AND prompt_set = ?`, SetStopped, model, set)
	if d == nil {
		return Doubts{}, err
	}
	return *d, nil
}
