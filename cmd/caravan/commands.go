package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"caravan/internal/demo"
	"caravan/internal/render"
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

const maxQueryBytes = 1 << 20

func sqlCommand() *cobra.Command {
	var format string
	var verbatim bool
	cmd := &cobra.Command{
		Use:     "sql [QUERY]",
		Short:   "Runs a query, from the argument or standard input",
		Example: `  caravan sql "SELECT type, lang, gap FROM qa_gap WHERE score = 'exact'"` + "\n  caravan sql --format csv < query.sql > result.csv",
		Args:    takes(0, 1),
		RunE: withStudy(func(ctx context.Context, s *study.Study, args []string) error {
			if format == "" {
				if format = "tsv"; term.IsTerminal(int(os.Stdout.Fd())) {
					format = "table"
				}
			}
			if !slices.Contains(render.Formats, format) {
				return fmt.Errorf("--format takes one of %s, not %q", strings.Join(render.Formats, ", "), format)
			}
			query, err := readQuery(args)
			if err != nil {
				return err
			}
			w := render.New(os.Stdout, format)
			w.Verbatim = verbatim
			if err = s.Query(ctx, query, w); w.Guarded() > 0 {
				slog.Warn("put ' before text that a spreadsheet would run as a formula; --verbatim leaves it as it is", "cells", w.Guarded())
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&format, "format", "", "tsv (no header), csv, json (an object a line) or table (default table on a terminal, else tsv)")
	cmd.Flags().BoolVar(&verbatim, "verbatim", false, "in csv, put no ' before text that a spreadsheet would run as a formula")
	return cmd
}

func readQuery(args []string) (string, error) {
	query := strings.Join(args, "")
	if query == "-" || (len(args) == 0 && !term.IsTerminal(int(os.Stdin.Fd()))) {
		decoded := transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop))
		text, err := io.ReadAll(io.LimitReader(decoded, maxQueryBytes+1))
		if err != nil {
			return "", err
		}
		if query = string(text); len(text) > maxQueryBytes {
			return "", errors.New("the query is longer than the limit of 1 MiB")
		}
	}
	if strings.TrimSpace(query) == "" {
		return "", errors.New("give a query, as the argument or on standard input")
	}
	return query, nil
}

func statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Shows progress and failures",
		Example: "  caravan status",
		Args:    takes(0, 0),
		RunE:    withStudy(func(ctx context.Context, s *study.Study, _ []string) error { return s.Status(ctx) }),
	}
}

func upCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "up",
		Short:   "Keeps the embedded services running, and says how to reach them",
		Example: "  caravan up",
		Args:    takes(0, 0),
		RunE:    withStudy(func(ctx context.Context, s *study.Study, _ []string) error { return s.Up(ctx) }),
	}
}

func setupCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "setup",
		Short:   "Downloads ClickHouse and the model server's packages now, and prints that server's Python",
		Example: "  caravan setup",
		Args:    takes(0, 0),
		RunE:    withStudy(func(ctx context.Context, s *study.Study, _ []string) error { return s.Setup(ctx) }),
	}
}
