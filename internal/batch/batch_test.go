package batch

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"caravan/internal/testenv"
)

func idOf(n, tokens int) ID {
	return ID{Model: "abcdef", Set: strings.Repeat("1", 16), Request: fmt.Sprintf("%032x", n), IsChat: true, Tokens: tokens}
}

// write returns the files of some requests.
func write(path string, limits Limits, requests int) ([]string, error) {
	w := &Writer{Path: path, Limits: limits}
	defer w.Discard()
	opening := idOf(0, 0)
	opening.Request = ""
	err := w.Open(opening, Chat, "opening")
	for n := 0; n < requests && err == nil; n++ {
		err = w.Write(idOf(n, 30), Chat, "request")
	}
	if err != nil {
		return nil, err
	}
	return w.Finish()
}

func TestFilesAreSplitAtEitherLimit(t *testing.T) {
	for _, limits := range []Limits{{Requests: 4, Bytes: 1 << 20}, {Requests: 100, Bytes: 550}} {
		files, err := write(filepath.Join(t.TempDir(), "r.jsonl"), limits, 7)
		testenv.Must(t, err)
		var got []string
		for _, file := range files {
			held := filepath.Base(file) + ":"
			testenv.Must(t, ReadRequests(file, func(id ID, _ Request) error {
				held += " " + strings.TrimPrefix(id.Request, strings.Repeat("0", 31))
				return nil
			}))
			got = append(got, held)
		}
		if want := []string{"r.jsonl:  0 1 2", "r-2.jsonl:  3 4 5", "r-3.jsonl:  6"}; !slices.Equal(got, want) {
			t.Errorf("%+v gives %q", limits, got)
		}
	}
}

func TestOnlyEarlierRequestsAreReplaced(t *testing.T) {
	dir, limits := t.TempDir(), Limits{Requests: 3, Bytes: 1 << 20}
	for _, requests := range []int{6, 1} {
		_, err := write(filepath.Join(dir, "r.jsonl"), limits, requests)
		testenv.Must(t, err)
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("a shorter job left %v", left)
	}
	results := testenv.Write(t, dir, "results.jsonl", resultLine(idOf(1, 30), "a"))
	_, err := write(results, limits, 1)
	if kept, _ := os.ReadFile(results); err == nil || string(kept) != resultLine(idOf(1, 30), "a") {
		t.Errorf("writing over results gave %v, and left %s", err, kept)
	}
}

func resultLine(id ID, body string) string {
	return fmt.Sprintf(`{"custom_id": %q, "response": {"status_code": 200, "body": %q}, "error": null}`+"\n", id, body)
}

func TestResultsAsTheyAreSaved(t *testing.T) {
	first, second := resultLine(idOf(1, 30), "é"), resultLine(idOf(2, 30), "b")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(first + second)
	testenv.Must(t, err)
	for name, c := range map[string]struct{ content, want string }{
		"plain.jsonl":    {first + second, `"é""b"`},
		"windows.jsonl":  {"\uFEFF" + strings.ReplaceAll(first+"\n"+second, "\n", "\r\n"), `"é""b"`},
		"joined.jsonl":   {"\uFEFF" + first + "\uFEFF" + second, `"é""b"`},
		"wide.jsonl":     {wide, `"é""b"`},
		"out.jsonl.gz":   {testenv.Gzip(t, first+second), `"é""b"`},
		"unended.jsonl":  {first + strings.TrimSpace(second), `"é""b"`},
		"killed.jsonl":   {first + second[:40], `"é"`},
		"broken.jsonl":   {first[:40] + "\n" + second, "line 1: each line must be one JSON object"},
		"requests.jsonl": {`{"custom_id": "a", "method": "POST"}`, "this is a request"},
		"others.jsonl":   {`{"custom_id": "request-1"}`, `"request-1" is not one that`},
	} {
		got := ""
		err := ReadResults(testenv.Write(t, t.TempDir(), name, c.content), func(_ ID, r Result) error {
			got += string(r.Response.Body)
			return nil
		})
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s gives %s and %v", name, got, err)
		}
	}
}

func TestEachServicesErrors(t *testing.T) {
	for line, want := range map[string]string{
		`{"response": null, "error": {"code": "batch_expired", "message": "too late"}}`:                      "too late",
		`{"response": {"status_code": 400, "body": {"error": {"message": "too long"}}}, "error": null}`:      "status 400: too long",
		`{"response": {"status_code": 404, "body": null}, "error": {"error": {"message": "no such model"}}}`: "no such model",
		`{"response": {"status_code": 400}, "error": "not supported"}`:                                       "not supported",
		`{"response": {"status_code": 200, "body": {}}, "error": null}`:                                      "",
	} {
		var r Result
		if testenv.Must(t, json.Unmarshal([]byte(line), &r)); r.Failure() != want {
			t.Errorf("%s gives %q", line, r.Failure())
		}
	}
}
