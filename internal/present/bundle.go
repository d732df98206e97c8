package present

import (
	"context"
	"path/filepath"

	"caravan/clickhouse"
	"caravan/internal/base/phrase"
	"caravan/internal/bundle"
	"caravan/internal/config"
	"caravan/internal/present/render"
	"caravan/internal/present/report"
	"caravan/internal/services"
)

// Export writes a bundle, and says what it has.
func (t Terminal) Export(ctx context.Context, s *services.Services, dir string, withPassages bool) error {
	contents, err := bundle.Export(ctx, s, dir, withPassages, func(ctx context.Context, store *clickhouse.Store, b clickhouse.BenchmarkInfo, options config.ReportSettings) error {
		_, err := report.Write(ctx, store, b, options)
		return err
	})
	if err != nil {
		return err
	}
	t.Printf("exported %s: %s\n", render.Printable(phrase.And(contents.Benchmarks)), holdings(contents.Rows))
	t.Printf("The report is %s, and the tables are in %s\n", filepath.Join(dir, "index.html"), filepath.Join(dir, "data"))
	if !withPassages && contents.Rows["search_rows"] > 0 {
		t.Printf("The passages of the corpora are left out. For a backup, add --passages.\n")
	}
	return nil
}

// BundleImported says what a bundle has added.
func (t Terminal) BundleImported(im bundle.Imported) {
	names := render.Printable(phrase.And(im.Benchmarks))
	for _, n := range im.Added {
		if n > 0 {
			t.Printf("imported %s, which adds %s\n", names, holdings(im.Added))
			return
		}
	}
	t.Printf("the store already has all that this bundle has of %s\n", names)
}

func holdings(rows map[string]uint64) string {
	return phrase.And([]string{phrase.Plural(rows["model_bindings"], "model"), phrase.Plural(rows["answers"], "answer"), phrase.Plural(rows["corpus_totals"], "corpus count")})
}
