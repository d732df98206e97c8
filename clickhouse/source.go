package clickhouse

import (
	"embed"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"caravan/internal/base/digest"
)

//go:embed migrations/*.sql functions/*.sql views/*/*.sql derived/*/*.sql
var sqlFiles embed.FS

func readSQL(name string) string {
	text, err := sqlFiles.ReadFile(name)
	if err != nil {
		panic(err) // The files are part of the binary.
	}
	return string(text)
}

// sqlIn returns the files that match a pattern, in order of name.
func sqlIn(pattern string) []string {
	paths, _ := fs.Glob(sqlFiles, pattern) // The patterns are constants.
	return paths
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), ".sql") }

// piece is a named piece of SQL as it is in the source, where it may be a template.
type piece struct {
	name, sql string
	uses      []string      // Names of other pieces, of tables, and of nothing that we know.
	logic     func() string // A digest of it, without its comments and its layout.
}

func newPiece(name, sql string) piece {
	return piece{name, sql, namesIn(sql), sync.OnceValue(func() string { return digest.Of(logicOf(sql)) })}
}

// pieces finds them by name.
type pieces map[string]piece

// reach returns the pieces that some names lead to, each after those that it uses.
func (all pieces) reach(names ...string) (reached []piece) {
	seen := map[string]bool{}
	var add func(names []string)
	add = func(names []string) {
		for _, name := range names {
			if p, ok := all[name]; ok && !seen[name] {
				seen[name] = true
				add(p.uses)
				reached = append(reached, p)
			}
		}
	}
	add(names)
	return reached
}

// namesBehind returns some names, and every name in the pieces that they lead to.
func (all pieces) namesBehind(names ...string) []string {
	behind := slices.Clone(names)
	for _, p := range all.reach(names...) {
		behind = append(behind, p.uses...)
	}
	return slices.Compact(slices.Sorted(slices.Values(behind)))
}

// logicDigest is equal for SQL that differs only in comments and layout, in itself and in all that it uses.
func (all pieces) logicDigest(sql string) string {
	logic := []string{logicOf(sql)}
	for _, p := range all.reach(namesIn(sql)...) {
		logic = append(logic, p.logic())
	}
	return digest.Of(logic...)
}

// sourceTree is all the SQL but the migrations.
type sourceTree struct {
	functions, views []string // Their names.
	pieces           pieces   // The functions and the views.
	stages           []*stage // Each after those whose tables it reads.
	records          []string // The tables that the migrations make.
}

var (
	functionName = regexp.MustCompile(`CREATE OR REPLACE FUNCTION (\w+)`)
	createdTable = regexp.MustCompile(`CREATE TABLE IF NOT EXISTS (\w+)`)
)

var source = sync.OnceValue(func() *sourceTree {
	tree := &sourceTree{pieces: pieces{}}
	for _, file := range migrations {
		for _, match := range createdTable.FindAllStringSubmatch(readSQL(file), -1) {
			tree.records = append(tree.records, match[1])
		}
	}
	for _, file := range sqlIn("functions/*.sql") {
		for _, statement := range statements(readSQL(file)) {
			name := functionName.FindStringSubmatch(statement)[1]
			tree.functions, tree.pieces[name] = append(tree.functions, name), newPiece(name, statement)
		}
	}
	for _, file := range sqlIn("views/*/*.sql") {
		tree.views, tree.pieces[stem(file)] = append(tree.views, stem(file)), newPiece(stem(file), readSQL(file))
	}
	tree.stages = readStages(tree)
	return tree
})

// viewNames returns those of every view that we make, the derived tables' included.
func (tree *sourceTree) viewNames() []string {
	names := slices.Clone(tree.views)
	for _, st := range tree.stages {
		for _, table := range st.tables() {
			names = append(names, table.name)
		}
	}
	return names
}

// readsTables reports whether a function of ours does, itself or through another.
func (tree *sourceTree) readsTables(function string) bool {
	return slices.ContainsFunc(tree.pieces.namesBehind(function), func(name string) bool { return slices.Contains(tree.records, name) })
}
