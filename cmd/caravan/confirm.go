package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// askingFirst makes a command that removes results ask before it does, if a person is there to answer.
// loses says what the command's one argument stands to lose.
func askingFirst(cmd *cobra.Command, loses func(cmd *cobra.Command, name string) string) *cobra.Command {
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask first, as it does at a terminal")
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if *yes || !isAttended() {
			return nil
		}
		return confirm(cmd.Context(), "This removes "+loses(cmd, args[0])+". It cannot be undone.")
	}
	return cmd
}

// isAttended reports whether a question would be seen and could be answered. A background job that read the terminal would be stopped.
func isAttended() bool {
	foreground, err := unix.IoctlGetInt(int(os.Stdin.Fd()), unix.TIOCGPGRP)
	return err == nil && foreground == unix.Getpgrp() && term.IsTerminal(int(os.Stderr.Fd()))
}

func confirm(ctx context.Context, warning string) error {
	fmt.Fprint(os.Stderr, warning, " Go on? [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // The end of the input is a no.
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
		return errors.New("nothing was removed")
	case <-ctx.Done():
		return ctx.Err()
	}
}

func modelLoss(cmd *cobra.Command, name string) string {
	if set, _ := cmd.Flags().GetString("set"); set != "" {
		return fmt.Sprintf("the answers of the model %q to the prompt set %s", name, set)
	}
	return fmt.Sprintf("the model %q, with all its answers", name)
}

func benchmarkLoss(_ *cobra.Command, name string) string {
	return fmt.Sprintf("the benchmark %q, with its counts, every model's answers to it, and the searches of any corpus that only it has counts of", name)
}

func corpusLoss(cmd *cobra.Command, name string) string {
	if sources, _ := cmd.Flags().GetStringArray("source"); len(sources) > 0 {
		return fmt.Sprintf("the counts of %s from the corpus %q", strings.Join(sources, ", "), name)
	}
	return fmt.Sprintf("the corpus %q, with all its counts and searches", name)
}
