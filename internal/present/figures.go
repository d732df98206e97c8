package present

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"caravan/internal/loading"
	"caravan/internal/present/analysis"
	"caravan/internal/present/paper"
	"caravan/internal/present/render"
	"caravan/internal/services"
)

// sections returns those of the report, not yet filled.
func sections(ctx context.Context, s *services.Services) (*analysis.Study, []*analysis.Section, error) {
	b, err := loading.Chosen(ctx, s)
	if err == nil {
		err = s.Refresh(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	study, err := analysis.Open(ctx, s.Store, b, s.Report)
	if err != nil {
		return nil, nil, err
	}
	return study, append([]*analysis.Section{study.Claims()}, analysis.Sections(study.Chapters())...), nil
}

// Figures lists those that the report has.
func (t Terminal) Figures(ctx context.Context, s *services.Services) error {
	study, all, err := sections(ctx, s)
	if err == nil {
		err = study.Fill(ctx, all...)
	}
	for _, sec := range all {
		if err == nil && sec.HasFigure() {
			t.Printf("%s\t%s\n", sec.ID, render.Printable(sec.Title))
		}
	}
	return err
}

// Figure prints one of them as SVG.
func (t Terminal) Figure(ctx context.Context, s *services.Services, id string) error {
	study, all, err := sections(ctx, s)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(all, func(sec *analysis.Section) bool { return sec.ID == id })
	if at < 0 {
		return fmt.Errorf("the report has no figure %q; `caravan report --figures`, or figures() in Python, lists them", id)
	}
	sec := all[at]
	if err := study.Fill(ctx, sec); err != nil {
		return err
	}
	svg, _, err := paper.File(study, sec, "svg")
	switch {
	case err != nil:
		return err
	case len(sec.Commands) > 0:
		return fmt.Errorf("%s has no data yet. To fill it: %s", id, strings.Join(sec.Commands, "; "))
	case svg == nil:
		return fmt.Errorf("%s has no figure in this study", id)
	}
	_, err = t.Out.Write(svg)
	return err
}
