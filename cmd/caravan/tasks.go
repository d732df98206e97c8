package main

import (
	"context"

	"github.com/spf13/cobra"

	"caravan/internal/probing"
	"caravan/internal/services"
)

func tasksCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "tasks [NAME]",
		Short:   "Lists the tasks, or prints the file of one",
		Example: "  caravan tasks\n  caravan tasks country > mine.yaml",
		Args:    takes(0, 1),
		RunE: withServices(func(ctx context.Context, s *services.Services, args []string) error {
			catalog, err := probing.Catalog(ctx, s)
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return terminal.Tasks(catalog)
			}
			t, err := catalog.Find(args[0])
			if err == nil {
				terminal.Printf("%s", t.File)
			}
			return err
		}),
	}
}
