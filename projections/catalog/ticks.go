package catalog

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

// tick is the next time of a timed trigger.
type tick struct {
	Trigger model.Trigger
	// Due is zero once it will not fire again.
	Due   time.Time
	Count int
}

// TriggerKey is the same for equal triggers. The ids of the instances that timed triggers start are made from it.
func TriggerKey(trigger model.Trigger) string {
	text, _ := json.Marshal(trigger) // Strings and a number always encode.
	return string(text)
}

// scheduleTicks sets the timed triggers of a version published now. One that the version before had too keeps its
// next time.
func (d *definitionRow) scheduleTicks(now time.Time) {
	before := d.Ticks
	d.Ticks = nil
	for _, trigger := range d.Published.Triggers {
		same := func(t tick) bool { return t.Trigger == trigger }
		if trigger.Message != "" || slices.ContainsFunc(d.Ticks, same) {
			continue
		}
		fired := d.Fired[TriggerKey(trigger)]
		due := nextTick(trigger, now, later(now, fired))
		if trigger.At != "" && fired.IsZero() {
			due, _ = schedule.ParseMoment(trigger.At, now)
		}
		if i := slices.IndexFunc(before, same); i >= 0 && !before[i].Due.IsZero() {
			due = before[i].Due
		}
		d.Ticks = append(d.Ticks, tick{Trigger: trigger, Due: due.UTC()})
	}
}

func (d *definitionRow) skipTicksBefore(now time.Time) {
	for i, t := range d.Ticks {
		if !t.Due.IsZero() && t.Due.Before(now) {
			d.Ticks[i].Due = nextTick(t.Trigger, t.Due, now)
		}
	}
}

// passTick moves a trigger on from a time that has started its instance, or has been parked.
func passTick(tx *projections.Transaction, e *events.Event, definitionID string, fired *events.Trigger) error {
	row, err := projections.Edit[definitionRow](tx, definitionKey(e.Stream.Tenant(), definitionID))
	if err != nil || row == nil {
		return err
	}
	if row.Fired == nil {
		row.Fired = map[string]time.Time{}
	}
	key := TriggerKey(fired.Trigger)
	row.Fired[key] = later(row.Fired[key], fired.Due)
	for i := range row.Ticks {
		t := &row.Ticks[i]
		if t.Trigger != fired.Trigger || t.Due.IsZero() || t.Due.After(fired.Due) {
			continue
		}
		// Counting on from the start, not from the due time, is what limits catching up to one instance.
		t.Count, t.Due = t.Count+1, nextTick(t.Trigger, fired.Due, e.At)
		if t.Count == t.Trigger.Times {
			t.Due = time.Time{}
		}
	}
	return nil
}

// passErasedTick is passTick for a start that has been erased.
func passErasedTick(tx *projections.Transaction, e *events.Event) error {
	_, kind, id := e.Stream.Parts()
	if e.Revision > 0 || kind != events.KindInstance || !strings.HasPrefix(id, string(instance.ByTick)) {
		return nil
	}
	found, err := tx.ErasureOf(e)
	if erasure, is := found.(*events.InstanceErased); is && erasure.Tick != nil {
		return passTick(tx, e, erasure.Tick.DefinitionID, &erasure.Tick.Trigger)
	}
	return err
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// nextTick is a trigger's first time after now, or zero. Every counts in whole periods from an anchor.
func nextTick(trigger model.Trigger, anchor, now time.Time) time.Time {
	next := nextOfSchedule(trigger, anchor, now)
	if last, err := schedule.ParseMoment(trigger.Until, now); err == nil && next.After(last) {
		return time.Time{}
	}
	return next
}

func nextOfSchedule(trigger model.Trigger, anchor, now time.Time) time.Time {
	const month = 28 * 24 * time.Hour
	period, err := schedule.ParseDuration(trigger.Every)
	switch {
	case err == nil && period >= month:
		for !anchor.After(now) {
			anchor, _ = schedule.After(anchor, trigger.Every)
		}
		return anchor
	case err == nil && period > 0:
		return anchor.Add((now.Sub(anchor)/period + 1) * period).UTC()
	}
	cron, err := schedule.ParseCron(trigger.Cron, trigger.TimeZone)
	if err != nil {
		return time.Time{}
	}
	return cron.Next(now).UTC()
}

// Ticks lists the timed triggers, soonest first. Those of one definition that are due together come as one item.
func (v View) Ticks(ctx context.Context, part api.Paging) (api.Page[[]events.Due], error) {
	show := func(r projections.Reader, suffixes []string) ([]*[]events.Due, error) {
		keys := make([]string, len(suffixes))
		for i, suffix := range suffixes {
			keys[i] = definitionKey(v.Tenant, suffix[sorted.Width:])
		}
		rows, err := projections.Get[definitionRow](r, keys...)
		found := make([]*[]events.Due, len(rows))
		for i, row := range rows {
			if row != nil {
				found[i] = new(row.ticksAt(suffixes[i][:sorted.Width]))
			}
		}
		return found, err
	}
	return projections.List(ctx, v.Source, projections.Under(timedTriggers.Prefix(v.Tenant)), part, show)
}

func (d *definitionRow) ticksAt(sortedTime string) (due []events.Due) {
	for _, t := range d.Ticks {
		if !t.Due.IsZero() && sorted.Time(t.Due) == sortedTime {
			trigger := &events.Trigger{Trigger: t.Trigger, Due: t.Due}
			due = append(due, events.Due{At: t.Due, DefinitionID: d.ID, Trigger: trigger})
		}
	}
	return due
}
