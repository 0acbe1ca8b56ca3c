package client_test

import (
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

func organisationRules(t *testing.T, s *site) {
	ctx := t.Context()
	made := must(s.root.As("away").Delegate(ctx, api.NewDelegation{To: "a.deputy"}))(t)
	same(t, must(s.root.Delegations(ctx, api.DelegationQuery{To: "a.deputy"}))(t).Items[0].User, "away")
	must(0, s.root.DeleteDelegation(ctx, made.ID))(t)
	must(s.root.PutUser(ctx, "leaver", api.PutUser{}))(t)
	same(t, must(s.root.HandOver(ctx, "leaver", "heir"))(t).Items, 0)

	week := api.PutCalendar{Hours: map[string][]string{"mon": {"09:00-17:00"}}, IfMatch: "0"}
	must(s.root.PutCalendar(ctx, "c", week))(t)
	_, err := s.root.PutCalendar(ctx, "c", week)
	same(t, api.CodeOf(err), api.Stale)
	same(t, must(s.root.Calendars(ctx, api.Paging{}))(t).Items[0], must(s.root.Calendar(ctx, "c"))(t))
	must(0, s.root.DeleteCalendar(ctx, "c"))(t)

	table := must(s.root.PutDecisionTable(ctx, "t", []byte("a,=b\n> 1,2")))(t)
	same(t, must(s.root.DecisionTable(ctx, "t"))(t), table)
	same(t, must(s.root.DecisionTables(ctx, api.Paging{}))(t).Items[0].Rules, 1)
	same(t, must(s.root.TryDecisionTable(ctx, "t", model.Variables{"a": 2}))(t).Results, model.Variables{"b": 2})
	must(0, s.root.DeleteDecisionTable(ctx, "t"))(t)
}
