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

	"caravan/internal/base/packing"
)

// MaxDocument is the most text that one document may have, in bytes.
const MaxDocument = 64 << 20

// The formats.
const (
	JSONLines = "jsonl"
	Text      = "text"      // A document on each line.
	Multiline = "multiline" // Text in which a blank line ends a document.
	Parquet   = "parquet"
	WET       = "wet"
)

// Formats is all of them.
var Formats = []string{JSONLines, Text, Multiline, Parquet, WET}

// Options says how to read a shard.
type Options struct {
	Format       string // "" goes by the name, and takes JSON Lines where that says nothing.
	TextField    string // The JSON field or Parquet column, with dots for one that is nested.
	SkipBadLines bool

	URLField string // Likewise. With "", no URL is read.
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

// IsBad reports whether an error is a fault of one line, row or record, after which the others could be read.
func IsBad(err error) bool {
	_, isBad := errors.AsType[badLine](err)
	return isBad
}

var (
	errTooLong = badLine(fmt.Sprintf("the document is longer than the limit of %d MiB", MaxDocument>>20))
	errNUL     = badLine("a NUL byte: this is not UTF-8 text")
)

// documents is a parser for one format.
type documents interface {
	// next appends a document's text to dst, or returns io.EOF.
	next(dst []byte) ([]byte, error)
	// skip moves past the document that next found bad.
	skip() error
	// origin returns that of the document that next last worked on, and what its number counts.
	origin() (o Origin, unit string)
	// otherFields returns those that hold strings, for when the one that is read has no text.
	otherFields() []string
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
	isText := format == Text || format == Multiline
	if format == Parquet || (!isText && bytes.HasPrefix(magic, []byte("PAR1"))) {
		file, isFile := stored.(*os.File)
		if !isFile || source.Stream || plain.Compressed {
			file = nil
		}
		return r.startParquet(plain, file)
	}
	if format == WET || (!isText && string(magic) == "WARC/1.") {
		r.parser = &wetRecords{in: bufio.NewReaderSize(plain, maxHeaderLine)}
		return nil
	}
	lines := newWindow(withoutBOM(plain))
	switch format {
	case Text:
		r.parser = textLines{lines}
	case Multiline:
		r.parser = &textBlocks{textLines: textLines{lines}}
	default:
		format, r.parser = JSONLines, &jsonLines{window: lines, field: r.options.TextField, urlField: r.options.URLField}
	}
	lines.need(1)
	return checkHead(lines.data, format, r.options.Format != "")
}

// withoutBOM also decodes text whose byte-order mark says that it is UTF-16.
func withoutBOM(text io.Reader) io.Reader {
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop))
}

// Append appends the next document and a line feed to dst. At the end it returns io.EOF.
func (r *Reader) Append(dst []byte) ([]byte, error) {
	for start := len(dst); ; {
		var err error
		dst, err = r.parser.next(dst[:start])
		if err == nil && r.Documents > 0 && r.Documents == r.options.First {
			continue
		}
		r.Last, r.unit = r.parser.origin()
		isPassed := err == nil // The parser is at the next document.
		if isPassed {
			err = checkText(dst[start:])
		}
		if err == nil {
			dst = append(dst, '\n')
			r.measure(dst[start:])
			return dst, nil
		}
		if err = r.stepOver(err, isPassed); err != nil {
			return dst[:start], err
		}
	}
}

// stepOver takes the error of a document. It returns nil if that is a bad line which may be skipped, and otherwise what ends the reading.
func (r *Reader) stepOver(err error, isPassed bool) error {
	if IsBad(err) {
		err = fmt.Errorf("%s: %w", r.place(), err)
		if !r.options.SkipBadLines {
			return err
		}
		r.BadLines, r.firstBad = r.BadLines+1, cmp.Or(r.firstBad, err)
		if isPassed {
			return nil
		}
		err = r.parser.skip()
	}
	switch {
	case err == nil:
		return nil
	case !errors.Is(err, io.EOF):
		return fmt.Errorf("%s: %w", r.place(), packing.Damaged(err))
	case r.Documents == 0 && r.BadLines > 0:
		return fmt.Errorf("every line is bad; %w", r.firstBad)
	case r.Documents == r.options.First: // Text may have come after those.
		return io.EOF
	}
	return cmp.Or(checkSize(r.Size, r.options.TextField, r.parser.otherFields()), io.EOF)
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
