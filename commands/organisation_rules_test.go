package commands_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/formats/sheet"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func askedBy(id string, source model.Expression) model.Node {
	return model.Node{ID: id, Type: model.Task, Candidate: model.Rules{{Expression: source}}}
}

func actionsOf(n Node, user, item string) []string {
	found, _ := n.As("", user).WorkItem(n.T.Context(), item) // Someone who may not see it can do nothing.
	return found.Actions
}

func mayFinish(n Node, user, item string) bool {
	return slices.Contains(actionsOf(n, user, item), "finish")
}

func TestADelegationHoldsOnlyForItsTimeAndItsDefinitions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := NewCluster(t, 2), t.Context()
		n, far := c.Nodes[0], c.Nodes[1]
		n.Deploy("leave", Chain(Task("a", "mia")))
		n.Deploy("pay", Chain(Task("a", "mia")))
		leave, pay := n.Begin("leave").WorkItems[0].ID, n.Begin("pay").WorkItems[0].ID
		Equal(t, mayFinish(far, "dan", leave), false)
		asked := api.NewDelegation{
			To: "dan", From: time.Now().Add(time.Second), Until: time.Now().Add(2 * time.Second),
			DefinitionIDs: []string{"leave"},
		}
		made := Must(n.As("", "mia").Delegate(ctx, asked))
		Equal(t, Must(n.As("", "mia").Delegate(ctx, asked)), made)
		synctest.Wait()
		Equal(t, mayFinish(far, "dan", leave), false)

		time.Sleep(time.Second)
		Equal(t, []bool{mayFinish(far, "dan", leave), mayFinish(far, "dan", pay)}, []bool{true, false})
		Equal(t, Must(far.As("", "dan").WorkItem(ctx, leave)).OnBehalfOf, "mia")
		listed := func(user string) int { return len(Must(n.As("", user).Delegations(ctx, api.DelegationQuery{})).Items) }
		Equal(t, []int{listed("mia"), listed("dan"), listed("eve")}, []int{1, 1, 0})
		Refused(t, n.As("", "dan").DeleteDelegation(ctx, made.ID), api.Forbidden)
		Must(n.PutUser(ctx, "mia", api.PutUser{Disabled: true}))
		Equal(t, mayFinish(n, "dan", leave), false)
		Must(n.PutUser(ctx, "mia", api.PutUser{}))

		time.Sleep(time.Second)
		Equal(t, mayFinish(far, "dan", leave), false)
		Equal(t, listed("mia"), 0)
	})
}

func TestADelegationThatCouldNeverHoldIsRefused(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	Must(n.PutUser(ctx, "gone", api.PutUser{Disabled: true}))
	tomorrow := time.Now().Add(24 * time.Hour)
	for _, asked := range []api.NewDelegation{
		{To: "dan"}, {User: "mia"}, {User: "mia", To: "mia"}, {User: "mia", To: "gone"}, {User: "gone", To: "dan"},
		{User: "mia", To: "dan", Until: time.Unix(1, 0)}, {User: "mia", To: "dan", From: tomorrow, Until: tomorrow},
		{User: "mia", To: "dan", DefinitionIDs: []string{""}},
	} {
		Refused(t, Failure(n.Delegate(ctx, asked)), api.InvalidRequest)
	}
	Equal(t, n.Feed(api.EventQuery{Type: "DelegationMade"}), nil)
}

func TestAHandoverMovesWhatItMayAndNamesTheRest(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	Must(n.PutUser(ctx, "mia", api.PutUser{}))
	both, notOwn := Task("a", "mia", "noor"), Task("a", "mia")
	both.Mode, notOwn.ExcludeStarter = model.All, true
	n.Deploy("both", Chain(both))
	n.Deploy("d", Chain(notOwn))
	n.Deploy("others", Chain(Task("a", "bo")))
	countersign, held := n.Begin("both"), n.Begin("d")
	own := Must(n.As("", "noor").StartInstance(ctx, api.StartInstance{DefinitionID: "d"}))
	n.Begin("others")
	n.Begin("d")
	Must(n.SuspendInstance(ctx, held.ID))

	done := Must(n.HandOver(ctx, "mia", "noor"))
	Equal(t, done.Items, 2)
	Equal(t, Pluck(done.Refused, func(r api.RefusedItem) string { return r.ID + " " + string(r.Code) }),
		[]string{countersign.WorkItems[0].ID + " duplicate_signer", own.WorkItems[0].ID + " forbidden"})
	Equal(t, n.Settled(held.ID).WorkItems[0].Candidates.UserIDs, []string{"noor"})
	Equal(t, Must(n.HandOver(ctx, "mia", "noor")).Items, 0)

	// A successor stands in only while the person is disabled.
	Equal(t, n.Begin("d").WorkItems[0].Candidates.UserIDs, []string{"mia"})
	Must(n.PutUser(ctx, "mia", api.PutUser{Disabled: true}))
	Equal(t, n.Begin("d").WorkItems[0].Candidates.UserIDs, []string{"noor"})
	Refused(t, Failure(n.HandOver(ctx, "nobody", "noor")), api.NotFound)
	Refused(t, Failure(n.HandOver(ctx, "mia", "mia")), api.InvalidRequest)
}

