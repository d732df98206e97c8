package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/probing"
	"caravan/internal/services"
)

func drop(ctx context.Context, s *services.Services, what, name string, d clickhouse.Drop) error {
	if err := config.CheckName(what, name); err != nil { // An empty name would stand for all.
		return err
	}
	dropped, err := probing.Drop(ctx, s, d)
	if err == nil {
		terminal.Removed(dropped)
	}
	return err
}

func modelDropCommand() *cobra.Command {
	var set string
	cmd := &cobra.Command{
		Use:     "drop NAME",
		Short:   "Removes a model's answers, summaries, group and topics, stops its workers, and frees its name",
		Example: "  caravan model drop my-model\n  caravan model drop my-model --set 3f9c0a1b2c4d5e6f",
		Args:    takes(1, 1),
	}
	cmd.RunE = withServices(func(ctx context.Context, s *services.Services, args []string) error {
		if set == "" && cmd.Flags().Changed("set") {
			return errors.New("--set is empty; leave it out to drop the whole model")
		}
		return drop(ctx, s, "the model", args[0], clickhouse.Drop{Model: args[0], Set: set})
	})
	cmd.Flags().StringVar(&set, "set", "", "only its answers to this prompt set")
	return cmd
}

func benchmarkDropCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "drop NAME",
		Short:   "Removes a benchmark, with its counts and every model's answers to it",
		Example: "  caravan benchmark drop demo",
		Args:    takes(1, 1),
		RunE: withServices(func(ctx context.Context, s *services.Services, args []string) error {
			return drop(ctx, s, "the benchmark", args[0], clickhouse.Drop{Benchmark: args[0]})
		}),
	}
}
