package clickhouse

import (
	"context"
)

// Answers holds each model's reply to each prompt of a set, or the reason why there is none.
type Answers struct{ store *Store }

// Answer is what became of one prompt: a reply, or an Error.
type Answer struct {
	Prompt
	Reply
	Error    string
	Rendered string // What the model read.

	Set, Task, Benchmark                       string
	Type, Culture, Country, TypeWord, Spelling string
	Expected                                   string // The task's answer, if it has one of its own.
	CalledFor                                  string // The culture that the context calls for, if it names one.
}

const answerColumns = "model, prompt_set, entity_id, lang, context_id, task, benchmark, type, culture, country, type_word, text, " +
	"request, reply, finish_reason, reply_model, answer, called_for, room, prompt"

// Save stores answers.
func (r Answers) Save(ctx context.Context, model string, answers []Answer) error {
	return insert(ctx, r.store, "answers ("+answerColumns+", error, began_at)",
		answers, func(a Answer) []any {
			return []any{
				model, a.Set, a.EntityID, a.Lang, a.ContextID, a.Task, a.Benchmark, a.Type, a.Culture, a.Country, a.TypeWord, a.Spelling,
				a.Request, a.Text, a.FinishReason, a.Model, a.Expected, a.CalledFor, a.Room, a.Rendered, a.Error, a.Watch.began,
			}
		})
}

// SetStopped ends the Error of a prompt whose whole set was given up. The next probe asks it again.
const SetStopped = " (the set's first calls all failed like this, so the rest were not sent)"

// lackedRoom is the answers from before a reply had room for its answer and its thinking: those cut off, and those that
// failed with no answer. A row from since then has its room, so nothing is asked again twice.
const lackedRoom = `(room = 0 AND (finish_reason = 'length' OR match(error, '^the reply (is the model.s thinking|has no content)')))`

// Doubts counts the answers of a set that call for more than their score.
type Doubts struct {
	CutOff    uint64 `ch:"cut_off"` // Replies that reached the limit on tokens.
	Stopped   uint64 `ch:"stopped"` // Failures that end in SetStopped.
	Untreated uint64 `ch:"untreated"`

	CrampedReplies  uint64 `ch:"cramped_replies"`  // Replies that lacked the room that they would now have.
	CrampedFailures uint64 `ch:"cramped_failures"` // Failures that did.
	Withdrawn       uint64 `ch:"withdrawn"`        // Failures that WithdrawCramped left, and that have not been asked again yet.
}

// Doubts counts them for one model.
func (r Answers) Doubts(ctx context.Context, model, set string) (Doubts, error) {
	d, err := selectOne[Doubts](ctx, r.store, `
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
func (r Answers) WithdrawCramped(ctx context.Context, model, set string, w Watch) error {
	return r.store.exec(ctx, `
		INSERT INTO answers (`+answerColumns+`, error, began_at)
		SELECT `+answerColumns+`, ?, ? FROM answers FINAL
		WHERE model = ? AND prompt_set = ? AND error = '' AND `+lackedRoom, withdrawn, w.began, model, set)
}

// NamedNone counts the answers to a set of a choose task that name none of its choices.
func (r Answers) NamedNone(ctx context.Context, model, set string) (uint64, error) {
	return selectValue[uint64](ctx, r.store, `
		SELECT countIf(caravan_chosen_in(lang, reply) = '' AND NOT caravan_unfinished(JSONExtractString(reply, 'text')))
		FROM answers FINAL WHERE model = ? AND prompt_set = ? AND error = '' AND finish_reason != 'untreated'`, model, set)
}

// Exist reports whether a model has ever answered a prompt of a task.
func (r Answers) Exist(ctx context.Context, model, task string) (bool, error) {
	n, err := selectValue[uint64](ctx, r.store, "SELECT count() FROM (SELECT 1 FROM answers WHERE model = ? AND task = ? AND error = '' LIMIT 1)", model, task)
	return n > 0, err
}

// Methods returns the ways in which a model's answers to a task have been scored.
func (r Answers) Methods(ctx context.Context, model, task string) ([]string, error) {
	return selectValue[[]string](ctx, r.store, "SELECT groupUniqArray(toString(method)) FROM answers WHERE model = ? AND task = ? AND error = '' AND method != ''", model, task)
}
