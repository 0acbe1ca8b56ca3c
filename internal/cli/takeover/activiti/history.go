package activiti

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/bpmn"
	"github.com/flowledger/flowledger/model"
)

// convertEnd adds what is left of a finished instance.
func (r *record) convertEnd(foreign *api.ForeignInstance) {
	var own []variable
	for _, v := range r.pastVariables {
		if v.Execution == r.id && v.Task == "" {
			own = append(own, v)
		}
	}
	foreign.Variables = r.valuesOf(own)
	// A terminate end event gives a reason too.
	end := r.version.Graph.Node(r.finished.EndElement)
	if wasCutShort(r.finished.Reason) && (end == nil || end.Type != model.End) {
		foreign.Cancelled, foreign.Reason = true, r.finished.Reason
	}
}

func (r *record) notePastLocals() {
	type owner struct{ execution, task string }
	isLive := map[owner]bool{{r.id, ""}: true}
	for _, v := range r.variables {
		isLive[owner{v.Execution, v.Task}] = true
	}
	if slices.ContainsFunc(r.pastVariables, func(v variable) bool { return !isLive[owner{v.Execution, v.Task}] }) {
		r.note("the local variables of its finished steps stay behind")
	}
}

// span gives two times in order. Where the clocks were put back between them, the tables have them the other way.
func (r *record) span(from, to wallTime) (began, ended time.Time) {
	began, ended = from.in(r.Zone), to.in(r.Zone)
	if ended.Before(began) {
		return began, began
	}
	return began, ended
}

// wasCutShort reads a reason for deleting. Activiti 5 gives one to a completed task too.
func wasCutShort(reason string) bool { return reason != "" && reason != "completed" }

// past gives the steps that are over, and the comments that are not a task's own.
func (r *record) past() (steps []api.PastStep, remarks []api.PastComment) {
	slices.SortStableFunc(r.comments, func(a, b comment) int { return a.At.in(r.Zone).Compare(b.At.in(r.Zone)) })
	r.sortSteps()
	// What its assignee wrote on a task is how applications record a decision.
	decided := map[string]int{}
	for _, row := range r.pastSteps {
		node := bpmn.NodeOf(r.version.Graph, row.Element)
		if row.LeftAt == "" || node == nil || node.Watches() || node.Type == model.Scope {
			continue
		}
		step := api.PastStep{
			Node: node.ID, Name: row.TaskName, Assignee: cmp.Or(row.TaskHolder, row.Assignee),
			Cancelled: wasCutShort(row.Reason) || wasCutShort(row.TaskReason),
		}
		step.EnteredAt, step.LeftAt = r.span(row.EnteredAt, row.LeftAt)
		if slices.Contains(r.calls, call{Child: row.Child}) {
			step.ChildID = r.IDPrefix + row.Child
		}
		if node.Type == model.Task && row.Task == "" && step.Assignee == "" && node.Each != nil {
			continue // It stands for all the runs.
		}
		if row.Task != "" && !step.Cancelled {
			decided[row.Task] = len(steps)
		}
		steps = append(steps, step)
	}
	for _, c := range r.comments {
		text := strings.ToValidUTF8(cmp.Or(c.Text, c.ShortText), "\uFFFD")
		if i, found := decided[c.Task]; found && (c.By == "" || c.By == steps[i].Assignee) {
			steps[i].Comment = strings.TrimSpace(steps[i].Comment + "\n" + text)
		} else if strings.TrimSpace(text) != "" {
			remarks = append(remarks, api.PastComment{By: c.By, At: c.At.in(r.Zone), Text: text})
		}
	}
	return steps, remarks
}

// sortSteps goes by time, and within a millisecond by ids, which by default are numbers that count up.
func (r *record) sortSteps() {
	slices.SortStableFunc(r.pastSteps, func(a, b pastStep) int {
		return cmp.Or(a.EnteredAt.in(r.Zone).Compare(b.EnteredAt.in(r.Zone)), compareIDs(a.ID, b.ID))
	})
}

func compareIDs(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
