// Package catalog is the read model of definitions' latest and published versions, with all that follows from them
// (the activity registry, who calls whom, triggers), and of packages.
package catalog

import (
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

const (
	allTenants           sorted.List = 'n' // tenant
	allDefinitions       sorted.List = 'd' // tenant: id
	publishedDefinitions sorted.List = 'p' // tenant: id
	activities           sorted.List = 'a' // tenant: id
	latestCallers        sorted.List = 'c' // tenant, callee: id
	publishedCallers     sorted.List = 'C' // tenant, callee: id
	allCallers           sorted.List = 'A' // tenant, callee: id
	packageMembers       sorted.List = 'K' // tenant, package: id
	messageTriggers      sorted.List = 'm' // tenant, message: id
	timedTriggers        sorted.List = 't' // tenant: time, id
	allPackages          sorted.List = 'k' // tenant: id
)

func tenantKey(tenant string) string         { return projections.Key("n", tenant, "") }
func definitionKey(tenant, id string) string { return projections.Key("d", tenant, id) }
func packageKey(tenant, id string) string    { return projections.Key("p", tenant, id) }

// tenantRow is a tenant that has had a definition.
type tenantRow struct{ Tenant string }

func (t *tenantRow) Entries(add func(string)) { add(allTenants.Entry(t.Tenant)) }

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
	Calls     []events.Release `json:",omitempty"`
	LateCalls []string         `json:",omitempty"`
	Package   string           `json:",omitempty"`
	Activity  bool             `json:",omitempty"`
	Triggers  []model.Trigger  `json:",omitempty"`
}

func (d *definitionRow) Entries(add func(string)) {
	add(allDefinitions.Entry(d.ID, d.Tenant))
	for _, call := range d.Latest.Calls {
		add(latestCallers.Entry(d.ID, d.Tenant, call.DefinitionID))
	}
	for _, version := range d.versions() {
		for _, call := range version.Calls {
			add(allCallers.Entry(d.ID, d.Tenant, call.DefinitionID))
		}
		for _, callee := range version.LateCalls {
			add(allCallers.Entry(d.ID, d.Tenant, callee))
		}
		if version.Package != "" {
			add(packageMembers.Entry(d.ID, d.Tenant, version.Package))
		}
	}
	if d.Published == nil {
		return
	}
	add(publishedDefinitions.Entry(d.ID, d.Tenant))
	if d.Published.Activity {
		add(activities.Entry(d.ID, d.Tenant))
	}
	for _, call := range d.Published.Calls {
		add(publishedCallers.Entry(d.ID, d.Tenant, call.DefinitionID))
	}
	if d.Suspended {
		return
	}
	for _, trigger := range d.Published.Triggers {
		if trigger.Message != "" {
			add(messageTriggers.Entry(d.ID, d.Tenant, trigger.Message))
		}
	}
	for _, t := range d.Ticks {
		if !t.Due.IsZero() {
			add(timedTriggers.Entry(sorted.Time(t.Due)+d.ID, d.Tenant))
		}
	}
}

// versions are the latest and, if that is another, the published one.
func (d *definitionRow) versions() []*versionRow {
	if d.Published == nil || d.Published.Number == d.Latest.Number {
		return []*versionRow{&d.Latest}
	}
	return []*versionRow{&d.Latest, d.Published}
}

func (d *definitionRow) present(v *versionRow) *api.Version {
	latest, published := v.Number == d.Latest.Number, d.Published != nil && v.Number == d.Published.Number
	return new(definition.Present(d.ID, v.Version, latest, published, d.Suspended))
}

type packageRow struct {
	Tenant, ID string
	events.PackageSaved
}

func (p *packageRow) Entries(add func(string)) { add(allPackages.Entry(p.ID, p.Tenant)) }
