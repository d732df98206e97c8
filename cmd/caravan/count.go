package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"caravan/internal/config"
	"caravan/internal/counting"
	"caravan/internal/services"
)

func countCommand() *cobra.Command {
	var spec config.CorpusSpec
	cmd := &cobra.Command{
		Use:   "count --corpus NAME --lang LANG SOURCE...",
		Short: "Counts how often the benchmark's entities occur in a corpus",
		Long: `Counts how often the benchmark's entities occur in a corpus.

A SOURCE is a file, a folder, a glob, an HTTP(S) URL, - for standard input, hf://datasets/OWNER/NAME[@REV]/GLOB,
s3://BUCKET/GLOB, mc4:LANG, fineweb2:SUBSET or kafka:TOPIC. It holds JSON Lines, plain text, Parquet or WET,
plain or under gzip, zstd, xz or bzip2. list:SOURCE stands for the shards that a file names, with one on each line.

A name is found however it is typed: with any apostrophe, hyphen or space, and with its accents composed or not.`,
		Example: "  caravan count --corpus mc4-ar --lang ar --shards 0-9 mc4:ar\n  caravan count --corpus news --lang en --fold 'news/**/*.jsonl.zst'\n" +
			"  caravan count --corpus wiki --lang en --pairs country wiki/",
		Args: takes(1, -1),
		RunE: withServices(func(ctx context.Context, s *services.Services, args []string) error {
			spec.Sources = args
			counted, err := counting.Count(ctx, s, spec)
			if err != nil {
				return err
			}
			terminal.Counted(counted)
			return counted.Err()
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&spec.Name, "corpus", "", "the name to store the counts under")
	flags.StringVar(&spec.Lang, "lang", "", "the language of the text")
	flags.StringSliceVar((*[]string)(&spec.Normalization), "normalization", nil, "none, fold, or both from one reading (default none)")
	flags.BoolVar(&spec.Documents, "documents", false, "also count the documents that hold each spelling")
	flags.StringVar(&spec.Pairs, "pairs", "", "also count the documents and sentences that hold both an entity and its value in this column, such as country")
	flags.BoolVar(&spec.Follow, "follow", false, "go on counting what is added to a topic, until stopped")
	flags.StringVar(&spec.Part, "part", "", "share the sources among N commands, of which this is the Kth, such as 2/4")
	readingFlags(cmd, &spec)
	required(cmd, "corpus", "lang")
	return cmd
}

// readingFlags adds those that count and find share.
func readingFlags(cmd *cobra.Command, spec *config.CorpusSpec) {
	flags := cmd.Flags()
	flags.BoolVar(&spec.Fold, "fold", false, "ignore case, runs of spaces, and what else the language's file folds")
	flags.BoolVar(&spec.Direct, "direct", false, "have each counter read whole shards itself, which is faster than sending their lines through Kafka")
	flags.StringVar(&spec.Spelling, "spelling", "", "take the benchmark's spellings in this language (default --lang's, or else the non-English ones)")
	flags.Func("shards", "read only these `numbers` of the sources, from 0, such as 0-9,20; may be repeated", func(numbers string) error {
		spec.Shards = strings.TrimPrefix(spec.Shards+","+numbers, ",")
		return nil
	})
	flags.StringVar(&spec.Format, "format", "", "jsonl, text (a document on each line), multiline (a blank line ends a document), parquet or wet (default by name, or else jsonl)")
	flags.StringVar(&spec.TextField, "text-field", "text", "the JSON field or Parquet column that holds the text, such as meta.body")
	flags.BoolVar(&spec.SkipBadLines, "skip-bad-lines", false, "skip and count malformed lines and records, rather than fail their shard")
	requesterPaysFlag(cmd)
	threadsFlag(cmd, "counting threads here; 0 leaves the work to 'caravan worker count' (default one a core)")
}

func countWorkerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "count",
		Short:   "Counts blocks for any producer, until it is stopped",
		Example: "  caravan worker count",
		Args:    takes(0, 0),
		RunE:    withServices(func(ctx context.Context, s *services.Services, _ []string) error { return counting.CountWorker(ctx, s) }),
	}
	threadsFlag(cmd, "counting threads (default one a core)")
	requesterPaysFlag(cmd)
	cmd.Flags().StringSlice("allow", nil, "folders and starts of URLs, with commas, where it may read shards for count --direct (default nowhere)")
	bind(cmd.Flags(), "allow", "count.allow")
	return cmd
}

func corpusImportCommand() *cobra.Command {
	var spec counting.ImportSpec
	cmd := &cobra.Command{
		Use:   "import --corpus NAME --lang LANG FILE...",
		Short: "Stores counts that another program has made, such as infini-gram or WIMBD",
		Long: `Stores counts that another program has made, such as infini-gram or WIMBD.

A FILE is a CSV, TSV or xlsx table with the columns text and count. A row that also has a value in a column named other counts a pair.
A spelling that is not listed is unknown, not zero. The counts replace any that were imported under this name.`,
		Example: "  caravan corpus import --corpus dolma --lang en counts.csv\n  caravan corpus import --corpus pile --lang en --rule documents --pairs country counts.csv pairs.csv",
		Args:    takes(1, -1),
		RunE: withServices(func(ctx context.Context, s *services.Services, args []string) error {
			spec.Sources = args
			imported, err := counting.Import(ctx, s, spec)
			if err == nil {
				terminal.Imported(imported)
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&spec.Name, "corpus", "", "the name to store the counts under")
	flags.StringVar(&spec.Lang, "lang", "", "the language of the text that was counted")
	flags.StringVar(&spec.Spelling, "spelling", "", "the language of the table's spellings (default --lang's, or else the non-English ones)")
	flags.StringSliceVar(&spec.Rules, "rule", nil,
		"what was counted: "+strings.Join(counting.ImportRules, ", ")+" (default word); and for pairs, "+strings.Join(counting.ImportPairRules, " or ")+" (default pairs, which is documents)")
	flags.StringVar(&spec.Pairs, "pairs", "", "the entities' column that other has the values of (default answer, or else country)")
	flags.BoolVar(&spec.Fold, "fold", false, "the counts ignore case, so they are stored as folded ones")
	flags.Uint64Var(&spec.Words, "words", 0, "the size of the corpus, for the analyses that go by occurrences per million")
	required(cmd, "corpus", "lang")
	return cmd
}

func dropCommand() *cobra.Command {
	var sources []string
	cmd := &cobra.Command{
		Use:     "drop NAME",
		Short:   "Removes a corpus and its counts",
		Example: "  caravan corpus drop news\n  caravan corpus drop news --source news/index.json",
		Args:    takes(1, 1),
		RunE: withServices(func(ctx context.Context, s *services.Services, args []string) error {
			if len(sources) > 0 {
				left, err := counting.DropSources(ctx, s, args[0], sources)
				for _, coverage := range left {
					terminal.Coverage(coverage)
				}
				return err
			}
			err := counting.Drop(ctx, s, args[0])
			if err == nil {
				terminal.Dropped(args[0])
			}
			return err
		}),
	}
	cmd.Flags().StringArrayVar(&sources, "source", nil, "remove only this source; may be repeated")
	return cmd
}

func threadsFlag(cmd *cobra.Command, usage string) {
	cmd.Flags().Int("workers", 0, usage)
	bind(cmd.Flags(), "workers", "count.workers")
}

func requesterPaysFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("requester-pays", false, "accept the charges of S3 buckets that make their readers pay")
	bind(cmd.Flags(), "requester-pays", "count.requester_pays")
}

func required(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
}
