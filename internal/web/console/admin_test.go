package console_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
)

func TestAnIncidentIsMendedAndRetried(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.deploy(`--- {id: ask, nodes: [{id: start, type: start}, {id: a, type: task, candidate: {expression: who}}], ` +
		`lines: [{from: start, to: a}]}`)
	id := must(o.admin.StartInstance(t.Context(), api.StartInstance{DefinitionID: "ask", Name: "For nobody"})).ID
	ada := o.as("ada")
	o.requestTrip("Oslo in May")
	page := "/instances/" + id
	ada.get("/instances?status=faulted").is(http.StatusOK, "For nobody").lacks("Oslo in May")
	ada.get("/instances?definition=trip&starter=lin").is(http.StatusOK, "Oslo in May").lacks("For nobody")
	ada.get(page).is(http.StatusOK, "A problem stopped “a”", "faulted")

	ada.post(page, form{"action": "set", "variable": "who", "value": "mia"}).
		is(http.StatusUnprocessableEntity, "mia</textarea>").blames("value", "not valid JSON")
	ada.post(page, form{"action": "set", "variable": "who", "value": `"mia"`}).leadsTo(page)
	for _, step := range []struct {
		action string
		then   api.Status
	}{
		{"retry", api.StatusRunning}, {"suspend", api.StatusSuspended}, {"resume", api.StatusRunning},
		{"cancel", api.StatusCancelled},
	} {
		ada.post(page, form{"action": step.action}).leadsTo(page)
		equal(t, "the status after "+step.action, o.instance(id).Status, step.then)
	}
	ada.get(page+"?revision=0").is(http.StatusOK, "None are set.", `class="future"`)
	ada.get(page + "?revision=999").is(http.StatusNotFound)
}

func TestAChangeIsTriedOnInstancesAndThenTheyMigrate(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	id, ada := o.requestTrip("Oslo in May").InstanceID, o.as("ada")
	page := "/instances/" + id + "/migrate"
	ada.get(page).is(http.StatusOK, "There is no other version")
	changed := regexp.MustCompile(`\bmanager\b`).ReplaceAllString(strings.Replace(trip, "Manager's", "Lead's", 1), "lead")
	ada.post("/definitions/trip/edit", form{"source": changed}).leadsTo("/")
	ada.get("/definitions/trip/what-if").
		is(http.StatusOK, "1 of 1 would have gone another way", "Oslo in May", "Manager's approval", "Lead's approval")

	o.deploy(changed)
	ada.post(page, form{"version": "2", "place.manager": ""}).is(http.StatusUnprocessableEntity).
		blames("place.manager", "Choose a place")
	ada.post(page, form{"version": "2", "place.manager": "lead", "action": "check"}).
		is(http.StatusOK, "would work", `value="lead" selected`)
	equal(t, "the version after a check", o.instance(id).Version, 1)
	ada.post(page, form{"version": "2", "place.manager": "lead"}).leadsTo("/instances/" + id)
	equal(t, "the active node", o.instance(id).Active[0], "lead")
}

func TestUsersAndTheirTokens(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes passwords")
	}
	t.Parallel()
	o := newOffice(t)
	ada := o.as("ada")
	fields := form{
		"id": "lin", "name": "The payroll", "password": password, "roles": "worker",
		"groups": "a, b\r\n\r\nc", "manager.search": "Keller",
	}
	ada.post("/new-user", fields).is(http.StatusUnprocessableEntity, "The payroll", `value="mia" checked`).
		blames("id", "exists already").lacks(password)
	fields["id"] = "payroll"
	ada.post("/new-user", fields).leadsTo("/users")
	equal(t, "the user", fmt.Sprintf("%q", must(o.admin.User(t.Context(), "payroll")).Groups)+
		must(o.admin.User(t.Context(), "payroll")).Manager, `["a" "b" "c"]mia`)
	ada.get("/users/payroll").is(http.StatusOK, `value="worker" checked`, "a\nb\nc</textarea>")

	secret := ada.post("/tokens", form{"holder": "payroll", "name": "Nightly run"}).is(http.StatusOK).
		find(`class="secret">([^<]*)`)
	program := o.stranger().with("Authorization", "Bearer "+secret)
	program.get("/v1/me").is(http.StatusOK, "payroll")
	revoke := ada.get("/tokens").lacks(secret).
		find(`action="(/tokens/[^"]*)"[^>]*>\s*<input[^>]*>\s*<span class="what"><strong>Nightly run`)
	ada.post(revoke, nil).leadsTo("/tokens")
	program.get("/v1/me").is(http.StatusUnauthorized)

	lin := o.as("lin")
	ada.post("/users/lin", form{"disabled": "yes"}).leadsTo("/users")
	lin.get("/inbox").leadsTo("/sign-in")
}

func TestAnAdminMovesARequestAndItsPageSaysWhy(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	id, ada := o.requestTrip("Oslo in May").InstanceID, o.as("ada")
	page := "/instances/" + id
	ada.get(page).is(http.StatusOK, "Move to another step")
	ada.post(page, form{"action": "move", "from": "manager", "to": "end"}).is(http.StatusUnprocessableEntity).
		blames("reason", "Fill this in")
	ada.post(page, form{"action": "move", "from": "manager", "reason": "x"}).
		is(http.StatusUnprocessableEntity, "would be left")
	ada.post(page, form{"action": "move", "from": "manager", "to": "end", "reason": "Signed <on> paper"}).leadsTo(page)
	ada.get(page).is(http.StatusOK, "moved the request from")
	o.as("lin").get("/requests/"+id).is(http.StatusOK, "moved it here", "Signed <on> paper")
}
