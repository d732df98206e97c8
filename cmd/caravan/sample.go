package main

import (
	"context"

	"github.com/spf13/cobra"

	"caravan/internal/config"
	"caravan/internal/counting"
	"caravan/internal/services"
)

func sampleCommand() *cobra.Command {
	spec := config.SampleSpec{}.OrPaper()
	cmd := &cobra.Command{
		Use:     "sample --corpus NAME",
		Short:   "Reads a counted corpus again, and draws sentences for its most frequent entities",
		Example: "  caravan sample --corpus mc4-ar\n  caravan probe --model taggers/pos-ar --task pos --lang ar",
		Args:    takes(0, 0),
		RunE: withServices(func(ctx context.Context, s *services.Services, _ []string) error {
			sampled, err := counting.Sample(ctx, s, spec)
			if err == nil {
				terminal.Sampled(sampled)
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&spec.Corpus, "corpus", "", "a corpus that has been counted")
	flags.StringVar(&spec.Lang, "lang", "", "the language of the spellings, if the corpus was counted for several")
	flags.StringSliceVar((*[]string)(&spec.Types), "type", spec.Types, "the entity types")
	flags.IntVar(&spec.Top, "top", spec.Top, "the most frequent spellings of each type")
	flags.StringVar(&spec.Rule, "rule", "", "the count that ranks them: word, clitic, substring, or another that report --rule takes (default the language's own)")
	flags.IntVar(&spec.Sentences, "sentences", spec.Sentences, "sentences for each, at most")
	flags.Uint64Var(&spec.Documents, "documents", spec.Documents, "documents to read, from the first shard by name")
	flags.Int64Var(&spec.Seed, "seed", 0, "the seed of the sample")
	threadsFlag(cmd, "sampling threads here; 0 leaves the work to 'caravan worker sample' (default one a core)")
	requesterPaysFlag(cmd)
	required(cmd, "corpus")
	return cmd
}

func sampleWorkerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sample",
		Short:   "Samples sentences for any producer, until it is stopped",
		Example: "  caravan worker sample",
		Args:    takes(0, 0),
		RunE: withServices(func(ctx context.Context, s *services.Services, _ []string) error {
			return counting.SampleWorker(ctx, s)
		}),
	}
	threadsFlag(cmd, "sampling threads (default one a core)")
	return cmd
}
