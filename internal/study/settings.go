package study

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"time"

	"go.yaml.in/yaml/v3"
)

// Settings is all that caravan.yaml, the environment and flags can say.
type Settings struct {
	Data     string        `yaml:"data"`     // The folder of the embedded services.
	Cache    string        `yaml:"cache"`    // Downloads that every study shares.
	Python   string        `yaml:"python"`   // The interpreter that the model server's environment is made from.
	Patience time.Duration `yaml:"patience"` // How long a command waits for a service that has gone away.

	Kafka      KafkaSettings      `yaml:"kafka"`
	ClickHouse ClickHouseSettings `yaml:"clickhouse"`
	Count      CountSettings      `yaml:"count"`

	// The study that `caravan run` brings up to date.
	Benchmark BenchmarkSpec `yaml:"benchmark"`
	Corpora   []CorpusSpec  `yaml:"corpora"`
	Models    []ModelSpec   `yaml:"models"`
}

// KafkaSettings is the kafka section.
type KafkaSettings struct {
	Brokers        List          `yaml:"brokers"`         // With none, the broker is embedded.
	Prefix         string        `yaml:"prefix"`          // Of every topic and group.
	Partitions     int           `yaml:"partitions"`      // Of a new topic.
	Replication    int           `yaml:"replication"`     // Of a new topic; -1 is the broker's default.
	SessionTimeout time.Duration `yaml:"session_timeout"` // How long a killed worker holds its partitions.
}

// ClickHouseSettings is the clickhouse section.
type ClickHouseSettings struct {
	Address  string `yaml:"address"` // host:port of the native protocol. With none, ClickHouse is embedded.
	Database string `yaml:"database"`
	User     string `yaml:"user"`
	Password string `yaml:"password"`
	Engine   string `yaml:"engine"` // A libchdb to embed, in place of the download.
}

// CountSettings is the count section.
type CountSettings struct {
	Workers     int           `yaml:"workers"`      // Counting threads in this process.
	Readers     int           `yaml:"readers"`      // Shards read at once.
	WindowMB    int           `yaml:"window_mb"`    // Text sent but not yet counted.
	ResendAfter time.Duration `yaml:"resend_after"` // The least wait before a block is sent again.
}

// BenchmarkSpec is what `caravan load` takes.
type BenchmarkSpec struct {
	Path      string `yaml:"path"`
	Name      string `yaml:"name"` // Also chooses among several that are loaded.
	Languages List   `yaml:"languages"`
	Cultures  List   `yaml:"cultures"`
}

// CorpusSpec is what `caravan count` takes.
type CorpusSpec struct {
	Name         string `yaml:"name"`
	Lang         string `yaml:"lang"`
	Sources      List   `yaml:"sources"`
	Fold         bool   `yaml:"fold"`
	Spelling     string `yaml:"spelling"`
	Shards       string `yaml:"shards"`
	Part         string `yaml:"part"`
	Format       string `yaml:"format"`
	TextField    string `yaml:"text_field"`
	SkipBadLines bool   `yaml:"skip_bad_lines"`
}

// ModelSpec is what `caravan probe` takes.
type ModelSpec struct {
	Name        string        `yaml:"name"`
	URL         List          `yaml:"url"`
	ServedAs    string        `yaml:"served_as"` // The server's, or Hugging Face's, name for it, if not Name.
	KeyEnv      string        `yaml:"key_env"`   // The environment variable that holds the key.
	Concurrency int           `yaml:"concurrency"`
	Rate        float64       `yaml:"rate"`
	Timeout     time.Duration `yaml:"timeout"`

	MaxTokens int               `yaml:"max_tokens"`
	Templates map[string]string `yaml:"templates"`
	ExtraBody map[string]any    `yaml:"extra_body"`

	Tasks     List   `yaml:"tasks"`
	Sample    string `yaml:"sample"`
	Seed      int64  `yaml:"seed"`
	Contexts  int    `yaml:"contexts"`
	Types     List   `yaml:"types"`
	Languages List   `yaml:"languages"`

	ReferenceSample int               `yaml:"reference_sample"`
	Top             int               `yaml:"top"`
	Corpus          string            `yaml:"corpus"`
	Labels          map[string]string `yaml:"labels"` // By entity type.
}

// List is a YAML list of strings, or one string.
type List []string

// UnmarshalYAML takes either form.
func (l *List) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = List{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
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
		Data: "caravan-data", Cache: filepath.Join(cache, "caravan"), Python: "python3", Patience: 2 * time.Minute,
		Kafka:      KafkaSettings{Prefix: "caravan", Partitions: 16, Replication: -1, SessionTimeout: 10 * time.Second},
		ClickHouse: ClickHouseSettings{Database: "caravan", User: "default"},
		Count:      CountSettings{Workers: cores, Readers: max(2, cores), WindowMB: 96, ResendAfter: 15 * time.Second},
	}
}

var topicPrefix = regexp.MustCompile(`^[A-Za-z0-9._-]{1,100}$`)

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
	need(s.ClickHouse.Database != "", "clickhouse.database cannot be empty")
	need(s.Count.Workers >= 0 && s.Count.Workers <= 1024, "count.workers (--workers) must be from 0 to 1024")
	need(s.Count.Readers >= 1 && s.Count.Readers <= 1024, "count.readers must be from 1 to 1024")
	need(s.Count.WindowMB >= 2, "count.window_mb must be at least 2")
	need(s.Count.ResendAfter >= 100*time.Millisecond, "count.resend_after must be at least 100ms")
	return errors.Join(problems...)
}

// sampleSize reads --sample. 0 stands for all.
func sampleSize(text string, byDefault int) (int, error) {
	switch text {
	case "":
		return byDefault, nil
	case "all":
		return 0, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("--sample takes a number from 1, or all, not %q", text)
	}
	return n, nil
}
