package analysis

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/internal/present/chart"
	"caravan/internal/present/render"
)

// Section is one analysis of one score.
type Section struct {
	ID       string // Of its anchor and its exported files.
	Title    string
	Note     string
	Commands []string // What would fill it, if it has no rows.
	Result   *Result
	MadeBy   []Term      // Once it is filled, the score and each of the options that its numbers depend on.
	Chart    chart.Chart // Each point has its row's number.

	// For a paper's table.
	Beside [][2]string // The headers and columns that stand before the estimate.
	Brief  []string    // With no figure, its columns, if not all.

	measure  measure
	needs    []need
	widen    string // The command to show if all its needs are met, and yet it has no rows.
	template string
	sets     string                        // The prompt sets of those entities, if the template does not choose them. {column} is as below.
	behind   string                        // Which of a row's model, type, language and culture's entities it is made of, if not all. {column} is the row's value.
	place    func(Row) (chart.Point, bool) // Where a row goes in the figure, if anywhere. nil for no figure.
	estimate [3]string                     // The columns of value, low and high, if not so named.

	placesCultures bool // place gives each culture its own place, however many there are.
}

var noLine = math.NaN()

// Kind is the same for an analysis under every score.
func (sec *Section) Kind() string {
	if strings.HasPrefix(sec.ID, "cbs-") {
		return "cbs"
	}
	return strings.TrimSuffix(sec.ID, "-"+sec.measure.id)
}

// Score is TASK.SCORE, if it has one.
func (sec *Section) Score() string { return sec.measure.score }

// Task is "" for a section that is about none.
func (sec *Section) Task() string { return sec.measure.task }

// HasFigure reports whether a filled section has anything to draw.
func (sec *Section) HasFigure() bool { return sec.Chart.Panels() > 0 }

// Only says which rows the figure has, if the others differ from them all in culture, type or language.
func (sec *Section) Only() string {
	var parts []string
	for _, column := range []string{"culture", "type", "lang"} {
		first := sec.Result.Rows[sec.Chart.Points[0].Row]
		differs := func(r Row) bool { return r.Text(column) != first.Text(column) }
		if slices.ContainsFunc(sec.Result.Rows, differs) && !slices.ContainsFunc(sec.Chart.Points, func(p chart.Point) bool { return differs(sec.Result.Rows[p.Row]) }) {
			parts = append(parts, first.Shown(column))
		}
	}
	if parts == nil {
		return ""
	}
	return "Entities: " + strings.Join(parts, ", ") + "."
}

// Lacks returns the commands that must be run before a section can have rows.
func (s *Study) Lacks(sec *Section) (commands []string) {
	for _, lacks := range sec.needs {
		if command := lacks(s, sec.measure); command != "" {
			commands = append(commands, command)
		}
	}
	return commands
}

// Fill gives each section its Result and Chart, or else its Commands.
func (s *Study) Fill(ctx context.Context, sections ...*Section) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(3) // Planning a query takes one core.
	for _, sec := range sections {
		group.Go(func() error { return s.fill(ctx, sec) })
	}
	return group.Wait()
}

func (s *Study) fill(ctx context.Context, sec *Section) error {
	if !s.IsShown(sec) {
		return nil
	}
	if sec.Commands = s.Lacks(sec); len(sec.Commands) > 0 {
		return nil
	}
	sql := s.sql(sec.template, sec.measure)
	run := clickhouse.WithCallsExpanded(sql)
	if strings.Contains(sec.template, "$rule") { // Only what reads counts takes one.
		run = s.narrowed(run)
	}
	found, err := Query(ctx, s.store, run)
	if err != nil {
		return fmt.Errorf("%s: %w", sec.Title, err)
	}
	if found.SQL = sql; len(found.Rows) == 0 {
		sec.Commands = []string{s.unless(false, cmp.Or(sec.widen, "probe --model MODEL --task "+sec.measure.task+" --sample all"))}
		return nil
	}
	sec.MadeBy = s.madeBy(sec)
	if sec.Result = found; sec.place != nil {
		s.placeRows(sec)
	}
	return nil
}

func (s *Study) madeBy(sec *Section) (options []Term) {
	if sec.measure.task != "" && sec.measure.score != "" {
		options = append(options, Term{"score", sec.measure.score})
	}
	if corpora := slices.Sorted(maps.Values(s.corpus)); len(corpora) > 0 && (strings.Contains(sec.template, "$corpora") || strings.Contains(sec.template, "$first_corpus")) {
		options = append(options, Term{"corpus", strings.Join(slices.Compact(corpora), " and ")})
	}
	if strings.Contains(sec.template, "$rule") {
		options = append(options, Term{"counting rule", s.Rule})
	}
	return options
}

// FileName says what made a filled section, so that two downloads of it under other options do not look alike.
func (sec *Section) FileName(extension string) string {
	parts := []string{sec.Kind()}
	for _, option := range sec.MadeBy {
		parts = append(parts, notInFileName.ReplaceAllString(option.Meaning, "_"))
	}
	return strings.Join(parts, "-") + "." + extension
}

var notInFileName = regexp.MustCompile(`[^\pL\pN._-]+`)

// Heading is the title of a filled section, with what made its numbers.
func (sec *Section) Heading() string {
	var options []string
	for _, option := range sec.MadeBy {
		options = append(options, option.Word+" "+option.Meaning)
	}
	return strings.TrimSuffix(sec.Title+" ("+strings.Join(options, ", ")+")", " ()")
}

func (s *Study) placeRows(sec *Section) {
	estimate := cmp.Or(sec.estimate, [3]string{"value", "low", "high"})
	for i, r := range sec.Result.Rows {
		if point, drawn := sec.place(s.Shortened(r)); drawn {
			if _, hasCulture := r["culture"]; hasCulture && s.HasManyGroups() && !sec.placesCultures {
				point = amongCultures(&sec.Chart, point, r.Text("culture"))
			}
			point.Value, point.Low, point.High = r.Number(estimate[0]), r.Number(estimate[1]), r.Number(estimate[2])
			point.Row, point.Thin, point.Flag = i, r.Number("thin") == 1, strings.Join(r.gaps(), ", ")
			sec.Chart.Points = append(sec.Chart.Points, point)
		}
	}
	switch panels := sec.Chart.Panels(); {
	case panels == 0:
		sec.Note += " None of the rows that a figure would show has an estimate."
	case panels > chart.MaxPanels:
		sec.Note += fmt.Sprintf(" The figure has the first %d of %d panels; the CSV has them all.", chart.MaxPanels, panels)
	}
	if sec.Chart.LeavesOutRows() {
		sec.Note += fmt.Sprintf(" A panel has at most the %d highest and the %[1]d lowest rows; the CSV has them all.", chart.MaxRows/2)
	}
	sec.Note = strings.TrimSpace(sec.Note)
}

// Shortened returns a row with its models' short names.
func (s *Study) Shortened(r Row) Row {
	r = maps.Clone(r)
	for _, column := range []string{"model", "baseline", "against"} {
		if short, ok := s.short[r.Text(column)]; ok {
			r[column] = render.Cell{Text: short}
		}
	}
	return r
}

func title(parts ...string) string { return strings.Join(parts, " · ") }
