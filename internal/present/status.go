package present

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"caravan/clickhouse"
	"caravan/internal/base/phrase"
	"caravan/internal/present/render"
	"caravan/internal/status"
)

const failuresShown = 20

func timeLeft(seconds *uint64) any {
	if seconds == nil {
		return nil
	}
	return (time.Duration(*seconds) * time.Second).String()
}

// Status writes a table for each part that has rows, and then the failures.
func (t Terminal) Status(now status.Status) error {
	out := t.Out
	if len(now.Benchmarks)+len(now.Searches) == 0 {
		fmt.Fprintln(out, "Nothing is loaded yet. Start with `caravan load DIR`.")
	}
	err := errors.Join(
		writeTable(out, "Benchmarks", "benchmark version entities", now.Benchmarks, func(b clickhouse.BenchmarkStatus) []any {
			return []any{b.Benchmark, b.Version, b.Entities}
		}),
		writeTable(out, "Corpora", "corpus benchmark lang spellings normalization shards_done shards_failed shards_expected documents words time_left", now.Corpora,
			func(c clickhouse.CorpusStatus) []any {
				return []any{c.Corpus, c.Benchmark, c.Lang, c.Spellings, c.Normalization, c.Done, c.Failed, c.Expected, c.Documents, c.Words, timeLeft(c.SecondsLeft)}
			}),
		writeTable(out, "Searches", "corpus search lang normalization phrases shards_done shards_expected documents", now.Searches, func(q clickhouse.SearchStatus) []any {
			return []any{q.Corpus, q.Search, q.Lang, q.Normalization, q.Phrases, q.Done, q.Expected, q.Documents}
		}),
		writeTable(out, "Probes", "model benchmark task prompt_set prompts answered failed pending time_left selection seed", now.Probes, func(p clickhouse.ProbeStatus) []any {
			return []any{p.Model, p.Benchmark, strings.TrimSuffix(p.Task+" under "+p.Treatment, " under "), p.Set, p.Prompts, p.Answered, p.Failed, p.Pending, timeLeft(p.SecondsLeft), p.Selection, p.Seed}
		}),
		writeTable(out, "Consumer groups", "group members lag hosts", now.Groups, func(g status.Group) []any {
			return []any{g.Group, len(g.Members), g.Lag, strings.Join(slices.Compact(slices.Clone(g.Members)), " ")}
		}),
		writeTable(out, "Rejected Kafka records", "topic records cause", now.Rejected, func(r clickhouse.RejectedRecords) []any {
			return []any{r.Topic, r.Records, r.Cause}
		}),
	)
	for _, c := range now.Corpora {
		if len(c.Imported) > 0 {
			fmt.Fprintf(out, "%s (%s, %s spellings, normalization %s) has imported counts, under the rule %s.\n",
				render.Printable(c.Corpus), render.Printable(c.Benchmark), c.Spellings, c.Normalization, render.Printable(phrase.And(c.Imported)))
		}
		if c.OldRules {
			fmt.Fprintf(out, "%s (%s, %s spellings, normalization %s) was %s.\n", render.Printable(c.Corpus), render.Printable(c.Benchmark), c.Spellings, c.Normalization, oldRules)
		}
	}
	for _, f := range now.FailedShards[:min(len(now.FailedShards), failuresShown)] {
		fmt.Fprintf(out, "A shard of %s failed: %s\n  %s\n", render.Printable(f.Corpus), render.Printable(f.Error), render.Printable(f.Retry))
	}
	if more := len(now.FailedShards) - failuresShown; more > 0 {
		fmt.Fprintf(out, "And %s more, which --json lists. The command that counted the corpus tries them all again.\n", phrase.Plural(more, "shard"))
	}
	for _, f := range now.FailedPrompts {
		fmt.Fprintf(out, "%s of %s failed, most often with: %s\n  %s\n", phrase.Plural(f.Prompts, "prompt"), render.Printable(f.Model), render.Printable(f.Error), render.Printable(f.Retry))
	}
	for _, p := range now.Probes {
		if p.Resume != "" {
			fmt.Fprintf(out, "The probe of %s has stopped, with %s to go. To go on:\n  %s\n", render.Printable(p.Model), phrase.Plural(p.Pending, "prompt"), render.Printable(p.Resume))
		}
	}
	for _, f := range now.Faults {
		fmt.Fprintf(out, "Missing from the analyses of %s: %s\n", render.Printable(cmp.Or(f.Name, f.Benchmark)), render.Printable(f.Error))
	}
	if now.KafkaError != "" {
		fmt.Fprintf(out, "The consumer groups are not known: %s\n", render.Printable(now.KafkaError))
	}
	return err
}

// writeTable writes nothing if there are no rows.
func writeTable[T any](out io.Writer, title, header string, rows []T, cells func(T) []any) error {
	if len(rows) == 0 {
		return nil
	}
	fmt.Fprintln(out, title)
	defer fmt.Fprintln(out)
	var columns []clickhouse.Column
	for name := range strings.FieldsSeq(header) {
		columns = append(columns, clickhouse.Column{Name: name})
	}
	w := render.New(out, "table")
	err := w.Header(columns)
	for _, row := range rows {
		err = cmp.Or(err, w.Row(cells(row)))
	}
	return cmp.Or(err, w.Flush())
}
