package render

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"

	"caravan/clickhouse"
)

// Parquet writes a result as a Parquet file. Every column is optional.
type Parquet struct {
	out     io.Writer
	writer  *parquet.GenericWriter[any]
	columns []parquetColumn
}

type parquetColumn struct {
	clickhouse.Column
	isList  bool
	convert func(value any) parquet.Value // nil for text.
}

// NewParquet returns a Parquet that writes to out.
func NewParquet(out io.Writer) *Parquet { return &Parquet{out: out} }

// ordered is a group whose fields keep the order of the query, rather than that of their names.
type ordered struct {
	parquet.Group
	fields []parquet.Field
}

func (o ordered) Fields() []parquet.Field { return o.fields }

var wrapper = regexp.MustCompile(`^(?:Nullable|LowCardinality)\((.*)\)$`)

func unwrap(columnType string) string {
	for wrapper.MatchString(columnType) {
		columnType = wrapper.FindStringSubmatch(columnType)[1]
	}
	return columnType
}

// leaf returns the node for a type, and how to convert its values. Whatever has no like in Parquet is text.
func leaf(columnType string) (parquet.Node, func(any) parquet.Value) {
	switch name, _, _ := strings.Cut(columnType, "("); name {
	case "Bool":
		return parquet.Leaf(parquet.BooleanType), parquet.ValueOf
	case "Int8", "Int16", "Int32", "Int64":
		return parquet.Int(64), func(v any) parquet.Value { return parquet.Int64Value(reflect.ValueOf(v).Int()) }
	case "UInt8", "UInt16", "UInt32":
		return parquet.Int(64), func(v any) parquet.Value { return parquet.Int64Value(int64(reflect.ValueOf(v).Uint())) }
	case "UInt64":
		return parquet.Uint(64), parquet.ValueOf
	case "Float32", "Float64":
		return parquet.Leaf(parquet.DoubleType), func(v any) parquet.Value { return parquet.DoubleValue(reflect.ValueOf(v).Float()) }
	case "DateTime", "DateTime64":
		return parquet.Timestamp(parquet.Nanosecond), func(v any) parquet.Value { return parquet.Int64Value(v.(time.Time).UnixNano()) }
	}
	return parquet.String(), nil
}

// Header starts the file.
func (p *Parquet) Header(columns []clickhouse.Column) error {
	root := ordered{Group: parquet.Group{}}
	for _, column := range columns {
		if root.Group[column.Name] != nil {
			return fmt.Errorf("Parquet cannot hold two columns named %q", column.Name)
		}
		c := parquetColumn{Column: column}
		if c.Type = unwrap(c.Type); strings.HasPrefix(c.Type, "Array(") {
			c.Type, c.isList = unwrap(c.Type[len("Array("):len(c.Type)-1]), true
		}
		var node parquet.Node
		node, c.convert = leaf(c.Type)
		if node = parquet.Optional(node); c.isList {
			node = parquet.List(node)
		}
		root.Group[c.Name], p.columns = node, append(p.columns, c)
		root.fields = append(root.fields, parquet.Group{c.Name: node}.Fields()...)
	}
	p.writer = parquet.NewGenericWriter[any](p.out, parquet.NewSchema("result", root), parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(200_000))
	return nil
}

// Row writes a row.
func (p *Parquet) Row(values []any) error {
	var row parquet.Row
	for i, c := range p.columns {
		elements, depth := []any{values[i]}, 0
		if c.isList {
			elements, depth = nil, 1
			for _, element := range reflect.ValueOf(values[i]).Seq2() {
				elements = append(elements, element.Interface())
			}
			if len(elements) == 0 {
				row = append(row, parquet.NullValue().Level(0, 0, i))
			}
		}
		for j, element := range elements {
			cell, err := NewCell(element, c.Type)
			switch {
			case err != nil:
				return err
			case cell.Null:
				row = append(row, parquet.NullValue().Level(min(j, 1), depth, i))
			case c.convert == nil:
				row = append(row, parquet.ValueOf(strings.ToValidUTF8(cell.Text, "\uFFFD")).Level(min(j, 1), depth+1, i))
			default:
				row = append(row, c.convert(reflect.Indirect(reflect.ValueOf(element)).Interface()).Level(min(j, 1), depth+1, i))
			}
		}
	}
	_, err := p.writer.WriteRows([]parquet.Row{row})
	return err
}

// Flush ends the file.
func (p *Parquet) Flush() error {
	if p.writer == nil {
		return errors.New("the statement has no result to write as Parquet")
	}
	return p.writer.Close()
}
