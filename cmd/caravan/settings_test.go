package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"caravan/internal/config"
	"caravan/internal/testenv"
)

func settingsFrom(t *testing.T, dir, content string, environment ...string) (config.Settings, error) {
	t.Helper()
	return loadSettings(pflag.NewFlagSet("", 0), append(environment, "CARAVAN_CONFIG="+testenv.Write(t, dir, "caravan.yaml", content)))
}

func TestTextSettingsAreKeptAsWritten(t *testing.T) {
	dir := t.TempDir()
	s, err := settingsFrom(t, dir, `
data: 1.10
benchmark: {name: 2024.10, cultures: [true, 0x1F]}
clickhouse: {password: 007, user: 1e3, database: 2024-01-02}
report: {corpora: [1.0, 1_000]}
corpora: [{name: 1.50, shards: 010, text_field: +1}]
models:
  - {name: 3.10, served_as: .5, labels: {1.0: 00}, templates: {ar: False}, probes: [{corpus: 1.50, types: 07}]}
`)
	testenv.Must(t, err)
	c, m := s.Corpora[0], s.Models[0]
	got := fmt.Sprintln(filepath.Base(s.Data), s.Benchmark.Name, s.Benchmark.Cultures, s.ClickHouse.Password, s.ClickHouse.User, s.ClickHouse.Database,
		s.Report.Corpora, c.Name, c.Shards, c.TextField, m.Name, m.ServedAs, m.Labels, m.Templates, m.Probes[0].Corpus, m.Probes[0].Types)
	if want := "1.10 2024.10 [true 0x1F] 007 1e3 2024-01-02 [1.0 1_000] 1.50 010 +1 3.10 .5 map[1.0:00] map[ar:False] 1.50 [07]\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

// A name's stored binding has this JSON, so it must never change.
func TestExtraBodyKeepsItsTypes(t *testing.T) {
	s, err := settingsFrom(t, t.TempDir(), `
models:
  - name: m
    extra_body:
      temperature: null
      top_p: 1.0
      seed: 007
      a.b: "007"
      stop: [1, x, ~, {2: 3}]
      logit_bias: {50256: -100}
      kwargs: {think: false, off: ~, day: 2024-01-02, none: {}}
`)
	testenv.Must(t, err)
	got, err := json.Marshal(s.Models[0].ExtraBody)
	const want = `{"a.b":"007","kwargs":{"day":"2024-01-02T00:00:00Z","none":{},"off":null,"think":false},` +
		`"logit_bias":{"50256":-100},"seed":7,"stop":[1,"x",null,{"2":3}],"temperature":null,"top_p":1}`
	if string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestLaterSourcesWin(t *testing.T) {
	dir := t.TempDir()
	s, err := settingsFrom(t, dir, "count:\npython:\nkafka: {brokers: [a, b, c], partitions: 3, ca_file: ca.pem}\nreport: {out: r.html, top: 5}\n",
		"CARAVAN_KAFKA_BROKERS=x,y", "CARAVAN_REPORT_OUT=here.html", "CARAVAN_KAFKA_PASSWORD=007")
	testenv.Must(t, err)
	got := fmt.Sprintln(s.Data, s.Python, s.Count.WindowMB, s.Kafka.Brokers, s.Kafka.Partitions, s.Kafka.Password, s.Kafka.CAFile, s.Report.Out, s.Report.Top)
	if want := "caravan-data python3 64 [x y] 3 007 " + dir + "/ca.pem here.html 5\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestASecondDocumentIsNotPassedOver(t *testing.T) {
	if _, err := settingsFrom(t, t.TempDir(), "---\ndata: a\n---\nmodels: [{name: m}]\n"); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("got %v", err)
	}
	_, err := settingsFrom(t, t.TempDir(), "---\ndata: a\n---\n# The end.\n")
	testenv.Must(t, err)
}

func TestATabInTheSettingsIsNamed(t *testing.T) {
	_, err := settingsFrom(t, t.TempDir(), "data: a\nkafka:\n\tprefix: b\n")
	if err == nil || !strings.HasSuffix(err.Error(), "line 3: it is indented with a tab, and YAML takes only spaces") {
		t.Errorf("got %v", err)
	}
}
