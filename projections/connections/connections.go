// Package connections is the read model that lists connections, and the recent calls of each. Requests are made from
// a connection's own stream, never from here.
package connections

import (
	"cmp"
	"slices"

	"github.com/flowledger/flowledger/aggregates/connection"
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

// Projection is the read model's rule.
var Projection = projections.Projection{Name: "connections", Version: 1, Project: projections.EachEvent(project)}

const (
	allConnections sorted.List = 'c' // tenant: id
	allUses        sorted.List = 'u' // tenant, "/", id
	recentCalls                = 50
)

func connectionKey(tenant, id string) string { return projections.Key("c", tenant, id) }
func useKey(tenant, id string) string        { return projections.Key("u", tenant, id) }

func usesKey(tenant string) string { return projections.Key("a", tenant, "") }

// usesRow names all of a tenant's, so that an erased instance's calls can be found.
type usesRow struct{ IDs []string }

func (*usesRow) Entries(func(string)) {}

type connectionRow struct {
	Tenant string
	api.Connection
}

func (r *connectionRow) Entries(add func(string)) { add(allConnections.Entry(r.ID, r.Tenant)) }

// Use is an id that a tenant's instances have made requests to, whether or not a connection has it.
type Use struct{ Tenant, ID string }

type useRow struct {
	Use
	// Calls are in the order of the log.
	Calls []api.ConnectionCall
}

func (r *useRow) Entries(add func(string)) { add(allUses.Entry(r.Tenant + "/" + r.ID)) }

func project(tx *projections.Transaction, e *events.Event) error {
	switch f := e.Fact.(type) {
	case *events.ConnectionSaved:
		tenant, _, id := e.Stream.Parts()
		saved := connection.State{ID: id, Saved: f, Changes: e.Revision + 1}
		return projections.Replace(tx, connectionKey(tenant, id), &connectionRow{tenant, saved.Present()})
	case *events.ConnectionDeleted:
		tenant, _, id := e.Stream.Parts()
		if err := forgetCalls(tx, tenant, id); err != nil {
			return err
		}
		return projections.Delete[connectionRow](tx, connectionKey(tenant, id))
	case *events.JobOffered:
		if id, isRequest := graph.ConnectionOf(f.Type); isRequest {
			_, err := use(tx, e.Stream.Tenant(), id)
			return err
		}
	case *events.ConnectionCalled:
		return addCall(tx, e, f)
	case *events.InstanceErased:
		return forgetInstance(tx, e.Stream)
	}
	return nil
}

func use(tx *projections.Transaction, tenant, id string) (*useRow, error) {
	row, err := projections.Edit[useRow](tx, useKey(tenant, id))
	if err != nil || row != nil {
		return row, err
	}
	row = &useRow{Use: Use{tenant, id}}
	tx.Put(useKey(tenant, id), row)
	uses, err := projections.Edit[usesRow](tx, usesKey(tenant))
	if err != nil {
		return nil, err
	}
	tx.Put(usesKey(tenant), &usesRow{append(cmp.Or(uses, &usesRow{}).IDs, id)})
	return row, nil
}

func addCall(tx *projections.Transaction, e *events.Event, f *events.ConnectionCalled) error {
	tenant, _, instanceID := e.Stream.Parts()
	row, err := use(tx, tenant, f.Connection)
	if err != nil {
		return err
	}
	row.Calls = append(row.Calls, api.ConnectionCall{
		At: e.At, InstanceID: instanceID, Node: f.Node, Method: f.Method, Status: f.Status, Error: f.Failure,
		Millis: f.Millis,
	})
	row.Calls = slices.Delete(row.Calls, 0, max(0, len(row.Calls)-recentCalls))
	return nil
}

func forgetCalls(tx *projections.Transaction, tenant, id string) error {
	row, err := projections.Edit[useRow](tx, useKey(tenant, id))
	if row != nil {
		row.Calls = nil
	}
	return err
}

func forgetInstance(tx *projections.Transaction, stream events.Stream) error {
	tenant, _, instanceID := stream.Parts()
	uses, err := projections.Edit[usesRow](tx, usesKey(tenant))
	if uses == nil {
		return err
	}
	for _, id := range uses.IDs {
		row, err := use(tx, tenant, id)
		if err != nil {
			return err
		}
		row.Calls = slices.DeleteFunc(row.Calls, func(call api.ConnectionCall) bool { return call.InstanceID == instanceID })
	}
	return nil
}
