// Package work is the read model of what is live: unfinished instances, and the timers, jobs and messages that they
// wait for. An instance leaves it when it has ended, and has nothing left to undo.
package work

import (
	"iter"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
)

// Projection is the read model's rule.
var Projection = projections.Projection{Name: "work", Version: 3, Project: project}

func project(tx *projections.Transaction, _ events.Position, batch iter.Seq[*events.Event]) error {
	if err := tx.Fetch(keysEdited(batch)); err != nil {
		return err
	}
	w := writer{Transaction: tx}
	for e := range batch {
		if err := w.project(e); err != nil {
			return err
		}
	}
	return nil
}

// keysEdited names the stored documents that a batch will edit, so that they can be fetched together.
func keysEdited(batch iter.Seq[*events.Event]) (keys []string) {
	met := map[events.Stream]bool{}
	var stream events.Stream
	for e := range batch {
		if e.Stream == stream || met[e.Stream] {
			continue
		}
		stream, met[e.Stream] = e.Stream, true
		if tenant, kind, id := stream.Parts(); kind == events.KindInstance && e.Revision > 0 {
			keys = append(keys, instanceKey(tenant, id))
		}
	}
	return keys
}

// writer projects instances' events. It keeps the row of the stream in hand, which is nil for any other kind.
type writer struct {
	*projections.Transaction
	stream events.Stream
	row    *instanceRow
}

func (w *writer) project(e *events.Event) (err error) {
	if e.Stream != w.stream {
		w.stream, w.row = e.Stream, nil
		if tenant, kind, id := e.Stream.Parts(); kind == events.KindInstance && e.Revision == 0 {
			w.row = &instanceRow{Tenant: tenant, ID: id, Order: e.Position}
			w.Put(instanceKey(tenant, id), w.row)
		} else if kind == events.KindInstance {
			w.row, err = projections.Edit[instanceRow](w.Transaction, instanceKey(tenant, id))
		}
	}
	if err != nil {
		return err
	}
	switch f := e.Fact.(type) {
	case *events.UndoOwed:
		if w.row == nil {
			tenant, _, id := e.Stream.Parts()
			w.row = &instanceRow{Tenant: tenant, ID: id, Ended: true}
			w.Put(instanceKey(tenant, id), w.row)
		}
	case *events.WorkParked:
		return parkTimer(w.Transaction, e.Stream.Tenant(), f.Due, true)
	case *events.ParkedWorkDone:
		// A retry does nothing to the timer of a suspended instance, which is then still to fire.
		return parkTimer(w.Transaction, e.Stream.Tenant(), f.Due, false)
	}
	if w.row != nil {
		w.apply(e)
	}
	return nil
}

func (w *writer) apply(e *events.Event) {
	row := w.row
	begin := func(origin *events.Origin) {
		row.DefinitionID, row.Version, row.BusinessKey = origin.DefinitionID, origin.Version, origin.BusinessKey
	}
	switch f := e.Fact.(type) {
	case *events.InstanceCreated:
		begin(&f.Origin)
	case *events.InstanceStarted:
		if f.Origin != nil {
			begin(f.Origin)
		}
	case *events.InstanceSuspended:
		row.Suspended = true
	case *events.InstanceResumed:
		row.Suspended = false
	case *events.InstanceRelabelled:
		row.BusinessKey = f.BusinessKey
	case *events.InstanceMigrated:
		row.Version = f.Version
	case *events.InstanceCompleted, *events.InstanceRejected, *events.InstanceCancelled:
		row.Ended, row.Suspended = true, false
	case *events.InstanceDeleted:
		row.Ended, row.Undoing = true, false
	case *events.InstanceErased, *events.Erased:
		if events.ErasesInstance(f) {
			row.Ended, row.Undoing = true, false
		}
	case *events.WorkCutShort:
		row.Undoing = true
		row.cutShort(f.Visits)
	case *events.UndoOwed:
		row.Undoing = true
	case *events.UndoFinished:
		row.Undoing = false
	default:
		row.applyWait(e)
	}
	if row.Ended && !row.Undoing {
		w.Put(instanceKey(row.Tenant, row.ID), nil)
		w.row = nil
	}
}
