package console_test

import (
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

// tourOfMoving adds a request that came from another engine, and was then moved back.
func (o *office) tourOfMoving(pages map[string]string) {
	ctx, then := o.t.Context(), time.Date(2024, 3, 4, 9, 0, 0, 0, time.UTC)
	must(o.admin.ImportInstance(ctx, api.ImportInstance{Source: "Activiti 6", ForeignInstance: api.ForeignInstance{
		ID: "old", DefinitionID: "leave", Version: 1, Starter: "lin", StartedAt: then,
		Variables: model.Variables{"days": 3},
		Past:      []api.PastStep{{Node: "manager", Assignee: "mia", EnteredAt: then, LeftAt: then.Add(time.Hour)}},
		At:        []api.Position{{Node: "hr", Assignee: "hana"}},
	}}))
	must(o.admin.MoveInstance(ctx, "old", api.Move{From: []string{"hr"}, To: []string{"manager"}, Reason: "Wrong dates"}))
	pages["request-moved"], pages["instance-moved"] = "/requests/old", "/instances/old"
}

func TestAMoveIsMadeOnceDespiteBackAndReload(t *testing.T) {
	t.Parallel()
	chromium, o := testservers.Chromium(t), newOffice(t)
	ada := o.newTab(chromium)
	ada.enterAs("ada")
	for _, l := range []look{{1280, "en", "light"}, {390, "zh", "light"}} {
		id := o.requestTrip("Oslo in May").InstanceID
		l.apply(ada)
		ada.visit("/instances/" + id)
		ada.click("#move summary")
		ada.click("[name=from][value=manager]")
		ada.click("[name=to][value=end]")
		ada.fill("reason", "Signed on paper")
		ada.review(l, "move")
		ada.press("move")
		ada.sees("main", "Signed on paper")
		moved := o.instance(id)
		ada.reload()
		ada.back()
		equal(t, "its status", moved.Status, api.StatusCompleted)
		equal(t, "its revision", o.instance(id).Revision, moved.Revision)
	}
}
