package finetune

import (
	"fmt"
	"strings"
	"testing"

	"caravan/internal/language"
	"caravan/internal/testenv"
)

func TestWordsAndTagsAreFoundInAnyColumns(t *testing.T) {
	rows := [][2]string{{"In", "O"}, {"1990", "O"}, {"Sfax", "B-LOC"}, {"#", "O"}}
	for _, form := range []string{
		"N\tW\tT", "N W T", "N\tW\tT\tO", "N\tW\tT\t-\tstephen", "N\tW\tNNP\tO\tT", "W\tT\tO", "W\tT\tT", "W NNP B-NP T", "W\t\tT",
		"7\tN\tW\tT", "news/01 0 N W T", "1-N\tW\tT", "N\tW\t_\tT\t_\t_\t_\t_\t_\t_", "W\tT\u200f\u00a0",
	} {
		content := "# sent_id = 1\n"
		for i, row := range rows {
			content += strings.NewReplacer("NNP", "NNP", "B-NP", "B-NP", "N", fmt.Sprint(i+1), "W", row[0], "T", row[1]).Replace(form) + "\n"
		}
		sentences, task, err := parse(content)
		if got := fmt.Sprint(task, sentences); got != "ner[{[In 1990 Sfax #] [O O B-LOC O]  [Sfax]}]" {
			t.Errorf("%q: got %s and %v", form, got, err)
		}
	}
}

func TestAWordKeepsItsSpaces(t *testing.T) {
	for _, content := range []string{"in\tO\nAbu Dhabi\tB-LOC\n", "1\tin\tO\n2\tAbu Dhabi \tB-LOC\n", "in\tIN\tO\nAbu Dhabi\t\tB-LOC\n"} {
		sentences, _, err := parse(content)
		if got := fmt.Sprintf("%q", sentences); got != `[{["in" "Abu Dhabi"] ["O" "B-LOC"] "" ["Abu Dhabi"]}]` {
			t.Errorf("%q: got %s and %v", content, got, err)
		}
	}
}

func TestUnclearColumnsAreRefused(t *testing.T) {
	for content, want := range map[string]string{
		"in O\nAbu Dhabi B-LOC\nnow O\n":                   "line 2 has 3 columns, and most have 2",
		"in\tO\nSfax\tB-LOC\tO\nnow\tO\n":                  "line 2 has 3 columns",
		"in\tO\nnow\tO\n\n1\tSfax\tB-LOC\n":                "line 4 has 3 columns",
		"1\tFC\tB-ORG\tO\n2\tSfax\tI-ORG\tB-LOC\n":         "columns 3 and 4 both mark entities; keep one, for example with `cut -f 2,3`",
		"1\tin\tO\tO\n2\tSfax\tLOC\tO\n3\tnow\tO\tO\n":     "line 2: expected",
		"1 in\tO\n2 old\tO\n3 Sfax\tB-LOC\n":               "most words have a space",
		"1\tin\tO\tO\n2\tSfax\tB_LOC\tO\n3\tX\tB-LOC\tO\n": "line 2: expected",
	} {
		if sentences, _, err := parse(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v and %v", content, sentences, err)
		}
	}
}

func TestPackedFiles(t *testing.T) {
	const content = "Sfax\tB-LOC\n"
	for _, c := range [][3]string{
		{"a.conll.xz", testenv.XZ(t, content), "[Sfax]"},
		{"a.conll", testenv.Gzip(t, content), "[Sfax]"},
		{"a.conll.zst", content, "its name says zstd"},
		{"a.conll.gz", testenv.LFSPointer, "Git LFS pointer"},
	} {
		sentences, _, err := ReadFile(testenv.Write(t, t.TempDir(), c[0], c[1]))
		if got := fmt.Sprint(sentences, err); !strings.Contains(got, c[2]) {
			t.Errorf("%s: got %s", c[0], got)
		}
	}
}

func TestAnArticleMentionsItsEntityInAnyTypedForm(t *testing.T) {
	if got := fmt.Sprint(Distant(language.Released(), []Article{{"Sana`a", "LOC", "Sana’a is high"}})); got != "[{[Sana’a is high] [B-LOC O O]  [Sana`a]}]" {
		t.Errorf("got %s", got)
	}
	if got := fmt.Sprint(Distant(language.Released(), []Article{{"Abu Dhabi", "LOC", "In Abu\u00a0Dhabi"}})); got != "[{[In Abu Dhabi] [O B-LOC I-LOC]  [Abu Dhabi]}]" {
		t.Errorf("got %s", got)
	}
}
