package study

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"caravan/internal/benchmark"
	"caravan/internal/config"
	"caravan/internal/language"
)

// split returns the study once for each of its benchmarks. An entry is for those that it names, or else for all.
// A corpus or a sample that names none is for those that have its language, if any do.
func split(study config.Settings, all []*benchmark.Benchmark) (parts []config.Settings, err error) {
	var names []string
	for _, b := range all {
		names = append(names, b.Name)
	}
	for _, b := range all {
		skips := func(named config.List, lang string) bool {
			for _, name := range named {
				if !slices.Contains(names, name) && !isSibling(name, b.Name) {
					err = fmt.Errorf("benchmarks takes some of %s, not %q", strings.Join(names, ", "), name)
				}
			}
			if len(named) > 0 {
				return !slices.Contains(named, b.Name)
			}
			has := func(b *benchmark.Benchmark) bool { return slices.Contains(b.Languages, language.Base(lang)) }
			return !has(b) && slices.ContainsFunc(all, has)
		}
		part := study
		part.Benchmark.Name = b.Name
		part.Corpora = without(study.Corpora, func(c config.CorpusSpec) bool { return skips(c.Benchmarks, c.Lang) })
		part.Samples = without(study.Samples, func(s config.SampleSpec) bool {
			isOf := func(c config.CorpusSpec) bool { return c.Name == s.Corpus }
			return skips(s.Benchmarks, s.Lang) || (slices.ContainsFunc(study.Corpora, isOf) && !slices.ContainsFunc(part.Corpora, isOf))
		})
		part.Finetunes = without(study.Finetunes, func(f config.FinetuneSpec) bool { return skips(f.Benchmarks, f.Lang) })
		part.Models = nil
		for _, m := range study.Models {
			probes := without(m.Probes, func(p config.ProbeSpec) bool { return skips(p.Benchmarks, "") })
			if !skips(m.Benchmarks, "") && (len(probes) > 0 || len(m.Probes) == 0) {
				m.Probes, m.Benchmarks = probes, nil
				part.Models = append(part.Models, m)
			}
		}
		if len(all) > 1 {
			part.Report.Out, part.Report.Export = suffixed(study.Report.Out, b.Name), suffixed(study.Report.Export, b.Name)
		}
		parts = append(parts, part)
	}
	return parts, err
}

// isSibling reports whether two benchmarks are of one release, so that a run of one passes over what is for the other.
func isSibling(a, b string) bool {
	return benchmark.ReleaseNamed(a) != nil && benchmark.ReleaseNamed(a) == benchmark.ReleaseNamed(b)
}

func without[T any](list []T, goes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), goes)
}

// suffixed gives report-korean.html for report.html.
func suffixed(path, name string) string {
	if path == "" {
		return ""
	}
	return strings.TrimSuffix(path, filepath.Ext(path)) + "-" + name + filepath.Ext(path)
}
