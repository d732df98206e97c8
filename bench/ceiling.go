package main

import (
	"bufio"
	"io"
	"log"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"

	inflating "caravan/internal/base/gunzip"
	"caravan/internal/language"
	"caravan/internal/matcher"
)

// inflateAndMatch times the least that a count must do, on all cores: it inflates the shards, and matches as much text as they hold.
// It reads no JSON, stores nothing, and has built its automaton beforehand.
func (u *usage) inflateAndMatch(l *workload, in input) {
	automaton := must(matcher.New(l.spellings, language.Builtin().For(l.code), false))
	var cores errgroup.Group
	cores.SetLimit(runtime.NumCPU())
	u.time(func() {
		for _, shard := range in.shards {
			cores.Go(func() error { return inflate(shard) })
		}
		for range in.copies {
			cores.Go(func() error {
				l.matchOnce(automaton.NewCounter())
				return nil
			})
		}
		check(cores.Wait())
	})
}

func inflate(shard string) error {
	file := must(os.Open(shard))
	defer file.Close()
	_, err := io.Copy(io.Discard, must(inflating.NewReader(bufio.NewReaderSize(file, 1<<20))))
	return err
}

func (l *workload) matchOnce(counter *matcher.Counter) {
	for block := range l.blocks {
		counter.Add(block, 0, len(block))
	}
	var words int64
	for _, n := range counter.Take().Word {
		words += int64(n)
	}
	if want := l.expected["none"].word; words != want {
		log.Fatalf("the matcher counts %d words in %s, not %d", words, l.code, want)
	}
}
