package topics

import (
	"fmt"
	"slices"
)

// MaxBlockText is the most text in a Block, with what its documents take. With the other fields it fits a default broker's 1 MB.
const MaxBlockText = 960 << 10

// Block is the record of block.avsc.
type Block struct {
	Job            string
	Batch, Attempt uint64
	Number         uint32
	From, To       int
	Text           []byte

	// Only if the job tells documents apart. The three slices are parallel.
	Ends    []int
	Numbers []int64
	URLs    [][]byte
	Piece   int
}

// DocumentBytes is the most that a document takes of a block, besides its text and its URL.
const DocumentBytes = 16

// Append appends the encoded block to dst.
func (b Block) Append(dst []byte) ([]byte, error) {
	return blockKind.codec.SingleFromNative(dst, map[string]any{
		"job": b.Job, "batch": int64(b.Batch), "attempt": int64(b.Attempt), "number": int32(b.Number),
		"from": int32(b.From), "to": int32(b.To), "text": b.Text,
		"ends": b.Ends, "numbers": b.Numbers, "urls": b.URLs, "piece": b.Piece,
	})
}

// Clone returns a block that shares nothing with this one. Its text goes into memory, if that is large enough.
func (b Block) Clone(memory []byte) Block {
	b.Text, b.Ends, b.Numbers, b.URLs = append(memory[:0], b.Text...), slices.Clone(b.Ends), slices.Clone(b.Numbers), slices.Clone(b.URLs)
	for i, url := range b.URLs {
		b.URLs[i] = slices.Clone(url)
	}
	return b
}

// DecodeBlock returns a block whose Text points into value.
func DecodeBlock(value []byte) (Block, error) {
	fields, err := blockKind.decode(value)
	if err != nil {
		return Block{}, err
	}
	b := Block{
		Job: fields["job"].(string), Batch: uint64(fields["batch"].(int64)), Attempt: uint64(fields["attempt"].(int64)),
		Number: uint32(fields["number"].(int32)), From: int(fields["from"].(int32)), To: int(fields["to"].(int32)),
		Text: fields["text"].([]byte), Numbers: listOf[int64](fields["numbers"]), URLs: listOf[[]byte](fields["urls"]), Piece: int(fields["piece"].(int32)),
	}
	for _, end := range listOf[int32](fields["ends"]) {
		b.Ends = append(b.Ends, int(end))
	}
	if n := len(b.Ends); len(b.Numbers) != n || len(b.URLs) != n || (b.Piece != 0 && n != 1) || (n > 0 && (b.Ends[0] < b.From || b.Ends[n-1] != b.To || !slices.IsSorted(b.Ends))) {
		return Block{}, fmt.Errorf("its %d documents do not fill the range %d to %d, each with a number and a URL", n, b.From, b.To)
	}
	if b.From < 0 || b.From > b.To || b.To > len(b.Text) || len(b.Text) > MaxBlockText {
		return Block{}, fmt.Errorf("a block of %d bytes cannot own the range %d to %d (the limit is %d bytes)", len(b.Text), b.From, b.To, MaxBlockText)
	}
	return b, nil
}

func listOf[T any](field any) (list []T) {
	for _, item := range field.([]any) {
		list = append(list, item.(T))
	}
	return list
}

// Shard is the record of shard.avsc.
type Shard struct {
	Ticket, Batch uint64
	Source        string
	Jobs          []string
	SkipBadLines  bool
}

// Append appends the encoded shard to dst.
func (s Shard) Append(dst []byte) ([]byte, error) {
	return shardKind.codec.SingleFromNative(dst, map[string]any{
		"ticket": int64(s.Ticket), "batch": int64(s.Batch), "source": s.Source, "jobs": s.Jobs, "skip_bad_lines": s.SkipBadLines,
	})
}

// DecodeShard is the inverse of Append.
func DecodeShard(value []byte) (Shard, error) {
	fields, err := shardKind.decode(value)
	if err != nil {
		return Shard{}, err
	}
	s := Shard{
		Ticket: uint64(fields["ticket"].(int64)), Batch: uint64(fields["batch"].(int64)), Source: fields["source"].(string), SkipBadLines: fields["skip_bad_lines"].(bool),
	}
	if s.Jobs = listOf[string](fields["jobs"]); len(s.Jobs) == 0 || len(s.Jobs) > MaxShardJobs {
		return Shard{}, fmt.Errorf("a shard takes 1 to %d jobs, not %d", MaxShardJobs, len(s.Jobs))
	}
	return s, nil
}

// MaxShardJobs is the most that one reading serves.
const MaxShardJobs = 2

// Prompt is the record of prompt.avsc.
type Prompt struct{ Set, Task, ContextID, EntityID, Lang, Treatment string }

// Append appends the encoded prompt to dst.
func (p Prompt) Append(dst []byte) ([]byte, error) {
	return promptKind.codec.SingleFromNative(dst, map[string]any{
		"prompt_set": p.Set, "task": p.Task, "context_id": p.ContextID, "entity_id": p.EntityID, "lang": p.Lang, "treatment": p.Treatment,
	})
}

// DecodePrompt is the inverse of Append.
func DecodePrompt(value []byte) (Prompt, error) {
	fields, err := promptKind.decode(value)
	if err != nil {
		return Prompt{}, err
	}
	return Prompt{
		Set: fields["prompt_set"].(string), Treatment: fields["treatment"].(string), Task: fields["task"].(string),
		ContextID: fields["context_id"].(string), EntityID: fields["entity_id"].(string), Lang: fields["lang"].(string),
	}, nil
}
