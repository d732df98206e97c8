package main

import (
	"cmp"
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

	"caravan/internal/present"
	"caravan/internal/present/render"
	"caravan/internal/services"
)

const maxQueryBytes = 1 << 20

var sqlFormats = append(slices.Clone(render.Formats), "parquet")

func onTerminal() bool { return term.IsTerminal(int(os.Stdout.Fd())) }

func sqlCommand() *cobra.Command {
	var format string
	var verbatim bool
	var parameters []string
	cmd := &cobra.Command{
		Use:   "sql [QUERY]",
		Short: "Runs a query, from the argument or standard input",
		Example: `  caravan sql "SELECT type, lang, gap FROM qa_gap WHERE score = 'exact'"
  caravan sql --param name=Beirut "SELECT corpus, n_word FROM entity_counts WHERE text = {name:String}"
  caravan sql --format parquet < query.sql > result.parquet`,
		Args: takes(0, 1),
		RunE: withServices(func(ctx context.Context, s *services.Services, args []string) error {
			switch format = cmp.Or(format, map[bool]string{true: "table", false: "tsv"}[onTerminal()]); {
			case !slices.Contains(sqlFormats, format):
				return fmt.Errorf("--format takes one of %s, not %q", strings.Join(sqlFormats, ", "), format)
			case format == "parquet" && onTerminal():
				return errors.New("Parquet is not text: send it to a file, with > result.parquet")
			}
			values := map[string]string{}
			for _, parameter := range parameters {
				name, value, ok := strings.Cut(parameter, "=")
				if values[name] = value; !ok || name == "" {
					return fmt.Errorf("--param takes NAME=VALUE, not %q", parameter)
				}
			}
			query, err := readQuery(args)
			if err != nil {
				return err
			}
			if err := s.OpenStore(ctx); err != nil {
				return err
			}
			if err := s.RefreshFor(ctx, query); err != nil {
				return err
			}
			if format == "parquet" {
				return present.Query(ctx, s.Store, query, values, render.NewParquet(os.Stdout))
			}
			w := render.New(os.Stdout, format)
			w.Verbatim = verbatim
			if err = present.Query(ctx, s.Store, query, values, w); w.Guarded() > 0 {
				slog.Warn("put ' before text that a spreadsheet would run as a formula; --verbatim leaves it as it is", "cells", w.Guarded())
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&format, "format", "", "tsv (no header), csv, json (an object a line), parquet or table (default table on a terminal, else tsv)")
	cmd.Flags().BoolVar(&verbatim, "verbatim", false, "in csv, put no ' before text that a spreadsheet would run as a formula")
	cmd.Flags().StringArrayVar(&parameters, "param", nil, "NAME=VALUE, for {NAME:Type} in the query; may be repeated")
	return cmd
}

func refreshCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "refresh [QUERY]",
		Short:   "Brings the analyses up to date for another ClickHouse client: all, or those that a query reads",
		Example: "  caravan refresh",
		Args:    takes(0, 1),
		RunE: withServices(func(ctx context.Context, s *services.Services, args []string) error {
			query := "SELECT * FROM freshness, prompts" // Those two read everything.
			if len(args) > 0 {
				var err error
				if query, err = readQuery(args); err != nil {
					return err
				}
			}
			if err := s.OpenStore(ctx); err != nil {
				return err
			}
			return s.RefreshFor(ctx, query)
		}),
	}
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
