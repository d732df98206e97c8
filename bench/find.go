package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const searchedPhrases = 100

// searching is find and ripgrep, on a corpus's most frequent spellings.
type searching struct{ find, peer usage }

// turn takes a folder in which the corpus has been counted.
func (s *searching) turn(f folder, l *workload, in input) {
	terms := filepath.Join(*workDir, l.code+".terms")
	check(os.WriteFile(terms, []byte(f.run("sql", fmt.Sprint("SELECT text FROM spelling_counts ORDER BY n_word DESC, text LIMIT ", searchedPhrases))), 0o644))
	s.find.measure(f.command("find", "--corpus", "bench", "--direct", "--terms", terms))
	f.verifySearch(searchedPhrases)
	s.peer.measure(exec.Command("rg", slices.Concat([]string{"--no-config", "--count", "-z", "-F", "-f", terms}, in.shards)...))
}

// verifySearch checks a search against the count, which verify has checked.
func (f folder) verifySearch(phrases int) {
	got := strings.TrimSpace(f.run("sql", `SELECT countIf((p.n_substring, p.n_word, p.n_clitic) = (c.n_substring, c.n_word, c.n_clitic)),
		sum(least(p.n_word, 20)) = (SELECT count() FROM passages) FROM phrase_counts AS p INNER JOIN spelling_counts AS c USING (text)`))
	if got != fmt.Sprint(phrases, "\t1") {
		log.Fatalf("of %d phrases, those that caravan find counts rightly, and whether it has their passages: %s", phrases, got)
	}
}

// benchSearches gives the footprint of the two largest: every spelling, and one phrase in millions of domains.
func benchSearches(languages []*workload) {
	w := table("The footprint of a search", footprintHeader)
	for _, l := range languages {
		for _, way := range []string{"--direct=false", "--direct"} {
			in, f := l.shards(1), newFolder()
			output(f.count(l, in, "--direct"))
			f.watch(w, l.code+" find --all "+way, f.command("find", "--corpus", "bench", "--all", way), in)
			f.verifySearch(len(l.spellings))
		}
	}
	const domains = 4_000_000
	var pages []byte
	for i := range domains {
		pages = fmt.Appendf(pages, `{"url": "https://www.site%d.com/", "text": "Here is the page."}`+"\n", i)
	}
	path, f := filepath.Join(*workDir, "domains.jsonl"), newFolder()
	check(os.WriteFile(path, pages, 0o644))
	f.watch(w, fmt.Sprintf("find the, in %d domains", domains), f.command("find", "--corpus", "web", "--lang", "en", "--source", path, "the"), input{bytes: float64(len(pages))})
	if got := strings.TrimSpace(f.run("sql", "SELECT any(p.n_documents), count(), max(unlisted_max) FROM phrase_counts AS p, phrase_domains AS d")); got != fmt.Sprint(domains, "\t1000\t1") {
		log.Fatalf("the documents of \"the\", its listed domains and their bound are %s", got)
	}
	check(w.Flush())
}
