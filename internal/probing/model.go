package probing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"caravan/clickhouse"
	"caravan/consumers"
	"caravan/internal/config"
	"caravan/internal/model"
	"caravan/internal/model/localmodel"
	"caravan/internal/probe"
	"caravan/internal/services"
	"caravan/internal/task"
)

const maxConcurrency = 10000

func decodingOf(m config.ModelSpec) probe.Decoding {
	return probe.Decoding{MaxTokens: m.MaxTokens, Templates: m.Templates, ExtraBody: m.ExtraBody}
}

// withRevision makes a revision part of what the model is served as, which its name is bound to.
func withRevision(m config.ModelSpec) config.ModelSpec {
	if m.Revision != "" {
		m.ServedAs = cmp.Or(m.ServedAs, m.Name) + "@" + m.Revision
	}
	return m
}

func checkSpec(m config.ModelSpec) error {
	if m.Concurrency < 0 || m.Concurrency > maxConcurrency {
		return fmt.Errorf("--concurrency must be from 1 to %d, not %d", maxConcurrency, m.Concurrency)
	}
	if m.Rate < 0 || m.Timeout < 0 || m.MaxTokens < 0 || m.Contexts < 0 || m.Top < 0 || m.ReferenceSample < 0 {
		return errors.New("a model's rate, timeout, max_tokens, contexts, top and reference_sample cannot be negative")
	}
	if m.KeyEnv != "" && os.Getenv(m.KeyEnv) == "" {
		return fmt.Errorf("the model's key_env names %s, which is not set", m.KeyEnv)
	}
	if m.Precision != "" && !slices.Contains(config.Precisions, m.Precision) {
		return fmt.Errorf("--precision takes one of %s, not %q", strings.Join(config.Precisions, ", "), m.Precision)
	}
	_, err := m.Parameters()
	return errors.Join(err, config.CheckName("a model (--model)", m.Name), decodingOf(m).Check())
}

func binding(m config.ModelSpec, identity model.Identity) clickhouse.Model {
	return clickhouse.Model{
		Name: m.Name, ServedAs: cmp.Or(m.ServedAs, m.Name), Root: identity.Root, Revision: identity.Revision, Precision: identity.Precision,
		Decoding: decodingOf(m).String(), URL: strings.Join(m.URL, ","),
	}
}

// answeredAs returns what a name's replies came from. The origins outrank the binding, which a worker
// with another model can replace until the first reply. Only generated replies depend on the decoding.
func answeredAs(ctx context.Context, s *services.Services, bound clickhouse.Model) (known model.Identity, decodings []string, err error) {
	origins, err := s.Store.Replies.Origins(ctx, bound.Name)
	if err != nil {
		return known, nil, err
	}
	for _, o := range origins {
		known = model.Identity{Root: cmp.Or(known.Root, o.Root), Revision: cmp.Or(known.Revision, o.Revision)}
		if o.Decoding != "" {
			decodings = append(decodings, o.Decoding)
		}
	}
	if known.Root == "" || known.Root == bound.Root {
		known = model.Identity{Root: bound.Root, Revision: cmp.Or(known.Revision, bound.Revision)}
	}
	known.Precision = bound.Precision
	if len(decodings) == 0 {
		decoded, err := s.Store.Answers.Exist(ctx, bound.Name, task.QA) // Those of format 1 have no origin.
		if !decoded || bound.Kind == model.Extractor {
			return known, nil, err
		}
	}
	// A binding that agrees with the origins counts too: it may say of an earlier format's 30 tokens whether they are a limit.
	boundTo, err := probe.ParseDecoding(bound.Decoding)
	if conflicting(boundTo, decodings) == "" {
		decodings = append(decodings, bound.Decoding)
	}
	return known, decodings, err
}

// conflicting returns the first of some stored settings that others do not continue, or "".
func conflicting(wanted probe.Decoding, stored []string) string {
	for _, settings := range stored {
		if !wanted.Continues(settings) {
			return settings
		}
	}
	return ""
}

