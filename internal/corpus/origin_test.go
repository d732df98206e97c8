package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"

	"caravan/internal/testenv"
)

func origins(t *testing.T, name, content string, options Options) (list []string) {
	t.Helper()
	options.TextField = "text"
	r, err := Open(t.Context(), Source{Name: testenv.Write(t, t.TempDir(), name, content)}, options)
	testenv.Must(t, err)
	defer r.Close()
	for {
		text, err := r.Append(nil)
		if errors.Is(err, io.EOF) {
			return list
		}
		testenv.Must(t, err)
		list = append(list, fmt.Sprintf("%s %d %s", bytes.TrimSpace(text), r.Last.Number, r.Last.URL))
	}
}

func TestOrigins(t *testing.T) {
	type meta struct {
		URL string `parquet:"url,optional"`
	}
	type row struct {
		Text string `parquet:"text"`
		Meta meta   `parquet:"meta"`
	}
	var file bytes.Buffer
	testenv.Must(t, parquet.Write(&file, []row{{"a", meta{"u"}}, {"b", meta{}}, {"c", meta{"w"}}}, parquet.MaxRowsPerRowGroup(2)))
	const lines = `{"url": "u\/", "text": "a", "urls": "no"}` + "\r\n\r\nbad\r\n" + `{"text": "b", "url": null, "m": {"url": "v"}}` + "\r\n" + `{"text": "c", "m.url": "w"}`
	for _, c := range []struct {
		name, content string
		options       Options
		want          []string
	}{
		{"a.parquet", file.String(), Options{URLField: "meta.url"}, []string{"a 1 u", "b 2 ", "c 3 w"}},
		{"a.parquet", file.String(), Options{URLField: "url"}, []string{"a 1 ", "b 2 ", "c 3 "}},
		{"a.jsonl", lines, Options{URLField: "url", SkipBadLines: true}, []string{"a 1 u/", "b 4 ", "c 5 "}},
		{"a.jsonl", lines, Options{URLField: "m.url", SkipBadLines: true}, []string{"a 1 ", "b 4 v", "c 5 w"}},
		{"a.txt", "a\n\nb\nc\n", Options{URLField: "url", First: 2}, []string{"a 1 ", "b 3 "}},
	} {
		if got := origins(t, c.name, c.content, c.options); !slices.Equal(got, c.want) {
			t.Errorf("%s with %+v: got %q, want %q", c.name, c.options, got, c.want)
		}
	}
}
