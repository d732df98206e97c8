package language

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

//go:embed builtin/*.yaml
var builtinFiles embed.FS

// Builtin returns the languages that come with caravan, by code.
var Builtin = sync.OnceValue(func() (all Catalog) {
	paths, _ := fs.Glob(builtinFiles, "builtin/*.yaml")
	for _, path := range paths {
		text, _ := builtinFiles.ReadFile(path)
		r, err := Parse(string(text))
		if err != nil {
			panic(fmt.Errorf("%s: %w", path, err)) // The files are part of the binary.
		}
		all = append(all, r)
	}
	return all
})

// Plain is the rules of a language with no file: a word is a run of letters, marks and digits, and folding is lower-casing.
var Plain = sync.OnceValue(func() *Rules {
	r, _ := Parse("code: plain")
	r.File = ""
	return r
})

// Released is the rules that every language had in storage format 1. What was stored under them names no rules.
func Released() *Rules { return Builtin().For("ar") }

// Catalog is languages: the built-in ones in order of code, and then any others.
type Catalog []*Rules

// With returns the catalog with a language added, or in place of the one of its code.
func (c Catalog) With(r *Rules) Catalog {
	with := slices.Clone(c)
	if i := c.index(r.Code); i >= 0 {
		with[i] = r
		return with
	}
	return append(with, r)
}

func (c Catalog) index(code string) int {
	return slices.IndexFunc(c, func(r *Rules) bool { return r.Code == code })
}

// Names returns the code of each language by every name that it has.
func (c Catalog) Names() map[string]string {
	names := map[string]string{}
	for _, r := range slices.Backward(c) {
		for _, name := range r.Also {
			names[strings.ToLower(name)] = r.Code
		}
		if base, err := language.ParseBase(r.Code); err == nil {
			names[base.ISO3()], names[strings.ToLower(Name(r.Code))] = r.Code, r.Code
		}
	}
	for _, r := range c {
		names[r.Code] = r.Code
	}
	return names
}

// For returns the rules of a column such as zh, zh-hant or chinese, or Plain. A nil catalog is the built-in one.
func (c Catalog) For(column string) *Rules {
	if c == nil {
		c = Builtin()
	}
	if i := c.index(column); i >= 0 {
		return c[i]
	}
	column, names := strings.ToLower(column), c.Names()
	start, _, _ := strings.Cut(strings.ReplaceAll(column, "_", "-"), "-")
	if code := cmp.Or(names[column], names[start]); code != "" {
		return c[c.index(code)]
	}
	return Plain()
}

// Of guesses a text's rules from its script: those of the first language that it has a letter of, other than a Latin one, or else English's.
func (c Catalog) Of(text string) *Rules {
	for _, r := range c {
		for _, script := range r.Scripts {
			if table := unicode.Scripts[script]; script != "Latin" && strings.ContainsFunc(text, func(c rune) bool { return unicode.Is(table, c) }) {
				return r
			}
		}
	}
	return c.For("en")
}

// ShareScript reports whether either language's file says that the other is written in its script.
func (c Catalog) ShareScript(a, b string) bool {
	return slices.Contains(c.For(a).SharesScript, Base(b)) || slices.Contains(c.For(b).SharesScript, Base(a))
}

// ForCorpus returns the rules by which a corpus in one language is searched for the spellings of another. In the spellings'
// script the question is what would look like a mention, so their rules hold. Elsewhere the words end as the corpus's do.
func (c Catalog) ForCorpus(corpus, spellings string) *Rules {
	if own := c.For(corpus); own != Plain() && !c.ShareScript(corpus, spellings) {
		return own
	}
	return c.For(spellings)
}

// Base gives en for en-US and eng, ar for arb, and he for iw.
func Base(code string) string {
	tag, err := (language.Default | language.Macro).Parse(code)
	if err != nil {
		return code
	}
	base, _ := tag.Base()
	return base.String()
}

// Name returns a language's English name, or else its code.
func Name(code string) string {
	if tag, err := language.Parse(code); err == nil {
		return cmp.Or(display.English.Languages().Name(tag), code)
	}
	return code
}
