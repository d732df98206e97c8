package main

import (
	"context"

	"github.com/spf13/cobra"

	"caravan/internal/bundle"
	"caravan/internal/services"
)

func exportCommand() *cobra.Command {
	var withPassages bool
	cmd := &cobra.Command{
		Use:   "export DIR",
		Short: "Writes a bundle to publish, share or keep: the report, the data as Parquet, and the records",
		Long: `Writes a bundle to publish, share or keep: the report, the data as Parquet, and the records.

It has every benchmark of the store, or the one that --benchmark names, and no secret and no path of this machine.`,
		Example: "  caravan export bundle\n  caravan export --passages backup",
		Args:    takes(1, 1),
		RunE: withServices(func(ctx context.Context, s *services.Services, args []string) error {
			return terminal.Export(ctx, s, args[0], withPassages)
		}),
	}
	cmd.Flags().BoolVar(&withPassages, "passages", false, "also the passages of the corpora, which may not be yours to publish")
	return cmd
}

func importCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "import DIR",
		Short:   "Adds a bundle to the store, unless it is damaged or disagrees with what is there",
		Example: "  caravan import bundle --data reviewed",
		Args:    takes(1, 1),
		RunE: withServices(func(ctx context.Context, s *services.Services, args []string) error {
			imported, err := bundle.Import(ctx, s, args[0])
			if err == nil {
				terminal.BundleImported(imported)
			}
			return err
		}),
	}
}
