package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"caravan/internal/benchmark/places"
	"caravan/internal/benchmark/wikipedia"
	"caravan/internal/config"
	"caravan/internal/loading"
	"caravan/internal/services"
)

func languagesFlag(flags *pflag.FlagSet, languages *[]string) {
	flags.StringSliceVar(languages, "languages", []string{"ar", "en"}, "the language under study, then the one it is compared with")
}

func osmCommand() *cobra.Command {
	var options places.Options
	cmd := &cobra.Command{
		Use:     "osm --country NAME --culture NAME --out entities.csv FILE",
		Short:   "Adds the towns and villages of an OpenStreetMap extract (.osm or .osm.pbf) to an entities table",
		Example: "  caravan collect osm --country Lebanon --culture Arab --out entities.csv lebanon.osm.pbf",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return places.Collect(cmd.Context(), args[0], options, cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Country, "country", "", "the country of every place in the file")
	flags.StringVar(&options.Culture, "culture", "", "their culture")
	flags.StringVar(&options.Out, "out", "", "the table to write, or to add to")
	languagesFlag(flags, &options.Languages)
	flags.StringVar(&options.Local, "local", "", "the language of the plain name tag, to use it where name:LANG is missing")
	flags.BoolVar(&options.AllNames, "all-names", false, "also keep names that are several words in the first language")
	return cmd
}

func sourceFlags(flags *pflag.FlagSet, source *wikipedia.Source) {
	flags.StringVar(&source.Contact, "contact", "", "your e-mail address or page, which Wikimedia asks for")
	flags.StringArrayVar(&source.API, "api", nil, "another wiki's api.php: once for each language, or once with {lang} in it")
	flags.DurationVar(&source.Pause, "pause", wikipedia.WikimediaPause, "the wait after each request; Wikimedia's wikis get at least the default")
}

func wikipediaCommand() *cobra.Command {
	var options wikipedia.Options
	cmd := &cobra.Command{
		Use:     "wikipedia --countries FILE --out candidates.csv",
		Short:   "Gathers candidate entities, and their articles, from each country's categories",
		Example: "  caravan collect wikipedia --countries countries.csv --types food,names --contact you@example.org --out candidates.csv",
		Args:    takes(0, 0),
		RunE: withServices(func(ctx context.Context, s *services.Services, _ []string) (err error) {
			options.Patience = s.Patience
			if options.Rules, err = s.Catalog(ctx); err != nil {
				return err
			}
			return wikipedia.Collect(ctx, options, os.Stdout)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Countries, "countries", "", "a table with the column country, and one for each other placeholder, such as adjective")
	flags.StringVar(&options.Patterns, "patterns", "", "a table with the columns type and pattern (default the paper's Table 4)")
	flags.StringSliceVar(&options.Types, "types", nil, "only the patterns for these types")
	flags.IntVar(&options.Depth, "depth", 1, "levels of subcategories to enter")
	flags.BoolVar(&options.NoText, "no-text", false, "fetch no article text")
	flags.StringVar(&options.Out, "out", "", "the table to write; an interrupted run goes on from OUT.progress")
	languagesFlag(flags, &options.Languages)
	sourceFlags(flags, &options.Source)
	return cmd
}

func articlesCommand() *cobra.Command {
	var options wikipedia.ArticleOptions
	var spec config.BenchmarkSpec
	cmd := &cobra.Command{
		Use:     "articles --out articles.csv DIR",
		Short:   "Fetches the articles about a benchmark's entities, for `caravan finetune --articles`",
		Example: "  caravan collect articles --lang en --types food,beverage --contact you@example.org --out articles-en.csv camel2",
		Args:    takes(1, 1),
		RunE: withServices(func(ctx context.Context, s *services.Services, args []string) error {
			spec.Path = args[0]
			b, err := loading.ReadOne(ctx, s, spec)
			if err != nil {
				return err
			}
			options.Patience = s.Patience
			return wikipedia.Articles(ctx, b, options, os.Stdout)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Lang, "lang", "", "the articles' language (default the benchmark's second)")
	flags.StringSliceVar(&options.Types, "types", nil, "only these entity types")
	flags.StringVar(&options.Out, "out", "", "the table to write; an interrupted run goes on from OUT.progress")
	layoutFlags(flags, &spec)
	sourceFlags(flags, &options.Source)
	return cmd
}