func TestAHandoverTakesAnItemFromWhichTheLeaverWasBarred(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	Must(n.PutUser(ctx, "mia", api.PutUser{}))
	Must(n.SaveDraft(ctx, api.SaveDraft{Publish: true, File: api.File{Source: []byte(`--- {id: d, nodes: [
		{id: start, type: start}, {id: fork, type: gateway, split: and}, {id: enter, type: task, candidate: {userIds: [mia]}},
		{id: release, type: task, candidate: {userIds: [mia]}, distinctFrom: [enter]}],
		lines: [{from: start, to: fork}, {from: fork, to: enter}, {from: fork, to: release}]}`)}}))
	passed, refused := n.Begin("d"), n.Begin("d")
	Must(n.As("", "mia").Finish(ctx, passed.WorkItems[0].ID, api.Finish{}))
	Must(n.Forward(ctx, refused.WorkItems[0].ID, api.Handover{To: "noor"}))
	Must(n.As("", "noor").Finish(ctx, refused.WorkItems[0].ID, api.Finish{}))
	Must(n.PutUser(ctx, "mia", api.PutUser{Disabled: true}))

	done := Must(n.HandOver(ctx, "mia", "noor"))
	Equal(t, done.Items, 1)
	Equal(t, Pluck(done.Refused, func(r api.RefusedItem) string { return r.ID }), []string{refused.WorkItems[1].ID})
	Equal(t, n.Settled(passed.ID).WorkItems[0].Candidates.UserIDs, []string{"noor"})
}

func TestDepartmentsCountInEveryKindOfRule(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	Must(n.PutDepartment(ctx, "ops", api.PutDepartment{}))
	Must(n.PutDepartment(ctx, "depot", api.PutDepartment{Parent: "ops"}))
	Must(n.PutDepartment(ctx, "hr", api.PutDepartment{}))
	for user, department := range map[string]string{"lin": "depot", "mia": "ops", "hana": "hr"} {
		Must(n.PutUser(ctx, user, api.PutUser{Department: &department}))
	}
	ops := model.Rules{{DepartmentIDs: []string{"ops"}}}
	Must(n.PutPackage(ctx, api.Package{ID: "p", Participants: map[string]model.Rules{"desk": ops}}))
	m := Chain(
		model.Node{
			ID: "a", Type: model.Task, Candidate: model.Rules{{Participant: "desk"}},
			CC: model.Rules{{DepartmentIDs: []string{"hr"}}},
		},
		model.Node{ID: "b", Type: model.Task, Candidate: model.Rules{{ChosenAt: "a", From: ops}}},
	)
	m.Starters, m.Package = ops, "p"
	n.Deploy("d", m)
	start := api.StartInstance{DefinitionID: "d"}
	Refused(t, Failure(n.As("", "hana").StartInstance(ctx, start)), api.Forbidden)
	item := Must(n.As("", "lin").StartInstance(ctx, start)).WorkItems[0]
	Equal(t, item.Candidates, api.People{DepartmentIDs: []string{"ops"}})
	Equal(t, len(Must(n.As("", "lin").Inbox(ctx, api.InboxQuery{})).Items), 1)
	Equal(t, len(Must(n.As("", "hana").Inbox(ctx, api.InboxQuery{View: api.InboxCC})).Items), 1)
	Equal(t, Must(n.As("", "mia").PreFinish(ctx, item.ID, api.Finish{}))[0].Options, []string{"lin", "mia"})
	Equal(t, Must(n.As("", "lin").Me(ctx)).Groups, nil)

	// A department counts as it is now, like a group.
	Must(n.PutDepartment(ctx, "hr", api.PutDepartment{Parent: "depot"}))
	Equal(t, mayFinish(n, "hana", item.ID), true)
}

