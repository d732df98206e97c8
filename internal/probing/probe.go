// Package probing draws prompt sets, connects to a model and has it answer them.
package probing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"caravan/clickhouse"
	"caravan/internal/base/phrase"
	"caravan/internal/config"
	"caravan/internal/model"
	"caravan/internal/model/finetune"
	"caravan/internal/probe"
	"caravan/internal/services"
	"caravan/internal/task"
	"caravan/producers"
)

// Options is how one run of a probe goes, which changes no result.
type Options struct {
	Workers     int // Each adds the model's concurrency. 0 leaves the calls to `caravan worker model`.
	RetryFailed bool
}

// Summary is how far a model has got with a set.
type Summary struct {
	Model             string
	Set               *probe.Set
	Before, After     clickhouse.Progress // This run.
	CutOff, Untreated uint64
	NamedNone         uint64 // Replies to a choose task that name no choice.
}

// probing is one run of Probe. It connects only if it must, so a repeat needs no server.
type probing struct {
	*services.Services
	Options
	spec       config.ModelSpec
	finished   func(Summary)
	watch      clickhouse.Watch
	bound      *clickhouse.Model
	connection *connection
}

// open checks a model against what is stored of its name, and returns as checkBinding does.
func open(ctx context.Context, s *services.Services, spec config.ModelSpec) (bound *clickhouse.Model, wanted clickhouse.Model, err error) {
	if err := checkSpec(spec); err != nil {
		return nil, wanted, err
	}
	if err := s.OpenStore(ctx); err != nil {
		return nil, wanted, err
	}
	if err := s.Store.Drops.EraseLate(ctx, spec.Name); err != nil { // A worker may have been killed before it could.
		return nil, wanted, err
	}
	return checkBinding(ctx, s, spec, model.Identity{})
}

// DryRun returns the sets that Probe would ask, and calls no model.
func DryRun(ctx context.Context, s *services.Services, spec config.ModelSpec) ([]Preview, error) {
	spec = withRevision(spec)
	bound, _, err := open(ctx, s, spec)
	if err != nil {
		return nil, err
	}
	kind := cmp.Or(bound, &clickhouse.Model{}).Kind
	sets, err := planProbe(ctx, s, spec, func() (string, error) { return kind, nil })
	if err != nil {
		return nil, err
	}
	previews := make([]Preview, len(sets))
	for i, set := range sets {
		if previews[i], err = preview(set, spec, kind); err != nil {
			return nil, err
		}
	}
	return previews, nil
}

// Probe asks a model the prompts of each task that it has not answered. It calls finished after each set.
// A folder of several seeds stands for each of its taggers.
func Probe(ctx context.Context, s *services.Services, spec config.ModelSpec, options Options, finished func(Summary)) error {
	if seeds := finetune.SeedFolders(cmp.Or(spec.ServedAs, spec.Name)); len(seeds) > 0 && len(spec.URL) == 0 {
		for _, seed := range seeds {
			one := spec
			if one.Name = strings.TrimSuffix(spec.Name, "/") + "/" + seed; spec.ServedAs != "" {
				one.ServedAs = filepath.Join(spec.ServedAs, seed)
			}
			if err := Probe(ctx, s, one, options, finished); err != nil {
				return err
			}
		}
		return nil
	}
	spec = withRevision(spec)
	bound, wanted, err := open(ctx, s, spec)
	if err != nil {
		return err
	}
	p := &probing{Services: s, Options: options, spec: spec, finished: finished, bound: cmp.Or(bound, &clickhouse.Model{})}
	if p.watch, err = s.Store.Drops.Watch(ctx); err != nil {
		return err
	}
	defer func() { p.connection.close() }()
	sets, err := planProbe(ctx, s, spec, func() (string, error) { return p.kind(ctx) })
	if err != nil {
		return err
	}
	// Even with nothing left to ask, a new address must not pass another model off as this one.
	if bound != nil && wanted.URL != "" && wanted.URL != bound.URL {
		if err := p.connect(ctx); err != nil {
			return err
		}
	}
	err = p.askAll(ctx, sets)
	if _, dropped := errors.AsType[clickhouse.Drop](err); dropped || ctx.Err() != nil {
		return err
	}
	return errors.Join(err, SaveSize(ctx, s, spec), faultyScores(ctx, s, sets))
}

// faultyScores names each score of the sets' tasks that cannot be worked out for the stored answers.
func faultyScores(ctx context.Context, s *services.Services, sets []*probe.Set) error {
	if err := s.Store.Refresh(ctx); err != nil {
		return err
	}
	faults, err := s.Store.Faults(ctx)
	for _, fault := range faults {
		if slices.ContainsFunc(sets, func(set *probe.Set) bool { return set.Benchmark == fault.Benchmark && set.Task == fault.Name }) {
			err = errors.Join(err, errors.New(fault.Error))
		}
	}
	return err
}

// SaveSize stores a model's parameters, if the settings give them.
func SaveSize(ctx context.Context, s *services.Services, spec config.ModelSpec) error {
	parameters, err := spec.Parameters()
	if parameters == 0 {
		return err
	}
	return s.Store.Models.SaveSize(ctx, spec.Name, parameters)
}

func (p *probing) connect(ctx context.Context) (err error) {
	if p.connection == nil && p.Workers > 0 {
		p.connection, err = connect(ctx, p.Services, p.spec, p.Workers, p.Patience)
	}
	return err
}

