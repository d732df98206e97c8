package probing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/model"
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
