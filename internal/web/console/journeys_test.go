package console_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func (t tab) openFirstItem() {
	t.t.Helper()
	t.sees("#items strong", "Oslo in May")
	t.follow("#items a")
}

func TestARequestIsReturnedAmendedAndCountersigned(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	t.Parallel()
	o, chromium := newOffice(t), testservers.Chromium(t)
	for _, user := range []string{"lin", "mia", "finn", "rosa"} {
		o.givePassword(user)
	}
	lin, other := o.newTab(chromium), o.newTab(chromium)
	run(other, chromedp.EmulateViewport(390, 800))
	other.signIn("mia", password)
	other.sees("#items", "Nothing is waiting for you")

	lin.signIn("lin", password)
	lin.follow(`#menu a[href="/start"]`)
	lin.follow(`a[href="/start/trip"]`)
	lin.fill("title", "Oslo in May")
	lin.fill("var.city", "Oslo")
	lin.fill("var.budget", "9000")
	lin.press("start")
	lin.sees("h1", "In progress")
	lin.follow(`#menu a[href="/inbox"]`)

	// Neither inbox is reloaded: the item appears by itself.
	other.openFirstItem()
	other.sees(".facts", "9000")
	other.act("return", "One zero too many?")

	lin.sees("#waiting", "1")
	lin.openFirstItem()
	lin.sees("blockquote", "One zero too many?")
	lin.begin("approve")
	lin.fill("var.budget", "900")
	lin.press("approve")

	other.openFirstItem()
	other.begin("approve")
	const picker = "choice.executors.countersign.search"
	other.fill(picker, "lars")
	other.sees("[role=option]", "Finn Larsen")
	run(other, chromedp.KeyEvent(kb.Enter))
	other.sees("#route", "Finn Larsen") // That moves the picker.
	other.fill(picker, "ros")
	other.sees("[role=option]", "Rosa Marin")
	other.click("[role=option]")
	other.fill("choice.deadline.countersign", "4"+kb.Enter)
	other.press("approve")
	other.sees(".fault", "This choice is not allowed.")
	other.fill("choice.deadline.countersign", "2")
	other.press("approve")

	for _, signer := range []string{"finn", "rosa"} {
		other.click("[popovertarget]")
		other.follow("#sign-out")
		other.signIn(signer, password)
		other.openFirstItem()
		other.act("approve", "Fine by "+signer)
		other.sees(".notice", "Approved.")
	}

	lin.follow(`#menu a[href="/requests"]`)
	lin.follow(".rows a")
	lin.sees("h1", "Completed")
	lin.sees(".steps", "Fine by finn")
	lin.sees(".steps", "Fine by rosa")
	ended := o.instance(must(o.admin.Instances(t.Context(), api.InstanceQuery{})).Items[0].ID)
	equal(t, "the status", ended.Status, api.StatusCompleted)
	equal(t, "the budget", ended.Variables["budget"], any(900))

	lin.follow(`a[href^="/instances/"]`)
	lin.sees("#state dd", "900")
	lin.focus("[type=range]")
	run(lin, chromedp.KeyEvent(kb.Home))
	lin.sees("#state dd", "9000")
	lin.sees("#moment", "In progress")
}

func TestADefinitionIsEditedPublishedAndReverted(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	t.Parallel()
	o := newOffice(t)
	o.givePassword("omar")
	omar := o.newTab(testservers.Chromium(t))
	omar.signIn("omar", password)
	omar.follow(`#menu a[href="/definitions"]`)
	omar.follow(`a[href="/definitions/trip"]`)
	omar.follow(`a[href$="/edit"]`)
	drafter{omar}.push("Source")

	deadlocked := filepath.Join(t.TempDir(), "trip.yaml")
	source := strings.Replace(trip, "name: Booked", "name: Booked, join: and",
		1) + "  - {from: manager, to: end, on: reject}\n"
	if err := os.WriteFile(deadlocked, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	omar.attach("[type=file]", deadlocked)
	omar.sees("#preview .problems", "The way there: Request → Manager")
	omar.sees("#preview .node.trace", "Manager's approval")

	// The problem leads to its line, which is selected to be typed over.
	omar.click("#preview button.place")
	run(omar, chromedp.KeyEvent("  - {id: end, type: end, name: Settled}"))
	omar.sees("#preview .node", "Settled")
	omar.sees("#preview", "No problems found.")
	equal(t, "the latest version before saving", o.definition("trip", api.Latest).Version, 1)

	omar.press("publish")
	omar.sees("del", "Booked")
	omar.sees("ins", "Settled")
	equal(t, "the published version under review", o.definition("trip", api.Published).Version, 1)
	omar.press("publish")
	equal(t, "the published version", o.definition("trip", api.Published).Version, 2)

	omar.follow(`#versions a[href$="version=1"]`)
	omar.press("revert")
	omar.sees("h1", "Draft")
	omar.sees(".node", "Booked")
	equal(t, "the reverted source", string(must(o.admin.Source(t.Context(), "trip", "3")).Source), trip)
	equal(t, "the published version after the revert", o.definition("trip", api.Published).Version, 2)
}
