package spelling

import "testing"

func TestClean(t *testing.T) {
	for cell, want := range map[string]string{
		"Abu\u00a0Dhabi":              "Abu Dhabi",
		"Abu \u202f\u200b Dhabi":      "Abu Dhabi",
		"Abu\tDhabi\u3000City":        "Abu Dhabi City",
		"\ufeff Nizwa \u200b":         "Nizwa",
		"\u2067Niz\u00adwa\u2069":     "Nizwa",
		"\u200cNi\u200dzwa\u200d":     "Nizwa",
		"\u200cنزوى\u200c\u061c":      "نزوى",
		"Al\u2011Bahah\u2060":         "Al-Bahah",
		"I saw [MA\u200bSK]\u00a0now": "I saw [MASK] now",
	} {
		if got := Clean(cell); got != want {
			t.Errorf("%+q: got %+q, want %+q", cell, got, want)
		}
	}
	for _, spelling := range []string{"رستم\u200cآباد", "دوسته\u200cپه\u200c", "[MASK]\u200cها", "ශ්\u200dරී", "അവന്\u200d", "👩\u200d🍳", "山田\u3000太郎", "two  spaces", "two\nlines"} {
		if got := Clean(spelling); got != spelling {
			t.Errorf("%+q became %+q", spelling, got)
		}
	}
}

// A cell that was cleaned and written to a table is cleaned again when that is read.
func FuzzCleanTwice(f *testing.F) {
	f.Add("a \u00a0\u200c b\u200d")
	f.Add("ی\u200c\u200c ه\u200c\u200c")
	f.Fuzz(func(t *testing.T, cell string) {
		if once := Clean(cell); Clean(once) != once {
			t.Errorf("%+q became %+q, and then %+q", cell, once, Clean(once))
		}
	})
}
