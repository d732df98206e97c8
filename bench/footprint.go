package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// benchFootprint is apart from the timed runs, because watching takes time of its own.
func benchFootprint(languages []*workload) {
	w := table("Footprint. Memory is the sum of each process's own peak (VmHWM); the broker's disk is sampled every 100 ms", footprintHeader)
	for _, l := range languages {
		for i, gigabytes := range []float64{1, *largeGB, 1, *largeGB} {
			in, f := l.shards(gigabytes), newFolder()
			way := fmt.Sprint("--direct=", i > 1)
			f.watch(w, l.code+" count "+way, f.count(l, in, way), in)
			f.verify(l, in)
		}
	}
	check(w.Flush())
}

const footprintHeader = "command\ttext GB\tseconds\tmemory MB\tcommand\tClickHouse\tbroker\tbroker disk MB\tClickHouse disk MB\tof the text"

// watch runs a command, and writes its row.
func (f folder) watch(w io.Writer, name string, cmd *exec.Cmd, in input) {
	before, started := diskUse(filepath.Join(string(f), "clickhouse")), time.Now()
	var engine, broker, brokerDisk float64
	command := runWatched(cmd, func() {
		engine, broker = max(engine, peakMemory(f.pid("clickhouse"))), max(broker, peakMemory(f.pid("broker")))
		brokerDisk = max(brokerDisk, diskUse(filepath.Join(string(f), "broker")))
	})
	added := diskUse(filepath.Join(string(f), "clickhouse")) - before
	fmt.Fprintf(w, "%s\t%.1f\t%.0f\t%.0f\t%.0f\t%.0f\t%.0f\t%.0f\t%.1f\t%.2f%%\n", name, in.bytes/1e9, time.Since(started).Seconds(),
		(command+engine+broker)/1e6, command/1e6, engine/1e6, broker/1e6, brokerDisk/1e6, added/1e6, 100*added/in.bytes)
}

func (f folder) pid(service string) string {
	text, _ := os.ReadFile(filepath.Join(string(f), service, "pid"))
	return strings.TrimSpace(string(text))
}

func peakMemory(pid string) (bytes float64) {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	if _, rest, found := strings.Cut(string(status), "VmHWM:"); found {
		must(fmt.Sscan(rest, &bytes))
	}
	return bytes * 1024
}

// runWatched runs a command, calls look every 100 ms, and returns the command's peak memory.
// The peak that the kernel reports of an ended child would not do, since it starts from its parent's.
func runWatched(cmd *exec.Cmd, look func()) (bytes float64) {
	cmd.Stderr = os.Stderr
	check(cmd.Start())
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			check(err)
			return bytes
		case <-time.After(100 * time.Millisecond):
			bytes = max(bytes, peakMemory(strconv.Itoa(cmd.Process.Pid)))
			look()
		}
	}
}

// diskUse passes over files that go while it looks.
func diskUse(dir string) (bytes float64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, walkErr error) error {
		if walkErr == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				bytes += float64(info.Size())
			}
		}
		return nil
	})
	return bytes
}

// processSeconds is a process's time on a core so far.
func processSeconds(pid string) float64 {
	const ticksASecond = 100
	fields := strings.Fields(string(must(os.ReadFile("/proc/" + pid + "/stat"))))
	return (must(strconv.ParseFloat(fields[13], 64)) + must(strconv.ParseFloat(fields[14], 64))) / ticksASecond
}
