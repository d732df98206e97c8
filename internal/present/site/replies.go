package site

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/model"
	"caravan/internal/present/analysis"
	"caravan/internal/present/page"
	"caravan/internal/task"
)

func (l listing) legend() string {
	switch l.task.Ask {
	case task.Tag:
		return "The entity is underlined, and what the tagger found is shaded. Only spans that touch the entity are scored."
	case task.Likelihood:
		return "A reply is the log-probability of each scored token. A CBS compares the scores of entities in one context."
	}
	return ""
}

func (v *visit) answerTable(l listing, found *analysis.Result) *page.Table {
	t := &page.Table{Head: []string{"Entity", "Culture"}, Stacks: true}
	for _, r := range found.Rows {
		entity := page.Cell{Parts: []page.Part{{Text: r.Text("text" + strconv.Itoa(len(l.runs))), Href: v.entityLink(r.Text("entity_id"))}}, Lang: r.Text("lang"), Class: "name"}
		t.Rows = append(t.Rows, []page.Cell{entity, page.Text(r.Text("culture1"))})
	}
	var last []string // The prompts that are shown already.
	for i, run := range l.runs {
		n := strconv.Itoa(i + 1)
		if l.task.Ask != task.Tag && l.task.Ask != task.Tokenize {
			var prompts []string
			for _, r := range found.Rows {
				prompts = append(prompts, cmp.Or(r.Text("prompt"+n), "(not known)"))
			}
			if !slices.Equal(prompts, last) {
				t.Head, last = append(t.Head, "Prompt"), prompts
				for at, r := range found.Rows {
					t.Rows[at] = append(t.Rows[at], page.Prompt(prompts[at], r.Text("text"+n), r.Text("lang")))
				}
			}
		}
		t.Head = append(t.Head, l.title(run), "Score")
		for at, r := range found.Rows {
			t.Rows[at] = append(t.Rows[at], l.replyCell(r, n), l.scoreCell(r.Number("value"+n)))
		}
	}
	return t
}

func (l listing) scoreCell(value float64) page.Cell {
	if len(l.task.Scores) == 0 && !math.IsNaN(value) { // A likelihood is neither right nor wrong.
		return page.Cell{Parts: []page.Part{{Text: strconv.FormatFloat(value, 'g', 3, 64)}}, Class: "n"}
	}
	return page.Score(value, len(l.task.Scores) > 0 && l.task.Scores[l.score].LowerIsBetter)
}

// rawReply has what any way of asking but generate stores.
type rawReply struct {
	Words, Spaces, Pieces []string
	Spans                 []model.Span
	Start                 int       `json:"slot_start"`
	End                   int       `json:"slot_end"`
	Logprobs              []float64 `json:"token_logprobs"`
	Choice, Text          string
}

func (l listing) replyCell(r analysis.Row, n string) page.Cell {
	c := page.Cell{Class: "prose", Lang: r.Text("lang")}
	add := func(class string, texts ...string) {
		for _, text := range texts {
			c.Parts = append(c.Parts, page.Part{Text: text, Class: class})
		}
	}
	var raw rawReply
	switch text := r.Text("raw" + n); {
	case r.Text("error"+n) != "":
		add("flag", "No reply: "+r.Text("error"+n))
	case r.Text("end"+n) == clickhouse.Untreated:
		add("note", "Not asked: the entity cannot be treated.")
	case l.task.Ask == task.Generate || json.Unmarshal([]byte(text), &raw) != nil:
		add("", text)
	case l.task.Ask == task.Tag:
		c.Parts, c.Dir = raw.tagged(), page.Direction(strings.Join(raw.Words, ""))
	case l.task.Ask == task.Choose:
		add("", raw.Choice+raw.Text)
	default:
		c.Dir = page.Direction(strings.Join(raw.Pieces, ""))
		add("item", raw.Pieces...)
		for _, logprob := range raw.Logprobs {
			add("item", strconv.FormatFloat(logprob, 'f', 1, 64))
		}
	}
	if r.Text("end"+n) == "length" {
		c.Parts = append(c.Parts, page.Part{Label: "cut off"})
	}
	if expected := cmp.Or(strings.Join(r.List("expected"+n), ", "), r.Text("expected"+n)); expected != "" {
		c.Parts = append(c.Parts, page.Part{Label: "expected: " + expected})
	}
	return c
}

func (raw rawReply) tagged() (parts []page.Part) {
	for i, word := range raw.Words {
		part, space := page.Part{Text: word}, page.Part{Text: " "}
		if raw.Spaces != nil {
			space.Text = strings.Join(raw.Spaces[min(i, len(raw.Spaces)):min(i+1, len(raw.Spaces))], "")
		}
		cover := func(start, end int, class, label string) {
			switch {
			case i >= start && i < end-1:
				part.Class, space.Class = part.Class+class, space.Class+class
			case i >= start && i == end-1:
				part.Class, part.Label = part.Class+class, part.Label+label
			}
		}
		cover(raw.Start, raw.End, "slot ", "")
		for _, span := range raw.Spans {
			cover(span.Start, span.End, "tagged ", span.Label)
		}
		parts = append(parts, part, space)
	}
	return parts
}
