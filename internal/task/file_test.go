package task

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"caravan/internal/testenv"
)

const good = `name: mine
ask: choose
prompt: |-
  Is {entity} in عمان?
  Answer:
choices: [yes, no, 007]
scores:
  right: reply = answer
`

func TestAFileAsPeopleSaveIt(t *testing.T) {
	want, err := Parse(good)
	testenv.Must(t, err)
	if got := want.Choices.In("ar"); len(got) != 3 || got[0][0] != "yes" || got[2][0] != "007" || want.Contexts != NoContexts {
		t.Errorf("got %+v", want)
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(good)
	testenv.Must(t, err)
	for _, text := range []string{"\uFEFF" + good, strings.ReplaceAll(good, "\n", "\r\n"), wide, "---\n" + good + "---\n", strings.TrimSpace(good)} {
		got, err := Read(testenv.Write(t, t.TempDir(), "t.yaml", text))
		if err != nil || got.Digest() != want.Digest() {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
}

func TestBadFiles(t *testing.T) {
	for _, c := range [][3]string{
		{"ask: choose", "ask: guess", "ask is one of"},
		{"choices:", "choises:", "choises: line 6: unknown key"},
		{"name: mine", "name: a.b", "name must be"},
		{"name: mine", "name: a\nname: b", "given twice"},
		{"[yes, no, 007]", "[yes]", "a list of 2"},
		{"[yes, no, 007]", "[yes, yes]", "given twice"},
		{"ask: choose", "ask: generate", "go together"},
		{"{entity}", "it", "no placeholder"},
		{"{entity}", "{{entity}}", "single braces"},
		{"{entity}", "{text}", "contexts must say"},
		{"scores:", "answer: {country}\nscores:", "needs quotes"},
		{"  right: reply = answer", "  right: {value: '1', better: less}", "higher or lower"},
		{"scores:\n  right: reply = answer", "", "at least one score"},
		{"scores:", "sample: 0\nscores:", "a number from 1"},
		{"answer\n", "answer\n---\nname: other\n", "holds one task"},
		{"عمان", "\xe9", "UTF-8"},
		{"عمان", strings.Repeat("x", maxFileBytes), "limit of 256 KiB"},
		{good, "# Nothing", "is empty"},
		{"name: mine", "name: qa", "give yours another name"},
	} {
		_, err := Builtin().Find(testenv.Write(t, t.TempDir(), "t.yaml", strings.Replace(good, c[0], c[1], 1)))
		if err == nil || !strings.Contains(err.Error(), c[2]) || !strings.Contains(err.Error(), "t.yaml") {
			t.Errorf("with %.40q: got %v, want %q", c[1], err, c[2])
		}
	}
}
