package console_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func (o *office) saveDraft(source string) {
	must(o.admin.SaveDraft(o.t.Context(), api.SaveDraft{File: api.File{Source: []byte(source)}}))
}

func TestPagesOfVersionsSayWhatWillHappen(t *testing.T) {
	t.Parallel()
	chromium, desk := testservers.Chromium(t), look{1280, "en", "light"}
	begin := func(t *testing.T) (journey, tab) {
		ada := newJourney(t, func(o *office) browser { return o.newTab(chromium) })
		desk.apply(ada.browser.(tab))
		ada.become("ada")
		return ada, ada.browser.(tab)
	}

	t.Run("publishing, to each caller", func(t *testing.T) {
		ada, page := begin(t)
		const check = `--- {id: check, options: {usableAsActivity: true, autoUpdateConsumingWorkflows: true},
			nodes: [{id: start, type: start}], name: %s}`
		caller := func(id, name, pin string) string {
			return fmt.Sprintf(`--- {id: %s, name: %s, lines: [{from: start, to: call}],
				nodes: [{id: start, type: start}, {id: call, type: call, definitionId: check%s}]}`, id, name, pin)
		}
		ada.deploy(fmt.Sprintf(check, "First"))
		ada.deploy(caller("plain", "Plain", ""))
		ada.deploy(caller("late", "Late", ", version: published"))
		ada.deploy(caller("busy", "Busy", ""))
		ada.saveDraft(caller("busy", "Busy with a draft", ""))
		ada.saveDraft(fmt.Sprintf(check, "Second"))
		ada.visit("/definitions/check/publish")
		for id, outlook := range map[string]string{"plain": "published again", "busy": "Only its draft", "late": "at once"} {
			ada.sees("[href='/definitions/"+id+"'] + p", outlook)
		}
		page.review(desk, "publish-callers")
		page.press("publish")
		ada.sees("[href='/definitions/busy']", "not published")
		for id, version := range map[string]int{"plain": 2, "busy": 1, "late": 1} {
			equal(t, "the published version of "+id, ada.definition(id, api.Published).Version, version)
		}
		ada.reload()
		equal(t, "the number of sendings", ada.sendings.Load(), 1)
	})

	t.Run("deleting the published version", func(t *testing.T) {
		ada, page := begin(t)
		ada.requestTrip("On the first version")
		ada.deploy(renamed("Trip"))
		ada.requestTrip("Oslo")
		must(ada.admin.CancelInstance(t.Context(), ada.requestTrip("Bergen").InstanceID, ""))
		ada.as("ada").get("/definitions/trip/delete?version=1").is(http.StatusOK, "with it: 1.").lacks("goes offline")
		ada.as("omar").get("/definitions/trip/delete?version=2").is(http.StatusForbidden)
		ada.as("ada").post("/definitions/trip/delete", form{"version": "2", "offline": "false"}).
			is(http.StatusPreconditionFailed, "published since")
		ada.visit("/definitions/trip/delete?version=2")
		ada.sees(".alert", "goes offline")
		ada.sees("main form", "deleted with it: 2. Still in progress: 1.")
		page.review(desk, "delete-published")
		page.press("delete")
		must(0, ada.engine.Settle(t.Context()))
		equal(t, "the number of requests", ada.requests(), 1)
	})

	t.Run("moving a request", func(t *testing.T) {
		ada, page := begin(t)
		id := ada.requestTrip("Oslo").InstanceID
		ada.deploy(renamed("Second"))
		ada.deploy(renamed("Third"))
		address := "/instances/" + id + "/migrate"
		ada.as("ada").post(address, form{"shown": "3", "version": "2", "place.manager": "countersign"}).leadsTo("/")
		equal(t, "the version chosen without script", ada.instance(id).Version, 2)
		equal(t, "the step", ada.instance(id).Active[0], "manager")
		ada.visit(address)
		ada.holds("version", "3")
		page.press("migrate")

		ada.visit(address)
		page.press("migrate")
		ada.sees(".fault", "Choose a version.")
		page.choose("version", "1")
		ada.sees("#target", "Afterwards: version 1")
		ada.sees("#places", "older")
		page.review(desk, "migrate-back")
		page.press("migrate")
		equal(t, "the version", ada.instance(id).Version, 1)
	})
}

func TestChangesAreToldInWords(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.saveDraft(strings.NewReplacer("max: 72h", "max: 2880m", "groupIds: [managers]", "userIds: [mia]",
		"from: countersign, to: end", "from: countersign, to: end, name: Done").Replace(trip))
	page := o.as("omar").get("/definitions/trip/publish")
	page.is(http.StatusOK, "Step “Countersign”", "At most: 2 days", "People: Mia Keller",
		"From “Countersign” to “Booked”").
		lacks("2880m", "userIds", ">countersign", "“countersign")
}

func TestADesignersPageIsRefusedWhenOpened(t *testing.T) {
	t.Parallel()
	o := newClaimsOffice(t)
	must(o.admin.PutUser(t.Context(), "rosa", api.PutUser{Roles: []api.Role{api.RoleAuditor}}))
	must(o.admin.SetDefinitionAccess(t.Context(), "trip", api.Access{Editors: api.People{UserIDs: []string{"lin"}}}))
	visitors := map[string]visitor{"lin": o.as("lin"), "omar": o.as("omar"), "rosa": o.as("rosa")}
	for page, allowed := range map[string]string{
		"/new-definition": "omar", "/new-package": "omar", "/new-calendar": "omar", "/new-decision": "omar",
		tripEditor: "omar lin", "/definitions/trip/publish": "omar lin", "/definitions/claim/edit": "omar",
		"/definitions/trip/retract": "omar", "/definitions/trip/delete": "omar",
		"/definitions/trip/access": "rosa", "/definitions/trip/what-if": "rosa omar lin",
	} {
		for user, visitor := range visitors {
			want := http.StatusForbidden
			if strings.Contains(allowed, user) {
				want = http.StatusOK
			}
			equal(t, "the status of "+page+" for "+user, visitor.get(page).status, want)
		}
	}
}

func TestAccessAndDecisionTablesDoNotOverwriteANewerSave(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	ada := o.as("ada")
	const access, table = "/definitions/trip/access", "/decisions/limits"
	fields := form{"etag": ada.get(access).find(etagPattern), "editors": "lin"}
	must(o.admin.SetDefinitionAccess(t.Context(), "trip", api.Access{Viewers: api.People{UserIDs: []string{"finn"}}}))
	fields["etag"] = ada.post(access, fields).is(http.StatusPreconditionFailed, "Finn Larsen").find(etagPattern)
	equal(t, "the number of editors", len(must(o.admin.DefinitionAccess(t.Context(), "trip")).Editors.UserIDs), 0)
	ada.post(access, fields).leadsTo("/definitions/trip")

	rule := func(approver string) []byte { return []byte("amount,=approver\n-," + approver) }
	approver := func() string { return must(o.admin.DecisionTable(t.Context(), "limits")).Rows[0][1] }
	must(o.admin.PutDecisionTable(t.Context(), "limits", rule("mia")))
	fields = form{"etag": ada.get(table).find(etagPattern)}
	must(o.admin.PutDecisionTable(t.Context(), "limits", rule("max")))
	fields["etag"] = ada.postFile(table, fields, rule("finn")).is(http.StatusPreconditionFailed).find(etagPattern)
	equal(t, "the approver", approver(), "max")
	ada.postFile(table, fields, rule("finn")).leadsTo(table)
	equal(t, "the approver", approver(), "finn")
}
