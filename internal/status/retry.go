package status

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/corpus"
	"caravan/internal/language"
	"caravan/internal/model"
	"caravan/internal/probe"
	"caravan/internal/services"
)

// command writes a command line for this study's services. A flag with no value is left out.
func command(s *services.Services, name string, flags [][2]string, args ...string) string {
	words := []string{"caravan", name}
	if s.File != "" {
		flags = append(flags, [2]string{"config", s.File})
	}
	if s.Data != config.Defaults().Data {
		flags = append(flags, [2]string{"data", s.Data})
	}
	for _, flag := range flags {
		if flag[1] != "" {
			words = append(words, "--"+flag[0], flag[1])
		}
	}
	return shellescape.QuoteCommand(append(words, args...))
}

func unlessSame(value, usual string) string {
	if value == usual {
		return ""
	}
	return value
}

func unlessZero[N int | int64](n N) string { return unlessSame(fmt.Sprint(n), "0") }

func retryShard(s *services.Services, f clickhouse.FailedShard) string {
	options, args := corpus.ParseOptions(f.Options), []string{corpus.Argument(f.Source)}
	if f.Normalization == clickhouse.Folded {
		args = append([]string{"--fold"}, args...)
	}
	if f.Documents {
		args = append([]string{"--documents"}, args...)
	}
	return command(s, "count", [][2]string{
		{"benchmark", f.Benchmark}, {"corpus", f.Corpus}, {"lang", f.Lang}, {"spelling", unlessSame(f.Spellings, f.Lang)},
		{"format", options.Format}, {"text-field", unlessSame(options.TextField, "text")},
	}, args...)
}

// retryProbe gives the flags that draw the same set again.
func retryProbe(ctx context.Context, s *services.Services, p clickhouse.ProbeStatus, more ...string) (string, error) {
	var selection probe.Selection
	bound, err := s.Store.Models.Get(ctx, p.Model)
	if err := cmp.Or(err, json.Unmarshal([]byte(p.Selection), &selection)); err != nil {
		return "", err
	}
	sample := "all"
	if selection.Sample > 0 {
		sample = strconv.Itoa(selection.Sample)
	}
	origins, err := s.Store.Replies.Origins(ctx, p.Model)
	if err != nil {
		return "", err
	}
	bound = cmp.Or(bound, &clickhouse.Model{})
	if bound.URL == "" && slices.ContainsFunc(origins, func(o clickhouse.Origin) bool { return o.URL == model.BatchJob }) {
		if more = []string{"--batch-out", "requests.jsonl"}; bound.Libraries != "" { // Our own server has run it.
			more = append(more, "--kind", bound.Kind)
		}
	}
	rule := selection.Rule
	if selection.Top > 0 {
		rule = cmp.Or(rule, language.CountingRules[0])
	}
	return command(s, "probe", [][2]string{
		{"benchmark", p.Benchmark}, {"model", p.Model}, {"url", bound.URL}, {"task", p.Task}, {"treatment", p.Treatment},
		{"sample", sample}, {"seed", unlessZero(p.Seed)}, {"reference-sample", unlessZero(selection.ReferenceSample)},
		{"contexts", unlessZero(selection.Contexts)}, {"type", strings.Join(selection.Types, ",")}, {"lang", strings.Join(selection.Languages, ",")},
		{"top", unlessZero(selection.Top)}, {"corpus", selection.Corpus}, {"rule", rule},
	}, more...), nil
}
