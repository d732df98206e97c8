package clickhouse

import (
	"cmp"
	"context"
)

// Status is what is stored, how far each count and probe has got, and what failed.
type Status struct {
	Benchmarks    []BenchmarkStatus `json:"benchmarks"`
	Corpora       []CorpusStatus    `json:"corpora"`
	Searches      []SearchStatus    `json:"searches"`
	Probes        []ProbeStatus     `json:"probes"`
	FailedShards  []FailedShard     `json:"failed_shards"`
	FailedPrompts []FailedPrompts   `json:"failed_prompts"`
	Rejected      []RejectedRecords `json:"rejected_records"`
	Faults        []Fault           `json:"faults"`
}

// BenchmarkStatus is a loaded benchmark.
type BenchmarkStatus struct {
	Benchmark string `ch:"benchmark" json:"benchmark"`
	Version   string `ch:"version" json:"version"`
	Entities  uint64 `ch:"entities" json:"entities"`
}

// CorpusStatus is a row of the corpora view.
type CorpusStatus struct {
	Corpus        string   `ch:"corpus" json:"corpus"`
	Benchmark     string   `ch:"benchmark" json:"benchmark"`
	Lang          string   `ch:"corpus_lang" json:"lang"`
	Spellings     string   `ch:"lang" json:"spellings"`
	Normalization string   `ch:"normalization" json:"normalization"`
	Done          uint64   `ch:"shards_done" json:"shards_done"`
	Failed        uint64   `ch:"shards_failed" json:"shards_failed"`
	Expected      uint64   `ch:"shards_expected" json:"shards_expected"`
	Documents     uint64   `ch:"documents" json:"documents"`
	Words         uint64   `ch:"words" json:"words"`
	OldRules      bool     `ch:"is_old" json:"old_rules"`
	Imported      []string `ch:"imported" json:"imported,omitempty"` // The rules of counts that another program has made.
	SecondsLeft   *uint64  `ch:"seconds_left" json:"seconds_left"`   // At the pace of the last ten minutes; nil if it has none, or nothing is pending.
}

// SearchStatus is a row of the searches view.
type SearchStatus struct {
	Corpus        string `ch:"corpus" json:"corpus"`
	Search        string `ch:"search" json:"search"`
	Lang          string `ch:"lang" json:"lang"`
	Normalization string `ch:"normalization" json:"normalization"`
	Phrases       uint64 `ch:"phrases" json:"phrases"`
	Done          uint64 `ch:"shards_done" json:"shards_done"`
	Expected      uint64 `ch:"shards_expected" json:"shards_expected"`
	Documents     uint64 `ch:"documents" json:"documents"`
}

// ProbeStatus is a row of the probes view.
type ProbeStatus struct {
	Model       string  `ch:"model" json:"model"`
	Task        string  `ch:"task" json:"task"`
	Benchmark   string  `ch:"benchmark" json:"benchmark"`
	Set         string  `ch:"prompt_set" json:"prompt_set"`
	Treatment   string  `ch:"treatment" json:"treatment,omitempty"`
	Selection   string  `ch:"selection" json:"selection"`
	Seed        int64   `ch:"seed" json:"seed"`
	Prompts     uint64  `ch:"prompts" json:"prompts"`
	Answered    uint64  `ch:"answered" json:"answered"`
	Failed      uint64  `ch:"failed" json:"failed"`
	Pending     uint64  `ch:"pending" json:"pending"`
	SecondsLeft *uint64 `ch:"seconds_left" json:"seconds_left"` // At the pace of the last two minutes.
	Resume      string  `json:"resume,omitempty"`               // For the caller to fill, if nothing is at work on its pending prompts.
}

// FailedShard is a source whose latest read failed.
type FailedShard struct {
	Corpus        string `ch:"corpus" json:"corpus"`
	Benchmark     string `ch:"benchmark" json:"benchmark"`
	Lang          string `ch:"corpus_lang" json:"lang"`
	Spellings     string `ch:"lang" json:"spellings"`
	Normalization string `ch:"normalization" json:"normalization"`
	Documents     bool   `ch:"documents" json:"-"`
	Source        string `ch:"source" json:"source"`
	Error         string `ch:"error" json:"error"`
	Options       string `ch:"options" json:"-"` // The reader's.
	Retry         string `json:"retry"`          // For the caller to fill.
}

