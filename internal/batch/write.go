package batch

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
)

// Limits is the most that one file of requests may hold.
type Limits struct{ Requests, Bytes int }

// OpenAI is those of OpenAI's Batch API.
var OpenAI = Limits{Requests: 50_000, Bytes: 200_000_000}

// Writer writes requests to a file, and past its limits to further ones: requests.jsonl, requests-2.jsonl and so on.
type Writer struct {
	Path   string
	Limits Limits

	opening []byte // The line that each file starts with.
	files   []*renameio.PendingFile
	out     *bufio.Writer
	held    Limits // By the last file.
}

// Open sets the request that each file starts with, so that any can be run by itself. It refuses to replace a file that is not one of requests.
func (w *Writer) Open(id ID, route string, body any) (err error) {
	for n := 1; n == 1 || exists(w.name(n)); n++ {
		if exists(w.name(n)) && !holdsRequests(w.name(n)) {
			return fmt.Errorf("%s is not a file of caravan's requests, so it was not replaced: give another name", w.name(n))
		}
	}
	w.opening, err = requestLine(id, route, body)
	return err
}

func (w *Writer) name(number int) string {
	if number == 1 {
		return w.Path
	}
	extension := filepath.Ext(w.Path)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(w.Path, extension), number, extension)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// holdsRequests goes by the first line. An empty file will do too.
func holdsRequests(path string) bool {
	err := ReadRequests(path, func(ID, Request) error { return fs.SkipAll })
	return err == nil || errors.Is(err, fs.SkipAll)
}

func requestLine(id ID, route string, body any) ([]byte, error) {
	raw, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	line, err := json.Marshal(Request{id.String(), "POST", route, raw})
	return append(line, '\n'), err
}

// Write adds a request.
func (w *Writer) Write(id ID, route string, body any) error {
	line, err := requestLine(id, route, body)
	if err != nil {
		return err
	}
	if w.out == nil || w.held.Requests == w.Limits.Requests || w.held.Bytes+len(line) > w.Limits.Bytes {
		if err := w.startFile(); err != nil {
			return err
		}
	}
	return w.add(line)
}

func (w *Writer) add(line []byte) error {
	w.held = Limits{w.held.Requests + 1, w.held.Bytes + len(line)}
	_, err := w.out.Write(line)
	return err
}

func (w *Writer) flush() error {
	if w.out == nil {
		return nil
	}
	return w.out.Flush()
}

func (w *Writer) startFile() error {
	if err := w.flush(); err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(w.name(len(w.files)+1), renameio.WithTempDir(filepath.Dir(w.Path)), renameio.WithPermissions(0o644))
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", w.Path, err)
	}
	w.files, w.out, w.held = append(w.files, file), bufio.NewWriter(file), Limits{}
	return w.add(w.opening)
}

// Finish puts the files in place, and returns their names. It removes any further ones that are left from an earlier time, which would be paid for again.
func (w *Writer) Finish() (names []string, err error) {
	if err := w.flush(); err != nil {
		return nil, err
	}
	for i, file := range w.files {
		if err := file.CloseAtomicallyReplace(); err != nil {
			return nil, err
		}
		names = append(names, w.name(i+1))
	}
	for n := len(names) + 1; exists(w.name(n)); n++ {
		if err := os.Remove(w.name(n)); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// Discard removes what Finish has not put in place.
func (w *Writer) Discard() {
	for _, file := range w.files {
		_ = file.Cleanup() // At worst a hidden file is left.
	}
}

// EndWithWholeLine cuts off whatever follows a file's last newline, unless that is a whole result, so that more can be added.
func EndWithWholeLine(file *os.File) error {
	lines := bufio.NewReader(io.NewSectionReader(file, 0, math.MaxInt64))
	for end := int64(0); ; {
		line, err := lines.ReadBytes('\n')
		switch {
		case err == nil:
			end += int64(len(line))
		case !errors.Is(err, io.EOF):
			return err
		case json.Valid(line):
			_, err := file.WriteString("\n")
			return err
		default:
			return file.Truncate(end)
		}
	}
}
