package main

import (
	"context"
	_ "embed" // For the made-up answers.
	"fmt"
	"hash/crc32"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"caravan/clickhouse"
	"caravan/internal/services/embedded"
)

//go:embed answers.sql
var answersSQL string

// The large store's size.
const (
	allShards    = 11264 // As many as English mC4 has.
	leastAnswers = 7_000_000
)

// releasedStore is a data folder that only the last release has opened.
type releasedStore struct {
	dir, about string
}

// newReleasedStore returns a store that is so many times smaller than the large one. Making it takes minutes, so it is kept with the other inputs.
func newReleasedStore(shrink int) releasedStore {
	s := releasedStore{dir: filepath.Join(*workDir, fmt.Sprintf("store-%d-%08x", shrink, crc32.ChecksumIEEE([]byte(answersSQL))))}
	if _, err := os.Stat(s.dir); err != nil {
		unfinished := releasedStore{dir: s.dir + ".part"}
		unfinished.fill(shrink)
		check(os.Rename(unfinished.dir, s.dir))
	}
	var shards, answers int
	must(fmt.Sscan(s.run("sql", "SELECT (SELECT max(shards_done) FROM corpora), (SELECT count() FROM answers FINAL)"), &shards, &answers))
	if shards != allShards/shrink || answers < leastAnswers/shrink {
		log.Fatalf("the store has %d shards and %d answers", shards, answers)
	}
	s.about = fmt.Sprintf("%d shards and %d answers", shards, answers)
	return s
}

// fill counts real text and makes up answers, with the last release.
func (s releasedStore) fill(shrink int) {
	check(os.RemoveAll(s.dir))
	defer holdClickHouse(s.dir).Close()
	s.run("load", filepath.Join(*dataDir, "camel2"))
	s.fillCorpora(allShards / shrink)
	for statement := range strings.SplitSeq(answersSQL, ";\n\n") {
		s.run("sql", "--param", fmt.Sprint("shrink=", shrink), "--", statement)
	}
	s.run(reportArguments...) // It does what the probes would have done as they ended.
}

func (s releasedStore) run(args ...string) string {
	return output(exec.Command(filepath.Join(*toolsDir, "released", "caravan"), append([]string{"--data", s.dir}, args...)...))
}

// copy returns a data folder for today's caravan, which has yet to open it.
func (s releasedStore) copy() folder {
	f := folder(filepath.Join(*workDir, "data"))
	check(os.RemoveAll(string(f)))
	output(exec.Command("cp", "-a", s.dir, string(f)))
	return f
}

// fillCorpora counts the real text of every language, and English in many small shards.
func (s releasedStore) fillCorpora(shards int) {
	s.run("lexicon", "load", filepath.Join(*dataDir, "lexicon", "ar-lexicon.tsv"))
	files := func(lang string) string { return filepath.Join(*dataDir, "corpus", "c4-"+lang+".*") }
	s.run("count", "--corpus", "ar", "--lang", "ar", files("ar"))
	s.run("find", "--corpus", "ar", "--all")
	for _, lang := range []string{"fa", "ur", "ps", "ku", "tg"} {
		s.run("count", "--corpus", lang, "--lang", lang, "--fold", files(lang))
	}
	var documents []string
	for _, path := range must(filepath.Glob(files("en"))) {
		documents = slices.AppendSeq(documents, strings.Lines(string(gunzip(path))))
	}
	dir := filepath.Join(*workDir, "shards")
	check(os.RemoveAll(dir))
	check(os.MkdirAll(dir, 0o755))
	for i := range shards {
		text := fmt.Sprintf("{\"text\": \"%d\"}\n%s", i, documents[i%len(documents)])
		check(os.WriteFile(filepath.Join(dir, fmt.Sprintf("c4-en-%05d-of-%d.json", i, shards)), []byte(text), 0o644))
	}
	s.run("count", "--corpus", "en", "--lang", "en", dir)
}

// holdClickHouse keeps a data folder's ClickHouse up, so that the times leave out its start. Unlike `caravan up`, it refreshes nothing.
func holdClickHouse(data string) *embedded.Service {
	cache := filepath.Join(must(os.UserCacheDir()), "caravan")
	return must(embedded.ClickHouse(context.Background(), data, must(embedded.FetchEngine(context.Background(), cache))))
}

func openStore(service *embedded.Service) *clickhouse.Store {
	return must(clickhouse.Open(context.Background(), clickhouse.Config{
		Address: "embedded:0", Database: "caravan", User: embedded.User, Password: service.Password, Patience: time.Minute, Dial: service.Dial,
	}))
}
