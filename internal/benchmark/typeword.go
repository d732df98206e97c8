package benchmark

import (
	"cmp"
	"regexp"
	"strings"
)

// typeWords is the paper's words (appendix B.2), by the first word of a type's name.
var typeWords = map[string]string{
	"location": "location", "name": "person's name", "author": "author name", "food": "food dish",
	"beverage": "drink", "sport": "football club",
}

// A name can mention both kinds of building. Its head decides: "Kharkiv Cathedral
// Mosque" is a mosque, and in Arabic the head comes first.
var (
	englishMosque  = regexp.MustCompile(`(?i)\b(mosque|masjid)`)
	englishChurch  = regexp.MustCompile(`(?i)\b(church|cathedral|basilica|chapel|abbey|monastery|convent|minster|priory)`)
	arabicBuilding = regexp.MustCompile(`(مسجد|مساجد|جامع(?:[^ة]|$))|كنيس|كاتدرائ|بازيليك|بازليك|(?:^| )دير `)
)

func (l *loader) chooseTypeWords() {
	for i := range l.Entities {
		e := &l.Entities[i]
		e.TypeWord = make([]string, len(e.Text))
		for lang := range e.Text {
			e.TypeWord[lang] = cmp.Or(l.entityRows[i].Get("type_word"), l.typeWords[e.Type], typeWord(*e, lang))
		}
	}
}

// typeWord returns what a QA prompt calls an entity when it shows e.Text[lang].
func typeWord(e Entity, lang int) string {
	head, _, _ := strings.Cut(strings.NewReplacer("_", "-", " ", "-").Replace(e.Type), "-")
	if head != "religious" {
		return cmp.Or(typeWords[strings.TrimSuffix(head, "s")], e.Type)
	}
	word := building(e.Text[lang])
	for _, other := range e.Text {
		if word == "" {
			word = building(other)
		}
	}
	byCulture := map[string]string{arab: "mosque", western: "church"}[e.Culture]
	return cmp.Or(word, byCulture, "place of worship")
}

func building(name string) string {
	arabic := arabicBuilding.FindStringSubmatch(name)
	switch {
	case englishMosque.MatchString(name), arabic != nil && arabic[1] != "":
		return "mosque"
	case englishChurch.MatchString(name), arabic != nil:
		return "church"
	}
	return ""
}
