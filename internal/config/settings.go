// Package config holds the settings, and what a study file declares.
package config

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"caravan/topics"
)

// Settings is all that caravan.yaml, the environment and flags can say.
type Settings struct {
	File string `yaml:"-"` // The settings file, if a flag named it.

	Data     string        `yaml:"data"`     // The folder of the embedded services.
	Cache    string        `yaml:"cache"`    // Downloads that every study shares.
	Python   string        `yaml:"python"`   // The interpreter that the model server's environment is made from.
	Patience time.Duration `yaml:"patience"` // How long a command waits for a service that has gone away.
	Listen   string        `yaml:"listen"`   // Where a worker serves its health checks and metrics.

	Kafka      KafkaSettings      `yaml:"kafka"`
	ClickHouse ClickHouseSettings `yaml:"clickhouse"`
	Count      CountSettings      `yaml:"count"`
	Torch      TorchSettings      `yaml:"torch"`
	UI         UISettings         `yaml:"ui"`

	// The study that `caravan run` brings up to date.
	Benchmark BenchmarkSpec  `yaml:"benchmark"`
	Languages List           `yaml:"languages"` // Files, or codes to go back to the built-in ones. Any command saves them.
	Lexicons  []LexiconSpec  `yaml:"lexicons"`
	Corpora   []CorpusSpec   `yaml:"corpora"`
	Samples   []SampleSpec   `yaml:"samples"`
	Finetunes []FinetuneSpec `yaml:"finetunes"`
	Models    []ModelSpec    `yaml:"models"`
	Report    ReportSettings `yaml:"report"`
}

// KafkaSettings is the kafka section.
type KafkaSettings struct {
	Brokers        List          `yaml:"brokers"`         // With none, the broker is embedded.
	Prefix         string        `yaml:"prefix"`          // Of every topic and group.
	Partitions     int           `yaml:"partitions"`      // Of a new topic.
	Replication    int           `yaml:"replication"`     // Of a new topic; -1 is the broker's default.
	SessionTimeout time.Duration `yaml:"session_timeout"` // How long a killed worker holds its partitions.
	SASL           string        `yaml:"sasl"`            // The mechanism, if the brokers want a user.
	Access         `yaml:",inline"`

	RejectUnknownSchemas bool `yaml:"reject_unknown_schemas"` // A worker steps over such a record, where it would stop.

	SchemaRegistry string `yaml:"schema_registry"` // The URL of one, for a corpus whose records are Avro.
}

// ClickHouseSettings is the clickhouse section.
type ClickHouseSettings struct {
	Address  string `yaml:"address"` // host:port of the native protocol. With none, ClickHouse is embedded.
	Database string `yaml:"database"`
	Engine   string `yaml:"engine"` // A libchdb to embed, in place of the download.
	Access   `yaml:",inline"`
}

// CountSettings is the count section.
type CountSettings struct {
	Workers     int           `yaml:"workers"`      // Counting threads in this process.
	Readers     int           `yaml:"readers"`      // Shards read at once.
	WindowMB    int           `yaml:"window_mb"`    // Text sent but not yet counted.
	ResendAfter time.Duration `yaml:"resend_after"` // The least wait before a block is sent again.
	Allow       List          `yaml:"allow"`        // Where a counter may read shards by itself.

	RequesterPays bool `yaml:"requester_pays"` // The user accepts the charges of buckets that make their readers pay.
}

// TorchSettings is the torch section.
type TorchSettings struct {
	Build string `yaml:"build"` // auto, cpu or gpu.
	Index string `yaml:"index"` // A mirror of the CPU build.
}

// UISettings is the ui section.
type UISettings struct {
	Listen string `yaml:"listen"` // With none, it is a port on loopback.
	Token  string `yaml:"token"`  // With none, one is generated.
}

// KeyVariable holds a model server's key, unless the model names another.
const KeyVariable = "CARAVAN_API_KEY"

