package config

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"caravan/internal/model/finetune"
	"caravan/internal/task"
)

// BenchmarkSpec is what `caravan load` takes.
type BenchmarkSpec struct {
	Path        string `yaml:"path"`
	Name        string `yaml:"name"` // Also chooses among several that are loaded.
	Languages   List   `yaml:"languages"`
	Cultures    List   `yaml:"cultures"`
	Reference   string `yaml:"reference"`
	Factors     List   `yaml:"factors"`
	SkipBadRows bool   `yaml:"skip_bad_rows"`
	Only        List   `yaml:"only"` // Some of the benchmarks of a folder that has several.
}

// CorpusSpec is what `caravan count` takes.
type CorpusSpec struct {
	Name          string `yaml:"name"`
	Lang          string `yaml:"lang"`
	Sources       List   `yaml:"sources"`
	Fold          bool   `yaml:"fold"`
	Normalization List   `yaml:"normalization"`
	Spelling      string `yaml:"spelling"`
	Shards        string `yaml:"shards"`
	Part          string `yaml:"part"`
	Format        string `yaml:"format"`
	TextField     string `yaml:"text_field"`
	SkipBadLines  bool   `yaml:"skip_bad_lines"`
	Direct        bool   `yaml:"direct"`
	Follow        bool   `yaml:"follow"`
	Documents     bool   `yaml:"documents"`
	Pairs         string `yaml:"pairs"`
	Benchmarks    List   `yaml:"benchmarks"`
}

