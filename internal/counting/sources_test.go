package counting

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"caravan/internal/config"
	"caravan/internal/testenv"
)

func TestWhatBecomesOfSources(t *testing.T) {
	testenv.Slow(t)
	s := openStudy(t, "")
	s.load("Amman")
	const paris = "SELECT n_word, corpus_complete FROM entity_counts WHERE text = 'Paris' AND corpus = "

	t.Log("a folder is counted again after one file was deleted and another renamed")
	folder, files := config.CorpusSpec{Name: "folder"}, filepath.Join(s.dir, "files")
	deleted, renamed, other := s.write("files/a.txt", "Paris"), s.write("files/b.txt", "To Paris"), s.write("c.txt", "In Paris")
	if earlier := s.count(folder, files, other).Earlier; len(earlier.Gone)+len(earlier.Others) > 0 || earlier.Drop != "" {
		t.Errorf("at first: %+v", earlier)
	}
	testenv.Must(t, errors.Join(os.Remove(deleted), os.Rename(renamed, renamed+".txt")))
	earlier := s.count(folder, files).Earlier
	if !slices.Equal(earlier.Gone, []string{deleted}) || !slices.Equal(earlier.Others, []string{other}) || !strings.Contains(earlier.Drop, "drop folder --source "+deleted) {
		t.Errorf("got %+v", earlier)
	}
	s.expect(paris+"'folder'", "3 | 1")

	t.Log("a topic fails as a file does, unless its bad lines are to be skipped")
	feed, skipping := config.CorpusSpec{Name: "feed"}, config.CorpusSpec{Name: "feed", SkipBadLines: true}
	topic := s.produce(slices.Repeat([]string{"Paris"}, 20)...)
	s.fails(s.count(skipping, topic).Err(), "every record is bad; partition 0, offset 0")
	s.produce(`{"text": null, "content": "Paris"}`)
	s.fails(s.count(skipping, topic).Err(), "can name one of content")
	s.produce(`{"text": "Paris"}`)
	s.fails(s.count(feed, topic).Err(), "partition 0, offset 0: not JSON Lines")
	const state = "SELECT shards_failed, complete, documents, bad_lines FROM corpora WHERE corpus = 'feed'"
	s.expect(state, "1 | 0 | 0 | 0")
	testenv.Must(t, s.count(skipping, topic).Err())
	s.expect(state, "0 | 1 | 2 | 20")

	t.Log("a later bad record keeps what was counted, and loses none of the good ones beside it")
	s.produce("\x00\x00\x00\x00\x07"+`{"text": "Paris"}`, "{\"text\": \"Gab\xe8s\"}")
	s.fails(s.count(feed, topic).Err(), "offset 23: the text is not UTF-8")
	s.expect(paris+"'feed'", "1 | 0")
	testenv.Must(t, s.count(skipping, topic).Err())
	s.expect(paris+"'feed'", "2 | 1")

	t.Log("it is counted afresh for new spellings only while it still has every record")
	s.load("Amman", "Sfax")
	testenv.Must(t, s.count(skipping, topic).Err())
	testenv.Must(t, s.Cluster.Trim(t.Context(), s.Cluster.Documents(), map[int32]int64{0: 22}))
	s.load("Amman", "Sfax", "Oran")
	s.fails(s.count(skipping, topic).Err(), "counting it afresh would lose")
	s.expect(paris+"'feed'", "2 | 0")
}
