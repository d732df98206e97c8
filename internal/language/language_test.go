package language

import (
	"strings"
	"testing"
	"unicode/utf16"

	"caravan/internal/testenv"
)

func TestBadFilesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "is empty",
		"code: xx\nmerge:\n\ta: b":      "line 3: it is indented with a tab",
		"rule: word":                    "code takes",
		"code: xx\nclitics: [a]":        `unknown key "clitics"`,
		"code: xx\n---\ncode: yy":       "holds one language",
		"code: xx\nlike: ../ar":         "like takes a built-in language",
		"code: xx\nrule: words":         "rule takes one of",
		"code: xx\nscripts: [Korean]":   "Unicode's names",
		"code: xx\nalone: '\\p{Hanzi}'": "alone: ",
		"code: xx\nruns: 'a]b[c'":       "runs: ",
		"code: xx\nleading: a":          "go with alone or runs",
		"code: xx\nlike: ko\nalone: a":  "no place for the clitics",
		"code: xx\nbefore: [a, b]":      "line 2",
		"code: xx\nbefore: [[]]":        "a slot is empty",
		"code: xx\nafter: [[\"'s\"]]":   "ends a word anyway",
		"code: xx\nmerge: {ab: c}":      "not one character",
		"code: xx\nmerge: {a: b, c: b}": "merged already",
		"code: xx\nmerge: {a: b, c: a}": "itself changed by folding",
		"code: xx\ndrop: '\\n'":         "control character",
		"code: xx\ndrop: '\\p{Han}'":    "limit of 2000",
		"code: xx\nignored: ['(']":      "ignored: ",
		"code: xx\nunit: characters":    "characters are counted where",
		"code: xx\nafter: [" + strings.Repeat("[a, b, c, d, e, f, g, h, i], ", 9) + "]": "at most 100000 ways",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAFileAsEditorsSaveIt(t *testing.T) {
	korean := Builtin().For("ko")
	wide := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(korean.File)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{"\uFEFF" + strings.ReplaceAll(korean.File, "\n", "\r\n"), string(wide)} {
		got, err := Read(testenv.Write(t, t.TempDir(), "ko.yaml", text))
		if testenv.Must(t, err); got.Encode(true) != korean.Encode(true) {
			t.Errorf("got %s", got.Encode(true))
		}
	}
}

// A job of format 1 names no rules, and stands for these.
func TestTheReleasedRulesDoNotChange(t *testing.T) {
	const want = `{"before":[["و","ف"],["ب","ك","ل","ال","بال","كال","لل"]],"drop":"\\x{0640}\\x{064B}-\\x{065F}\\x{0670}","merge":{"ا":"آأإٱ","ك":"ک","ي":"ی"}}`
	for _, lang := range []string{"ar", "en"} {
		if got := Builtin().For(lang).Encode(true); got != want {
			t.Errorf("%s has %s", lang, got)
		}
	}
}

func TestTheShippedLanguages(t *testing.T) {
	var codes []string
	for _, r := range Builtin() {
		codes = append(codes, r.Code)
		decoded, err := Decode(r.Encode(true))
		if testenv.Must(t, err); decoded.Encode(true) != r.Encode(true) || !strings.Contains(r.Source, "Model-written") {
			t.Errorf("%s: %s, by %q", r.Code, decoded.Encode(true), r.Source)
		}
	}
	if got := strings.Join(codes, " "); got != "ar en fa gu he hi ja ko ml mr th ur vi zh" {
		t.Error(got)
	}
}

func TestWhichRulesApply(t *testing.T) {
	all := Builtin()
	for column, want := range map[string]string{"zh-Hant": "zh", "zh_TW": "zh", "Korean": "ko", "jpn": "ja", "iw": "he", "fr": "plain"} {
		if got := all.For(column).Code; got != want {
			t.Errorf("%s takes %s, want %s", column, got, want)
		}
	}
	// A corpus's language, the spellings', and whose rules count.
	for _, c := range [][3]string{{"fa", "ar", "ar"}, {"tg", "ar", "ar"}, {"zh", "ja", "ja"}, {"ja", "en", "ja"}, {"ko", "ko", "ko"}} {
		if got := all.ForCorpus(c[0], c[1]).Code; got != c[2] {
			t.Errorf("%q: got %s", c, got)
		}
	}
	lao := []string{"ວຽງຈັນ", "ຫຼວງພະບາງ", "Paris"}
	if all.Doubt("lo", lao) == "" || all.Doubt("th", lao) != "" || all.Doubt("fr", lao[1:]) != "" {
		t.Error("only a language with no file and no spaces is warned of")
	}
	// A corpus's language, and the spellings'.
	for pair, refused := range map[[2]string]bool{{"lo", "lo"}: true, {"km", "en"}: true, {"th", "en"}: false, {"yue", "zh"}: false, {"fr", "en"}: false, {"my-Latn", "en"}: false} {
		if err := all.CheckCorpus(pair[0], pair[1], nil); (err != nil) != refused {
			t.Errorf("%q: %v", pair, err)
		}
	}
}
