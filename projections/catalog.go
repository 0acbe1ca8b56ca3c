package projections

import (
	"encoding/json"
	"iter"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// The catalog holds definitions' latest and published versions with all that
// follows from them (the activity registry, the reference graph, triggers), and packages.
const (
	allDefinitions       index = 'd' // tenant: id
	publishedDefinitions index = 'p' // tenant: id
	activities           index = 'a' // tenant: id
	latestCallers        index = 'c' // tenant, callee: id
	publishedCallers     index = 'C' // tenant, callee: id
	messageTriggers      index = 'm' // tenant, message: id
	timedTriggers        index = 't' // moment, key of the definition
	allPackages          index = 'k' // tenant: id
)

func definitionKey(tenant, id string) string { return key("d", tenant, id) }
func packageKey(tenant, id string) string    { return key("p", tenant, id) }

type definitionRow struct {
	Tenant, ID string
	Latest     versionRow
	Published  *versionRow `json:",omitempty"`
	Suspended  bool        `json:",omitempty"`
	// Ticks are the published version's timed triggers.
	Ticks []tick `json:",omitempty"`
	// Fired is when each timed trigger last fired, under any version.
	Fired map[string]time.Time `json:",omitempty"`
}

type versionRow struct {
	definition.Version
	Calls    []events.Release `json:",omitempty"`
	Activity bool             `json:",omitempty"`
	Triggers []model.Trigger  `json:",omitempty"`
}

type tick struct {
	Trigger model.Trigger
	// Due is zero once it will not fire again.
	Due   time.Time
	Count int
}

func (d *definitionRow) entries(add func(string)) {
	add(allDefinitions.entry(d.ID, d.Tenant))
	for _, call := range d.Latest.Calls {
		add(latestCallers.entry(d.ID, d.Tenant, call.DefinitionID))
	}
	if d.Published == nil {
		return
	}
	add(publishedDefinitions.entry(d.ID, d.Tenant))
	if d.Published.Activity {
		add(activities.entry(d.ID, d.Tenant))
	}
	for _, call := range d.Published.Calls {
		add(publishedCallers.entry(d.ID, d.Tenant, call.DefinitionID))
	}
	if d.Suspended {
		return
	}
	for _, trigger := range d.Published.Triggers {
		if trigger.Message != "" {
			add(messageTriggers.entry(d.ID, d.Tenant, trigger.Message))
		}
	}
	for _, t := range d.Ticks {
		if !t.Due.IsZero() {
			add(timedTriggers.entry(moment(t.Due) + definitionKey(d.Tenant, d.ID)))
		}
	}
}

type packageRow struct {
	Tenant, ID string
	events.PackageSaved
}

func (p *packageRow) entries(add func(string)) { add(allPackages.entry(p.ID, p.Tenant)) }

func catalogProjection(graphs Graphs) projection {
	return projection{
		name: "catalog", version: 1,
		project: func(tx *transaction, _ events.Position, batch iter.Seq[*events.Event]) error {
			for e := range batch {
				if err := (cataloguer{tx, graphs}).project(e); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

type cataloguer struct {
	*transaction
	graphs Graphs
}

func (c cataloguer) project(e *events.Event) error {
	switch f := e.Fact.(type) {
	case *events.InstanceStarted:
		if f.Origin != nil && f.Trigger != nil && !f.Trigger.Due.IsZero() {
			return c.noteTick(e, f)
		}
	case *events.PackageSaved, *events.PackageDeleted:
		tenant, _, id := e.Stream.Parts()
		_, err := edit[packageRow](c.transaction, packageKey(tenant, id))
		if saved, ok := f.(*events.PackageSaved); ok {
			c.put(packageKey(tenant, id), &packageRow{tenant, id, *saved})
		} else {
			c.put(packageKey(tenant, id), nil)
		}
		return err
	case *events.DraftSaved, *events.CallsPinned, *events.Published, *events.Retracted, *events.VersionDeleted,
		*events.DefinitionDeleted, *events.DefinitionSuspended, *events.DefinitionActivated:
		return c.projectDefinition(e)
	}
	return nil
}

func (c cataloguer) projectDefinition(e *events.Event) error {
	tenant, _, id := e.Stream.Parts()
	row, err := edit[definitionRow](c.transaction, definitionKey(tenant, id))
	if err != nil {
		return err
	} else if row == nil {
		row = &definitionRow{Tenant: tenant, ID: id}
		c.put(definitionKey(tenant, id), row)
	}
	switch f := e.Fact.(type) {
	case *events.DraftSaved:
		return c.setLatest(row, definition.Version{Version: f.Version, Draft: true})
	case *events.CallsPinned:
		row.Latest.Model = f.Model
		return c.setLatest(row, row.Latest.Version)
	case *events.VersionDeleted:
		return c.setLatest(row, definition.Version{Version: f.Latest, Draft: f.LatestIsDraft})
	case *events.Published:
		row.Latest.Draft = false
		published := row.Latest
		row.Published = &published
		row.scheduleTicks(e.At)
	case *events.Retracted:
		row.Published, row.Ticks = nil, nil
	case *events.DefinitionSuspended:
		row.Suspended = true
	case *events.DefinitionActivated:
		row.Suspended = false
		for i, t := range row.Ticks {
			if !t.Due.IsZero() && t.Due.Before(e.At) {
				row.Ticks[i].Due = nextTick(t.Trigger, t.Due, e.At)
			}
		}
	case *events.DefinitionDeleted:
		c.put(definitionKey(tenant, id), nil)
	}
	return nil
}

func (c cataloguer) setLatest(row *definitionRow, version definition.Version) error {
	g, err := c.graphs(c.ctx, row.Tenant, version.Model)
	if err == nil {
		row.Latest = versionRow{
			Version: version, Calls: definition.Calls(g.Model), Activity: g.Model.Options.UsableAsActivity,
			Triggers: g.Model.Triggers,
		}
	}
	return err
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
		due := nextTick(trigger, now, slices.MaxFunc([]time.Time{now, fired}, time.Time.Compare))
		if trigger.At != "" && fired.IsZero() {
			due, _ = schedule.ParseMoment(trigger.At, now)
		}
		if i := slices.IndexFunc(before, same); i >= 0 && !before[i].Due.IsZero() {
			due = before[i].Due
		}
		d.Ticks = append(d.Ticks, tick{Trigger: trigger, Due: due.UTC()})
	}
}

func (c cataloguer) noteTick(e *events.Event, started *events.InstanceStarted) error {
	tenant, _, _ := e.Stream.Parts()
	row, err := edit[definitionRow](c.transaction, definitionKey(tenant, started.DefinitionID))
	if row == nil {
		return err
	}
	fired := started.Trigger
	if row.Fired == nil {
		row.Fired = map[string]time.Time{}
	}
	row.Fired[TriggerKey(fired.Trigger)] = fired.Due
	for i := range row.Ticks {
		if t := &row.Ticks[i]; t.Trigger == fired.Trigger && !t.Due.IsZero() && !t.Due.After(fired.Due) {
			// Counting on from the start, not from the due time, is what limits catching up to one instance.
			t.Count, t.Due = t.Count+1, nextTick(t.Trigger, fired.Due, e.At)
			if t.Count == t.Trigger.Times {
				t.Due = time.Time{}
			}
		}
	}
	return nil
}

// nextTick is a trigger's first time after now, or zero. Every counts in whole periods from an anchor.
func nextTick(trigger model.Trigger, anchor, now time.Time) time.Time {
	const month = 28 * 24 * time.Hour
	if period, err := schedule.ParseDuration(trigger.Every); err == nil && period >= month {
		for !anchor.After(now) {
			anchor, _ = schedule.After(anchor, trigger.Every)
		}
		return anchor
	} else if err == nil && period > 0 {
		return anchor.Add((now.Sub(anchor)/period + 1) * period).UTC()
	}
	if cron, err := schedule.ParseCron(trigger.Cron, trigger.TimeZone); err == nil {
		return cron.Next(now).UTC()
	}
	return time.Time{}
}

// TriggerKey is the same for equal triggers.
func TriggerKey(trigger model.Trigger) string {
	text, _ := json.Marshal(trigger) // Strings and a number always encode.
	return string(text)
}
