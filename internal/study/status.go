package study

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"caravan/clickhouse"
	"caravan/internal/base/wait"
	"caravan/internal/present/render"
	"caravan/topics"
)

// StatusOptions is how Status shows it.
type StatusOptions struct {
	JSON  bool // One object, on one line.
	Watch bool // Again and again, until ctx ends.
	Clear bool // The output is a terminal.
}

const (
	watchInterval = 2 * time.Second
	failuresShown = 20
)

type status struct {
	clickhouse.Status
	Groups     []groupStatus `json:"groups"`
	KafkaError string        `json:"kafka_error,omitempty"`
}

type groupStatus struct {
	Group   string   `json:"group"`
	Members []string `json:"members"` // Their hosts.
	Lag     int64    `json:"lag"`
}

// Status prints what is stored, how far each count and probe has got, and what failed. Without Kafka it prints the rest, and then fails.
func (s *Study) Status(ctx context.Context, options StatusOptions) error {
	for {
		now, err := s.status(ctx)
		if options.Watch && ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		var screen bytes.Buffer
		if options.JSON {
			err = json.NewEncoder(&screen).Encode(now)
		} else {
			if options.Watch && options.Clear {
				screen.WriteString("\x1b[H\x1b[2J")
			}
			err = now.write(&screen)
		}
		switch s.printf("%s", &screen); {
		case err != nil:
			return err
		case !options.Watch && now.KafkaError != "":
			return errors.New(now.KafkaError)
		case !options.Watch || wait.Sleep(ctx, watchInterval) != nil:
			return nil
		}
	}
}

func (s *Study) status(ctx context.Context) (now status, err error) {
	if err := s.openStore(ctx); err != nil {
		return now, err
	}
	if now.Status, err = s.store.Status(ctx); err != nil {
		return now, err
	}
	for i, f := range now.FailedShards {
		now.FailedShards[i].Retry = s.retryShard(f)
	}
	for i, f := range now.FailedPrompts {
		if at := slices.IndexFunc(now.Probes, func(p clickhouse.ProbeStatus) bool { return p.Model == f.Model && p.Set == f.Set }); at >= 0 {
			if now.FailedPrompts[i].Retry, err = s.retryProbe(ctx, now.Probes[at]); err != nil {
				return now, err
			}
		}
	}
	if now.Groups, err = s.groups(ctx, now.Probes); err != nil {
		now.KafkaError = err.Error()
	}
	return now, nil
}

// groups returns those that have members, or work to do.
func (s *Study) groups(ctx context.Context, probes []clickhouse.ProbeStatus) ([]groupStatus, error) {
	groups := []groupStatus{}
	if err := s.openAll(ctx); err != nil {
		return groups, err
	}
	c := s.cluster
	read := map[string][]topics.Topic{c.Counters(): {c.Blocks()}, c.Samplers(): {c.SampleBlocks()}}
	for _, p := range probes {
		group := c.ModelGroup(p.Model)
		open := read[group]
		if p.Pending > 0 {
			open = append(open, c.Prompts(p.Set))
		}
		read[group] = open // A group with nothing to read is listed too.
	}
	for _, name := range slices.Sorted(maps.Keys(read)) {
		members, err := c.Members(ctx, name)
		if err != nil {
			return groups, err
		}
		lag, err := c.Lag(ctx, name, read[name]...)
		if err != nil {
			return groups, err
		}
		if len(members) > 0 || lag > 0 {
			groups = append(groups, groupStatus{name, members, lag})
		}
	}
	return groups, nil
}

func timeLeft(seconds *uint64) any {
	if seconds == nil {
		return nil
	}
	return (time.Duration(*seconds) * time.Second).String()
}

func (now status) write(out io.Writer) error {
	if len(now.Benchmarks) == 0 {
		fmt.Fprintln(out, "Nothing is loaded yet. Start with `caravan load DIR`.")
	}
	err := errors.Join(
		writeTable(out, "Benchmarks", "benchmark version entities", now.Benchmarks, func(b clickhouse.BenchmarkStatus) []any {
			return []any{b.Benchmark, b.Version, b.Entities}
		}),
		writeTable(out, "Corpora", "corpus lang spellings normalization shards_done shards_failed shards_expected documents words time_left", now.Corpora,
			func(c clickhouse.CorpusStatus) []any {
				return []any{c.Corpus, c.Lang, c.Spellings, c.Normalization, c.Done, c.Failed, c.Expected, c.Documents, c.Words, timeLeft(c.SecondsLeft)}
			}),
		writeTable(out, "Probes", "model task prompt_set prompts answered failed pending time_left selection seed", now.Probes, func(p clickhouse.ProbeStatus) []any {
			return []any{p.Model, p.Task, p.Set, p.Prompts, p.Answered, p.Failed, p.Pending, timeLeft(p.SecondsLeft), p.Selection, p.Seed}
		}),
		writeTable(out, "Consumer groups", "group members lag hosts", now.Groups, func(g groupStatus) []any {
			return []any{g.Group, len(g.Members), g.Lag, strings.Join(slices.Compact(slices.Clone(g.Members)), " ")}
		}),
		writeTable(out, "Rejected Kafka records", "topic records cause", now.Rejected, func(r clickhouse.RejectedRecords) []any {
			return []any{r.Topic, r.Records, r.Cause}
		}),
	)
	for _, f := range now.FailedShards[:min(len(now.FailedShards), failuresShown)] {
		fmt.Fprintf(out, "A shard of %s failed: %s\n  %s\n", render.Printable(f.Corpus), render.Printable(f.Error), render.Printable(f.Retry))
	}
	if more := len(now.FailedShards) - failuresShown; more > 0 {
		fmt.Fprintf(out, "And %s more, which --json lists. The command that counted the corpus tries them all again.\n", plural(more, "shard"))
	}
	for _, f := range now.FailedPrompts {
		fmt.Fprintf(out, "%s of %s failed, most often with: %s\n  %s\n", plural(f.Prompts, "prompt"), render.Printable(f.Model), render.Printable(f.Error), render.Printable(f.Retry))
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
