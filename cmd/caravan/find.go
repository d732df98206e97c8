package main

import (
	"context"

	"github.com/spf13/cobra"

	"caravan/internal/config"
	"caravan/internal/counting"
	"caravan/internal/present"
	"caravan/internal/services"
)

func findCommand() *cobra.Command {
	var spec config.FindSpec
	cmd := &cobra.Command{
		Use:   "find --corpus NAME [PHRASE...]",
		Short: "Shows the documents, domains and passages in which some phrases occur",
		Example: "  caravan find --corpus mc4-en Badr 'Abu Dhabi' --with Egypt\n  caravan find --corpus mc4-ar --type locations --top 100 --direct\n" +
			"  caravan find --corpus mc4-en Sfax --pairs country\n" +
			"  caravan find --corpus news --lang en --source 'news/*.jsonl.gz' --terms names.txt",
		RunE: withServices(func(ctx context.Context, s *services.Services, args []string) error {
			spec.Phrases = args
			found, err := counting.Find(ctx, s, spec, present.FoundSoFar)
			if err != nil {
				return err
			}
			terminal.Found(found)
			return found.Err()
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&spec.Name, "corpus", "", "a corpus that has been counted or, with --source, the name to store the results under")
	flags.StringVar(&spec.Lang, "lang", "", "the language of the text (default the corpus's)")
	flags.StringArrayVar((*[]string)(&spec.Sources), "source", nil, "read this, as count would, in place of what was counted; may be repeated")
	flags.StringVar(&spec.Terms, "terms", "", "a file with a phrase a line")
	flags.StringSliceVar((*[]string)(&spec.Types), "type", nil, "the benchmark's spellings of these entity types")
	flags.IntVar(&spec.Top, "top", 0, "the benchmark's spellings that are most frequent in the corpus")
	flags.BoolVar(&spec.All, "all", false, "all of the benchmark's spellings")
	flags.StringArrayVar(&spec.With, "with", nil, "count the documents that hold each phrase and this one, and draw sentences that do; may be repeated")
	flags.StringVar(&spec.Pairs, "pairs", "", "draw sentences that hold both an entity and its value in this column of the benchmark")
	flags.StringVar(&spec.Rule, "rule", "", "what puts a phrase in a document or a passage: word, clitic or substring (default the language's own)")
	flags.IntVar(&spec.Passages, "passages", 20, "passages to draw for each phrase")
	flags.IntVar(&spec.Domains, "domains", 1000, "leading domains to keep for each phrase and shard")
	flags.Int64Var(&spec.Seed, "seed", 0, "the seed of the passages")
	flags.StringVar(&spec.URLField, "url-field", "url", "the JSON field or Parquet column that holds the URL, such as metadata.url")
	readingFlags(cmd, &spec.CorpusSpec)
	required(cmd, "corpus")
	return cmd
}
