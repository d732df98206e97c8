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
	"github.com/knadh/koanf/maps"
	yamlparser "github.com/knadh/koanf/parsers/yaml"
	"github.com/knadh/koanf/providers/rawbytes"
	"github.com/knadh/koanf/v2"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"caravan/internal/base/yamlerror"
	"caravan/internal/config"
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

	unknownField = regexp.MustCompile(`field (.+) not found in type \S+`)
	inSection    = regexp.MustCompile(`^CARAVAN_(KAFKA|CLICKHOUSE|COUNT|BENCHMARK|REPORT|TORCH|UI)_`)
	// Kubernetes sets these for a Service whose name starts with "caravan".
	serviceLink = regexp.MustCompile(`_(SERVICE_HOST|SERVICE_PORT.*|PORT|PORT_\d+_.*)$`)
)

// loadSettings layers the defaults, the settings file, the environment and the flags.
func loadSettings(flags *pflag.FlagSet, environment []string) (config.Settings, error) {
	variables, err := settingVariables()
	if err != nil {
		return config.Settings{}, err
	}
	named, _ := flags.GetString("config")
	named = cmp.Or(named, lookup(environment, configVariable))
	path := cmp.Or(named, defaultFile)
	settings := config.Defaults()
	if err := loadFile(&settings, path); err != nil && (named != "" || !errors.Is(err, fs.ErrNotExist)) {
		return config.Settings{}, err
	}

	k := koanf.New(".")
	var problems []error
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		key, known := variables[name]
		switch {
		case known && value == "":
		case known && slices.Contains([]string{"kafka.brokers", "benchmark.languages", "benchmark.cultures", "benchmark.only", "languages", "count.allow", "report.corpora", "report.models"}, key):
			problems = append(problems, k.Set(key, strings.Split(value, ",")))
		case known:
			problems = append(problems, k.Set(key, value))
		case !strings.HasPrefix(name, envPrefix), name == configVariable, name == config.KeyVariable, serviceLink.MatchString(name),
			slices.ContainsFunc(settings.Models, func(m config.ModelSpec) bool { return m.KeyEnv == name }):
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
	if err := errors.Join(append(problems, unmarshal(k, &settings))...); err != nil {
		return settings, err
	}
	anchor(&settings, filepath.Dir(path))
	return settings, settings.Check()
}

// settingVariables returns the key that each environment variable sets.
func settingVariables() (map[string]string, error) {
	defaults, err := yaml.Marshal(config.Defaults())
	if err != nil {
		return nil, err
	}
	k := koanf.New(".")
	if err := k.Load(rawbytes.Provider(defaults), yamlparser.Parser()); err != nil {
		return nil, err
	}
	variables := map[string]string{}
	for _, key := range k.Keys() {
		if !slices.Contains([]string{"lexicons", "corpora", "samples", "finetunes", "models"}, key) {
			variables[envPrefix+strings.ToUpper(strings.ReplaceAll(key, ".", "_"))] = key
		}
	}
	return variables, nil
}

// unmarshal sets the keys that k has, and leaves the others. ZeroFields makes a list replace the one before it.
func unmarshal(k *koanf.Koanf, into *config.Settings) error {
	return k.UnmarshalWithConf("", into, koanf.UnmarshalConf{Tag: "yaml", DecoderConfig: &mapstructure.DecoderConfig{
		DecodeHook: mapstructure.StringToTimeDurationHookFunc(), WeaklyTypedInput: true, ZeroFields: true, SquashTagOption: "inline", Result: into,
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

// loadFile decodes straight into the settings. Only there is it known that 007 or 2024.10 is text, to be kept as written.
func loadFile(settings *config.Settings, path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read the settings: %w", err)
	}
	var declared config.Settings // Without the defaults, whose paths are not the file's.
	if err := cmp.Or(decodeYAML(text, settings), decodeYAML(text, &declared)); err != nil {
		message := strings.TrimPrefix(cmp.Or(yamlerror.TabIndent(string(text), err), err).Error(), "yaml: ")
		if mistakes, ok := errors.AsType[*yaml.TypeError](err); ok {
			message = unknownField.ReplaceAllString(strings.Join(mistakes.Errors, "; "), `unknown key "$1"`)
		}
		return fmt.Errorf("%s, %s", path, message)
	}
	for i, given := range settingPaths(&declared) {
		if *given != "" {
			*settingPaths(settings)[i] = beside(filepath.Dir(path), *given)
		}
	}
	for i, place := range declared.Count.Allow {
		if !remoteSource.MatchString(place) {
			settings.Count.Allow[i] = beside(filepath.Dir(path), place)
		}
	}
	for _, m := range settings.Models {
		maps.IntfaceKeysToStrings(m.ExtraBody) // JSON has no other keys, and logit_bias is written with numbers.
	}
	return nil
}

func decodeYAML(text []byte, into *config.Settings) error {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	err := decoder.Decode(into)
	for err == nil {
		var next yaml.Node
		err = decoder.Decode(&next)
		if err == nil && next.Content[0].ShortTag() != "!!null" {
			return fmt.Errorf("line %d: the settings go on in a second document; remove the ---", next.Line)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
