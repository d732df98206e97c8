package main

import (
	"cmp"
	_ "embed" // For the made-up answers.
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

//go:embed answers.sql
var answersSQL string

const (
	sealedShards = 11264 // As many as English mC4 has.
	predictions  = 5_000_000
)

var (
	viewParameter   = regexp.MustCompile(`\{(\w+):\w+\}`)
	parameterValues = map[string]string{
		"score": "'exact'", "rule": "'word'", "normalization": "'none'", "overlap_normalization": "'fold'", "polysemy": "'default'",
		"top": "100", "baseline": "'causal-0'", "task": "'qa'", "folded": "1", "any_language": "0",
		"against": "'model'", "aggregate": "'mean_logprob'", "vary": "0", "of_base": "0",
	}
)

// largeStore fills a folder, and keeps its ClickHouse up so that the times leave out its start.
func largeStore() (f folder, about string, release func()) {
	f = newFolder()
	up := f.command("up")
	check(up.Start())
	f.fillCorpora()
	for statement := range strings.SplitSeq(answersSQL, ";\n\n") {
		f.run("sql", statement)
	}
	f.run(reportArguments()...) // It seals the sets, as their probes would have.
	var shards, answers int
	must(fmt.Sscan(f.run("sql", "SELECT (SELECT max(shards_done) FROM corpora), (SELECT count() FROM answers FINAL)"), &shards, &answers))
	if shards != sealedShards || answers < predictions {
		log.Fatalf("the store has %d shards and %d answers", shards, answers)
	}
	return f, fmt.Sprintf("with %d shards and %d answers", shards, answers), func() { stop(up) }
}

func reportArguments() []string {
	return []string{"report", "--out", filepath.Join(*workDir, "report.html")}
}

func benchViews([]*workload) {
	f, about, release := largeStore()
	defer release()
	type timing struct {
		name, rows string
		seconds    float64
	}
	timed := func(args ...string) (out string, seconds float64) {
		var times []float64
		for range 3 {
			started := time.Now()
			out, times = f.run(args...), append(times, 0)
			times[len(times)-1] = time.Since(started).Seconds()
		}
		return strings.TrimSpace(out), median(times)
	}
	var timings []timing
	for line := range strings.Lines(f.run("sql", "SELECT name, create_table_query FROM system.tables WHERE database = currentDatabase() AND engine = 'View'")) {
		name, definition, _ := strings.Cut(line, "\t")
		var parameters []string
		for _, match := range viewParameter.FindAllStringSubmatch(definition, -1) {
			value := parameterValues[match[1]]
			if match[1] == "normalization" && strings.Contains(name, "overlap") {
				value = "'fold'" // As the other languages were counted.
			}
			parameters = append(parameters, match[1]+" = "+value)
		}
		from := name
		if slices.Sort(parameters); len(parameters) > 0 {
			from += "(" + strings.Join(slices.Compact(parameters), ", ") + ")"
		}
		// ignore makes ClickHouse compute every column, where count() alone would skip them.
		rows, seconds := timed("sql", "SELECT countIf(NOT ignore(*)) FROM "+from)
		timings = append(timings, timing{name, rows, seconds})
	}
	slices.SortFunc(timings, func(a, b timing) int { return cmp.Compare(b.seconds, a.seconds) })
	w := table("Every column of every view, "+about+"; medians of 3", "view\trows\tseconds")
	for _, t := range timings {
		fmt.Fprintf(w, "%s\t%s\t%.2f\n", t.name, t.rows, t.seconds)
	}
	_, seconds := timed(reportArguments()...)
	fmt.Fprintf(w, "caravan report\t\t%.1f\n", seconds)
	check(w.Flush())
}

// fillCorpora counts the real text of every language, and English in as many small shards as mC4 has.
func (f folder) fillCorpora() {
	f.run("lexicon", "load", filepath.Join(*dataDir, "lexicon", "ar-lexicon.tsv"))
	files := func(lang string) string { return filepath.Join(*dataDir, "corpus", "c4-"+lang+".*") }
	f.run("count", "--corpus", "ar", "--lang", "ar", files("ar"))
	f.run("find", "--corpus", "ar", "--all")
	for _, lang := range []string{"fa", "ur", "ps", "ku", "tg"} {
		f.run("count", "--corpus", lang, "--lang", lang, "--fold", files(lang))
	}
	var documents []string
	for _, path := range must(filepath.Glob(files("en"))) {
		documents = slices.AppendSeq(documents, strings.Lines(string(gunzip(path))))
	}
	dir := filepath.Join(string(f), "shards")
	check(os.MkdirAll(dir, 0o755))
	for i := range sealedShards {
		text := fmt.Sprintf("{\"text\": \"%d\"}\n%s", i, documents[i%len(documents)])
		check(os.WriteFile(filepath.Join(dir, fmt.Sprintf("c4-en-%05d-of-%d.json", i, sealedShards)), []byte(text), 0o644))
	}
	f.run("count", "--corpus", "en", "--lang", "en", dir)
}
