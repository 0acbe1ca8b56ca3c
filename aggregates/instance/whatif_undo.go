package instance

import (
	"slices"

	"github.com/flowledger/flowledger/events"
)

// onUndo repeats what became of the real run's undo in hand, if the rerun is undoing the same node.
func (c replay) onUndo(d *decision, fact events.Fact) error {
	run := d.currentUndo()
	if run == nil || run.Node != c.rename(c.was.undo.current.Node) {
		return nil
	}
	if ended, ends := fact.(*events.UndoEnded); ends {
		d.record(&events.UndoEnded{Step: run.Step, Skipped: ended.Skipped})
		return nil
	}
	return c.onJob(d, &run.Visit, fact)
}

// onLateJob does the same for a job that was cut short.
func (c replay) onLateJob(d *decision, actual *lateJob, fact events.Fact) error {
	if d.undo == nil {
		return nil
	}
	i := slices.IndexFunc(d.undo.late, func(job *lateJob) bool { return job.Node == c.rename(actual.Node) })
	if i < 0 {
		return nil
	}
	twin := d.undo.late[i]
	if _, lapses := fact.(*events.JobLapsed); lapses {
		d.record(&events.JobLapsed{Step: twin.Step})
		return nil
	}
	return c.onJob(d, &twin.Visit, fact)
}

// keptChildUndo reports whether the child whose report begins the append had work to undo.
func (c replay) keptChildUndo() bool {
	return slices.ContainsFunc(c.batch, func(e events.Event) bool {
		kept, keeps := e.Fact.(*events.UndoKept)
		return keeps && kept.ChildID != ""
	})
}

// assumeUndone ends one wait of an undoing that the real run did not have, so that no history can end it.
type assumeUndone struct{}

func (assumeUndone) decide(d *decision) error {
	if len(d.undo.late) > 0 {
		d.record(&events.JobLapsed{Step: d.undo.late[0].Step})
	} else if run := d.undo.current; run != nil {
		d.record(&events.UndoEnded{Step: run.Step})
	}
	return nil
}

// skipExtraUndoing lets what only the draft undoes take no time.
func (r *rerun) skipExtraUndoing(env Env) error {
	for r.now.IsUndoing() && !r.was.IsUndoing() && !r.now.Ended() {
		facts, next, err := Decide(r.now, assumeUndone{}, env)
		if err != nil || len(facts) == 0 {
			return err
		}
		r.now = next
		if err := r.runToWait(env); err != nil {
			return err
		}
	}
	return nil
}
