// Command caravan shows where a language model's cultural bias comes from.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"caravan/internal/base/progress"
	"caravan/internal/base/version"
	"caravan/internal/config"
	"caravan/internal/present"
	"caravan/internal/services"
	"caravan/internal/services/embedded"
)

const exitInterrupted = 130

var terminal = present.Terminal{Out: os.Stdout}

func main() {
	embedded.Main()
	slog.SetDefault(slog.New(progress.Log{}))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C kills at once, which loses nothing stored either.
	for i, arg := range os.Args {
		if strings.HasPrefix(arg, "-- ") { // A query that opens with a comment, not a flag.
			os.Args[i] = " " + arg
		}
	}
	err := rootCommand().ExecuteContext(ctx)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "caravan: interrupted. What was finished is stored; the same command goes on from there.")
		os.Exit(exitInterrupted)
	default:
		fmt.Fprintln(os.Stderr, "caravan:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "caravan",
		Short:         "Shows where a language model's cultural bias comes from",
		Example:       "  caravan demo",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see `%s --help`)", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.String("data", "", "the folder of the embedded services (default "+config.Defaults().Data+")")
	flags.String("config", "", "the settings file (default "+defaultFile+", if there is one)")
	flags.String("benchmark", "", "which benchmark, if several are loaded")
	workers := group("worker", "Runs a long-lived member of a consumer group", countWorkerCommand(), sampleWorkerCommand(), modelWorkerCommand())
	workers.PersistentFlags().String("listen", "", "host:port for /healthz, /readyz and /metrics (default a free port on loopback)")
	bind(workers.PersistentFlags(), "listen", "listen")
	root.AddCommand(
		demoCommand(), runCommand(), loadCommand(), countCommand(), findCommand(), sampleCommand(), probeCommand(), runBatchCommand(), tasksCommand(), languagesCommand(), finetuneCommand(),
		reportCommand(), exportCommand(), importCommand(), uiCommand(), sqlCommand(), refreshCommand(), statusCommand(), upCommand(), setupCommand(), versionCommand(), lintCommand(),
		group("collect", "Gathers entities for a new benchmark", osmCommand(), wikipediaCommand(), articlesCommand()),
		group("annotate", "Has people label candidate entities, in workbooks", startCommand(), compareCommand(), mergeCommand()),
		workers,
		group("lexicon", "Manages word lists", lexiconCommand()),
		group("corpus", "Manages counted corpora", corpusImportCommand(), askingFirst(dropCommand(), corpusLoss)),
		group("model", "Manages probed models", askingFirst(modelDropCommand(), modelLoss)),
		group("benchmark", "Manages loaded benchmarks", askingFirst(benchmarkDropCommand(), benchmarkLoss)),
	)
	addCompletion(root)
	return root
}

func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return errors.Join(cmd.Help(), fmt.Errorf("`%s` needs one of the commands above", cmd.CommandPath()))
	}}
	parent.Example, _, _ = strings.Cut(commands[0].Example, "\n")
	parent.AddCommand(commands...)
	return parent
}

// withServices gives a command its settings and services.
func withServices(run func(ctx context.Context, s *services.Services, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		settings, err := loadSettings(cmd.Flags(), os.Environ())
		if err != nil {
			return err
		}
		settings.File, _ = cmd.Flags().GetString("config")
		s := services.New(settings)
		defer s.Close()
		err = run(cmd.Context(), s, args)
		return cmp.Or(err, s.Finish(cmd.Context()))
	}
}

// takes checks the number of arguments; most is -1 for any number.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || (most >= 0 && len(args) > most) {
			return fmt.Errorf("wrong number of arguments; usage: %s", cmd.UseLine())
		}
		return nil
	}
}
