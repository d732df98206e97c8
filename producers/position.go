package producers

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"

	"caravan/internal/corpus"
	"caravan/topics"
)

// position is how far a topic has been counted. As JSON it is the topic's fingerprint, so the one row of
// the manifest that names a shard also says which records are in it.
type position struct {
	TopicID string      `json:"topic_id"`
	Offsets []int64     `json:"offsets"`      // By partition, the next one to read.
	Lost    int64       `json:"lost_records"` // Offsets that were deleted before they were read.
	Size    corpus.Size `json:"size"`

	HasEarlier bool `json:"has_earlier,omitempty"` // Size includes the records of an earlier topic of this name.
}

func (p position) String() string {
	text, _ := json.Marshal(p) // It holds only numbers and a string.
	return string(text)
}

// reaches reports whether nothing is left to read of an extent.
func (p position) reaches(e topics.Extent) bool {
	for partition, end := range e.End {
		if partition >= len(p.Offsets) || p.Offsets[partition] < end {
			return false
		}
	}
	return p.TopicID == e.ID.String()
}

// hasCountedMoreThan reports whether some of the records that have been counted are no longer in the topic.
func (p position) hasCountedMoreThan(e topics.Extent) bool {
	var deleted int64
	for _, start := range e.Start {
		deleted += start
	}
	return p.Size.Documents > 0 && (p.HasEarlier || p.TopicID != e.ID.String() || deleted > p.Lost)
}

// check returns an error if a topic holds less than has been counted of it.
func (p position) check(e topics.Extent) error {
	for partition, next := range p.Offsets {
		if p.TopicID == e.ID.String() && (partition >= len(e.End) || next > e.End[partition]) {
			return fmt.Errorf("partition %d now ends before offset %d, which it was counted up to, so the topic has been truncated or replaced: "+
				"drop this source with `caravan corpus drop`, and count it again", partition, next)
		}
	}
	return nil
}

// adjust moves the position to where the topic's records now are, and reports what that passes over.
func (p *position) adjust(e topics.Extent) error {
	if err := p.check(e); err != nil {
		return err
	}
	if id := e.ID.String(); p.TopicID != id {
		if p.TopicID != "" {
			slog.Warn("the topic has been deleted and created again. What was counted of the earlier one stays, and the new one is added from its start; "+
				"to count only that, drop the source first", "topic", e.Name, "documents_so_far", p.Size.Documents)
		}
		p.TopicID, p.Offsets, p.HasEarlier = id, nil, p.Size.Documents > 0
	}
	p.Offsets = slices.Concat(p.Offsets, make([]int64, max(0, len(e.End)-len(p.Offsets))))
	before := p.Lost
	for partition, next := range p.Offsets {
		p.Offsets[partition], p.Lost = max(next, e.Start[partition]), p.Lost+max(0, e.Start[partition]-next)
	}
	if p.Lost > before {
		slog.Warn("records were lost to retention, or deleted, before they could be counted", "topic", e.Name, "records", p.Lost-before)
	}
	return nil
}
