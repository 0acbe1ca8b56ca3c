package engine

import (
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/flowledger/flowledger/internal/core/blobs"
)

func fileMetrics(files *blobs.Files) []prometheus.Collector {
	counter := func(name, help string, count *atomic.Int64) prometheus.Collector {
		read := func() float64 { return float64(count.Load()) }
		return prometheus.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, read)
	}
	return []prometheus.Collector{
		counter("flowledger_file_received_bytes_total", "How much of uploads this node has read.", &files.BytesIn),
		counter("flowledger_file_sent_bytes_total", "How much of downloads this node has given.", &files.BytesOut),
		counter("flowledger_file_store_failures_total",
			"How often the file store has failed, lacked a file, or held a changed one.", &files.Failures),
	}
}
