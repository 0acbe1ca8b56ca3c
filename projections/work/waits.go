package work

import (
	"context"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

// wait is a visit's timer, job or awaited message.
type wait struct {
	Visit events.VisitID `json:"visit"`
	In    sorted.List    `json:"in"`
	Name  string         `json:"name,omitempty"`
	At    time.Time      `json:"at,omitzero"`
	// Parked keeps a timer that cannot fire out of the way of those behind it.
	Parked bool `json:"parked,omitempty"`
	// Reminder marks a task's second timer, which outlasts its deadline.
	Reminder bool `json:"reminder,omitempty"`
	// CutShort marks the end of a lease that outlasts its visit.
	CutShort bool `json:"cutShort,omitempty"`
}

func (i *instanceRow) applyWait(e *events.Event) {
	switch f := e.Fact.(type) {
	case *events.TimerSet:
		i.Waits = append(i.Waits, wait{Visit: f.Visit, In: timers, At: f.Due})
	case *events.ReminderSet:
		i.Waits = slices.DeleteFunc(i.Waits, func(w wait) bool { return w.Visit == f.Visit && w.Reminder })
		if !f.Due.IsZero() {
			i.Waits = append(i.Waits, wait{Visit: f.Visit, In: timers, At: f.Due, Reminder: true})
		}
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
		i.Waits = slices.DeleteFunc(i.Waits,
			func(w wait) bool { _, over := slices.BinarySearch(f.Visits, w.Visit); return over && !w.CutShort })
	case *events.NodeLeft, *events.TimerFired, *events.JobCompleted, *events.KeptMessageUsed, *events.JobLapsed:
		i.endWaits(f.(events.Stepped).Where().Visit)
	case *events.DeadlinePassed, *events.IncidentRaised:
		visit := f.(events.Stepped).Where().Visit
		i.Waits = slices.DeleteFunc(i.Waits, func(w wait) bool { return w.Visit == visit && !w.Reminder })
	}
}

// cutShort turns leased jobs into timers for the ends of their leases. The visits are in ascending order.
func (i *instanceRow) cutShort(visits []events.VisitID) {
	for at, w := range i.Waits {
		if _, named := slices.BinarySearch(visits, w.Visit); named && w.In == jobs {
			i.Waits[at] = wait{Visit: w.Visit, In: timers, At: w.At, CutShort: true}
		}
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

// parkTimer takes a timer off the list of timers, or puts it back, if it is still set.
func parkTimer(tx *projections.Transaction, tenant string, due *events.Due, parked bool) error {
	if due == nil || due.InstanceID == "" {
		return nil
	}
	row, err := projections.Edit[instanceRow](tx, instanceKey(tenant, due.InstanceID))
	if err != nil || row == nil {
		return err
	}
	for i, w := range row.Waits {
		if w.In == timers && w.Visit == due.Visit && sorted.Time(w.At) == sorted.Time(due.At) {
			row.Waits[i].Parked = parked
		}
	}
	return nil
}

// Awaiting lists the instances that wait for a message now, oldest first.
func (v View) Awaiting(ctx context.Context, message string, part api.Paging) (api.Page[string], error) {
	show := projections.Suffixes(idAfterNumber)
	return projections.List(ctx, v.Source, projections.Under(awaiting.Prefix(v.Tenant, message)), part, show)
}

// Timers lists the timers and deadlines, soonest first.
func (v View) Timers(ctx context.Context, part api.Paging) (api.Page[events.Due], error) {
	from := projections.Under(timers.Prefix(v.Tenant))
	return projections.List(ctx, v.Source, from, part, projections.Suffixes(dueAt))
}

// Jobs lists the jobs of a type by when they are free to be leased.
func (v View) Jobs(ctx context.Context, jobType string, part api.Paging) (api.Page[events.Due], error) {
	from := projections.Under(jobs.Prefix(v.Tenant, jobType))
	return projections.List(ctx, v.Source, from, part, projections.Suffixes(dueAt))
}

func dueAt(suffix string) events.Due {
	id, visit, _ := instance.SplitPartID[events.VisitID](suffix[sorted.Width:])
	return events.Due{At: sorted.TimeAt(suffix), InstanceID: id, Visit: visit}
}
