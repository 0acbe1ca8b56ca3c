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
	"github.com/flowledger/flowledger/internal/web/scim"
	"github.com/flowledger/flowledger/internal/web/sso"
)

func (e *Engine) newHandler(signOn sso.Config) http.Handler {
	requests := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "flowledger_request_seconds",
		Help:    "How long commands and queries take, by operation and by the code of their refusal.",
		Buckets: prometheus.ExponentialBuckets(0.0005, 2, 16),
	}, []string{"operation", "code"})
	registry := prometheus.NewRegistry()
	registry.MustRegister(requests, metrics{e}, outboxMetrics(e.outboxes),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(fileMetrics(e.store.Files)...)
	registry.MustRegister(connectionMetrics(&e.commands.Requests)...)
	observe := func(operation string, code api.Code, took time.Duration) {
		requests.WithLabelValues(operation, string(cmp.Or(code, "ok"))).Observe(took.Seconds())
	}
	others := http.NewServeMux()
	others.Handle(scim.Prefix+"/", scim.New(entrance{e}, scim.Options{Logger: e.store.Logger, Observe: observe}))
	others.Handle("/", console.New(e.Gate(), console.Options{
		Logger: e.store.Logger, Now: e.store.Clock.Now, SignOn: sso.New(signOn), Observe: observe,
		SendsMail: e.queries.MailIsOn,
	}))
	return httpapi.New(e.Gate(), httpapi.Options{
		Logger: e.store.Logger, Metrics: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}), Version: release.Version(),
		Fallback: others, Observe: observe,
	})
}
