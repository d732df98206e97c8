package corpus

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding/unicode"

	"caravan/internal/testenv"
)

func readAll(t *testing.T, source Source, options Options) (string, *Reader, error) {
	t.Helper()
	if options.TextField == "" {
		options.TextField = "text"
	}
	r, err := Open(t.Context(), source, options)
	if err != nil {
		return "", nil, err
	}
	defer r.Close()
	var text []byte
	for err == nil {
		text, err = r.Append(text)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return string(text), r, err
}

func readFile(t *testing.T, name, content string, options Options) (string, *Reader, error) {
	t.Helper()
	return readAll(t, Source{Name: testenv.Write(t, t.TempDir(), name, content)}, options)
}

func TestEveryFormGivesTheSameDocuments(t *testing.T) {
	var documents []string
	for i := range 4000 { // Several windows, pages and row groups.
		documents = append(documents, fmt.Sprintf(`بيروت %d "O'Brien" \ <b> 😀 %s`, i, strings.Repeat("x", i%90)))
	}
	want, jsonl := strings.Join(documents, "\n")+"\n", testenv.JSONLines(t, documents...)
	escaped := strings.NewReplacer("ب", `\u0628`, "و", `\u0648`, "😀", `\ud83d\uDE00`).Replace(jsonl)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(want)
	testenv.Must(t, err)
	half := strings.Index(jsonl[len(jsonl)/2:], "\n") + len(jsonl)/2 + 1
	for name, content := range map[string]string{
		"plain.jsonl":         jsonl,
		"no-extension":        jsonl,
		"escaped.json":        escaped,
		"windows.jsonl":       "\uFEFF" + strings.ReplaceAll(jsonl, "\n", "\r\n\r\n"),
		"old-mac.jsonl":       strings.ReplaceAll(jsonl, "\n", "\r"),
		"no-last-feed.jsonl":  " \n\t" + strings.TrimSpace(jsonl),
		"a.json.gz":           testenv.Gzip(t, jsonl),
		"a.jsonl.xz":          testenv.XZ(t, jsonl[:half]) + testenv.XZ(t, jsonl[half:]) + "\x00\x00\x00\x00",
		"pandas.parquet.gzip": testenv.Parquet(t, documents...),
		"joined.json.gz":      testenv.Gzip(t, "\uFEFF"+jsonl[:half]) + testenv.Gzip(t, "\uFEFF"+jsonl[half:]),
		"a.jsonl.zst":         testenv.Zstd(t, jsonl[:half]) + testenv.Zstd(t, jsonl[half:]),
		"plain.txt":           want,
		"windows.TXT":         "\uFEFF" + strings.ReplaceAll(want, "\n", "\r\n \r\n"),
		"powershell.txt":      utf16,
		"a.txt.gz":            testenv.Gzip(t, strings.TrimSpace(want)),
		"a.parquet":           testenv.Parquet(t, documents...),
		"unnamed-parquet":     testenv.Parquet(t, documents...),
		"a.parquet.gz":        testenv.Gzip(t, testenv.Parquet(t, documents...)),
	} {
		got, r, err := readFile(t, name, content, Options{})
		if err != nil || got != want {
			t.Errorf("%s: error %v, and %d bytes for %d", name, err, len(got), len(want))
			continue
		}
		if sum := sha256.Sum256([]byte(content)); r.ContentHash() != hex.EncodeToString(sum[:]) {
			t.Errorf("%s: the hash is not the file's", name)
		}
		if r.Documents != 4000 || r.Lines != 4000 || int(r.Bytes) != len(want)-4000 {
			t.Errorf("%s: %d documents, %d lines, %d bytes", name, r.Documents, r.Lines, r.Bytes)
		}
	}
}

func TestBadShardsAreNamedWithTheirLine(t *testing.T) {
	const good = `{"text":"a"}` + "\n"
	packed, frames, table := testenv.Gzip(t, strings.Repeat(good, 5000)), testenv.Zstd(t, strings.Repeat(good, 5000)), testenv.Parquet(t, "a", "b")
	text := testenv.Gzip(t, strings.Repeat("a\n", 5000))
	for _, c := range []struct {
		name, content, want string
		skippable           bool
	}{
		{"a.json", good + "plain words\n" + good, `line 2: not JSON Lines: expected a JSON object`, true},
		{"a.json", good + "\r\n\r\n" + `{"text":"a}` + "\n" + good, `line 4: not JSON Lines: expected more text or a closing quote`, true},
		{"a.json", good + good + `{"text":"a`, `line 3: not JSON Lines`, true},
		{"a.json", good + `{"text":"\x"}` + "\n" + good, `line 2: not JSON Lines: expected a valid escape`, true},
		{"a.json", good + `{"text":"a","n":01}` + "\n" + good, `line 2: not JSON Lines`, true},
		{"a.json", good + `{"text":"a"} {"text":"b"}` + "\n" + good, `line 2: not JSON Lines: expected the end of the line`, true},
		{"a.json", good + `{"text":["a"]}` + "\n" + good, `line 2: not JSON Lines: expected a string in the field "text"`, true},
		{"a.json", good + `{"body":"a","meta":{"text":"b"}}` + "\n" + good, `line 2: no field is named "text"`, true},
		{"a.json", good + `{"a":` + strings.Repeat("[", 5000) + "\n" + good, `line 2: values are nested deeper`, true},
		{"a.json", "[\n  1\n]\n", `line 1: not JSON Lines`, false},
		{"a.txt", "a\nb\x00\na\n", `line 2: a NUL byte`, true},
		{"a.json.gz", packed[:len(packed)/2], "cut short", false},
		{"a.json.gz", packed[:len(packed)-2], "cut short", false},
		{"a.txt.gz", text[:len(text)-2], "cut short", false},
		{"a.json.gz", packed[:len(packed)-8] + "\x00\x00\x00\x00" + packed[len(packed)-4:], "checksum", false},
		{"a.json.gz", packed[:5], "cut short", false},
		{"a.json.gz", "", "empty", false},
		{"a.json.zst", frames[:len(frames)-3], "cut short", false},
		{"a.parquet", table[:len(table)-9], "not a whole Parquet file", false},
		{"a.parquet", table[:4] + strings.Repeat("\xff", 150) + table[154:], "row 1", false},
	} {
		if _, _, err := readFile(t, c.name, c.content, Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %.40q: got %v, want %q", c.name, c.content, err, c.want)
		}
		text, r, err := readFile(t, c.name, c.content, Options{SkipBadLines: true})
		if c.skippable != (err == nil) || (c.skippable && (text != "a\na\n" || r.BadLines != 1)) {
			t.Errorf("%s %.40q, skipping: %.20q, error %v", c.name, c.content, text, err)
		}
	}
}

func TestTextField(t *testing.T) {
	text, r, err := readFile(t, "a.jsonl", `{"text":1,"score":NaN,"body":"a\n\nb"}`+"\n"+`{"body":null}`, Options{TextField: "body"})
	if err != nil || text != "a\n\nb\n\n" || r.Documents != 2 || r.Lines != 2 {
		t.Errorf("got %q, %v", text, err)
	}
	for _, field := range []string{"body", "id"} {
		if _, _, err := readFile(t, "a.parquet", testenv.Parquet(t, "a"), Options{TextField: field}); err == nil || !strings.Contains(err.Error(), "one of text") {
			t.Errorf("%s: got %v", field, err)
		}
	}
}

func TestANestedTextField(t *testing.T) {
	type meta struct {
		Body string `parquet:"body,optional"`
	}
	type row struct {
		Meta meta `parquet:"meta"`
	}
	var table bytes.Buffer
	testenv.Must(t, parquet.Write(&table, []row{{meta{"a"}}, {}, {meta{"b"}}}))
	for name, content := range map[string]string{
		"a.jsonl":   `{"body": "no", "meta": {"more": {"body": "no"}, "body": "a"}}` + "\n" + `{"meta": null}` + "\n" + `{"meta.body": "b"}`,
		"a.parquet": table.String(),
	} {
		if text, _, err := readFile(t, name, content, Options{TextField: "meta.body"}); err != nil || text != "a\n\nb\n" {
			t.Errorf("%s: got %q and %v", name, text, err)
		}
		if _, _, err := readFile(t, name, content, Options{}); err == nil || !strings.Contains(err.Error(), "meta.body") {
			t.Errorf("%s, with no field named: %v", name, err)
		}
	}
}

func TestABlankLineEndsAMultilineDocument(t *testing.T) {
	const file = "\none\r\ntwo\r\n\r\n \nbad\x00\nmore\x00\nmore\n\nthree\n\nbad\n\xe8\n\nfour\nfive"
	if got, want := origins(t, "ar.txt.xz", testenv.XZ(t, file), Options{Format: Multiline, SkipBadLines: true}), []string{"one\ntwo 2 ", "three 10 ", "four\nfive 15 "}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if _, _, err := readFile(t, "a.txt", file, Options{Format: Multiline}); err == nil || !strings.Contains(err.Error(), "the document at line 6: a NUL byte") {
		t.Errorf("got %v", err)
	}
}

// endless is a document that never ends.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return copy(p, strings.Repeat("a", len(p))), nil
}

