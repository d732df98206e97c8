package main

import (
	"context"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"caravan/clickhouse"
	"caravan/internal/base/version"
	"caravan/internal/services"
)

func upCommand() *cobra.Command {
	var port uint16
	cmd := &cobra.Command{
		Use:     "up",
		Short:   "Keeps the embedded services running, and says how to reach them from a browser, Python or Grafana",
		Example: "  caravan up\n  caravan up --port 18123",
		Args:    takes(0, 0),
	}
	cmd.RunE = withServices(func(ctx context.Context, s *services.Services, _ []string) error {
		return s.Up(ctx, int(port), !cmd.Flags().Changed("port"), terminal.HTTPAccess, terminal.Listener)
	})
	cmd.Flags().Uint16Var(&port, "port", 8123, "for ClickHouse's HTTP interface, on loopback; 0, or the default if it is taken, gives a free one")
	return cmd
}

func setupCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "setup",
		Short:   "Downloads ClickHouse and the model server's packages now, and prints that server's Python",
		Example: "  caravan setup",
		Args:    takes(0, 0),
		RunE: withServices(func(ctx context.Context, s *services.Services, _ []string) error {
			python, err := s.Setup(ctx)
			if err == nil {
				terminal.Printf("%s\n", python)
			}
			return err
		}),
	}
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Prints the version, and that of the storage format",
		Example: "  caravan version",
		Args:    takes(0, 0),
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintf(cmd.OutOrStdout(), "caravan %s (schema %d, %s, %s/%s)\n", version.String(), clickhouse.Schema(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}
