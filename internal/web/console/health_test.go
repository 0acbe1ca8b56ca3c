package console_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

// stopARequest gives the id of one that Mia has approved, and whose second step has found nobody to ask.
func (o *office) stopARequest() string {
	o.deploy(`--- {id: ask, name: Asking, lines: [{from: s, to: a}, {from: a, to: b}], nodes: [{id: s, type: start}, ` +
		`{id: a, name: First look, type: task, candidate: {userIds: [mia]}}, ` +
		`{id: b, name: Second look, type: task, candidate: {expression: who}}]}`)
	started := must(o.admin.StartInstance(o.t.Context(), api.StartInstance{DefinitionID: "ask", Name: "For nobody"}))
	must(o.engine.As("", "mia").Finish(o.t.Context(), started.WorkItems[0].ID, api.Finish{}))
	return started.ID
}

func (t tab) shown(selector string) string {
	t.t.Helper()
	return run(t, chromedp.Evaluate[string](fmt.Sprintf("document.querySelector(%q).innerText", selector)))
}

func TestHealthLeadsToAStoppedRequestAndNoticesAStoppedServer(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	server := httptest.NewServer(o.engine.Handler())
	t.Cleanup(server.Close)
	o.url = server.URL
	ada := o.newTab(testservers.Chromium(t))
	o.givePassword("ada")
	ada.signIn("ada", password)
	ada.visit("/health")
	ada.sees("#verdict", "All is well")

	id := o.stopARequest()
	ada.sees("#verdict", "Needs attention")
	ada.sees("#stopped", "A problem stopped “Second look”")
	ada.follow("#stopped li a")
	ada.press("retry")
	ada.sees("[role=alert]", "failed again")
	equal(t, "the notices of success",
		run(ada, chromedp.Evaluate[int](`document.querySelectorAll("main .notice").length`)), 0)

	run(ada, chromedp.Evaluate[bool](`(document.querySelector("[type=range]").focus(), true)`))
	run(ada, chromedp.KeyEvent(kb.Home))
	ada.sees("#moment", "started")
	equal(t, "the problems at the start", strings.TrimSpace(ada.shown("#problems")), "")
	run(ada, chromedp.KeyEvent(kb.ArrowRight))
	ada.sees("#moment", `approved "First look"`)
	ada.sees("#problems", "Second look")

	must(o.admin.CancelInstance(t.Context(), id, ""))
	ada.visit("/health")
	ada.sees("#verdict", "All is well")
	server.Close()
	ada.until(`document.body.innerText.includes("The server does not answer.")`)
	for _, green := range []string{"All is well", "Up to date", "Nothing is parked", "No request is stopped"} {
		equal(t, "whether the page still says "+green, strings.Contains(ada.shown("main"), green), false)
	}
}

func TestRetryIsOfferedExactlyWhereItIsAccepted(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	id, ada, ctx := o.stopARequest(), o.as("ada"), t.Context()
	page := "/instances/" + id
	for _, step := range []struct {
		state  string
		before func()
		says   string
	}{
		{"stopped", func() {}, "failed again"},
		{"stopped and suspended", func() { must(o.admin.SuspendInstance(ctx, id)) }, ""},
		{"mended", func() {
			must(o.admin.ResumeInstance(ctx, id))
			must(o.admin.SetVariables(ctx, id, model.Variables{"who": "max"}))
		}, "under way again"},
		{"in progress", func() {}, ""},
		{"cancelled", func() { must(o.admin.CancelInstance(ctx, id, "")) }, ""},
	} {
		step.before()
		offered := strings.Contains(ada.get(page).html, `value="retry"`)
		answer := ada.post(page, form{"action": "retry"})
		equal(t, "whether Retry is offered when it is "+step.state, offered, answer.status == http.StatusSeeOther)
		equal(t, "whether it is accepted when it is "+step.state, offered, step.says != "")
		if offered {
			ada.get(answer.leadsTo(page)).is(http.StatusOK, step.says)
		}
	}
}

func TestEveryStopOfTheSliderShowsAnotherMoment(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	id, ada := o.stopARequest(), o.as("ada")
	must(o.admin.SetVariables(t.Context(), id, model.Variables{"who": "max"}))
	must(o.admin.RetryInstance(t.Context(), id))
	ada.get("/instances/"+id).is(http.StatusOK, `max="3" value="3"`)
	for stop, want := range []struct {
		moment  string
		stopped bool
	}{{"started", false}, {"approved", true}, {"set who", true}, {"retried", false}} {
		page := ada.get(fmt.Sprintf("/instances/%s?stop=%d", id, stop))
		moment := page.find(`(?s)id="moment".*?class="clip">([^<]*)`)
		if !strings.Contains(moment, want.moment) || strings.Contains(page.html, "A problem stopped") != want.stopped {
			t.Errorf("stop %d shows %q, and should be %+v", stop, moment, want)
		}
	}
}

func TestATokenSaysWhetherItWorks(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	ada := o.as("ada")
	must(o.admin.CreateToken(t.Context(), api.CreateToken{User: "finn", Name: "Export"}))
	const state = `(?s)<strong>Export.*?class="badge \w+">([^<]*)`
	equal(t, "the token's state", ada.get("/tokens").find(state), "In use")
	must(o.admin.PutUser(t.Context(), "finn", api.PutUser{Disabled: true}))
	equal(t, "the state of a leaver's token", ada.get("/tokens").find(state), "Its user is disabled")
}

func TestNoPageShowsTheAddressOfAStoreThatIsAway(t *testing.T) {
	t.Parallel()
	redis := testservers.Redis(t)
	o := serve(t, flowledger.Config{Data: t.TempDir(), Views: redis.URL})
	must(o.admin.PutUser(t.Context(), "ada", staff["ada"]))
	ada := o.as("ada")
	must(0,
		retry.Until(t.Context(), retry.Pauses(10*time.Millisecond), func() error { return o.engine.Ready(t.Context()) }))
	ada.get("/health").is(http.StatusOK, "All is well")
	redis.Kill()
	port := redis.URL[strings.LastIndex(redis.URL, ":"):]
	ada.get("/health").is(http.StatusOK, "Cannot take work", "A database did not answer").
		lacks("127.0.0.1", port, "Up to date")
	ada.get("/users").is(http.StatusServiceUnavailable).lacks("127.0.0.1", port)
}
