package main

import (
	"github.com/spf13/cobra"

	"caravan/internal/benchmark/annotate"
)

func startCommand() *cobra.Command {
	var options annotate.Options
	cmd := &cobra.Command{
		Use:     "start --annotators A,B --out DIR CANDIDATES...",
		Short:   "Writes tables of candidates as a workbook for each annotator",
		Example: "  caravan annotate start --annotators first,second --cultures Arab,Western --out labels candidates.csv",
		Args:    takes(1, -1),
		RunE:    func(cmd *cobra.Command, args []string) error { return annotate.Start(args, options, cmd.OutOrStdout()) },
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Annotators, "annotators", nil, "their names, which name the workbooks")
	flags.StringSliceVar(&options.Cultures, "cultures", []string{"Arab", "Western"}, "the two cultures in the drop-down")
	flags.StringVar(&options.Out, "out", "", "a new folder for the workbooks")
	languagesFlag(flags, &options.Languages)
	return cmd
}

func compareCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "compare DIR",
		Short:   "Reports Cohen's kappa, and writes the disagreements as a workbook for adjudication",
		Example: "  caravan annotate compare labels",
		Args:    takes(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return annotate.Compare(args[0], cmd.OutOrStdout()) },
	}
}

func mergeCommand() *cobra.Command {
	var options annotate.MergeOptions
	cmd := &cobra.Command{
		Use:     "merge --out entities.csv DIR",
		Short:   "Writes the agreed and adjudicated labels as an entities table",
		Example: "  caravan annotate merge --include places.csv --out my-benchmark/entities.csv labels",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return annotate.Merge(args[0], options, cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&options.Include, "include", nil, "a table of entities that need no labelling, such as places; may be repeated")
	flags.BoolVar(&options.Partial, "partial", false, "leave out the candidates that are not settled, rather than refuse")
	flags.StringVar(&options.Out, "out", "", "the table to write")
	return cmd
}
