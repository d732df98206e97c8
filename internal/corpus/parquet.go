package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"caravan/internal/base/packing"
)

// maxPage bounds memory: a page is inflated whole before any document in it can be measured.
const maxPage = 512 << 20

// parquetRows reads the column of texts, and that of URLs if there is one.
type parquetRows struct {
	texts, urls *parquetColumn
	url         []byte
	others      []string // The other columns of strings.
}

// parquetColumn reads one column of strings.
type parquetColumn struct {
	file   *parquet.File
	column int
	group  int // The next row group.
	row    int64

	pages  parquet.Pages
	page   parquet.Page
	reader parquet.ValueReader
	batch  [128]parquet.Value
	values []parquet.Value // Views into page.
}

// startParquet reads the stream once, for its hash. Parquet's index is at its end,
// so unless the stream is a local file, that reading also makes a temporary copy.
func (r *Reader) startParquet(stream io.Reader, file *os.File) (err error) {
	defer recoverDamage(&err)
	sink := io.Discard
	if file == nil {
		if file, err = os.CreateTemp("", "caravan-*.parquet"); err != nil {
			return err
		}
		r.closers = append(r.closers, func() { file.Close() })
		if err := os.Remove(file.Name()); err != nil { // Now not even kill -9 leaves it behind.
			return err
		}
		sink = file
	}
	size, err := io.Copy(sink, stream)
	if err != nil {
		return packing.Damaged(err)
	}
	opened, err := parquet.OpenFile(file, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(256<<10))
	if err != nil {
		return fmt.Errorf("not a whole Parquet file: %w", err)
	}
	rows := &parquetRows{}
	columns := stringColumns(opened.Schema())
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		if name != r.options.TextField {
			rows.others = append(rows.others, name)
		}
	}
	texts, ok := columns[r.options.TextField]
	if !ok {
		return fmt.Errorf("no column of strings is named %q%s", r.options.TextField, fieldAdvice(rows.others))
	}
	if rows.texts, err = r.openColumn(file, opened, texts); err != nil {
		return err
	}
	r.parser = rows
	if urls, ok := columns[r.options.URLField]; ok && r.options.URLField != "" {
		rows.urls, err = r.openColumn(file, opened, urls)
	}
	return err
}

// stringColumns returns those that have one string a row, by their paths with dots.
func stringColumns(schema *parquet.Schema) map[string]parquet.LeafColumn {
	columns := map[string]parquet.LeafColumn{}
	for _, path := range schema.Columns() {
		if leaf, ok := schema.Lookup(path...); ok && leaf.MaxRepetitionLevel == 0 && leaf.Node.Type().Kind() == parquet.ByteArray {
			columns[strings.Join(path, ".")] = leaf
		}
	}
	return columns
}

func (r *Reader) openColumn(file io.ReaderAt, opened *parquet.File, leaf parquet.LeafColumn) (*parquetColumn, error) {
	for _, group := range opened.Metadata().RowGroups {
		if err := checkPageSizes(file, &group.Columns[leaf.ColumnIndex].MetaData); err != nil {
			return nil, err
		}
	}
	column := &parquetColumn{file: opened, column: leaf.ColumnIndex}
	r.closers = append(r.closers, column.closeGroup)
	return column, nil
}

// checkPageSizes reads each page's header, since the library allocates whatever one declares.
func checkPageSizes(file io.ReaderAt, chunk *format.ColumnMetaData) error {
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset > 0 {
		start = min(start, chunk.DictionaryPageOffset)
	}
	pages := io.NewSectionReader(file, start, chunk.TotalCompressedSize)
	buffered := bufio.NewReaderSize(pages, 512)
	headers := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered))
	for {
		var header format.PageHeader
		if headers.Decode(&header) != nil || header.CompressedPageSize < 0 {
			return nil // The end, or damage that the reading will name with its row.
		}
		if size := max(header.UncompressedPageSize, header.CompressedPageSize); size > maxPage {
			return fmt.Errorf("a Parquet page of %d MiB is larger than the limit of %d MiB", size>>20, maxPage>>20)
		}
		if _, err := pages.Seek(int64(header.CompressedPageSize)-int64(buffered.Buffered()), io.SeekCurrent); err != nil {
			return packing.Damaged(err)
		}
		buffered.Reset(pages)
	}
}

// recoverDamage turns the library's panics on malformed files into the failure of one shard.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("malformed Parquet: %v", cause)
	}
}

func (p *parquetRows) next(dst []byte) (out []byte, err error) {
	out = dst
	defer recoverDamage(&err)
	text, err := p.texts.next()
	if err == nil && p.urls != nil {
		p.url, err = p.urls.next()
	}
	switch {
	case err != nil:
		return dst, err
	case len(text) > MaxDocument:
		return dst, errTooLong
	}
	return append(dst, text...), nil
}

// next returns a value that is valid until the next call, and empty for a null.
func (p *parquetColumn) next() ([]byte, error) {
	p.row++
	for len(p.values) == 0 {
		if err := p.advance(); err != nil {
			return nil, err
		}
	}
	value := p.values[0].ByteArray()
	p.values = p.values[1:]
	return value, nil
}

// advance takes one step: to more values, or else the next page, or else the next row group.
func (p *parquetColumn) advance() error {
	switch {
	case p.page != nil:
		n, err := p.reader.ReadValues(p.batch[:])
		p.values = p.batch[:n]
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if n == 0 { // Only now is nothing left that points into the page's buffer.
			parquet.Release(p.page)
			p.page = nil
		}
	case p.pages != nil:
		page, err := p.pages.ReadPage()
		if errors.Is(err, io.EOF) {
			p.closeGroup()
			return nil
		} else if err != nil {
			return err
		}
		p.page, p.reader = page, page.Values()
	case p.group < len(p.file.RowGroups()):
		p.pages = p.file.RowGroups()[p.group].ColumnChunks()[p.column].Pages()
		p.group++
	case p.row-1 != p.file.NumRows():
		return fmt.Errorf("the file should have %d rows", p.file.NumRows())
	default:
		return io.EOF
	}
	return nil
}

func (p *parquetColumn) closeGroup() {
	if p.pages != nil {
		p.pages.Close()
		p.pages = nil
	}
}

func (p *parquetRows) share() float64 {
	return min(1, float64(p.texts.row)/float64(max(1, p.texts.file.NumRows())))
}
func (p *parquetRows) otherFields() []string    { return p.others }
func (p *parquetRows) skip() error              { return nil }
func (p *parquetRows) origin() (Origin, string) { return Origin{uint64(p.texts.row), p.url}, "row" }
