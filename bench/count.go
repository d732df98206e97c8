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

// folder is a fresh data folder with a benchmark loaded.
type folder string

func folderWith(benchmark string) folder {
	f := folder(filepath.Join(*workDir, "data"))
	check(os.RemoveAll(string(f)))
	f.run("load", benchmark)
	return f
}

func newFolder() folder { return folderWith(filepath.Join(*dataDir, "camel2")) }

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

func (f folder) count(l *workload, in input, flags ...string) *exec.Cmd {
	return f.command(slices.Concat([]string{"count", "--corpus", "bench", "--lang", l.code}, flags, in.shards)...)
}

// verify checks the totals of the one corpus in the folder.
func (f folder) verify(l *workload, in input) {
	const query = "SELECT normalization, sum(n_substring), sum(n_word), sum(n_clitic), countIf(n_substring > 0) FROM spelling_counts GROUP BY ALL"
	for line := range strings.SplitSeq(strings.TrimSpace(f.run("sql", query)), "\n") {
		var got totals
		var normalization string
		must(fmt.Sscan(line, &normalization, &got.substring, &got.word, &got.clitic, &got.found))
		if want := l.expected[normalization].times(in.copies); got != want {
			log.Fatalf("caravan count gives %+v in %s, not %+v", got, l.code, want)
		}
	}
}

// usage is the time of a whole command, from its start to its exit.
type usage struct{ wall, cpu []float64 }

// measure takes the processor time of the whole machine, since the embedded services are processes of their own.
func (u *usage) measure(cmd *exec.Cmd) (printed string) {
	u.time(func() { printed = output(cmd) })
	return printed
}

func (u *usage) time(work func()) {
	busy, started := busySeconds(), time.Now()
	work()
	u.wall, u.cpu = append(u.wall, time.Since(started).Seconds()), append(u.cpu, busySeconds()-busy)
}

func busySeconds() float64 {
	var user, nice, system, idle, waiting, hard, soft float64
	must(fmt.Sscanf(string(must(os.ReadFile("/proc/stat"))), "cpu %f %f %f %f %f %f %f", &user, &nice, &system, &idle, &waiting, &hard, &soft))
	return (user + nice + system + hard + soft) / 100
}

// evict takes files out of the page cache.
func evict(paths []string) {
	for _, path := range paths {
		output(exec.Command("dd", "if="+path, "iflag=nocache", "count=0"))
	}
}

// benchCount gives the commands turns. The first turn of each is cold: its store is new, and its shards are on disk.
func benchCount(languages []*workload) {
	ways := []string{"", "--documents", "--fold", "--direct", "--direct --documents", "--direct --normalization=none,fold"}
	turns := (*rounds + 1) / 2
	for _, l := range languages {
		var f folder
		var s searching
		in, runs, peer, ceiling := l.shards(1), make([]usage, len(ways)), usage{}, usage{}
		for turn := range 1 + turns {
			for i, flags := range ways {
				if turn == 0 {
					f = newFolder()
					evict(in.shards)
				}
				runs[i].measure(f.count(l, in, strings.Fields(flags)...))
				if f.verify(l, in); flags == "--direct" {
					s.turn(f, l, in)
				}
				f.run("corpus", "drop", "bench")
			}
			if ceiling.inflateAndMatch(l, in); turn == 0 {
				evict(in.shards)
			}
			var got totals
			must(fmt.Sscan(peer.measure(exec.Command(filepath.Join(*toolsDir, python),
				slices.Concat([]string{script, "count", l.dictionaryFile}, in.shards)...)), &got.substring, &got.found))
			if want := l.exact.times(in.copies); got.substring != want.substring || got.found != want.found {
				log.Fatalf("the script counts %+v in %s, not %+v", got, l.code, want)
			}
		}
		w := table(fmt.Sprintf("Whole count, %s: %.2f GB of text in %d gzip shards, all cores, median of %d after a cold run", l.code, in.bytes/1e9, len(in.shards), turns),
			"command\tseconds\tMB/s\tto script\tcold, to script\tto inflating and matching\tcore-hours a TB")
		row := func(name string, u usage) {
			seconds := median(u.wall[1:])
			fmt.Fprintf(w, "%s\t%.1f\t%.0f\t%.2f\t%.2f\t%.2f\t%.1f\n", name, seconds, in.bytes/1e6/seconds,
				median(peer.wall[1:])/seconds, peer.wall[0]/u.wall[0], median(ceiling.wall[1:])/seconds, median(u.cpu[1:])/3600/(in.bytes/1e12))
		}
		for i, flags := range ways {
			row("caravan count "+flags, runs[i])
		}
		row(fmt.Sprintf("caravan find --direct, the %d most frequent", searchedPhrases), s.find)
		row("rg -z -F -f, the same, counting lines", s.peer)
		row("inflating and matching alone", ceiling)
		row("gzip + json + pyahocorasick", peer)
		check(w.Flush())
	}
}
