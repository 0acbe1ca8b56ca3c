package httpapi_test

import (
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// newStoppedUndo makes a cancelled request of ana's whose undo has an incident.
func (o *office) newStoppedUndo(t *testing.T, id string) string {
	ctx, reserve := t.Context(), enginetest.Undoable("reserve")
	id += "-undone"
	reserve.Job, reserve.Undo.Inputs = id, map[string]model.Expression{"sum": "unset + 1"}
	must(o.admin.SaveDraft(ctx, enginetest.DraftOf(id, enginetest.Chain(reserve, enginetest.Task("a")), true)))(t)
	run := must(o.engine.As("default", "ana").StartInstance(ctx, api.StartInstance{DefinitionID: id}))(t)
	job := must(o.admin.ActivateJobs(ctx, api.ActivateJobs{Type: id}))(t)[0]
	must(o.admin.CompleteJob(ctx, job.ID, api.CompleteJob{Lease: job.Lease}))(t)
	return must(o.admin.CancelInstance(ctx, run.ID, ""))(t).ID
}
