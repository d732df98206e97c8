package corpus

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"caravan/internal/testenv"
)

func numbered(n int) (sources []Source) {
	for i := range n {
		sources = append(sources, Source{Name: strconv.Itoa(i)})
	}
	return sources
}

func names(sources []Source) (list []string) {
	for _, source := range sources {
		list = append(list, filepath.Base(source.Name))
	}
	return list
}

func TestExpand(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"b.json.gz", "a.txt", "deep/c.parquet", "x[1].jsonl", "README.txt", "notes.md", ".cache/d.json", "._a.txt"} {
		testenv.Write(t, dir, name, "")
	}
	testenv.Must(t, os.Symlink(dir, filepath.Join(dir, "deep", "circle")))
	t.Chdir(dir)
	for args, want := range map[string]string{
		".":                       "a.txt b.json.gz c.parquet x[1].jsonl",
		"b.json.gz *.gz ./a.txt":  "b.json.gz a.txt",
		"deep/*.parquet notes.md": "c.parquet notes.md",
		"a.txt deep/circle/a.txt": "a.txt",
		"x[1].jsonl -":            "x[1].jsonl -",
		"missing.gz":              "error: cannot read the corpus: stat missing.gz: no such file",
		"*.zst":                   "error: *.zst holds no corpus file",
		"mc4:xx":                  "error: mc4:xx is not one of af, am, ar",
	} {
		sources, err := Expand(t.Context(), strings.Fields(args), "xx", Hub{})
		if got := strings.Join(names(sources), " "); (err == nil && got != want) || (err != nil && !strings.HasPrefix("error: "+err.Error(), want)) {
			t.Errorf("%s: got %q and %v, want %q", args, got, err, want)
		}
	}
}

func TestSelect(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", "0 1 2 3 4 5"}, {"4, 0-1,1", "", "0 1 4"}, {"", "2/2", "1 3 5"}, {"1-4", "1/3", "1 4"},
		{"6", "", "error"}, {"3-1", "", "error"}, {"-1", "", "error"}, {"", "0/2", "error"}, {"", "2", "error"},
	} {
		selected, err := Select(numbered(6), c[0], c[1])
		if got := strings.Join(names(selected), " "); (err != nil) != (c[2] == "error") || (err == nil && got != c[2]) {
			t.Errorf("%q: got %q and %v", c, got, err)
		}
	}
}

func TestFingerprintNoticesAChangeThatKeepsSizeAndTime(t *testing.T) {
	dir, old := t.TempDir(), time.Unix(1e9, 0)
	seen := map[string]bool{}
	for _, content := range []string{"one", "two"} {
		time.Sleep(20 * time.Millisecond) // File times tick coarsely.
		path := testenv.Write(t, dir, "a.txt", content)
		testenv.Must(t, os.Chtimes(path, old, old))
		seen[Source{Name: path}.Fingerprint(t.Context())] = true
	}
	if len(seen) != 2 {
		t.Errorf("fingerprints: %v", seen)
	}
}