func TestWhatIfDoesNotShiftWithTheOrganisation(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	organise := func(person, grade, day string) {
		Must(n.PutDepartment(ctx, person+"s", api.PutDepartment{Head: person}))
		Must(n.PutUser(ctx, "lin", api.PutUser{Department: new(person + "s"), Attributes: model.Variables{"grade": grade}}))
		Must(n.PutDecisionTable(ctx, "t", []byte("grade,=who\n"+grade+","+person+"-deputy")))
		Must(n.PutCalendar(ctx, "c", api.PutCalendar{Hours: map[string][]string{day: {"09:00-17:00"}}}))
	}
	organise("mia", "secret-7", "mon")
	Must(n.PutUser(ctx, "gone", api.PutUser{Disabled: true}))
	n.Deploy("d", Chain(askedBy("a", `[head(user(starter).department), decide("t", user(starter).attributes).who, `+
		`"day" + text(workdays("2026-01-05", "2026-01-05", "c")), "gone", "stays"]`)))
	run := Must(n.As("", "lin").StartInstance(ctx, api.StartInstance{DefinitionID: "d"}))
	Equal(t, run.WorkItems[0].Candidates.UserIDs, []string{"mia", "mia-deputy", "day1", "stays"})

	organise("noor", "8", "tue")
	Must(n.PutDepartment(ctx, "mias", api.PutDepartment{Head: "else"}))
	OK(t, n.DeleteCalendar(ctx, "c"))
	Must(n.PutUser(ctx, "gone", api.PutUser{}))
	Must(n.PutUser(ctx, "stays", api.PutUser{Disabled: true}))
	found := Must(n.WhatIf(ctx, "d", api.WhatIf{}))
	Equal(t, found.Checked, 1)
	Equal(t, found.Diverged, nil)

	// What was read of a person is in the history for admins, and not for those who took part.
	tells := func(reader api.Service) bool {
		return strings.Contains(string(Must(json.Marshal(Must(reader.InstanceHistory(ctx, run.ID, api.Paging{}))))),
			"secret-7")
	}
	Equal(t, []bool{tells(n), tells(n.As("", "mia"))}, []bool{true, false})
}

func TestWithKnownUsersNoWorkGoesToAStranger(t *testing.T) {
	for _, known := range []bool{false, true} {
		n, ctx := Open(t, engine.Config{KnownUsers: known}), t.Context()
		Must(n.PutUser(ctx, "ana", api.PutUser{}))
		n.Deploy("d", Chain(Task("a"), model.Node{ID: "b", Type: model.Task, Candidate: model.Rules{{ChosenAt: "a"}}}))
		item := func() string { return n.Begin("d").WorkItems[0].ID }
		choice := api.Finish{Choices: api.Choices{Executors: map[string][]string{"b": {"typo"}}}}
		for _, err := range []error{
			Failure(n.Forward(ctx, item(), api.Handover{To: "typo"})), Failure(n.AddSigner(ctx, item(), "typo")),
			Failure(n.Finish(ctx, item(), choice)), Failure(n.Delegate(ctx, api.NewDelegation{User: "ana", To: "typo"})),
			Failure(n.HandOver(ctx, "ana", "typo")),
		} {
			Equal(t, err != nil && api.CodeOf(err).Status() == http.StatusUnprocessableEntity, known)
		}
	}
}

func TestATableComesBackFromItsWorkbookAndAWrongOneChangesNothing(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	table := Must(n.PutDecisionTable(ctx, "t", []byte("\ufeffcode;amount;=who\r\n007;<= 5;=1+1\r\n1-2;-;mia\r\n")))
	var workbook bytes.Buffer
	OK(t, sheet.WriteText(&workbook, slices.Concat([][]string{table.Columns}, table.Rows)))
	Equal(t, Must(n.PutDecisionTable(ctx, "t", workbook.Bytes())), table)
	refusal := RefusalOf(t, Failure(n.PutDecisionTable(ctx, "t", []byte("a,=b\n1,x\n\n(9..,y"))), api.InvalidRequest)
	Equal(t, refusal.Errors[0].Row, 4)
	Equal(t, len(n.Feed(api.EventQuery{Type: "DecisionTableSaved"})), 1)
	Equal(t, Must(n.TryDecisionTable(ctx, "t", model.Variables{"code": "007", "amount": 5})),
		api.Decision{Rule: 1, Results: model.Variables{"who": "=1+1"}})
	Equal(t, Must(n.DecisionTables(ctx, api.Paging{})).Items[0].Rules, 2)
}

func TestAMissingCalendarIsAnIncidentThatARetryMends(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("d", Chain(model.Node{ID: "t", Type: model.Timer, After: "P1D", Calendar: "c"}))
	run := n.Begin("d")
	Contains(t, run.Incidents[0].Message, `no calendar "c"`)
	week := api.PutCalendar{Hours: map[string][]string{"mon": {"09:00-17:00"}}, IfMatch: "0"}
	saved := Must(n.PutCalendar(ctx, "c", week))
	Refused(t, Failure(n.PutCalendar(ctx, "c", week)), api.Stale)
	Equal(t, Must(n.Calendars(ctx, api.Paging{})).Items, []api.Calendar{saved})
	Equal(t, Must(n.RetryInstance(ctx, run.ID)).Status, api.StatusRunning)
}
