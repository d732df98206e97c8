package analysis

import (
	"cmp"
	"slices"
	"strings"

	"caravan/internal/config"
	"caravan/internal/task"
)

// measure is a score of a task.
type measure struct {
	task, score, title string
	id                 string // In the names of its sections.
	column             string // Of the entities, for an analysis that goes by one.
	lowerIsBetter      bool
	isCBS              bool
}

// measures is the scores that the report can show, with the paper's tasks first.
type measures struct {
	headlines []measure // A score of each task, which every analysis takes.
	all       []measure // Those, and each task's others, unless they are variants of its headline.
	rankings  []measure // The CBS of each task that asks for likelihood.
}

func (s *Study) measures() (m measures) {
	place := func(t *task.Task) uint { return uint(slices.Index(task.Released, t.Name)) }
	for _, t := range slices.SortedStableFunc(slices.Values(s.tasks), func(a, b *task.Task) int { return cmp.Compare(place(a), place(b)) }) {
		if t.ControlOf != "" {
			continue
		}
		ranking := measure{task: t.Name, score: t.Name + "." + task.CBS(s.Aggregate), title: "CBS", id: t.Name, lowerIsBetter: true, isCBS: true}
		for i, score := range t.Scores {
			id := t.Name + "." + score.Name
			if i == 0 {
				if id, ranking.id = t.Name, t.Name+"."+task.CBS(s.Aggregate); t.Name == task.QA {
					score = *t.Score(s.Score)
				}
			} else if slices.Contains(t.Variants, score.Name) && slices.Contains(t.Variants, t.Scores[0].Name) {
				continue
			}
			each := measure{task: t.Name, score: t.Name + "." + score.Name, title: t.Title(score), id: id, lowerIsBetter: score.LowerIsBetter}
			if m.all = append(m.all, each); i == 0 {
				m.headlines = append(m.headlines, each)
			}
		}
		if !t.IsReleased() {
			ranking.title = "CBS of " + t.Name
		}
		if t.Ask == task.Likelihood {
			m.rankings = append(m.rankings, ranking)
		}
	}
	return m
}

// IsShown is false for a task that no model has done, unless it is one of the paper's: then its headline says how to do it.
// With one culture, it is also false for the analyses of a gap.
func (s *Study) IsShown(sec *Section) bool {
	t := sec.measure
	if s.HasOneCulture() && slices.Contains([]string{"gap", "languages", "explained", "matched", "model-gaps", "treated-gap"}, sec.Kind()) {
		return false
	}
	return len(s.models[t.task]) > 0 || t.task == "" || (t.id == t.task && slices.Contains(task.Released, t.task))
}

func (t measure) preferenceID() string {
	if t.task == task.Infill {
		return "cbs"
	}
	return "cbs-" + t.task
}

// controlled keeps the rankings whose task has a control that a model has done.
func (s *Study) controlled(rankings []measure) []measure {
	return slices.DeleteFunc(slices.Clone(rankings), func(m measure) bool {
		return !slices.ContainsFunc(s.tasks, func(t *task.Task) bool { return t.ControlOf == m.task && len(s.models[t.Name]) > 0 })
	})
}

// Variants returns a section's score, and the others that Under can put in its place.
func (s *Study) Variants(sec *Section) (scores []string) {
	var names []string
	switch t := sec.measure; {
	case t.isCBS:
		names = s.tasks.Named(t.task).Rankings()
	case t.task == task.QA:
		names = config.Scores
	case t.score != "" && t.task != "":
		return []string{t.score}
	}
	for _, name := range names {
		scores = append(scores, sec.measure.task+"."+name)
	}
	return scores
}

// Under returns the options with which a score is its task's headline, if it can be.
func Under(options config.ReportSettings, score string) config.ReportSettings {
	taskName, name, _ := strings.Cut(score, ".")
	if aggregate, isCBS := strings.CutPrefix(name, task.CBS("")); isCBS && slices.Contains(config.Aggregates, aggregate) {
		options.Aggregate = aggregate
	} else if taskName == task.QA {
		options.Score = name
	}
	return options
}
