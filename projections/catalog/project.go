package catalog

import (
	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
)

// Projection is the catalog's rule.
var Projection = projections.Projection{Name: "catalog", Version: 2, Project: projections.EachEvent(project)}

func project(tx *projections.Transaction, e *events.Event) error {
	switch f := e.Fact.(type) {
	case *events.DefinitionCreated:
		tenant := e.Stream.Tenant()
		return projections.Replace(tx, tenantKey(tenant), &tenantRow{tenant})
	case *events.InstanceStarted:
		if f.Origin != nil && f.Trigger != nil && !f.Trigger.Due.IsZero() {
			return passTick(tx, e, f.DefinitionID, f.Trigger)
		}
	case *events.Erased:
		return passErasedTick(tx, e)
	case *events.WorkParked:
		if f.Due != nil && f.Due.Trigger != nil {
			return passTick(tx, e, f.Due.DefinitionID, f.Due.Trigger)
		}
	case *events.PackageSaved:
		tenant, _, id := e.Stream.Parts()
		return projections.Replace(tx, packageKey(tenant, id), &packageRow{tenant, id, *f})
	case *events.PackageDeleted:
		tenant, _, id := e.Stream.Parts()
		return projections.Delete[packageRow](tx, packageKey(tenant, id))
	case *events.DefinitionDeleted:
		tenant, _, id := e.Stream.Parts()
		return projections.Delete[definitionRow](tx, definitionKey(tenant, id))
	case *events.DraftSaved, *events.CallsPinned, *events.Published, *events.Retracted, *events.VersionDeleted,
		*events.DefinitionSuspended, *events.DefinitionActivated:
		return projectDefinition(tx, e)
	}
	return nil
}

func projectDefinition(tx *projections.Transaction, e *events.Event) error {
	tenant, _, id := e.Stream.Parts()
	row, err := projections.Edit[definitionRow](tx, definitionKey(tenant, id))
	if err != nil {
		return err
	}
	if row == nil {
		if _, saved := e.Fact.(*events.DraftSaved); !saved {
			return nil // Its draft could not be read.
		}
		row = &definitionRow{Tenant: tenant, ID: id}
		tx.Put(definitionKey(tenant, id), row)
	}
	switch f := e.Fact.(type) {
	case *events.DraftSaved:
		return row.setLatest(tx, definition.Version{Version: f.Version, Draft: true})
	case *events.CallsPinned:
		row.Latest.Model = f.Model
		return row.setLatest(tx, row.Latest.Version)
	case *events.VersionDeleted:
		return row.setLatest(tx, definition.Version{Version: f.Latest, Draft: f.LatestIsDraft})
	case *events.Published:
		row.Latest.Draft = false
		row.Published = new(row.Latest)
		row.scheduleTicks(e.At)
	case *events.Retracted:
		row.Published, row.Ticks = nil, nil
	case *events.DefinitionSuspended:
		row.Suspended = true
	case *events.DefinitionActivated:
		row.Suspended = false
		row.skipTicksBefore(e.At)
	}
	return nil
}

func (d *definitionRow) setLatest(tx *projections.Transaction, version definition.Version) error {
	d.Latest = versionRow{Version: version}
	g, err := tx.Graph(d.Tenant, version.Model)
	if api.CodeOf(err) == api.Internal && tx.Err() == nil {
		return nil // A damaged model stops its own definition, which says so when it is used, and no other.
	}
	if err != nil {
		return err
	}
	m := g.Model
	d.Latest.Calls, d.Latest.Activity, d.Latest.Triggers = definition.Calls(m), m.Options.UsableAsActivity, m.Triggers
	d.Latest.LateCalls, d.Latest.Package = definition.LateCalls(m), m.Package
	return nil
}
