// Package demo runs a whole study on a small built-in sample.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"caravan/internal/config"
	"caravan/internal/counting"
	"caravan/internal/loading"
	"caravan/internal/model"
	"caravan/internal/model/localmodel"
	"caravan/internal/probing"
	"caravan/internal/services"
	"caravan/internal/study"
	"caravan/internal/task"
)

//go:embed sample
var sample embed.FS

// Models is tried in order. The first is one of the paper's; the other is for mirrors that lack it.
var Models = []string{"Qwen/Qwen2.5-0.5B-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct"}

// Run declares a study of the sample in s, runs it up to the report, and returns the name of the model that it asked.
// If the model has no name, Models are tried.
func Run(ctx context.Context, s *services.Services, model config.ModelSpec, display study.Display) (string, error) {
	if model.Name == "" && len(model.URL) > 0 {
		return "", errors.New("--url needs --model, the name of the model that it serves")
	}
	dir := filepath.Join(s.Data, "demo-sample")
	if err := unpack(dir); err != nil {
		return "", fmt.Errorf("cannot use the data folder: %w", err)
	}
	s.Benchmark = config.BenchmarkSpec{Path: dir, Name: loading.DemoBenchmark}
	s.Lexicons, s.Corpora, s.Samples, s.Finetunes, s.Models, s.Report = nil, nil, nil, nil, nil, config.Defaults().Report
	for _, lang := range []string{"ar", "en"} {
		s.Corpora = append(s.Corpora, config.CorpusSpec{Name: "demo-" + lang, Lang: lang, Sources: []string{filepath.Join(dir, lang+".txt")}})
	}
	if err := study.Run(ctx, s, display); err != nil {
		return "", err
	}
	for _, corpus := range s.Corpora {
		all := config.FindSpec{CorpusSpec: config.CorpusSpec{Name: corpus.Name}, All: true, Passages: 20, URLField: "url"}
		if _, err := counting.Find(ctx, s, all, func(counting.Found) {}); err != nil {
			return "", err
		}
	}
	name, err := ask(ctx, s, model, display.Probed)
	if err != nil {
		return "", err
	}
	s.Report.Out = filepath.Join(s.Data, "demo-report.html")
	return name, nil
}

// unpack leaves files that are already right alone, so that a second demo finds its shards unchanged.
func unpack(dir string) error {
	files, err := fs.ReadDir(sample, "sample")
	if err := errors.Join(err, os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	for _, file := range files {
		content, err := sample.ReadFile("sample/" + file.Name())
		path := filepath.Join(dir, file.Name())
		if there, _ := os.ReadFile(path); err == nil && string(there) != string(content) {
			err = os.WriteFile(path, content, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func ask(ctx context.Context, s *services.Services, model config.ModelSpec, finished func(probing.Summary)) (name string, err error) {
	names := Models
	if model.Name != "" {
		names = []string{model.Name}
	}
	for i := range names {
		model.Name, model.Sample, model.Contexts = names[i], "all", 1
		if err = askTasks(ctx, s, model, finished); !errors.Is(err, localmodel.ErrUnavailable) || i == len(names)-1 {
			break
		}
		slog.Warn(fmt.Sprintf("%s cannot be downloaded from here, so the demo asks %s, which knows little Arabic", names[i], names[i+1]))
	}
	return model.Name, err
}

// askTasks makes do with QA on a server that can do no more.
func askTasks(ctx context.Context, s *services.Services, spec config.ModelSpec, finished func(probing.Summary)) error {
	options := probing.Options{Workers: 1, RetryFailed: true}
	spec.Tasks = config.List{task.QA, task.Infill, task.Tokens}
	err := probing.Probe(ctx, s, spec, options, finished)
	if _, unable := errors.AsType[*model.Unable](err); unable && len(spec.URL) > 0 {
		slog.Warn("the demo asks this server only for QA", "cause", err)
		spec.Tasks = config.List{task.QA}
		return probing.Probe(ctx, s, spec, options, finished)
	}
	return err
}
