package present

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"al.essio.dev/pkg/shellescape"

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

// Demo ends the demo of a model. It writes the report, and prints its summary and what to try next.
func (t Terminal) Demo(ctx context.Context, s *services.Services, model string) error {
	path, findings, err := writeReport(ctx, s)
	if err != nil {
		return err
	}
	t.Printf("\n")
	t.findings(path, findings.Summary)
	t.Printf(demoClosing, s.Flags(), shellescape.Quote(model))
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

const demoClosing = `
This is an illustration, not a finding: the sample is model-written, and far too small to measure anything.

Go from each finding to its entities, replies and passages:
  caravan ui%[1]s

Then run a real study, on the CAMeL-2 benchmark and part of mC4:
  caravan load%[1]s camel2
  caravan count%[1]s --corpus mc4-ar --lang ar --shards 0-9 mc4:ar
  caravan probe%[1]s --model %[2]s --task qa,infill,tokens --sample 10
`