// Normalizations returns those that the corpus is to be counted under.
func (c CorpusSpec) Normalizations() (chosen []string, err error) {
	switch {
	case c.Fold && len(c.Normalization) > 0:
		return nil, errors.New("--fold is short for --normalization fold, so give only one of them")
	case c.Fold:
		return normalizations[1:], nil
	case len(c.Normalization) == 0:
		return normalizations[:1], nil
	}
	for _, name := range c.Normalization {
		if !slices.Contains(normalizations, name) {
			return nil, fmt.Errorf("--normalization takes none, fold or both, not %q", name)
		}
		if !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	return chosen, nil
}

// DefaultMaxTokens is how long a dry run takes a reply to be, if the model has no limit.
const DefaultMaxTokens = 30

// Precisions is those that our server can run a model in.
var Precisions = []string{"float32", "bfloat16", "float16"}

// ModelSpec is what `caravan probe` takes.
type ModelSpec struct {
	Name        string        `yaml:"name"`
	URL         List          `yaml:"url"`
	ServedAs    string        `yaml:"served_as"` // The server's, or Hugging Face's, name for it, if not Name.
	Revision    string        `yaml:"revision"`  // A branch, tag or commit on Hugging Face, for our own server.
	Precision   string        `yaml:"precision"` // One of Precisions, for our own server.
	KeyEnv      string        `yaml:"key_env"`   // The environment variable that holds the key.
	KeyFile     string        `yaml:"key_file"`  // Or the file that does.
	Concurrency int           `yaml:"concurrency"`
	Rate        float64       `yaml:"rate"`
	Timeout     time.Duration `yaml:"timeout"`

	TrustRemoteCode bool `yaml:"trust_remote_code"` // Lets a model that runs here run the Python in its repository.

	MaxTokens int               `yaml:"max_tokens"` // A limit on every reply. With none, each has room for its right answer, and for any thinking.
	Templates map[string]string `yaml:"templates"`
	ExtraBody map[string]any    `yaml:"extra_body"`

	Size   string            `yaml:"size"`   // Its parameters, such as 70B.
	Labels map[string]string `yaml:"labels"` // By entity type.

	ProbeSpec `yaml:",inline"`
	Probes    []ProbeSpec `yaml:"probes"` // For `caravan run`, in place of the one above.
}

// ProbeSpec is some tasks on one selection of prompts.
type ProbeSpec struct {
	Tasks           List   `yaml:"tasks"`
	Treatments      List   `yaml:"treatments"`
	Sample          string `yaml:"sample"`
	ReferenceSample int    `yaml:"reference_sample"`
	Seed            int64  `yaml:"seed"`
	Contexts        int    `yaml:"contexts"`
	Types           List   `yaml:"types"`
	Languages       List   `yaml:"languages"`
	Top             int    `yaml:"top"`
	Corpus          string `yaml:"corpus"`
	Rule            string `yaml:"rule"`
	Benchmarks      List   `yaml:"benchmarks"`
}

// EachProbe returns the model once for each of its selections.
func (m ModelSpec) EachProbe() (each []ModelSpec, err error) {
	if len(m.Probes) == 0 {
		return []ModelSpec{m}, nil
	}
	if !reflect.ValueOf(m.ProbeSpec).IsZero() {
		return nil, errors.New("a model with a list of probes takes its tasks, sample and so on in that list, not beside it")
	}
	for _, m.ProbeSpec = range m.Probes {
		each = append(each, m)
	}
	return each, nil
}

// Parameters reads Size. It is 0 if there is none.
func (m ModelSpec) Parameters() (float64, error) {
	if m.Size == "" {
		return 0, nil
	}
	n, err := strconv.ParseFloat(strings.NewReplacer("K", "e3", "M", "e6", "B", "e9", "T", "e12").Replace(strings.ToUpper(m.Size)), 64)
	if err != nil || !(n >= 1e3 && n <= 1e15) {
		return 0, fmt.Errorf("a model's size is its parameters, such as 360M or 70B, not %q", m.Size)
	}
	return n, nil
}

// LexiconSpec is what `caravan lexicon load` takes.
type LexiconSpec struct {
	Path string `yaml:"path"`
	Lang string `yaml:"lang"`
}

// SampleSpec is what `caravan sample` takes.
type SampleSpec struct {
	Corpus     string `yaml:"corpus"`
	Lang       string `yaml:"lang"`
	Types      List   `yaml:"types"`
	Top        int    `yaml:"top"`
	Rule       string `yaml:"rule"`
	Sentences  int    `yaml:"sentences"`
	Documents  uint64 `yaml:"documents"`
	Seed       int64  `yaml:"seed"`
	Benchmarks List   `yaml:"benchmarks"`
}

// OrPaper fills what is not set from appendix C.1.
func (s SampleSpec) OrPaper() SampleSpec {
	if len(s.Types) == 0 {
		s.Types = List{"names", "food", "locations"}
	}
	s.Top, s.Sentences, s.Documents = cmp.Or(s.Top, 100), cmp.Or(s.Sentences, 1000), cmp.Or(s.Documents, 10_000_000)
	return s
}

// FinetuneSpec is what `caravan finetune` takes.
type FinetuneSpec struct {
	Base string `yaml:"base"`
	Out  string `yaml:"out"`

	Train      List   `yaml:"train"`
	Validation List   `yaml:"validation"`
	Test       List   `yaml:"test"`
	Distant    List   `yaml:"distant"` // Entity types.
	Lang       string `yaml:"lang"`
	Articles   string `yaml:"articles"`
	Limit      int    `yaml:"limit"`

	Epochs        int       `yaml:"epochs"`
	LearningRates []float64 `yaml:"learning_rates"`
	BatchSize     int       `yaml:"batch_size"`
	Seed          int64     `yaml:"seed"`
	Seeds         int       `yaml:"seeds"`
	Swap          bool      `yaml:"swap"`
	Benchmarks    List      `yaml:"benchmarks"`
}

// OrPaper fills what is not set from the paper's recipe.
func (f FinetuneSpec) OrPaper() FinetuneSpec {
	paper := finetune.PaperRecipe()
	if len(f.LearningRates) == 0 {
		f.LearningRates = paper.LearningRates
	}
	f.Epochs, f.BatchSize = cmp.Or(f.Epochs, paper.Epochs), cmp.Or(f.BatchSize, paper.BatchSize)
	return f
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

// SampleSize reads Sample. 0 stands for all.
func (p ProbeSpec) SampleSize(byDefault int) (int, error) {
	if p.Sample == "" {
		return byDefault, nil
	}
	n, err := task.SampleSize(p.Sample)
	if err != nil {
		return 0, fmt.Errorf("--sample %w", err)
	}
	return n, nil
}

// CheckName refuses a name that could not be typed or shown.
func CheckName(what, name string) error {
	if strings.TrimSpace(name) == "" || len(name) > 250 || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%s needs a name of 1 to 250 bytes with no control characters, not %.40q", what, name)
	}
	return nil
}
