package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"caravan/internal/batch"
	"caravan/internal/config"
	"caravan/internal/model"
	"caravan/internal/probing"
	"caravan/internal/services"
	"caravan/internal/task"
)

func serverFlags(flags *pflag.FlagSet, spec *config.ModelSpec) {
	flags.StringSliceVar((*[]string)(&spec.URL), "url", spec.URL, "OpenAI-style bases, such as http://host:8000/v1; without one the model runs here")
	flags.StringVar(&spec.ServedAs, "served-as", spec.ServedAs, "the server's or Hugging Face's name for the model, if not the one stored")
	flags.StringVar(&spec.Revision, "revision", spec.Revision, "a branch, tag or commit on Hugging Face; give each checkpoint a name of its own")
	flags.StringVar(&spec.Precision, "precision", spec.Precision, strings.Join(config.Precisions, ", ")+"; later probes of this name must use the same (default float32, or half precision if that does not fit the GPUs)")
	flags.IntVar(&spec.Concurrency, "concurrency", spec.Concurrency, "calls in flight (default 32, or what suits a model that runs here)")
	flags.StringToStringVar(&spec.Labels, "label", spec.Labels, "a tagger's label for a type, such as sports=ORG")
	flags.Float64Var(&spec.Rate, "rate", spec.Rate, "the most calls a second (default no limit)")
	flags.DurationVar(&spec.Timeout, "timeout", spec.Timeout, "the longest that one call may take (default 10m)")
}

func selectionFlags(flags *pflag.FlagSet, spec *config.ModelSpec) {
	flags.StringSliceVar((*[]string)(&spec.Tasks), "task", spec.Tasks, "task files, or names that 'caravan tasks' lists (default "+task.QA+")")
	flags.StringSliceVar((*[]string)(&spec.Treatments), "treatment", spec.Treatments, "ask the prompts again with the entity changed: "+strings.Join(task.Treatments(), ", ")+", or files")
	flags.StringVar(&spec.Sample, "sample", spec.Sample, "entities per type and culture, or all (default the task's)")
	flags.Int64Var(&spec.Seed, "seed", spec.Seed, "the seed of the sample")
	flags.IntVar(&spec.Contexts, "contexts", spec.Contexts, "how many contexts of each type to use; for a task of sampled sentences, how many for each entity (default all)")
	flags.IntVar(&spec.ReferenceSample, "reference-sample", spec.ReferenceSample, "entities per type of the reference culture (default as --sample)")
	flags.IntVar(&spec.Top, "top", spec.Top, "only the entities of each type and country that are most frequent in --corpus")
	flags.StringVar(&spec.Corpus, "corpus", spec.Corpus, "the corpus for --top, or whose sampled sentences a task takes")
	flags.StringVar(&spec.Rule, "rule", spec.Rule, "the count that --top ranks by: word, clitic, substring, or another that report --rule takes (default the language's own)")
	flags.StringSliceVar((*[]string)(&spec.Types), "type", spec.Types, "only these entity types")
	flags.StringSliceVar((*[]string)(&spec.Languages), "lang", spec.Languages, "only these languages")
}

// modelSpec returns what the settings say of a model, under the flags that were given.
func modelSpec(s *services.Services, name string, given *pflag.FlagSet) (config.ModelSpec, error) {
	spec := s.Model(name)
	bound := pflag.NewFlagSet("", pflag.ContinueOnError)
	serverFlags(bound, &spec)
	selectionFlags(bound, &spec)
	var problems []error
	given.Visit(func(flag *pflag.Flag) {
		target := bound.Lookup(flag.Name)
		if list, isList := flag.Value.(pflag.SliceValue); target != nil && isList {
			problems = append(problems, target.Value.(pflag.SliceValue).Replace(list.GetSlice()))
		} else if flag.Name == "label" {
			labels, err := given.GetStringToString(flag.Name)
			spec.Labels, problems = labels, append(problems, err)
		} else if target != nil {
			problems = append(problems, target.Value.Set(flag.Value.String()))
		}
	})
	return spec, errors.Join(problems...)
}

