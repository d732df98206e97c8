package naive

import (
	"math/rand/v2"
	"strings"
	"unicode/utf8"
)

// scripts are small, so that random spellings overlap, nest and follow proclitics.
var scripts = [][]rune{
	[]rune("ab"),
	[]rune("яЯжЖёé Aa"),
	[]rune("aAbİıiΣσςKk -'"),
	[]rune("وفبكال "),
	[]rune("وفبكالمأإآٱیيکى\u0640\u064E\u0670\u200F\u200C، "),
	[]rune("서울부산 a1"),
	[]rune("𐐀𐐨😀e\u0301\uFFFD ."),
}

var invalid = []string{"\xff", "\xd9", "\x88", "\xc0\x80", "\xe2\x80", "\xed\xa0\x80", "\xf0\x9f\x98", "\xf8"}

// Random returns a dictionary and a text of about size bytes that is full of its
// spellings, near misses and invalid UTF-8. Some alphabets have thousands of letters.
func Random(r *rand.Rand, size int) (spellings []string, text string) {
	letters := append([]rune(nil), scripts[r.IntN(len(scripts))]...)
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
		case 0, 1, 2:
			out.WriteString(spelling)
		case 3:
			if cut := spelling[:r.IntN(len(spelling))]; utf8.ValidString(cut) || r.IntN(damage) == 0 {
				out.WriteString(cut)
			}
		case 4:
			if r.IntN(damage) == 0 {
				out.WriteString(invalid[r.IntN(len(invalid))])
			}
		case 5, 6:
			out.WriteString([]string{" ", " و", " بال", " ولل", " فكال", "xوبال", " لال", " ا"}[r.IntN(8)])
		case 7:
			out.WriteString(" ")
		default:
			out.WriteString(some(r.IntN(12)))
		}
	}
	return spellings, out.String()
}
