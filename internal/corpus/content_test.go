package corpus

import (
	"bytes"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"caravan/internal/testenv"
)

func TestWhatWouldGiveWrongCountsIsRefused(t *testing.T) {
	type row struct {
		Text    string `parquet:"text,optional"`
		Content string `parquet:"content"`
	}
	var nulls bytes.Buffer
	testenv.Must(t, parquet.Write(&nulls, []row{{Content: "Paris"}}))
	const (
		array = `[{"text": "\u0628"}, {"text": "b"}]`
		dump  = `<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="ar">` + "\n<page><text>Paris</text></page>"
		paths = "crawl-data/CC-MAIN-2024-10/segments/1/wet/a.warc.wet.gz\ncrawl-data/CC-MAIN-2024-10/segments/1/wet/b.warc.wet.gz\n"
	)
	for _, c := range []struct{ name, format, content, want string }{
		{"a.jsonl", "", strings.Repeat(`{"text": null, "id": 1, "note": "", "content": "Paris", "meta": {"title": "a"}}`+"\n", 3), "can name one of content, meta.title"},
		{"a.jsonl", "", `{"text": ""}`, "every document is empty"},
		{"a.parquet", "", nulls.String(), "null or empty in every document; --text-field can name one of content"},
		{"a.json", "", array, "one JSON array"},
		{"a.json", Text, array, "one JSON array"},
		{"a.json.gz", "", testenv.Gzip(t, "\uFEFF[\r\n  {\r\n    \"text\": \"a\"\r\n  }\r\n]"), "one JSON array"},
		{"a.json", "", `["\u0628", "b"]`, "one JSON array"},
		{"a.txt", "", `{"text": "\u0628"}` + "\n", "starts with a JSON object"},
		{"arwiki.xml", "", dump, "hf://datasets/wikimedia/wikipedia"},
		{"arwiki.xml.gz", Text, testenv.Gzip(t, "<?xml version=\"1.0\"?>\n"+dump), "Wikipedia XML dump"},
		{"v1_7.txt", "", strings.Repeat("https://example.org/books/books-0000.json.gz\r\n", 9000), "list:SOURCE"},
		{"wet.paths.gz", "", testenv.Gzip(t, paths), "list:SOURCE"},
		{"wet.paths.gz", Text, testenv.Gzip(t, paths), "list:SOURCE"},
		{"files.txt", "", "# Ours.\n\n/data/my corpus/a.jsonl\nb.parquet\ns3://b/c\n2023-14/0000/en_head", "list:SOURCE"},
	} {
		for _, skips := range []bool{false, true} {
			if _, _, err := readFile(t, c.name, c.content, Options{Format: c.format, SkipBadLines: skips}); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s %.30q, skipping %v: got %v, want %q", c.name, c.content, skips, err, c.want)
			}
		}
	}
}

func TestTextThatOnlyLooksSoIsRead(t *testing.T) {
	for _, c := range [][2]string{
		{"", "https://example.org/a.json\nhas Paris\n"}, {"", "and/or\n"}, {"", "東京/大阪/京都\n"}, {"", "It is in a.txt\n"}, {"", "# Paris\n"},
		{"", "[\"Paris\", he said]\n"}, {"", "{Paris}\n"}, {Text, `{"text": "Paris"}` + "\n"},
	} {
		if text, _, err := readFile(t, "a.txt", c[1], Options{Format: c[0]}); err != nil || text != c[1] {
			t.Errorf("%q: got %q and %v", c[1], text, err)
		}
	}
}

func TestOneByteThatIsNotUTF8MakesABadDocument(t *testing.T) {
	const bad = "Gab\xe8s"
	for name, c := range map[string][2]string{
		"a.txt":     {"a\n" + bad + "\na\n", "line 2"},
		"a.jsonl":   {`{"text":"a"}` + "\n" + `{"text":"` + bad + `"}` + "\n" + `{"text":"a"}`, "line 2"},
		"a.parquet": {testenv.Parquet(t, "a", bad, "a"), "row 2"},
		"a.wet.gz":  {testenv.WET(t, "a", bad, "a"), "record 3"},
	} {
		want := c[1] + `: the text is not UTF-8 (the byte 0xE8 after "Gab"); convert it`
		if _, _, err := readFile(t, name, c[0], Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
		if text, r, err := readFile(t, name, c[0], Options{SkipBadLines: true}); err != nil || text != "a\na\n" || r.BadLines != 1 {
			t.Errorf("%s, skipping: got %q and %v", name, text, err)
		}
	}
}
