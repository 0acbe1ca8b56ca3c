package console_test

import (
	"fmt"
	"net/http"
	"testing"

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
