package client_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
)

func lists(t *testing.T, s *site) {
	ctx, ana, finn := t.Context(), s.root.As("ana"), s.root.As("finn")
	s.deploy(t, "listed", review)
	run := must(s.root.StartInstance(ctx, api.StartInstance{DefinitionID: "listed", Name: "50% & 请假"}))(t)
	same(t, must(ana.InboxCounts(ctx))(t).ByDefinition["listed"], 1)
	results := must(ana.FinishMany(ctx, api.FinishMany{IDs: []string{run.WorkItems[0].ID, "none.1"}}))(t)
	same(t, []any{results[0].OK, results[1].Code}, []any{true, api.NotFound})

	forFinn := api.Access{Viewers: api.People{UserIDs: []string{"finn"}}}
	access := must(s.root.SetDefinitionAccess(ctx, "listed", forFinn))(t)
	same(t, must(s.root.DefinitionAccess(ctx, "listed"))(t), access)
	query := api.InstanceQuery{Search: api.Search{Words: "0% & 假"}}
	report := must(finn.Report(ctx, "listed", api.ReportQuery{InstanceQuery: query, By: "status"}))(t)
	same(t, report.Groups, []api.ReportGroup{{Key: "completed", Count: 1, Sum: "0"}})

	var sheet strings.Builder
	must(0, finn.ExportInstances(ctx, api.ExportQuery{InstanceQuery: query}, &sheet))(t)
	same(t, strings.Contains(sheet.String(), run.ID+",50% & 请假,completed"), true)
	same(t, errors.Is(finn.ExportInstances(ctx, api.ExportQuery{Format: "pdf"}, &sheet), api.InvalidRequest), true)
}
