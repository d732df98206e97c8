package clickhouse

import (
	"context"
	"slices"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// Tickets holds the reports of counters that read shards by themselves, as they do with --direct.
type Tickets struct{ store *Store }

// The states of a Reading.
const (
	ReadingOn      = "reading"
	ReadingRefused = "refused" // The counter may not read there.
	ReadingFailed  = "failed"
	ReadingDone    = "done" // Its block rows are stored.
)

// Reading is a counter's report on a shard that it reads by itself.
type Reading struct {
	Ticket      uint64 `ch:"ticket"`
	Attempt     uint64 `ch:"attempt"`
	State       string `ch:"state"`
	Position    int64  `ch:"position"` // In bytes as stored.
	Blocks      uint32 `ch:"blocks"`
	ContentHash string `ch:"content_hash"`
	Fingerprint string `ch:"fingerprint"`
	Documents   uint64 `ch:"documents"`
	Lines       uint64 `ch:"lines"`
	Bytes       uint64 `ch:"bytes"`
	BadLines    uint64 `ch:"bad_lines"`
	Error       string `ch:"error"`
}

const readingColumns = "ticket, attempt, state, position, blocks, content_hash, fingerprint, documents, lines, bytes, bad_lines, error"

// SaveReports stores reports.
func (r Tickets) SaveReports(ctx context.Context, readings []Reading) error {
	if slices.ContainsFunc(readings, func(r Reading) bool { return r.State != ReadingOn }) {
		defer r.store.news.tell(nil)
	}
	return insert(ctx, r.store, "shard_readings ("+readingColumns+")", readings, func(r Reading) []any {
		return []any{r.Ticket, r.Attempt, r.State, r.Position, r.Blocks, r.ContentHash, r.Fingerprint, r.Documents, r.Lines, r.Bytes, r.BadLines, r.Error}
	})
}

// Reported is a ticket's furthest report, and how many it has had. Those grow for as long as a counter is at work.
type Reported struct {
	Reading
	Reports  uint64 `ch:"reports"`
	Refusals uint64 `ch:"refusals"`
}

// Progress returns a row for each of the tickets that has a report.
func (r Tickets) Progress(ctx context.Context, tickets []uint64) ([]Reported, error) {
	return selectAll[Reported](ctx, r.store, "SELECT "+readingColumns+`, count() OVER own AS reports, countIf(state = 'refused') OVER own AS refusals
		FROM shard_readings WHERE ticket IN ? WINDOW own AS (PARTITION BY ticket)
		ORDER BY state DESC, position DESC LIMIT 1 BY ticket SETTINGS max_threads = 1`, ch.GroupSet{Value: column(tickets, func(t uint64) any { return t })})
}
