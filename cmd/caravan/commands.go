package main

import (
	"context"

	"github.com/spf13/cobra"

	"caravan/internal/config"
	"caravan/internal/loading"
	"caravan/internal/services"
	"caravan/internal/study"
	"caravan/internal/study/demo"
)

func demoCommand() *cobra.Command {
	var model config.ModelSpec
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Runs a whole study on the built-in sample, with a real model",
		Example: "  caravan demo\n  caravan demo --model my-model --url http://localhost:8000/v1",
		Args:    takes(0, 0),
		RunE: withServices(func(ctx context.Context, s *services.Services, _ []string) error {
			asked, err := demo.Run(ctx, s, model, terminal)
			if err != nil {
				return err
			}
			return terminal.Demo(ctx, s, asked)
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
		Short:   "Runs the study that a file describes, and skips what is already done",
		Example: "  caravan run study.yaml\n  caravan run --dry-run examples/paper.yaml",
		Args:    takes(0, 1),
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return cmd.Flags().Set("config", args[0])
		},
		RunE: withServices(func(ctx context.Context, s *services.Services, _ []string) error {
			if !dryRun {
				return study.Run(ctx, s, terminal)
			}
			price, err := study.DryRun(ctx, s)
			if err != nil {
				return err
			}
			return terminal.Price(price)
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the bytes to read, the prompts to ask and the passes of each model, and do none of it")
	threadsFlag(cmd, "counting threads here; 0 leaves all counting, sampling and model calls to 'caravan worker' (default one a core)")
	return cmd
}

func lexiconCommand() *cobra.Command {
	var spec config.LexiconSpec
	cmd := &cobra.Command{
		Use:     "load FILE",
		Short:   "Loads the word list that says which spellings are polysemous: a table with the columns word and pos",
		Example: "  caravan lexicon load ar-lexicon.tsv --lang ar",
		Args:    takes(1, 1),
		RunE: withServices(func(ctx context.Context, s *services.Services, args []string) error {
			spec.Path = args[0]
			lexicon, err := loading.LoadLexicon(ctx, s, spec)
			if err == nil {
				terminal.Lexicon(lexicon)
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&spec.Lang, "lang", "", "its language (default the one that is not English)")
	return cmd
}
