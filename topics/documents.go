package topics

import (
	"cmp"
	"context"
	"errors"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// Extent is what a topic holds now. It is read with no group, and without a write.
type Extent struct {
	Name       string
	ID         kadm.TopicID // All zero before Kafka 2.8.
	Start, End []int64      // By partition. The end is before the first transaction that is still open.

	leaders []int32
}

// ErrNoTopic is the error of a topic that does not exist.
var ErrNoTopic = errors.New("Kafka has no such topic")

// Extent looks a topic up.
func (c *Cluster) Extent(ctx context.Context, name string) (Extent, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	details, err := c.admin.ListTopicsWithInternal(ctx, name)
	if err == nil && !details.Has(name) {
		return Extent{}, ErrNoTopic
	} else if err = cmp.Or(err, details[name].Err); err != nil {
		return Extent{}, err
	}
	starts, startErr := c.admin.ListStartOffsets(ctx, name)
	ends, endErr := c.admin.ListCommittedOffsets(ctx, name)
	if err := errors.Join(startErr, endErr, starts.Error(), ends.Error()); err != nil {
		return Extent{}, err
	}
	e := Extent{Name: name, ID: details[name].ID}
	for _, p := range details[name].Partitions.Sorted() {
		start, hasStart := starts.Lookup(name, p.Partition)
		end, hasEnd := ends.Lookup(name, p.Partition)
		if !hasStart || !hasEnd {
			return Extent{}, kerr.UnknownTopicOrPartition
		}
		e.Start, e.End, e.leaders = append(e.Start, start.Offset), append(e.End, max(start.Offset, end.Offset)), append(e.leaders, p.Leader)
	}
	// Offsets are asked for by name, so they might be those of a topic that has taken this one's place.
	again, err := (&kmsg.MetadataRequest{Topics: []kmsg.MetadataRequestTopic{{Topic: &name}}}).RequestWith(ctx, c.pinger)
	if err == nil && (len(again.Topics) != 1 || again.Topics[0].TopicID != e.ID) {
		err = kerr.InconsistentTopicID
	}
	return e, err
}

const fetchBytes = 8 << 20

var decompressor = kgo.DefaultDecompressor()

// Fetch returns some of the committed records from next up to goal, and moves next past them, even with an error.
//
// A consuming client would not say how far it has got through aborted records and markers, and so when the goal is reached.
func (c *Cluster) Fetch(ctx context.Context, e Extent, next, goal []int64) (records []*kgo.Record, err error) {
	ctx, cancel := context.WithTimeout(ctx, 3*requestTimeout)
	defer cancel()
	wanted := map[int32][]kmsg.FetchRequestTopicPartition{} // By leader.
	for partition, end := range goal {
		if next[partition] < end {
			p := kmsg.NewFetchRequestTopicPartition()
			p.Partition, p.FetchOffset, p.PartitionMaxBytes = int32(partition), next[partition], fetchBytes
			wanted[e.leaders[partition]] = append(wanted[e.leaders[partition]], p)
		}
	}
	stuck := errors.New("the broker gives no record, though it has some")
	for leader, partitions := range wanted {
		request := kmsg.NewPtrFetchRequest()
		request.MaxWaitMillis, request.MinBytes, request.MaxBytes, request.IsolationLevel = 100, 1, fetchBytes, 1
		request.Topics = []kmsg.FetchRequestTopic{{Topic: e.Name, TopicID: e.ID, Partitions: partitions}}
		response, failure := request.RequestWith(ctx, c.pinger.Broker(int(leader)))
		if failure != nil {
			return records, failure
		}
		err = cmp.Or(err, kerr.ErrorForCode(response.ErrorCode))
		for _, topic := range response.Topics {
			for _, raw := range topic.Partitions {
				p := raw.Partition
				options := kgo.ProcessFetchPartitionOpts{Offset: next[p], IsolationLevel: kgo.ReadCommitted(), Topic: e.Name, Partition: p}
				fetched, after := kgo.ProcessFetchPartition(options, &raw, decompressor, nil)
				for _, record := range fetched.Records {
					if record.Offset < goal[p] {
						records = append(records, record)
					}
				}
				if err = cmp.Or(err, fetched.Err); after > next[p] {
					next[p], stuck = min(after, goal[p]), nil
				}
			}
		}
	}
	return records, cmp.Or(err, stuck)
}
