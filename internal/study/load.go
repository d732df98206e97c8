package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
)

// locateBenchmark returns a benchmark's folder, which for CAMeL-2 it downloads the first time.
func (s *Study) locateBenchmark(ctx context.Context, spec BenchmarkSpec) (dir string, options benchmark.Options, err error) {
	options = benchmark.Options{Name: spec.Name, Languages: spec.Languages, Cultures: spec.Cultures}
	if spec.Path != benchmark.Camel2 {
		return spec.Path, options, nil
	}
	if _, err := os.Stat(spec.Path); err == nil {
		return spec.Path, options, nil
	}
	options.Name = cmp.Or(options.Name, benchmark.Camel2)
	dir, err = benchmark.Download(ctx, benchmark.Camel2URL, s.Cache)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w\nYou can also fetch and unzip it yourself, and give its folder in place of %s", err, benchmark.Camel2)
	}
	return dir, options, err
}

// ReadBenchmark reads a benchmark without storing it.
func (s *Study) ReadBenchmark(ctx context.Context, spec BenchmarkSpec) (*benchmark.Benchmark, []string, error) {
	dir, options, err := s.locateBenchmark(ctx, spec)
	if err != nil {
		return nil, nil, err
	}
	return benchmark.Load(dir, options)
}

// Load reads a benchmark and makes it the current one of its name. Nothing is stored unless all of it is sound.
func (s *Study) Load(ctx context.Context, spec BenchmarkSpec) (name string, err error) {
	b, notes, err := s.ReadBenchmark(ctx, spec)
	if err != nil {
		return "", err
	}
	if err := errors.Join(checkName("a benchmark", b.Name), s.openStore(ctx)); err != nil {
		return "", err
	}
	loaded, err := s.store.Benchmarks(ctx)
	if err != nil {
		return "", err
	}
	extras, err := s.store.LatestExtras(ctx, b.Name, b.Version)
	if err != nil {
		return "", err
	}
	outcome := "loaded"
	if i := slices.IndexFunc(loaded, func(l clickhouse.BenchmarkInfo) bool { return l.Name == b.Name }); i >= 0 {
		switch {
		case loaded[i].Version != b.Version:
			outcome = "loaded in place of version " + loaded[i].Version
		case extras != b.Extras:
			outcome = "already loaded, extra columns updated"
		default:
			s.describe(b, "already loaded, nothing changed", notes)
			return b.Name, nil
		}
	}
	if err := s.store.SaveBenchmark(ctx, b); err != nil {
		return "", err
	}
	s.describe(b, outcome, notes)
	return b.Name, nil
}

func (s *Study) describe(b *benchmark.Benchmark, outcome string, notes []string) {
	s.printf("%s: %s entities and %s contexts in %s and %s, %s against %s (version %s; %s)\n",
		b.Name, comma(len(b.Entities)), comma(len(b.Contexts)), b.Languages[0], b.Languages[1], b.Culture, b.Reference, b.Version, outcome)
	entities := map[string]map[string]int{}
	for _, e := range b.Entities {
		if entities[e.Type] == nil {
			entities[e.Type] = map[string]int{}
		}
		entities[e.Type][e.Culture]++
	}
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "type\t%s\t%s\t%s\tqa contexts\tcultural\tcausal\t\n", b.Culture, b.Reference, benchmark.Foreign)
	for _, t := range slices.Sorted(maps.Keys(entities)) {
		contexts := map[string]int{}
		for _, c := range b.Contexts {
			if c.Takes(t) {
				contexts[c.Task]++
			}
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%d\t%d\t\n", t,
			comma(entities[t][b.Culture]), comma(entities[t][b.Reference]), comma(entities[t][benchmark.Foreign]),
			contexts["qa"], contexts["cultural"], contexts["causal"])
	}
	table.Flush()
	for _, note := range notes {
		s.printf("- %s\n", note)
	}
}

func comma[N int | uint64](n N) string { return humanize.Comma(int64(n)) }

// DemoBenchmark is the name of the built-in sample, which is used only if it is named or alone.
const DemoBenchmark = "demo"

// benchmark returns the benchmark that a command is about.
func (s *Study) benchmark(ctx context.Context) (clickhouse.BenchmarkInfo, error) {
	if err := s.openStore(ctx); err != nil {
		return clickhouse.BenchmarkInfo{}, err
	}
	loaded, err := s.store.Benchmarks(ctx)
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

// loadedBenchmark is benchmark, with its entities and contexts.
func (s *Study) loadedBenchmark(ctx context.Context) (clickhouse.BenchmarkInfo, *benchmark.Benchmark, error) {
	info, err := s.benchmark(ctx)
	if err != nil {
		return info, nil, err
	}
	b, err := s.store.Benchmark(ctx, info.Name, info.Version)
	return info, b, err
}
