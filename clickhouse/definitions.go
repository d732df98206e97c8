package clickhouse

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"caravan/internal/base/digest"
	"caravan/internal/language"
	"caravan/internal/task"
)

// definition is a function, a view or a derived table's storage, as this store should have it. None holds a record, so any can be made anew.
type definition struct {
	Name   string `ch:"name"`
	Kind   string `ch:"kind"`   // As DROP takes it.
	Digest string `ch:"digest"` // Of its text and of all that it uses, since a view keeps its own copy of its functions, and its columns' types.

	create string
	stage  string // Of a derived table.
}

const (
	functionKind = "FUNCTION"
	viewKind     = "VIEW"
	tableKind    = "TABLE"
)

// catalog is what the SQL is filled in with: the store's languages and tasks.
type catalog struct {
	languages language.Catalog
	tasks     []*scoring

	// definitions returns all that the store should have, each after those that it uses.
	definitions func() []definition
}

// catalogs keeps a function that gives each catalog, by its files. Every refresh needs it, and it takes as long to make as a few queries.
var catalogs sync.Map

// Prepare does ahead of Open what needs no server.
func Prepare() { catalogOf(language.Builtin(), task.Builtin()).definitions() }

func (s *Store) catalog(ctx context.Context) (*catalog, error) {
	languages, err := s.Languages.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	tasks, err := s.Tasks.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	return catalogOf(languages, tasks), nil
}

func catalogOf(languages language.Catalog, tasks task.Catalog) *catalog {
	files := slices.Concat(column(languages, func(r *language.Rules) string { return r.File }), column(tasks, func(t *task.Task) string { return t.File }))
	made, _ := catalogs.LoadOrStore(digest.Of(files...), sync.OnceValue(func() *catalog { return newCatalog(languages, tasks) }))
	return made.(func() *catalog)()
}

func newCatalog(languages language.Catalog, tasks task.Catalog) *catalog {
	c := &catalog{languages: languages}
	for _, t := range tasks {
		c.tasks = append(c.tasks, newScoring(t, languages))
	}
	c.definitions = sync.OnceValue(c.makeDefinitions)
	return c
}

// filled returns the functions and views, with their templates filled.
func (c *catalog) filled() pieces {
	var scoreNames, lowerIsBetter, namingCountries []string
	for _, t := range c.tasks {
		scoreNames, lowerIsBetter = append(scoreNames, t.ScoreNames()...), append(lowerIsBetter, t.LowerIsBetter()...)
		if t.NamesCountries {
			namingCountries = append(namingCountries, t.Name)
		}
	}
	functions := languageFunctions(c.languages)
	functions["stages"] = func() []*stage { return source().stages }
	functions["scoreNames"] = func() []string { return scoreNames }
	functions["lowerIsBetter"] = func() []string { return lowerIsBetter }
	functions["namingCountries"] = func() []string { return namingCountries }
	all := pieces{}
	for name, p := range source().pieces {
		if sql := fill(p.sql, functions, c.tasks); sql != p.sql {
			p = newPiece(name, sql)
		}
		all[name] = p
	}
	return all
}

func (c *catalog) makeDefinitions() (all []definition) {
	tree, digests := source(), map[string]string{}
	add := func(d definition, parts ...string) {
		d.Digest = digest.Of(parts...)
		all, digests[d.Name] = append(all, d), d.Digest
	}
	all = append(all, countryNames())
	for _, st := range tree.stages {
		for _, table := range st.tables() {
			add(definition{Name: table.storage(), Kind: tableKind, create: table.createStorage(), stage: st.Name}, st.digest)
			view := createView(table.name, table.about, table.view(st))
			add(definition{Name: table.name, Kind: viewKind, create: view}, view, st.digest)
		}
	}
	filled := c.filled()
	for _, p := range filled.reach(slices.Concat(tree.functions, tree.views)...) {
		d := definition{Name: p.name, Kind: functionKind, create: p.sql}
		if !strings.HasPrefix(p.name, functionPrefix) {
			about, query := opening(p.sql)
			d.Kind, d.create = viewKind, createView(p.name, about, WithCallsExpanded(query))
		}
		parts := []string{d.create, fmt.Sprint(Schema())} // A migration may change a column's type.
		for _, used := range p.uses {
			parts = append(parts, digests[used])
		}
		add(d, parts...)
	}
	return all
}

func createView(name, about, query string) string {
	return "CREATE OR REPLACE VIEW " + name + " AS (\n" + query + ") COMMENT " + Literal(about)
}

// changes is what must be done to give a store its definitions.
type changes struct{ create, drop []definition }

func (c changes) isEmpty() bool { return len(c.create)+len(c.drop) == 0 }

