package main

import (
	"context"

	"github.com/spf13/cobra"

	"caravan/internal/present/site"
	"caravan/internal/services"
)

func uiCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Serves the study to a browser: from a finding to its entities, their replies and their passages",
		Example: "  caravan ui\n  caravan ui --listen 127.0.0.1:8080\n" +
			"  ssh -L 7474:127.0.0.1:7474 HOST   # on your own machine, to reach a site that runs on HOST",
		Args: takes(0, 0),
		RunE: withServices(func(ctx context.Context, s *services.Services, _ []string) error {
			return site.Serve(ctx, s, func(link string) { terminal.Printf("Open %s\nCtrl-C stops it.\n", link) })
		}),
	}
	cmd.Flags().String("listen", "", "host:port (default 127.0.0.1:7474, or a free port if that is taken); the site speaks plain HTTP, so keep it on loopback")
	bind(cmd.Flags(), "listen", "ui.listen")
	return cmd
}
