package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"caravan/internal/config"
	"caravan/internal/services"
)

func reportCommand() *cobra.Command {
	var figure string
	var listFigures bool
	cmd := &cobra.Command{
		Use:     "report --out FILE",
		Short:   "Writes the findings, figures and tables as one HTML file that needs no network",
		Example: "  caravan report --out report.html\n  caravan report --out report.html --export figures --rule substring",
		Args:    takes(0, 0),
	}
	cmd.RunE = withServices(func(ctx context.Context, s *services.Services, _ []string) error {
		switch {
		case listFigures:
			return terminal.Figures(ctx, s)
		case cmd.Flags().Changed("figure"):
			return terminal.Figure(ctx, s, figure)
		}
		return terminal.Report(ctx, s)
	})
	flags, defaults := cmd.Flags(), config.Defaults().Report
	for _, flag := range [][3]string{
		{"out", config.DefaultReport, "the page to write"},
		{"export", "", "a folder for each figure as SVG and as PDF at column width, and each table as CSV, LaTeX and SQL"},
		{"score", defaults.Score, "how QA replies are judged: " + strings.Join(config.Scores, ", ")},
		{"aggregate", defaults.Aggregate, "how an entity's tokens make one probability: " + strings.Join(config.Aggregates, ", ")},
		{"rule", defaults.Rule, "what counts as an occurrence: " + strings.Join(config.Rules, ", ")},
		{"normalization", defaults.Normalization, "which counts to use: none, or fold"},
		{"overlap-normalization", "", "which counts of other languages' corpora to use: none, or fold (default fold, if all of them have it)"},
		{"polysemy", defaults.Polysemy, "what counts as polysemous: " + strings.Join(config.PolysemyRules, ", ")},
		{"baseline", "", "the model that the others are compared with (default the first by name)"},
	} {
		flags.String(flag[0], flag[1], flag[2])
		bind(flags, flag[0], "report."+strings.ReplaceAll(flag[0], "-", "_"))
	}
	flags.StringSlice("corpus", nil, "the corpus for each language's frequencies (default its largest)")
	bind(flags, "corpus", "report.corpora")
	flags.StringSlice("model", nil, "show only these models")
	bind(flags, "model", "report.models")
	flags.StringSlice("by", nil, "also show each score by these columns of the entities, such as country")
	bind(flags, "by", "report.by")
	flags.Int("top", defaults.Top, "how many of a country's entities are its most frequent")
	bind(flags, "top", "report.top")
	flags.Bool("pool", false, "by frequency, take food with drink and the names of both genders together, as the paper's Figure 3 does")
	bind(flags, "pool", "report.pool")
	flags.StringVar(&figure, "figure", "", "print only the figure with this id, as SVG")
	flags.BoolVar(&listFigures, "figures", false, "print only the id and title of each figure")
	return cmd
}
