// Package work is the read model of instances, what they wait for, and work items.
package work

import (
	"iter"
	"slices"

	"github.com/flowledger/flowledger/projections"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Projection is the read model's rule.
var Projection = projections.Projection{Name: "work", Version: 2, Project: project}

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
	// opened holds, for each instance met, the first item that the batch opens; 0 if it makes the instance too.
	const none = events.ItemNumber(1 << 30)
	opened := map[events.Stream]events.ItemNumber{}
	var stream events.Stream
	var first events.ItemNumber
	for e := range batch {
		if e.Stream != stream {
			var met bool
			stream = e.Stream
			first, met = opened[stream]
			if !met {
				if tenant, kind, id := stream.Parts(); kind == events.KindInstance && e.Revision > 0 {
					keys, first = append(keys, instanceKey(tenant, id)), none
				}
				opened[stream] = first
			}
		}
		if first == 0 {
			continue
		}
		switch f := e.Fact.(type) {
		case *events.WorkItemOpened:
			first = min(first, f.Number)
			opened[stream] = first
		case events.ItemChange:
			tenant, _, id := stream.Parts()
			for _, number := range f.Changes() {
				if number < first {
					keys = append(keys, itemKey(tenant, instance.PartID(id, number)))
				}
			}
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
	case *events.WorkParked:
		return parkTimer(w.Transaction, e.Stream.Tenant(), f.Due, true)
	case *events.ParkedWorkDone:
		// A retry does nothing to the timer of a suspended instance, which is then still to fire.
		return parkTimer(w.Transaction, e.Stream.Tenant(), f.Due, false)
	}
	if w.row == nil {
		return nil
	}
	w.row.Revision = e.Revision
	w.row.applyLifecycle(e)
	w.row.applyWait(e)
	return w.projectItems(e)
}

func (i *instanceRow) applyLifecycle(e *events.Event) {
	end := func(status api.Status) { i.Phase, i.EndedAt, i.Waits = status, e.At.UnixMicro(), nil }
	switch f := e.Fact.(type) {
	case *events.InstanceCreated:
		i.begin(&f.Origin)
	case *events.InstanceStarted:
		if f.Origin != nil {
			i.begin(f.Origin)
		}
		i.Phase, i.StartedAt = api.StatusRunning, e.At.UnixMicro()
	case *events.InstanceSuspended:
		i.Suspended = true
	case *events.InstanceResumed:
		i.Suspended = false
	case *events.InstanceFaulted:
		i.Faulted = true
	case *events.InstanceRecovered:
		i.Faulted = false
	case *events.InstanceRelabelled:
		i.Name, i.BusinessKey = f.Name, f.BusinessKey
	case *events.InstanceMigrated:
		i.Binding = f.Binding
	case *events.InstanceCompleted:
		end(api.StatusCompleted)
	case *events.InstanceRejected:
		end(api.StatusRejected)
	case *events.InstanceCancelled:
		end(api.StatusCancelled)
	}
}

func (i *instanceRow) begin(origin *events.Origin) {
	i.DefinitionID, i.Binding, i.Phase = origin.DefinitionID, origin.Binding, api.StatusPending
	i.Name, i.BusinessKey, i.Starter = origin.Name, origin.BusinessKey, origin.Starter
	if origin.Parent != nil {
		i.ParentID, i.RootID = origin.Parent.InstanceID, origin.Parent.RootID
	}
}

func (w *writer) projectItems(e *events.Event) error {
	row := w.row
	switch f := e.Fact.(type) {
	case *events.WorkItemOpened:
		row.Items, row.Open = f.Number, append(row.Open, f.Number)
		row.addReaders(f.CC)
		w.Put(w.keyOf(f.Number), &itemRow{
			Item: instance.NewItem(f, e.At), Tenant: row.Tenant, InstanceID: row.ID, DefinitionID: row.DefinitionID,
			InstanceOrder: row.Order, Order: e.Position, Hidden: row.Suspended,
		})
	case events.ItemChange:
		if instance.WorksOn(f) {
			row.addReaders(events.People{UserIDs: []string{e.Actor}})
		}
		return w.editItems(f.Changes(), func(item *itemRow) {
			item.Apply(f, e.At, e.Actor)
			if item.Status != api.ItemOpen {
				item.ClosedOrder = e.Position
				row.Open = slices.DeleteFunc(row.Open, func(open events.ItemNumber) bool { return open == item.Number })
			}
		})
	case *events.InstanceSuspended, *events.InstanceResumed:
		return w.editItems(row.Open, func(item *itemRow) { item.Hidden = row.Suspended })
	case *events.InstanceMigrated:
		return w.editItems(row.Open, func(item *itemRow) { item.Migrate(f) })
	case *events.InstanceDeleted:
		all := make([]events.ItemNumber, row.Items)
		for i := range all {
			all[i] = events.ItemNumber(i + 1)
		}
		w.Put(instanceKey(row.Tenant, row.ID), nil)
		return w.editItems(all, func(item *itemRow) { w.Put(w.keyOf(item.Number), nil) })
	}
	return nil
}

func (w *writer) keyOf(number events.ItemNumber) string {
	return itemKey(w.row.Tenant, instance.PartID(w.row.ID, number))
}

func (w *writer) editItems(numbers []events.ItemNumber, change func(*itemRow)) error {
	if len(numbers) > 1 {
		keys := make([]string, len(numbers))
		for i, number := range numbers {
			keys[i] = w.keyOf(number)
		}
		if err := w.Fetch(keys); err != nil {
			return err
		}
	}
	for _, number := range numbers {
		item, err := projections.Edit[itemRow](w.Transaction, w.keyOf(number))
		if err != nil {
			return err
		} else if item != nil {
			change(item)
		}
	}
	return nil
}

func (i *instanceRow) addReaders(people events.People) {
	i.Readers = events.People{
		UserIDs:  instance.Union(i.Readers.UserIDs, people.UserIDs),
		GroupIDs: instance.Union(i.Readers.GroupIDs, people.GroupIDs),
	}
}
