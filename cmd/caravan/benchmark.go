package main

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"caravan/internal/study"
)

func layoutFlags(flags *pflag.FlagSet, spec *study.BenchmarkSpec) {
	flags.StringSliceVar((*[]string)(&spec.Languages), "languages", nil, "the language columns, if the header leaves doubt")
	flags.StringSliceVar((*[]string)(&spec.Cultures), "cultures", nil, "the culture under study, then the one it is compared with")
}

func lintCommand() *cobra.Command {
	var spec study.BenchmarkSpec
	var all bool
	cmd := &cobra.Command{
		Use:     "lint DIR",
		Short:   "Lists the flaws of a benchmark folder, and fails if it has any",
		Example: "  caravan lint my-benchmark\n  caravan lint --all camel2",
		Args:    takes(1, 1),
		RunE: withStudy(func(ctx context.Context, s *study.Study, args []string) error {
			spec.Path = args[0]
			return s.Lint(ctx, spec, all)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "list every case, and not only the first few of each kind")
	layoutFlags(cmd.Flags(), &spec)
	return cmd
}

func loadCommand() *cobra.Command {
	var spec study.BenchmarkSpec
	cmd := &cobra.Command{
		Use:     "load DIR",
		Short:   "Loads a benchmark: the CAMeL-2 layout, or the tables entities and contexts",
		Example: "  caravan load camel2          # downloads the authors' release\n  caravan load my-benchmark --cultures Korean,Western",
		Args:    takes(1, 1),
	}
	cmd.RunE = withStudy(func(ctx context.Context, s *study.Study, args []string) error {
		if spec.Path = args[0]; cmd.Flags().Changed("benchmark") {
			spec.Name = s.Benchmark.Name
		}
		_, err := s.Load(ctx, spec)
		return err
	})
	cmd.Flags().StringVar(&spec.Name, "name", "", "the benchmark's name (default the folder's)")
	layoutFlags(cmd.Flags(), &spec)
	return cmd
}
