package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// The made-up answers have no request that a prompt could be rendered for, so they are given one as long as a real one.
const madeUpPrompts = `ALTER TABLE answers UPDATE
	prompt = concat('Extract the ', type, ' mentioned in the following text:\nText: ', repeat(context_id, 4), ' ', text, '\nReply only with the name mentioned.')
	WHERE true SETTINGS mutations_sync = 1`

func benchBundle([]*workload) {
	w := table("Bundles. Memory is the most that all of caravan's processes held at once, sampled every 100 ms", "store\tcommand\tseconds\tmemory MB\tbundle MB")
	const findings = "SELECT * APPLY (x -> left(toString(x), 10)) FROM findings ORDER BY ALL"
	var large folder
	for _, shrink := range []int{10, 1} {
		released := newReleasedStore(shrink)
		large = released.copy()
		large.run("sql", madeUpPrompts)
		dir, other := filepath.Join(*workDir, "bundle"), folder(filepath.Join(*workDir, "imported"))
		check(os.RemoveAll(dir))
		check(os.RemoveAll(string(other)))
		for _, c := range []struct {
			name string
			cmd  *exec.Cmd
		}{{"export", large.command("export", dir)}, {"import", other.command("import", dir)}, {"import again", other.command("import", dir)}} {
			started, most := time.Now(), 0.0
			runWatched(c.cmd, func() { most = max(most, memoryOfAll()) })
			fmt.Fprintf(w, "%s\t%s\t%.0f\t%.0f\t%.0f\n", released.about, c.name, time.Since(started).Seconds(), most/1e6, diskUse(dir)/1e6)
		}
		if large.run("sql", findings) != other.run("sql", findings) {
			log.Fatal("the imported store has other findings")
		}
	}
	check(w.Flush())
	timeFrames(large)
}

// memoryOfAll is the resident memory of every process that runs the benchmark's caravan.
func memoryOfAll() (bytes float64) {
	program := must(filepath.Abs(filepath.Join(*toolsDir, "caravan")))
	for _, link := range must(filepath.Glob("/proc/[0-9]*/exe")) {
		status, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "status"))
		if running, _ := os.Readlink(link); running == program {
			var kilobytes float64
			_, rest, _ := strings.Cut(string(status), "VmRSS:")
			_, _ = fmt.Sscan(rest, &kilobytes) // The process may have ended.
			bytes += kilobytes * 1024
		}
	}
	return bytes
}

func timeFrames(f folder) {
	tools := must(filepath.Abs(*toolsDir))
	python := exec.Command(strings.TrimSpace(f.run("setup")), "bench/peers/frames.py", string(f))
	python.Env = append(os.Environ(), "PYTHONPATH="+filepath.Join(tools, "python")+":python", "PATH="+tools+":"+os.Getenv("PATH"))
	var ours, alone float64
	must(fmt.Sscan(output(python), &ours, &alone))
	w := table("Reading 3 million rows of prompts into pandas; medians of 3", "study.sql seconds\tclickhouse-connect alone\ttimes as long")
	fmt.Fprintf(w, "%.2f\t%.2f\t%.2f\n", ours, alone, ours/alone)
	check(w.Flush())
}
