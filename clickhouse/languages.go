package clickhouse

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"caravan/internal/language"
)

// Languages returns the built-in languages and those that have been saved, whose codes win.
func (s *Store) Languages(ctx context.Context) (language.Catalog, error) {
	files, err := selectValue[[]string](ctx, s, "SELECT arraySort(groupArray((code, file))).2 FROM language_rows FINAL WHERE file != ''")
	if exceptionCode(err) == unknownTable { // It is still to be migrated.
		err = nil
	}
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

// SaveLanguages makes each the language of its code. If that is a change, the stored answers are scored again.
// It must not run beside other calls.
func (s *Store) SaveLanguages(ctx context.Context, all []*language.Rules) error {
	stored, err := s.Languages(ctx)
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
	if err := insert(ctx, s, "language_rows (code, file)", rows, asIs); err != nil || len(rows) == 0 {
		return err
	}
	return s.migrate(ctx)
}

// alike is the languages for which a rule has one value.
type alike struct {
	Codes []string
	Value any
}

// withLanguages fills a template of functions.
func withLanguages(sql string, catalog language.Catalog) string {
	names := catalog.Names()
	var filled strings.Builder
	form := template.Must(template.New("").Funcs(template.FuncMap{
		"literal": Literal,
		"list": func(texts []string) string {
			literals := make([]string, len(texts))
			for i, text := range texts {
				literals[i] = Literal(text)
			}
			return "[" + strings.Join(literals, ", ") + "]"
		},
		"names": func() []string { return slices.Sorted(maps.Keys(names)) },
		"codes": func() (codes []string) {
			for _, name := range slices.Sorted(maps.Keys(names)) {
				codes = append(codes, names[name])
			}
			return codes
		},
		"by": func(rule string) (groups []alike) {
			for _, rules := range append(slices.Clip(catalog), language.Plain()) {
				value := reflect.ValueOf(rules).MethodByName(rule).Call(nil)[0].Interface()
				i := slices.IndexFunc(groups, func(g alike) bool { return reflect.DeepEqual(g.Value, value) })
				if i < 0 {
					i, groups = len(groups), append(groups, alike{Value: value})
				}
				groups[i].Codes = append(groups[i].Codes, rules.Code)
			}
			return groups
		},
		"released": language.Released,
	}).Parse(sql))
	if err := form.Execute(&filled, catalog); err != nil {
		panic(err) // The files are part of the binary.
	}
	return filled.String()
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
