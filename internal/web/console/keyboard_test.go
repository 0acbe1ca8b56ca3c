package console_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

// focusNow says whether the focus is on an element that matches and holds a text, and what hides it from the eye.
const focusNow = `((selector, text) => {
	const e = document.activeElement, box = e.getClientRects()[0], style = getComputedStyle(e);
	const above = box && document.elementFromPoint(box.x + box.width / 2, box.y + Math.min(box.height / 2, 20));
	const fault = e === document.body ? ""
		: style.outlineStyle === "none" || !parseFloat(style.outlineWidth) ? "has no ring"
		: !e.contains(above) && !e.closest("label")?.contains(above) ? "is out of sight" : "";
	return {found: e.matches(selector) && e.textContent.includes(text),
		fault: fault && e.outerHTML.slice(0, 120) + " " + fault};
})(%q, %q)`

// tabTo presses Tab until the focus is on an element. Every stop on the way must show that it has the focus.
func (t tab) tabTo(selector, text string) {
	t.t.Helper()
	for range 60 {
		focus := run(t, chromedp.Evaluate[struct {
			Found bool   `json:"found"`
			Fault string `json:"fault"`
		}](fmt.Sprintf(focusNow, selector, text)))
		if focus.Fault != "" {
			t.t.Errorf("on the way to %s, %s", selector, focus.Fault)
		}
		if focus.Found {
			return
		}
		run(t, chromedp.KeyEvent(kb.Tab))
	}
	t.t.Fatalf("Tab does not reach %s %s", selector, text)
}

// enter presses Enter, and waits for the page that it leads to.
func (t tab) enter() {
	t.t.Helper()
	anyLoad := func(page.EventLoadEventFired) bool { return true }
	run(t, chromedp.WaitEvent(page.LoadEventFired, anyLoad, chromedp.KeyEvent(kb.Enter)))
}

func (t tab) typeInto(selector, text string) {
	t.t.Helper()
	t.tabTo(selector, "")
	run(t, chromedp.KeyEvent(text))
}

func (t tab) signInByKeys(user string) {
	t.t.Helper()
	t.givePassword(user)
	t.visit("/")
	t.typeInto("[name=user]", user)
	t.typeInto("[name=password]", password)
	t.enter()
}

func TestARequestIsMadeAndApprovedByKeysAlone(t *testing.T) {
	t.Parallel()
	o, chromium := newOffice(t), testservers.Chromium(t)
	o.deploy(`--- {id: fare, name: Fare, inputs: [{name: city, type: string}, {name: budget, type: integer}], ` +
		`nodes: [{id: s, type: start}, {id: a, type: task, candidate: {userIds: [mia]}}], lines: [{from: s, to: a}]}`)
	lin := o.newTab(chromium)
	look{1280, "en", "light"}.apply(lin)
	lin.signInByKeys("lin")
	lin.tabTo(`a[href="/start"]`, "")
	lin.enter()
	lin.tabTo(`a[href="/start/fare"]`, "")
	lin.enter()
	lin.tabTo("a.skip", "")
	run(lin, chromedp.KeyEvent(kb.Enter))
	lin.typeInto(`[name$=city]`, "Oslo")
	lin.typeInto(`[name$=budget]`, "900")
	lin.tabTo("button.primary", "Send")
	lin.enter()
	made := must(o.admin.Instances(t.Context(), api.InstanceQuery{})).Items
	if len(made) != 1 {
		t.Fatalf("%d requests were made:\n%s", len(made), lin.shown("main"))
	}

	mia := o.newTab(chromium)
	look{390, "en", "light"}.apply(mia)
	mia.signInByKeys("mia")
	mia.tabTo("main li a", "Lin Wei")
	mia.enter()
	mia.tabTo("[role=button]", "Approve…")
	run(mia, chromedp.KeyEvent(kb.Enter))
	mia.tabTo("dialog button", "Approve")
	mia.enter()
	equal(t, "the status", o.instance(made[0].ID).Status, api.StatusCompleted)
}
