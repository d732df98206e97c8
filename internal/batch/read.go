package batch

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"caravan/internal/base/packing"
)

const maxLineBytes = 64 << 20

// ReadRequests calls each with the lines of a job's input.
func ReadRequests(path string, each func(ID, Request) error) error {
	return readLines(path, func(line []byte, _ bool) error {
		var r Request
		if err := json.Unmarshal(line, &r); err != nil {
			return notJSON(err)
		}
		id, err := ParseID(r.CustomID)
		if err != nil {
			return err
		}
		if r.URL != Chat && r.URL != Ask && r.URL != Describe {
			return errors.New("this is no request that `caravan probe --batch-out` has written")
		}
		return each(id, r)
	})
}

// ReadResults calls each with the lines of a job's output. A job that was killed may have left half of its last line, which is skipped.
func ReadResults(path string, each func(ID, Result) error) error {
	return readLines(path, func(line []byte, isEnded bool) error {
		var r struct {
			Result
			Method string
		}
		err := json.Unmarshal(line, &r)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && !isEnded && line[0] == '{' && syntax.Offset == int64(len(line)) {
			slog.Warn("the last line is cut short, so its prompt stays unanswered", "file", path)
			return nil
		} else if err != nil {
			return notJSON(err)
		}
		if r.Method != "" {
			return errors.New("this is a request, and not its result: give the file that the batch job has written")
		}
		id, err := ParseID(r.CustomID)
		if err != nil {
			return err
		}
		return each(id, r.Result)
	})
}

func notJSON(err error) error { return fmt.Errorf("each line must be one JSON object: %w", err) }

// readLines calls each with the lines that are not blank, and says whether a line has its newline.
func readLines(path string, each func(line []byte, isEnded bool) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	unpacked, err := packing.Open(path, file)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	defer unpacked.Close()
	lines := bufio.NewScanner(transform.NewReader(unpacked, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineBytes)
	isEnded := false
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := bufio.ScanLines(data, atEOF)
		isEnded = advance > len(line)
		return advance, line, err
	})
	number := 1
	for ; lines.Scan(); number++ {
		if line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))); len(line) > 0 {
			if err := each(line, isEnded); err != nil {
				return fmt.Errorf("%s, line %d: %w", path, number, err)
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%s, line %d: it is longer than the limit of %d MiB", path, number, maxLineBytes>>20)
	} else if lines.Err() != nil {
		return fmt.Errorf("%s: %w", path, packing.Damaged(lines.Err()))
	}
	return nil
}
