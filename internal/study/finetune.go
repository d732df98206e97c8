package study

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/model/finetune"
	"caravan/internal/model/localmodel"
	"caravan/internal/present/render"
	"caravan/internal/task/probe"
)

// Finetune trains a token classifier, and records its data and scores.
func (s *Study) Finetune(ctx context.Context, spec FinetuneSpec, dryRun bool) error {
	switch {
	case (len(spec.Train) > 0) == (len(spec.Distant) > 0):
		return errors.New("give either --train files or --distant types")
	case !dryRun && (spec.Base == "" || spec.Out == ""):
		return errors.New("--base names the encoder to start from, and --out the folder for the result")
	case spec.Epochs < 1 || spec.BatchSize < 1 || spec.Limit < 0 || len(spec.LearningRates) == 0 ||
		slices.ContainsFunc(spec.LearningRates, func(rate float64) bool { return !(rate > 0) || math.IsInf(rate, 0) }):
		return errors.New("--epochs, --batch-size, --learning-rate and --limit must be positive")
	}
	recipe := finetune.Recipe{Base: spec.Base, Epochs: spec.Epochs, LearningRates: spec.LearningRates, BatchSize: spec.BatchSize, Seed: spec.Seed}
	var splits finetune.Splits
	var examples []string // A sentence from each source.
	var err error
	data := strings.Join(spec.Train, ", ")
	if len(spec.Distant) > 0 {
		if splits[0], err = s.distantSentences(ctx, &spec); err != nil {
			return err
		}
		recipe.Task, data = finetune.NER, fmt.Sprintf("distant supervision: %s in %s", strings.Join(spec.Distant, ", "), spec.Lang)
	}
	for split, paths := range []List{spec.Train, spec.Validation, spec.Test} {
		for _, path := range paths {
			sentences, task, err := finetune.ReadFile(path)
			if err != nil {
				return err
			}
			if recipe.Task != "" && recipe.Task != task {
				return fmt.Errorf("%s is data for %s, and the rest is for %s", path, task, recipe.Task)
			}
			recipe.Task, splits[split] = task, append(splits[split], sentences...)
			examples = append(examples, path+": "+finetune.Example(sentences))
		}
	}
	if err := splits.Complete(spec.Seed, len(spec.Distant) > 0, spec.Limit); err != nil {
		return err
	}
	s.printf("%s, from %s: %s training, %s validation and %s test sentences\n", recipe.Task, data, comma(len(splits[0])), comma(len(splits[1])), comma(len(splits[2])))
	if dryRun {
		if len(spec.Distant) > 0 {
			examples = append(examples, "an article: "+finetune.Example(splits[0]))
		}
		for _, example := range examples {
			s.printf("as read from %s\n", render.Printable(example))
		}
		return nil
	}
	folder, err := filepath.Abs(spec.Out)
	if err != nil {
		return err
	}
	result, err := finetune.Train(ctx, folder, recipe, splits, func() (localmodel.Environment, error) { return localmodel.Prepare(ctx, s.Cache, s.Python) })
	if err != nil {
		return err
	}
	s.printf("%s: test F1 %.2f (validation %.2f, at learning rate %g after epoch %d). Probe it with --model %[1]s --task %[6]s\n",
		spec.Out, result.TestF1, result.Best.F1, result.Best.LearningRate, result.Best.Epoch, recipe.Task)
	described, err := json.Marshal(result.Recipe)
	if err := errors.Join(err, s.openStore(ctx)); err != nil {
		return err
	}
	return s.store.SaveFinetune(ctx, clickhouse.Finetune{
		Folder: folder, Base: spec.Base, Task: recipe.Task, Data: data, Sentences: result.Sentences, Recipe: string(described),
		LearningRate: result.Best.LearningRate, Epoch: result.Best.Epoch, ValidationF1: result.Best.F1, TestF1: result.TestF1,
	})
}

func (s *Study) distantSentences(ctx context.Context, spec *FinetuneSpec) ([]finetune.Sentence, error) {
	info, b, err := s.loadedBenchmark(ctx)
	if err != nil {
		return nil, err
	}
	lang, err := b.Language(spec.Lang)
	if err != nil {
		return nil, err
	}
	spec.Lang = b.Languages[lang]
	var texts map[string]string
	key := func(e benchmark.Entity) string { return e.ID }
	if spec.Articles == "" {
		texts, err = s.store.Articles(ctx, info, spec.Lang)
	} else {
		texts, err = finetune.ReadArticles(spec.Articles)
		key = func(e benchmark.Entity) string { return e.Text[lang] }
	}
	if err != nil {
		return nil, err
	}
	var articles []finetune.Article
	for _, entityType := range spec.Distant {
		before := len(articles)
		for _, e := range b.Entities {
			if (benchmark.Context{Type: entityType}).Takes(e.Type) && texts[key(e)] != "" {
				articles = append(articles, finetune.Article{Spelling: e.Text[lang], Label: probe.DistantLabel(e.Type), Text: texts[key(e)]})
			}
		}
		if len(articles) == before {
			return nil, fmt.Errorf("no %s entity has an article in %s; --articles takes a table of them, with the columns title and text", entityType, spec.Lang)
		}
	}
	return finetune.Distant(articles), nil
}
