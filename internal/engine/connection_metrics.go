package engine

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/flowledger/flowledger/commands/connections"
)

func connectionMetrics(counts *connections.Counts) []prometheus.Collector {
	all := []prometheus.Collector{prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "flowledger_connection_calls_in_flight", Help: "How many requests of http nodes this node has under way.",
	}, func() float64 { return float64(counts.InFlight.Load()) })}
	for class, status := range map[int]string{0: "none", 2: "2xx", 3: "3xx", 4: "4xx", 5: "5xx"} {
		all = append(all, prometheus.NewCounterFunc(prometheus.CounterOpts{
			Name: "flowledger_connection_calls_total", ConstLabels: prometheus.Labels{"status": status},
			Help: "How many attempts this node has made for http nodes, by the class of the answer's status.",
		}, func() float64 { return float64(counts.ByClass[class].Load()) }))
	}
	return all
}
