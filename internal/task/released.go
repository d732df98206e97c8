package task

import (
	"fmt"
	"slices"
)

// The paper's tasks. Views, flags and stored keys were released with their names, so nothing else may take one.
const (
	QA     = "qa" // Also what a probe asks by default, and what a model's templates and the report's --score are for.
	Infill = "infill"
	NER    = "ner"
	Tokens = "tokens" // Also where the analyses by token count get their counts.
	POS    = "pos"
)

// Released is their names, in the paper's order.
var Released = []string{QA, NER, Infill, Tokens, POS}

// IsReleased reports whether the task is one of the paper's, whose prompt sets are known by its name alone.
func (t *Task) IsReleased() bool { return slices.Contains(Released, t.Name) }

// checkReleased lets a file add scores to one of the paper's tasks, and do nothing else to it.
func (t *Task) checkReleased() error {
	if !t.IsReleased() {
		return nil
	}
	own := Builtin().Named(t.Name)
	if t.Digest() != own.Digest() || len(t.Scores) < len(own.Scores) || !slices.Equal(t.Scores[:len(own.Scores)], own.Scores) {
		return fmt.Errorf("%s is the paper's task, to which a file can only add scores: give yours another name", t.Name)
	}
	return nil
}

// RequestPrefix starts the keys of the task's requests. It goes by how they are asked, so any task can reuse a stored reply.
func (t *Task) RequestPrefix() string {
	if t.SplitProclitics {
		return POS
	}
	return map[Ask]string{Generate: QA, Choose: string(Choose), Likelihood: Infill, Tag: NER, Tokenize: Tokens}[t.Ask]
}
