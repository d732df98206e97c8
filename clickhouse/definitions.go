package clickhouse

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"caravan/internal/base/digest"
	"caravan/internal/language"
)

// definition is a function or a view.
type definition struct {
	name, sql string
	uses      []string // The names in it that may be other definitions.
	ofTasks   bool     // Its sql is a template over the tasks.
}

// definitions is what functions/ and views/ hold, each after those that it uses.
type definitions struct {
	functions, views []definition
	stamp            string // Of the functions.
	digest           string // Of them all.
	grading          string // Of those that make what is stored when a set is sealed.
}

var (
	comment      = regexp.MustCompile(`(?m)^\s*--.*$`)
	functionName = regexp.MustCompile(`(?m)^CREATE OR REPLACE FUNCTION (\w+)`)
	reference    = regexp.MustCompile(`(?:\b(?:FROM|JOIN|IN)\s+|'\^)(\w+)|\b(caravan_\w+)`)
)

func newDefinition(name, sql string) definition {
	d := definition{name: name, sql: sql}
	for _, match := range reference.FindAllStringSubmatch(comment.ReplaceAllString(sql, ""), -1) {
		d.uses = append(d.uses, match[1]+match[2])
	}
	return d
}

var builtinDefinitions = sync.OnceValue(func() definitions { return makeDefinitions(language.Builtin()) })

// Prepare does ahead of Open what needs no server.
func Prepare() { builtinDefinitions() }

func loadDefinitions(languages language.Catalog) definitions {
	if slices.Equal(languages, language.Builtin()) {
		return builtinDefinitions()
	}
	return makeDefinitions(languages)
}

func makeDefinitions(languages language.Catalog) definitions {
	var functions, views []definition
	paths, _ := fs.Glob(sqlFiles, "functions/*.sql")
	for _, file := range paths {
		for _, statement := range statements(withLanguages(readSQL(file), languages)) {
			functions = append(functions, newDefinition(functionName.FindStringSubmatch(statement)[1], statement))
		}
	}
	paths, _ = fs.Glob(sqlFiles, "views/*/*.sql")
	for _, file := range paths {
		name := strings.TrimSuffix(path.Base(file), ".sql")
		view := newDefinition(name, "CREATE OR REPLACE VIEW "+name+" AS\n"+readSQL(file))
		view.ofTasks = path.Dir(file) == "views/tasks"
		views = append(views, view)
	}
	all := slices.Concat(functions, views)
	var sealedViews []string
	for _, step := range sealSteps {
		sealedViews = append(sealedViews, step.view)
	}
	// Functions belong to the server, where another store may have other languages. The last one says whose they are.
	stamp := definition{name: "caravan_functions", sql: "CREATE OR REPLACE FUNCTION caravan_functions AS () -> " + Literal(digestOf(functions))}
	return definitions{
		stamp:     digestOf(functions),
		functions: append(inOrder(functions, names(functions)), stamp), views: inOrder(views, names(views)),
		digest: digest.Of(strconv.Itoa(len(migrations)), digestOf(all)),
		// A task's file can call any function.
		grading: digestOf(inOrder(all, append(sealedViews, names(functions)...))),
	}
}

// inOrder returns the wanted definitions and those that they use, each after what it uses.
func inOrder(all []definition, wanted []string) (ordered []definition) {
	left := map[string]definition{}
	for _, d := range all {
		left[d.name] = d
	}
	var add func(names []string)
	add = func(names []string) {
		for _, name := range names {
			if d, ok := left[name]; ok {
				delete(left, name)
				add(d.uses)
				ordered = append(ordered, d)
			}
		}
	}
	add(wanted)
	return ordered
}

func names(all []definition) (list []string) {
	for _, d := range all {
		list = append(list, d.name)
	}
	return list
}

func digestOf(all []definition) string {
	var texts []string
	for _, d := range all {
		texts = append(texts, d.sql)
	}
	return digest.Of(texts...)
}
