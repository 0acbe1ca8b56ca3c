package console_test

import (
	"net/http"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func (o *office) tourOfErasure(pages map[string]string) {
	ctx := o.t.Context()
	o.deploy(`--- {id: note, name: Sick note, nodes: [{id: s, type: start}]}`)
	must(o.admin.PutUser(ctx, "lea", api.PutUser{Name: "Lea Verne"}))
	end := func() string {
		return must(o.engine.As("", "lea").StartInstance(ctx, api.StartInstance{DefinitionID: "note"})).ID
	}
	erased, held := end(), end()
	pages["erase"] = "/instances/" + end() + "/erase"
	must(o.admin.EraseInstance(ctx, erased, api.Erase{Reason: "Asked for, case 2231"}))
	must(o.admin.PlaceHold(ctx, held, api.PlaceHold{Reason: "Dispute 114"}))
	must(o.admin.SetRetention(ctx, "note", api.SetRetention{After: "P7Y"}))
	must(o.admin.PatchUser(ctx, "lea", api.PatchUser{Disabled: new(true)}))
	pages["erase-held"], pages["erased"] = "/instances/"+held+"/erase", "/instances/"+erased
	pages["erase-user"], pages["privacy"] = "/users/lea/erase", "/privacy"
	pages["retention"] = "/definitions/note/retention?length=6&length.unit=M"
}

func TestAnAdminHoldsAndErasesWithNothingButTheConsole(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	id := o.requestTrip("Clinic in Bern").InstanceID
	ada := o.newTab(testservers.Chromium(t))
	o.givePassword("ada")
	ada.signIn("ada", password)
	ada.visit("/instances/" + id)
	ada.follow("a[href$='/erase']")
	ada.sees("main", "once it has ended")
	must(o.admin.CancelInstance(t.Context(), id, ""))
	ada.fill("holdReason", "Dispute 114")
	ada.press("hold")
	ada.sees("main", "cannot be erased while it is on hold")
	ada.reload()
	ada.press("lift")
	ada.press("erase")
	ada.sees(".fault", "Fill this in")
	ada.fill("reason", "Asked for")
	ada.press("erase")
	ada.sees("main", "erased the request")
	ada.back()
	ada.visit("/instances/" + id)
	ada.sees("h1", "An erased request")
	o.as("mia").reach("/instances/" + id).is(http.StatusNotFound)

	definition := must(o.admin.CancelInstance(t.Context(), o.requestTrip("Another").InstanceID, "")).DefinitionID
	ada.visit("/definitions/" + definition + "/retention")
	ada.fill("length", "７")
	ada.follow("form:not([method]) .primary")
	ada.sees(".alert", "would be erased now: 0")
	equal(t, "the retention before it is confirmed", must(o.admin.Retention(t.Context(), definition)).After, "")
	ada.follow("button.danger")
	ada.sees("main", "erased 7 years after they end")
	ada.back()
	ada.sees("main", "erased 7 years after they end")

	o.as("mia").reach("/users/mia/data").is(http.StatusOK, `"requests": [`)
	o.as("mia").reach("/users/ada/data").is(http.StatusForbidden)
	must(o.admin.PatchUser(t.Context(), "mia", api.PatchUser{Disabled: new(true)}))
	ada.visit("/users/mia/erase")
	ada.fill("reason", "Left")
	ada.follow("button.danger")
	equal(t, "whether she is erased", must(o.admin.User(t.Context(), "mia")).Erased, true)
}
