package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"caravan/internal/language"
	"caravan/internal/matcher/naive"
	"caravan/internal/testenv"
)

type webPage struct {
	Text string `json:"text"`
	URL  string `json:"url"`
}

func pagesOf(t *testing.T, lines string) (pages []webPage) {
	for line := range strings.Lines(lines) {
		pages = append(pages, webPage{})
		testenv.Must(t, json.Unmarshal([]byte(line), &pages[len(pages)-1]))
	}
	return pages
}

func linesOf(t *testing.T, pages ...webPage) string {
	var lines strings.Builder
	for _, page := range pages {
		testenv.Must(t, json.NewEncoder(&lines).Encode(page))
	}
	return lines.String()
}

// evidence is what a search must find, worked out a document at a time.
type evidence struct {
	shards                 map[string][]webPage // By file name.
	counts, domains, pairs []string
	occurrences            map[string]int
	reference              *naive.Reference
}

// plainly takes the last two labels of a host for its domain. rule is a place in naive's counts.
func plainly(t *testing.T, shards map[string][]webPage, lang string, fold bool, rule int, phrases, with []string) (e evidence) {
	e = evidence{shards: shards, occurrences: map[string]int{}, reference: naive.New(language.Builtin().For(lang), fold)}
	counts, domains, pairs := make([][4]int, len(phrases)), map[string]int{}, map[string]int{}
	for _, page := range slices.Concat(slices.Collect(maps.Values(shards))...) {
		address, err := url.Parse(page.URL)
		testenv.Must(t, err)
		labels, found := strings.Split(address.Hostname(), "."), e.reference.Count(phrases, page.Text)
		for i, n := range found {
			holds := min(1, n[rule])
			counts[i], e.occurrences[phrases[i]] = [4]int{counts[i][0] + n[0], counts[i][1] + n[1], counts[i][2] + n[2], counts[i][3] + holds}, e.occurrences[phrases[i]]+n[rule]
			if holds > 0 && page.URL != "" {
				domains[phrases[i]+" | "+strings.Join(labels[len(labels)-2:], ".")]++
			}
			for _, other := range with {
				if other != phrases[i] {
					pairs[phrases[i]+" | "+other] += min(holds, found[slices.Index(phrases, other)][rule])
				}
			}
		}
	}
	for i, n := range counts {
		e.counts = append(e.counts, fmt.Sprintf("%s | %d | %d | %d | %d | 1", phrases[i], n[0], n[1], n[2], n[3]))
	}
	for key, n := range domains {
		e.domains = append(e.domains, fmt.Sprintf("%s | %d | %[2]d", key, n))
	}
	for key, n := range pairs {
		e.pairs = append(e.pairs, fmt.Sprintf("%s | %d", key, n))
	}
	return e
}

// found checks the four views of a corpus, and returns its passages.
func (s *site) found(corpus string, e evidence, each int) (passages string) {
	s.Helper()
	of := " WHERE corpus = '" + corpus + "' AND (normalization, search) IN (SELECT argMax((normalization, search), asked_at) FROM searches WHERE corpus = '" + corpus + "')"
	for view, want := range map[string][]string{
		"text, n_substring, n_word, n_clitic, n_documents, corpus_complete FROM phrase_counts": e.counts,
		"text, domain, n_documents, n_documents_max FROM phrase_domains":                       e.domains,
		"text, other, n_documents FROM phrase_pairs":                                           e.pairs,
	} {
		got := strings.Split(strings.ReplaceAll(s.sql("SELECT "+view+of), "\t", " | "), "\n")
		slices.Sort(got)
		if want := slices.Sorted(slices.Values(want)); strings.Join(got, "\n") != strings.Join(want, "\n") {
			s.Errorf("%s: %s has\n%q\nwant\n%q", corpus, view, got, want)
		}
	}
	passages = s.run("sql", "--format", "json", "SELECT text, before, match, after, url, basename(source) AS file, document FROM passages"+of+" ORDER BY text, draw")
	drawn := map[string]int{}
	for line := range strings.Lines(passages) {
		var p struct {
			Text, Before, Match, After, URL, File string
			Document                              int
		}
		testenv.Must(s, json.Unmarshal([]byte(line), &p))
		drawn[p.Text]++
		if page := e.shards[p.File][p.Document-1]; page.URL != p.URL || !strings.Contains(page.Text, p.Before+p.Match+p.After) || e.reference.Normalize(p.Match) != e.reference.Normalize(p.Text) {
			s.Errorf("this passage is not where it says: %s", line)
		}
	}
	for text, n := range e.occurrences {
		if drawn[text] != min(n, each) {
			s.Errorf("%s has %d passages, of %d occurrences", text, drawn[text], n)
		}
	}
	return passages
}

