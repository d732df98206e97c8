// Package metrics holds a worker's Prometheus metrics, and serves them beside its health checks.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// These count this process's work, repeats included. ClickHouse is the record of what is done.
var (
	Bytes  = promauto.NewCounter(prometheus.CounterOpts{Name: "caravan_bytes_total", Help: "Corpus text counted or sampled."})
	Blocks = promauto.NewCounter(prometheus.CounterOpts{Name: "caravan_blocks_total", Help: "Blocks counted or sampled."})

	Prompts = promauto.NewCounter(prometheus.CounterOpts{Name: "caravan_prompts_total", Help: "Prompts answered, by a call or from a stored reply."})

	CallSeconds = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "caravan_model_call_seconds", Help: "Time of each request to a model server.", Buckets: prometheus.ExponentialBuckets(0.005, 2, 17),
	})
	BatchSeconds = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "caravan_batch_seconds", Help: "Time to count or sample each batch of blocks.", Buckets: prometheus.ExponentialBuckets(0.005, 2, 12),
	})

	retries           = promauto.NewCounterVec(prometheus.CounterOpts{Name: "caravan_retries_total", Help: "Requests that failed and were made again."}, []string{"service"})
	ModelRetries      = retries.WithLabelValues("model")
	ClickHouseRetries = retries.WithLabelValues("clickhouse")
	KafkaRetries      = retries.WithLabelValues("kafka")

	failures        = promauto.NewCounterVec(prometheus.CounterOpts{Name: "caravan_failures_total", Help: "Prompts that failed for good, and records that were stepped over."}, []string{"kind"})
	FailedPrompts   = failures.WithLabelValues("prompt")
	RejectedRecords = failures.WithLabelValues("record")
)
