package console_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

func TestAFormFromAnotherSiteDoesNothing(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	item, mia := o.requestTrip("Oslo in May"), o.as("mia")
	for header, value := range map[string]string{"Sec-Fetch-Site": "same-site", "Origin": "https://other.example"} {
		for _, path := range []string{"/items/" + item.ID, "/sign-out", "/sign-in"} {
			mia.with(header, value).post(path, form{"action": "reject"}).is(http.StatusForbidden, "another site")
		}
	}
	mia.get("/items/" + item.ID + "?action=reject").is(http.StatusOK)
	equal(t, "the status", o.instance(item.InstanceID).Status, api.StatusRunning)
	mia.with("Origin", o.url).post("/items/"+item.ID, form{"action": "reject"}).leadsTo("/inbox")
	equal(t, "the status", o.instance(item.InstanceID).Status, api.StatusRejected)
}

func TestEveryAnswerHasAStrictPolicy(t *testing.T) {
	t.Parallel()
	lin := newOffice(t).as("lin")
	for path, status := range map[string]int{
		"/inbox": http.StatusOK, "/nowhere": http.StatusNotFound, "/definitions/trip/source": http.StatusOK,
	} {
		header := lin.get(path).is(status).header
		if policy := header.Get("Content-Security-Policy"); !strings.HasPrefix(policy,
			"default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") ||
			strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", path, policy)
		}
		equal(t, "the sniffing of "+path, header.Get("X-Content-Type-Options"), "nosniff")
	}
	equal(t, "the source's disposition", lin.get("/definitions/trip/source").header.Get("Content-Disposition"),
		"attachment; filename=trip.yaml")
}

func TestUsersTextStaysText(t *testing.T) {
	t.Parallel()
	const markup = `"'><marquee x=y>?#%`
	o, ctx := newOffice(t), t.Context()
	must(o.admin.PutUser(ctx, markup,
		api.PutUser{Name: markup, Groups: []string{markup}, Manager: markup, Roles: []api.Role{api.RoleAdmin}}))
	must(o.admin.PutPackage(ctx,
		api.Package{ID: markup, Name: markup, Start: markup, Data: model.Variables{markup: markup}}))
	must(o.admin.CreateToken(ctx, api.CreateToken{User: markup, Name: markup}))
	source := strings.ReplaceAll(
		`{"id": @, "name": @, "description": @, "options": {"usableAsActivity": true},
		  "inputs": [{"name": @, "label": @, "default": @}],
		"nodes": [{"id": "start", "type": "start"}, {"id": @, "name": @, "description": @, "type": "task", "count": 2,
		  "candidate": {"groupIds": [@]}, "cc": {"userIds": [@]},
		"form": {"fields": [{"name": @, "label": @}]}}], "lines": [{"from": "start", "to": @, "name": @}]}`,
		"@", fmt.Sprintf("%q", markup))
	o.deploy(source)
	started := must(o.admin.StartInstance(ctx,
		api.StartInstance{DefinitionID: markup, ID: markup, Name: markup, BusinessKey: markup}))
	must(o.admin.Finish(ctx, started.WorkItems[0].ID, api.Finish{Comment: markup}))
	o.deploy(strings.Replace(source, `"count": 2`, `"count": 2, "error": "</textarea><marquee>"`, 1))

	id, visitor := url.PathEscape(markup), o.as(markup)
	for _, path := range []string{
		"/inbox", "/inbox?view=cc", "/items/@.2", "/start", "/start/@", "/requests/@", "/definitions", "/definitions/@",
		"/definitions/@/edit", "/definitions/@/diff",
		"/definitions/@/publish", "/definitions/@/delete", "/registry", "/packages", "/packages/@", "/instances",
		"/instances/@?all=yes", "/instances/@/migrate",
		"/audit", "/users", "/users/@", "/tokens",
	} {
		page := visitor.get(strings.ReplaceAll(path, "@", id)).is(http.StatusOK).lacks("<marquee")
		page.find(`(?s)<main.*(&lt;marquee)`)
	}
	equal(t, "the link to the item", visitor.get("/inbox").find(`href="(/items/[^"]*)"`), "/items/"+id+".2")
	visitor.post("/items/"+id+".1", form{"action": "approve", "comment": markup}).is(http.StatusConflict, markup).
		lacks("<marquee")
	visitor.post("/preview", form{"source": "nodes: [{id: <marquee>, type: <marquee>}]"}).
		is(http.StatusOK, "<marquee>").lacks("<marquee")
}

func TestAFormsLinkIsHTTPOrNothing(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	mia := o.as("mia")
	for i, link := range []string{
		"https://forms.example/{workItemId}", "javascript:alert(1)", "mailto:a@forms.example", "//forms.example",
	} {
		_, err := o.admin.SaveDraft(t.Context(), api.SaveDraft{Publish: true, File: api.File{
			Source: []byte(strings.Replace(trip, "[managers]}}", fmt.Sprintf("[managers]}, form: {url: %q}}", link), 1)),
		}})
		if i > 0 && api.CodeOf(err) == api.InvalidDefinition {
			continue // It cannot reach a page at all.
		}
		item := o.requestTrip("Oslo in May")
		if page := mia.get("/items/" + item.ID); i == 0 {
			page.is(http.StatusOK, `href="https://forms.example/`+item.ID+`"`)
		} else {
			page.is(http.StatusOK).lacks("Open the form")
		}
	}
}

func TestRightsAreTheEngines(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	item, lin, omar, finn := o.requestTrip("Oslo in May"), o.as("lin"), o.as("omar"), o.as("finn")
	lin.get("/inbox").is(http.StatusOK).lacks("/definitions", "/audit")
	omar.get("/inbox").is(http.StatusOK, "/definitions").lacks("/audit")
	for _, path := range []string{"/audit", "/users", "/users/ada", "/tokens", "/health"} {
		omar.get(path).is(http.StatusForbidden, "You may not do that.")
	}
	for _, path := range []string{"/items/" + item.ID, "/requests/" + item.InstanceID, "/instances/" + item.InstanceID} {
		finn.get(path).is(http.StatusNotFound).lacks("Oslo")
	}
	finn.get("/instances").is(http.StatusOK).lacks("Oslo")

	before := must(o.admin.Events(t.Context(), api.EventQuery{Paging: api.Paging{Limit: 1000}}))
	for path, fields := range map[string]form{
		"/items/" + item.ID:             {"action": "reject"},
		"/instances/" + item.InstanceID: {"action": "suspend"},
		"/definitions/trip":             {"action": "retract"},
		"/definitions/trip/edit":        {"source": "nodes: []"},
		"/definitions/trip/publish":     {},
		"/definitions/trip/delete":      {},
		"/new-package":                  {"id": "p"},
		"/users/lin":                    {"roles": "admin"},
		"/tokens":                       {"holder": "ada"},
	} {
		lin.post(path, fields).is(http.StatusForbidden)
	}
	equal(t, "the number of events",
		len(must(o.admin.Events(t.Context(), api.EventQuery{Paging: api.Paging{Limit: 1000}})).Items),
		len(before.Items))
}

func TestAHugeFormIsRefused(t *testing.T) {
	t.Parallel()
	newOffice(t).stranger().post("/sign-in", form{"user": strings.Repeat("a", 100<<10)}).
		is(http.StatusRequestEntityTooLarge, "too large")
}
