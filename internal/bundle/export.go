package bundle

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"caravan/clickhouse"
	"caravan/internal/base/version"
	"caravan/internal/config"
	"caravan/internal/loading"
	"caravan/internal/probe"
	"caravan/internal/services"
)

// Reporter writes the report on a benchmark.
type Reporter func(context.Context, *clickhouse.Store, clickhouse.BenchmarkInfo, config.ReportSettings) error

// Export writes a bundle into a folder that is new or empty.
//
// It writes the records first, without paths and secrets, and makes all the rest from a new store that holds only those.
// So the report and the data files are of one moment, show nothing that the records hide, and are what an import gives.
func Export(ctx context.Context, s *services.Services, dir string, withPassages bool, report Reporter) (contents Contents, err error) {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return contents, fmt.Errorf("%s is not empty: give a new folder, or remove that one", dir)
	}
	benchmarks, err := chosen(ctx, s)
	if err != nil {
		return contents, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return contents, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return contents, fmt.Errorf("cannot write the bundle: %w", err)
	}
	defer func() {
		if err != nil {
			for _, written := range []string{"records", "data", "tasks", "treatments", "languages", "reports", "index.html", contentsFile, ".gitattributes"} {
				err = errors.Join(err, os.RemoveAll(filepath.Join(dir, written)))
			}
		}
	}()
	contents = Contents{Format: format, Schema: clickhouse.Schema(), Caravan: version.String(), Passages: withPassages}
	for _, b := range benchmarks {
		contents.Benchmarks = append(contents.Benchmarks, b.Name)
	}
	if contents.Rows, err = writeRecords(ctx, s, dir, clickhouse.Exported{Benchmark: s.Benchmark.Name, Passages: withPassages}); err != nil {
		return contents, err
	}
	if err := writeReadable(ctx, s, dir, contents, benchmarks, report); err != nil {
		return contents, err
	}
	described, err := json.MarshalIndent(contents, "", "  ")
	if err != nil {
		return contents, err
	}
	err = errors.Join(
		writeFile(dir, contentsFile, string(described)+"\n"),
		writeFile(dir, ".gitattributes", "# Git must not change the ends of lines, which the checksums cover.\n* -text\n"))
	if err != nil {
		return contents, err
	}
	return contents, writeChecksums(dir)
}

// chosen returns the benchmarks to export. The first is that of index.html: the one that other commands would take, or else the first by name.
func chosen(ctx context.Context, s *services.Services) ([]clickhouse.BenchmarkInfo, error) {
	main, err := loading.Chosen(ctx, s)
	if s.Store == nil || s.Benchmark.Name != "" {
		return []clickhouse.BenchmarkInfo{main}, err
	}
	all, listErr := s.Store.Benchmarks.List(ctx)
	if len(all) == 0 {
		return nil, cmp.Or(listErr, err)
	}
	if at := slices.IndexFunc(all, func(b clickhouse.BenchmarkInfo) bool { return b.Name == main.Name }); at > 0 {
		all[0], all[at] = all[at], all[0]
	}
	return all, nil
}

// compressed is a file that is being written through zstd.
type compressed struct {
	*zstd.Encoder
	file *os.File
}

func (c compressed) Close() error { return errors.Join(c.Encoder.Close(), c.file.Close()) }

func writeRecords(ctx context.Context, s *services.Services, dir string, part clickhouse.Exported) (map[string]uint64, error) {
	if err := cmp.Or(probe.RenderEarlier(ctx, s.Store), os.Mkdir(filepath.Join(dir, "records"), 0o755)); err != nil {
		return nil, err
	}
	slog.Info("writing the records")
	return s.Store.Export(ctx, part, func(table string) (io.WriteCloser, error) {
		file, err := os.Create(filepath.Join(dir, recordsFile(table)))
		if err != nil {
			return nil, err
		}
		encoder, err := zstd.NewWriter(file, zstd.WithZeroFrames(true))
		return compressed{encoder, file}, err
	})
}