// Defaults is the settings before anything has been said.
func Defaults() Settings {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = ".cache"
	}
	cores := runtime.GOMAXPROCS(0)
	return Settings{
		Data: "caravan-data", Cache: filepath.Join(cache, "caravan"), Python: "python3", Patience: 2 * time.Minute, Listen: "127.0.0.1:0",
		Kafka:      KafkaSettings{Prefix: "caravan", Partitions: 16, Replication: -1, SessionTimeout: 10 * time.Second},
		ClickHouse: ClickHouseSettings{Database: "caravan", Access: Access{User: "default"}},
		Count:      CountSettings{Workers: cores, Readers: max(2, cores), WindowMB: 64, ResendAfter: 15 * time.Second},
		Torch:      TorchSettings{Build: "auto"},
		Report:     ReportSettings{Score: Scores[0], Aggregate: Aggregates[0], Rule: Rules[0], Normalization: normalizations[0], Polysemy: PolysemyRules[0], Top: 100},
	}
}

// Model returns what the settings say about a model: at least its name.
func (s Settings) Model(name string) ModelSpec {
	if i := slices.IndexFunc(s.Models, func(m ModelSpec) bool { return m.Name == name }); i >= 0 {
		return s.Models[i]
	}
	return ModelSpec{Name: name}
}

var (
	topicPrefix = regexp.MustCompile(`^[A-Za-z0-9._-]{1,100}$`)
	uiToken     = regexp.MustCompile(`^[A-Za-z0-9._-]{16,200}$`)
)

// Check names every setting that is out of range.
func (s Settings) Check() error {
	var problems []error
	need := func(ok bool, problem string) {
		if !ok {
			problems = append(problems, errors.New(problem))
		}
	}
	need(s.Data != "" && s.Cache != "", "data and cache cannot be empty")
	need(s.Patience >= time.Second, "patience must be at least 1s")
	need(topicPrefix.MatchString(s.Kafka.Prefix), "kafka.prefix takes up to 100 letters, digits, dots, dashes and underscores")
	need(s.Kafka.Partitions >= 1 && s.Kafka.Partitions <= 10000, "kafka.partitions must be from 1 to 10000")
	need(s.Kafka.Replication == -1 || (s.Kafka.Replication >= 1 && s.Kafka.Replication <= 100), "kafka.replication must be from 1 to 100, or -1")
	need(s.Kafka.SessionTimeout >= time.Second, "kafka.session_timeout must be at least 1s")
	need(s.Kafka.SASL == "" || slices.Contains(topics.Mechanisms, strings.ToLower(s.Kafka.SASL)), "kafka.sasl takes one of "+strings.Join(topics.Mechanisms, ", "))
	need((s.Kafka.SASL == "") == (s.Kafka.User == ""), "kafka.sasl and kafka.user go together")
	need(s.ClickHouse.Database != "", "clickhouse.database cannot be empty")
	need(s.Count.Workers >= 0 && s.Count.Workers <= 1024, "count.workers (--workers) must be from 0 to 1024")
	need(s.Count.Readers >= 1 && s.Count.Readers <= 1024, "count.readers must be from 1 to 1024")
	need(s.Count.WindowMB >= 2, "count.window_mb must be at least 2")
	need(s.Count.ResendAfter >= 100*time.Millisecond, "count.resend_after must be at least 100ms")
	need(slices.Contains([]string{"auto", "cpu", "gpu"}, s.Torch.Build), "torch.build takes auto, cpu or gpu")
	need(s.UI.Token == "" || uiToken.MatchString(s.UI.Token), "ui.token takes 16 to 200 letters, digits, dots, dashes and underscores")
	return errors.Join(append(problems, s.Report.Check())...)
}

// Flags is what a printed command needs, after a space, to reach the same store.
func (s Settings) Flags() (flags string) {
	if s.File != "" {
		flags += " --config " + shellescape.Quote(s.File)
	}
	if s.Data != Defaults().Data {
		flags += " --data " + shellescape.Quote(s.Data)
	}
	return flags
}
