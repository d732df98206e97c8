package finetune

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"caravan/internal/language"
	"caravan/internal/testenv"
)

func TestParse(t *testing.T) {
	const ner = `ner [{[New York # and Rome] [B-LOC I-LOC O O I-LOC]  [New York Rome]} {[Ali] [S-PER]  [Ali]}]`
	for content, want := range map[string]string{
		"New\tB-LOC\nYork\tI-LOC\n#\tO\nand\tO\nRome\tI-LOC\n\nAli\tS-PER":                                                                 ner,
		"-DOCSTART- -X- O\r\n\r\n# text = O\r\nNew NNP B-LOC\r\nYork NNP I-LOC \r\n# # O\r\nand CC O\r\nRome NNP I-LOC\r\n\t\r\nAli S-PER": ner,
		"# sent_id = 1\n1-2\tوفي\t_\t_\t_\t_\t_\t_\t_\t_\n1\tو\t_\tCCONJ\t_\t_\t_\t_\t_\t_\n2\tفي\t_\tADP\t_\t_\t_\t_\t_\t_\n":             `pos [{[و في] [CCONJ ADP]  []}]`,
		"a\tO\nb\tLOC\n": "line 2: expected a word and then an IOB tag",
		"a\tO\nb\n":      "line 2: expected",
		"caf\xe9\tO\n":   "line 1 is not UTF-8",
		"\n":             "it has no sentence",
	} {
		sentences, task, err := parse(content)
		if got := fmt.Sprint(task, " ", sentences); (err == nil && got != want) || (err != nil && !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("%q: got %s and %v", content, got, err)
		}
	}
}

func TestPublishedFiles(t *testing.T) {
	for name, want := range map[string]string{"ner/en-uner-pud.conll": "ner 1000", "pos/ar_pud-ud-test.conllu.gz": "pos 1000", "pos/en_ewt-ud-train.conllu.gz": "pos 12544"} {
		sentences, task, err := ReadFile(testenv.Shared(t, name))
		if got := fmt.Sprint(task, " ", len(sentences)); got != want {
			t.Errorf("%s: got %s and %v", name, got, err)
		}
	}
}

func TestDistant(t *testing.T) {
	article := Article{"ورق عنب", "FOOD", "لا شيء هنا. نطبخ بورق عنب، أو ورق عنب.\nورق عنبر.\nنطبخ بورق عنب، أو ورق عنب."}
	if got, want := fmt.Sprint(Distant(language.Released(), []Article{article})), "[{[نطبخ بورق عنب ، أو ورق عنب .] [O B-FOOD I-FOOD O O B-FOOD I-FOOD O]  [ورق عنب]}]"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestDistantTagsEveryTypedFormOfAName(t *testing.T) {
	article := Article{"Ma'amoul bi-tamr", "FOOD", "We ate Ma’amoul\u00a0bi\u2011tamr today."}
	sentences := Distant(language.Plain(), []Article{article})
	if len(sentences) != 1 {
		t.Fatalf("got %v", sentences)
	}
	if tags := strings.Join(sentences[0].Tags, " "); !regexp.MustCompile(`^O O B-FOOD( I-FOOD)+ O O$`).MatchString(tags) {
		t.Errorf("%q has the tags %s", sentences[0].Words, tags)
	}
}

func TestSplitsKeepAnEntityTogether(t *testing.T) {
	var splits, reversed Splits
	for i := range 1000 {
		splits[0] = append(splits[0], Sentence{Words: []string{fmt.Sprint(i)}, Entities: []string{fmt.Sprint(i / 4)}})
	}
	reversed[0] = slices.Clone(splits[0])
	slices.Reverse(reversed[0])
	testenv.Must(t, splits.Complete(1, true, 0))
	testenv.Must(t, reversed.Complete(1, true, 0))
	if sizes := fmt.Sprint(len(splits[0]), len(splits[1]), len(splits[2])); sizes != "808 92 100" || fmt.Sprint(splits) != fmt.Sprint(reversed) {
		t.Errorf("sizes %s, or the order of the input matters", sizes)
	}
	for _, held := range splits[2] {
		if slices.Contains(splits.seen(), held.Entities[0]) {
			t.Fatalf("%s is both seen and held out", held.Entities)
		}
	}
	if err := (&Splits{{{Words: []string{"a"}}}}).Complete(1, false, 0); err == nil {
		t.Error("one sentence made three splits")
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a\tI-X\nb\tE-X\n\n# c\nd O\n")
	f.Fuzz(func(t *testing.T, content string) {
		sentences, _, _ := parse(content)
		for _, s := range sentences {
			if len(s.Words) == 0 || len(s.Words) != len(s.Tags) {
				t.Errorf("%q", s)
			}
		}
	})
}
