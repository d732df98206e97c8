package render

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// number is a number's digits, or nan or inf.
type number string

// MarshalJSON writes null for what JSON has no number for.
func (n number) MarshalJSON() ([]byte, error) {
	if !json.Valid([]byte(n)) {
		return []byte("null"), nil
	}
	return []byte(n), nil
}

// Cell is a value as text. A list or a map is JSON.
type Cell struct {
	Text          string
	Numeric, Null bool
	IsFloat       bool // Its column may have fractions, though this number may be whole.
}

// NewCell takes a value from the driver.
func NewCell(value any, columnType string) (Cell, error) {
	switch v := plain(value, columnType).(type) {
	case nil:
		return Cell{Null: true}, nil
	case number:
		return Cell{Text: string(v), Numeric: true, IsFloat: strings.Contains(columnType, "Float")}, nil
	case string:
		return Cell{Text: v}, nil
	default:
		var encoded strings.Builder
		encoder := json.NewEncoder(noNewline{&encoded})
		encoder.SetEscapeHTML(false)
		err := encoder.Encode(v)
		return Cell{Text: encoded.String()}, err
	}
}

// plain reduces a value from the driver to nil, a number, a string, a bool, or a list or map of those.
func plain(value any, columnType string) any {
	v := reflect.ValueOf(value)
	switch value := value.(type) {
	case nil, string, bool:
		return value
	case time.Time:
		if strings.Contains(columnType, "DateTime") {
			return value.Format(time.DateTime + ".999999999")
		}
		return value.Format(time.DateOnly)
	case decimal.Decimal:
		return number(value.String())
	case big.Int:
		return number(value.String())
	case interface{ Any() any }: // Variant and Dynamic.
		if v.Kind() != reflect.Pointer {
			return plain(value.Any(), columnType)
		}
	case fmt.Stringer:
		if v.Kind() != reflect.Pointer {
			return value.String()
		}
	}
	switch {
	case v.Kind() == reflect.Pointer && v.IsNil():
		return nil
	case v.Kind() == reflect.Pointer:
		return plain(v.Elem().Interface(), columnType)
	case v.CanInt() || v.CanUint():
		return number(fmt.Sprint(value))
	case v.CanFloat():
		return float(v.Float(), v.Type().Bits())
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = plain(v.Index(i).Interface(), columnType)
		}
		return list
	case v.Kind() == reflect.Map:
		object := map[string]any{}
		for key, element := range v.Seq2() {
			object[fmt.Sprint(plain(key.Interface(), columnType))] = plain(element.Interface(), columnType)
		}
		return object
	}
	addressable := reflect.New(v.Type()) // The driver's JSON type marshals through a pointer.
	addressable.Elem().Set(v)
	return addressable.Interface()
}

func float(f float64, bits int) number {
	style := byte('f')
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		style = 'g'
	}
	return number(strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(f, style, -1, bits), "+")))
}
