package engine

import (
	"cmp"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/flowledger/flowledger/aggregates/webhooks"
	"github.com/flowledger/flowledger/internal/core/outbox"
	"github.com/flowledger/flowledger/internal/outside/mail"
	"github.com/flowledger/flowledger/internal/outside/webhook"
	"github.com/flowledger/flowledger/queries/letters"
	mailread "github.com/flowledger/flowledger/queries/mail"
)

// startOutbox runs each channel of the outbox. The feed must not be running yet.
func (e *Engine) startOutbox(config Config) error {
	hooks := webhook.NewChannel(e.store)
	e.commands.TryWebhook = hooks.Try
	channels := []outbox.Config{{Name: webhooks.Channel, Channel: hooks, AtOnce: webhook.AtOnce}}
	if config.Mail.IsOn() {
		post, err := mail.NewChannel(config.Mail, letters.Office{Store: e.store, Views: e.views, People: e.authenticator})
		if err != nil {
			return err
		}
		e.commands.TryMail, e.queries.MailIsOn = post.Try, true
		channels = append(channels, outbox.Config{Name: mailread.Queue, Channel: post, AtOnce: mail.AtOnce})
	} else if err := outbox.SwitchOff(e.store, mailread.Queue); err != nil {
		e.store.Logger.Warn("the log cannot be told that mail is off, so switching it on may send old mail", "error", err)
	}

	for _, channel := range channels {
		channel.Lease = cmp.Or(config.OutboxLease, outbox.DefaultLease)
		opened := outbox.Open(e.store, channel)
		e.outboxes = append(e.outboxes, opened)
		e.running.Go(opened.Run)
	}
	return nil
}

var (
	attemptsMetric = prometheus.NewDesc("flowledger_delivery_attempts_total",
		"How many attempts this node has made to send a notice, by what became of the delivery.",
		[]string{"channel", "status"}, nil)
	pendingMetric = prometheus.NewDesc("flowledger_deliveries_pending",
		"How many deliveries this node has under way, in all tenants.", []string{"channel"}, nil)
	stuckMetric = prometheus.NewDesc("flowledger_outbox_failures_total",
		"How often this node could not read or save what it has to send.", []string{"channel"}, nil)
)

type outboxMetrics []*outbox.Outbox

func (outboxMetrics) Describe(to chan<- *prometheus.Desc) {
	to <- attemptsMetric
	to <- pendingMetric
	to <- stuckMetric
}

func (m outboxMetrics) Collect(to chan<- prometheus.Metric) {
	for _, o := range m {
		attempts := map[string]int64{"delivered": o.Delivered.Load(), "pending": o.Retried.Load(), "failed": o.Failed.Load()}
		for status, count := range attempts {
			to <- prometheus.MustNewConstMetric(attemptsMetric, prometheus.CounterValue, float64(count), o.Name, status)
		}
		to <- prometheus.MustNewConstMetric(pendingMetric, prometheus.GaugeValue, float64(o.Pending.Load()), o.Name)
		to <- prometheus.MustNewConstMetric(stuckMetric, prometheus.CounterValue, float64(o.Stuck.Load()), o.Name)
	}
}
