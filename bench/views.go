package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	viewParameter   = regexp.MustCompile(`\{(\w+):\w+\}`)
	parameterValues = map[string]string{
		"score": "'exact'", "rule": "'word'", "normalization": "'none'", "overlap_normalization": "'fold'", "polysemy": "'default'",
		"top": "100", "column": "'country'", "baseline": "'causal-0'", "aggregate": "'mean_logprob'",
	}
	reportArguments = []string{"report", "--out", filepath.Join(os.TempDir(), "caravan-bench-report.html")}
)

// everyColumn returns a command that makes ClickHouse compute all of a view, where count() alone would skip its columns.
func everyColumn(view string) []string {
	return []string{"sql", "SELECT countIf(NOT ignore(*)) FROM " + view}
}

// medianSeconds times some work three times.
func medianSeconds(work func()) float64 {
	var times []float64
	for range 3 {
		started := time.Now()
		work()
		times = append(times, time.Since(started).Seconds())
	}
	return median(times)
}

func benchViews([]*workload) {
	for _, shrink := range []int{100, 10, 1} {
		released := newReleasedStore(shrink)
		f := released.copy()
		service := holdClickHouse(string(f))
		f.timeFirstRefresh(released.about)
		f.timeAgainst(released)
		if shrink == 1 {
			f.timeEveryView(released.about)
			f.timePages("on " + released.about)
			store := openStore(service)
			f.timeRefreshes(released.about, func() { check(store.Refresh(context.Background())) })
			store.Close()
		}
		service.Close()
	}
}

// timeFirstRefresh needs a ClickHouse that has done nothing yet, since a process has only one peak of memory.
func (f folder) timeFirstRefresh(about string) {
	w := table("Building every derived table, on "+about, "seconds\tpeak memory MB\tcommand\tClickHouse")
	started := time.Now()
	command := runWatched(f.command("sql", "SELECT count() FROM builds"), func() {})
	seconds, engine := time.Since(started).Seconds(), peakMemory(f.pid("clickhouse"))
	if lacking := f.run("sql", "SELECT kind, name, error FROM freshness WHERE changed OR error != ''"); lacking != "" {
		log.Fatalf("not everything was built:\n%s", lacking)
	}
	fmt.Fprintf(w, "%.1f\t%.0f\t%.0f\t%.0f\n", seconds, (command+engine)/1e6, command/1e6, engine/1e6)
	check(w.Flush())
}

func (f folder) timeAgainst(released releasedStore) {
	defer holdClickHouse(released.dir).Close()
	w := table("Whole commands against the last release, on "+released.about+"; medians of 3", "command\tseconds\tthe last release\ttimes as fast")
	for _, c := range []struct {
		name string
		args []string
	}{
		{"gaps", everyColumn("gaps(score = 'exact')")},
		{"cbs", everyColumn("cbs")},
		{"by_frequency", everyColumn("by_frequency(score = 'exact', rule = 'word', normalization = 'none')")},
		{"findings", everyColumn("findings")},
		{"caravan report", reportArguments},
	} {
		now, before := medianSeconds(func() { f.run(c.args...) }), medianSeconds(func() { released.run(c.args...) })
		fmt.Fprintf(w, "%s\t%.2f\t%.2f\t%.1f\n", c.name, now, before, before/now)
	}
	check(w.Flush())
}

func (f folder) timeEveryView(about string) {
	type timing struct {
		name, rows string
		seconds    float64
	}
	var timings []timing
	for line := range strings.Lines(f.run("sql", "SELECT name, create_table_query FROM system.tables WHERE database = currentDatabase() AND engine = 'View'")) {
		name, definition, _ := strings.Cut(line, "\t")
		t := timing{name: name}
		t.seconds = medianSeconds(func() { t.rows = strings.TrimSpace(f.run(everyColumn(withParameters(name, definition))...)) })
		timings = append(timings, t)
	}
	slices.SortFunc(timings, func(a, b timing) int { return cmp.Compare(b.seconds, a.seconds) })
	w := table("Every column of every view, on "+about+"; medians of 3", "view\trows\tseconds")
	for _, t := range timings {
		fmt.Fprintf(w, "%s\t%s\t%.2f\n", t.name, t.rows, t.seconds)
	}
	check(w.Flush())
}

// withParameters returns a view's name, with a value for each parameter that its definition has.
func withParameters(name, definition string) string {
	var parameters []string
	for _, match := range viewParameter.FindAllStringSubmatch(definition, -1) {
		value := parameterValues[match[1]]
		if match[1] == "normalization" && strings.Contains(name, "overlap") {
			value = "'fold'" // As the other languages were counted.
		}
		parameters = append(parameters, match[1]+" = "+value)
	}
	if slices.Sort(parameters); len(parameters) == 0 {
		return name
	}
	return name + "(" + strings.Join(slices.Compact(parameters), ", ") + ")"
}

// timeRefreshes times a probe's refresh from its last call to its exit, which includes storing the last answers and printing the summary.
func (f folder) timeRefreshes(about string, refresh func()) {
	w := table("Refreshing, on "+about, "after\tprompts\tseconds")
	fmt.Fprintf(w, "no change\t\t%.3f\n", medianSeconds(refresh))
	for _, c := range []struct{ name, model string }{{"a new model's probe", "newcomer"}, {"another probe of a model that is there", "causal-1"}} {
		s := newServer(1000, time.Millisecond, false)
		f.run("probe", "--model", c.model, "--url", s.URL, "--type", "locations", "--sample", "50", "--contexts", "5")
		seconds := time.Since(s.last).Seconds()
		s.Close()
		prompts := f.run("sql", "--param", "model="+c.model, "SELECT min(prompts) FROM probes WHERE model = {model:String} AND task = 'qa'")
		fmt.Fprintf(w, "%s\t%s\t%.2f\n", c.name, strings.TrimSpace(prompts), seconds)
	}
	check(w.Flush())
}
