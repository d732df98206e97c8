package main

import (
	"github.com/spf13/cobra"

	"caravan/internal/config"
	"caravan/internal/corpus"
	"caravan/internal/language"
	"caravan/internal/task"
)

// addCompletion adds the completion command, and the values of the flags that take one of a few.
func addCompletion(root *cobra.Command) {
	for path, choices := range map[string]map[string][]string{
		"sql":    {"format": sqlFormats},
		"count":  {"format": corpus.Formats},
		"probe":  {"task": task.Builtin().Names(), "treatment": task.Treatments(), "rule": config.Rules},
		"find":   {"rule": language.CountingRules},
		"sample": {"rule": config.Rules},
		"report": {"score": config.Scores, "aggregate": config.Aggregates, "rule": config.Rules, "polysemy": config.PolysemyRules},
	} {
		cmd, _, err := root.Find([]string{path})
		cobra.CheckErr(err)
		for flag, values := range choices {
			cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
		}
	}
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = "  source <(caravan completion bash)"
		for _, shell := range completion.Commands() {
			shell.Example = "  caravan completion " + shell.Name()
		}
	}
}
