package present

import (
	"context"
	"errors"

	"caravan/clickhouse"
	"caravan/internal/present/render"
)

// Query runs a statement and writes its result.
func Query(ctx context.Context, store *clickhouse.Store, query string, parameters map[string]string, w render.Result) error {
	err := store.Query(clickhouse.WithParameters(ctx, parameters), query, w.Header, w.Row)
	if _, isParquet := w.(*render.Parquet); isParquet && err != nil {
		return err // With its footer, part of a result would pass for all of it.
	}
	return errors.Join(err, w.Flush())
}
