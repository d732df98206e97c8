// Package training fine-tunes taggers.
package training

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
	"caravan/internal/config"
	"caravan/internal/language"
	"caravan/internal/language/sentence"
	"caravan/internal/loading"
	"caravan/internal/model/finetune"
	"caravan/internal/model/localmodel"
	"caravan/internal/probe"
	"caravan/internal/services"
)

// Plan is a fine-tuning whose data has been read.
type Plan struct {
	Recipe   finetune.Recipe
	Splits   finetune.Splits
	Data     string   // Where the sentences are from.
	Examples []string // A sentence from each source.
	Out      string

	SetAside, Swaps int // With --swap: the benchmark's entities in its pool, and the mentions replaced.
	pool            finetune.Pool
	rules           *language.Rules
	seeds           int
}

// Trained is a model in its folder.
type Trained struct {
	finetune.Result
	Out string
}

// Read reads and splits the data. A dry run needs no base and no folder.
func Read(ctx context.Context, s *services.Services, spec config.FinetuneSpec, dryRun bool) (*Plan, error) {
	switch {
	case (len(spec.Train) > 0) == (len(spec.Distant) > 0):
		return nil, errors.New("give either --train files or --distant types")
	case !dryRun && (spec.Base == "" || spec.Out == ""):
		return nil, errors.New("--base names the encoder to start from, and --out the folder for the result")
	case spec.Epochs < 1 || spec.BatchSize < 1 || spec.Limit < 0 || spec.Seeds < 0 || len(spec.LearningRates) == 0 ||
		slices.ContainsFunc(spec.LearningRates, func(rate float64) bool { return !(rate > 0) || math.IsInf(rate, 0) }):
		return nil, errors.New("--epochs, --batch-size, --learning-rate, --seeds and --limit must be positive")
	}
	recipe := finetune.Recipe{Base: spec.Base, Epochs: spec.Epochs, LearningRates: spec.LearningRates, BatchSize: spec.BatchSize, Seed: spec.Seed, Swap: spec.Swap}
	var splits finetune.Splits
	var examples []string
	var err error
	data := strings.Join(spec.Train, ", ")
	if len(spec.Distant) > 0 {
		if splits[0], err = distantSentences(ctx, s, &spec); err != nil {
			return nil, err
		}
		recipe.Task, data = finetune.NER, fmt.Sprintf("distant supervision: %s in %s", strings.Join(spec.Distant, ", "), spec.Lang)
	}
	for split, paths := range []config.List{spec.Train, spec.Validation, spec.Test} {
		for _, path := range paths {
			sentences, task, err := finetune.ReadFile(path)
			if err != nil {
				return nil, err
			}
			if recipe.Task != "" && recipe.Task != task {
				return nil, fmt.Errorf("%s is data for %s, and the rest is for %s", path, task, recipe.Task)
			}
			if err := join(ctx, s, spec.Lang, sentences); err != nil {
				return nil, err
			}
			recipe.Task, splits[split] = task, append(splits[split], sentences...)
			examples = append(examples, path+": "+finetune.Example(sentences))
		}
	}
	if err := splits.Complete(spec.Seed, len(spec.Distant) > 0, spec.Limit); err != nil {
		return nil, err
	}
	if len(spec.Distant) > 0 {
		examples = append(examples, "an article: "+finetune.Example(splits[0]))
	}
	plan := &Plan{Recipe: recipe, Splits: splits, Data: data, Examples: examples, Out: spec.Out, seeds: spec.Seeds}
	if spec.Swap {
		err = plan.poolFor(ctx, s, spec)
	}
	return plan, err
}

// join gives a file's sentences their running text, if its language has no spaces. With no lang, that is the one that most of them look like.
func join(ctx context.Context, s *services.Services, lang string, sentences []finetune.Sentence) error {
	catalog, err := s.Catalog(ctx)
	if err != nil {
		return err
	}
	rules := catalog.For(lang)
	if lang == "" {
		rules = guess(catalog, sentences)
	}
	for i := range sentences {
		sentences[i].Text = sentence.Join(rules, sentences[i].Words)
	}
	return nil
}

// guess returns the language that most of the sentences look like.
func guess(catalog language.Catalog, sentences []finetune.Sentence) (rules *language.Rules) {
	votes := map[*language.Rules]int{}
	for _, each := range sentences[:min(len(sentences), 1000)] {
		own := catalog.Of(strings.Join(each.Words, ""))
		if votes[own]++; votes[own] > votes[rules] {
			rules = own
		}
	}
	return rules
}

// Display takes each training's data before it begins, and its result.
type Display interface {
	Splits(*Plan)
	Trained(Trained)
}

// Train trains a token classifier for each seed, and records its data and scores.
func Train(ctx context.Context, s *services.Services, spec config.FinetuneSpec, display Display) error {
	plan, err := Read(ctx, s, spec, false)
	if err != nil {
		return err
	}
	for _, one := range plan.Each() {
		display.Splits(one)
		trained, err := train(ctx, s, one)
		if err != nil {
			return err
		}
		display.Trained(trained)
	}
	return nil
}

func train(ctx context.Context, s *services.Services, plan *Plan) (Trained, error) {
	folder, err := filepath.Abs(plan.Out)
	if err != nil {
		return Trained{}, err
	}
	result, err := finetune.Train(ctx, folder, plan.Recipe, plan.Splits, func() (localmodel.Environment, error) { return s.Environment(ctx) })
	if err != nil {
		return Trained{}, err
	}
	described, err := json.Marshal(result.Recipe)
	if err := errors.Join(err, s.OpenStore(ctx)); err != nil {
		return Trained{}, err
	}
	return Trained{result, plan.Out}, s.Store.Models.SaveFinetune(ctx, clickhouse.Finetune{
		Folder: folder, Base: plan.Recipe.Base, Task: plan.Recipe.Task, Data: plan.Data, Sentences: result.Sentences, Recipe: string(described),
		LearningRate: result.Best.LearningRate, Epoch: result.Best.Epoch, ValidationF1: result.Best.F1, TestF1: result.TestF1,
	})
}

func distantSentences(ctx context.Context, s *services.Services, spec *config.FinetuneSpec) ([]finetune.Sentence, error) {
	info, b, err := loading.Whole(ctx, s)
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
		texts, err = s.Store.Benchmarks.Articles(ctx, info, spec.Lang)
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
	return finetune.Distant(b.Rules.For(spec.Lang), articles), nil
}
