package instance

import (
	"fmt"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func (d *decision) beginEach(id events.VisitID, rule *model.Each) error {
	began := &events.EachBegan{Step: d.step(id), Total: -1}
	if rule.Over != "" {
		over, err := d.eval(rule.Over, d.viewFrom(id))
		if err != nil {
			return err
		}
		if list, isList := over.([]any); isList {
			began.Total = len(list)
			if rule.As != "" && len(list) > 0 {
				began.Elements = list
			}
		} else if count, isCount := over.(int); isCount && count >= 0 {
			began.Total = count
		} else {
			return fmt.Errorf("each.over gave %s, not a list or a number of runs", describe(over))
		}
	}
	if err := d.room(0, values.Size([]any(began.Elements))); err != nil {
		return err
	}
	d.record(began)
	return nil
}

// repeat starts one run of a repeating node, or ends one whose runs are done.
func (d *decision) repeat() bool {
	stopped := make(map[events.VisitID]bool, len(d.Incidents))
	for _, incident := range d.Incidents {
		stopped[incident.Visit] = true
	}
	d.work += 3 * len(d.Incidents)
	for i := range d.Visits {
		v := &d.Visits[i]
		if v.each == nil || stopped[v.Visit] {
			continue
		}
		id, progress, rule := v.Visit, v.each, d.Graph.Node(v.Node).Each
		idle, more := progress.started == progress.done, progress.started != progress.Total
		switch {
		case more && (idle || !rule.Sequential && rule.While == "" && progress.Total >= 0):
			if err := d.startRun(id, progress, rule); err != nil {
				d.raise(id, events.StageRepeat, err)
			}
			return true
		case idle:
			d.leave(id, "")
			return true
		}
	}
	return false
}

func (d *decision) startRun(id events.VisitID, progress *each, rule *model.Each) error {
	if err := d.beginStage(); err != nil {
		return err
	}
	var locals model.Variables
	if rule.Index != "" {
		locals = model.Variables{rule.Index: progress.started}
	}
	if rule.As != "" {
		var element any = progress.started
		if progress.Elements != nil {
			elements, err := d.elementsNow(id, progress, rule)
			if err != nil {
				return err
			}
			element = elements[progress.started]
		}
		locals = merged(locals, model.Variables{rule.As: element})
	}
	next := d.viewFrom(id)
	next.extra = locals
	if goesOn, err := d.holds(rule.While, next); err != nil {
		return err
	} else if !goesOn {
		d.leave(id, "")
		return nil
	}
	if err := d.mayEnter(0); err != nil {
		return err
	}
	if err := d.room(0, values.Size(locals)); err != nil {
		return err
	}
	d.start(d.enter(&events.NodeEntered{Step: events.Step{Node: d.Visit(id).Node}, Scope: id, Run: true, Locals: locals}))
	return nil
}

// elementsNow gives a list that has an element for the next run.
func (d *decision) elementsNow(id events.VisitID, progress *each, rule *model.Each) ([]any, error) {
	if !rule.Reread || progress.started == 0 {
		return progress.Elements, nil
	}
	over, err := d.eval(rule.Over, d.viewFrom(id))
	list, _ := over.([]any)
	if err == nil && len(list) <= progress.started {
		err = fmt.Errorf("each.over has no element for run %d of %d any more; mend the list, then retry",
			progress.started+1, progress.Total)
	}
	return list, err
}

// leaveRun ends one run, and the whole node if the run's outcome or the until condition says so.
func (d *decision) leaveRun(id events.VisitID, outcome model.Outcome) {
	whole := d.Visit(id).Scope
	ends, err := d.endsRuns(id, outcome)
	if err != nil {
		d.raiseLeaving(id, events.StageLeave, outcome, err)
		return
	}
	d.close(id, outcome, nil)
	if ends {
		d.cancel(d.everything(whole, 0))
		d.leave(whole, normal(outcome))
	}
}

// endsRuns reports whether a run that ends now cuts the others short.
func (d *decision) endsRuns(id events.VisitID, outcome model.Outcome) (bool, error) {
	until := d.node(id).Each.Until
	if normal(outcome) != "" || until == "" {
		return normal(outcome) != "", nil
	}
	progress, after := d.Visit(d.Visit(id).Scope).each, d.viewFrom(id)
	after.extra = model.Variables{"eachDone": progress.done + 1, "eachActive": progress.started - progress.done - 1}
	return d.holds(until, after)
}