var arabicPhrases, arabicWith = []string{"مصر", "صفاقس", "عمر", "أبو ظبي", "في", "لا توجد هذه العبارة", "تونس"}, []string{"تونس", "في"}

func findArabic(corpus string, more ...string) []string {
	return slices.Concat([]string{"find", "--corpus", corpus, "--with", arabicWith[0], "--with", arabicWith[1]}, arabicPhrases, more)
}

// withLongPages has the real pages on many sites, and some of them joined into documents that take several blocks.
func withLongPages(t *testing.T, pages []webPage, random *rand.Rand) []webPage {
	var long []string
	for i := range pages {
		if pages[i].URL = fmt.Sprintf("https://www.site%d.org/%d", random.IntN(1+random.IntN(40)), i); i < 300 {
			long = append(long, pages[i].Text)
		}
	}
	filler := strings.Repeat("ـ ", 500_000)
	if len(strings.Join(long, " ")) < 2<<20 {
		t.Fatal("the long document is too short to be cut")
	}
	return slices.Insert(pages[300:], 5, webPage{strings.Join(long, " "), "https://long.org/"}, webPage{"صفاقس " + filler + "\nوتونس تونس", "https://apart.org/"}, webPage{Text: "مصر"})
}

func TestFindEqualsAPlainReference(t *testing.T) {
	s := newSite(t)
	files, err := filepath.Glob(testenv.Shared(t, "corpus", "c4-ar.*"))
	testenv.Must(t, err)
	shards, random := map[string][]webPage{}, rand.New(rand.NewPCG(1, 15))
	for i, file := range files[:3] {
		name := fmt.Sprint(i, ".jsonl")
		if shards[name] = pagesOf(t, gunzip(t, file)); !testenv.IsLong() {
			shards[name] = shards[name][:400]
		}
		if i == 1 {
			shards[name] = withLongPages(t, shards[name], random)
		}
		s.write("corpus/"+name, linesOf(t, shards[name]...))
	}
	source := []string{"--lang", "ar", "--source", "corpus"}

	t.Log("it needs no benchmark, and neither the way nor the order of reading matters")
	want := plainly(t, shards, "ar", false, 1, arabicPhrases, arabicWith)
	s.run(findArabic("lines", source...)...)
	passages := s.found("lines", want, 20)
	s.says("1 of 3 shards (33%)", findArabic("direct", append(source, "--direct", "--shards", "2")...)...)
	s.expect("SELECT DISTINCT corpus_complete FROM phrase_counts WHERE corpus = 'direct'", "0")
	s.says("2 read now, 1 before", findArabic("direct", append(source, "--direct")...)...)
	if s.found("direct", want, 20) != passages {
		t.Error("the passages depend on how the work was split")
	}
	s.run(findArabic("direct", append(source, "--seed", "1")...)...)
	if s.found("direct", want, 20) == passages {
		t.Error("the seed makes no difference")
	}
	s.run(findArabic("lines", append(source, "--fold", "--rule", "clitic", "--passages", "300")...)...)
	s.found("lines", plainly(t, shards, "ar", true, 2, arabicPhrases, arabicWith), 300)
	s.expect("SELECT (SELECT count() FROM corpora), (SELECT count() FROM manifest), (SELECT count() FROM spelling_counts)", "0 | 0 | 0")

	t.Log("few domains a shard give bounds that hold")
	s.run(findArabic("few", append(source, "--domains", "3")...)...)
	const truth = "(SELECT text, domain, n_documents AS truth FROM phrase_domains WHERE corpus = 'direct') AS all"
	s.expect(`SELECT countIf(search != '' AND NOT truth BETWEEN n_documents AND n_documents_max), countIf(search = '' AND truth > bound), countIf(search = '') > 20
		FROM `+truth+` LEFT JOIN (SELECT * FROM phrase_domains WHERE corpus = 'few') AS few USING (text, domain)
		INNER JOIN (SELECT text, max(unlisted_max) AS bound FROM phrase_domains WHERE corpus = 'few' GROUP BY text) AS bounds USING (text)`, "0 | 0 | 1")

	t.Log("count --documents agrees, for every spelling")
	s.loadCamel2()
	s.run("count", "--corpus", "c", "--lang", "ar", "--shards", "0", "corpus")
	s.expect("SELECT count(), count(n_documents), count(n_documents_clitic) FROM spelling_counts", "51548 | 0 | 0")
	s.run("count", "--corpus", "c", "--lang", "ar", "--shards", "1", "--documents", "corpus")
	s.expect("SELECT count(n_documents) FROM spelling_counts", "0")
	s.says("2 shards counted, 1 unchanged", "count", "--corpus", "c", "--lang", "ar", "--direct", "corpus")
	spellings := strings.Split(s.sql("SELECT text FROM spelling_counts WHERE n_substring > 0 ORDER BY n_substring > 20000 DESC, cityHash64(text) LIMIT 60"), "\n")
	documents := make([][2]int, len(spellings))
	for _, page := range slices.Concat(slices.Collect(maps.Values(shards))...) {
		for i, n := range want.reference.Count(spellings, page.Text) {
			documents[i] = [2]int{documents[i][0] + min(1, n[1]), documents[i][1] + min(1, n[2])}
		}
	}
	stored := "\n" + s.sql("SELECT DISTINCT text, n_documents, n_documents_clitic FROM entity_counts") + "\n"
	for i, n := range documents {
		s.has("entity_counts", stored, fmt.Sprintf("\n%s\t%d\t%d\n", spellings[i], n[0], n[1]))
	}
	s.says("and 51,448 phrases more", "find", "--corpus", "c", "--all", "--passages", "2")
	s.expect(`SELECT count(), countIf((p.n_substring, p.n_word, p.n_clitic, p.n_documents) != (c.n_substring, c.n_word, c.n_clitic, c.n_documents)),
		sum(least(p.n_word, 2)) = (SELECT count() FROM passages WHERE corpus = 'c')
		FROM phrase_counts AS p INNER JOIN spelling_counts AS c USING (corpus, text)`, "51548 | 0 | 1")
	s.says("0 read now, 3 before", "find", "--corpus", "c", "--passages", "2", "عمر")
}

