package site

import (
	"cmp"
	"html/template"
	"maps"
	"slices"
	"strings"

	"caravan/internal/language"
	"caravan/internal/present/analysis"
	"caravan/internal/present/page"
	"caravan/internal/present/paper"
)

func (v *visit) analyses() (view, error) {
	s, form, err := v.study()
	if err != nil {
		return view{}, err
	}
	shown := view{Title: "Analyses of " + s.Name, Form: form}
	lacking := page.Block{Title: "With no data yet", Note: "Each gives the command that fills it."}
	for _, c := range s.Chapters() {
		b := page.Block{Title: c.Question}
		for _, sec := range slices.DeleteFunc(c.Sections, func(sec *analysis.Section) bool { return !s.IsShown(sec) }) {
			item := page.Cell{Parts: []page.Part{{Text: sec.Title, Href: v.analysisLink(sec.Kind(), sec.Score())}}}
			if len(s.Lacks(sec)) == 0 {
				b.Items = append(b.Items, item)
			} else {
				item.Class = "note"
				lacking.Items = append(lacking.Items, item)
			}
		}
		if b.Items != nil {
			shown.Blocks = append(shown.Blocks, b)
		}
	}
	if lacking.Items != nil {
		shown.Blocks = append(shown.Blocks, lacking)
	}
	return shown, nil
}

// section returns the analysis that the address names, not yet filled, and the fields that change it.
func (v *visit) section() (*analysis.Study, *analysis.Section, []field, error) {
	s, form, err := v.study()
	if err != nil {
		return nil, nil, nil, err
	}
	var chosen, filled, first *analysis.Section
	scores := v.choice("score", "Score", "")
	for _, sec := range analysis.Sections(s.Chapters()) {
		if sec.Kind() != v.kind || !s.IsShown(sec) {
			continue
		}
		if first = cmp.Or(first, sec); len(s.Lacks(sec)) == 0 {
			filled = cmp.Or(filled, sec)
		}
		if sec.Score() == scores.Value {
			chosen = sec
		}
		scores.Options = append(scores.Options, v.choice("", "", "", s.Variants(sec)...).Options...)
	}
	if chosen = cmp.Or(chosen, filled, first); chosen == nil {
		return nil, nil, nil, missing("this study has no such analysis")
	}
	scores.Value = chosen.Score()
	return s, chosen, slices.Insert(form, 2, scores), nil
}

// pointLinks gives each row the address of its entities, or else of the nearest thing that there is.
func (v *visit) pointLinks(sec *analysis.Section) func(analysis.Row) template.URL {
	return func(r analysis.Row) template.URL {
		if key := sec.Key(r); key != nil {
			var pairs []string
			for column, value := range key {
				pairs = append(pairs, "at."+column, value)
			}
			return v.analysisLink(sec.Kind()+"/entities", sec.Score(), pairs...)
		}
		filters := with(v.kept("benchmark"), "culture", r.Text("culture"))
		if kind := r.Text("type"); kind != "all" {
			filters.Set("type", kind)
		}
		switch {
		case r.Text("entity_id") != "":
			return v.entityLink(r.Text("entity_id"))
		case r.Text("model") == "":
			return link("/entities", filters)
		}
		return link("/answers", with(filters, "model", r.Text("model"), "task", sec.Task(), "treatment", r.Text("treatment"), "lang", r.Text("lang")))
	}
}

