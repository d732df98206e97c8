package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"caravan/internal/demo"
	"caravan/internal/study"
)

func demoCommand() *cobra.Command {
	var model study.ModelSpec
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Runs a whole study on the built-in sample, with a real model",
		Example: "  caravan demo\n  caravan demo --model my-model --url http://localhost:8000/v1",
		Args:    takes(0, 0),
		RunE: withStudy(func(ctx context.Context, s *study.Study, _ []string) error {
			return demo.Run(ctx, s, model, os.Stdout)
		}),
	}
	cmd.Flags().StringVar(&model.Name, "model", "", "the model to ask (default "+demo.Models[0]+")")
	cmd.Flags().StringSliceVar((*[]string)(&model.URL), "url", nil, "its server; without one it runs here")
	return cmd
}

func runCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:     "run [caravan.yaml]",
		Short:   "Brings a declared study up to date, doing only what is missing",
		Example: "  caravan run study.yaml\n  caravan run --dry-run examples/paper.yaml",
		Args:    takes(0, 1),
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return cmd.Flags().Set("config", args[0])
		},
		RunE: withStudy(func(ctx context.Context, s *study.Study, _ []string) error {
			if dryRun {
				return s.Price(ctx)
			}
			return s.Run(ctx)
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the bytes to read and the prompts to ask, and do none of it")
	threadsFlag(cmd, "counting threads here; 0 leaves all counting, sampling and model calls to 'caravan worker' (default one a core)")
	return cmd
}

func lexiconCommand() *cobra.Command {
	var spec study.LexiconSpec
	cmd := &cobra.Command{
		Use:     "load FILE",
		Short:   "Loads the word list that says which spellings are polysemous: a table with the columns word and pos",
		Example: "  caravan lexicon load ar-lexicon.tsv --lang ar",
		Args:    takes(1, 1),
		RunE: withStudy(func(ctx context.Context, s *study.Study, args []string) error {
			spec.Path = args[0]
			return s.LoadLexicon(ctx, spec)
		}),
	}
	cmd.Flags().StringVar(&spec.Lang, "lang", "", "its language (default the benchmark's first)")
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
	cmd.Flags().StringSliceVar((*[]string)(&spec.Languages), "languages", nil, "the two language columns, if the header leaves doubt")
	cmd.Flags().StringSliceVar((*[]string)(&spec.Cultures), "cultures", nil, "the culture under study, then the one it is compared with")
	return cmd
}
