package corpus

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// smallWindow puts the window's edge inside every kind of token.
func smallWindow(content string, size uint8) *window {
	return &window{in: strings.NewReader(content), memory: make([]byte, longestEscape+int(size))}
}

func FuzzJSONLines(f *testing.F) {
	for _, line := range []string{
		`{"text":"a\u0628\ud83d\ude00\ud83d x\n\"\\\/"}`, `{"a":[1,-2.5e+3,{"b":null},true],"te\u0078t":"x","text":"y"}`,
		`{"text":null}`, `{"text":"a",}`, `{"text":"\u12"}`, `{"n":1.,"text":""}`, `{} `, `"text"`, "{\"text\":\"\t\"}",
	} {
		f.Add(line, uint8(0))
		f.Add(line, uint8(7))
	}
	f.Fuzz(func(t *testing.T, line string, size uint8) {
		got, err := (&jsonLines{window: smallWindow(line, size), field: "text"}).next(nil)
		// On these it differs from encoding/json by design.
		if !utf8.ValidString(line) || strings.ContainsAny(line, "\r\n\uFEFF") || strings.Contains(line, "NaN") || strings.Contains(line, "Infinity") ||
			strings.Count(line, "[")+strings.Count(line, "{") > maxNesting {
			return
		}
		var fields map[string]json.RawMessage
		var want string
		valid := json.Unmarshal([]byte(line), &fields) == nil && json.Unmarshal(fields["text"], &want) == nil
		if err != nil && valid && strings.Contains(err.Error(), "a string in the field") {
			return // An earlier field of the same name was not a string.
		}
		if valid != (err == nil) || (valid && string(got) != want) {
			t.Errorf("got %q and %v; encoding/json has %q and valid %v", got, err, want, valid)
		}
	})
}

func FuzzTextLines(f *testing.F) {
	f.Add("\uFEFFone\r\n\r\n two \rthree, which is longer\r\r\n\nfour", uint8(0))
	f.Fuzz(func(t *testing.T, content string, size uint8) {
		if strings.Contains(content, "\x00") {
			t.Skip()
		}
		var got, want []string
		var gotLines, wantLines []int
		for i, line := range lineEnd.Split(content, -1) {
			if line = strings.TrimPrefix(line, "\uFEFF"); strings.TrimSpace(line) != "" {
				want, wantLines = append(want, line), append(wantLines, i+1)
			}
		}
		for parser := (textLines{smallWindow(content, size)}); ; {
			text, err := parser.next(nil)
			if errors.Is(err, io.EOF) {
				break
			}
			got, gotLines = append(got, string(text)), append(gotLines, parser.line)
		}
		if !slices.Equal(got, want) || !slices.Equal(gotLines, wantLines) {
			t.Errorf("got %q at %v, want %q at %v", got, gotLines, want, wantLines)
		}
	})
}

func FuzzSelect(f *testing.F) {
	f.Add("0-3,7", "2/3")
	f.Fuzz(func(t *testing.T, shards, part string) {
		selected, err := Select(numbered(10), shards, part)
		if picked := names(selected); err == nil && (!slices.IsSorted(picked) || len(slices.Compact(picked)) != len(selected)) {
			t.Errorf("selected %v", picked)
		}
	})
}