func (v *visit) analysis() (view, error) {
	s, sec, form, err := v.section()
	if err == nil {
		sec, err = v.filled(s, sec)
	}
	if err != nil {
		return view{}, err
	}
	shown := view{Title: sec.Heading(), Form: form}
	if sec.Result == nil {
		shown.Blocks = []page.Block{v.empty("This has no data yet. To fill it:", sec.Commands...)}
		return shown, nil
	}
	top := page.Block{ID: sec.ID, Note: sec.Note}
	if top.Figure, err = page.Figure(sec, v.pointLinks(sec)); sec.HasFigure() && !sec.Chart.Columns {
		top.Note += " Click a point for its entities."
	}
	for _, file := range [][2]string{{"svg", "Figure as SVG"}, {"pdf", "Figure as PDF"}, {"tex", "Table as LaTeX"}, {"csv", "CSV"}} {
		if sec.HasFigure() || !strings.HasPrefix(file[1], "Figure") {
			top.Links = append(top.Links, page.Part{Text: file[1], Href: v.analysisLink(v.kind+"/file", sec.Score(), "as", file[0])})
		}
	}
	top.Links = append(top.Links, page.Part{Text: "Open its SQL", Href: v.sqlLink(sec.Result.SQL)})
	numbers := page.Numbers(s, sec.Result)
	numbers.ID = "numbers"
	numbers.Table.Link(max(0, slices.Index(sec.Result.Visible(), "text"), slices.Index(sec.Result.Visible(), "type")), sec.Result, v.pointLinks(sec))
	shown.Blocks = []page.Block{top, numbers}
	return shown, err
}

func (v *visit) analysisFile() (view, error) {
	s, sec, _, err := v.section()
	if err == nil {
		sec, err = v.filled(s, sec)
	}
	if err != nil {
		return view{}, err
	}
	content, _, err := paper.File(s, sec, v.query.Get("as"))
	if content == nil {
		return view{}, cmp.Or[error](err, missing("this analysis has no such file"))
	}
	return view{Title: sec.FileName(v.query.Get("as")), file: content}, err
}

func (v *visit) behind() (view, error) {
	s, sec, _, err := v.section()
	if err != nil {
		return view{}, err
	}
	key := map[string]string{}
	for name := range v.query {
		if column, ok := strings.CutPrefix(name, "at."); ok {
			key[column] = v.query.Get(name)
		}
	}
	if sec.Key(nil) == nil {
		return view{}, missing("this analysis has no scores of entities")
	}
	list := sec.Behind(key, pageSize+1, v.offset())
	shown := view{Title: list.Title, Up: page.Part{Text: sec.Title, Href: v.analysisLink(v.kind, sec.Score())}}
	if err := s.Fill(v.ctx, list); err != nil || list.Result == nil {
		return v.nothing(shown, "No entity is here."), err
	}
	b := page.Block{ID: "entities", Note: list.Note, Items: []page.Cell{describe(key)}, Links: []page.Part{{Text: "Open its SQL", Href: v.sqlLink(list.Result.SQL)}}}
	if key["treatment"] != "" {
		both := with(v.kept("benchmark"), "model", key["model"], "task", sec.Task(), "treatment", key["treatment"], "type", key["type"], "lang", key["lang"], "culture", key["culture"], "show", "all")
		b.Links = append(b.Links, page.Part{Text: "Their replies, with the treatment and without", Href: link("/answers", both)})
	}
	columns := []string{"text", "value", "n", "culture", "type", "country"}
	if slices.ContainsFunc(list.Result.Rows, func(r analysis.Row) bool { return len(r.List("replies")) > 0 }) {
		columns = append(columns, "replies")
	}
	b.Table = page.NewTable(s.BenchmarkInfo, list.Result, pageSize+1, columns...)
	b.Table.Stacks = true
	b.Table.Link(0, list.Result, func(r analysis.Row) template.URL { return v.entityLink(r.Text("entity_id")) })
	b.Table.Link(slices.Index(columns, "value"), list.Result, v.entityAnswers)
	v.paginate(&b, list.Result.Rows[0].Text("total"))
	shown.Blocks = []page.Block{b}
	return shown, nil
}

func describe(key map[string]string) (c page.Cell) {
	c.Class = "key"
	for _, column := range slices.Sorted(maps.Keys(key)) {
		text := key[column]
		switch column {
		case "lang":
			text = language.Name(text)
		case "bin":
			text = "a count of " + analysis.BinName(text)
		case "polysemous":
			text = map[string]string{"0": "not polysemous", "1": "polysemous"}[text]
		case "tokens":
			text = analysis.TokenBinName(text) + " tokens"
		case "matched_on":
			text = "matched on " + text
		case "factors":
			continue
		}
		c.Parts = append(c.Parts, page.Part{Text: text, Class: "item"})
	}
	return c
}
