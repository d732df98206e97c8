package spelling

import "unicode"

// script returns the name of a letter's script, or "" for anything else.
func script(r rune) string {
	if !unicode.IsLetter(r) {
		return ""
	}
	for name, table := range unicode.Scripts {
		if name != "Common" && unicode.Is(table, r) {
			return name
		}
	}
	return ""
}

// Scripts remembers the script of each character, which is slow to look up.
type Scripts map[rune]string

// In returns the scripts that text has a letter of.
func (s Scripts) In(text string) map[string]bool {
	found := map[string]bool{}
	for _, r := range text {
		if _, known := s[r]; !known {
			s[r] = script(r)
		}
		found[s[r]] = true
	}
	delete(found, "")
	return found
}
