package probing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"caravan/internal/config"
	"caravan/internal/model"
	"caravan/internal/probe"
	"caravan/internal/services"
	"caravan/internal/task"
)

// description is what the views need to know of a model, beyond its replies. A part that its server does not give is nil.
type description struct {
	Labels     []string    `json:"labels"` // A tagger's.
	Seen       []string    `json:"seen"`   // The entities that a tagger was fine-tuned on.
	Vocabulary *vocabulary `json:"vocabulary"`
}

type vocabulary struct {
	Size     int               `json:"size"`
	ByScript map[string]uint64 `json:"by_script"`
}

// describe asks a server about its model. The vocabulary is asked for only if it is wanted, since some servers take a call for each token.
func describe(ctx context.Context, client *model.Client, withVocabulary bool) (d *description, err error) {
	d = &description{Labels: client.Labels()}
	if client.Kind() == model.Tagger {
		if d.Seen, err = client.Seen(ctx); err != nil {
			return nil, err
		}
	}
	if withVocabulary && client.ListsVocabulary() {
		slog.Info("reading the model's vocabulary, once")
		tokens, err := client.Vocabulary(ctx)
		if err != nil {
			return nil, err
		}
		d.Vocabulary = &vocabulary{len(tokens), probe.CountScripts(tokens)}
	}
	return d, nil
}

// prepare refuses a set that the server cannot answer, and stores what the set's views need to know of the model.
func prepare(ctx context.Context, s *services.Services, c *connection, spec config.ModelSpec, set *probe.Set) error {
	t := set.Definition()
	if err := probe.Check(ctx, c.Client, t, set.IsSplit()); err != nil {
		return fmt.Errorf("%s: %w", spec.Name, err)
	}
	hasVocabulary, err := s.Store.Models.HasVocabulary(ctx, spec.Name)
	if err != nil {
		return err
	}
	d, err := describe(ctx, c.Client, t.Ask == task.Tokenize && !hasVocabulary)
	if err != nil {
		return err
	}
	return describeFor(ctx, s, spec, set, d)
}

// describeFor stores the part of a description that a set's views need. d is nil if some results of a batch job have come without it.
func describeFor(ctx context.Context, s *services.Services, spec config.ModelSpec, set *probe.Set, d *description) error {
	switch t := set.Definition(); {
	case t.NeedsTypeLabels() && d == nil:
		if relabels, err := relabels(ctx, s, spec, set); !relabels {
			return err
		}
		return errors.New("the results lack that of the job's first request, which has the tagger's labels")
	case t.NeedsTypeLabels():
		return prepareTagger(ctx, s, spec, d, set.Types, true)
	case t.Ask == task.Tokenize && d != nil:
		return saveVocabulary(ctx, s, spec.Name, d.Vocabulary)
	}
	return nil
}

// prepareTagger ties the types to labels: as the settings say, or else as the
// ner_labels table does, or else by the usual names.
func prepareTagger(ctx context.Context, s *services.Services, spec config.ModelSpec, d *description, types []string, allNeeded bool) error {
	stored, err := s.Store.Models.Labels(ctx, spec.Name)
	if err != nil {
		return err
	}
	labels, changed := d.Labels, map[string]string{}
	var able, unable []string
	for _, entityType := range types {
		label := cmp.Or(spec.Labels[entityType], spec.Labels[probe.Family(entityType)], stored[entityType], probe.LabelFor(entityType, labels))
		if !slices.Contains(labels, label) {
			unable = append(unable, entityType)
			continue
		}
		if able = append(able, entityType); label != stored[entityType] {
			changed[entityType] = label
		}
	}
	if len(unable) > 0 && allNeeded {
		advice := "tie a type to one of them, as in --label " + unable[0] + "=" + cmp.Or(labels...)
		if len(able) > 0 {
			advice = "ask only for --type " + strings.Join(able, ",") + ", or " + advice
		}
		return fmt.Errorf("%s has no label for %s. Its labels are %s: %s", spec.Name, strings.Join(unable, ", "), strings.Join(labels, ", "), advice)
	}
	if d.Seen == nil {
		slog.Warn("the model does not say which entities it was fine-tuned on, so only those in the seen_entities table are left out")
	}
	if err := s.Store.Models.SaveSeen(ctx, spec.Name, d.Seen); err != nil {
		return err
	}
	return s.Store.Models.SaveLabels(ctx, spec.Name, changed)
}

// relabels reports whether the settings tie a set's types to other labels than are stored.
func relabels(ctx context.Context, s *services.Services, spec config.ModelSpec, set *probe.Set) (bool, error) {
	if !set.Definition().NeedsTypeLabels() {
		return false, nil
	}
	for entityType := range spec.Labels {
		if !slices.ContainsFunc(set.Types, func(t string) bool { return t == entityType || probe.Family(t) == entityType }) {
			return false, fmt.Errorf("--label names the type %q, which is not among those probed: %s", entityType, strings.Join(set.Types, ", "))
		}
	}
	stored, err := s.Store.Models.Labels(ctx, spec.Name)
	return slices.ContainsFunc(set.Types, func(t string) bool {
		return stored[t] == "" || cmp.Or(spec.Labels[t], spec.Labels[probe.Family(t)], stored[t]) != stored[t]
	}), err
}

func saveVocabulary(ctx context.Context, s *services.Services, name string, v *vocabulary) error {
	if known, err := s.Store.Models.HasVocabulary(ctx, name); known || err != nil {
		return err
	}
	if v == nil {
		slog.Warn("this server does not list its vocabulary, so the vocabularies view will lack this model")
		return nil
	}
	return s.Store.Models.SaveVocabulary(ctx, name, v.Size, v.ByScript)
}

// describeModel stores, for a worker, what a probe with no server of its own cannot find out.
func describeModel(ctx context.Context, s *services.Services, c *connection, spec config.ModelSpec) error {
	hasVocabulary, err := s.Store.Models.HasVocabulary(ctx, spec.Name)
	if err != nil {
		return err
	}
	// Another server's takes a call a token, which is too much for a worker that may only ever generate.
	wantsVocabulary := !hasVocabulary && (c.Client.IsOurs() || slices.Contains(spec.Tasks, task.Tokens))
	d, err := describe(ctx, c.Client, wantsVocabulary)
	if err != nil {
		return err
	}
	if c.Client.Kind() == model.Tagger {
		types, err := s.Store.Benchmarks.Types(ctx)
		if err == nil {
			err = prepareTagger(ctx, s, spec, d, types, false)
		}
		if err != nil {
			return err
		}
	}
	if !wantsVocabulary {
		return nil
	}
	return saveVocabulary(ctx, s, spec.Name, d.Vocabulary)
}
