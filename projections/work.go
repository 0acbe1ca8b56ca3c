package projections

import (
	"iter"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

var workProjection = projection{
	name: "work", version: 1,
	project: func(tx *transaction, _ events.Position, batch iter.Seq[*events.Event]) error {
		if err := tx.fetch(keysEdited(batch)); err != nil {
			return err
		}
		w := worker{transaction: tx}
		for e := range batch {
			if err := w.project(e); err != nil {
				return err
			}
		}
		return nil
	},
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

// worker projects instances' events. It keeps the row of the stream in hand, which is nil for any other kind.
type worker struct {
	*transaction
	stream events.Stream
	row    *instanceRow
}

func (w *worker) project(e *events.Event) (err error) {
	if e.Stream != w.stream {
		w.stream, w.row = e.Stream, nil
		if tenant, kind, id := e.Stream.Parts(); kind == events.KindInstance && e.Revision == 0 {
			w.row = &instanceRow{Tenant: tenant, ID: id, Order: e.Position}
			w.put(instanceKey(tenant, id), w.row)
		} else if kind == events.KindInstance {
			w.row, err = edit[instanceRow](w.transaction, instanceKey(tenant, id))
		}
	}
	if w.row == nil {
		return err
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

func (i *instanceRow) applyWait(e *events.Event) {
	switch f := e.Fact.(type) {
	case *events.TimerSet:
		i.Waits = append(i.Waits, wait{Visit: f.Visit, In: timers, At: f.Due})
	case *events.JobOffered:
		i.Waits = append(i.Waits, wait{Visit: f.Visit, In: jobs, Name: f.Type, At: e.At})
	case *events.MessageAwaited:
		i.endWaits(f.Visit) // After a migration it may wait for another name.
		i.Waits = append(i.Waits, wait{Visit: f.Visit, In: awaiting, Name: f.Name})
	case *events.JobActivated:
		i.postpone(f.Visit, f.Until)
	case *events.JobFailed:
		i.postpone(f.Visit, f.RetryAt)
	case *events.MessageReceived:
		i.endWaits(f.Visits...)
	case *events.NodesCancelled:
		i.endWaits(f.Visits...)
	case *events.NodeLeft,
		*events.TimerFired,
		*events.DeadlinePassed,
		*events.JobCompleted,
		*events.KeptMessageUsed,
		*events.IncidentRaised:
		i.endWaits(f.(events.Stepped).Where().Visit)
	}
}

// postpone moves a job to when it is next free. With no such time it is over.
func (i *instanceRow) postpone(visit events.VisitID, until time.Time) {
	if at := slices.IndexFunc(i.Waits, func(w wait) bool { return w.Visit == visit }); until.IsZero() {
		i.endWaits(visit)
	} else if at >= 0 {
		i.Waits[at].At = until
	}
}

// endWaits takes visits in ascending order, as facts list them.
func (i *instanceRow) endWaits(visits ...events.VisitID) {
	i.Waits = slices.DeleteFunc(i.Waits,
		func(w wait) bool { _, over := slices.BinarySearch(visits, w.Visit); return over })
}

func (w *worker) projectItems(e *events.Event) error {
	row := w.row
	switch f := e.Fact.(type) {
	case *events.WorkItemOpened:
		row.Items, row.Open = f.Number, append(row.Open, f.Number)
		row.addReaders(f.CC)
		w.put(w.keyOf(f.Number), &itemRow{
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
		w.put(instanceKey(row.Tenant, row.ID), nil)
		return w.editItems(all, func(item *itemRow) { w.put(w.keyOf(item.Number), nil) })
	}
	return nil
}

func (w *worker) keyOf(number events.ItemNumber) string {
	return itemKey(w.row.Tenant, instance.PartID(w.row.ID, number))
}

func (w *worker) editItems(numbers []events.ItemNumber, change func(*itemRow)) error {
	if len(numbers) > 1 {
		keys := make([]string, len(numbers))
		for i, number := range numbers {
			keys[i] = w.keyOf(number)
		}
		if err := w.fetch(keys); err != nil {
			return err
		}
	}
	for _, number := range numbers {
		item, err := edit[itemRow](w.transaction, w.keyOf(number))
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
