package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/cloudflare/ahocorasick"

	"caravan/internal/language"
	"caravan/internal/matcher"
	"caravan/topics"
)

// engine is a matcher that has been built for one language.
type engine struct {
	name   string
	ours   bool
	want   totals
	build  float64 // Seconds.
	memory float64 // Bytes allocated in building; 0 if not known.
	pass   func() (seconds float64, got totals)
	close  func()
}

// building measures the construction of an engine in this process.
func (e *engine) building(build func()) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	started := time.Now()
	build()
	e.build = time.Since(started).Seconds()
	runtime.ReadMemStats(&after)
	e.memory, e.close = float64(after.TotalAlloc-before.TotalAlloc), func() {}
}

// blocks cuts the text into runs of whole lines, each as long as a producer's block.
func (l *workload) blocks(yield func([]byte) bool) {
	for text := l.text; len(text) > 0; {
		end := bytes.LastIndexByte(text[:min(len(text), topics.MaxBlockText)], '\n') + 1
		if !yield(text[:end]) {
			return
		}
		text = text[end:]
	}
}

// ours counts as a worker does: block by block, taking each block's three counts per spelling.
func ours(l *workload, normalization string) *engine {
	e := &engine{name: "caravan", ours: true, want: l.expected[normalization]}
	if normalization == "fold" {
		e.name += " --fold"
	}
	var counter *matcher.Counter
	e.building(func() {
		counter = must(matcher.New(l.spellings, language.Builtin().For(l.code), normalization == "fold")).NewCounter()
	})
	e.pass = func() (seconds float64, got totals) {
		found := make([]bool, len(l.spellings))
		started := time.Now()
		for block := range l.blocks {
			c := counter.Count(block, 0, len(block))
			for i, index := range c.Spelling {
				if !found[index] {
					found[index] = true
					got.found++
				}
				got.substring += int64(c.Substring[i])
				got.word += int64(c.Word[i])
				got.clitic += int64(c.Clitic[i])
			}
		}
		return time.Since(started).Seconds(), got
	}
	return e
}

// cloudflare reports each spelling once a call and gives no positions, so all that can be checked is which occur.
func cloudflare(l *workload) *engine {
	e := &engine{name: "cloudflare/ahocorasick (presence only)", want: totals{found: l.exact.found}}
	var m *ahocorasick.Matcher
	e.building(func() { m = ahocorasick.NewStringMatcher(l.spellings) })
	e.pass = func() (float64, totals) {
		found := map[int]bool{}
		started := time.Now()
		for line := range bytes.Lines(l.text) {
			for _, index := range m.Match(line) {
				found[index] = true
			}
		}
		return time.Since(started).Seconds(), totals{found: int64(len(found))}
	}
	return e
}

// peer starts an engine in another process, with the dictionary and the text as its
// last arguments. It prints the seconds that building took. Then, for each line that
// it is sent, it counts overlapping substrings per spelling, and prints the seconds,
// the total and the number of spellings found. Reading and decoding are not timed.
func peer(l *workload, name string, command ...string) *engine {
	e := &engine{name: name, want: totals{substring: l.exact.substring, found: l.exact.found}}
	cmd := exec.Command(filepath.Join(*toolsDir, command[0]), append(command[1:], l.dictionaryFile, l.textFile)...)
	cmd.Stderr = os.Stderr
	in, out := must(cmd.StdinPipe()), bufio.NewReader(must(cmd.StdoutPipe()))
	check(cmd.Start())
	must(fmt.Fscanln(out, &e.build))
	e.pass = func() (seconds float64, got totals) {
		must(fmt.Fprintln(in))
		must(fmt.Fscanln(out, &seconds, &got.substring, &got.found))
		return seconds, got
	}
	e.close = func() {
		in.Close()
		check(cmd.Wait())
	}
	return e
}

const (
	python = "peers-venv/bin/python"
	script = "bench/peers/script.py"
	rust   = "cargo/release/peers"
)

func engines(l *workload) []*engine {
	return []*engine{
		ours(l, "none"), ours(l, "fold"),
		peer(l, "daachorse, by bytes", rust, "daachorse-bytes"),
		peer(l, "daachorse, by characters", rust, "daachorse-chars"),
		peer(l, "aho-corasick, DFA", rust, "aho-corasick-dfa"),
		peer(l, "aho-corasick, NFA", rust, "aho-corasick-nfa"),
		peer(l, "Hyperscan", "hyperscan"),
		peer(l, "pyahocorasick", python, script, "match"),
		cloudflare(l),
	}
}
