// Package uploads is the read model of uploads that may yet expire. It only says when to look at one: whether it is
// removed is decided from the log.
package uploads

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/upload"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

// Projection is the read model's rule.
var Projection = projections.Projection{Name: "uploads", Version: 1, Project: projections.EachEvent(project)}

const (
	byExpiry   sorted.List = 'e' // tenant: expiry, id
	allTenants sorted.List = 'n' // tenant
)

type row struct {
	upload.State
	Tenant string
}

func (r *row) Entries(add func(string)) { add(byExpiry.Entry(sorted.Time(r.Expires)+r.ID, r.Tenant)) }

type tenantRow struct{ Tenant string }

func (t *tenantRow) Entries(add func(string)) { add(allTenants.Entry(t.Tenant)) }

func project(tx *projections.Transaction, e *events.Event) error {
	switch e.Fact.(type) {
	case *events.UploadBegun, *events.FileUploaded, *events.FileAttached, *events.FileKept, *events.FileRemoved,
		*events.DataErased:
	default:
		return nil
	}
	tenant, kind, id := e.Stream.Parts()
	if kind != events.KindFile {
		return nil
	}
	key := projections.Key("u", tenant, id)
	found, err := projections.Edit[row](tx, key)
	if err != nil {
		return err
	}
	if _, begun := e.Fact.(*events.UploadBegun); begun {
		found = &row{State: *upload.New(id), Tenant: tenant}
		tx.Put(key, found)
		if err := projections.Replace(tx, projections.Key("n", tenant, ""), &tenantRow{tenant}); err != nil {
			return err
		}
	}
	if found == nil {
		return nil
	}
	if err := found.Apply(e.Fact, e.At, e.Actor); err != nil {
		return err
	}
	// Users' text stays out of the views.
	found.Name, found.SHA256 = "", ""
	if found.Expires.IsZero() {
		tx.Put(key, nil)
	}
	return nil
}

// View reads one tenant's uploads.
type View struct{ projections.Source }

// Expiries lists them by when they expire.
func (v View) Expiries(ctx context.Context, part api.Paging) (api.Page[events.Due], error) {
	show := projections.Suffixes(func(suffix string) events.Due {
		return events.Due{At: sorted.TimeAt(suffix), FileID: suffix[sorted.Width:]}
	})
	return projections.List(ctx, v.Source, projections.Under(byExpiry.Prefix(v.Tenant)), part, show)
}

// Tenants lists all that have had an upload, whichever the view is of.
func (v View) Tenants(ctx context.Context, part api.Paging) (api.Page[string], error) {
	show := projections.Suffixes(func(tenant string) string { return tenant })
	return projections.List(ctx, v.Source, projections.Under(allTenants.Prefix()), part, show)
}