func TestFindFollowsItsCorpus(t *testing.T) {
	s := loaded(t)
	s.write("corpus/a.jsonl", `{"text": "Paris, Paris\nRome", "meta": {"url": 7}}`+"\n\n"+`{"meta": {"x": {"url": "no"}, "url": "https://a.bbc.co.uk/1"}, "text": "Oh, Paris."}`)
	s.write("corpus/b.warc.wet.gz", testenv.WET(t, "Rome", "In Paris"))
	s.fails("give --lang and --source", "find", "--corpus", "c", "Paris")
	s.run(countEnglish("corpus")...)
	find := []string{"find", "--corpus", "c", "--url-field", "meta.url", "Paris", "Atlantis"}
	const counts = "SELECT text, n_word, n_documents, corpus_complete FROM phrase_counts ORDER BY text"
	s.has("the output", s.run(find...), "Paris: 4 as a word, 4 with clitics, 4 as a substring; in 3 documents", "bbc.co.uk 1, example.org 1", "Oh, ⟦Paris⟧.", "a.jsonl:3", "Atlantis: 0")
	s.expect("SELECT before, after, basename(source), document FROM passages ORDER BY ALL",
		" | , Paris | a.jsonl | 1", "In  |  | b.warc.wet.gz | 3", "Oh,  | . | a.jsonl | 3", "Paris,  |  | a.jsonl | 1")
	s.says("0 read now, 2 before", find...)

	t.Log("a corpus that grows has only its new shard read")
	s.run(countEnglish(s.write("c.parquet", testenv.Parquet(t, "Atlantis", "Paris")))...)
	s.expect(counts, "Atlantis | 0 | 0 | 0", "Paris | 4 | 3 | 0")
	s.says("1 read now, 2 before", append(find, "--direct")...)
	s.expect(counts, "Atlantis | 1 | 1 | 1", "Paris | 5 | 4 | 1")

	t.Log("a changed source must be counted first, and then nothing of the old one is left")
	s.write("corpus/a.jsonl", testenv.JSONLines(t, "New Paris"))
	s.fails("a.jsonl: it has changed since it was counted", find...)
	s.run(countEnglish("corpus")...)
	s.says("3 read now", find...)
	s.expect(counts, "Atlantis | 1 | 1 | 1", "Paris | 3 | 3 | 1")
	s.expect("SELECT count(), countIf(before = 'Oh, ') FROM shard_passages", "4 | 0")
	s.run("corpus", "drop", "c", "--source", "c.parquet")
	s.expect("SELECT count() FROM merge('^(search_rows|shard_ties|shard_passages)$')", "0")

	t.Log("one that no count vouches for is simply read again")
	own := []string{"find", "--corpus", "own", "--lang", "en", "--source", "own.txt", "--terms", s.write("terms.txt", "\uFEFFParis\r\n\r\n Paris \r\n")}
	for _, text := range []string{"Paris", "Paris Paris"} {
		s.write("own.txt", text)
		s.has("the output", s.run(own...), fmt.Sprint("Paris: ", len(strings.Fields(text)), " as a word"), "no URL in the field")
	}
	s.run("corpus", "drop", "own")
	s.expect("SELECT count() FROM merge('^(search_rows|shard_ties|shard_passages)$')", "0")

	s.says("Paris: 2 as", "find", "--corpus", "c", "--top", "1", "--type", "locations")
	for want, args := range map[string][]string{
		"give the phrases":         {},
		"is empty":                 {" "},
		"limit of 256":             {strings.Repeat("x", 257)},
		"not one line":             {"a\nb"},
		"no entity of the type":    {"--type", "cities"},
		"--rule takes":             {"Paris", "--rule", "documents"},
		"has text in en":           {"Paris", "--lang", "ar"},
		"taken for a phrase":       {"--lang", "en", "--source", "own.txt", "terms.txt"},
		"--passages and --domains": {"Paris", "--passages", "-1"},
	} {
		s.fails(want, append([]string{"find", "--corpus", "c"}, args...)...)
	}
}