func (p *probing) kind(ctx context.Context) (string, error) {
	if p.bound.Kind != "" {
		return p.bound.Kind, nil
	}
	if err := p.connect(ctx); p.connection == nil {
		return "", cmp.Or(err, errors.New("causal and masked models take different contexts, so start this model's worker first"))
	}
	return p.connection.Client.Kind(), nil
}

// work is what one set has left to do.
type work struct {
	set     *probe.Set
	run     clickhouse.Run
	before  clickhouse.Progress // Without the replies that are to be asked again.
	cramped uint64              // Replies that were cut off in less room than they would now have.
}

func (w work) isDone() bool { return w.before.Answered+w.before.Failed >= w.set.Prompts }

// workOf counts a set's failures as still to do if the flag says so, if the set was given up as a whole, or if some prompts lacked room.
func (p *probing) workOf(ctx context.Context, set *probe.Set) (work, error) {
	w := work{set: set, run: clickhouse.Run{Model: p.spec.Name, Set: set.ID}}
	doubts, err := p.Store.Answers.Doubts(ctx, w.run.Model, w.run.Set)
	if err != nil {
		return w, err
	}
	retries := p.RetryFailed || doubts.Stopped > 0 || doubts.Withdrawn > 0
	if !decodingOf(p.spec).IsLimited() {
		w.cramped = doubts.CrampedReplies
		retries = retries || doubts.CrampedReplies+doubts.CrampedFailures > 0
	}
	if retries {
		if w.run.RetryBefore, err = p.Store.Now(ctx); err != nil {
			return w, err
		}
	}
	w.before, err = p.Store.Answers.Progress(ctx, w.run)
	w.before.Answered -= min(w.cramped, w.before.Answered)
	return w, err
}

func (p *probing) askAll(ctx context.Context, sets []*probe.Set) (err error) {
	// Every task is checked before any is asked.
	all := make([]work, len(sets))
	for i, set := range sets {
		if all[i], err = p.workOf(ctx, set); err != nil {
			return err
		}
		if err := p.check(ctx, all[i]); err != nil {
			return err
		}
	}
	for _, set := range sets {
		if err := p.Store.Tasks.Save(ctx, set.Definition(), set.PromptSet); err != nil {
			return err
		}
	}
	var failed clickhouse.Progress
	for _, w := range all {
		after := w.before
		if !w.isDone() {
			if after, err = p.ask(ctx, w); err != nil {
				return err
			}
		}
		if err := p.summarize(ctx, w, after); err != nil {
			return err
		}
		failed.Failed, failed.Cause = failed.Failed+after.Failed, cmp.Or(after.Cause, failed.Cause)
	}
	return failuresError(failed, "--retry-failed asks again")
}

func failuresError(failed clickhouse.Progress, remedy string) error {
	if failed.Failed == 0 {
		return nil
	}
	return fmt.Errorf("%s failed and will count neither as right nor as wrong (the failed_prompts view has every cause; %s). One cause: %s",
		phrase.Plural(failed.Failed, "prompt"), remedy, failed.Cause)
}

func (p *probing) summarize(ctx context.Context, w work, after clickhouse.Progress) error {
	doubts, err := p.Store.Answers.Doubts(ctx, w.run.Model, w.run.Set)
	if err != nil {
		return err
	}
	summary := Summary{Model: p.spec.Name, Set: w.set, Before: w.before, After: after, CutOff: doubts.CutOff, Untreated: doubts.Untreated}
	if w.set.Definition().Ask == task.Choose {
		if summary.NamedNone, err = p.Store.Answers.NamedNone(ctx, w.run.Model, w.run.Set); err != nil {
			return err
		}
	}
	p.finished(summary)
	return nil
}

func (p *probing) check(ctx context.Context, w work) error {
	relabels, err := relabels(ctx, p.Services, p.spec, w.set)
	if err != nil || (!relabels && w.isDone()) {
		return err
	}
	if err := p.connect(ctx); err != nil {
		return err
	}
	if p.connection != nil {
		return prepare(ctx, p.Services, p.connection, p.spec, w.set)
	}
	if relabels {
		return errors.New("some of the types have no label yet: start this model's worker first, and see the ner_labels table")
	}
	return nil
}

// withdrawCramped makes failures of the replies that lacked room, and returns a run that asks them again.
func (p *probing) withdrawCramped(ctx context.Context, w work) (run clickhouse.Run, err error) {
	slog.Info("asking again, with more room, for the replies that were cut off", "model", w.run.Model, "replies", w.cramped)
	if err := p.Store.Answers.WithdrawCramped(ctx, w.run.Model, w.run.Set, p.watch); err != nil {
		return run, err
	}
	now, err := p.Store.Now(ctx)
	w.run.RetryBefore = now.Add(time.Millisecond) // Runs go by whole milliseconds, and this one must start after those failures.
	return w.run, err
}

func (p *probing) ask(ctx context.Context, w work) (state clickhouse.Progress, err error) {
	if err := p.OpenAll(ctx); err != nil {
		return state, err
	}
	if w.cramped > 0 {
		if w.run, err = p.withdrawCramped(ctx, w); err != nil {
			return state, err
		}
	}
	var calls func(context.Context) error
	if c := p.connection; c != nil {
		c.Set, c.Drain = w.set, 500*time.Millisecond
		calls = func(ctx context.Context) error { return answer(ctx, p.Services, c) }
	}
	err = services.WithWorker(ctx, calls, func(ctx context.Context) (err error) {
		state, err = producers.Ask(ctx, p.Store, p.Cluster, producers.Probe{Run: w.run, Set: w.set, Patience: p.Patience, Watch: p.watch})
		return err
	})
	return state, err
}
