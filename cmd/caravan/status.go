package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"caravan/internal/base/wait"
	"caravan/internal/present"
	"caravan/internal/services"
	"caravan/internal/status"
)

func statusCommand() *cobra.Command {
	var watch, asJSON bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Shows coverage, progress, consumer groups, and failures with the commands that retry them",
		Example: "  caravan status --watch\n  caravan status --json",
		Args:    takes(0, 0),
		RunE: withServices(func(ctx context.Context, s *services.Services, _ []string) error {
			if watch {
				return watchStatus(ctx, s, asJSON)
			}
			now, err := status.Read(ctx, s)
			if err != nil {
				return err
			}
			err = showStatus(now, asJSON, false)
			if err == nil && now.KafkaError != "" {
				return errors.New(now.KafkaError)
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&watch, "watch", false, "show it again every two seconds, until Ctrl-C")
	cmd.Flags().BoolVar(&asJSON, "json", false, "write one JSON object, or with --watch one a line")
	return cmd
}

func watchStatus(ctx context.Context, s *services.Services, asJSON bool) error {
	for ; ; _ = wait.Sleep(ctx, 2*time.Second) {
		now, err := status.Read(ctx, s)
		if ctx.Err() != nil {
			return nil
		}
		if err == nil {
			err = showStatus(now, asJSON, onTerminal())
		}
		if err != nil {
			return err
		}
	}
}

// showStatus writes the screen in one piece, so that it does not flicker.
func showStatus(now status.Status, asJSON, clearFirst bool) error {
	if asJSON {
		return json.NewEncoder(terminal.Out).Encode(now)
	}
	var screen bytes.Buffer
	if clearFirst {
		screen.WriteString("\x1b[H\x1b[2J")
	}
	err := present.Terminal{Out: &screen}.Status(now)
	terminal.Printf("%s", &screen)
	return err
}
