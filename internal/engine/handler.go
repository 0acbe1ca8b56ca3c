package engine

import (
	"cmp"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/base/release"
	"github.com/flowledger/flowledger/internal/web/console"
	"github.com/flowledger/flowledger/internal/web/httpapi"
)

func (e *Engine) newHandler() http.Handler {
	requests := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "flowledger_request_seconds",
		Help:    "How long commands and queries take, by operation and by the code of their refusal.",
		Buckets: prometheus.ExponentialBuckets(0.0005, 2, 16),
	}, []string{"operation", "code"})
	registry := prometheus.NewRegistry()
	registry.MustRegister(requests, collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	for _, follower := range e.core.Followers {
		progress := follower.Progress()
		labels := prometheus.Labels{"kind": progress.Kind, "name": progress.Name}
		registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "flowledger_follower_lag_seconds",
			Help: "How long a projector or subscriber has been stuck or behind the log.", ConstLabels: labels,
		}, func() float64 { return progress.Lag().Seconds() }))
	}
	return httpapi.New(e.core, httpapi.Options{
		Logger: e.core.Logger, Metrics: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}), Version: release.Version(),
		Fallback: console.New(e.core, console.Options{Logger: e.core.Logger, Now: e.core.Clock.Now}),
		Observe: func(operation string, code api.Code, took time.Duration) {
			requests.WithLabelValues(operation, string(cmp.Or(code, "ok"))).Observe(took.Seconds())
		},
	})
}
