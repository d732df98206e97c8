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

	"caravan/internal/base/filelock"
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
	file *os.File // PATH.part, locked. What a killed command leaves there is written over.
	csv  *csv.Writer
}

// Create starts a table. It replaces only a table with the same columns, so that a mistaken path loses nothing.
func Create(path string, columns ...string) (*Writer, error) {
	separator, ok := map[string]rune{".csv": ',', ".tsv": '\t'}[strings.ToLower(filepath.Ext(path))]
	if !ok {
		return nil, fmt.Errorf("%s: the table to write must end in .csv or .tsv", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := filelock.Try(path+".part", filelock.Exclusive)
	if err != nil {
		return nil, err
	}
	w := &Writer{path: path, file: file, csv: csv.NewWriter(file)}
	if !w.pending() {
		w.Close()
		return nil, fmt.Errorf("another command is writing %s", path)
	}
	w.csv.Comma = separator
	if w.Earlier, err = earlierRows(path, columns); err == nil {
		err = errors.Join(file.Truncate(0), file.Chmod(0o644), w.Write(columns...))
	}
	if err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// pending reports whether the locked file is still the one named PATH.part.
func (w *Writer) pending() bool {
	ours, _ := w.file.Stat()
	named, _ := os.Stat(w.path + ".part")
	return os.SameFile(ours, named)
}

func earlierRows(path string, columns []string) ([]Row, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && info.Size() == 0) {
		return nil, nil
	}
	earlier, err := Read(path, columns...)
	if err == nil && earlier.width > len(columns) {
		err = errors.New("it has more columns")
	}
	if err != nil {
		return nil, fmt.Errorf("%s exists and is not a table that this command wrote, so it is left alone (%w)", path, err)
	}
	return earlier.Rows, nil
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
	if err := errors.Join(err, w.csv.Error(), w.file.Sync()); err != nil {
		return err
	}
	if size > maxFileBytes {
		return fmt.Errorf("%s would have %d MiB, more than the limit of %d MiB for a table; write it in parts", w.path, size>>20, maxFileBytes>>20)
	}
	return os.Rename(w.file.Name(), w.path)
}

// Close discards the table, unless it was committed.
func (w *Writer) Close() {
	if w.pending() {
		os.Remove(w.file.Name())
	}
	w.file.Close()
}
