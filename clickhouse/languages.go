package clickhouse

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"caravan/internal/base/digest"
	"caravan/internal/language"
)

// Languages holds the language files that users have added or changed.
type Languages struct{ store *Store }

// Catalog returns the built-in languages and those that have been saved, whose codes win.
func (r Languages) Catalog(ctx context.Context) (language.Catalog, error) {
	files, err := selectValue[[]string](ctx, r.store, "SELECT arraySort(groupArray((code, file))).2 FROM language_rows FINAL WHERE file != ''")
	catalog := language.Builtin()
	for _, file := range files {
		rules, err := language.Parse(file)
		if err != nil {
			return nil, fmt.Errorf("a language in the language_rows table: %w", err)
		}
		catalog = catalog.With(rules)
	}
	return catalog, err
}

// Save makes each the language of its code. If that is a change, the next refresh scores its answers again.
func (r Languages) Save(ctx context.Context, all []*language.Rules) error {
	stored, err := r.Catalog(ctx)
	if err != nil {
		return err
	}
	var rows [][]any
	for _, rules := range all {
		switch {
		case slices.ContainsFunc(stored, func(r *language.Rules) bool { return r.File == rules.File }):
		case slices.Contains(language.Builtin(), rules):
			rows = append(rows, []any{rules.Code, ""})
		default:
			rows = append(rows, []any{rules.Code, rules.File})
		}
	}
	if err := insert(ctx, r.store, "language_rows (code, file)", rows, asIs); err != nil || len(rows) == 0 {
		return err
	}
	return r.store.define(ctx)
}

// alike is the languages for which a rule has one value.
type alike struct {
	Codes []string
	Value any
}

// ruleOf returns what one of a language's methods gives.
func ruleOf(rules *language.Rules, rule string) any {
	return reflect.ValueOf(rules).MethodByName(rule).Call(nil)[0].Interface()
}

// judgingDigests keeps each language's digest, since working out its patterns takes time.
var judgingDigests sync.Map

// judgingDigest changes when a language's replies would be judged otherwise.
func judgingDigest(rules *language.Rules) string {
	if known, ok := judgingDigests.Load(rules); ok {
		return known.(string)
	}
	var parts []string
	for _, rule := range []string{"Translation", "Article", "Lenience", "Opening", "Closing"} {
		parts = append(parts, fmt.Sprint(ruleOf(rules, rule)))
	}
	judgingDigests.Store(rules, digest.Short(parts...))
	return digest.Short(parts...)
}

// languageFunctions is what the templates in functions/ can ask about the languages.
func languageFunctions(catalog language.Catalog) template.FuncMap {
	codeOf := catalog.Names()
	names := slices.Sorted(maps.Keys(codeOf))
	all := append(slices.Clip(catalog), language.Plain())
	return template.FuncMap{
		"names":        func() []string { return names },
		"codes":        func() []string { return column(names, func(name string) string { return codeOf[name] }) },
		"files":        func() []string { return column(all, func(r *language.Rules) string { return r.Code }) },
		"defaultRules": func() []string { return column(all, func(r *language.Rules) string { return r.Rule }) },
		"digests":      func() []string { return column(all, judgingDigest) },
		"released":     language.Released,
		"by": func(rule string) (groups []alike) {
			for _, rules := range all {
				value := ruleOf(rules, rule)
				i := slices.IndexFunc(groups, func(g alike) bool { return reflect.DeepEqual(g.Value, value) })
				if i < 0 {
					i, groups = len(groups), append(groups, alike{Value: value})
				}
				groups[i].Codes = append(groups[i].Codes, rules.Code)
			}
			return groups
		},
	}
}

// byScript is the functions that guess a text's language, and string literals, so that what is inside them is passed over.
var byScript = regexp.MustCompile(`\bcaravan_(exact|lenient|contains|choice|trim|fold)\(|'(?s:[^'\\]|\\.)*'`)

// inRowLanguage makes a score's expression follow the rules of each row's language.
func inRowLanguage(expression string) string {
	return byScript.ReplaceAllStringFunc(expression, func(call string) string {
		if call[0] == '\'' {
			return call
		}
		return strings.TrimSuffix(call, "(") + "_in(lang, "
	})
}
