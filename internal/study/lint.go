package study

import (
	"context"
	"fmt"

	"caravan/internal/benchmark"
	"caravan/internal/present/render"
)

const casesShown = 5

// Lint lists a benchmark folder's flaws, and returns an error if it has any.
func (s *Study) Lint(ctx context.Context, spec BenchmarkSpec, all bool) error {
	dir, options, err := s.locateBenchmark(ctx, spec)
	if err != nil {
		return err
	}
	flaws, err := benchmark.Lint(dir, options)
	if err != nil {
		return err
	}
	total := 0
	for _, flaw := range flaws {
		total += len(flaw.Cases)
		s.printf("%s: %s\n", flaw.Kind, comma(len(flaw.Cases)))
		for i, text := range flaw.Cases {
			if i == casesShown && !all {
				s.printf("  and %s more, which --all lists\n", comma(len(flaw.Cases)-i))
				break
			}
			s.printf("  %s\n", render.Printable(text))
		}
	}
	if total > 0 {
		return fmt.Errorf("flaws in %s: %s", spec.Path, comma(total))
	}
	s.printf("%s has no flaws\n", spec.Path)
	return nil
}
