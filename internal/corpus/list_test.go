package corpus

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"caravan/internal/testenv"
)

func TestAListIsASourceOfShards(t *testing.T) {
	const crawl = "crawl-data/CC-MAIN-2024-10/"
	paths := testenv.Gzip(t, crawl+"segments/1/b.warc.wet.gz\n"+crawl+"segments/1/a.warc.wet.gz\n")
	dir := t.TempDir()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, map[string]string{
			"/" + crawl + "wet.paths.gz":             paths,
			"/api/datasets/o/n/tree/main/urls":       `[{"path": "urls/v1.txt"}]`,
			"/datasets/o/n/resolve/main/urls/v1.txt": "https://example.org/0.json.gz\nhttps://example.org/1.json.gz",
			"/data/local.txt":                        "/etc/hosts\n-\nkafka:docs\ndata/a.txt\n",
			"/page.txt":                              "a.txt\nPlease sign in.\n",
		}[r.URL.Path])
	}))
	defer server.Close()
	t.Setenv("HF_ENDPOINT", server.URL)
	for name, content := range map[string]string{
		"lists/mine.txt": "\uFEFF# Ours.\r\n\r\n ../a b.txt \r\n" + dir + "/more/*.txt\r\n", "lists/stale.txt": "../a b.txt\ngone.txt", "lists/empty.txt": "# None.",
		"a b.txt": "", "more/c.txt": "", crawl + "wet.paths.gz": paths, crawl + "segments/1/a.warc.wet.gz": "", crawl + "segments/1/b.warc.wet.gz": "",
	} {
		testenv.Write(t, dir, name, content)
	}
	t.Chdir(dir)
	for list, want := range map[string]string{
		"lists/mine.txt":                          "DIR/a b.txt, DIR/more/c.txt",
		crawl + "wet.paths.gz":                    "DIR/" + crawl + "segments/1/b.warc.wet.gz, DIR/" + crawl + "segments/1/a.warc.wet.gz",
		server.URL + "/" + crawl + "wet.paths.gz": "URL/" + crawl + "segments/1/b.warc.wet.gz, URL/" + crawl + "segments/1/a.warc.wet.gz",
		"hf://datasets/o/n/urls/v1.txt":           "https://example.org/0.json.gz, https://example.org/1.json.gz",
		server.URL + "/data/local.txt":            "URL/etc/hosts, URL/data/-, URL/data/kafka:docs, URL/data/data/a.txt",
		server.URL + "/page.txt":                  "the list URL/page.txt, line 2: it is not a URL or a path",
		"lists/stale.txt":                         "the list DIR/lists/stale.txt, line 2: cannot read the corpus: stat DIR/lists/gone.txt: no such file or directory",
		"lists/empty.txt":                         "the list DIR/lists/empty.txt names no shard",
	} {
		sources, err := Expand(t.Context(), []string{ListScheme + list}, "en", HubFromEnvironment(time.Minute))
		var got []string
		for _, source := range sources {
			got = append(got, source.Name)
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if got := strings.NewReplacer(dir, "DIR", server.URL, "URL").Replace(strings.Join(got, ", ")); got != want {
			t.Errorf("%s: got %s", list, got)
		}
	}
}