func (s *Store) changes(ctx context.Context, wanted []definition) (c changes, err error) {
	// One that has been dropped behind our back has no digest.
	stored, err := selectAll[definition](ctx, s, `
		SELECT name, toString(d.kind) AS kind,
			if(d.kind = 'FUNCTION' OR name IN (SELECT name FROM system.tables WHERE database = currentDatabase()), d.digest, '') AS digest
		FROM definitions AS d FINAL WHERE NOT is_gone`)
	if err != nil {
		return c, err
	}
	hasFunctions := s.hasFunctions(ctx, wanted)
	left := map[string]definition{}
	for _, d := range stored {
		left[d.Name] = d
	}
	var remade []string // Stages, all of whose tables are made anew if one is.
	for _, d := range wanted {
		if d.stage != "" && left[d.Name].Digest != d.Digest {
			remade = append(remade, d.stage)
		}
	}
	for _, d := range wanted {
		if left[d.Name].Digest != d.Digest || slices.Contains(remade, d.stage) || (d.Kind == functionKind && !hasFunctions) {
			c.create = append(c.create, d)
		}
		delete(left, d.Name)
	}
	for _, d := range left {
		c.drop = append(c.drop, d)
	}
	return c, nil
}

// define gives the store the functions, views and derived tables of this version, and of its own languages and tasks.
func (s *Store) define(ctx context.Context) error {
	c, err := s.catalog(ctx)
	if err != nil {
		return err
	}
	needed, err := s.changes(ctx, c.definitions())
	if err != nil || needed.isEmpty() {
		return err
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	_, err = s.defineLocked(ctx)
	return err
}

// defineLocked is define for the holder of the lock. It looks afresh, and returns the catalog that the store now follows.
func (s *Store) defineLocked(ctx context.Context) (*catalog, error) {
	if _, err := s.schemaVersion(ctx); err != nil {
		return nil, err
	}
	c, err := s.catalog(ctx)
	if err != nil {
		return nil, err
	}
	wanted := c.definitions()
	needed, err := s.changes(ctx, wanted)
	if err != nil || needed.isEmpty() {
		return c, err
	}
	ctx = withLongQueries(ctx)
	// What is about to change is first noted as unknown, so that after a kill it is made again, whatever is wanted by then.
	if err := s.noteDefinitions(ctx, needed.create, func(d definition) []any { return []any{d.Name, d.Kind, "", false} }); err != nil {
		return nil, err
	}
	if err := s.exec(ctx, "TRUNCATE TABLE refreshes"); err != nil {
		return nil, err
	}
	for _, d := range needed.drop {
		if err := s.dropDefinition(ctx, d); err != nil {
			return nil, fmt.Errorf("dropping %s: %w", d.Name, err)
		}
	}
	if err := s.forgetRemovedStages(ctx); err != nil {
		return nil, err
	}
	for _, d := range needed.create {
		if err := s.createDefinition(ctx, d); err != nil {
			return nil, fmt.Errorf("creating %s: %w", d.Name, err)
		}
	}
	if err := s.markFunctions(ctx, wanted); err != nil {
		return nil, err
	}
	if err := s.noteDefinitions(ctx, needed.drop, func(d definition) []any { return []any{d.Name, d.Kind, "", true} }); err != nil {
		return nil, err
	}
	return c, s.noteDefinitions(ctx, needed.create, func(d definition) []any { return []any{d.Name, d.Kind, d.Digest, false} })
}

// forgetRemovedStages deletes the builds of each stage that has left the source, which freshness would otherwise list for ever.
func (s *Store) forgetRemovedStages(ctx context.Context) error {
	removed, err := selectValue[[]string](ctx, s, "SELECT groupUniqArray(toString(stage)) FROM builds WHERE stage NOT IN ?", stageNames(source().stages))
	for _, name := range removed {
		if err := s.forgetBuilds(ctx, name); err != nil {
			return err
		}
	}
	return err
}

func (s *Store) forgetBuilds(ctx context.Context, stage string) error {
	return s.exec(ctx, "ALTER TABLE builds DROP PARTITION ?", stage)
}

func (s *Store) noteDefinitions(ctx context.Context, some []definition, row func(definition) []any) error {
	return insert(ctx, s, "definitions (name, kind, digest, is_gone)", some, row)
}

func (s *Store) createDefinition(ctx context.Context, d definition) error {
	if d.Kind == functionKind {
		return s.createFunction(ctx, d.create)
	}
	if d.stage != "" {
		if err := s.forgetBuilds(ctx, d.stage); err != nil {
			return err
		}
	}
	if err := s.exec(ctx, d.create); err != nil || d.Name != countryNames().Name {
		return err
	}
	return s.fillCountryNames(ctx)
}

func (s *Store) dropDefinition(ctx context.Context, d definition) error {
	if d.Kind == functionKind {
		d.Name += s.conn.suffix
	}
	return s.exec(ctx, "DROP "+d.Kind+" IF EXISTS `"+d.Name+"`")
}
