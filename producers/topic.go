package producers

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"caravan/clickhouse"
	"caravan/internal/base/wait"
	"caravan/internal/corpus"
	"caravan/internal/cutting"
	"caravan/topics"
)

const (
	roundBytes     = 1 << 30 // A round is sealed after this much text, so that a crash costs little.
	followInterval = 500 * time.Millisecond
	keptRejections = 1000 // Of a round.
	offsetBits     = 44   // Of a document's number. search_passages.sql takes it apart.
)

// topicReader counts a topic in rounds. A round's shard is the previous round's shard plus the new records, and replaces it in the manifest.
// So the manifest counts each record once, even if several commands count the topic at once or one of them is killed.
type topicReader struct {
	*run
	source corpus.Source
	blocks cutting.Cutter
	goal   topics.Extent
	shown  int64

	// Of the round.
	at         position
	now        topics.Extent
	parser     *corpus.Records
	fetched    []*kgo.Record
	last       corpus.Origin
	rejections []clickhouse.Rejection
}

func (t *topicReader) readAll(ctx context.Context) {
	t.blocks.Size = topics.MaxBlockText
	last := &attempt{source: t.source}
	err := t.rounds(ctx, last)
	if t.meter.finish(t.source, t.shown); ctx.Err() != nil {
		return
	}
	if err != nil {
		last.fail(err)
		for _, each := range t.targets {
			last.parts = append(last.parts, part{target: each})
		}
	}
	t.ended <- last
}

func (t *topicReader) rounds(ctx context.Context, last *attempt) (err error) {
	if t.goal, err = t.extent(ctx, false); err != nil {
		return err
	}
	var replaced part // By the last round.
	for lost := 0; ; {
		a, err := t.next(ctx)
		switch {
		case err != nil, a == nil && !t.Follow:
			return err
		case a == nil:
			if err := t.awaitRecords(ctx); err != nil {
				return err
			}
			continue
		case a.parts[0].base != "" && t.Scope.IsSearch(): // A search reads a topic in one round, so it must start afresh.
			return ErrChanged
		case a.parts[0].target == replaced.target && a.parts[0].base == replaced.base && replaced.base != "":
			return errors.New("it has since been counted for a newer load of the benchmark; run this count again")
		}
		a.err = t.read(ctx, a)
		t.ended <- a
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-a.settled:
		}
		if lost++; a.err == nil {
			last.counted, lost, replaced = true, 0, a.parts[0]
		} else if !errors.Is(a.err, errBlocksLost) || lost > maxRereads {
			return a.err
		}
	}
}

// awaitRecords sets another goal, once the topic has changed.
func (t *topicReader) awaitRecords(ctx context.Context) (err error) {
	for reached := t.goal; err == nil && t.goal.ID == reached.ID && slices.Equal(t.goal.End, reached.End); {
		if err = wait.Sleep(ctx, followInterval); err == nil {
			t.goal, err = t.extent(ctx, true)
		}
	}
	return err
}

// extent returns the offsets that the topic now holds, and waits while Kafka is away.
// If a topic that is being followed has existed and is now gone, it also waits for that to be created again.
func (t *topicReader) extent(ctx context.Context, hasExisted bool) (e topics.Extent, err error) {
	for warned := false; ; warned = true {
		err = topics.Retry(ctx, t.Patience, func() (err error) {
			e, err = t.cluster.Extent(ctx, t.source.Topic)
			if errors.Is(err, topics.ErrNoTopic) {
				return err
			}
			return topics.Outage(err)
		})
		if !errors.Is(err, topics.ErrNoTopic) || !hasExisted || !t.Follow {
			return e, err
		}
		if !warned {
			slog.Warn("the topic has been deleted; waiting for it to be created again", "topic", t.source.Topic)
		}
		if err := wait.Sleep(ctx, followInterval); err != nil {
			return e, err
		}
	}
}

var errRecountWouldLose = errors.New("it was counted for other spellings, under older rules or in another way, and no longer holds all of those records, " +
	"so counting it afresh would lose theirs: give this count another --corpus, or first remove the source with `caravan corpus drop`")

// next begins a round, or returns nil if every target has reached the goal. The round is for the first target
// that has not, and for any others that have been counted up to the same offsets.
func (t *topicReader) next(ctx context.Context) (a *attempt, err error) {
	for _, each := range t.targets {
		manifest, err := Manifest(ctx, t.store, each.Scope)
		if err != nil {
			return nil, err
		}
		known, at, p := manifest[t.source.Name], position{}, part{target: each}
		if known.Fingerprint != "" {
			if err := json.Unmarshal([]byte(known.Fingerprint), &at); err != nil {
				return nil, fmt.Errorf("its line of the manifest: %w", err)
			}
		}
		if p.base = known.ContentHash; p.base == "" || known.Job != each.Job.ID {
			if p.base != "" && at.hasCountedMoreThan(t.goal) {
				return nil, errRecountWouldLose
			}
			if p.base != "" {
				slog.Warn("the topic was counted for other spellings or in another way, so it is counted afresh",
					"topic", t.source.Topic, "documents_before", at.Size.Documents)
			}
			p.base, at = "", position{}
		}
		switch {
		case at.reaches(t.goal) && at.check(t.goal) != nil: // Another command has gone further, or else the topic has shrunk.
			now, err := t.extent(ctx, true)
			if err = cmp.Or(err, at.check(now)); err != nil {
				return nil, err
			}
		case at.reaches(t.goal) && known.Error == "":
		case a == nil:
			a, t.at = &attempt{source: t.source, parts: []part{p}, settled: make(chan struct{})}, at
		case at.String() == t.at.String():
			a.parts = append(a.parts, p)
		}
	}
	return a, nil
}

