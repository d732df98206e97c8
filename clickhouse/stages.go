package clickhouse

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"caravan/internal/base/digest"
	"caravan/internal/regression"
)

// stage is a folder of derived/. Its tables are built together, a unit at a time.
//
// units.sql lists the units that the records call for. Each other file is a derived table, or a step towards one. They read the
// units that are being built from the table "due", and any of the stage's own tables as far as this build has filled it.
// "due" also has the build's number, in this_build.
type stage struct {
	Name string

	units     string
	files     []stageFile // Each after those that it reads.
	fragments string      // Definitions of the templates that the files paste in.
	byTask    bool        // Its files are templates over one task.
	needs     []*stage    // Those whose tables it reads, directly or not.
	records   []string    // The tables of records that it reads itself.
	digest    string      // Of its SQL. When that changes, its tables are made anew.
}

// stageFile is a derived table, or a step, which is a temporary table.
type stageFile struct {
	name, about string
	query       string // A table's SELECT, which may come to nothing for a task; or a step's whole statement.

	// Of a table only.
	columns    []string
	columnsSQL string
	orderBy    string
}

func (f stageFile) isTable() bool { return f.columns != nil }

// storage is the table that holds every build's rows. The view with the file's own name shows those of the latest builds.
func (f stageFile) storage() string { return storagePrefix + f.name }

const (
	synced = "fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1"

	storagePrefix = "derived_"
	scoringStage  = "answers" // The one that evaluates the tasks' scores.
)

var (
	tableFile  = regexp.MustCompile(`(?s)^CREATE TABLE \w+\n\(\n(.*?)\n\)\nORDER BY (.*?);\n\n(.*?)INSERT INTO \w+\n(.*)`)
	columnName = regexp.MustCompile(`(?m)^    (\w+) `)
	taskField  = regexp.MustCompile(`\{\{[^}"]*\.[A-Z]`)
)

func parseStageFile(name, sql string) stageFile {
	f := stageFile{name: name}
	f.about, f.query = opening(sql)
	if parts := tableFile.FindStringSubmatch(f.query); parts != nil {
		f.columnsSQL, f.orderBy, f.query = parts[1], parts[2], parts[3]+parts[4]
		for _, match := range columnName.FindAllStringSubmatch(f.columnsSQL, -1) {
			f.columns = append(f.columns, match[1])
		}
	}
	return f
}

func readStages(tree *sourceTree) (ordered []*stage) {
	byName, stageOf, reads := map[string]*stage{}, map[string]string{}, map[string][]string{}
	for _, units := range sqlIn("derived/*/units.sql") {
		st, text := readStage(tree, path.Dir(units))
		byName[st.Name], reads[st.Name] = st, tree.pieces.namesBehind(namesIn(text)...)
		for _, table := range st.tables() {
			stageOf[table.name] = st.Name
		}
	}
	graph := pieces{}
	for name, names := range reads {
		node := piece{name: name}
		for _, read := range names {
			node.uses = append(node.uses, stageOf[read])
		}
		graph[name] = node
	}
	for _, node := range graph.reach(slices.Sorted(maps.Keys(byName))...) {
		st := byName[node.name]
		for _, needed := range graph.reach(node.name) {
			if needed.name != st.Name {
				st.needs = append(st.needs, byName[needed.name])
			}
		}
		for _, table := range reads[st.Name] {
			if slices.Contains(tree.records, table) && table != "builds" {
				st.records = append(st.records, table)
			}
		}
		ordered = append(ordered, st)
	}
	return ordered
}

// readStage also returns all the stage's text.
func readStage(tree *sourceTree, folder string) (st *stage, text string) {
	st = &stage{Name: path.Base(folder)}
	own := pieces{}
	for _, file := range sqlIn(folder + "/*.sql") {
		name, sql := stem(file), readSQL(file)
		text += sql + "\n"
		switch _, statement := opening(sql); {
		case name == "units":
			st.units = sql
		case strings.Contains(statement, "CREATE "):
			own[name] = newPiece(name, sql)
		default:
			st.fragments += fmt.Sprintf("{{define %q}}\n%s{{end}}", name, sql)
		}
	}
	if fits, ok := own[fittedParts]; ok {
		fits.uses = fittedPartsReads
		own[fittedParts], text = fits, text+regression.Version
	}
	for _, p := range own.reach(slices.Sorted(maps.Keys(own))...) {
		st.files = append(st.files, parseStageFile(p.name, p.sql))
	}
	st.byTask = taskField.MatchString(text)
	if st.Name == scoringStage {
		st.digest = digest.Of(logicOf(text)) // The functions that it calls differ from task to task, and go into each task's grading.
	} else {
		st.digest = tree.pieces.logicDigest(text)
	}
	return st, text
}

func stageNames(stages []*stage) []string {
	return column(stages, func(st *stage) string { return st.Name })
}

// Units returns the query that lists them.
func (st *stage) Units() string { return st.fill(st.units, nil) }

func (st *stage) tables() []stageFile {
	return slices.DeleteFunc(slices.Clone(st.files), func(f stageFile) bool { return !f.isTable() })
}

func (tree *sourceTree) stage(name string) *stage {
	return tree.stages[slices.IndexFunc(tree.stages, func(st *stage) bool { return st.Name == name })]
}

// stagesBehind returns the stages that must be up to date before some views can be read, in the order in which they are built.
func (tree *sourceTree) stagesBehind(names ...string) []*stage {
	behind := tree.pieces.namesBehind(names...)
	if slices.Contains(behind, "builds") {
		return tree.stages
	}
	var wanted []*stage
	for _, st := range tree.stages {
		if slices.ContainsFunc(st.tables(), func(f stageFile) bool { return slices.Contains(behind, f.name) }) {
			wanted = append(append(wanted, st), st.needs...)
		}
	}
	return slices.DeleteFunc(slices.Clone(tree.stages), func(st *stage) bool { return !slices.Contains(wanted, st) })
}

// createStorage returns the statement that makes a table's storage anew. Its rows are synced before a build is named.
func (f stageFile) createStorage() string {
	return fmt.Sprintf(`CREATE OR REPLACE TABLE %s
(
    unit UInt64,
    build UInt64,
    INDEX builds build TYPE minmax,
%s
)
ENGINE = MergeTree ORDER BY %s
SETTINGS `+synced+`, old_parts_lifetime = 0
COMMENT %s`, f.storage(), f.columnsSQL, f.orderBy, Literal(f.about+"\nThis table also has rows of builds that no longer stand: read the view "+f.name+"."))
}

// view returns the query for the rows that stand.
func (f stageFile) view(st *stage) string {
	return fmt.Sprintf("SELECT %s FROM %s\nWHERE (unit, build) IN (SELECT unit, max(build) FROM builds WHERE stage = %s GROUP BY unit)\n",
		strings.Join(f.columns, ", "), f.storage(), Literal(st.Name))
}
