// Package counting counts corpora, draws sentences from them and drops them.
package counting

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"caravan/clickhouse"
	"caravan/consumers"
	"caravan/internal/base/phrase"
	"caravan/internal/config"
	"caravan/internal/corpus"
	"caravan/internal/services"
	"caravan/producers"
)

// Coverage is how much of a corpus has been counted.
type Coverage struct {
	Scope clickhouse.Scope
	clickhouse.Coverage
}

// Counted is what one run of Count did.
type Counted struct {
	producers.Summary
	Sources  int
	Took     time.Duration
	Followed bool       // Until it was stopped.
	Now      []Coverage // Under each normalization.
	Earlier  Earlier

	Pairs      *clickhouse.Pairing // nil if it counted none.
	LacksPairs bool                // Some of the corpus's shards have not been counted for those, so it has none.
}

// Count counts the sources that are new or changed. One that fails does not hold up the others: see Counted.Err.
func Count(ctx context.Context, s *services.Services, spec config.CorpusSpec) (c Counted, err error) {
	plan, err := ListSources(ctx, s, spec)
	if err != nil {
		return c, err
	}
	if err := s.OpenAll(ctx); err != nil {
		return c, err
	}
	if plan, err = withJobs(ctx, s, spec, plan); err != nil {
		return c, err
	}
	for _, target := range plan.Targets() {
		if err := s.Store.Jobs.SaveAliasTerms(ctx, target.Scope.Benchmark, target.Job); err != nil {
			return c, err
		}
	}
	if documents := s.Cluster.Documents(); slices.ContainsFunc(plan.Sources, func(source corpus.Source) bool { return source.Topic == documents.Name }) {
		if _, err := s.Cluster.Ensure(ctx, documents); err != nil {
			return c, err
		}
	}
	if spec.Follow {
		defer s.KeepFresh(ctx)()
	}
	started, consume := time.Now(), blockConsumer(consumers.Count)
	if spec.Direct {
		consume = shardConsumer(s, plan.Sources)
	} else if os.Getenv("GOGC") == "" {
		// Each block becomes garbage once it is counted. It holds no pointers, so collecting sooner costs little.
		usual := debug.SetGCPercent(50)
		defer debug.SetGCPercent(usual)
	}
	err = services.WithWorker(ctx, localWorker(s, consume, &plan.Job), func(ctx context.Context) (err error) {
		c.Summary, err = producers.Count(ctx, s.Store, s.Cluster, plan)
		return err
	})
	if spec.Follow && ctx.Err() != nil { // That is how following ends.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		c.Followed = true
	} else if err != nil {
		return c, err
	}
	c.Sources, c.Took = len(plan.Sources), time.Since(started)
	for _, target := range plan.Targets() {
		now, err := coverageOf(ctx, s, target.Scope)
		if err != nil {
			return c, err
		}
		c.Now = append(c.Now, now)
	}
	if c.Pairs = plan.Job.Pairing; c.Pairs != nil {
		paired, err := s.Store.Corpora.TotalsPairing(ctx, plan.Scope)
		if c.LacksPairs = paired != c.Pairs.ID; err != nil {
			return c, err
		}
	}
	c.Earlier, err = earlierSources(ctx, s, plan)
	return c, err
}

// ErrEmpty is the error of a corpus with nothing in it.
var ErrEmpty = errors.New("holds no document, so it has no counts")

// Err says why the counts fall short, if they do.
func (c Counted) Err() error {
	if n := len(c.Failures); n > 0 {
		const shown = 10
		return fmt.Errorf("%s failed and added nothing (the manifest view has every cause; if that is a malformed line, --skip-bad-lines steps over it):\n%w",
			phrase.Plural(n, "shard"), errors.Join(c.Failures[:min(n, shown)]...))
	}
	if c.Now[0].Documents == 0 && c.Sources > 0 && !c.Followed {
		return fmt.Errorf("the corpus %q %w", c.Now[0].Scope.Corpus, ErrEmpty)
	}
	return nil
}

func coverageOf(ctx context.Context, s *services.Services, scope clickhouse.Scope) (Coverage, error) {
	c, err := s.Store.Corpora.Coverage(ctx, scope)
	return Coverage{scope, c}, err
}
