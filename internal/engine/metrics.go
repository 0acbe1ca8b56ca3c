package engine

import (
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/flowledger/flowledger/internal/core/feed"
	"github.com/flowledger/flowledger/queries/health"
)

var (
	lagMetric = prometheus.NewDesc("flowledger_follower_lag_seconds",
		"How long a projector or subscriber has been stuck or behind the log.", []string{"kind", "name"}, nil)
	parkedMetric = prometheus.NewDesc("flowledger_parked_work",
		"How much work is parked now, in all tenants, by subscriber.", []string{"subscriber"}, nil)
	incidentsMetric = prometheus.NewDesc("flowledger_incidents_total",
		"How many incidents this node has raised.", nil, nil)
	erasedMetric = prometheus.NewDesc("flowledger_erased_instances_total",
		"How many instances' erasures this node has carried out.", nil, nil)
)

// metrics reads the engine's state each time that Prometheus asks.
type metrics struct{ *Engine }

func (metrics) Describe(to chan<- *prometheus.Desc) {
	to <- lagMetric
	to <- parkedMetric
	to <- incidentsMetric
	to <- erasedMetric
}

func (m metrics) Collect(to chan<- prometheus.Metric) {
	to <- prometheus.MustNewConstMetric(incidentsMetric, prometheus.CounterValue, float64(m.commands.Incidents.Load()))
	to <- prometheus.MustNewConstMetric(erasedMetric, prometheus.CounterValue, float64(m.subscribers.Erased()))
	parkedBy, counted := health.CountParked(m.store.Life, m.views.At("", m.store.Seen()))
	seen := map[string]bool{}
	for _, p := range m.store.Feed.Followers() {
		// A program may subscribe to one topic twice, and name it in any bytes.
		name := strings.ToValidUTF8(p.Name, "\uFFFD")
		if seen[name] {
			continue
		}
		seen[name] = true
		to <- prometheus.MustNewConstMetric(lagMetric, prometheus.GaugeValue, p.Lag().Seconds(), p.Kind, name)
		if counted && p.Kind == feed.Subscriber && p.Tenant == "" {
			to <- prometheus.MustNewConstMetric(parkedMetric, prometheus.GaugeValue, float64(parkedBy[name]), name)
		}
	}
}
