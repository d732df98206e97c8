package testenv

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/ulikunitz/xz"
)

// JSONLines returns the documents as in mC4.
func JSONLines(t testing.TB, documents ...string) string {
	t.Helper()
	var lines strings.Builder
	encoder := json.NewEncoder(&lines)
	for _, text := range documents {
		Must(t, encoder.Encode(map[string]string{"text": text, "url": "https://example.org/"}))
	}
	return lines.String()
}

// Gzip compresses content.
func Gzip(t testing.TB, content string) string {
	t.Helper()
	var packed bytes.Buffer
	w, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	Must(t, err)
	_, err = w.Write([]byte(content))
	Must(t, err)
	Must(t, w.Close())
	return packed.String()
}

// Zstd compresses content.
func Zstd(t testing.TB, content string) string {
	t.Helper()
	w, err := zstd.NewWriter(nil)
	Must(t, err)
	defer w.Close()
	return string(w.EncodeAll([]byte(content), nil))
}

// XZ compresses content, in several blocks if it is long.
func XZ(t testing.TB, content string) string {
	t.Helper()
	var packed bytes.Buffer
	w, err := xz.WriterConfig{BlockSize: 32 << 10, DictCap: 32 << 10}.NewWriter(&packed)
	Must(t, err)
	_, err = w.Write([]byte(content))
	Must(t, err)
	Must(t, w.Close())
	return packed.String()
}

// LFSPointer is what a clone without Git LFS has in place of a large file.
const LFSPointer = "version https://git-lfs.github.com/spec/v1\n" +
	"oid sha256:0263829989b6fd954f72baaf2fc64bc2e2f01d692d4de72986ea808f6e99813f\nsize 318767104\n"

// Parquet returns the documents in many small pages and row groups, in the second of two columns.
func Parquet(t testing.TB, documents ...string) string {
	t.Helper()
	type row struct {
		ID   int64  `parquet:"id"`
		Text string `parquet:"text,optional,snappy"`
	}
	var file bytes.Buffer
	w := parquet.NewGenericWriter[row](&file, parquet.PageBufferSize(1024), parquet.MaxRowsPerRowGroup(300))
	for i, text := range documents {
		_, err := w.Write([]row{{int64(i), text}})
		Must(t, err)
	}
	Must(t, w.Close())
	return file.String()
}

// WET returns the documents as Common Crawl has them: after a record about the file, and each in a gzip member of its own.
func WET(t testing.TB, documents ...string) string {
	t.Helper()
	const record = "WARC/1.0\r\nWARC-Type: %s\r\nWARC-Target-URI: https://example.org/Paris\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n"
	var file strings.Builder
	w := gzip.NewWriter(&file)
	for i, text := range append([]string{"operator: Paris\r\n"}, documents...) {
		w.Reset(&file)
		_, err := fmt.Fprintf(w, record, []string{"warcinfo", "conversion"}[min(i, 1)], len(text), text)
		Must(t, errors.Join(err, w.Close()))
	}
	return file.String()
}
