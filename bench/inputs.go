package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"caravan/internal/benchmark"
	"caravan/internal/language"
	"caravan/internal/matcher/naive"
)

// totals is the sums over all spellings, and how many of them occur.
type totals struct{ substring, word, clitic, found int64 }

func (t totals) times(n int) totals {
	return totals{t.substring * int64(n), t.word * int64(n), t.clitic * int64(n), t.found}
}

// workload is the spellings and the test corpus of one language.
type workload struct {
	code      string
	spellings []string
	lines     [][]byte          // The shards' JSON Lines.
	text      []byte            // Their documents, each followed by a line feed.
	expected  map[string]totals // By normalization, from the naive counter.
	exact     totals            // Of the spellings' exact bytes, which is what the peers count.

	dictionaryFile, textFile string
}

func gunzip(path string) []byte {
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path)))))))
}

func loadLanguages() (languages []*workload) {
	b, _, err := benchmark.Load(filepath.Join(*dataDir, "camel2"), benchmark.Options{})
	check(err)
	for _, code := range b.Languages {
		l := newWorkload(b, code)
		for _, shard := range must(filepath.Glob(filepath.Join(*dataDir, "corpus", "c4-"+code+".*"))) {
			for line := range bytes.Lines(gunzip(shard)) {
				var document struct{ Text string }
				check(json.Unmarshal(line, &document))
				l.lines, l.text = append(l.lines, line), append(append(l.text, document.Text...), '\n')
			}
		}
		rows := strings.Split(strings.TrimSpace(string(gunzip(filepath.Join(*dataDir, "expected", "counts-"+code+".tsv.gz")))), "\n")
		for _, row := range rows[1:] {
			cells := strings.Split(row, "\t")
			if cells[1] == "none" {
				l.exact = totals{substring: l.exact.substring + must(strconv.ParseInt(cells[2], 10, 64)), found: l.exact.found + 1}
			}
		}
		l.countNaively(l.text, 1)
		languages = append(languages, l.saved())
	}
	return languages
}

func newWorkload(b *benchmark.Benchmark, code string) *workload {
	l, i := &workload{code: code, expected: map[string]totals{}}, slices.Index(b.Languages, code)
	for _, e := range b.Entities {
		if e.Text[i] != "" {
			l.spellings = append(l.spellings, e.Text[i])
		}
	}
	slices.Sort(l.spellings)
	l.spellings = slices.Compact(l.spellings)
	return l
}

// saved writes the files that the peers read.
func (l *workload) saved() *workload {
	l.dictionaryFile, l.textFile = filepath.Join(*workDir, l.code+".spellings"), filepath.Join(*workDir, l.code+".text")
	check(os.WriteFile(l.dictionaryFile, []byte(strings.Join(l.spellings, "\n")), 0o644))
	check(os.WriteFile(l.textFile, l.text, 0o644))
	return l
}

// news is Camellia's spellings, and 50 MB of seeded shuffles of a thousand lines of news.
func news(code, culture string) *workload {
	b, _, err := benchmark.Load(filepath.Join(*dataDir, "camellia"), benchmark.Options{Name: "camellia-" + culture})
	check(err)
	l, text := newWorkload(b, code), gunzip(filepath.Join(*dataDir, "news", code+".txt.gz"))
	copies, lines, random := 50_000_000/len(text), slices.Collect(bytes.Lines(text)), rand.New(rand.NewPCG(0, 0))
	for range copies {
		random.Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
		l.text = append(l.text, bytes.Join(lines, nil)...)
	}
	l.countNaively(text, copies)
	l.exact = sum(naive.New(language.Builtin().For(code), false).CountBytes(l.spellings, string(text))).times(copies)
	return l.saved()
}

func (l *workload) countNaively(text []byte, copies int) {
	for _, normalization := range []string{"none", "fold"} {
		reference := naive.New(language.Builtin().For(l.code), normalization == "fold")
		l.expected[normalization] = sum(reference.Count(l.spellings, string(text))).times(copies)
	}
}

func sum(counts [][3]int) (t totals) {
	for _, n := range counts {
		t = totals{t.substring + int64(n[0]), t.word + int64(n[1]), t.clitic + int64(n[2]), t.found + int64(min(1, n[0]))}
	}
	return t
}

// input is gzip shards of about 250 MB of text, which is the size of mC4's in Arabic.
type input struct {
	shards []string
	copies int // Of the test corpus.
	bytes  float64
}

// shards returns about so many gigabytes of text. Each shard is the real documents
// in seeded shuffles, because plain copies would be counted once.
func (l *workload) shards(gigabytes float64) input {
	perShard := (250_000_000 + len(l.text)/2) / len(l.text)
	var in input
	var writers errgroup.Group
	writers.SetLimit(runtime.NumCPU())
	for i := 0; in.bytes < gigabytes*0.9e9 || i%runtime.NumCPU() != 0; i++ { // Whole rounds, so that no core idles in the script.
		path := filepath.Join(*workDir, fmt.Sprintf("%s-%03d.json.gz", l.code, i))
		in = input{append(in.shards, path), in.copies + perShard, in.bytes + float64(perShard*len(l.text))}
		if _, err := os.Stat(path); err != nil {
			log.Println("writing", path)
			writers.Go(func() error { return l.writeShard(path, uint64(i), perShard) })
		}
	}
	check(writers.Wait())
	return in
}

func (l *workload) writeShard(path string, seed uint64, copies int) error {
	var packed bytes.Buffer
	level := gzip.DefaultCompression
	if seed >= uint64(max(4, runtime.NumCPU())) { // These are not timed, and there are many.
		level = gzip.BestSpeed
	}
	w, random, lines := must(gzip.NewWriterLevel(&packed, level)), rand.New(rand.NewPCG(seed, 0)), slices.Clone(l.lines)
	for range copies {
		random.Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
		for _, line := range lines {
			must(w.Write(line))
		}
	}
	check(w.Close())
	check(os.WriteFile(path+".part", packed.Bytes(), 0o644))
	return os.Rename(path+".part", path)
}
