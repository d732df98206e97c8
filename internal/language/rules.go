// Package language holds each language's rules: how its words end, its clitics, and what folding merges.
// They are read from a small file, which docs/languages.md describes.
package language

import (
	"bytes"
	"encoding/json"
	"strings"
	"sync"
	"unicode"

	"caravan/internal/language/spelling"
)

// Rules is one language's file. It is safe for concurrent use.
type Rules struct {
	Code         string            `yaml:"code"`
	Also         []string          `yaml:"also"`   // Other names for it, besides its English one and its code of three letters.
	Like         string            `yaml:"like"`   // A built-in language, whose keys stand where this file has none.
	Source       string            `yaml:"source"` // Who wrote the rules, and who has checked them.
	Scripts      []string          `yaml:"scripts"`
	SharesScript []string          `yaml:"shares_script"`
	Rule         string            `yaml:"rule"`         // The default counting rule.
	Unit         string            `yaml:"unit"`         // What a corpus's size is counted in.
	Stops        string            `yaml:"stops"`        // Further marks that end a sentence, with or without a space after them.
	Articles     []string          `yaml:"articles"`     // Those that are written onto a word.
	Contractions map[string]string `yaml:"contractions"` // For each in which an article is changed, what it stands for.
	Ignored      []string          `yaml:"ignored"`      // Patterns that lenient removes, but for what their groups hold.
	FamilyNames  *FamilyNames      `yaml:"family_name_first"`
	Counting     `yaml:",inline"`

	File string `yaml:"-"`

	proclitics, enclitics forms
	classes               func() []Class // By character, for U+0000 to U+FFFF.
	folds                 func() []rune  // Likewise.
	plainForm, foldedForm func() *Form
	alone, runs           set
	leading, trailing     set
	merged                map[rune]rune // With spelling.Dropped for what folding drops.
}

// FamilyNames describes names that start with the family's.
type FamilyNames struct {
	Length   int      `yaml:"length"`   // In characters, where no space follows it; 0 if that varies.
	Longer   []string `yaml:"longer"`   // Those that have more.
	Foreign  string   `yaml:"foreign"`  // The characters that part a foreign name, which starts with the given one.
	Reversed bool     `yaml:"reversed"` // Other languages put the given name first.
}

// Counting is the rules that can change a count.
type Counting struct {
	// Sets of characters, each written as between the brackets of a regular expression.
	Alone    string `yaml:"alone" json:"alone,omitempty"`       // A word can end on either side of one.
	Runs     string `yaml:"runs" json:"runs,omitempty"`         // They join each other, and nothing else.
	Leading  string `yaml:"leading" json:"leading,omitempty"`   // No word ends with one.
	Trailing string `yaml:"trailing" json:"trailing,omitempty"` // No word starts with one, as with marks.

	// Slots in the order that they are written. Each holds one of its clitics, or none.
	Before [][]string `yaml:"before" json:"before,omitempty"`
	After  [][]string `yaml:"after" json:"after,omitempty"`

	Drop  string            `yaml:"drop" json:"drop,omitempty"`   // The set that folding removes.
	Merge map[string]string `yaml:"merge" json:"merge,omitempty"` // For a character, those that folding turns into it.
}

// Characters is the unit of a language that has no spaces.
const Characters = "characters"

// CountingRules is the ways in which an occurrence is counted.
var CountingRules = []string{"word", "clitic", "substring"}

// Unspaced reports whether a word can end with no space or punctuation after it.
func (r *Rules) Unspaced() bool { return r.Alone != "" || r.Runs != "" }

// Encode returns a text that is equal for rules that count alike. Decode reads it.
func (r *Rules) Encode(fold bool) string {
	c := r.Counting
	if !fold {
		c.Drop, c.Merge = "", nil
	}
	text, _ := json.Marshal(c) // It holds only strings.
	return string(text)
}

// Decode returns rules that count as the encoded ones do.
func Decode(text string) (*Rules, error) {
	r := &Rules{}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&r.Counting); err != nil {
		return nil, err
	}
	return r, r.compile()
}

const planeSize = 1 << 16

// tabled makes a table of f when it is first needed, since few commands need more than one language.
func tabled[T any](f func(rune) T) func() []T {
	return sync.OnceValue(func() []T {
		table := make([]T, planeSize)
		for c := range table {
			table[c] = f(rune(c))
		}
		return table
	})
}

func (r *Rules) fold(c rune) rune {
	if spelling.IsDirectionMark(c) {
		return spelling.Dropped
	}
	for _, form := range [...]rune{c, unicode.ToLower(c)} {
		if merged, ok := r.merged[form]; ok {
			return merged
		}
	}
	return unicode.ToLower(c)
}

// Fold returns the folded form of a character, or spelling.Dropped.
func (r *Rules) Fold(c rune) rune {
	if c < planeSize {
		return r.folds()[c]
	}
	return r.fold(c)
}

// AppendFolded appends a text to dst with each character folded. To match names, use a Form.
func (r *Rules) AppendFolded(dst, text []byte) []byte { return append(dst, bytes.Map(r.Fold, text)...) }

// Sentences is equal for rules that find the same sentences and mentions, and "" for the released ones.
func (r *Rules) Sentences() string {
	if own := r.Encode(false) + r.Stops; own != Released().Encode(false) {
		return own
	}
	return ""
}

// Words is equal for rules that give a tagger the same words, and "" for a language with spaces.
func (r *Rules) Words() string {
	if r.Unspaced() {
		return r.Encode(false)
	}
	return ""
}
