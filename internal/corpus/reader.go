package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"caravan/internal/corpus/packing"
)

// MaxDocument is the most text that one document may have, in bytes.
const MaxDocument = 64 << 20

// The formats.
const (
	JSONLines = "jsonl"
	Text      = "text"
	Parquet   = "parquet"
	WET       = "wet"
)

// Options says how to read a shard.
type Options struct {
	Format       string // "" goes by the name, and takes JSON Lines where that says nothing.
	TextField    string // The JSON field or Parquet column.
	SkipBadLines bool

	URLField string // Likewise, with dots for one that is nested. With "", no URL is read.
	First    uint64 // If not 0, only so many documents are given. The rest is still read, for its hash.
}

// MaxURL is the most of a URL that is kept, in bytes.
const MaxURL = 2000

// Origin is where a document is from.
type Origin struct {
	Number uint64 // Its line, row or record, from 1.
	URL    []byte
}

// String is the options that belong to a job. Skipping bad lines does not: without it,
// a shard that has any gives no counts at all.
func (o Options) String() string { return "format=" + o.Format + " text_field=" + o.TextField }

// ParseOptions is the inverse of Options.String.
func ParseOptions(text string) (o Options) {
	o.Format, o.TextField, _ = strings.Cut(strings.TrimPrefix(text, "format="), " text_field=")
	return o
}

// fileName returns a name without the query that it has if it is a URL.
func fileName(name string) string {
	if end := strings.IndexAny(name, "?#"); end >= 0 && strings.Contains(name, "://") {
		return name[:end]
	}
	return name
}

// formatOf returns the format that a file name or URL states, or "".
func formatOf(name string) string {
	extension := strings.ToLower(path.Ext(packing.TrimExtension(fileName(name))))
	return map[string]string{".json": JSONLines, ".jsonl": JSONLines, ".ndjson": JSONLines, ".txt": Text, ".wet": WET, ".parquet": Parquet}[extension]
}

// badLine is a fault in one line or row, after which reading could go on.
type badLine string

func (b badLine) Error() string { return string(b) }

var (
	errTooLong = badLine(fmt.Sprintf("the document is longer than the limit of %d MiB", MaxDocument>>20))
	errNUL     = badLine("a NUL byte: this is not UTF-8 text")
)

// Misencoded returns an error if so much of a text is not UTF-8 that it must be in another encoding, where every count would be zero.
// A few stray bytes are common in crawls.
func Misencoded(invalid, all uint64) error {
	if invalid < 32 || invalid <= all/5 {
		return nil
	}
	return fmt.Errorf("%d of its %d bytes of text are not UTF-8; convert it, with iconv for example", invalid, all)
}

// documents is a parser for one format.
type documents interface {
	// next appends a document's text to dst, or returns io.EOF.
	next(dst []byte) ([]byte, error)
	// skip moves past the document that next found bad.
	skip() error
	// origin returns that of the document that next last worked on, and what its number counts.
	origin() (o Origin, unit string)
}

// Size is how much has been read. Lines leaves out empty ones.
type Size struct{ Documents, Lines, Bytes, BadLines uint64 }

// Reader reads the documents of one shard.
type Reader struct {
	Fingerprint string
	Size
	Last Origin // Valid until the next Append.

	options  Options
	raw      meter
	parser   documents
	unit     string
	firstBad error
	closers  []func()
}

// meter hashes and counts the bytes as stored.
type meter struct {
	io.Reader
	hash hash.Hash
	read int64
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.hash.Write(p[:n])
	m.read += int64(n)
	return n, err
}

// Open starts reading a source. Compression, Parquet and WET are told by their first bytes.
func Open(ctx context.Context, source Source, options Options) (*Reader, error) {
	stored, fingerprint, err := source.open(ctx)
	if err != nil {
		return nil, err
	}
	r := &Reader{Fingerprint: fingerprint, options: options, raw: meter{Reader: stored, hash: sha256.New()}}
	r.closers = append(r.closers, func() { stored.Close() })
	if err := r.start(source, stored); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Reader) start(source Source, stored io.Reader) error {
	plain, err := packing.Open(fileName(source.Name), &r.raw)
	if err != nil {
		return err
	}
	r.closers = append(r.closers, plain.Close)
	magic, _ := plain.Peek(len("WARC/1.")) // Open has read them, if there are so many.
	format := cmp.Or(r.options.Format, formatOf(source.Name))
	if format == Parquet || (format != Text && bytes.HasPrefix(magic, []byte("PAR1"))) {
		file, isFile := stored.(*os.File)
		if !isFile || source.Stream || plain.Compressed {
			file = nil
		}
		return r.startParquet(plain, file)
	}
	if format == WET || (format != Text && string(magic) == "WARC/1.") {
		r.parser = &wetRecords{in: bufio.NewReaderSize(plain, maxHeaderLine)}
		return nil
	}
	lines := newWindow(transform.NewReader(plain, unicode.BOMOverride(transform.Nop)))
	if format == Text {
		r.parser = textLines{lines}
	} else {
		r.parser = &jsonLines{window: lines, field: r.options.TextField, urlField: r.options.URLField}
	}
	return nil
}

// Append appends the next document and a line feed to dst. At the end it returns io.EOF.
func (r *Reader) Append(dst []byte) ([]byte, error) {
	for start := len(dst); ; {
		var err error
		dst, err = r.parser.next(dst[:start])
		if err == nil && r.Documents > 0 && r.Documents == r.options.First {
			continue
		}
		if r.Last, r.unit = r.parser.origin(); err == nil {
			dst = append(dst, '\n')
			r.measure(dst[start:])
			return dst, nil
		}
		dst = dst[:start]
		_, isBad := errors.AsType[badLine](err)
		if isBad && r.options.SkipBadLines {
			if r.BadLines++; r.firstBad == nil {
				r.firstBad = fmt.Errorf("%s: %w", r.place(), err)
			}
			if err, isBad = r.parser.skip(), false; err == nil {
				continue
			}
		}
		switch {
		case isBad:
			return dst, fmt.Errorf("%s: %w", r.place(), err)
		case !errors.Is(err, io.EOF):
			return dst, fmt.Errorf("%s: %w", r.place(), packing.Damaged(err))
		case r.Documents == 0 && r.BadLines > 0:
			return dst, fmt.Errorf("every line is bad; %w", r.firstBad)
		}
		return dst, io.EOF
	}
}

func (r *Reader) place() string { return fmt.Sprint(r.unit, " ", r.Last.Number) }

// measure takes a document that ends in a line feed.
func (r *Size) measure(text []byte) {
	r.Documents++
	r.Bytes += uint64(len(text) - 1)
	for len(text) > 0 {
		end := bytes.IndexByte(text, '\n')
		if end > 1 || (end == 1 && text[0] != '\r') {
			r.Lines++
		}
		text = text[end+1:]
	}
}

// Position returns how many bytes, as stored, have been read.
func (r *Reader) Position() int64 {
	if rows, ok := r.parser.(*parquetRows); ok {
		return int64(float64(r.raw.read) * rows.share())
	}
	return r.raw.read
}

// ContentHash returns the SHA-256 of the shard as stored, once Append has returned io.EOF.
func (r *Reader) ContentHash() string { return hex.EncodeToString(r.raw.hash.Sum(nil)) }

// Close releases the source.
func (r *Reader) Close() {
	for _, release := range r.closers {
		release()
	}
}