// FailedPrompts is those of one model and set.
type FailedPrompts struct {
	Model   string `ch:"model" json:"model"`
	Set     string `ch:"prompt_set" json:"prompt_set"`
	Prompts uint64 `ch:"prompts" json:"prompts"`
	Error   string `ch:"commonest" json:"error"`
	Retry   string `json:"retry"` // For the caller to fill.
}

// RejectedRecords is those of one topic and cause.
type RejectedRecords struct {
	Topic   string `ch:"topic" json:"topic"`
	Records uint64 `ch:"records" json:"records"`
	Cause   string `ch:"cause" json:"cause"`
}

func fillRows[T any](ctx context.Context, s *Store, into *[]T, query string) error {
	rows, err := selectAll[T](ctx, s, query)
	*into = append([]T{}, rows...) // An empty list, not a null, in JSON.
	return err
}

// secondsLeft is of pending, at the pace of the recent ones that came after the first. The very first few come at no typical pace.
const secondsLeft = "if(pending > 0 AND recent > greatest(1, least(10, pending)), toUInt64(ceil(pending * dateDiff('millisecond', first, now64(3)) / 1000 / greatest(1, recent - 1))), NULL) AS seconds_left"

// Status returns the store's status.
func (s *Store) Status(ctx context.Context) (status Status, err error) {
	const scope = "corpus, benchmark, lang, normalization"
	err = cmp.Or(
		fillRows(ctx, s, &status.Benchmarks, `SELECT benchmark, version, uniqExact(entity_id) AS entities
			FROM entities INNER JOIN benchmarks USING (benchmark) GROUP BY ALL ORDER BY ALL`),
		fillRows(ctx, s, &status.Corpora, `SELECT `+scope+`, corpus_lang, shards_done, shards_failed, shards_expected, documents, words, toBool(old_rules) AS is_old, imported, `+secondsLeft+`
			FROM corpora
			LEFT JOIN (SELECT `+scope+`, count() AS pending FROM manifest WHERE status = 'pending' GROUP BY ALL) AS waiting USING (`+scope+`)
			LEFT JOIN (SELECT `+scope+`, count() AS recent, min(at) AS first FROM `+currentEvents+`
				WHERE event = 'counted' AND at > now() - 600 GROUP BY ALL) AS pace USING (`+scope+`)
			ORDER BY `+scope),
		fillRows(ctx, s, &status.Searches, `SELECT corpus, search, lang, normalization, phrases, ifNull(shards_done, 0) AS shards_done, shards_expected, documents
			FROM searches ORDER BY corpus, asked_at`),
		fillRows(ctx, s, &status.Probes, `SELECT model, task, benchmark, prompt_set, treatment, selection, seed, prompts, answered, failed, pending, `+secondsLeft+`
			FROM probes
			LEFT JOIN (SELECT model, prompt_set, count() AS recent, min(stored_at) AS first FROM answers
				WHERE stored_at > now() - 120 GROUP BY ALL) AS pace USING (model, prompt_set)
			ORDER BY model, created_at, prompt_set`),
		fillRows(ctx, s, &status.FailedShards, `SELECT `+scope+`, corpus_lang, source, error, options, documents
			FROM (SELECT * EXCEPT (job) FROM manifest WHERE status = 'failed') AS m
			INNER JOIN (SELECT `+scope+`, source, argMax(job, at) AS job FROM `+currentEvents+` WHERE event = 'failed' GROUP BY ALL) AS e USING (`+scope+`, source)
			LEFT JOIN (SELECT DISTINCT job, options, documents FROM jobs) AS j USING (job)
			ORDER BY ALL`),
		fillRows(ctx, s, &status.FailedPrompts, "SELECT model, prompt_set, count() AS prompts, topK(1)(error)[1] AS commonest FROM failed_prompts GROUP BY ALL ORDER BY ALL"),
		fillRows(ctx, s, &status.Rejected, "SELECT topic, count() AS records, cause FROM rejected_records GROUP BY ALL ORDER BY records DESC LIMIT 20"),
	)
	if err != nil {
		return status, err
	}
	faults, err := s.Faults(ctx)
	status.Faults = append([]Fault{}, faults...)
	return status, err
}
