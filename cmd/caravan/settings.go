package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	yamlparser "github.com/knadh/koanf/parsers/yaml"
	"github.com/knadh/koanf/providers/rawbytes"
	"github.com/knadh/koanf/v2"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"caravan/internal/study"
)

const (
	defaultFile    = "caravan.yaml"
	envPrefix      = "CARAVAN_"
	configVariable = envPrefix + "CONFIG"

	// settingAnnotation ties a flag to the key that it sets.
	settingAnnotation = "setting"
)

var (
	globalFlags = map[string]string{"data": "data", "benchmark": "benchmark.name"}

	pathKey      = regexp.MustCompile(`^(data|cache|clickhouse\.engine|report\.(out|export)|(kafka|clickhouse)\.\w+_file)$`)
	unknownField = regexp.MustCompile(`field (.+) not found in type \S+`)
	inSection    = regexp.MustCompile(`^CARAVAN_(KAFKA|CLICKHOUSE|COUNT|BENCHMARK|REPORT)_`)
	// Kubernetes sets these for a Service whose name starts with "caravan".
	serviceLink = regexp.MustCompile(`_(SERVICE_HOST|SERVICE_PORT.*|PORT|PORT_\d+_.*)$`)
)

// loadSettings layers the defaults, the settings file, the environment and the flags.
func loadSettings(flags *pflag.FlagSet, environment []string) (study.Settings, error) {
	k := koanf.New(".")
	defaults, err := yaml.Marshal(study.Defaults())
	if err != nil {
		return study.Settings{}, err
	}
	if err := k.Load(rawbytes.Provider(defaults), yamlparser.Parser()); err != nil {
		return study.Settings{}, err
	}
	variables := map[string]string{}
	for _, key := range k.Keys() {
		if !slices.Contains([]string{"lexicons", "corpora", "samples", "finetunes", "models"}, key) {
			variables[envPrefix+strings.ToUpper(strings.ReplaceAll(key, ".", "_"))] = key
		}
	}
	named, _ := flags.GetString("config")
	named = cmp.Or(named, lookup(environment, configVariable))
	path := cmp.Or(named, defaultFile)
	if err := loadFile(k, path); err != nil && (named != "" || !errors.Is(err, fs.ErrNotExist)) {
		return study.Settings{}, err
	}
	var declared study.Settings
	if err := unmarshal(k, &declared); err != nil {
		return study.Settings{}, fmt.Errorf("%s: %w", path, err)
	}

	var problems []error
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		key, known := variables[name]
		switch {
		case known && value == "":
		case known && slices.Contains([]string{"kafka.brokers", "benchmark.languages", "benchmark.cultures", "report.corpora"}, key):
			problems = append(problems, k.Set(key, strings.Split(value, ",")))
		case known:
			problems = append(problems, k.Set(key, value))
		case !strings.HasPrefix(name, envPrefix), name == configVariable, name == study.KeyVariable, serviceLink.MatchString(name),
			slices.ContainsFunc(declared.Models, func(m study.ModelSpec) bool { return m.KeyEnv == name }):
		case inSection.MatchString(name):
			problems = append(problems, fmt.Errorf("the environment variable %s is not a setting; docs/configuration.md lists them", name))
		default: // It may be a script's own.
			slog.Warn("the environment variable " + name + " is not a setting")
		}
	}
	flags.Visit(func(flag *pflag.Flag) {
		if key := cmp.Or(globalFlags[flag.Name], strings.Join(flag.Annotations[settingAnnotation], "")); key != "" {
			var value any = flag.Value.String()
			if list, isList := flag.Value.(pflag.SliceValue); isList {
				value = list.GetSlice()
			}
			problems = append(problems, k.Set(key, value))
		}
	})
	var settings study.Settings
	if err := errors.Join(append(problems, unmarshal(k, &settings))...); err != nil {
		return settings, err
	}
	anchor(&settings, filepath.Dir(path))
	return settings, settings.Check()
}

func unmarshal(k *koanf.Koanf, into *study.Settings) error {
	return k.UnmarshalWithConf("", into, koanf.UnmarshalConf{Tag: "yaml", DecoderConfig: &mapstructure.DecoderConfig{
		DecodeHook: mapstructure.StringToTimeDurationHookFunc(), WeaklyTypedInput: true, SquashTagOption: "inline", Result: into,
	}})
}

// bind ties a flag to the key that it sets.
func bind(flags *pflag.FlagSet, name, key string) {
	flags.Lookup(name).Annotations = map[string][]string{settingAnnotation: {key}}
}

func lookup(environment []string, name string) string {
	for _, entry := range environment {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

func loadFile(k *koanf.Koanf, path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read the settings: %w", err)
	}
	// koanf forgets line numbers, so the file is checked by a strict decoder first.
	strict := yaml.NewDecoder(bytes.NewReader(text))
	strict.KnownFields(true)
	var declared study.Settings
	if err := strict.Decode(&declared); err != nil && !errors.Is(err, io.EOF) {
		message := strings.TrimPrefix(err.Error(), "yaml: ")
		if mistakes, ok := errors.AsType[*yaml.TypeError](err); ok {
			message = unknownField.ReplaceAllString(strings.Join(mistakes.Errors, "; "), `unknown key "$1"`)
		}
		return fmt.Errorf("%s, %s", path, message)
	}
	file := koanf.New(".")
	if err := file.Load(rawbytes.Provider(text), yamlparser.Parser()); err != nil {
		return err
	}
	for key, value := range file.All() {
		if value == nil { // A section with nothing under it would wipe out its defaults.
			file.Delete(key)
		}
	}
	problems := []error{k.Merge(file)}
	for _, key := range file.Keys() {
		if value := file.String(key); value != "" && pathKey.MatchString(key) {
			problems = append(problems, k.Set(key, beside(filepath.Dir(path), value)))
		}
	}
	return errors.Join(problems...)
}
