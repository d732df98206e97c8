package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// folder is a fresh data folder with CAMeL-2 loaded.
type folder string

func newFolder() folder {
	f := folder(filepath.Join(*workDir, "data"))
	check(os.RemoveAll(string(f)))
	f.run("load", filepath.Join(*dataDir, "camel2"))
	return f
}

func (f folder) command(args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(*toolsDir, "caravan"), append([]string{"--data", string(f)}, args...)...)
}

func (f folder) run(args ...string) string { return output(f.command(args...)) }

func output(cmd *exec.Cmd) string {
	var complaints strings.Builder
	cmd.Stderr = &complaints
	printed, err := cmd.Output()
	if err != nil {
		log.Fatalf("%v: %v\n%s", cmd.Args[:min(len(cmd.Args), 8)], err, &complaints)
	}
	return string(printed)
}

func (f folder) count(l *workload, in input, normalization string) *exec.Cmd {
	return f.command(slices.Concat([]string{"count", "--corpus", "bench", "--lang", l.code, fmt.Sprint("--fold=", normalization == "fold")}, in.shards)...)
}

// verify checks the totals of the one corpus in the folder.
func (f folder) verify(l *workload, in input, normalization string) {
	var got totals
	must(fmt.Sscan(f.run("sql", "SELECT sum(n_substring), sum(n_word), sum(n_clitic), countIf(n_substring > 0) FROM spelling_counts"),
		&got.substring, &got.word, &got.clitic, &got.found))
	if want := l.expected[normalization].times(in.copies); got != want {
		log.Fatalf("caravan count gives %+v in %s, not %+v", got, l.code, want)
	}
}

// usage is the time of a whole command, from its start to its exit.
type usage struct{ wall, cpu []float64 }

// measure takes the processor time of the whole machine, since the embedded services are processes of their own.
func (u *usage) measure(cmd *exec.Cmd) string {
	busy, started := busySeconds(), time.Now()
	printed := output(cmd)
	u.wall, u.cpu = append(u.wall, time.Since(started).Seconds()), append(u.cpu, busySeconds()-busy)
	return printed
}

func busySeconds() float64 {
	var user, nice, system, idle, waiting, hard, soft float64
	must(fmt.Sscanf(string(must(os.ReadFile("/proc/stat"))), "cpu %f %f %f %f %f %f %f", &user, &nice, &system, &idle, &waiting, &hard, &soft))
	return (user + nice + system + hard + soft) / 100
}

func benchCount(languages []*workload) {
	f := newFolder()
	for _, l := range languages {
		in := l.shards(1)
		runs := map[string]*usage{"none": {}, "fold": {}, "script": {}}
		for range (*rounds + 1) / 2 {
			for _, normalization := range []string{"none", "fold"} {
				runs[normalization].measure(f.count(l, in, normalization))
				f.verify(l, in, normalization)
				f.run("corpus", "drop", "bench")
			}
			var got totals
			must(fmt.Sscan(runs["script"].measure(exec.Command(filepath.Join(*toolsDir, python),
				slices.Concat([]string{script, "count", l.dictionaryFile}, in.shards)...)), &got.substring, &got.found))
			if want := l.expected["none"].times(in.copies); got.substring != want.substring || got.found != want.found {
				log.Fatalf("the script counts %+v in %s, not %+v", got, l.code, want)
			}
		}
		w := table(fmt.Sprintf("Whole count, %s: %.2f GB of text in %d gzip shards, all cores, median of %d", l.code, in.bytes/1e9, len(in.shards), (*rounds+1)/2),
			"command\tseconds\tMB/s\tto script\tcore-hours a TB")
		for _, row := range [][2]string{{"none", "caravan count"}, {"fold", "caravan count --fold"}, {"script", "gzip + json + pyahocorasick"}} {
			seconds := median(runs[row[0]].wall)
			fmt.Fprintf(w, "%s\t%.1f\t%.0f\t%.2f\t%.1f\n", row[1], seconds, in.bytes/1e6/seconds,
				median(runs["script"].wall)/seconds, median(runs[row[0]].cpu)/3600/(in.bytes/1e12))
		}
		check(w.Flush())
		fmt.Printf("--fold against unfolded: %.2f\n", median(runs["none"].wall)/median(runs["fold"].wall))
	}
}
