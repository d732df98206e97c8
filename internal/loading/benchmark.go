// Package loading stores benchmarks and word lists, and finds the benchmark that a command is about.
package loading

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/config"
	"caravan/internal/services"
)

// locateBenchmark returns a benchmark's folder, which for a release it downloads the first time.
func locateBenchmark(ctx context.Context, s *services.Services, spec config.BenchmarkSpec) (dir string, options benchmark.Options, err error) {
	options = benchmark.Options{Name: spec.Name, Languages: spec.Languages, Cultures: spec.Cultures, Reference: spec.Reference, Factors: spec.Factors, SkipBadRows: spec.SkipBadRows}
	release := benchmark.ReleaseNamed(spec.Path)
	if _, err := os.Stat(spec.Path); err == nil || release == nil {
		return spec.Path, options, nil
	}
	options.Name = cmp.Or(options.Name, spec.Path)
	dir, err = release.Download(ctx, release.URL(), s.Cache)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w\nYou can also fetch it yourself, and give its folder in place of %s", err, spec.Path)
	}
	return dir, options, err
}

// Read reads a folder's benchmarks without storing them.
func Read(ctx context.Context, s *services.Services, spec config.BenchmarkSpec) ([]benchmark.Checked, error) {
	dir, options, err := locateBenchmark(ctx, s, spec)
	if err != nil {
		return nil, err
	}
	all, err := benchmark.LoadAll(dir, options)
	if _, isRow := errors.AsType[benchmark.BadRow](err); isRow {
		err = fmt.Errorf("%w\n`caravan lint` lists every such row, and --skip-bad-rows leaves them out", err)
	}
	if err != nil || len(spec.Only) == 0 {
		return all, err
	}
	var kept []benchmark.Checked
	var names []string
	for _, b := range all {
		if names = append(names, b.Name); slices.Contains(spec.Only, b.Name) {
			kept = append(kept, b)
		}
	}
	if len(kept) < len(spec.Only) {
		return nil, fmt.Errorf("only takes some of %s, not %q", strings.Join(names, ", "), spec.Only)
	}
	return kept, nil
}

// ReadOne is Read for a command that takes one benchmark.
func ReadOne(ctx context.Context, s *services.Services, spec config.BenchmarkSpec) (*benchmark.Benchmark, error) {
	dir, options, err := locateBenchmark(ctx, s, spec)
	if err != nil {
		return nil, err
	}
	b, _, err := benchmark.Load(dir, options)
	return b, err
}

// Lint returns a benchmark folder's flaws.
func Lint(ctx context.Context, s *services.Services, spec config.BenchmarkSpec) ([]benchmark.Flaw, error) {
	dir, options, err := locateBenchmark(ctx, s, spec)
	if err != nil {
		return nil, err
	}
	return benchmark.Lint(dir, options)
}

// Loaded is a benchmark that is now the current one of its name.
type Loaded struct {
	benchmark.Checked
	Before  string // The version that was current, if any.
	Changed bool   // The version is another, or the extra columns or the factors are.
}

// Load reads a folder's benchmarks, and makes each the current one of its name. Nothing is stored unless all of it is sound.
func Load(ctx context.Context, s *services.Services, spec config.BenchmarkSpec) (loaded []Loaded, err error) {
	all, err := Read(ctx, s, spec)
	if err != nil {
		return nil, err
	}
	for _, b := range all {
		if err := config.CheckName("a benchmark", b.Name); err != nil {
			return nil, err
		}
	}
	if err := s.OpenStore(ctx); err != nil {
		return nil, err
	}
	for _, b := range all {
		l, err := save(ctx, s, b)
		if err != nil {
			return nil, err
		}
		loaded = append(loaded, l)
	}
	return loaded, nil
}

func save(ctx context.Context, s *services.Services, b benchmark.Checked) (l Loaded, err error) {
	l.Checked = b
	if l.Rules, err = s.Store.Languages.Catalog(ctx); err != nil {
		return l, err
	}
	for _, doubt := range l.LanguageDoubts() {
		slog.Warn(doubt)
	}
	stored, err := s.Store.Benchmarks.List(ctx)
	if err != nil {
		return l, err
	}
	var factors []string
	if i := slices.IndexFunc(stored, func(b clickhouse.BenchmarkInfo) bool { return b.Name == l.Name }); i >= 0 {
		l.Before, factors = stored[i].Version, stored[i].Factors
	}
	extras, err := s.Store.Benchmarks.LatestExtras(ctx, l.Name, l.Version)
	if err != nil {
		return l, err
	}
	if l.Changed = l.Before != l.Version || extras != l.Extras || !slices.Equal(factors, l.Factors); !l.Changed {
		return l, nil
	}
	return l, s.Store.Benchmarks.Save(ctx, l.Benchmark)
}

// DemoBenchmark is the name of the built-in sample, which is used only if it is named or alone.
const DemoBenchmark = "demo"

// Chosen returns the benchmark that a command is about.
func Chosen(ctx context.Context, s *services.Services) (clickhouse.BenchmarkInfo, error) {
	if err := s.OpenStore(ctx); err != nil {
		return clickhouse.BenchmarkInfo{}, err
	}
	loaded, err := s.Store.Benchmarks.List(ctx)
	if err != nil {
		return clickhouse.BenchmarkInfo{}, err
	}
	var names []string
	var candidates []clickhouse.BenchmarkInfo
	for _, b := range loaded {
		names = append(names, b.Name)
		if b.Name == s.Benchmark.Name || (s.Benchmark.Name == "" && (b.Name != DemoBenchmark || len(loaded) == 1)) {
			candidates = append(candidates, b)
		}
	}
	switch {
	case len(candidates) == 1:
		return candidates[0], nil
	case len(loaded) == 0:
		err = errors.New("no benchmark is loaded: run `caravan load DIR` first, with the same --data")
	case len(candidates) == 0:
		err = fmt.Errorf("no benchmark is named %q; loaded: %s", s.Benchmark.Name, strings.Join(names, ", "))
	default:
		err = fmt.Errorf("several benchmarks are loaded; choose one with --benchmark: %s", strings.Join(names, ", "))
	}
	return clickhouse.BenchmarkInfo{}, err
}

// Whole is Chosen, with its entities and contexts.
func Whole(ctx context.Context, s *services.Services) (clickhouse.BenchmarkInfo, *benchmark.Benchmark, error) {
	info, err := Chosen(ctx, s)
	if err != nil {
		return info, nil, err
	}
	b, err := s.Store.Benchmarks.Get(ctx, info.Name, info.Version)
	return info, b, err
}
