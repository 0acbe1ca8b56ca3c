package design_test

import (
	"reflect"
	"testing"

	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/model"
)

func TestEachWayOfFindingPeopleIsReadBack(t *testing.T) {
	lookup := design.Lookup{Table: `a "b"`, Result: "审批人", Given: map[string]string{"Cost centre": "centre", "n": "金额"}}
	for _, who := range []design.Who{
		{Kind: design.Named, IDs: []string{"mia"}, When: "n > 1"}, {Kind: design.Groups, IDs: []string{"hr"}},
		{Kind: design.Departments, IDs: []string{"sales"}}, {Kind: design.Starter}, {Kind: design.Manager},
		{Kind: design.Managers}, {Kind: design.Managers, Levels: 3}, {Kind: design.Head},
		{Kind: design.FromForm, Name: "owner"}, {Kind: design.Chosen, Name: "start", From: model.Rules{{Participant: "p"}}},
		{Kind: design.FromTable, Lookup: lookup}, {Kind: design.Participant, Name: "p"}, {Kind: design.Named},
		{Kind: design.ByFormula, Formula: `decide("t", {a: b + 1}).c`}, {Kind: design.GroupByFormula, Formula: "team"},
	} {
		read := design.ReadPeople(model.Rules{who.Rule()})
		if who.Formula == "" {
			read[0].Formula = ""
		}
		if !reflect.DeepEqual(read, []design.Who{who}) {
			t.Errorf("%+v comes back as %+v", who, read)
		}
	}
}

func TestARuleWithSeveralSourcesKeepsItsConditionOnEach(t *testing.T) {
	read := design.ReadPeople(model.Rules{{UserIDs: []string{"mia"}, GroupIDs: []string{"hr"}, When: "big"}})
	if len(read) != 2 || read[0].When != "big" || read[1].When != "big" {
		t.Errorf("got %+v", read)
	}
}
