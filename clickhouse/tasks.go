package clickhouse

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"caravan/internal/base/digest"
	"caravan/internal/task"
)

// Tasks returns the built-in tasks and those that have been probed with, whose names win.
func (s *Store) Tasks(ctx context.Context) (task.Catalog, error) {
	files, err := selectValue[[]string](ctx, s, "SELECT groupArray(file) FROM task_rows FINAL WHERE file != ''")
	catalog := task.Builtin()
	for _, file := range files {
		t, err := task.Parse(file)
		if err != nil {
			return nil, fmt.Errorf("a task in the task_rows table: %w", err)
		}
		catalog = catalog.With(t)
	}
	return catalog, err
}

// CheckTask returns why a task could not be saved.
func (s *Store) CheckTask(ctx context.Context, t *task.Task) error {
	known, err := s.Tasks(ctx)
	if err != nil {
		return err
	}
	before := known.Named(t.Name)
	if before != nil && before.File == t.File {
		return nil
	}
	asked, err := selectValue[uint64](ctx, s, "SELECT count() FROM subscriptions WHERE prompt_set IN (SELECT prompt_set FROM prompt_set_rows WHERE task = ?)", t.Name)
	if err != nil {
		return err
	}
	if before != nil && before.Ask != t.Ask && asked > 0 {
		return fmt.Errorf("the task %s has been probed with ask: %s, not %s: give this one another name", t.Name, before.Ask, t.Ask)
	}
	graded, err := s.graded(ctx, t)
	if err != nil {
		return err
	}
	return s.tryScores(ctx, graded)
}

// SaveTask makes t the task of its name: its scores then apply to every answer that was given under
// that name. On the set's benchmark, the report then prefers the sets that are worded as it is.
func (s *Store) SaveTask(ctx context.Context, t *task.Task, set PromptSet) error {
	wording, err := selectValue[string](ctx, s, "SELECT argMax(wording, saved_at) FROM task_wordings WHERE task = ? AND benchmark = ?", t.Name, set.Benchmark)
	if err == nil && wording != set.Wording {
		err = insertOne(ctx, s, "task_wordings (task, benchmark, wording)", t.Name, set.Benchmark, set.Wording)
	}
	if err != nil {
		return err
	}
	file := t.File
	if own := task.Builtin().Named(t.Name); own != nil && own.File == file {
		file = ""
	}
	stored, err := selectValue[string](ctx, s, "SELECT argMax(file, saved_at) FROM task_rows WHERE task = ?", t.Name)
	if err != nil || stored == file {
		return err
	}
	if err := s.CheckTask(ctx, t); err != nil {
		return err
	}
	if err := insertOne(ctx, s, "task_rows (task, file)", t.Name, file); err != nil {
		return err
	}
	return s.renderTaskViews(ctx)
}

// gradedTask is a task as the templates in views/tasks take it.
type gradedTask struct {
	Name      string
	Ask       task.Ask
	ControlOf string
	Scores    []gradedScore // With expressions that are known to be safe.
	Rankings  []string
	Grading   string
}

type gradedScore struct {
	task.Score
	Place                   int
	IsVariant               bool
	ValueFault, WeightFault string
}

func (s *Store) graded(ctx context.Context, t *task.Task) (g gradedTask, err error) {
	g = gradedTask{Name: t.Name, Ask: t.Ask, ControlOf: t.ControlOf, Rankings: t.Rankings()}
	grading := []string{s.definitions.grading, t.Name, string(t.Ask)}
	for i, score := range t.Scores {
		name := "the score " + t.Name + "." + score.Name
		for _, expression := range []*string{&score.Value, &score.Weight} {
			if !slices.Contains(task.Builtin(), t) {
				if *expression, err = s.safeExpression(ctx, *expression); err != nil {
					return g, fmt.Errorf("%s: %w", name, err)
				}
			}
			*expression = inRowLanguage(*expression)
			grading = append(grading, *expression)
		}
		g.Scores = append(g.Scores, gradedScore{
			Score: score, Place: i + 1, IsVariant: slices.Contains(t.Variants, score.Name),
			ValueFault: name + " is not from 0 to 1 for some answer" + mendAdvice, WeightFault: name + " has a weight that is not from 0 to 1e9" + mendAdvice,
		})
	}
	g.Grading = digest.Short(grading...)
	return g, nil
}

// gradedCatalog is every task, and a digest that the views made of them carry as their comment.
type gradedCatalog struct {
	tasks  []gradedTask
	digest string
}

func (s *Store) catalogDigest(catalog task.Catalog) string {
	parts := []string{s.definitions.digest}
	for _, t := range catalog {
		parts = append(parts, t.File)
	}
	return digest.Of(parts...)
}

func (s *Store) gradedTasks(ctx context.Context) (gradedCatalog, error) {
	catalog, err := s.Tasks(ctx)
	all := gradedCatalog{digest: s.catalogDigest(catalog)}
	for _, t := range catalog {
		g, err := s.graded(ctx, t)
		if err != nil {
			return all, err
		}
		all.tasks = append(all.tasks, g)
	}
	return all, err
}

func (s *Store) defineViews(ctx context.Context, views []definition, catalog gradedCatalog) error {
	views = slices.Clone(views)
	for i, view := range views {
		if !view.ofTasks {
			continue
		}
		var sql strings.Builder
		form := template.Must(template.New(view.name).Funcs(template.FuncMap{"literal": Literal}).Parse(view.sql))
		if err := form.Execute(&sql, catalog.tasks); err != nil {
			return err
		}
		head, query, _ := strings.Cut(sql.String(), "\n")
		views[i].sql = head + " (\n" + query + ") COMMENT " + Literal(catalog.digest)
	}
	return s.define(ctx, views)
}

// renderTaskViews makes the views in views/tasks those of the stored tasks. It looks
// again after it writes, since another command may have saved a task meanwhile.
func (s *Store) renderTaskViews(ctx context.Context) error {
	views := slices.DeleteFunc(slices.Clone(s.definitions.views), func(d definition) bool { return !d.ofTasks })
	for range 20 {
		catalog, err := s.Tasks(ctx)
		if err != nil {
			return err
		}
		current, err := selectValue[uint64](ctx, s,
			"SELECT count() FROM system.tables WHERE database = currentDatabase() AND name IN ? AND comment = ?", names(views), s.catalogDigest(catalog))
		if err != nil || current == uint64(len(views)) {
			return err
		}
		graded, err := s.gradedTasks(ctx)
		if err != nil {
			return err
		}
		if err := s.defineViews(ctx, views, graded); err != nil {
			return err
		}
	}
	return fmt.Errorf("the views %s keep being replaced: is another version of caravan using this store?", strings.Join(names(views), ", "))
}
