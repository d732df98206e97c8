package probing

import (
	"cmp"
	"context"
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

// prepare refuses a set that the server cannot answer, and stores what the set's views need to know of the model.
func prepare(ctx context.Context, s *services.Services, c *connection, spec config.ModelSpec, set *probe.Set) error {
	if err := set.Check(ctx, c.Client); err != nil {
		return fmt.Errorf("%s: %w", spec.Name, err)
	}
	switch t := set.Definition(); {
	case t.NeedsTypeLabels():
		return prepareTagger(ctx, s, c, spec, set.Types, true)
	case t.Ask == task.Tokenize:
		return countVocabulary(ctx, s, c)
	}
	return nil
}

// prepareTagger ties the types to labels: as the settings say, or else as the
// ner_labels table does, or else by the usual names.
func prepareTagger(ctx context.Context, s *services.Services, c *connection, spec config.ModelSpec, types []string, allNeeded bool) error {
	stored, err := s.Store.Models.Labels(ctx, c.Name)
	if err != nil {
		return err
	}
	labels, changed := c.Client.Labels(), map[string]string{}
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
		advice := "tie a type to one of them, as in --label " + unable[0] + "=" + labels[0]
		if len(able) > 0 {
			advice = "ask only for --type " + strings.Join(able, ",") + ", or " + advice
		}
		return fmt.Errorf("%s has no label for %s. Its labels are %s: %s", c.Name, strings.Join(unable, ", "), strings.Join(labels, ", "), advice)
	}
	seen, err := c.Client.Seen(ctx)
	if err != nil {
		return err
	}
	if seen == nil {
		slog.Warn("the model does not say which entities it was fine-tuned on, so only those in the seen_entities table are left out")
	}
	if err := s.Store.Models.SaveSeen(ctx, c.Name, seen); err != nil {
		return err
	}
	return s.Store.Models.SaveLabels(ctx, c.Name, changed)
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

func countVocabulary(ctx context.Context, s *services.Services, c *connection) error {
	if known, err := s.Store.Models.HasVocabulary(ctx, c.Name); known || err != nil {
		return err
	}
	if !c.Client.ListsVocabulary() {
		slog.Warn("this server does not list its vocabulary, so the vocabularies view will lack this model")
		return nil
	}
	slog.Info("reading the model's vocabulary, once")
	vocabulary, err := c.Client.Vocabulary(ctx)
	if err != nil {
		return err
	}
	return s.Store.Models.SaveVocabulary(ctx, c.Name, len(vocabulary), probe.CountScripts(vocabulary))
}

// describeModel stores, for a worker, what a probe with no server of its own cannot find out.
func describeModel(ctx context.Context, s *services.Services, c *connection, spec config.ModelSpec) error {
	if c.Client.Kind() == model.Tagger {
		types, err := s.Store.Benchmarks.Types(ctx)
		if err == nil {
			err = prepareTagger(ctx, s, c, spec, types, false)
		}
		if err != nil {
			return err
		}
	}
	// Another server's takes a call a token, which is too much for a worker that may only ever generate.
	if !c.Client.IsOurs() && !slices.Contains(spec.Tasks, task.Tokens) {
		return nil
	}
	return countVocabulary(ctx, s, c)
}
