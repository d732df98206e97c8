package clickhouse

import (
	"context"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// These keep released names working. Each is a Tally of one write.

// Record is Tally.Record.
func (s *Store) Record(ctx context.Context, scope Scope, event Event, sources []Source) error {
	if len(sources) == 0 {
		return nil
	}
	t, err := s.Tally(ctx, scope, "", sources[0].Dictionary)
	if err != nil {
		return err
	}
	return t.Record(ctx, event, sources)
}

// Seal is Tally.Seal.
func (s *Store) Seal(ctx context.Context, corpus, job string, shards []Shard) ([]Sealed, error) {
	t, err := s.Tally(ctx, Scope{Corpus: corpus}, "", "")
	if err != nil {
		return nil, err
	}
	return t.Seal(ctx, job, shards)
}

// Publish is Tally.Publish.
func (s *Store) Publish(ctx context.Context, scope Scope, dictionary string) error {
	t, err := s.Tally(ctx, scope, "", dictionary)
	if err != nil {
		return err
	}
	return t.Publish(ctx)
}

// IsListed reports whether a source has been recorded since its corpus was last dropped.
func (s *Store) IsListed(ctx context.Context, scope Scope, source string) (bool, error) {
	n, err := selectValue[uint64](ctx, s, "SELECT count() FROM current_events WHERE source = @source AND "+inScope, scope.args(ch.Named("source", source))...)
	return n > 0, err
}
