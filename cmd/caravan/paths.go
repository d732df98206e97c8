package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"caravan/internal/benchmark"
	"caravan/internal/config"
	"caravan/internal/model/finetune"
	"caravan/internal/task"
)

// settingPaths lists the paths that a variable or a flag can also give. They are relative to the file only if it gave them.
func settingPaths(s *config.Settings) []*string {
	paths := []*string{&s.Data, &s.Cache, &s.ClickHouse.Engine, &s.Report.Out, &s.Report.Export}
	for _, a := range []*config.Access{&s.Kafka.Access, &s.ClickHouse.Access} {
		paths = append(paths, &a.PasswordFile, &a.CAFile, &a.CertFile, &a.KeyFile)
	}
	return paths
}

// anchor makes the study's paths relative to its file, so that it means the same from any folder.
func anchor(s *config.Settings, dir string) {
	if path := beside(dir, s.Benchmark.Path); benchmark.ReleaseNamed(s.Benchmark.Path) == nil || exists(path) {
		s.Benchmark.Path = path
	}
	for i, given := range s.Languages {
		if task.IsPath(given) {
			s.Languages[i] = beside(dir, given)
		}
	}
	for i := range s.Lexicons {
		s.Lexicons[i].Path = beside(dir, s.Lexicons[i].Path)
	}
	for _, corpus := range s.Corpora {
		for i, source := range corpus.Sources {
			path := strings.TrimPrefix(source, "list:")
			if path != "-" && !remoteSource.MatchString(path) {
				corpus.Sources[i] = strings.TrimSuffix(source, path) + beside(dir, path)
			}
		}
	}
	// A model's name is a path only if it is a folder, or will be one.
	trained := map[string]bool{}
	folder := func(name string) (string, bool) {
		path := beside(dir, name)
		return path, trained[path] || exists(filepath.Join(path, "config.json")) || len(finetune.SeedFolders(path)) > 0
	}
	for i := range s.Finetunes {
		f := &s.Finetunes[i]
		if path, isFolder := folder(f.Base); isFolder {
			f.Base = path
		}
		f.Out, f.Articles = beside(dir, f.Out), beside(dir, f.Articles)
		trained[f.Out] = true
		for _, files := range []config.List{f.Train, f.Validation, f.Test} {
			for i := range files {
				files[i] = beside(dir, files[i])
			}
		}
	}
	for i := range s.Models {
		m := &s.Models[i]
		m.KeyFile = beside(dir, m.KeyFile)
		for _, p := range append([]config.ProbeSpec{m.ProbeSpec}, m.Probes...) {
			for _, files := range []config.List{p.Tasks, p.Treatments} {
				for i, given := range files {
					if task.IsPath(given) {
						files[i] = beside(dir, given)
					}
				}
			}
		}
		if path, isFolder := folder(cmp.Or(m.ServedAs, m.Name)); isFolder && len(m.URL) == 0 {
			m.ServedAs = path
		}
	}
}

var remoteSource = regexp.MustCompile(`^(https?|hf|s3|kafka|mc4|fineweb2):`)

func beside(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
