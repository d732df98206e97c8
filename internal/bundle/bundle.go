// Package bundle exports a study as a folder that anyone can read, and imports such a folder into a store.
package bundle

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"caravan/clickhouse"
	"caravan/internal/services"
)

const (
	format       = 1
	contentsFile = "bundle.json"
	checksumFile = "SHA256SUMS"
	maxListBytes = 4 << 20 // Of each of those two.
)

// Contents is bundle.json.
type Contents struct {
	Format     int               `json:"format"`
	Schema     int               `json:"schema"` // That of the store, which the records' columns go by.
	Caravan    string            `json:"caravan"`
	Benchmarks []string          `json:"benchmarks"`
	Passages   bool              `json:"passages"`
	Rows       map[string]uint64 `json:"rows"` // By table of records.
}

func recordsFile(table string) string { return "records/" + table + ".jsonl.zst" }

// Imported is a bundle, and how many of its rows a store lacked, by table.
type Imported struct {
	Contents
	Added map[string]uint64
}

// Import adds a bundle's records to the store. Of the rest it reads only the checksums.
func Import(ctx context.Context, s *services.Services, dir string) (Imported, error) {
	root, err := os.OpenRoot(dir) // A link in the bundle cannot lead out of it.
	if err != nil {
		return Imported{}, fmt.Errorf("a bundle is a folder that `caravan export` has written: %w", err)
	}
	defer root.Close()
	contents, err := verify(ctx, root.FS())
	if err != nil {
		return Imported{}, fmt.Errorf("%s: %w; nothing was imported", dir, err)
	}
	if err := s.OpenStore(ctx); err != nil {
		return Imported{}, err
	}
	records := recordsOf(root.FS(), contents)
	records.SkipsSearches = !contents.Passages
	added, err := s.Store.Import(ctx, records)
	return Imported{contents, added}, err
}

func recordsOf(folder fs.FS, contents Contents) clickhouse.Bundle {
	return clickhouse.Bundle{Rows: contents.Rows, Open: func(table string) (io.ReadCloser, error) {
		file, err := folder.Open(recordsFile(table))
		if err != nil {
			return nil, err
		}
		lines, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(64<<20)) // With one thread it needs no closing.
		return struct {
			io.Reader
			io.Closer
		}{lines, file}, err
	}}
}

var checksumLine = regexp.MustCompile(`^([0-9a-f]{64}) [ *](.+)$`)

// verify returns a bundle's contents, if this version can read it and each of its files is as it was written.
func verify(ctx context.Context, folder fs.FS) (contents Contents, err error) {
	text, err := readList(folder, contentsFile)
	if err != nil {
		return contents, err
	}
	var version struct{ Format, Schema int }
	if json.Unmarshal(text, &version) == nil && (version.Format > format || version.Schema > clickhouse.Schema()) {
		return contents, fmt.Errorf("the bundle is from a newer caravan (format %d and schema %d; this one reads up to %d and %d): upgrade caravan",
			version.Format, version.Schema, format, clickhouse.Schema())
	}
	if err := json.Unmarshal(text, &contents); err != nil || contents.Format < 1 {
		return contents, fmt.Errorf("the bundle is damaged: %s is not as caravan writes it", contentsFile)
	}
	checked, err := checkSums(ctx, folder)
	if err != nil {
		return contents, err
	}
	needed := []string{contentsFile}
	for table := range contents.Rows {
		if !slices.Contains(clickhouse.BundledTables(), table) {
			return contents, fmt.Errorf("the bundle has records of %.60q, which this caravan does not know", table)
		}
		needed = append(needed, recordsFile(table))
	}
	for _, name := range needed {
		if !checked[name] {
			return contents, fmt.Errorf("the bundle is damaged: %s has no line for %s", checksumFile, name)
		}
	}
	return contents, nil
}

// checkSums returns the files that have a checksum, if all of them match.
func checkSums(ctx context.Context, folder fs.FS) (map[string]bool, error) {
	text, err := readList(folder, checksumFile)
	if err != nil {
		return nil, err
	}
	checked := map[string]bool{}
	for lines := bufio.NewScanner(strings.NewReader(string(text))); lines.Scan() && ctx.Err() == nil; {
		parts := checksumLine.FindStringSubmatch(lines.Text())
		if parts == nil {
			return nil, fmt.Errorf("the bundle is damaged: %s has the line %.80q", checksumFile, lines.Text())
		}
		sum, err := checksum(folder, parts[2])
		if err == nil && sum != parts[1] {
			err = fmt.Errorf("%q does not have its checksum", parts[2])
		}
		if err != nil {
			return nil, fmt.Errorf("the bundle is damaged: %w", err)
		}
		checked[parts[2]] = true
	}
	return checked, ctx.Err()
}

// openFile refuses a pipe or a device, which might never end.
func openFile(folder fs.FS, name string) (fs.File, error) {
	if info, err := fs.Stat(folder, name); err != nil || !info.Mode().IsRegular() {
		return nil, cmp.Or(err, fmt.Errorf("%q is not a file", name))
	}
	return folder.Open(name)
}

func readList(folder fs.FS, name string) ([]byte, error) {
	file, err := openFile(folder, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("it has no %s, so it is not a bundle, or not a whole one", name)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxListBytes))
}

func checksum(folder fs.FS, name string) (string, error) {
	file, err := openFile(folder, name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}
