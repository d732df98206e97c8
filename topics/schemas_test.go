package topics

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/linkedin/goavro/v2"

	"caravan/internal/testenv"
)

const langField = `{"name": "lang", "type": "string"}`

// release returns the kind of a version whose prompts have other fields in place of lang.
func release(t *testing.T, fields string) (*kind, error) {
	schema := strings.Replace(promptSchema, langField, fields, 1)
	codec, err := goavro.NewCodec(schema)
	testenv.Must(t, err)
	return newKind(schema, releasedSchemas+codec.CanonicalSchema())
}

func TestASchemaGainsFields(t *testing.T) {
	next, err := release(t, `{"name": "turn", "type": "int", "default": 3}, `+langField+`, {"name": "note", "type": ["null", "string"], "default": null}`)
	testenv.Must(t, err)
	old, err := Prompt{Set: "s", Lang: "ar"}.Append(nil)
	testenv.Must(t, err)
	fields, err := next.decode(old)
	if _, has := fields["note"]; err != nil || fields["turn"] != int32(3) || fields["lang"] != "ar" || !has {
		t.Fatalf("an old record is read as %v, %v", fields, err)
	}
	fields["turn"] = int32(4)
	newer, err := next.codec.SingleFromNative(nil, fields)
	testenv.Must(t, err)
	if fields, err := next.decode(newer); err != nil || fields["turn"] != int32(4) {
		t.Errorf("a new record is read as %v, %v", fields, err)
	}
	if _, err := DecodePrompt(newer); !errors.Is(err, ErrUnknownSchema) {
		t.Errorf("the old version reads a new record with %v", err)
	}
}

func TestChangesThatWouldStrandRecordsAreRefused(t *testing.T) {
	for fields, want := range map[string]string{
		langField + `, {"name": "turn", "type": "int"}`:       "default",
		`{"name": "lang", "type": "bytes"}`:                   `"lang" is gone, or has another type`,
		`{"name": "tongue", "type": "string", "default": ""}`: `"lang" is gone`,
	} {
		if _, err := release(t, fields); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", fields, err, want)
		}
	}
	unlisted := strings.Replace(promptSchema, langField, langField+`, {"name": "turn", "type": "int", "default": 0}`, 1)
	if _, err := newKind(unlisted, releasedSchemas); !strings.Contains(fmt.Sprint(err), `append this line to released.jsonl: {"name":"caravan.Prompt"`) {
		t.Errorf("got %v", err)
	}
}
