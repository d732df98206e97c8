package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"caravan/internal/language"
	"caravan/internal/services"
)

func languagesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "languages [CODE]",
		Short:   "Lists the languages that have rules, or prints the file of one",
		Example: "  caravan languages\n  caravan languages th > lo.yaml",
		Args:    takes(0, 1),
		RunE: withServices(func(ctx context.Context, s *services.Services, args []string) error {
			catalog, err := s.Catalog(ctx)
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return terminal.Languages(catalog)
			}
			rules := catalog.For(args[0])
			if rules == language.Plain() {
				return fmt.Errorf("%q has no file, so it gets the plain rule: a word is a run of letters, marks and digits", args[0])
			}
			terminal.Printf("%s", rules.File)
			return nil
		}),
	}
}