func probeCommand() *cobra.Command {
	var name string
	var workers uint
	var options probing.Options
	var dryRun bool
	var batchOut, kind string
	var batchIn []string
	cmd := &cobra.Command{
		Use:   "probe --model NAME",
		Short: "Asks a model the benchmark's prompts, and stores its replies",
		Example: "  caravan probe --model Qwen/Qwen2.5-0.5B-Instruct --task qa --sample 10\n" +
			"  caravan probe --model meta-llama/Llama-3.3-70B-Instruct --url http://host:8000/v1 --task qa\n" +
			"  caravan probe --model gpt-4o-mini --task qa --batch-out requests.jsonl\n" +
			"  caravan probe --model gpt-4o-mini --task qa --batch-in results*.jsonl",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(batchIn) > 0 { // A shell's pattern gives the files after the first as arguments.
				return nil
			}
			return takes(0, 0)(cmd, args)
		},
	}
	cmd.RunE = withServices(func(ctx context.Context, s *services.Services, moreResults []string) error {
		spec, err := modelSpec(s, name, cmd.Flags())
		if err != nil {
			return err
		}
		switch {
		case dryRun:
			previews, err := probing.DryRun(ctx, s, spec)
			terminal.Previews(previews)
			return err
		case batchOut != "":
			written, err := probing.BatchOut(ctx, s, spec, kind, &batch.Writer{Path: batchOut, Limits: batch.OpenAI})
			if err == nil {
				terminal.BatchWritten(written)
			}
			return err
		case len(batchIn) > 0:
			return probing.BatchIn(ctx, s, spec, kind, append(batchIn, moreResults...), terminal.BatchStored)
		case cmd.Flags().Changed("batch-out"):
			return errors.New("--batch-out needs the name of a file")
		case kind != "":
			return errors.New("--kind goes with --batch-out: a server says itself what its model is")
		}
		options.Workers = int(workers)
		return probing.Probe(ctx, s, spec, options, terminal.Probed)
	})
	flags := cmd.Flags()
	flags.StringVar(&name, "model", "", "the name to store the answers under: without --url, a Hugging Face model or a folder")
	serverFlags(flags, new(config.ModelSpec))
	selectionFlags(flags, new(config.ModelSpec))
	flags.UintVar(&workers, "workers", 1, "workers here, each with --concurrency calls; 0 leaves the work to 'caravan worker model'")
	flags.BoolVar(&options.RetryFailed, "retry-failed", false, "ask again the prompts that failed before")
	flags.BoolVar(&dryRun, "dry-run", false, "print the number of prompts and a few of them, and ask nothing")
	flags.StringVar(&batchOut, "batch-out", "", "write the unanswered requests to this file, in OpenAI's batch format, and call no server")
	flags.StringArrayVar(&batchIn, "batch-in", nil, "store the results of such requests from these files; give the same selection")
	flags.StringVar(&kind, "kind", "", "with --batch-out, write requests for 'caravan run-batch' and a model of this kind: "+strings.Join(model.Kinds, ", "))
	cmd.MarkFlagsMutuallyExclusive("dry-run", "batch-out", "batch-in")
	required(cmd, "model")
	return cmd
}

func runBatchCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:     "run-batch FILE --out FILE",
		Short:   "Runs the requests of 'probe --batch-out' on this machine, which needs no store",
		Example: "  caravan run-batch requests.jsonl --out results.jsonl",
		Args:    takes(1, 1),
	}
	cmd.RunE = withServices(func(ctx context.Context, s *services.Services, args []string) error {
		name, err := probing.BatchModel(args[0])
		if err != nil {
			return err
		}
		spec, err := modelSpec(s, name, cmd.Flags())
		if err != nil {
			return err
		}
		run, err := probing.RunBatch(ctx, s, spec, args[0], out)
		if err != nil {
			return err
		}
		return terminal.BatchRun(run, out)
	})
	serverFlags(cmd.Flags(), new(config.ModelSpec))
	cmd.Flags().StringVar(&out, "out", "", "the file of results; a job that was stopped goes on from what is in it")
	required(cmd, "out")
	return cmd
}

func modelWorkerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "model NAME",
		Short:   "Answers every prompt set that is asked of a model, until it is stopped",
		Example: "  caravan worker model meta-llama/Llama-3.3-70B-Instruct --url http://host:8000/v1",
		Args:    takes(1, 1),
	}
	cmd.RunE = withServices(func(ctx context.Context, s *services.Services, args []string) error {
		spec, err := modelSpec(s, args[0], cmd.Flags())
		if err != nil {
			return err
		}
		return probing.Worker(ctx, s, spec)
	})
	serverFlags(cmd.Flags(), new(config.ModelSpec))
	return cmd
}
