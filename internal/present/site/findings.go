package site

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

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
	// An address may name a model or a corpus that has been dropped. The form then shows that it is not taken.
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
	return keep(v, fmt.Sprintf("section %q %q %#v", sec.ID, s.Name, s.ReportSettings), func(v *visit) (*analysis.Section, error) {
		own := *sec // Others may be reading the one that is not filled.
		return &own, s.Fill(v.ctx, &own)
	})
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
	var caveats []string
	var meanwhile errgroup.Group
	meanwhile.Go(func() (err error) {
		caveats, err = s.Caveats(v.ctx)
		return err
	})
	claims, err := v.filled(s, s.Claims())
	if err := cmp.Or(meanwhile.Wait(), err); err != nil {
		return shown, err
	}
	if claims.Result == nil {
		shown.Blocks = []page.Block{v.empty("No model has answers for two cultures yet. To ask one:", claims.Commands...)}
		if s.HasOneCulture() && len(s.Probed) > 0 {
			shown.Blocks, err = v.scoresAlone(s)
		}
		return shown, err
	}
	sections := analysis.Sections(s.Chapters())
	findings, notes := s.Summary(claims.Result, sections)
	blocks := make([]page.Block, len(findings))
	var group errgroup.Group
	for i, f := range findings {
		isNew := !slices.ContainsFunc(findings[:i], func(earlier analysis.Finding) bool { return earlier.Section == f.Section })
		group.Go(func() (err error) {
			blocks[i], err = v.finding(s, f, isNew)
			blocks[i].ID = fmt.Sprint("finding-", i+1)
			return err
		})
	}
	err = group.Wait()
	verdicts := page.Verdicts(s, claims.Result.Rows, func(r analysis.Row) template.URL {
		kind := analysis.KindOf(r)
		if !slices.ContainsFunc(sections, func(sec *analysis.Section) bool { return sec.Kind() == kind && sec.Score() == r.Text("score") }) {
			kind = map[bool]string{false: "gap", true: "treatments"}[strings.HasPrefix(kind, "treat")]
		}
		return v.analysisLink(kind, r.Text("score"), "model", r.Text("model"))
	})
	shown.Blocks = append(blocks, page.Block{Sentences: append(notes, caveats...)}, page.Block{
		ID: "claims", Title: "Every claim, and its verdict", Note: "The surest come first. Click a header to sort by it.", Table: verdicts, Terms: analysis.VerdictTerms,
	})
	return shown, err
}

// scoresAlone takes the place of the findings where there is one culture.
func (v *visit) scoresAlone(s *analysis.Study) (blocks []page.Block, err error) {
	for _, sec := range analysis.Sections(s.Chapters()) {
		if sec.Kind() != "scores" && sec.Kind() != "facts" {
			continue
		}
		if sec, err = v.filled(s, sec); err != nil {
			return nil, err
		}
		if sec.Result == nil {
			continue
		}
		b := page.Block{ID: sec.ID, Title: sec.Heading(), Sentences: s.Ranges(sec), Note: sec.Note, Links: []page.Part{{Text: "Open this analysis", Href: v.analysisLink(sec.Kind(), sec.Score())}}}
		if b.Figure, err = page.Figure(sec, v.pointLinks(sec)); err != nil {
			return nil, err
		}
		blocks = append(blocks, b)
	}
	_, notes := s.Summary(nil, nil)
	return append(blocks, page.Block{Sentences: notes}), nil
}

func (v *visit) finding(s *analysis.Study, f analysis.Finding, withFigure bool) (b page.Block, err error) {
	var filled *analysis.Section
	var meanwhile errgroup.Group
	meanwhile.Go(func() (err error) {
		filled, err = v.filled(s, f.Section)
		return err
	})
	examples, err := s.Examples(v.ctx, f)
	if err := cmp.Or(meanwhile.Wait(), err); err != nil {
		return b, err
	}
	f.Section = filled
	var link func(analysis.Row) template.URL
	if withFigure {
		link = v.pointLinks(f.Section)
	}
	if b, err = page.Finding(s, f, examples, link); withFigure {
		b.Note += " Click a point for its entities."
	}
	b.Links = []page.Part{{Text: "Open this analysis", Href: v.analysisLink(f.Section.Kind(), f.Section.Score())}}
	return b, err
}
