package main

import (
	"context"

	"github.com/spf13/cobra"

	"caravan/internal/config"
	"caravan/internal/services"
	"caravan/internal/training"
)

func finetuneCommand() *cobra.Command {
	spec := config.FinetuneSpec{}.OrPaper()
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "finetune --base MODEL --out DIR",
		Short: "Trains an encoder to tag entities or parts of speech",
		Example: "  caravan finetune --base FacebookAI/xlm-roberta-large --out taggers/ner-ar --train train.conll --test test.conll\n" +
			"  caravan finetune --base FacebookAI/xlm-roberta-large --out taggers/food-ar --distant food,beverage --lang ar",
		Args: takes(0, 0),
		RunE: withServices(func(ctx context.Context, s *services.Services, _ []string) error {
			if !dryRun {
				return training.Train(ctx, s, spec, terminal)
			}
			plan, err := training.Read(ctx, s, spec, true)
			if err == nil {
				plan = plan.Each()[0]
				terminal.Splits(plan)
				terminal.Examples(plan)
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&spec.Base, "base", "", "the encoder to start from: a Hugging Face name or a folder")
	flags.StringVar(&spec.Out, "out", "", "the folder for the result; an interrupted training goes on there")
	flags.StringArrayVar((*[]string)(&spec.Train), "train", nil, "a CoNLL (entities) or CoNLL-U (parts of speech) file; may be repeated")
	flags.StringArrayVar((*[]string)(&spec.Validation), "validation", nil, "a file like those of --train, by which the best checkpoint is chosen (default a tenth of the training data)")
	flags.StringArrayVar((*[]string)(&spec.Test), "test", nil, "a file like those of --train, on which the result is scored (default a tenth of the training data)")
	flags.StringSliceVar((*[]string)(&spec.Distant), "distant", nil, "train on the articles of these entity types, in place of --train")
	flags.StringVar(&spec.Lang, "lang", "", "the language of those articles (default the one that is not English), or of the files (default by their script)")
	flags.StringVar(&spec.Articles, "articles", "", "a table of articles, with the columns title and text, in place of the benchmark's")
	flags.IntVar(&spec.Epochs, "epochs", spec.Epochs, "passes over the training data")
	flags.Float64SliceVar(&spec.LearningRates, "learning-rate", spec.LearningRates, "the rates to try")
	flags.Lookup("learning-rate").DefValue = "1e-5,1e-6,1e-7"
	flags.IntVar(&spec.BatchSize, "batch-size", spec.BatchSize, "sentences a step")
	flags.IntVar(&spec.Limit, "limit", 0, "the most sentences in each split (default all)")
	flags.Int64Var(&spec.Seed, "seed", 0, "the seed of the splits and the training")
	flags.IntVar(&spec.Seeds, "seeds", 0, "train so many taggers on the same splits, in OUT/seed-0 and so on; probe --model OUT asks them all")
	flags.BoolVar(&spec.Swap, "swap", false, "replace half of the training mentions with entities of both cultures, from a fifth of the benchmark that the analyses then leave out")
	flags.BoolVar(&dryRun, "dry-run", false, "print the sizes of the splits and a sentence as it was read, and train nothing")
	return cmd
}
