package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"caravan/internal/benchmark"
	"caravan/internal/language"
	"caravan/internal/language/spelling"
	"caravan/internal/matcher/naive"
)

// pairSums is the documents and the sentences of all distinct pairs together.
type pairSums struct{ documents, sentences int }

func (l *workload) countPairsNaively(pairs [][2]string, copies int) (sums pairSums) {
	var sides []naive.Pair
	for _, pair := range pairs {
		sides = append(sides, naive.Pair{Text: []string{spelling.Clean(pair[0])}, Other: []string{spelling.Clean(pair[1])}})
	}
	documents := make([]string, len(l.lines))
	for i, line := range l.lines {
		var document struct{ Text string }
		check(json.Unmarshal(line, &document))
		documents[i] = document.Text
	}
	rules := language.Builtin().For(l.code)
	for _, n := range naive.New(rules, false).CountPairs(sides, documents, rules.Stops, 1) {
		sums = pairSums{sums.documents + copies*n[0], sums.sentences + copies*n[1]}
	}
	return sums
}

func (f folder) verifyPairs(want pairSums) {
	var got pairSums
	must(fmt.Sscan(f.run("sql", "SELECT sum(n_documents), sum(n_sentences) FROM (SELECT DISTINCT text, other, n_documents, n_sentences FROM pair_counts)"), &got.documents, &got.sentences))
	if got != want {
		log.Fatalf("caravan count gives the pairs %+v, not %+v", got, want)
	}
}

// manyPairs writes a benchmark in which each spelling has a list of others, drawn at random, for a million pairs in all.
func (l *workload) manyPairs() (dir string, pairs [][2]string) {
	random, rows := rand.New(rand.NewPCG(0, 0)), [][]string{{"type", "culture", l.code, "others"}}
	for _, text := range l.spellings {
		var others []string
		for len(others) <= 1_000_000/len(l.spellings) {
			if other := l.spellings[random.IntN(len(l.spellings))]; !slices.Contains(others, other) {
				others, pairs = append(others, other), append(pairs, [2]string{text, other})
			}
		}
		rows = append(rows, []string{"names", "All", text, benchmark.Cell(others)})
	}
	dir = filepath.Join(*workDir, "many-pairs")
	check(os.MkdirAll(dir, 0o755))
	file := must(os.Create(filepath.Join(dir, "entities.csv")))
	check(csv.NewWriter(file).WriteAll(rows))
	check(file.Close())
	return dir, pairs
}

// timeCounts gives the ways to count their turns, each on a store that has no corpus, and checks the pairs of the first turn.
func (f folder) timeCounts(l *workload, in input, want pairSums, ways ...string) []usage {
	runs := make([]usage, len(ways))
	for turn := range (*rounds + 1) / 2 {
		for i, flags := range ways {
			if runs[i].measure(f.count(l, in, strings.Fields(flags)...)); turn == 0 && strings.Contains(flags, "--pairs") {
				f.verifyPairs(want)
			}
			f.run("corpus", "drop", "bench")
		}
	}
	return runs
}

func benchPairs(languages []*workload) {
	l := languages[slices.IndexFunc(languages, func(l *workload) bool { return l.code == benchmark.English })]
	in := l.shards(*pairsGB)
	benchManyPairs(l, in)
	benchBearsPairs(l, in)
}

func benchManyPairs(l *workload, in input) {
	dir, pairs := l.manyPairs()
	f, ways := folderWith(dir), []string{"--documents", "--pairs others", "--direct --documents", "--direct --pairs others"}
	runs := f.timeCounts(l, in, l.countPairsNaively(pairs, in.copies), ways...)
	w := table(fmt.Sprintf("%d pairs of CAMeL-2's English spellings, in %.2f GB of text", len(pairs), in.bytes/1e9), "command\tseconds\tspeed, to --documents")
	for i, flags := range ways {
		fmt.Fprintf(w, "caravan count %s\t%.1f\t%.2f\n", flags, median(runs[i].wall), median(runs[i/2*2].wall)/median(runs[i].wall))
	}
	check(w.Flush())
	w = table("Their footprint", footprintHeader)
	f.watch(w, "caravan count "+ways[1], f.count(l, in, strings.Fields(ways[1])...), in)
	check(w.Flush())
}

// benchBearsPairs gives the script only the right answers by name. caravan also counts the wrong choices, the aliases and the entities alone.
func benchBearsPairs(l *workload, in input) {
	dir := filepath.Join(*dataDir, "bear")
	b, _, err := benchmark.Load(dir, benchmark.Options{})
	check(err)
	var pairs [][2]string
	var lines []byte
	for _, e := range b.Entities {
		if pair := [2]string{e.Text[0], e.Extra[benchmark.AnswerColumn]}; !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
			lines = append(append(lines, must(json.Marshal([]string{spelling.Clean(pair[0]), spelling.Clean(pair[1])}))...), '\n')
		}
	}
	path, want := filepath.Join(*workDir, "pairs.jsonl"), l.countPairsNaively(pairs, in.copies)
	check(os.WriteFile(path, lines, 0o644))
	ways := []string{"--pairs answer", "--direct --pairs answer"}
	runs, peer := folderWith(dir).timeCounts(l, in, want, ways...), usage{}
	var got pairSums
	must(fmt.Sscan(peer.measure(exec.Command(filepath.Join(*toolsDir, python), slices.Concat([]string{"bench/peers/pairs.py", path}, in.shards)...)), &got.documents, &got.sentences))
	// It matches exact bytes, and so differs a little.
	if math.Abs(float64(got.documents)/float64(want.documents)-1) > 0.02 || math.Abs(float64(got.sentences)/float64(want.sentences)-1) > 0.02 {
		log.Fatalf("the script counts the pairs %+v, not about %+v", got, want)
	}
	w := table(fmt.Sprintf("BEAR's pairs, in %.2f GB of text", in.bytes/1e9), "command\tseconds\tto script")
	for i, flags := range ways {
		fmt.Fprintf(w, "caravan count %s\t%.1f\t%.2f\n", flags, median(runs[i].wall), peer.wall[0]/median(runs[i].wall))
	}
	fmt.Fprintf(w, "gzip + json + pyahocorasick\t%.1f\n", peer.wall[0])
	check(w.Flush())
}
