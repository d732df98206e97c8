package topics

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/linkedin/goavro/v2"
)

// Records use Avro's single-object encoding: each starts with its schema's
// fingerprint, so no registry is needed.
var (
	//go:embed block.avsc
	blockSchema string
	//go:embed prompt.avsc
	promptSchema string
	//go:embed shard.avsc
	shardSchema string
	//go:embed released.jsonl
	releasedSchemas string // Of every kind of record, one a line, in canonical form.

	blockKind, promptKind, shardKind = mustKind(blockSchema), mustKind(promptSchema), mustKind(shardSchema)
)

// ErrUnknownSchema is the error of an Avro record that a newer version may have written.
var ErrUnknownSchema = errors.New("an Avro schema that this version does not know")

// kind writes records in one schema, and reads those of its earlier forms too.
type kind struct {
	codec   *goavro.Codec
	readers map[uint64]*reader // By fingerprint. That of another kind has nil.
}

type reader struct {
	codec    *goavro.Codec
	defaults map[string]any // Of the fields that have been added since.
}

func mustKind(schema string) *kind {
	k, err := newKind(schema, releasedSchemas)
	if err != nil {
		panic(err) // The schemas are part of the binary.
	}
	return k
}

type recordSchema struct {
	Type   string           `json:"type"`
	Name   string           `json:"name"`
	Fields []map[string]any `json:"fields"`
}

func newKind(schema, released string) (*kind, error) {
	codec, err := goavro.NewCodec(schema)
	if err != nil {
		return nil, err
	}
	k := &kind{codec, map[uint64]*reader{}}
	for line := range strings.Lines(released) {
		earlier, err := goavro.NewCodec(line)
		if err != nil {
			return nil, err
		}
		k.readers[earlier.Rabin] = nil
		if earlier.TypeName() != codec.TypeName() {
			continue
		}
		defaults, err := addedFields(earlier, codec)
		if err != nil {
			return nil, fmt.Errorf("records of the schema %016x could no longer be read: %w", earlier.Rabin, err)
		}
		k.readers[earlier.Rabin] = &reader{earlier, defaults}
	}
	if k.readers[codec.Rabin] == nil {
		return nil, fmt.Errorf("append this line to released.jsonl: %s", codec.CanonicalSchema())
	}
	return k, nil
}

// addedFields returns the default of each field that only the later schema has. goavro does not resolve schemas itself.
func addedFields(earlier, later *goavro.Codec) (map[string]any, error) {
	var before, after, added recordSchema
	err := errors.Join(json.Unmarshal([]byte(earlier.CanonicalSchema()), &before),
		json.Unmarshal([]byte(later.CanonicalSchema()), &after), json.Unmarshal([]byte(later.Schema()), &added))
	if err != nil {
		return nil, err
	}
	for _, field := range before.Fields {
		if !slices.ContainsFunc(after.Fields, func(f map[string]any) bool { return fmt.Sprint(f) == fmt.Sprint(field) }) {
			return nil, fmt.Errorf("the field %q is gone, or has another type", field["name"])
		}
		added.Fields = slices.DeleteFunc(added.Fields, func(f map[string]any) bool { return f["name"] == field["name"] })
	}
	schema, err := json.Marshal(added)
	if err != nil {
		return nil, err
	}
	codec, err := goavro.NewCodec(string(schema))
	if err != nil {
		return nil, err
	}
	encoded, err := codec.BinaryFromNative(nil, map[string]any{})
	if err != nil {
		return nil, err
	}
	native, _, err := codec.NativeFromBinary(encoded)
	defaults, _ := native.(map[string]any)
	return defaults, err
}

func (k *kind) decode(value []byte) (map[string]any, error) {
	fingerprint, body, err := goavro.FingerprintFromSOE(value)
	if err != nil {
		return nil, fmt.Errorf("not a record of this topic: %w", err)
	}
	r, known := k.readers[fingerprint]
	if !known {
		return nil, fmt.Errorf("%w (fingerprint %016x)", ErrUnknownSchema, fingerprint)
	}
	if r == nil {
		return nil, errors.New("not a record of this topic, but of another of caravan's")
	}
	native, rest, err := r.codec.NativeFromBinary(body)
	if err != nil {
		return nil, fmt.Errorf("not a record of this topic: %w", err)
	}
	if len(rest) > 0 {
		return nil, fmt.Errorf("%d bytes follow the record", len(rest))
	}
	fields := native.(map[string]any)
	maps.Copy(fields, r.defaults)
	return fields, nil
}
