// Package demo runs a whole study on a small built-in sample.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"caravan/internal/localmodel"
	"caravan/internal/study"
)

//go:embed sample
var sample embed.FS

// Models is tried in order. The first is one of the paper's; the other is for mirrors that lack it.
var Models = []string{"Qwen/Qwen2.5-0.5B-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct"}

// Run loads and counts the sample, asks a model about it, and prints the paper's
// Table 3 and Figure 3. A model with no name stands for Models.
func Run(ctx context.Context, s *study.Study, model study.ModelSpec, out io.Writer) error {
	if model.Name == "" && len(model.URL) > 0 {
		return errors.New("--url needs --model, the name of the model that it serves")
	}
	dir := filepath.Join(s.Data, "demo-sample")
	if err := unpack(dir); err != nil {
		return fmt.Errorf("cannot use the data folder: %w", err)
	}
	s.Benchmark = study.BenchmarkSpec{Path: dir, Name: study.DemoBenchmark}
	if _, err := s.Load(ctx, s.Benchmark); err != nil {
		return err
	}
	for _, lang := range []string{"ar", "en"} {
		if err := s.CountCorpus(ctx, study.CorpusSpec{Name: "demo-" + lang, Lang: lang, Sources: []string{filepath.Join(dir, lang+".txt")}}); err != nil {
			return err
		}
	}
	name, set, err := ask(ctx, s, model)
	if err != nil {
		return err
	}
	fmt.Fprintln(out)
	which := fmt.Sprintf("model = '%s' AND prompt_set = '%s'", strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(name), set)
	for _, table := range tables {
		if _, err := s.PrintTable(ctx, fmt.Sprintf(table.title, name), fmt.Sprintf(table.query, which)); err != nil {
			return err
		}
	}
	data := ""
	if s.Data != study.Defaults().Data {
		data = " --data '" + strings.ReplaceAll(s.Data, "'", `'\''`) + "'"
	}
	_, err = fmt.Fprintf(out, closing, data, name)
	return err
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

func ask(ctx context.Context, s *study.Study, model study.ModelSpec) (name, set string, err error) {
	names := Models
	if model.Name != "" {
		names = []string{model.Name}
	}
	for i, name := range names {
		model.Name, model.Sample, model.Contexts = name, "all", 1
		var sets []string
		if sets, err = s.Probe(ctx, model, study.ProbeOptions{Workers: 1, RetryFailed: true}); err == nil {
			return name, sets[0], nil
		}
		if !errors.Is(err, localmodel.ErrUnavailable) || i == len(names)-1 {
			break
		}
		slog.Warn(fmt.Sprintf("%s cannot be downloaded from here, so the demo asks %s, which knows little Arabic", name, names[i+1]))
	}
	return "", "", err
}

var tables = []struct{ title, query string }{
	{"The culture gap of %s (the paper's Table 3): QA accuracy in percent, and Western less Arab", `
		SELECT lang, type, score, n AS arab_n, toInt32(round(accuracy)) AS arab,
			reference_n AS western_n, toInt32(round(reference_accuracy)) AS western, toInt32(round(gap)) AS gap
		FROM qa_gap WHERE %s ORDER BY lang, type, indexOf(['exact', 'lenient', 'contains'], score)`},
	{"Accuracy of %s by how often an entity occurs in the sample text (the paper's Figure 3), in percent", `
		SELECT lang, culture, frequency AS occurrences, sumIf(n, score = 'exact') AS prompts,
			toInt32(round(100 * sumIf(correct, score = 'exact') / prompts)) AS exact,
			toInt32(round(100 * sumIf(correct, score = 'lenient') / prompts)) AS lenient,
			toInt32(round(100 * sumIf(correct, score = 'contains') / prompts)) AS contains
		FROM qa_by_frequency WHERE %s AND corpus = concat('demo-', lang) AND normalization = 'none' AND rule = 'word'
		GROUP BY lang, culture, bin, frequency ORDER BY lang, culture, bin`},
}

const closing = `exact: the reply is the entity. lenient: also without an article or inner punctuation. contains: the entity is in the reply.

This is an illustration, not a finding: the sample is model-written, and far too small to measure anything.

Read the replies:
  caravan sql%[1]s "SELECT lang, text, reply, exact FROM qa_results LIMIT 20"

Run a real study, on the CAMeL-2 benchmark and part of mC4:
  caravan load%[1]s camel2
  caravan count%[1]s --corpus mc4-ar --lang ar --shards 0-9 mc4:ar
  caravan count%[1]s --corpus mc4-en --lang en --shards 0-9 mc4:en
  caravan probe%[1]s --model %[2]s --task qa --sample 10
  caravan sql%[1]s "SELECT type, lang, n, accuracy, reference_accuracy, gap FROM qa_gap WHERE benchmark = 'camel2' AND score = 'exact'"
`
