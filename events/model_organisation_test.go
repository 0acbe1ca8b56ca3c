package events

import (
	"testing"

	"github.com/flowledger/flowledger/model"
)

func TestOnlyWhatUsesTheOrganisationNeedsTheSecondFormat(t *testing.T) {
	ops := model.Rules{{DepartmentIDs: []string{"ops"}}}
	for want, nodes := range map[int][]model.Node{
		1: {
			{Name: "Department head (HR)", Assignee: `manager(user) + head + "heads(x)"`, Text: "superuser(1)"},
			{Candidate: model.Rules{{GroupIDs: []string{"ops"}}}},
		},
		2: {
			{IfRepeated: model.RepeatedSkip}, {IfStarter: model.StarterSkip}, {DistinctFrom: []string{"a"}}, {Calendar: "c"},
			{Deadline: &model.Deadline{Calendar: "c"}}, {Candidate: model.Rules{{From: ops}}},
			{Nodes: []model.Node{{Values: map[string]model.Expression{"a": "starter | managers ()"}}}},
		},
	} {
		for _, node := range nodes {
			if _, format, err := EncodeModel(&model.Model{Nodes: []model.Node{node}}); format != want || err != nil {
				t.Errorf("%+v needs format %d (%v)", node, format, err)
			}
		}
	}
	for want, rules := range map[int]model.Rules{1: {{GroupIDs: []string{"ops"}}}, 2: ops} {
		participants := map[string]model.Rules{"desk": rules}
		origin := Origin{Package: &PackageRun{Participants: participants}}
		batch, err := Chain("t/instance/i", Tail{}, Stamp{},
			[]Fact{
				&PackageSaved{Participants: participants}, &InstanceCreated{Origin: origin}, &InstanceStarted{Origin: &origin},
			})
		if err != nil {
			t.Fatal(err)
		}
		for i := range batch {
			if format := FormatOf(&batch[i]); format != want {
				t.Errorf("%s with %+v needs format %d", batch[i].Type, rules, format)
			}
		}
	}
}
