package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"caravan/internal/base/phrase"
	"caravan/internal/config"
	"caravan/internal/loading"
	"caravan/internal/services"
)

func layoutFlags(flags *pflag.FlagSet, spec *config.BenchmarkSpec) {
	flags.StringSliceVar((*[]string)(&spec.Languages), "languages", nil, "the language columns, if the header leaves doubt; for worldcuisines, those to add to English")
	flags.StringSliceVar((*[]string)(&spec.Cultures), "cultures", nil, "the only two cultures: that under study, then the one it is compared with")
	flags.StringVar(&spec.Reference, "reference", "", "the culture that every other is compared with (default Western; else the second of two, or with more, all the others)")
}

func lintCommand() *cobra.Command {
	var spec config.BenchmarkSpec
	var all bool
	cmd := &cobra.Command{
		Use:     "lint DIR",
		Short:   "Lists the flaws of a benchmark folder, and fails if it has any",
		Example: "  caravan lint my-benchmark\n  caravan lint --all camel2",
		Args:    takes(1, 1),
		RunE: withServices(func(ctx context.Context, s *services.Services, args []string) error {
			spec.Path = args[0]
			flaws, err := loading.Lint(ctx, s, spec)
			if err != nil {
				return err
			}
			terminal.Flaws(flaws, all)
			total := 0
			for _, flaw := range flaws {
				total += len(flaw.Cases)
			}
			if total > 0 {
				return fmt.Errorf("flaws in %s: %s", spec.Path, phrase.Comma(total))
			}
			terminal.Printf("%s has no flaws\n", spec.Path)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "list every case, and not only the first few of each kind")
	layoutFlags(cmd.Flags(), &spec)
	return cmd
}

func loadCommand() *cobra.Command {
	var spec config.BenchmarkSpec
	cmd := &cobra.Command{
		Use:     "load DIR",
		Short:   "Loads a benchmark: camel2, camel, camellia, worldcuisines, bear, or a folder with tables of your own",
		Example: "  caravan load camel2          # downloads the authors' release\n  caravan load my-benchmark --reference American --factors category",
		Args:    takes(1, 1),
	}
	cmd.RunE = withServices(func(ctx context.Context, s *services.Services, args []string) error {
		if spec.Path = args[0]; cmd.Flags().Changed("benchmark") {
			spec.Name = s.Benchmark.Name
		}
		loaded, err := loading.Load(ctx, s, spec)
		for _, b := range loaded {
			terminal.Loaded(b)
		}
		return err
	})
	cmd.Flags().StringVar(&spec.Name, "name", "", "the benchmark's name (default the folder's)")
	cmd.Flags().StringSliceVar((*[]string)(&spec.Factors), "factors", nil, "columns of the entities to add to the factors of the explained and matched gaps")
	cmd.Flags().BoolVar(&spec.SkipBadRows, "skip-bad-rows", false, "leave out the rows that cannot be used, and list them")
	layoutFlags(cmd.Flags(), &spec)
	return cmd
}
