package annotate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"caravan/internal/benchmark/table"
	"caravan/internal/language/spelling"
)

// label is what one person said of a candidate.
type label struct {
	culture, gender, note string
	spellings             map[int]string // By language, those after the first that they supplied or corrected.
}

func (l label) String() string {
	parts := []string{l.culture, l.gender}
	for _, lang := range slices.Sorted(maps.Keys(l.spellings)) {
		parts = append(parts, l.spellings[lang])
	}
	return strings.Join(slices.DeleteFunc(append(parts, l.note), func(part string) bool { return part == "" }), ", ")
}

// spell returns a candidate's spellings, as the label corrects them.
func (l label) spell(c candidate) []string {
	texts := slices.Clone(c.Text)
	for lang, text := range l.spellings {
		texts[lang] = text
	}
	return texts
}

func (l label) completeFor(c candidate) bool {
	return l.culture != "" && (l.gender != "" || c.Type != namesType || !keeps(l.culture))
}

// labels is one person's, by candidate.
type labels map[string]label

// readLabels goes by id, so rows may be sorted or deleted. It returns nil if there is no such table.
func (r *round) readLabels(name string) (labels, error) {
	path, err := table.Find(r.dir, name)
	if path == "" {
		return nil, err
	}
	t, err := table.Read(path, "id", "culture", r.Languages[0])
	if err != nil {
		return nil, err
	}
	candidates, read := map[string]candidate{}, labels{}
	for _, c := range r.Candidates {
		candidates[c.ID] = c
	}
	for _, row := range t.Rows {
		c, known := candidates[row.Get("id")]
		switch _, repeated := read[c.ID]; {
		case !known:
			return nil, row.Errorf("the id %.40q is not that of a candidate of this round", row.Get("id"))
		case repeated:
			return nil, row.Errorf("the id %s is on an earlier row too", c.ID)
		case !same(row.Get(r.Languages[0]), c.Text[0]):
			return nil, row.Errorf("it has %.40q where the candidate is %q: was the cell changed, or one column sorted alone?", row.Get(r.Languages[0]), c.Text[0])
		}
		l := label{note: row.Get("note"), spellings: map[int]string{}}
		for lang, given := range row.Cells(r.Languages...) {
			if given != "" && !same(given, c.Text[lang]) {
				l.spellings[lang] = given
			}
		}
		if l.culture, err = choice(row, "culture", r.choices()); err != nil {
			return nil, err
		}
		if l.gender, err = choice(row, "gender", genders); err != nil {
			return nil, err
		}
		read[c.ID] = l
	}
	return read, nil
}

// same cleans both, since a round's file may hold a spelling with characters that a cell is read without.
func same(a, b string) bool {
	return norm.NFC.String(spelling.Clean(a)) == norm.NFC.String(spelling.Clean(b))
}

func choice(row table.Row, column string, choices []string) (string, error) {
	for _, c := range append([]string{""}, choices...) {
		if same(strings.ToLower(row.Get(column)), strings.ToLower(c)) {
			return c, nil
		}
	}
	return "", row.Errorf("the %s is %.40q, not one of: %s", column, row.Get(column), strings.Join(choices, ", "))
}

// tally is all the labels of a round.
type tally struct {
	*round
	votes     []labels // In the order of the annotators.
	decisions labels
}

func readTally(dir string) (t tally, err error) {
	if t.round, err = open(dir); err != nil {
		return t, err
	}
	for _, name := range t.Annotators {
		votes, err := t.readLabels(name)
		if votes == nil {
			return t, cmp.Or(err, fmt.Errorf("%s has no %s.xlsx", dir, name))
		}
		t.votes = append(t.votes, votes)
	}
	t.decisions, err = t.readLabels(disagreements)
	return t, err
}

type standing int

const (
	agreed standing = iota
	adjudicated
	disputed
	unfinished
)

// verdict returns a candidate's label if there is one. A majority is not enough: the paper's annotators settled every disagreement.
func (t tally) verdict(c candidate) (label, standing) {
	common, state := label{spellings: map[int]string{}}, agreed
	differ := map[int]bool{} // The languages in which they gave different spellings.
	for _, votes := range t.votes {
		vote := votes[c.ID]
		common.culture, common.gender = cmp.Or(common.culture, vote.culture), cmp.Or(common.gender, vote.gender)
		for lang, text := range vote.spellings {
			common.spellings[lang] = cmp.Or(common.spellings[lang], text)
			if text != common.spellings[lang] {
				differ[lang] = true
			}
		}
		switch {
		case !vote.completeFor(c):
			state = unfinished
		case vote.culture != common.culture, keeps(vote.culture) && (len(differ) > 0 || (c.Type == namesType && vote.gender != common.gender)):
			state = max(state, disputed)
		}
	}
	decision := t.decisions[c.ID]
	settled, decided := decision.completeFor(c), decision.spell(c)
	for lang := range differ {
		settled = settled && (decided[lang] != "" || !keeps(decision.culture))
	}
	if !settled {
		return common, state
	}
	maps.DeleteFunc(common.spellings, func(lang int, _ string) bool { return differ[lang] })
	maps.Copy(common.spellings, decision.spellings)
	decision.spellings = common.spellings
	return decision, adjudicated
}
