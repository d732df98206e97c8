package naive

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"caravan/internal/language"
)

// scripts are small, so that random spellings overlap, nest and follow proclitics.
var scripts = [][]rune{
	[]rune("ab"),
	[]rune("яЯжЖёé Aa"),
	[]rune("aAbİıiΣσςKk -'"),
	[]rune("وفبكال "),
	[]rune("وفبكالمأإآٱیيکى\u0640\u064E\u0670\u200F\u200C، "),
	[]rune("서울부산 a1"),
	[]rune("東京𠮷々のゃカメー・、\u3099a"),
	[]rune("𐐀𐐨😀e\u0301\uFFFD ."),
	[]rune("aA'’ʼ`-\u2011–\"“  \u00A0\u202F\t\u00AD"),
	[]rune("eEéÉẹệHhẖ\u0301\u0302\u0323\u0331\u0344\u212B\u200E\u00AD "),
	[]rune("اأوؤبﻻﺑ\u0651\u064E\u0650\u0653\u0654\u0655\u0640 "),
	[]rune("가각\u1100\u1161\u11A8カガｶﾞ\u3099ﬁfＦi\uF900\u3000 "),
	[]rune("नऩज\u095B\u093C\u094D\u0951\u0D46\u0D3E\u0D4A\u200D "),
}

// own is characters of each kind that a script's rules tell apart.
var own = map[string]string{
	"Arabic": "وفبكالهۀہیى\u0654\u200C ", "Hebrew": "ושבמהא\u05B8־׳ ", "Devanagari": "कजा\u093C\u095Bत\u0901\u0902 ", "Gujarati": "નોએક\u0ABC\u0A81 ",
	"Malayalam": "കയിൽ്\u200D ", "Thai": "กเา\u0E31\u0E48ม1 ", "Han": "東京𠮷・·a1", "Katakana": "東々のゃカメー・\u3099a", "Hangul": "서울이에는a ", "Latin": "aệÊ ",
}

var invalid = []string{"\xff", "\xd9", "\x88", "\xc0\x80", "\xe2\x80", "\xed\xa0\x80", "\xf0\x9f\x98", "\xf8", "\xe0\x80\x80", "\xe6\x9d", "\xe6"}

// Random returns a dictionary and a text of about size bytes that is full of its
// spellings, their other typed forms, clitics, near misses and invalid UTF-8. Some alphabets have thousands of letters.
func Random(r *rand.Rand, rules *language.Rules, size int) (spellings []string, text string) {
	letters := slices.Clone(scripts[r.IntN(len(scripts))])
	if len(rules.Scripts) > 0 && r.IntN(3) > 0 {
		letters = []rune(own[rules.Scripts[len(rules.Scripts)-1]])
	}
	clitics := func(slots [][]string) (some string) {
		for _, slot := range slots {
			for range []int{0, 1, 1, 1, 1, 2}[r.IntN(6)] {
				some += slot[r.IntN(len(slot))]
			}
		}
		return some
	}
	if r.IntN(2) == 0 {
		letters = append(letters, scripts[r.IntN(len(scripts))]...)
	}
	some := func(n int) string {
		runes := make([]rune, n)
		for i := range runes {
			runes[i] = letters[r.IntN(len(letters))]
		}
		return string(runes)
	}
	for range 1 + r.IntN(30) {
		spellings = append(spellings, some(1+r.IntN([]int{3, 3, 8, 8, 8, 256}[r.IntN(6)])))
	}
	if extra := []int{0, 0, 0, 60, 90, 300, 2500}[r.IntN(7)]; extra > 0 {
		first := []rune{0x100, 0x400, 0x4E00}[r.IntN(3)]
		for i := 0; i < extra; i += 5 {
			spellings = append(spellings, string([]rune{first + rune(i), first + rune(i+1), first + rune(i+2), first + rune(i+3), first + rune(i+4)}))
		}
		for range 8 {
			letters = append(letters, first+rune(r.IntN(extra)))
			spellings = append(spellings, some(1+r.IntN(3)))
		}
	}
	var out strings.Builder
	damage := []int{1, 60}[r.IntN(2)] // Seldom in half the texts, whose clean stretches then take the fast paths.
	for out.Len() < size {
		switch spelling := spellings[r.IntN(len(spellings))]; r.IntN(12) {
		case 0, 1:
			out.WriteString(spelling)
		case 2:
			out.WriteString(Retype(r, spelling))
		case 3:
			if cut := spelling[:r.IntN(len(spelling))]; utf8.ValidString(cut) || r.IntN(damage) == 0 {
				out.WriteString(cut)
			}
		case 4:
			if r.IntN(damage) == 0 {
				out.WriteString(invalid[r.IntN(len(invalid))])
			}
		case 5:
			out.WriteString([]string{" ", " ", "x"}[r.IntN(3)] + clitics(rules.Before))
		case 6:
			out.WriteString(" " + clitics(rules.Before) + spelling + clitics(rules.After) + []string{" ", " ", "x"}[r.IntN(3)])
		case 7:
			out.WriteString(" ")
		default:
			out.WriteString(some(r.IntN(12)))
		}
	}
	return spellings, out.String()
}

// Retype returns a text as someone else might type it: with other apostrophes, quotes, hyphens and spaces, and perhaps with decomposed accents.
func Retype(r *rand.Rand, text string) string {
	if r.IntN(2) == 0 {
		text = strings.ReplaceAll(norm.NFD.String(text), norm.GraphemeJoiner, "")
	}
	groups := append([][]string{{" ", "\u00A0", "\u202F", "\u2009", "\u3000"}}, Alike...)
	var retyped strings.Builder
	for _, c := range text {
		form := string(c)
		for _, group := range groups {
			if slices.Contains(group, form) {
				form = group[r.IntN(len(group))]
			}
		}
		retyped.WriteString(form)
	}
	return retyped.String()
}

// Language returns each built-in language in turn, the plain rules, and some that no built-in one has.
func Language(turn uint64) *language.Rules {
	all := append(slices.Clone(language.Builtin()), language.Plain(), unusual())
	return all[turn%uint64(len(all))]
}

// Unusual is a language file with clitics on both sides, and with cases.
const Unusual = "{code: xx, before: [[A, ab, bbbbb], [я]], after: [[b, Я]], drop: k, merge: {ı: I, e: é}}"

var unusual = sync.OnceValue(func() *language.Rules {
	rules, _ := language.Parse(Unusual)
	return rules
})
