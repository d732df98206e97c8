package site

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"caravan/internal/base/phrase"
	"caravan/internal/config"
	"caravan/internal/present/analysis"
	"caravan/internal/present/page"
)

// studyParameters go from one analysis to the next.
var studyParameters = []string{"benchmark", "model", "corpus", "rule"}

// study opens the benchmark under the settings' options and the address's, and returns the fields that change them.
func (v *visit) study() (*analysis.Study, []field, error) {
	b, benchmarks, err := v.benchmark()
	if err != nil {
		return nil, nil, err
	}
	open := func(options config.ReportSettings) (*analysis.Study, error) {
		return keep(v, fmt.Sprintf("study %q %#v", b.Name, options), func(v *visit) (*analysis.Study, error) {
			s, err := analysis.Open(v.ctx, v.Store, b, options)
			if err == nil {
				s.OfferEveryColumn()
			}
			return s, err
		})
	}
	options := analysis.Under(v.Report, v.query.Get("score"))
	options.By = nil // They may be another benchmark's.
	options.Rule = cmp.Or(v.query.Get("rule"), options.Rule)
	if err := options.Check(); err != nil {
		return nil, nil, missing(err.Error())
	}
	whole, err := open(options)
	if err != nil {
		return nil, nil, err
	}
	// After a change of benchmark, the form still sends the other's model and corpus. It then shows that they are not taken.
	if model := v.query.Get("model"); slices.Contains(whole.Probed, model) {
		options.Models = []string{model}
	}
	if corpus := v.query.Get("corpus"); slices.Contains(whole.Counted, corpus) {
		options.Corpora = []string{corpus}
	}
	s, err := open(options)
	rule := v.choice("rule", "Counting rule", "", config.Rules...)
	rule.Value = options.Rule
	return s, []field{benchmarks, v.choice("model", "Model", "all", whole.Probed...), v.choice("corpus", "Corpus", "each language's largest", whole.Counted...), rule}, err
}

// filled returns a section with its rows.
func (v *visit) filled(s *analysis.Study, sec *analysis.Section) (*analysis.Section, error) {
	return keep(v, fmt.Sprintf("section %q %q %#v", sec.ID, s.Name, s.ReportSettings), func(v *visit) (*analysis.Section, error) { return sec, s.Fill(v.ctx, sec) })
}

func (v *visit) analysisLink(kind, score string, more ...string) template.URL {
	return link("/analyses/"+kind, with(v.kept(studyParameters...), append(more, "score", score)...))
}

func (v *visit) findings() (view, error) {
	s, form, err := v.study()
	if err != nil {
		return view{}, err
	}
	shown := view{Title: s.Subject() + " in " + s.Name, Form: form}
	claims, err := v.filled(s, s.Claims())
	if err != nil {
		return shown, err
	}
	if claims.Result == nil {
		shown.Blocks = []page.Block{v.empty("No model has answers for two cultures yet. To ask one:", claims.Commands...)}
		if s.HasOneCulture() && len(s.Probed) > 0 {
			sentences, _ := s.Summary(nil, nil)
			shown.Blocks = []page.Block{{Sentences: sentences, Links: []page.Part{{Text: "Open the scores", Href: v.analysisLink("scores", "")}}}}
		}
		return shown, nil
	}
	caveats, err := s.Caveats(v.ctx)
	if err != nil {
		return shown, err
	}
	sections := analysis.Sections(s.Chapters())
	sentences, headline := s.Summary(claims.Result, sections)
	opening := page.Block{ID: "findings", Sentences: append(sentences, caveats...)}
	if headline != nil {
		if headline, err = v.filled(s, headline); err != nil {
			return shown, err
		}
		if opening.Figure, err = page.Figure(headline, v.pointLinks(headline)); err != nil {
			return shown, err
		}
		opening.Note = headline.Title + ". " + headline.Note + " Click a point for its entities."
		opening.Links = []page.Part{{Text: "Open this analysis", Href: v.analysisLink(headline.Kind(), headline.Score())}}
	}
	shown.Blocks = []page.Block{opening, {ID: "claims", Title: "Verdicts", Note: analysis.Method, Table: v.verdicts(s, claims.Result, sections)}}
	return shown, nil
}

func (v *visit) verdicts(s *analysis.Study, claims *analysis.Result, sections []*analysis.Section) *page.Table {
	t := &page.Table{Head: []string{"Verdict", "Claim", "Model", "Type", "Language", "Estimate", "95% interval", "Doubts"}, Stacks: true}
	rows := slices.SortedStableFunc(slices.Values(claims.Rows), func(a, b analysis.Row) int {
		return cmp.Or(slices.Index(analysis.ClaimKinds, a.Text("claim"))-slices.Index(analysis.ClaimKinds, b.Text("claim")), analysis.Surest(a, b))
	})
	if len(rows) > page.MaxRows {
		rows, t.Caption = rows[:page.MaxRows], fmt.Sprintf("The first %d of %s. Choose a model for fewer.", page.MaxRows, phrase.Plural(len(rows), "claim"))
	}
	for _, r := range rows {
		kind, doubts := analysis.KindOf(r), r.Doubts()
		if !slices.ContainsFunc(sections, func(sec *analysis.Section) bool { return sec.Kind() == kind && sec.Score() == r.Text("score") }) {
			kind = map[bool]string{false: "gap", true: "treatments"}[strings.HasPrefix(kind, "treat")]
		}
		interval := r.Shown("low") + " to " + r.Shown("high")
		if r["low"].Null {
			interval = r.Shown("low")
		}
		cells := []page.Cell{
			{Parts: []page.Part{{Text: r.Text("verdict"), Class: r.Text("verdict")}}},
			{Parts: []page.Part{{Text: s.Claim(r), Href: v.analysisLink(kind, r.Text("score"), "model", r.Text("model"))}}, Class: "prose"},
			page.Text(s.Shortened(r).Text("model")), page.NewCell(r, "type"), page.NewCell(r, "lang"), page.NewCell(r, "estimate"),
			{Parts: []page.Part{{Text: interval}}, Class: "n"},
			{Parts: []page.Part{{Text: strings.Join(doubts, "; ")}}, Class: "prose note", Dir: "ltr"},
		}
		if s.HasManyGroups() {
			cells = slices.Insert(cells, 2, page.NewCell(r, "culture"))
		}
		t.Rows = append(t.Rows, cells)
	}
	if s.HasManyGroups() {
		t.Head = slices.Insert(t.Head, 2, "Culture")
	}
	return t
}
