package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"caravan/clickhouse"
	"caravan/internal/base/version"
	"caravan/internal/services"
	"caravan/internal/services/embedded"
)

func upCommand() *cobra.Command {
	var port uint16
	var asJSON, untilEOF bool
	cmd := &cobra.Command{
		Use:     "up",
		Short:   "Keeps the embedded services running, and says how to reach them from a browser, Python or Grafana",
		Example: "  caravan up\n  caravan up --port 18123",
		Args:    takes(0, 0),
	}
	cmd.RunE = withServices(func(ctx context.Context, s *services.Services, _ []string) error {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		if untilEOF {
			go func() {
				_, _ = io.Copy(io.Discard, os.Stdin) // An error ends the input too.
				stop()
			}()
		}
		serving, listening := terminal.HTTPAccess, terminal.Listener
		if asJSON {
			if s.ClickHouse.Address != "" {
				return errors.New("the settings give a ClickHouse server, so query that one: from Python, with caravan.open(client=clickhouse_connect.get_client(...))")
			}
			serving, listening = terminal.HTTPAccessAsJSON, func(services.Listener) {}
		}
		return s.Up(ctx, int(port), !cmd.Flags().Changed("port"), serving, listening)
	})
	cmd.Flags().Uint16Var(&port, "port", 8123, "for ClickHouse's HTTP interface, on loopback; 0, or the default if it is taken, gives a free one")
	cmd.Flags().BoolVar(&asJSON, "json", false, "say how to reach that interface in one line of JSON, for a program")
	cmd.Flags().BoolVar(&untilEOF, "until-eof", false, "stop when standard input ends, and so with the program that has started it")
	return cmd
}

func setupCommand() *cobra.Command {
	var onlyEngine bool
	cmd := &cobra.Command{
		Use:     "setup",
		Short:   "Downloads ClickHouse and the model server's packages now, and prints that server's Python",
		Example: "  caravan setup",
		Args:    takes(0, 0),
		RunE: withServices(func(ctx context.Context, s *services.Services, _ []string) (err error) {
			var path string
			if onlyEngine {
				path, err = embedded.FetchEngine(ctx, s.Cache)
			} else {
				path, err = s.Setup(ctx)
			}
			if err == nil {
				terminal.Printf("%s\n", path)
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&onlyEngine, "engine", false, "download only ClickHouse, and print where its library is")
	return cmd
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
