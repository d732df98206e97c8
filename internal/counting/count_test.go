package counting

import (
	"strings"
	"testing"

	"caravan/internal/config"
)

func TestWhichSpellingsACorpusIsMatchedAgainst(t *testing.T) {
	for _, c := range []struct{ languages, lang, spelling, want string }{
		{"ar en", "en-us", "", "en"}, {"ar en", "arb", "", "ar"}, {"ar en", "fa", "", "ar"}, {"ar en", "fr", "EN", "en"},
		{"en", "fr", "", "en"}, {"ko", "ja", "", "ko"}, {"ja ko en", "zh", "", "ja"}, {"gu hi mr en", "ne", "", ""}, {"fr ko", "ja", "", ""}, {"ar en", "fa", "ur", ""},
	} {
		got, err := spellingLanguage(nil, strings.Fields(c.languages), config.CorpusSpec{Lang: c.lang, Spelling: c.spelling})
		if got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}