func TestFindInATopic(t *testing.T) {
	s := loaded(t)
	k := s.startKafka()
	k.createTopic("docs", 2)
	_, write := k.writer()
	write(parisTimes(1), nil, []byte(`{"url": "https://example.org/", "text": "To Paris"}`))
	s.run(countEnglish("--documents", "kafka:docs")...)
	s.says("kafka:docs/0:2", "find", "--corpus", "c", "Paris")
	s.says("0 read now, 1 before", "find", "--corpus", "c", "Paris")
	write(parisTimes(2))
	s.run(countEnglish("kafka:docs")...)
	s.run("find", "--corpus", "c", "Paris")
	s.expect("SELECT n_word, n_documents FROM entity_counts WHERE text = 'Paris' UNION ALL SELECT n_word, n_documents FROM phrase_counts WHERE corpus_complete", "4 | 3", "4 | 3")
	s.expect("SELECT document, url FROM passages ORDER BY ALL", "0 | ", "2 | https://example.org/", "3 | ", "3 | ")
}

func TestCorpusTextStaysText(t *testing.T) {
	s := loaded(t)
	const hostile = "=1+1 <img src=x onerror=alert(1)> \x1b[2J\u202e'; DROP TABLE jobs -- "
	s.run("count", "--corpus", "c", "--lang", "ar", s.write("c.jsonl", linesOf(t, webPage{hostile + "ببيروت العاصمة", "https://example.org/\x1b"})))
	output := s.run("find", "--corpus", "c", "--rule", "clitic", "بيروت", "'; DROP", "@search ? $1")
	s.has("the concordance", output, "\u2067", `\x1b[2J'; DROP TABLE jobs -- ⟦ببيروت⟧ العاصمة`)
	if strings.ContainsAny(output, "\x1b\u202e") {
		t.Errorf("the corpus drives the terminal: %q", output)
	}
	s.has("the CSV", s.run("sql", "--format", "csv", "SELECT before FROM passages WHERE text = 'بيروت'"), "'=1+1 <img")

	s.run(newScripted(t, "one", echo).probe("--task", "qa", "--lang", "ar")...)
	s.run("report", "--out", "report.html")
	page := s.browse("report.html")
	page.expect(`all("#entities-qa bdi.item").map(e => e.textContent).filter(text => text.includes("⟦"))`, hostile+"⟦ببيروت⟧ العاصمة")
	page.expect(`all("#entities-qa img").length`, "0")
}