func (t *topicReader) read(ctx context.Context, a *attempt) (err error) {
	if t.parser, err = corpus.NewRecords(t.source, t.Options); err != nil {
		return err
	}
	t.parser.Size, t.fetched, t.rejections = t.at.Size, nil, nil
	if err := t.look(ctx); err != nil {
		return err
	}
	shown := t.parser.Bytes
	err = t.send(ctx, a, &t.blocks, func(dst []byte) ([]byte, error) { return t.appendDocument(ctx, dst) }, &t.last, func() {
		t.meter.Done.Add(int64(t.parser.Bytes - shown))
		t.shown, shown = t.shown+int64(t.parser.Bytes-shown), t.parser.Bytes
	})
	if err := cmp.Or(err, t.store.Rejections.Save(ctx, t.rejections), t.parser.Check()); err != nil {
		return err
	}
	if len(t.rejections) > 0 && t.parser.Documents == 0 && !t.Follow {
		return fmt.Errorf("every record is bad; %s", describe(t.rejections[0]))
	}
	if len(t.rejections) > 0 {
		first := t.rejections[0]
		slog.Warn("stepping over bad records; see the rejected_records view", "topic", first.Topic, "records", t.parser.BadLines-t.at.Size.BadLines,
			"first", describe(first))
	}
	t.at.Size = t.parser.Size
	a.size, a.fingerprint = t.at.Size, t.at.String()
	return nil
}

func describe(r clickhouse.Rejection) string {
	return fmt.Sprintf("partition %d, offset %d: %s", r.Partition, r.Offset, r.Cause)
}

// look reads the topic's present offsets. If the topic has been deleted and created again, they become the goal.
func (t *topicReader) look(ctx context.Context) (err error) {
	if t.now, err = t.extent(ctx, true); err != nil {
		return err
	}
	if t.now.ID != t.goal.ID {
		t.goal = t.now
	}
	return t.at.adjust(t.now)
}

// appendDocument ends the round only between two fetches, where the position is that of the next record.
func (t *topicReader) appendDocument(ctx context.Context, dst []byte) (_ []byte, err error) {
	for len(t.fetched) == 0 {
		if t.isRoundOver() {
			return dst, io.EOF
		}
		if err := t.fetch(ctx); err != nil {
			// The error is not wrapped, since the EOF of a broken connection must not be taken for the end of the round.
			return dst, errors.New(err.Error())
		}
	}
	record := t.fetched[0]
	t.fetched = t.fetched[1:]
	dst, err = t.parser.Append(ctx, dst, record.Value)
	t.last = corpus.Origin{Number: uint64(record.Partition)<<offsetBits | uint64(record.Offset), URL: t.parser.URL}
	if corpus.IsBad(err) {
		return dst, t.reject(record, err)
	}
	return dst, err
}

func (t *topicReader) isRoundOver() bool {
	return t.at.reaches(t.goal) || (t.parser.Bytes-t.at.Size.Bytes >= roundBytes && !t.Scope.IsSearch())
}

// fetch gets the next records, if there are any. A fetch also fails if its records or its topic
// have been deleted, so after a failure the position is first moved to where the records now are.
func (t *topicReader) fetch(ctx context.Context) error {
	hasFailed := false
	return topics.Retry(ctx, t.Patience, func() (err error) {
		if hasFailed {
			if err := t.look(ctx); err != nil {
				return err
			}
			if t.isRoundOver() {
				return nil
			}
		}
		t.fetched, err = t.cluster.Fetch(ctx, t.now, t.at.Offsets, t.goal.End)
		hasFailed = err != nil
		return topics.Outage(err)
	})
}

// reject notes a bad record, and returns an error unless those are to be skipped.
func (t *topicReader) reject(record *kgo.Record, cause error) error {
	rejection := clickhouse.Rejection{
		Topic: record.Topic, Partition: record.Partition, Offset: record.Offset, Cause: cause.Error(), Value: bytes.Clone(record.Value[:min(len(record.Value), 64)]),
	}
	if len(t.rejections) < keptRejections {
		t.rejections = append(t.rejections, rejection)
	}
	if t.Options.SkipBadLines {
		return nil
	}
	return errors.New(describe(rejection))
}
