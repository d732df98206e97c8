package probing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"caravan/clickhouse"
	"caravan/consumers"
	"caravan/internal/config"
	"caravan/internal/model"
	"caravan/internal/model/localmodel"
	"caravan/internal/services"
)

// connection is a model whose servers have answered.
type connection struct {
	consumers.Model
	identity model.Identity
	local    *localmodel.Server // nil for a server that is not ours.
}

// connect reaches a model, and binds its name.
func connect(ctx context.Context, s *services.Services, spec config.ModelSpec, workers int, patience time.Duration) (*connection, error) {
	bound, err := s.Store.Models.Get(ctx, spec.Name)
	if err != nil {
		return nil, err
	}
	if bound != nil {
		spec.ServedAs = cmp.Or(spec.ServedAs, bound.ServedAs)
	}
	c, err := reach(ctx, s, spec, bound, workers, patience)
	if err != nil {
		return nil, err
	}
	bound, wanted, err := checkBinding(ctx, s, spec, c.identity)
	if wanted.Kind, wanted.Libraries = c.Client.Kind(), c.Client.Libraries(); err == nil && (bound == nil || *bound != wanted) {
		err = s.Store.Models.Save(ctx, wanted)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// reach finds a model's servers, or starts one. bound is what its name stands for, or nil. patience is how long they may then be away; 0 for ever.
func reach(ctx context.Context, s *services.Services, spec config.ModelSpec, bound *clickhouse.Model, workers int, patience time.Duration) (_ *connection, err error) {
	bound = cmp.Or(bound, &clickhouse.Model{})
	c := &connection{Model: consumers.Model{Name: spec.Name, Decoding: decodingOf(spec), Concurrency: cmp.Or(spec.Concurrency, 32)}}
	key, err := config.Secret("the model's key_file", os.Getenv(cmp.Or(spec.KeyEnv, config.KeyVariable)), spec.KeyFile)
	if err != nil {
		return nil, err
	}
	server := model.Config{
		URLs: spec.URL, Model: cmp.Or(spec.ServedAs, spec.Name), Key: key,
		Rate: spec.Rate, Timeout: cmp.Or(spec.Timeout, 10*time.Minute), Patience: patience, BoundRevision: bound.Revision,
	}
	server.Provider, _ = spec.ExtraBody["provider"].(map[string]any)
	if len(spec.URL) == 0 {
		env, err := s.Environment(ctx)
		if err != nil {
			return nil, err
		}
		if c.local, err = env.Serve(ctx, server.Model, cmp.Or(spec.Precision, bound.Precision), spec.TrustRemoteCode); err != nil {
			return nil, err
		}
		// Several batches' worth, so that the server can put prompts of like length together.
		if c.Concurrency = cmp.Or(spec.Concurrency, 256); c.local.OnGPU {
			c.Concurrency = cmp.Or(spec.Concurrency, 512)
		}
		server.URLs, server.Key = []string{c.local.URL}, c.local.Key
		server.Timeout = cmp.Or(spec.Timeout, 24*time.Hour) // A call waits for all those before it, and on a CPU each may think for minutes.
	}
	defer func() {
		if err != nil {
			c.close()
		}
	}()
	c.Concurrency = min(c.Concurrency*min(workers, maxConcurrency), maxConcurrency)
	server.Concurrency = c.Concurrency
	if c.Client, err = model.New(server); err != nil {
		return nil, err
	}
	if c.identity, err = c.Client.Identify(ctx); err != nil {
		return nil, err
	}
	if spec.Revision != "" && !c.Client.IsOurs() { // Some servers answer to any name.
		return nil, errors.New("a revision is for caravan's own server: start this one at the revision that you want, and leave --revision out")
	}
	if spec.Precision != "" && spec.Precision != c.identity.Precision {
		return nil, fmt.Errorf("this server does not say that it runs in %s: start it at the precision that you want, and leave --precision out", spec.Precision)
	}
	return c, nil
}

func (c *connection) close() {
	if c != nil && c.local != nil {
		c.local.Stop()
	}
}

// whileUp does some work, and ends it if our own server ends.
func (c *connection) whileUp(ctx context.Context, work func(context.Context) error) error {
	var watch func(context.Context) error
	if c.local != nil {
		watch = func(ctx context.Context) error {
			select {
			case err := <-c.local.Ended:
				return err
			case <-ctx.Done():
				return nil
			}
		}
	}
	return services.WithWorker(ctx, watch, work)
}

// answer runs a member of the model's group until ctx ends, or our own server does.
func answer(ctx context.Context, s *services.Services, c *connection) error {
	err := c.whileUp(ctx, func(ctx context.Context) error {
		return cmp.Or(consumers.Answer(ctx, s.Store, s.Cluster, c.Model), ctx.Err())
	})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
