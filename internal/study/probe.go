package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"caravan/clickhouse"
	"caravan/internal/model"
	"caravan/internal/task/probe"
	"caravan/producers"
)

// ProbeOptions is how one run of a probe goes, which changes no result.
type ProbeOptions struct {
	Workers     int // Each adds the model's concurrency. 0 leaves the calls to `caravan worker model`.
	RetryFailed bool
	DryRun      bool
}

// probing is one run of Probe. It connects only if it must, so a repeat needs no server.
type probing struct {
	*Study
	ProbeOptions
	spec       ModelSpec
	bound      *clickhouse.Model
	connection *connection
}

// Probe asks a model the prompts of each task that it has not answered.
func (s *Study) Probe(ctx context.Context, spec ModelSpec, options ProbeOptions) error {
	if err := spec.check(); err != nil {
		return err
	}
	if err := s.openStore(ctx); err != nil {
		return err
	}
	p := &probing{Study: s, ProbeOptions: options, spec: spec}
	defer func() { p.connection.close() }()
	bound, wanted, err := s.checkBinding(ctx, spec, model.Identity{})
	if p.bound = cmp.Or(bound, &clickhouse.Model{}); err != nil {
		return err
	}
	sets, err := s.planProbe(ctx, spec, func() (string, error) { return p.kind(ctx) })
	if err != nil {
		return err
	}
	if options.DryRun {
		return s.preview(sets, spec, p.bound.Kind)
	}
	// Even with nothing left to ask, a new address must not pass another model off as this one.
	if bound != nil && wanted.URL != "" && wanted.URL != bound.URL {
		if err := p.connect(ctx); err != nil {
			return err
		}
	}
	err = p.askAll(ctx, sets)
	if ctx.Err() != nil {
		return err
	}
	return errors.Join(err, s.saveSize(ctx, spec), s.store.SealSets(ctx))
}

func (s *Study) saveSize(ctx context.Context, spec ModelSpec) error {
	parameters, err := spec.parameters()
	if parameters == 0 {
		return err
	}
	return s.store.SaveSize(ctx, spec.Name, parameters)
}

func (p *probing) connect(ctx context.Context) (err error) {
	if p.connection == nil && p.Workers > 0 {
		p.connection, err = p.Study.connect(ctx, p.spec, p.Workers, p.Patience)
	}
	return err
}

func (p *probing) kind(ctx context.Context) (string, error) {
	if p.bound.Kind != "" || p.DryRun {
		return p.bound.Kind, nil
	}
	if err := p.connect(ctx); p.connection == nil {
		return "", cmp.Or(err, errors.New("causal and masked models take different contexts, so start this model's worker first"))
	}
	return p.connection.Client.Kind(), nil
}

// runOf counts a set's failures as still to do if the flag says so, or if the set was given up as a whole.
func (p *probing) runOf(ctx context.Context, set *probe.Set) (clickhouse.Run, error) {
	run := clickhouse.Run{Model: p.spec.Name, Set: set.ID}
	doubts, err := p.store.Doubts(ctx, run.Model, run.Set)
	if err == nil && (p.RetryFailed || doubts.Stopped > 0) {
		run.RetryBefore, err = p.store.Now(ctx)
	}
	return run, err
}

func (p *probing) askAll(ctx context.Context, sets []*probe.Set) (err error) {
	// Every task is checked before any is asked.
	runs, before := make([]clickhouse.Run, len(sets)), make([]clickhouse.Progress, len(sets))
	for i, set := range sets {
		if runs[i], err = p.runOf(ctx, set); err != nil {
			return err
		}
		if before[i], err = p.store.Progress(ctx, runs[i]); err != nil {
			return err
		}
		if err := p.check(ctx, set, before[i]); err != nil {
			return err
		}
	}
	var failed clickhouse.Progress
	for i, set := range sets {
		after := before[i]
		if after.Answered+after.Failed < set.Prompts {
			if after, err = p.ask(ctx, producers.Probe{Run: runs[i], Set: set, Patience: p.Patience}); err != nil {
				return err
			}
		}
		if err := p.summarize(ctx, set, before[i], after); err != nil {
			return err
		}
		failed.Failed, failed.Cause = failed.Failed+after.Failed, cmp.Or(after.Cause, failed.Cause)
	}
	if failed.Failed > 0 {
		return fmt.Errorf("%s failed and will count neither as right nor as wrong (the failed_prompts view has every cause; --retry-failed asks again). One cause: %s",
			plural(failed.Failed, "prompt"), failed.Cause)
	}
	return nil
}

// manyCutOff is the share of replies from which the limit on tokens may well move a score.
const manyCutOff = 0.05

func (p *probing) summarize(ctx context.Context, set *probe.Set, before, after clickhouse.Progress) error {
	doubts, err := p.store.Doubts(ctx, p.spec.Name, set.ID)
	if err != nil {
		return err
	}
	cutOff := ""
	if doubts.CutOff > 0 {
		cutOff = ", " + comma(doubts.CutOff) + " cut off"
	}
	p.printf("%s, %s: %s of %s answered (%s before this run), %s failed%s; prompt set %s\n", p.spec.Name, set.Task,
		comma(after.Answered), plural(set.Prompts, "prompt"), comma(before.Answered), comma(after.Failed), cutOff, set.ID)
	if doubts.CutOff > 0 && float64(doubts.CutOff) >= manyCutOff*float64(after.Answered) {
		slog.Warn(fmt.Sprintf("%s of %s replies were cut off at the limit on tokens, and are scored as they stand. "+
			"If they are unfinished thinking, turn that off or raise max_tokens, under another name", comma(doubts.CutOff), comma(after.Answered)),
			"model", p.spec.Name)
	}
	return nil
}

func (p *probing) check(ctx context.Context, set *probe.Set, state clickhouse.Progress) error {
	relabels, err := p.relabels(ctx, p.spec, set)
	if err != nil || (!relabels && state.Answered+state.Failed >= set.Prompts) {
		return err
	}
	if err := p.connect(ctx); err != nil {
		return err
	}
	if p.connection != nil {
		return p.prepare(ctx, p.connection, p.spec, set)
	}
	if relabels {
		return errors.New("some of the types have no label yet: start this model's worker first, and see the ner_labels table")
	}
	return nil
}

func (p *probing) ask(ctx context.Context, asked producers.Probe) (state clickhouse.Progress, err error) {
	if err := p.openAll(ctx); err != nil {
		return state, err
	}
	var work func(context.Context) error
	if c := p.connection; c != nil {
		c.Set, c.Drain = asked.Set.ID, 500*time.Millisecond
		work = func(ctx context.Context) error { return p.answer(ctx, c) }
	}
	err = withWorker(ctx, work, func(ctx context.Context) (err error) {
		state, err = producers.Ask(ctx, p.store, p.cluster, asked)
		return err
	})
	return state, err
}
