package present

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"caravan/internal/config"
	"caravan/internal/loading"
	"caravan/internal/present/render"
	"caravan/internal/present/report"
	"caravan/internal/probing"
	"caravan/internal/services"
)

// Report writes the report on the chosen benchmark, and prints its findings and where it is.
func (t Terminal) Report(ctx context.Context, s *services.Services) error {
	path, findings, err := writeReport(ctx, s)
	if err != nil {
		return err
	}
	t.findings(path, slices.Concat(findings.Summary, findings.Details))
	return nil
}

func (t Terminal) findings(path string, sentences []string) {
	for _, sentence := range sentences {
		t.Printf("- %s\n", render.Printable(sentence))
	}
	t.Printf("The report is in %s\n", path)
}

// writeReport starts again, at most twice, if another command changes the store while the report is being made.
func writeReport(ctx context.Context, s *services.Services) (path string, findings report.Findings, err error) {
	options := s.Report
	options.Out = cmp.Or(options.Out, config.DefaultReport)
	for range 3 {
		findings, err = writeReportOnce(ctx, s, options)
		if !errors.Is(err, report.ErrChanged) {
			break
		}
	}
	return options.Out, findings, err
}

func writeReportOnce(ctx context.Context, s *services.Services, options config.ReportSettings) (report.Findings, error) {
	b, err := loading.Chosen(ctx, s)
	if err != nil {
		return report.Findings{}, err
	}
	for _, spec := range s.Models {
		if err := probing.SaveSize(ctx, s, spec); err != nil {
			return report.Findings{}, err
		}
	}
	return report.Write(ctx, s.Store, b, options)
}
