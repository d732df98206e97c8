package page

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"

	"caravan/internal/base/phrase"
	"caravan/internal/present/analysis"
)

// Finding sets a finding's sentence above its figure and some of its prompts, and lets it open to how it was worked out.
// Its section must be filled. link is as for Figure, or nil for no figure.
func Finding(s *analysis.Study, f analysis.Finding, examples *analysis.Result, link func(analysis.Row) template.URL) (b Block, err error) {
	b = Block{Sentences: []string{f.Sentence}, InsideTitle: "How this was worked out"}
	sec := f.Section
	if link != nil {
		b.Note = sec.Heading() + ". " + sec.Note
		if b.Figure, err = Figure(sec, link); err != nil {
			return b, err
		}
	}
	b.Table = exampleTable(sec, examples)
	b.Inside = &Block{
		Note:  "Each claim, with any check that it has failed.",
		Table: Verdicts(s, f.Claims, nil),
	}
	if sec.Result != nil {
		own := *sec.Result
		own.Rows = slices.DeleteFunc(slices.Clone(own.Rows), func(r analysis.Row) bool { return r.Text("model") != f.Claims[0].Text("model") })
		b.Inside.InsideTitle, b.Inside.Inside = "The counts behind them", new(Numbers(s, &own))
		b.Inside.SQL = sec.Result.SQL
	}
	return b, nil
}

func exampleTable(sec *analysis.Section, examples *analysis.Result) *Table {
	t := &Table{Head: []string{"Culture", "Prompt", "Reply", "Score"}, Stacks: true, Caption: "Some of the prompts, drawn at random."}
	if sec.IsCBS() {
		t.Head, t.Caption = []string{"Culture", "Sentence", "Likelihood"}, t.Caption+" The model prefers the entity with the higher likelihood."
	}
	for _, r := range examples.Rows {
		cells := []Cell{Text(r.Text("culture")), Prompt(cmp.Or(r.Text("prompt"), r.Text("text")), r.Text("text"), r.Text("lang"))}
		if sec.IsCBS() {
			cells = append(cells, Cell{Parts: []Part{{Text: strconv.FormatFloat(r.Number("value"), 'g', 3, 64)}}, Class: "n"})
		} else {
			cells = append(cells, Cell{Parts: []Part{{Text: fmt.Sprintf("%.300s", r.Text("reply"))}}, Class: "prose", Lang: r.Text("lang")}, Score(r.Number("value"), sec.LowerIsBetter()))
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

// Prompt marks the entity in a prompt, if it is there once.
func Prompt(prompt, entity, lang string) Cell {
	c := Cell{Parts: []Part{{Text: prompt}}, Class: "prose", Lang: lang, Dir: Direction(prompt)}
	if strings.Contains(prompt, "\n") {
		c.Class, c.Dir = "prose lines", "ltr"
	}
	if before, after, _ := strings.Cut(prompt, entity); strings.Count(prompt, entity) == 1 {
		c.Parts = []Part{{Text: before}, {Text: entity, Class: "mark"}, {Text: after}}
	}
	return c
}

// Score is a prompt's, in a word if it is 0 or 1.
func Score(value float64, lowerIsBetter bool) Cell {
	part := Part{Text: strconv.FormatFloat(value, 'g', 3, 64)}
	switch {
	case math.IsNaN(value):
		part.Text = "–"
	case value != 0 && value != 1:
	case (value == 0) == lowerIsBetter:
		part = Part{Text: "right", Class: "right"}
	default:
		part = Part{Text: "wrong", Class: "wrong"}
	}
	return Cell{Parts: []Part{part}, Class: "n"}
}

// Numbers is the table of an analysis, with its terms.
func Numbers(s *analysis.Study, result *analysis.Result) Block {
	short := *result
	short.Rows = slices.Clone(result.Rows)
	for i, r := range short.Rows[:min(len(short.Rows), MaxRows)] {
		short.Rows[i] = s.Shortened(r)
	}
	table := NewTable(s.BenchmarkInfo, &short, MaxRows)
	table.Stacks = true
	terms := s.Terms(result.Visible())
	if result.Flagged() {
		terms = append(terms, analysis.Thin)
	}
	return Block{Table: table, Terms: terms}
}

// Verdicts is the table of some claims, the surest first. link gives a claim's address, and may be nil.
func Verdicts(s *analysis.Study, claims []analysis.Row, link func(analysis.Row) template.URL) *Table {
	t := &Table{Head: []string{"Verdict", "Claim", "Model", "Type", "Language", "Estimate", "95% interval", "No bias at", "Doubts"}, Stacks: true, Sorts: true}
	rows := slices.SortedStableFunc(slices.Values(claims), analysis.Surest)
	if len(rows) > MaxRows {
		rows, t.Caption = rows[:MaxRows], fmt.Sprintf("The first %d of %s. Choose a model for fewer.", MaxRows, phrase.Plural(len(rows), "claim"))
	}
	for _, r := range rows {
		number := func(text string) Cell { return Cell{Parts: []Part{{Text: text}}, Class: "n"} }
		interval, unit, claim := r.Shown("low")+" to "+r.Shown("high"), " points", Part{Text: s.Claim(r)}
		if r["low"].Null {
			interval = r.Shown("low")
		}
		if r.Text("claim") == "cbs" {
			unit = "%"
		}
		if link != nil {
			claim.Href = link(r)
		}
		cells := []Cell{
			{Parts: []Part{{Text: r.Shown("verdict"), Class: r.Text("verdict")}}},
			{Parts: []Part{claim}, Class: "prose"},
			Text(s.Shortened(r).Text("model")), NewCell(r, "type"), NewCell(r, "lang"),
			number(r.Shown("estimate") + unit), number(interval), number(r.Text("neutral") + unit),
			{Parts: []Part{{Text: strings.Join(r.Doubts(), "; ")}}, Class: "prose note", Dir: "ltr"},
		}
		if s.HasManyGroups() {
			cells = slices.Insert(cells, 2, NewCell(r, "culture"))
		}
		t.Rows = append(t.Rows, cells)
	}
	if s.HasManyGroups() {
		t.Head = slices.Insert(t.Head, 2, "Culture")
	}
	return t
}
