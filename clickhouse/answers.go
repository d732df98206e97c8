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
	Room         uint64 `ch:"room"`        // The tokens that it had, apart from any for thinking. It is 0 if it was not generated, or is of format 1 or 2.
	Watch        Watch  // Of the worker that stores it.
}

// CutOff is the FinishReason of a reply that used up its room.
const CutOff = "length"

// Untreated is the FinishReason of a request that was not made, since its treatment could not be carried out. It has no grade.
const Untreated = "untreated"

// SaveReplies keeps replies, so that their requests are never made again. Of several replies to a request, the one with the most room stands.
func (s *Store) SaveReplies(ctx context.Context, model string, replies []Reply) error {
	return insert(ctx, s, "replies (model, request, reply, finish_reason, reply_model, respelt, room, began_at)", replies,
		func(r Reply) []any {
			return []any{model, r.Request, r.Text, r.FinishReason, r.Model, r.Respelt, r.Room, r.Watch.began}
		})
}

// Replies returns the stored replies to those of the requests that have one.
func (s *Store) Replies(ctx context.Context, model string, requests []string) ([]Reply, error) {
	var all []Reply
	for some := range slices.Chunk(requests, 4000) { // They are part of the query, whose size is limited.
		found, err := selectAll[Reply](ctx, s, `
			SELECT request, reply, finish_reason, reply_model, respelt, room FROM replies WHERE model = ? AND request IN ?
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

const answerColumns = "model, prompt_set, entity_id, lang, context_id, task, benchmark, type, culture, country, type_word, text, " +
	"request, reply, finish_reason, reply_model, answer, room"

// SaveAnswers stores outcomes.
func (s *Store) SaveAnswers(ctx context.Context, model string, answers []Answer) error {
	return insert(ctx, s, "answers ("+answerColumns+", error, began_at)",
		answers, func(a Answer) []any {
			return []any{
				model, a.Set, a.EntityID, a.Lang, a.ContextID, a.Task, a.Benchmark, a.Type, a.Culture, a.Country, a.TypeWord, a.Spelling,
				a.Request, a.Text, a.FinishReason, a.Model, a.Expected, a.Room, a.Error, a.Watch.began,
			}
		})
}

// SetStopped ends the Error of a prompt whose whole set was given up. The next probe asks it again.
const SetStopped = " (the set's first calls all failed like this, so the rest were not sent)"

// lackedRoom is the outcomes from before a reply had room for its answer and its thinking: those cut off, and those that
// failed with no answer. A row from since then has its room, so nothing is asked again twice.
const lackedRoom = `(room = 0 AND (finish_reason = 'length' OR match(error, '^the reply (is the model.s thinking|has no content)')))`

// Doubts counts the outcomes of a set that call for more than their score.
type Doubts struct {
	CutOff    uint64 `ch:"cut_off"` // Replies that reached the limit on tokens.
	Stopped   uint64 `ch:"stopped"` // Failures that end in SetStopped.
	Untreated uint64 `ch:"untreated"`

	CrampedReplies  uint64 `ch:"cramped_replies"`  // Replies that lacked the room that they would now have.
	CrampedFailures uint64 `ch:"cramped_failures"` // Failures that did.
	Withdrawn       uint64 `ch:"withdrawn"`        // Failures that WithdrawCramped left, and that have not been asked again yet.
}

// Doubts counts them for one model.
func (s *Store) Doubts(ctx context.Context, model, set string) (Doubts, error) {
	d, err := selectOne[Doubts](ctx, s, `
		SELECT countIf(error = '' AND finish_reason = 'length') AS cut_off,
			countIf(endsWith(error, ?)) AS stopped, countIf(finish_reason = 'untreated') AS untreated,
			countIf(error = '' AND `+lackedRoom+`) AS cramped_replies, countIf(error != '' AND `+lackedRoom+`) AS cramped_failures,
			countIf(error = ?) AS withdrawn
		FROM answers FINAL WHERE model = ? AND prompt_set = ?`, SetStopped, withdrawn, model, set)
	if d == nil {
		return Doubts{}, err
	}
	return *d, nil
}

const withdrawn = "the reply was cut off for lack of room, and the next probe asks for it again"

// WithdrawCramped turns a set's answers that lacked room into failures, which are neither right nor wrong until they are asked again.
// Each new row wins over the old one, and keeps its text.
func (s *Store) WithdrawCramped(ctx context.Context, model, set string, w Watch) error {
	return s.exec(ctx, `
		INSERT INTO answers (`+answerColumns+`, error, began_at)
		SELECT `+answerColumns+`, ?, ? FROM answers FINAL
		WHERE model = ? AND prompt_set = ? AND error = '' AND `+lackedRoom, withdrawn, w.began, model, set)
}

// NamedNone counts the answers to a set of a choose task that name none of its choices.
func (s *Store) NamedNone(ctx context.Context, model, set string) (uint64, error) {
	return selectValue[uint64](ctx, s, `
		SELECT countIf(caravan_chosen_in(lang, reply) = '' AND NOT caravan_unfinished(JSONExtractString(reply, 'text')))
		FROM answers FINAL WHERE model = ? AND prompt_set = ? AND error = '' AND finish_reason != 'untreated'`, model, set)
}
