package instance

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// deadlineDue is when a task that begins now is due, or the zero time.
func (d *decision) deadlineDue(id events.VisitID, node string, deadline *model.Deadline) (time.Time, error) {
	if deadline == nil {
		return time.Time{}, nil
	}
	if duration := cmp.Or(d.choices.Deadlines[node], deadline.After, deadline.Max); duration != "" {
		return d.after(duration, deadline.Calendar)
	}
	if deadline.At == "" {
		return time.Time{}, nil
	}
	value, err := d.eval(deadline.At, d.viewFrom(id))
	if err != nil || value == nil {
		return time.Time{}, err
	}
	return d.moment(value, deadline.Calendar)
}

func (d *decision) passDeadline(id events.VisitID) {
	then := model.ThenFlag
	if deadline := d.node(id).Task().Deadline; deadline != nil {
		then = cmp.Or(deadline.Then, then)
	}
	d.record(&events.DeadlinePassed{Step: d.step(id), Then: then})
	switch then {
	case model.ThenExpire:
		d.conclude(id, model.Timeout, api.ItemExpired)
	case model.ThenApprove:
		d.conclude(id, model.Approve, api.ItemExpired)
	case model.ThenReject:
		d.conclude(id, model.Reject, api.ItemExpired)
	case model.ThenEscalate:
		d.escalate(id)
	default:
		d.record(&events.WorkItemsOverdue{Items: d.openItems(id)})
	}
}

// escalate passes a task's items on. With nobody to take them, they stay where they are, beside an incident.
func (d *decision) escalate(id events.VisitID) {
	task := d.node(id).Task()
	if task.Deadline == nil {
		return
	}
	if err := d.beginStage(); err != nil {
		d.raise(id, events.StageDeadline, err)
		return
	}
	asked := d.askingAt(id, task)
	to, err := asked.peopleOf(task.Deadline.To, false)
	if err == nil && isNobody(to) {
		err = errors.New("its rule gives nobody")
	}
	d.payload += listBytes(to.UserIDs) + listBytes(to.GroupIDs)
	d.record(&events.WorkItemsOverdue{Items: d.openItems(id), To: to})
	asked.explain()
	if err != nil {
		d.raise(id, events.StageDeadline, fmt.Errorf("the deadline has passed, and the task cannot be escalated: %w", err))
	}
}