func TestDocumentLimit(t *testing.T) {
	testenv.Slow(t)
	largest := strings.Repeat("a", MaxDocument)
	for name, content := range map[string]string{"a.txt": largest, "a.jsonl": `{"text":"` + largest + `"}`} {
		if text, _, err := readFile(t, name, content, Options{}); err != nil || len(text) != MaxDocument+1 {
			t.Errorf("%s: %d bytes, error %v", name, len(text), err)
		}
	}
	if _, _, err := readFile(t, "a.parquet", testenv.Parquet(t, "a", largest+"a"), Options{}); err == nil || !strings.Contains(err.Error(), "row 2: the document is longer than the limit of 64 MiB") {
		t.Errorf("Parquet: %v", err)
	}
	text, json := new(endless), new(endless)
	for source, parser := range map[*endless]documents{
		text: textLines{newWindow(text)},
		json: &jsonLines{window: newWindow(io.MultiReader(strings.NewReader(`{"text":"`), json)), field: "text"},
	} {
		if _, err := parser.next(nil); !errors.Is(err, errTooLong) || source.read > MaxDocument+2*windowSize {
			t.Errorf("%T: %v after %d bytes", parser, err, source.read)
		}
	}
}

func TestReadingAllocatesNothingPerLine(t *testing.T) {
	const lines = 20000
	path := testenv.Write(t, t.TempDir(), "a.jsonl", strings.Repeat(`{"id":1.5,"text":"a\u0628\n","meta":{"tags":["x"]}}`+"\n", lines))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, r, err := readAll(t, Source{Name: path}, Options{})
	runtime.ReadMemStats(&after)
	if err != nil || r.Documents != lines || after.Mallocs-before.Mallocs > lines/20 {
		t.Errorf("%d allocations, error %v", after.Mallocs-before.Mallocs, err)
	}
}
