package corpus

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/hamba/avro/v2"

	"caravan/internal/testenv"
)

// checkRecord takes the document that a record gives, with its line feed, or else a part of why it is bad.
func checkRecord(t *testing.T, r *Records, record, want string) {
	t.Helper()
	before := r.BadLines
	got, err := r.Append(t.Context(), []byte("|"), []byte(record))
	if err == nil && string(got) != "|"+want {
		t.Errorf("%q: got %q, want %q", record, got, want)
	}
	if err != nil && (string(got) != "|" || r.BadLines != before+1 || strings.HasSuffix(want, "\n") || !strings.Contains(err.Error(), want)) {
		t.Errorf("%q: got %q and %v, want %q", record, got, err, want)
	}
}

func framed(schema byte, payload string) string { return string([]byte{0, 0, 0, 0, schema}) + payload }

func TestRecords(t *testing.T) {
	for _, c := range [][3]string{
		{"", "\uFEFF{\"id\": [1],\n\"text\": \"a\\nb\"}\n", "a\nb\n"}, {"", `{"text": null}`, "\n"}, {"", " \n", ""}, {Text, "a\nb", "a\nb\n"},
		{"", `{"text": "a"} {"text": "b"}`, "the end of the line"}, {"", `{"text": "a`, "a closing quote"}, {"", `{"body": "a"}`, "one of body"},
		{Text, "a\x00", "a NUL byte"}, {Text, "Gab\xe8s", "not UTF-8"}, {"", "{\"text\": \"Gab\xe8s\"}", "not UTF-8"},
		{"", framed('\n', `{"text": "a"}`), "a\n"}, {"", framed(1, "\x02a"), "kafka.schema_registry"},
	} {
		r, err := NewRecords(Source{}, Options{Format: c[0], TextField: "text"})
		testenv.Must(t, err)
		checkRecord(t, r, c[1], c[2])
	}
}

func TestRecordsUnderASchemaRegistry(t *testing.T) {
	const page = `{"type": "record", "name": "Page", "fields": [{"name": "id", "type": "long"}, {"name": "url", "type": ["null", "string"]},
		{"name": "meta", "type": ["null", {"type": "record", "name": "Meta", "namespace": "org.example", "fields": [{"name": "body", "type": ["null", "string"]}]}]}]}`
	asked := 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked++
		answer, known := map[string]string{
			"1": fmt.Sprintf(`{"schema": %q}`, page), "2": `{"schemaType": "JSON", "schema": "{}"}`, "3": `{"schemaType": "PROTOBUF", "schema": ""}`, "4": `{"schema": "\"string\""}`,
		}[path.Base(r.URL.Path)]
		if _, password, _ := r.BasicAuth(); password != "s3cret" {
			http.Error(w, "Unauthorized", http.StatusUnauthorized)
		} else if !known || path.Dir(r.URL.Path) != "/schemas/ids" {
			http.NotFound(w, r)
		} else {
			fmt.Fprint(w, answer)
		}
	}))
	defer server.Close()
	open := func(password, field string) *Records {
		hub := HubFromEnvironment(time.Minute)
		hub.SchemaRegistry = strings.Replace(server.URL, "//", "//lab:"+password+"@", 1)
		topic, err := Expand(t.Context(), []string{"kafka:docs"}, "en", hub)
		testenv.Must(t, err)
		r, err := NewRecords(topic[0], Options{TextField: field, URLField: "url"})
		testenv.Must(t, err)
		return r
	}
	// Another library writes them than the one that reads them.
	written := func(body *string) string {
		type meta struct {
			Body *string `avro:"body"`
		}
		record, err := avro.Marshal(avro.MustParse(page), struct {
			ID   int64   `avro:"id"`
			URL  *string `avro:"url"`
			Meta *meta   `avro:"meta"`
		}{-62, new("https://example.org/"), &meta{body}}) // That id is written as an opening brace.
		testenv.Must(t, err)
		return framed(1, string(record))
	}

	r := open("s3cret", "meta.body")
	for _, c := range [][2]string{
		{framed(2, `{"meta": {"body": "a"}}`), "a\n"}, {framed(3, "\x00\x0a\x01a"), "PROTOBUF"}, {framed(4, "\x02a"), "a\n"}, {framed(9, "a"), "not in the schema registry"},
		{written(nil), "\n"}, {written(new("Gab\xe8s")), "not UTF-8"}, {written(new("a")) + "more", "does not fit"}, {written(new("بيروت")), "بيروت\n"},
	} {
		checkRecord(t, r, c[0], c[1])
	}
	if string(r.URL) != "https://example.org/" || asked != 5 {
		t.Errorf("the URL is %q, and the registry was asked %d times", r.URL, asked)
	}
	checkRecord(t, open("s3cret", "text"), written(new("a")), "no field of strings is named")

	// It must not pass for a bad record, which could be skipped.
	if _, err := open("wr0ng", "text").Append(t.Context(), nil, []byte(written(nil))); err == nil || IsBad(err) || strings.Contains(err.Error(), "wr0ng") {
		t.Errorf("with a wrong password: %v", err)
	}
}
