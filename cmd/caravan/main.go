// Command caravan measures a language model's cultural bias, and relates it to the training text.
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
		Short:         "Measures a language model's cultural bias, and relates it to the training text",
		Example:       "  caravan demo",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see `%s --help`)", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.String("data", "", "the folder where everything is stored (default "+config.Defaults().Data+")")
	flags.String("config", "", "the settings file (default "+defaultFile+", if there is one)")
	flags.String("benchmark", "", "which benchmark, if several are loaded")
	workers := group("worker", "Counts or asks a model for other commands, until it is stopped", countWorkerCommand(), sampleWorkerCommand(), modelWorkerCommand())
	workers.PersistentFlags().String("listen", "", "host:port for /healthz, /readyz and /metrics (default a free port on loopback)")
	bind(workers.PersistentFlags(), "listen", "listen")
	cobra.EnableCommandSorting = false
	section(root, "Run a study:", demoCommand(), loadCommand(), countCommand(), probeCommand(), runCommand(), statusCommand())
	section(root, "Read and share its results:", uiCommand(), reportCommand(), sqlCommand(), findCommand(), exportCommand(), importCommand())
	section(root, "Go further:", tasksCommand(), languagesCommand(), group("lexicon", "Loads a word list, for the analyses of polysemy", lexiconCommand()), sampleCommand(), finetuneCommand())
	section(root, "Make a benchmark:",
		group("collect", "Gathers entities for a new benchmark", osmCommand(), wikipediaCommand(), articlesCommand()),
		group("annotate", "Writes workbooks in which people label candidate entities, and merges their labels", startCommand(), compareCommand(), mergeCommand()),
		lintCommand())
	section(root, "Use more machines, or other clients:", workers, runBatchCommand(), upCommand(), refreshCommand(), setupCommand())
	section(root, "Manage the store:",
		group("corpus", "Imports a corpus's counts from another program, or removes a corpus", corpusImportCommand(), askingFirst(dropCommand(), corpusLoss)),
		group("model", "Removes a model's answers", askingFirst(modelDropCommand(), modelLoss)),
		group("benchmark", "Removes a benchmark", askingFirst(benchmarkDropCommand(), benchmarkLoss)))
	root.AddCommand(versionCommand())
	addCompletion(root)
	return root
}

// section lists some commands under a title in the help.
func section(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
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
