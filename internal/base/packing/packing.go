// Package packing tells what a file holds from its name and its first bytes, and undoes its compression.
package packing

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"caravan/internal/base/gunzip"
)

// maxWindow is the most history that a decoder keeps. It admits zstd --long=31, which large dumps are packed with.
const maxWindow = 1 << 31

// headBytes is enough for every mark below.
const headBytes = 512

// ErrCutShort is the error of a file that stops before its end.
var ErrCutShort = errors.New("the file is cut short")

// kind is a compression or an archive.
type kind struct {
	name       string
	extensions []string
	begins     func(head string) bool
	open       func(*bufio.Reader) (io.ReadCloser, error) // Nil for one that is only recognized.
}

var kinds = []kind{
	{"gzip", []string{".gz", ".gzip", ".tgz"}, startsWith("\x1f\x8b"), gunzip.NewReader},
	{"zstd", []string{".zst", ".zstd"}, isZstd, openZstd},
	{"xz", []string{".xz"}, startsWith("\xfd7zXZ\x00"), openXZ},
	{"bzip2", []string{".bz2", ".bzip2"}, isBzip2, func(in *bufio.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(in)), nil }},

	{"LZ4", []string{".lz4"}, startsWith("\x04\x22\x4d\x18", "\x02\x21\x4c\x18"), nil},
	{"LZMA", []string{".lzma"}, startsWith("\x5d\x00\x00"), nil},
	{"lzip", []string{".lz"}, startsWith("LZIP\x01"), nil},
	{"lzop", []string{".lzo"}, startsWith("\x89LZO\x00"), nil},
	{"Snappy", []string{".sz", ".snappy"}, startsWith("\xff\x06\x00\x00sNaPpY"), nil},
	{"Unix compress", []string{".z"}, startsWith("\x1f\x9d"), nil},
	{"Brotli", []string{".br"}, startsWith(), nil}, // It has no mark.
	{"zip", []string{".zip"}, startsWith("PK\x03\x04", "PK\x05\x06", "PK\x07\x08"), nil},
	{"7z", []string{".7z"}, startsWith("7z\xbc\xaf\x27\x1c"), nil},
	{"RAR", []string{".rar"}, startsWith("Rar!\x1a\x07"), nil},
	{"tar", []string{".tar"}, func(head string) bool { return startsWith("ustar\x00", "ustar  \x00")(head[min(257, len(head)):]) }, nil},
}

func startsWith(marks ...string) func(string) bool {
	return func(head string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(head, mark) })
	}
}

// isBzip2 also wants the mark of a block or of the end, since text can start with "BZh".
func isBzip2(head string) bool {
	return len(head) > 4 && head[:3] == "BZh" && startsWith("1AY&SY", "\x17\x72\x45\x38\x50\x90")(head[4:])
}

// What a repository holds in place of a large file that has not been fetched.
var (
	lfsPointer   = regexp.MustCompile(`^\x{FEFF}?version https://(git-lfs|hawser)\.github\.com/spec/v1\s+(oid |ext-|size |$)`)
	annexPointer = regexp.MustCompile(`^(/|(\.\./)*\.git/)annex/objects/\S+\s*$`)
)

// Pointer returns an error if a file with these first bytes only stands for its content.
func Pointer(head []byte) error {
	switch head = head[:min(len(head), headBytes)]; {
	case lfsPointer.Match(head):
		return errors.New("it is a Git LFS pointer, not the data; fetch the data with `git lfs pull`")
	case annexPointer.Match(head):
		return errors.New("it is a git-annex pointer, not the data; fetch the data with `git annex get`")
	}
	return nil
}

func find(matches func(kind) bool) *kind {
	if i := slices.IndexFunc(kinds, matches); i >= 0 {
		return &kinds[i]
	}
	return nil
}

func promisedBy(name string) *kind {
	extension := strings.ToLower(path.Ext(name))
	return find(func(k kind) bool { return slices.Contains(k.extensions, extension) })
}

// TrimExtension returns a name without the extension of a compression or an archive.
func TrimExtension(name string) string {
	if promisedBy(name) == nil {
		return name
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

// Readable lists the compressions that Open undoes, by extension, for a message.
func Readable() string {
	var extensions []string
	for _, k := range kinds {
		if k.open != nil {
			extensions = append(extensions, k.extensions[0])
		}
	}
	last := len(extensions) - 1
	return strings.Join(extensions[:last], ", ") + " or " + extensions[last]
}

// identify returns how a file is packed, or nil if it is not. It consumes nothing.
func identify(name string, in *bufio.Reader) (*kind, error) {
	peeked, err := in.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if err := Pointer(peeked); err != nil {
		return nil, err
	}
	head, promised := string(peeked), promisedBy(name)
	found := find(func(k kind) bool { return k.begins(head) })
	switch {
	// Parquet is compressed within, and pandas says so with names such as data.parquet.gzip.
	case promised == nil, promised == found, strings.HasPrefix(head, "PAR1"):
		return found, nil
	case head == "":
		return nil, fmt.Errorf("the file is empty, which a %s file never is", promised.name)
	case found != nil:
		return nil, fmt.Errorf("its name says %s, but it is packed with %s; correct the name", promised.name, found.name)
	case promised.open == nil:
		return nil, fmt.Errorf("its name says %s, which cannot be read; unpack it first, or correct the name", promised.name)
	}
	return nil, fmt.Errorf("its name says %s, but it is not compressed, and starts with %.40q; fetch it again, or correct the name", promised.name, head)
}

// Plain returns an error unless a file holds its data as it is. It consumes nothing.
func Plain(name string, in *bufio.Reader) error {
	found, err := identify(name, in)
	if found != nil {
		return fmt.Errorf("it is packed with %s; unpack it first", found.name)
	}
	return err
}

// Reader is a file's data.
type Reader struct {
	*bufio.Reader
	Compressed bool

	decoder io.Closer
}

// Open undoes a file's compression, if it has one. It refuses a file that is not what its name says, or not data.
func Open(name string, stored io.Reader) (*Reader, error) {
	in := bufio.NewReaderSize(stored, 128<<10)
	found, err := identify(name, in)
	switch {
	case err != nil:
		return nil, err
	case found == nil:
		return &Reader{Reader: in}, nil
	case found.open == nil:
		return nil, fmt.Errorf("it is packed with %s, which cannot be read; unpack it first, or pack it as %s", found.name, Readable())
	}
	decoder, err := found.open(in)
	if err != nil {
		return nil, Damaged(err)
	}
	// Reads that are larger than this buffer go past it.
	r := &Reader{Reader: bufio.NewReaderSize(decoder, headBytes), Compressed: true, decoder: decoder}
	if err := Plain("", r.Reader); err != nil {
		r.Close()
		return nil, fmt.Errorf("under its %s: %w", found.name, cutShort(err))
	}
	return r, nil
}

// Close releases the decoder, and leaves the file open.
func (r *Reader) Close() {
	if r.decoder != nil {
		r.decoder.Close()
	}
}

// Damaged words an error that came in the middle of a file.
func Damaged(err error) error {
	if errors.Is(cutShort(err), ErrCutShort) {
		return ErrCutShort
	}
	return fmt.Errorf("cannot read on: %w", err)
}

func cutShort(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return ErrCutShort
	}
	return err
}
