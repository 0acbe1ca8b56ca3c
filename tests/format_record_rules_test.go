package tests_test

import (
	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// recordRules has a request that reads a table and a calendar, and on which a delegate and a successor act.
func recordRules(n Node) {
	ctx, week := n.T.Context(), api.PutCalendar{Hours: map[string][]string{"mon": {"09:00-17:00"}}}
	for _, id := range []string{"kept", "dropped"} {
		Must(n.PutCalendar(ctx, id, week))
		Must(n.PutDecisionTable(ctx, id, []byte("amount,=approver\n<= 5,away")))
	}
	OK(n.T, n.DeleteCalendar(ctx, "dropped"))
	OK(n.T, n.DeleteDecisionTable(ctx, "dropped"))
	Must(n.PutPackage(ctx,
		api.Package{ID: "ruled", Participants: map[string]model.Rules{"desk": {{DepartmentIDs: []string{"ops"}}}}}))

	first, second := Task("first"), Task("second", "asker", "leaver", "away")
	first.Candidate = model.Rules{{Expression: `decide("kept", {amount: 1}).approver`}}
	first.Deadline = &model.Deadline{After: "P100D", Calendar: "kept"}
	second.Mode, second.IfStarter, second.DistinctFrom = model.All, model.StarterSkip, []string{"first"}
	m := Chain(first, second)
	m.Package = "ruled"
	n.Deploy("ruled", m)
	run := Must(n.As("", "asker").StartInstance(ctx, api.StartInstance{DefinitionID: "ruled"}))

	ended := Must(n.Delegate(ctx, api.NewDelegation{User: "away", To: "deputy"}))
	Must(n.As("", "deputy").Finish(ctx, run.WorkItems[0].ID, api.Finish{}))
	OK(n.T, n.DeleteDelegation(ctx, ended.ID))
	Must(n.PutUser(ctx, "leaver", api.PutUser{Disabled: true}))
	Equal(n.T, Must(n.HandOver(ctx, "leaver", "heir")).Items, 1)
}
