package study

import (
	"cmp"
	"context"
	"errors"

	"caravan/internal/config"
	"caravan/internal/loading"
	"caravan/internal/present/report"
	"caravan/internal/probing"
	"caravan/internal/services"
)

// Report is a page that has been written.
type Report struct {
	Path string
	report.Findings
}

// WriteReport writes the report on a benchmark.
func WriteReport(ctx context.Context, s *services.Services) (written Report, err error) {
	for range 3 {
		if written, err = writeReport(ctx, s); !errors.Is(err, report.ErrChanged) {
			break
		}
	}
	return written, err
}

func writeReport(ctx context.Context, s *services.Services) (Report, error) {
	b, err := loading.Chosen(ctx, s)
	if err != nil {
		return Report{}, err
	}
	for _, spec := range s.Models {
		if err := probing.SaveSize(ctx, s, spec); err != nil {
			return Report{}, err
		}
	}
	options := s.Report
	options.Out = cmp.Or(options.Out, config.DefaultReport)
	findings, err := report.Write(ctx, s.Store, b, options)
	return Report{options.Out, findings}, err
}
