package corpus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/linkedin/goavro/v2"

	"caravan/internal/base/web"
)

const maxSchemaBytes = 16 << 20

func init() {
	// The library allocates whatever length an array declares, and a record under the wrong schema can declare any.
	goavro.MaxBlockCount = 1 << 22
}

// registry is a server with the API of Confluent's Schema Registry. It is not safe for concurrent use.
type registry struct {
	url     *url.URL
	web     *web.Client
	schemas map[uint32]schema
}

// schema has neither field if its records are JSON.
type schema struct {
	avro    *goavro.Codec
	refusal error // Why its records are bad.
}

// registry returns nil if none is set.
func (h Hub) registry() (*registry, error) {
	if h.SchemaRegistry == "" {
		return nil, nil
	}
	address, err := url.Parse(h.SchemaRegistry)
	if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return nil, errors.New("kafka.schema_registry takes a URL such as https://USER:PASSWORD@registry.example.org")
	}
	return &registry{url: address, web: h.web, schemas: map[uint32]schema{}}, nil
}

// codec returns that of an Avro schema, or nil for a JSON one. Trouble with the server is no fault of a record's, so it is never a bad line.
func (r *registry) codec(ctx context.Context, id uint32) (*goavro.Codec, error) {
	known, ok := r.schemas[id]
	if !ok {
		var err error
		if known, err = r.fetch(ctx, id); err != nil {
			return nil, errors.New("cannot ask the schema registry: " + err.Error()) // A broken connection's EOF is not the topic's.
		}
		r.schemas[id] = known
	}
	return known.avro, known.refusal
}

func (r *registry) fetch(ctx context.Context, id uint32) (schema, error) {
	address := r.url.JoinPath("schemas", "ids", fmt.Sprint(id)).String()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return schema{}, err
	}
	var body []byte
	err = r.web.Retry(ctx, []string{web.Origin(address)}, func(string) (err error) {
		body, _, err = r.web.Fetch(request, maxSchemaBytes)
		return err
	})
	if web.Status(err) == http.StatusNotFound {
		return schema{refusal: badLine(fmt.Sprintf("its schema, number %d, is not in the schema registry", id))}, nil
	} else if err != nil {
		return schema{}, err
	}
	var answer struct{ Schema, SchemaType string }
	if err := json.Unmarshal(body, &answer); err != nil {
		return schema{}, fmt.Errorf("its answer is not JSON: %w", err)
	}
	switch answer.SchemaType {
	case "JSON":
		return schema{}, nil
	case "", "AVRO":
		codec, err := goavro.NewCodec(answer.Schema)
		if err != nil {
			return schema{refusal: badLine(fmt.Sprintf("its Avro schema, number %d, cannot be used by itself: %v", id, err))}, nil
		}
		return schema{avro: codec}, nil
	}
	return schema{refusal: badLine(fmt.Sprintf("its schema is of the type %.20q, and only Avro and JSON can be read", answer.SchemaType))}, nil
}

// avroText returns the string that a path with dots leads to in a decoded record. As in JSON, a null on the way gives an empty one.
func avroText(value any, path string) (text []byte, found bool) {
	switch value := value.(type) {
	case nil:
		return nil, true
	case string:
		return []byte(value), path == ""
	case []byte:
		return value, path == ""
	case map[string]any:
		key, rest, _ := strings.Cut(path, ".")
		if field, ok := value[key]; ok {
			return avroText(field, rest)
		}
		if member, isUnion := unionMember(value); isUnion {
			return avroText(member, path)
		}
	}
	return nil, false
}

// unionMember undoes the way in which the library gives a union's value: as a map from its type's name.
func unionMember(value map[string]any) (member any, isUnion bool) {
	for name, member := range value {
		_, isRecord := member.(map[string]any)
		return member, len(value) == 1 && (isRecord || name == "string" || name == "bytes")
	}
	return nil, false
}

// avroFields returns a decoded record's own fields that hold text.
func avroFields(value any) (names []string) {
	record, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(record)) {
		if text, found := avroText(record[name], ""); found && len(text) > 0 {
			names = append(names, name)
		}
	}
	return names
}
