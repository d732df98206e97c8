package study

import (
	"context"
	"errors"

	"caravan/clickhouse"
	"caravan/internal/present/render"
)

// Query runs a statement and writes its result.
func (s *Study) Query(ctx context.Context, query string, parameters map[string]string, w render.Result) error {
	if err := s.openStore(ctx); err != nil {
		return err
	}
	err := s.store.Query(clickhouse.WithParameters(ctx, parameters), query, w.Header, w.Row)
	if _, isParquet := w.(*render.Parquet); isParquet && err != nil {
		return err // With its footer, part of a result would pass for all of it.
	}
	return errors.Join(err, w.Flush())
}

// PrintTable prints a query's result under a title, if it has rows.
func (s *Study) PrintTable(ctx context.Context, title, query string) (hasRows bool, err error) {
	if err := s.openStore(ctx); err != nil {
		return false, err
	}
	w := render.New(s.out, "table")
	err = s.store.Query(ctx, query, w.Header, func(row []any) error {
		hasRows = true
		return w.Row(row)
	})
	if err != nil || !hasRows {
		return false, err
	}
	s.printf("%s\n", title)
	defer s.printf("\n")
	return true, w.Flush()
}
