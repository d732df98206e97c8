package wikipedia

import (
	"fmt"
	"testing"

	"caravan/internal/language"
)

func TestGivenNames(t *testing.T) {
	for _, c := range [][5]string{ // The language, the two titles, the article's start, and the names.
		{"ar", "نجيب محفوظ", "Naguib Mahfouz", "", "[[نجيب Naguib] [نجيب محفوظ Naguib Mahfouz]]"},
		{"ko", "김연아", "Kim Yuna", "", "[[연아 Yuna]]"},
		{"ko", "남궁민", "Namkoong Min", "", "[[민 Min]]"},
		{"ko", "빅토르 위고", "Victor Hugo", "", "[[빅토르 Victor] [빅토르 위고 Victor Hugo]]"},
		{"zh", "欧阳修", "Ouyang Xiu", "", "[[修 Xiu]]"},
		{"zh", "马克·吐温", "Mark Twain", "", "[[马克 Mark] [马克 吐温 Mark Twain]]"},
		{"ja", "村上春樹", "Haruki Murakami", "村上 春樹（むらかみ はるき）は", "[[春樹 Haruki]]"},
		{"vi", "Trịnh Công Sơn", "Trinh Cong Son", "", "[[Sơn Son] [Công Sơn Cong Son]]"},
	} {
		rules := [2]*language.Rules{language.Builtin().For(c[0]), language.Builtin().For("en")}
		if got := fmt.Sprint(givenNames(rules, [2]string{c[1], c[2]}, c[3])); got != c[4] {
			t.Errorf("%s: got %s, want %s", c[1], got, c[4])
		}
	}
}