// writeReadable imports the records into a temporary store, and writes from that what people read.
func writeReadable(ctx context.Context, s *services.Services, dir string, contents Contents, benchmarks []clickhouse.BenchmarkInfo, report Reporter) (err error) {
	settings := config.Defaults()
	settings.Cache, settings.ClickHouse.Engine = s.Cache, s.ClickHouse.Engine
	if settings.Data, err = os.MkdirTemp("", "caravan-export-"); err != nil {
		return err
	}
	defer os.RemoveAll(settings.Data)
	copied := services.New(settings)
	defer copied.Close()
	if err := copied.OpenStore(ctx); err != nil {
		return err
	}
	slog.Info("working out the analyses again, from those records alone")
	if _, err := copied.Store.Import(ctx, recordsOf(os.DirFS(dir), contents)); err != nil {
		return err
	}
	if err := copied.Refresh(ctx); err != nil {
		return err
	}
	slog.Info("writing the report and the data files")
	if err := writeReports(ctx, copied.Store, dir, benchmarks, s.Report, report); err != nil {
		return err
	}
	if err := writeData(ctx, copied.Store, dir, copied.EngineFiles(), contents.Passages); err != nil {
		return err
	}
	return writeRules(ctx, copied.Store, dir, benchmarks)
}

// writeReports gives the user's options to the first benchmark's report. They may name models and corpora that the others lack.
func writeReports(ctx context.Context, store *clickhouse.Store, dir string, benchmarks []clickhouse.BenchmarkInfo, options config.ReportSettings, report Reporter) (err error) {
	options.Out, options.Export, options.Models = filepath.Join(dir, "index.html"), "", slices.Clone(options.Models)
	names := []*string{&options.Baseline}
	for i := range options.Models {
		names = append(names, &options.Models[i])
	}
	for _, name := range names {
		if *name, err = store.NameInBundle(ctx, *name); err != nil {
			return err
		}
	}
	for i, b := range benchmarks {
		if i > 0 {
			options = config.Defaults().Report
			options.Out = filepath.Join(dir, "reports", url.PathEscape(b.Name)+".html")
		}
		if err := report(ctx, store, b, options); err != nil {
			return err
		}
	}
	return nil
}

// dataViews lists the views that a bundle has a Parquet file of. It leaves out those that need parameters, or that are about the store itself.
func dataViews(withPassages bool) []string {
	views, leftOut := []string{"findings", "phrase_counts", "phrase_domains", "phrase_pairs"}, []string{"freshness", "rejected_records"}
	for _, view := range clickhouse.Views("data") {
		if len(view.Parameters) == 0 {
			views = append(views, view.Name)
		}
	}
	if withPassages {
		views = append(views, "passages", "pair_passages")
	}
	return slices.DeleteFunc(views, func(view string) bool { return slices.Contains(leftOut, view) })
}

// writeData has the engine write each file in scratch, the only folder where it can, and moves it from there.
func writeData(ctx context.Context, store *clickhouse.Store, dir, scratch string, withPassages bool) error {
	if err := os.Mkdir(filepath.Join(dir, "data"), 0o755); err != nil {
		return err
	}
	for _, view := range dataViews(withPassages) {
		written := filepath.Join(scratch, view+".parquet")
		if err := store.WriteParquet(ctx, view, written); err != nil {
			return fmt.Errorf("writing the view %s: %w", view, err)
		}
		if err := move(written, filepath.Join(dir, "data", view+".parquet")); err != nil {
			return err
		}
	}
	return nil
}

// move also works between file systems.
func move(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close(), os.Remove(from))
}

// writeRules writes the files of the tasks, treatments and languages that the study has used, the built-in ones too.
func writeRules(ctx context.Context, store *clickhouse.Store, dir string, benchmarks []clickhouse.BenchmarkInfo) error {
	tasks, err1 := store.Tasks.Catalog(ctx)
	asked, err2 := store.Sets.Tasks(ctx)
	treatments, err3 := store.Sets.Treatments(ctx)
	languages, err4 := store.Languages.Catalog(ctx)
	err := errors.Join(err1, err2, err3, err4)
	write := func(folder, name, file string) {
		if file != "" && err == nil {
			err = writeFile(dir, filepath.Join(folder, url.PathEscape(name)+".yaml"), file)
		}
	}
	for _, t := range tasks {
		if slices.Contains(asked, t.Name) {
			write("tasks", t.Name, t.File)
		}
	}
	for name, file := range treatments {
		write("treatments", name, file)
	}
	for _, b := range benchmarks {
		for _, lang := range b.Languages {
			write("languages", lang, languages.For(lang).File)
		}
	}
	return err
}

func writeFile(dir, name, text string) error {
	path := filepath.Join(dir, name)
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
}

// writeChecksums comes last, so a bundle that has them is whole. It leaves out hidden files, which copies often lose.
func writeChecksums(dir string) error {
	var lines strings.Builder
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(name, ".") {
			return err
		}
		sum, err := checksum(os.DirFS(dir), name)
		fmt.Fprintf(&lines, "%s  %s\n", sum, name)
		return err
	})
	if err != nil {
		return err
	}
	return writeFile(dir, checksumFile, lines.String())
}
