// Command bench measures caravan against its peers in one run, and fails if any
// of them counts wrong. `make bench` builds what it needs and runs it.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"caravan/internal/services/embedded"
)

var (
	dataDir  = flag.String("shared", "../shared/data", "the folder with camel2/, camellia/, bear/, corpus/, news/ and expected/")
	toolsDir = flag.String("tools", ".tools", "where make put caravan and the peers")
	workDir  = flag.String("work", ".tools/bench", "where to keep the generated inputs")
	parts    = flag.String("parts", "start,matcher,count,footprint,searches,pairs,probes,first,masked,harness,facts,views,groups,bundle", "what to measure")
	rounds   = flag.Int("rounds", 7, "passes of each matcher; whole counts get about half as many")
	pairsGB  = flag.Float64("pairs", 1, "gigabytes of text in the counts of pairs")
	largeGB  = flag.Float64("large", 10, "gigabytes of text in the footprint's larger count")
)

func main() {
	embedded.Main()
	flag.Parse()
	log.SetFlags(0)
	check(os.MkdirAll(*workDir, 0o755))
	fmt.Printf("%s, %d cores, %s\n", processor(), runtime.NumCPU(), runtime.Version())
	languages := loadLanguages()
	for part := range strings.SplitSeq(*parts, ",") {
		measure, ok := map[string]func([]*workload){
			"start": benchStart, "first": benchFirstAnswer,
			"matcher": benchMatchers, "count": benchCount, "footprint": benchFootprint, "searches": benchSearches, "pairs": benchPairs,
			"probes": benchProbes, "masked": benchMasked, "harness": benchHarness, "facts": benchFacts,
			"views": benchViews, "groups": benchGroups, "bundle": benchBundle,
		}[part]
		if !ok {
			log.Fatalf("there is no part %q", part)
		}
		measure(languages)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(info)) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == "model name" {
			return strings.TrimSpace(value)
		}
	}
	return runtime.GOARCH
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// table prints a title and a tab-separated header. Rows are written to it, and then it is flushed.
func table(title, header string) *tabwriter.Writer {
	fmt.Printf("\n%s\n", title)
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, header)
	return w
}
