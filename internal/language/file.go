package language

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"caravan/internal/base/textfile"
	"caravan/internal/base/yamlerror"
	"caravan/internal/language/spelling"
)

const (
	// MaxClitics is the most characters that can be attached on one side of a name.
	MaxClitics = 32

	maxFileBytes = 64 << 10
	maxForms     = 100_000
	maxFolded    = 2000
	maxGroups    = 9 // That a replacement can name.
)

// Read reads and checks a language file.
func Read(path string) (*Rules, error) {
	text, err := textfile.Read(path, maxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot read the language file: %w", err)
	}
	r, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Parse reads and checks the text of a language file.
func Parse(text string) (*Rules, error) {
	r := &Rules{File: text}
	if err := r.overlay(text); err != nil {
		return nil, err
	}
	if r.Code = strings.ToLower(norm.NFKC.String(r.Code)); !code.MatchString(r.Code) || utf8.RuneCountInString(r.Code) > 40 {
		return nil, fmt.Errorf("code takes the name of a language's column, such as ko or zh-hant, not %.40q", r.Code)
	}
	if err := r.compile(); err != nil {
		return nil, err
	}
	r.Rule = cmp.Or(r.Rule, CountingRules[0])
	if r.Unspaced() {
		r.Unit = Characters
	}
	r.Unit = cmp.Or(r.Unit, "words")
	return r, r.check()
}

var (
	code       = regexp.MustCompile(`^\pL[\pL\pN_ -]*$`)
	unknownKey = regexp.MustCompile(`field (.*) not found in type \S+`)
)

// overlay sets the keys that a file has, over those of the language that it is like.
func (r *Rules) overlay(text string) error {
	var own Rules
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&own); errors.Is(err, io.EOF) {
		return errors.New("the language file is empty")
	} else if err != nil {
		if tabErr := yamlerror.TabIndent(text, err); tabErr != nil {
			return tabErr
		}
		return errors.New(unknownKey.ReplaceAllString(err.Error(), `unknown key "$1"`))
	}
	var more any
	if err := decoder.Decode(&more); more != nil || (err != nil && !errors.Is(err, io.EOF)) {
		return errors.New("a language file holds one language, and this has more after ---")
	}
	if own.Like != "" {
		parent, err := builtinFiles.ReadFile("builtin/" + own.Like + ".yaml")
		if err != nil {
			return fmt.Errorf("like takes a built-in language, which `caravan languages` lists, not %.40q", own.Like)
		}
		if err := r.overlay(string(parent)); err != nil {
			return err
		}
		r.Also = nil
	}
	return yaml.Unmarshal([]byte(text), r)
}

// compile checks the rules of counting, and prepares them.
func (r *Rules) compile() (err error) {
	var drop set
	for _, s := range []struct {
		key, text string
		parsed    *set
	}{{"alone", r.Alone, &r.alone}, {"runs", r.Runs, &r.runs}, {"leading", r.Leading, &r.leading}, {"trailing", r.Trailing, &r.trailing}, {"drop", r.Drop, &drop}} {
		if *s.parsed, err = parseSet(s.text); err != nil {
			return fmt.Errorf("%s: %w", s.key, err)
		}
	}
	if r.Unspaced() && len(r.Before)+len(r.After) > 0 {
		return errors.New("with alone or runs a word ends with no space, so there is no place for the clitics of before and after")
	}
	if !r.Unspaced() && r.Leading+r.Trailing != "" {
		return errors.New("leading and trailing go with alone or runs")
	}
	if r.proclitics, err = fill(r.Before); err != nil {
		return fmt.Errorf("before: %w", err)
	}
	if r.enclitics, err = fill(r.After); err != nil {
		return fmt.Errorf("after: %w", err)
	}
	r.classes, r.folds = tabled(r.classify), tabled(r.fold)
	r.plainForm = sync.OnceValue(func() *Form { return newForm(r, false) })
	r.foldedForm = sync.OnceValue(func() *Form { return newForm(r, true) })
	return r.compileFolding(drop)
}

func fill(slots [][]string) (forms, error) {
	f := forms{all: map[string]bool{"": true}}
	for _, slot := range slots {
		if len(slot) == 0 {
			return f, errors.New("a slot is empty")
		}
		for _, start := range slices.Collect(maps.Keys(f.all)) {
			for _, clitic := range slot {
				if clitic == "" || strings.ContainsFunc(clitic, func(c rune) bool { return !spelling.IsWord(c) }) {
					return f, fmt.Errorf("%.40q is not all letters, marks and digits; anything else ends a word anyway", clitic)
				}
				f.all[start+clitic], f.longest = true, max(f.longest, len(start+clitic))
				if len(f.all) > maxForms || utf8.RuneCountInString(start+clitic) > MaxClitics {
					return f, fmt.Errorf("the slots can be filled in at most %d ways, each of at most %d characters", maxForms, MaxClitics)
				}
			}
		}
	}
	return f, nil
}

func (r *Rules) compileFolding(drop set) error {
	r.merged = map[rune]rune{}
	for pair := range slices.Chunk(drop, 2) {
		for c := pair[0]; c <= pair[1] && len(r.merged) <= maxFolded; c++ {
			r.merged[c] = spelling.Dropped
		}
	}
	for _, key := range slices.Sorted(maps.Keys(r.Merge)) {
		target := []rune(key)
		if len(target) != 1 {
			return fmt.Errorf("merge: %+.40q is not one character", key)
		}
		for _, c := range r.Merge[key] {
			if _, twice := r.merged[c]; twice {
				return fmt.Errorf("merge: %q is dropped or merged already", c)
			}
			r.merged[c] = target[0]
		}
	}
	if len(r.merged) > maxFolded {
		return fmt.Errorf("drop and merge have more characters than the limit of %d", maxFolded)
	}
	for c, target := range r.merged {
		if unicode.IsControl(c) || (target != spelling.Dropped && unicode.IsControl(target)) {
			return errors.New("drop and merge cannot have a line end or another control character")
		}
		// Text may be folded twice on its way.
		if target != spelling.Dropped && r.fold(target) != target {
			return fmt.Errorf("merge: %q is itself changed by folding, so give its folded form", target)
		}
	}
	return nil
}

func (r *Rules) check() error {
	if !slices.Contains(CountingRules, r.Rule) {
		return fmt.Errorf("rule takes one of %s, not %.40q", strings.Join(CountingRules, ", "), r.Rule)
	}
	if r.Unit == Characters && !r.Unspaced() {
		return errors.New("unit only names what stands between spaces; characters are counted where a language has alone or runs")
	}
	for _, script := range r.Scripts {
		if unicode.Scripts[script] == nil {
			return fmt.Errorf("scripts takes Unicode's names, such as Hangul, not %.40q", script)
		}
	}
	if slices.Contains(r.Articles, "") {
		return errors.New("articles has an empty one")
	}
	groups := min(1, len(r.Articles))
	for _, pattern := range r.Ignored {
		parsed, err := regexp.Compile(pattern)
		if err != nil {
			return fmt.Errorf("ignored: %w", err)
		}
		if groups += parsed.NumSubexp(); groups > maxGroups {
			return fmt.Errorf("ignored has more groups than the limit of %d, one of which the articles take; (?:…) is no group", maxGroups)
		}
	}
	return nil
}
