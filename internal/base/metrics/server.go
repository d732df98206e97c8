package metrics

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const checkTimeout = 3 * time.Second

// Worker is what the endpoints ask of a worker that has started.
type Worker struct {
	Check func(context.Context) error // Whether its services answer.
	Lag   func(context.Context) (int64, error)
}

// Server serves /healthz, /readyz and /metrics.
type Server struct {
	http   http.Server
	worker atomic.Pointer[Worker]
}

// Serve listens until Close. The worker is ready from Started until ctx ends.
func Serve(ctx context.Context, address string) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	s, mux, lag := &Server{}, http.NewServeMux(), prometheus.NewRegistry()
	lag.MustRegister(lagCollector{s})
	mux.Handle("GET /metrics", promhttp.HandlerFor(prometheus.Gatherers{prometheus.DefaultGatherer, lag}, promhttp.HandlerOpts{}))
	// Restarting a worker cures no outage elsewhere, so this one asks nobody.
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		checking, cancel := context.WithTimeout(r.Context(), checkTimeout)
		defer cancel()
		if worker := s.worker.Load(); ctx.Err() != nil {
			http.Error(w, "stopping", http.StatusServiceUnavailable)
		} else if worker == nil {
			http.Error(w, "starting", http.StatusServiceUnavailable)
		} else if err := worker.Check(checking); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		} else {
			fmt.Fprintln(w, "ok")
		}
	})
	s.http.Handler, s.http.ReadHeaderTimeout = mux, 10*time.Second
	go s.http.Serve(listener) //nolint:errcheck // It ends only with Close.
	slog.Info("serving /healthz, /readyz and /metrics", "url", "http://"+listener.Addr().String())
	return s, nil
}

// Started says that the worker has reached its services.
func (s *Server) Started(worker Worker) { s.worker.Store(&worker) }

// Close stops listening.
func (s *Server) Close() { s.http.Close() }

var lagMetric = prometheus.NewDesc("caravan_consumer_lag", "Records that this worker's whole group has yet to commit.", nil, nil)

// lagCollector asks Kafka at each scrape. A lag that is not known is absent, not zero.
type lagCollector struct{ *Server }

func (lagCollector) Describe(descriptions chan<- *prometheus.Desc) { descriptions <- lagMetric }

func (c lagCollector) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), checkTimeout)
	defer cancel()
	if worker := c.worker.Load(); worker != nil {
		if lag, err := worker.Lag(ctx); err == nil {
			metrics <- prometheus.MustNewConstMetric(lagMetric, prometheus.GaugeValue, float64(lag))
		}
	}
}
