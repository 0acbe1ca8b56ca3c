package console_test

import (
	"net/http"
	"testing"

	"github.com/flowledger/flowledger/api"
)

// callLate deploys "bill", of the package "shop", which calls whichever version of a definition is published.
func (o *office) callLate(callee string) {
	must(o.admin.PutPackage(o.t.Context(), api.Package{ID: "shop", Start: "bill"}))
	o.deploy(`--- {id: bill, package: shop, lines: [{from: s, to: c}, {from: c, to: e}], nodes: [{id: s, type: start}, ` +
		`{id: c, type: call, definitionId: ` + callee + `, version: published}, {id: e, type: end}]}`)
}

func TestThoseWhoWouldStopAreNamedBeforeARetractOrADelete(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.callLate("trip")
	omar, bill := o.as("omar"), `href="/definitions/bill"`
	must(o.admin.Revert(t.Context(), "trip", 1))
	omar.get("/definitions/trip").is(http.StatusOK, bill, "Follows the published version")
	omar.get("/definitions/trip/delete").is(http.StatusOK, bill, "their requests stop")
	omar.get("/definitions/trip/delete?version=1").is(http.StatusOK, bill)
	omar.get("/definitions/trip/delete?version=2").is(http.StatusOK).lacks(bill)
	omar.get("/packages/shop").is(http.StatusOK, bill, "These belong to it")

	question := omar.post("/definitions/trip", form{"action": "retract"}).leadsTo("/definitions/trip/retract")
	omar.get(question).is(http.StatusOK, bill)
	equal(t, "what is published once it has asked", o.definition("trip", api.Published).Version, 1)
	omar.post(question, nil).leadsTo("/definitions/trip")
	omar.get("/definitions/bill").is(http.StatusOK, "“Business trip” is no longer published")
}

func TestSlipsInAPackageAreNamedAndAColleaguesSaveIsKept(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	omar := o.as("omar")
	fields := form{"id": "p", "start": "trpi", "participants": `{"desk": [{"userIds": ["mia"]}, {"groupId": ["it"]}]}`}
	omar.post("/new-package", fields).is(http.StatusUnprocessableEntity).blames("participants", `"groupId" is unknown`)
	delete(fields, "participants")
	page := omar.get(omar.post("/new-package", fields).leadsTo("/packages/p")).is(http.StatusOK, `the start "trpi"`)

	must(o.admin.PutPackage(t.Context(), api.Package{ID: "p", Name: "Theirs first"}))
	mine := form{"name": "Mine second"}
	omar.post("/packages/p", mine).is(http.StatusPreconditionFailed)
	mine["etag"] = page.find(`name="etag" value="([^"]+)"`)
	page = omar.post("/packages/p", mine).is(http.StatusPreconditionFailed, "Theirs first", `value="Mine second"`)
	mine["etag"] = page.find(`name="etag" value="([^"]+)"`)
	omar.post("/packages/p", mine).leadsTo("/packages")
	equal(t, "the name", must(o.admin.Package(t.Context(), "p")).Name, "Mine second")
}
