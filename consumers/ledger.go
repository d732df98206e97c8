package consumers

import (
	"context"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"caravan/clickhouse"
	"caravan/internal/probe"
)

// entry is a record that a model worker has taken.
type entry struct {
	record    *kgo.Record
	posed     probe.Posed
	reply     clickhouse.Reply
	failure   string // Why it has no reply, if it has none.
	stored    bool
	withdrawn bool // Left to the partition's next owner.
}

type partition struct {
	topic  string
	number int32
}

// ledger holds each partition's uncommitted records, in order. Calls end in any
// order, so a partition is committed only as far as its records are all stored.
type ledger map[partition][]*entry

func (l ledger) add(record *kgo.Record) *entry {
	e, p := &entry{record: record}, partition{record.Topic, record.Partition}
	l[p] = append(l[p], e)
	return e
}

func (e *entry) isOpen() bool { return !e.stored && !e.withdrawn }

func (l ledger) busy(partitions map[string][]int32) bool {
	for p, entries := range l {
		if slices.Contains(partitions[p.topic], p.number) && slices.ContainsFunc(entries, (*entry).isOpen) {
			return true
		}
	}
	return false
}

func (l ledger) forget(partitions map[string][]int32) {
	for p := range l {
		if slices.Contains(partitions[p.topic], p.number) {
			delete(l, p)
		}
	}
}

// commit keeps the records if it fails, so that the next one tries again.
func (l ledger) commit(ctx context.Context, client *kgo.Client) {
	var last []*kgo.Record
	stored := map[partition]int{}
	for p, entries := range l {
		n := 0
		for n < len(entries) && entries[n].stored {
			n++
		}
		if n > 0 {
			stored[p], last = n, append(last, entries[n-1].record)
		}
	}
	if len(last) > 0 && client.CommitRecords(ctx, last...) == nil {
		for p, n := range stored {
			l[p] = slices.Delete(l[p], 0, n)
		}
	}
}
