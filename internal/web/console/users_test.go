package console_test

import (
	"errors"
	"net/http"
	"strconv"
	"sync"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func TestTheLastAdminStaysOne(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes passwords")
	}
	t.Parallel()
	o, admin := newOffice(t), []api.Role{api.RoleAdmin}
	must(o.admin.PutUser(t.Context(), "script", api.PutUser{Roles: admin}))
	must(o.admin.PutUser(t.Context(), "leaver", api.PutUser{Roles: admin, Password: password, Disabled: true}))
	ada := o.as("ada")
	ada.post("/users/ada", form{"name": "Typed"}).is(http.StatusUnprocessableEntity, "Typed").
		blames("roles", "No other admin")
	ada.post("/users/ada", form{"roles": "admin", "disabled": "yes"}).blames("disabled", "No other admin")
	ada.post("/users/script", form{"roles": "worker"}).leadsTo("/users")
	ada.post("/users/mia", form{"roles": "admin", "password": password}).leadsTo("/users")
	ada.post("/users/ada", nil).leadsTo("/")
	must(o.admin.PutUser(t.Context(), "mia", api.PutUser{Password: "ab"})) // The API allows both.
}

func TestOfTwoAdminsWhoStepDownAtOnceOneStays(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes passwords")
	}
	t.Parallel()
	o := newOffice(t)
	visitors := map[string]visitor{}
	for _, id := range []string{"ada", "mia"} {
		must(o.admin.PutUser(t.Context(), id, api.PutUser{Roles: []api.Role{api.RoleAdmin}, Password: password}))
		visitors[id] = o.as(id)
	}
	var both sync.WaitGroup
	for id, admin := range visitors {
		both.Go(func() { admin.post("/users/"+id, form{"password": "another password"}) })
	}
	both.Wait()
	left := len(must(o.admin.User(t.Context(), "ada")).Roles) + len(must(o.admin.User(t.Context(), "mia")).Roles)
	equal(t, "the admins left", left, 1)
}

func TestAShortPasswordIsRefused(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	for _, page := range []string{"/new-user", "/users/lin"} {
		o.as("ada").post(page, form{"id": "noor", "password": "七个字符的密码"}).blames("password", "at least 8")
	}
	if _, err := o.admin.User(t.Context(), "noor"); !errors.Is(err, api.NotFound) {
		t.Errorf("the user was made: %v", err)
	}
}

func TestAStaleFormDoesNotBringALeaverBack(t *testing.T) {
	t.Parallel()
	o, etag := newOffice(t), `name="etag" value="([^"]*)"`
	ada, program := o.as("ada"), o.stranger().with("Authorization", "Bearer "+o.token("lin"))
	opened := ada.get("/users/lin").find(etag)
	must(o.admin.PutUser(t.Context(), "lin", api.PutUser{Name: "Lin, who left", Disabled: true}))
	refused := ada.post("/users/lin", form{"name": "Typed", "etag": opened}).
		is(http.StatusPreconditionFailed, "Typed", "Lin, who left", `value="yes" checked`)
	equal(t, "disabled", must(o.admin.User(t.Context(), "lin")).Disabled, true)

	ada.post("/users/lin", form{"name": "Back again", "etag": refused.find(etag)}).leadsTo("/users")
	program.get("/v1/me").is(http.StatusUnauthorized)
}

func TestGoingBackDoesNotPutOldTicksBesideANewETag(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	t.Parallel()
	o := newOffice(t)
	o.givePassword("ada")
	ada := o.newTab(testservers.Chromium(t))
	ada.signIn("ada", password)
	ada.visit("/users/lin")
	must(o.admin.PutUser(t.Context(), "lin", api.PutUser{Disabled: true}))
	ada.follow("main button.primary")
	ada.sees(".facts", "Disabled")
	ada.back()
	ada.sees("h1", "lin")
	ada.follow("main button.primary")
	equal(t, "disabled", must(o.admin.User(t.Context(), "lin")).Disabled, true)
}

func TestTheAuditPageFindsWhatWasDoneInAnothersName(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.requestTrip("Oslo in May")
	ada := o.as("ada")
	ada.get("/audit?via=admin").is(http.StatusOK, "InstanceStarted</strong>").lacks("UserSaved</strong>")
	ada.get("/audit?via=lin").is(http.StatusOK, "Nothing matches")
	ada.get("/audit?type=UserSavd").is(http.StatusUnprocessableEntity).blames("type", "no such event")
}

func TestANumberThatCannotBeKeptIsRefused(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	for i, number := range []string{"9223372036854775808", "1e-400", "12345678901234567.89"} {
		o.as("lin").post("/start/trip", form{"var.city": strconv.Itoa(i), "var.budget": number}).
			blames("var.budget", "kept exactly")
	}
	page := "/instances/" + o.requestTrip("Oslo in May").InstanceID
	o.as("ada").post(page, form{"action": "set", "variable": "x", "value": "[9223372036854775808]"}).
		blames("value", "kept exactly")
}
