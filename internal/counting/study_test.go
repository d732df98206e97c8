package counting

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/loading"
	"caravan/internal/services"
	"caravan/internal/testenv"
	testservices "caravan/internal/testenv/services"
)

func TestMain(m *testing.M) { testservices.Main(m) }

// study has a real store and broker.
type study struct {
	*testing.T
	*services.Services
	dir string
}

// openStudy starts from the saved store of a format, or given "" from nothing.
func openStudy(t *testing.T, format string) study {
	settings := config.Defaults()
	if format == "" {
		settings = testservices.Settings(t, testservices.Database(t))
	} else {
		settings.Data, settings.Cache = t.TempDir(), testenv.Cache(t)
		testenv.Must(t, exec.Command("tar", "-xzf", filepath.Join(testenv.Root(), "e2e", "testdata", format, "data.tar.gz"), "-C", settings.Data).Run())
	}
	settings.Benchmark.Name = "cities"
	s := study{t, services.New(settings), t.TempDir()}
	t.Cleanup(s.Close)
	testenv.Must(t, s.OpenAll(t.Context()))
	return s
}

func (s study) write(name, content string) string { return testenv.Write(s, s.dir, name, content) }

// load makes a benchmark of some English spellings.
func (s study) load(spellings ...string) {
	s.write("cities/entities.csv", "type,culture,en\nlocations,Western,Paris\nlocations,Arab,"+strings.Join(spellings, "\nlocations,Arab,"))
	s.write("cities/contexts.csv", "task,type,en\nqa,locations,I saw [MASK]\n")
	_, err := loading.Load(s.Context(), s.Services, config.BenchmarkSpec{Path: filepath.Join(s.dir, "cities")})
	testenv.Must(s, err)
}

// count takes a corpus in English.
func (s study) count(spec config.CorpusSpec, sources ...string) Counted {
	s.Helper()
	spec.Lang, spec.Sources = "en", sources
	counted, err := Count(s.Context(), s.Services, spec)
	testenv.Must(s, err)
	return counted
}

// produce writes to the topic of documents, and returns that as a source.
func (s study) produce(values ...string) string {
	topic := s.Cluster.Documents()
	_, err := s.Cluster.Ensure(s.Context(), topic)
	testenv.Must(s, err)
	client, err := s.Cluster.Producer(kgo.DefaultProduceTopic(topic.Name), kgo.RecordPartitioner(kgo.ManualPartitioner()))
	testenv.Must(s, err)
	defer client.Close()
	for _, value := range values {
		testenv.Must(s, client.ProduceSync(s.Context(), kgo.StringRecord(value)).FirstErr())
	}
	return "kafka:" + topic.Name
}

// expect compares a result with rows that are written with " | " between cells.
func (s study) expect(query string, want ...string) {
	s.Helper()
	testenv.Must(s, s.Store.RefreshFor(s.Context(), query))
	var got []string
	testenv.Must(s, s.Store.Query(s.Context(), query, func([]clickhouse.Column) error { return nil }, func(row []any) error {
		var cells []string
		for _, cell := range row {
			cells = append(cells, fmt.Sprint(reflect.Indirect(reflect.ValueOf(cell))))
		}
		got = append(got, strings.Join(cells, " | "))
		return nil
	}))
	if !reflect.DeepEqual(got, want) {
		s.Errorf("%.300s\ngot  %+q\nwant %+q", query, got, want)
	}
}

func (s study) fails(err error, want string) {
	s.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		s.Errorf("got %v, want %q", err, want)
	}
}
