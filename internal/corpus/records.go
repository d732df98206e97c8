package corpus

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/linkedin/goavro/v2"
)

// Records reads the records of a topic, which hold a document each.
type Records struct {
	Size
	URL []byte // Of the last document.

	options  Options
	json     *jsonLines
	registry *registry // nil if none is set.
	others   []string  // Until a document has had text, the other fields that hold some.
}

// NewRecords takes JSON unless the format is Text.
func NewRecords(topic Source, options Options) (*Records, error) {
	if options.Format = cmp.Or(options.Format, JSONLines); options.Format != JSONLines && options.Format != Text {
		return nil, fmt.Errorf("a topic's records can be %s or %s, not %s", JSONLines, Text, options.Format)
	}
	json := &jsonLines{window: &window{memory: make([]byte, 4*longestEscape), err: io.EOF}, field: options.TextField, urlField: options.URLField}
	return &Records{options: options, json: json, registry: topic.registry}, nil
}

// Append appends a record's document and a line feed to dst, or nothing if the record is blank or cannot be read. It may change value.
func (r *Records) Append(ctx context.Context, dst, value []byte) ([]byte, error) {
	value = bytes.TrimPrefix(value, []byte("\uFEFF"))
	if isBlank(value) {
		return dst, nil
	}
	r.URL = nil
	longer, err := r.parse(ctx, dst, value)
	if err == nil {
		err = checkText(longer[len(dst):])
	}
	if IsBad(err) {
		r.BadLines++
	}
	if err != nil {
		return dst, err
	}
	longer = append(longer, '\n')
	r.measure(longer[len(dst):])
	return longer, nil
}

// Check returns an error if the topic has documents so far, but none of them has any text.
func (r *Records) Check() error { return checkSize(r.Size, r.options.TextField, r.others) }

// wireHeader is the bytes before a record in Confluent's wire format: a zero, and the id of its schema.
const wireHeader = 5

func (r *Records) parse(ctx context.Context, dst, value []byte) ([]byte, error) {
	switch {
	case len(value) >= wireHeader && value[0] == 0:
		return r.parseFramed(ctx, dst, binary.BigEndian.Uint32(value[1:]), value[wireHeader:])
	case r.options.Format == JSONLines:
		return r.parseJSON(dst, value)
	case bytes.IndexByte(value, 0) >= 0:
		return dst, errNUL
	}
	return appendText(dst, value)
}

// parseFramed needs no registry for a JSON object, which describes itself.
func (r *Records) parseFramed(ctx context.Context, dst []byte, schema uint32, payload []byte) ([]byte, error) {
	if r.registry == nil && !bytes.HasPrefix(payload, []byte("{")) {
		return dst, badLine("it is in Confluent's wire format, and is not JSON; for Avro, set kafka.schema_registry")
	}
	if r.registry == nil {
		return r.parseJSON(dst, payload)
	}
	codec, err := r.registry.codec(ctx, schema)
	switch {
	case err != nil:
		return dst, err
	case codec == nil:
		return r.parseJSON(dst, payload)
	}
	return r.parseAvro(dst, codec, payload)
}

// parseAvro takes a record with fields, or one that is only a string.
func (r *Records) parseAvro(dst []byte, codec *goavro.Codec, payload []byte) ([]byte, error) {
	value, rest, err := codec.NativeFromBinary(payload)
	if err != nil || len(rest) > 0 {
		return dst, badLine("it does not fit its Avro schema")
	}
	if text, isString := value.(string); isString {
		return appendText(dst, []byte(text))
	}
	text, found := avroText(value, r.options.TextField)
	if !found {
		return dst, badLine(fmt.Sprintf("no field of strings is named %q%s", r.options.TextField, fieldAdvice(avroFields(value))))
	}
	if r.Lines == 0 {
		r.others = avroFields(value)
	}
	if url, found := avroText(value, r.options.URLField); found && r.options.URLField != "" {
		r.URL = url
	}
	return appendText(dst, text)
}

func appendText(dst, text []byte) ([]byte, error) {
	if len(text) > MaxDocument {
		return dst, errTooLong
	}
	return append(dst, text...), nil
}

func (r *Records) parseJSON(dst, value []byte) ([]byte, error) {
	// A record's object may be spread over lines.
	for _, end := range []byte("\r\n") {
		for rest := value; bytes.IndexByte(rest, end) >= 0; {
			rest = rest[bytes.IndexByte(rest, end):]
			rest[0] = ' '
		}
	}
	r.json.data = value
	longer, err := r.json.next(dst)
	if errors.Is(err, io.EOF) {
		err = badLine("it holds no JSON object")
	}
	r.URL, r.others = r.json.url, r.json.others
	return longer, err
}
