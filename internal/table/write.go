package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

// guard keeps a spreadsheet from running a cell as a formula. It is a direction mark, so Read drops it.
const guard = "\u200e"

// Guarded returns a cell as a Writer writes it.
func Guarded(cell string) string {
	if cell != "" && strings.ContainsRune("=+-@", rune(cell[0])) {
		return guard + cell
	}
	return cell
}

// Writer writes a CSV or TSV table, which appears whole or not at all.
type Writer struct {
	Earlier []Row // Of the table that it will replace.

	path string
	file *renameio.PendingFile
	csv  *csv.Writer
}

// Create starts a table. It replaces only a table with the same columns, so that a mistaken path loses nothing.
func Create(path string, columns ...string) (*Writer, error) {
	separator, ok := map[string]rune{".csv": ',', ".tsv": '\t'}[strings.ToLower(filepath.Ext(path))]
	if !ok {
		return nil, fmt.Errorf("%s: the table to write must end in .csv or .tsv", path)
	}
	w := &Writer{path: path}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		earlier, err := Read(path, columns...)
		if err == nil && len(earlier.Columns) > len(columns) {
			err = errors.New("it has more columns")
		}
		if err != nil {
			return nil, fmt.Errorf("%s exists and is not a table that this command wrote, so it is left alone (%w)", path, err)
		}
		w.Earlier = earlier.Rows
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		w.file, err = renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o644))
	}
	if err != nil {
		return nil, err
	}
	w.csv = csv.NewWriter(w.file)
	w.csv.Comma = separator
	return w, w.Write(columns...)
}

// Write adds a row.
func (w *Writer) Write(cells ...string) error {
	cells = slices.Clone(cells)
	for i := range cells {
		cells[i] = Guarded(cells[i])
	}
	return w.csv.Write(cells)
}

// Commit puts the table in place.
func (w *Writer) Commit() error {
	w.csv.Flush()
	size, err := w.file.Seek(0, io.SeekCurrent)
	if err := errors.Join(err, w.csv.Error()); err != nil {
		return err
	}
	if size > maxFileBytes {
		return fmt.Errorf("%s would have %d MiB, more than the limit of %d MiB for a table; write it in parts", w.path, size>>20, maxFileBytes>>20)
	}
	return w.file.CloseAtomicallyReplace()
}

// Close discards the table, unless it was committed.
func (w *Writer) Close() { _ = w.file.Cleanup() }
