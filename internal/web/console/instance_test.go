package console_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

func TestAMistypedVariableIsRemoved(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	id, ada := o.requestTrip("Oslo in May").InstanceID, o.as("ada")
	page := "/instances/" + id
	before := fmt.Sprint(o.instance(id).Variables)
	must(o.admin.SetVariables(t.Context(), id, model.Variables{"budget ": 1}))
	ada.get(page).is(http.StatusOK, `name="remove" value="budget "`)
	ada.post(page, form{"action": "remove"}).is(http.StatusUnprocessableEntity).blames("remove", "Tick")
	ada.post(page, form{"action": "remove", "remove": "budget "}).leadsTo(page)
	equal(t, "the variables", fmt.Sprint(o.instance(id).Variables), before)
}

func TestSomeoneWhomAnAbridgedItemLeavesOutStillHasTheirTurn(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	var people []string
	for i := range 900 {
		people = append(people, fmt.Sprintf("p%099d", i))
	}
	o.deploy(`--- {id: crowd, lines: [{from: s, to: a}], nodes: [{id: s, type: start}, {id: a, type: task, ` +
		`each: {over: "6"}, count: 2, candidate: {userIds: [` + strings.Join(people, ", ") + `, rosa]}}]}`)
	id := must(o.admin.StartInstance(t.Context(), api.StartInstance{DefinitionID: "crowd"})).ID
	if err := o.engine.Settle(t.Context()); err != nil {
		t.Fatal(err)
	}
	items := o.instance(id).WorkItems
	last := items[len(items)-1]
	equal(t, "whether the last item is abridged", last.Abridged, true)
	o.as("rosa").get("/requests/"+id).is(http.StatusOK, `href="/items/`+last.ID+`"`, "(abridged)")
}
