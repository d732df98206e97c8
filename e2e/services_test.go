package e2e

import (
	"io"
	"strings"
	"syscall"
	"testing"
)

func TestServicesAreSharedAndOutliveNoCommand(t *testing.T) {
	s := emptySite(t)
	var racing []*process
	for range 4 { // All find the folder empty, and migrate it at once.
		racing = append(racing, s.start("sql", "SELECT count() FROM entity_counts"))
	}
	for _, p := range racing {
		if got := p.succeeds(); got != "0\n" {
			t.Errorf("got %q", got)
		}
	}
	s.loadCities()
	if s.pid("clickhouse") != 0 {
		t.Error("ClickHouse outlived the last command")
	}

	for signal, status := range map[syscall.Signal]int{syscall.SIGKILL: -1, syscall.SIGINT: 130} {
		stdin, feed := s.pipe()
		count := s.spawn(stdin, binary, "count", "--corpus", "c", "--lang", "en", "--format", "text", "-")
		_, _ = io.WriteString(feed, strings.Repeat("Paris\n", 1<<20))
		s.until("sql sees the count's blocks", func() bool { return s.sql("SELECT count() FROM block_counts") != "0" })
		engine, broker := s.pid("clickhouse"), s.pid("broker")
		if got := count.signal(signal); got != status || engine == 0 || broker == 0 {
			t.Errorf("%v: exit status %d, services %d and %d", signal, got, engine, broker)
		}
		feed.Close()
		s.until("the services have exited", func() bool { return !alive(engine) && !alive(broker) })
		s.expect("SELECT (SELECT count() FROM entities), (SELECT count() FROM entity_counts)", "12 | 0")
		s.run("sql", "TRUNCATE TABLE block_counts")
	}
}

func TestCountSurvivesTheEmbeddedServices(t *testing.T) {
	s := embeddedSite(t).holdClickHouse().loadCities()
	stdin, feed := s.pipe()
	count := s.spawn(stdin, binary, "count", "--corpus", "c", "--lang", "en", "--format", "text", "-")
	for _, service := range []string{"broker", "clickhouse", "broker"} {
		_, _ = io.WriteString(feed, strings.Repeat("Paris\n", 1<<20))
		s.killService(service)
	}
	feed.Close()
	count.succeeds()
	s.expect("SELECT n_word FROM entity_counts WHERE text = 'Paris'", "3145728")
}

func TestNewerStoreIsRefusedUntouched(t *testing.T) {
	s := newSite(t)
	before := s.writes()
	s.run("status")
	if s.writes() != before {
		t.Error("opening a current store wrote to it")
	}
	s.value("DROP VIEW qa_gap")
	s.value("INSERT INTO schema_migrations (version) SELECT 9999")
	s.fails("written by a newer caravan (schema 9999", "status")
	if got := s.value("SELECT toString((argMax(version, applied_at), (SELECT count() FROM system.tables WHERE database = currentDatabase() AND name = 'qa_gap'))) FROM schema_migrations"); got != "(9999,0)" {
		t.Errorf("the store was changed: %s", got)
	}
}

func TestSettings(t *testing.T) {
	s := emptySite(t)
	s.write("typo.yaml", "kafka:\n  partitions: 4\n  brokres: [x]\n")
	s.fails(`typo.yaml, line 3: unknown key "brokres"`, "status", "--config", "typo.yaml")
	s.write("typo.yaml", "models:\n  - name: m\n    sampel: 3\n")
	s.fails(`line 3: unknown key "sampel"`, "run", "typo.yaml")
	s.fails("no such file", "run", "missing.yaml")

	s.write("caravan.yaml", "\uFEFFclickhouse:\r\n  database: from_file\r\nkafka:\r\n")
	s.expect("SELECT currentDatabase()", "from_file")
	s.setenv("CARAVAN_CLICKHOUSE_DATABASE=from-env", "CARAVAN_SERVICE_HOST=10.0.0.1")
	s.expect("SELECT currentDatabase()", "from-env")
	s.says("from flag/", "sql", "--data", "from flag", "SELECT path FROM system.disks")

	for entry, want := range map[string]string{
		"CARAVAN_KAFKA_BROKER=x":                "CARAVAN_KAFKA_BROKER is not a setting",
		"CARAVAN_KAFKA_PARTITIONS=0":            "kafka.partitions must be",
		"CARAVAN_CLICKHOUSE_ENGINE=/no/such.so": "clickhouse.engine",
	} {
		other := *s
		other.setenv(entry)
		other.fails(want, "status")
	}
}

func TestMissingTools(t *testing.T) {
	s := embeddedSite(t).holdClickHouse().loadCities()
	before := s.writes()
	bare := *s
	bare.setenv("PATH="+t.TempDir(), "CARAVAN_CACHE="+t.TempDir())
	bare.fails("npm is needed", "status")
	bare.setenv("CARAVAN_CLICKHOUSE_ENGINE=" + s.engine())
	bare.fails("python3 (3.11 or later) is needed", "probe", "--model", "any")
	if s.writes() != before {
		t.Error("a command that could not start wrote to the store")
	}
}

func TestLoadAndSQLKeepTextAsText(t *testing.T) {
	s := loaded(t)
	before := s.writes()
	s.says("nothing changed", "load", "cities")
	s.write("cities/contexts.csv", contexts+"qa,locations,بلا قناع,No mask\n")
	s.fails("contexts.csv, row 4: the context under \"ar\" has no [MASK]", "load", "cities")
	if s.writes() != before {
		t.Error("the store changed")
	}

	odd := []string{"007", "<b>", "=1+1", "?", "NA", "None", "O'Brien", `a\b`, "{x:Int8}"}
	s.write("it's ?/contexts.csv", contexts)
	s.write("it's ?/entities.csv", "type,culture,ar,en\nlocations,Arab,x,"+strings.Join(odd, "\nlocations,Arab,x,"))
	s.run("load", "it's ?")
	s.write("c.txt", strings.Join(odd, " "))
	s.fails("choose one with --benchmark", "count", "--corpus", "c", "--lang", "en", "c.txt")
	s.run("count", "--benchmark", "it's ?", "--corpus", `a'b\ @corpus $1`, "--lang", "en", "c.txt")
	const query = "SELECT text, n_word FROM entity_counts ORDER BY text"
	for format, want := range map[string]string{
		"tsv":  "007\t1\n<b>\t1\n=1+1\t1\n?\t1\nNA\t1\nNone\t1\nO'Brien\t1\na\\\\b\t1\n{x:Int8}\t1\n",
		"csv":  "text,n_word\n007,1\n<b>,1\n'=1+1,1\n?,1\n",
		"json": `{"text":"007","n_word":1}` + "\n" + `{"text":"<b>","n_word":1}` + "\n" + `{"text":"=1+1","n_word":1}`,
	} {
		s.says(want, "sql", "--format", format, query)
	}
	s.says("\n=1+1,1\n", "sql", "--format", "csv", "--verbatim", query)
	s.says("\\x1b[2J  -1.5  -\n", "sql", "--format", "table", `SELECT '\x1b[2J' AS a, -1.5 AS b, NULL AS c`)
	if got := s.spawn(strings.NewReader("\uFEFFSELECT '?', [1.5, NULL];\n"), binary, "sql").succeeds(); got != "?\t[1.5,null]\n" {
		t.Errorf("from standard input: %q", got)
	}
	s.fails("Unknown table", "sql", "SELECT * FROM nothing")
	s.fails("half way", "sql", "SELECT throwIf(number = 200000, 'half way') FROM system.numbers")
	s.says("dropped", "corpus", "drop", `a'b\ @corpus $1`)
}
