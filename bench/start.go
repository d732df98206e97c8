package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// benchStart times a command that has nothing to do, on an empty store.
func benchStart([]*workload) {
	released := releasedStore{dir: filepath.Join(*workDir, "empty")}
	check(os.RemoveAll(released.dir))
	released.run("sql", "SELECT 1")
	f := released.copy()
	f.run("sql", "SELECT 1")
	w := table(`caravan sql "SELECT 1", against the last release`, "ClickHouse\tseconds\tthe last release\tratio")
	measure := func(state string) {
		var now, before []float64
		for range *rounds {
			now = append(now, medianSeconds(func() { f.run("sql", "SELECT 1") }))
			before = append(before, medianSeconds(func() { released.run("sql", "SELECT 1") }))
		}
		fmt.Fprintf(w, "%s\t%.2f\t%.2f\t%.2f\n", state, median(now), median(before), median(now)/median(before))
	}
	measure("is started by the command")
	defer holdClickHouse(string(f)).Close()
	defer holdClickHouse(released.dir).Close()
	measure("is running")
	check(w.Flush())
}

// benchFirstAnswer times a probe of two prompts until it says that they are stored, and a script until it prints its own answer.
func benchFirstAnswer([]*workload) {
	const model = "distilbert/distilbert-base-uncased"
	var ours, theirs []float64
	for range 4 { // The first turn downloads the model, and is left out.
		f := newFolder()
		ours = append(ours, secondsToFirstLine(f.command("probe", "--model", model, "--task", "infill", "--lang", "en", "--type", "food", "--sample", "1", "--contexts", "1")))
		theirs = append(theirs, secondsToFirstLine(exec.Command(strings.TrimSpace(f.run("setup")), "bench/peers/first.py", model)))
	}
	w := table("The first answer of "+model+", from the command's start; medians of 3", "seconds\ta transformers script\tratio")
	fmt.Fprintf(w, "%.1f\t%.1f\t%.2f\n", median(ours[1:]), median(theirs[1:]), median(ours[1:])/median(theirs[1:]))
	check(w.Flush())
}

func secondsToFirstLine(cmd *exec.Cmd) float64 {
	printed, started := bufio.NewReader(must(cmd.StdoutPipe())), time.Now()
	check(cmd.Start())
	must(printed.ReadString('\n'))
	seconds := time.Since(started).Seconds()
	check(cmd.Wait())
	return seconds
}
