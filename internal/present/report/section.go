package report

import (
	"context"
	"fmt"
	"math"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/present/chart"
)

// section is one analysis of one task.
type section struct {
	ID       string // Of its anchor and its exported files.
	Title    string
	Note     string
	Commands []string // What would fill it, if it has no rows.
	Result   *result

	measure  measure
	needs    []need
	widen    string // The command to show if all its needs are met, and yet it has no rows.
	template string
	chart    chart.Chart
	place    func(row) (chart.Point, bool) // Where a row goes in the figure, if anywhere. nil for no figure.
	estimate [3]string                     // The columns of value, low and high, if not so named.
	svg      []byte
}

// chapter is a question.
type chapter struct {
	Question, Paper string
	Sections        []*section
}

var noLine = math.NaN()

func (sec *section) fill(ctx context.Context, store *clickhouse.Store, s *scope) (err error) {
	if !s.isShown(sec.measure) {
		return nil
	}
	for _, lacks := range sec.needs {
		if command := lacks(s, sec.measure); command != "" {
			sec.Commands = append(sec.Commands, command)
		}
	}
	if len(sec.Commands) > 0 {
		return nil
	}
	sql := s.sql(sec.template, sec.measure)
	if strings.Contains(sec.template, "$rule") { // Only what reads counts takes one.
		sql = s.narrowed(sql)
	}
	found, err := query(ctx, store, sql)
	if err != nil {
		return fmt.Errorf("%s: %w", sec.Title, err)
	}
	if len(found.Rows) == 0 {
		if sec.widen == "" {
			sec.widen = "probe --model MODEL --task " + sec.measure.task + " --sample all"
		}
		sec.Commands = []string{s.unless(false, sec.widen)}
		return nil
	}
	if sec.Result = found; sec.place == nil {
		return nil
	}
	if sec.estimate[0] == "" {
		sec.estimate = [3]string{"value", "low", "high"}
	}
	for _, r := range found.Rows {
		if point, drawn := sec.place(r); drawn {
			point.Value, point.Low, point.High = r.number(sec.estimate[0]), r.number(sec.estimate[1]), r.number(sec.estimate[2])
			point.Thin, point.Flag = r.number("thin") == 1, strings.Join(r.gaps(), ", ")
			sec.chart.Points = append(sec.chart.Points, point)
		}
	}
	switch panels := sec.chart.Panels(); {
	case panels == 0:
		sec.Note += " None of the rows that a figure would show has an estimate."
		return nil
	case panels > chart.MaxPanels:
		sec.Note += fmt.Sprintf(" The figure has the first %d of %d panels; the CSV has them all.", chart.MaxPanels, panels)
	}
	sec.svg, err = sec.chart.SVG()
	return err
}

func title(parts ...string) string { return strings.Join(parts, " · ") }