// checkBinding refuses to let a name that has answers stand for another model or
// other settings. It returns the binding so far, and the one to store.
func checkBinding(ctx context.Context, s *services.Services, spec config.ModelSpec, identity model.Identity) (bound *clickhouse.Model, wanted clickhouse.Model, err error) {
	wanted = binding(spec, identity)
	if bound, err = s.Store.Models.Get(ctx, spec.Name); bound == nil {
		return nil, wanted, err
	}
	if used, err := s.Store.Replies.Exist(ctx, spec.Name); !used {
		return bound, wanted, err
	}
	known, decodings, err := answeredAs(ctx, s, *bound)
	if err != nil {
		return bound, wanted, err
	}
	otherSettings := conflicting(decodingOf(spec), decodings)
	const advice = "use another name, with --served-as if the server needs its own"
	switch {
	case known.Contradicts(identity):
		err = fmt.Errorf("the name %q has answers from %s, and this is %s: %s", spec.Name, known, identity, advice)
	case known.Contradicts(model.Identity{Precision: spec.Precision}):
		err = fmt.Errorf("the name %q has answers in %s, not %s: %s", spec.Name, known.Precision, spec.Precision, advice)
	case spec.ServedAs != "" && wanted.ServedAs != bound.ServedAs && (known.Root == "" || identity.Root == ""):
		err = fmt.Errorf("the name %q has answers from %q, not %q: %s", spec.Name, bound.ServedAs, wanted.ServedAs, advice)
	case otherSettings != "":
		err = fmt.Errorf("the name %q has answers under the settings %s, not %s: %s", spec.Name, otherSettings, wanted.Decoding, advice)
	}
	wanted.Root, wanted.Revision, wanted.Precision = cmp.Or(known.Root, wanted.Root), cmp.Or(known.Revision, wanted.Revision), cmp.Or(known.Precision, wanted.Precision)
	return bound, wanted, err
}

// connection is a model that has answered, and whose name is bound.
type connection struct {
	consumers.Model
	local *localmodel.Server // nil for a server that is not ours.
}

// connect reaches a model's servers, or starts one. patience is how long they may then be away; 0 for ever.
func connect(ctx context.Context, s *services.Services, spec config.ModelSpec, workers int, patience time.Duration) (_ *connection, err error) {
	bound, err := s.Store.Models.Get(ctx, spec.Name)
	if err != nil {
		return nil, err
	}
	precision := spec.Precision
	if bound != nil {
		spec.ServedAs, precision = cmp.Or(spec.ServedAs, bound.ServedAs), cmp.Or(precision, bound.Precision)
	}
	c := &connection{Model: consumers.Model{Name: spec.Name, Decoding: decodingOf(spec), Concurrency: cmp.Or(spec.Concurrency, 32)}}
	key, err := config.Secret("the model's key_file", os.Getenv(cmp.Or(spec.KeyEnv, config.KeyVariable)), spec.KeyFile)
	if err != nil {
		return nil, err
	}
	server := model.Config{
		URLs: spec.URL, Model: cmp.Or(spec.ServedAs, spec.Name), Key: key,
		Rate: spec.Rate, Timeout: cmp.Or(spec.Timeout, 10*time.Minute), Patience: patience,
	}
	server.Provider, _ = spec.ExtraBody["provider"].(map[string]any)
	if bound != nil {
		server.BoundRevision = bound.Revision
	}
	if len(spec.URL) == 0 {
		env, err := s.Environment(ctx)
		if err != nil {
			return nil, err
		}
		if c.local, err = env.Serve(ctx, server.Model, precision, spec.TrustRemoteCode); err != nil {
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
	identity, err := c.Client.Identify(ctx)
	if err != nil {
		return nil, err
	}
	if spec.Revision != "" && !c.Client.IsOurs() { // Some servers answer to any name.
		return nil, errors.New("a revision is for caravan's own server: start this one at the revision that you want, and leave --revision out")
	}
	if spec.Precision != "" && spec.Precision != identity.Precision {
		return nil, fmt.Errorf("this server does not say that it runs in %s: start it at the precision that you want, and leave --precision out", spec.Precision)
	}
	bound, wanted, err := checkBinding(ctx, s, spec, identity)
	if wanted.Kind, wanted.Libraries = c.Client.Kind(), c.Client.Libraries(); err == nil && (bound == nil || *bound != wanted) {
		err = s.Store.Models.Save(ctx, wanted)
	}
	return c, err
}

func (c *connection) close() {
	if c != nil && c.local != nil {
		c.local.Stop()
	}
}

// answer runs a member of the model's group until ctx ends, or our own server does.
func answer(ctx context.Context, s *services.Services, c *connection) error {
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
	err := services.WithWorker(ctx, watch, func(ctx context.Context) error {
		return cmp.Or(consumers.Answer(ctx, s.Store, s.Cluster, c.Model), ctx.Err())
	})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
