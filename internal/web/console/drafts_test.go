package console_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

// browser is what a tab in Chromium and one in Firefox can both do.
type browser interface {
	visit(path string)
	back()
	reload()
	click(selector string)
	follow(selector string)
	fill(name, text string)
	attach(selector, file string)
	until(condition string)
}

// journey is a person at a browser.
type journey struct {
	browser
	*office
	// sendings counts the forms that the browser has sent as a navigation.
	sendings *atomic.Int32
}

func newJourney(t *testing.T, open func(*office) browser) journey {
	o, sendings := newClaimsOffice(t), &atomic.Int32{}
	pages := o.engine.Handler()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && r.Header.Get("Sec-Fetch-Mode") == "navigate" {
			sendings.Add(1)
		}
		pages.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	o.url = server.URL
	return journey{open(o), o, sendings}
}

// become spares a test the hashing of a password.
func (j journey) become(user string) {
	j.visit("/sign-in")
	j.until(fmt.Sprintf("document.cookie = 'flowledger_session=%s'", j.token(user)))
}

func (j journey) sees(selector, text string) {
	j.t.Helper()
	j.until(seeing(selector, text))
}

func (j journey) holds(name, text string) {
	j.t.Helper()
	j.until(fmt.Sprintf("document.getElementsByName(%q)[0]?.value.includes(%q)", name, text))
}

// hasNoDraft checks a page that has loaded. A form is inert while its draft is being fetched.
func (j journey) hasNoDraft() {
	j.t.Helper()
	j.until(`!document.querySelector(".draft-note, form[inert]")`)
}

func (j journey) requests() int {
	return len(must(j.admin.Instances(j.t.Context(), api.InstanceQuery{})).Items)
}

const sendButton, draftNote = "button[value=start]", ".draft-note"

func TestBackAndReloadLoseNothingAndDoubleNothing(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) func(*office) browser{
		"Chromium": func(t *testing.T) func(*office) browser {
			chromium := testservers.Chromium(t)
			return func(o *office) browser { return o.newTab(chromium) }
		},
		"Firefox": func(t *testing.T) func(*office) browser {
			session := testservers.Firefox(t)
			return func(o *office) browser {
				f := fox{o, session}
				f.call("DeleteAllCookies", nil)
				return f
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			open := start(t)
			t.Run("a claim", func(t *testing.T) { sendAClaimOnce(newJourney(t, open), aPhoto(t)) })
			t.Run("the editor", func(t *testing.T) { comeBackToTheEditor(newJourney(t, open)) })
			t.Run("a token", func(t *testing.T) { makeOneToken(newJourney(t, open)) })
		})
	}
}

func sendAClaimOnce(lin journey, photo string) {
	isWhole := func() {
		lin.t.Helper()
		lin.holds("title", "March")
		lin.holds("var.lines[1].price", "450")
		lin.sees(`[id="field-var.total"]`, "462.00 CNY")
		lin.sees(".picker .ticks", "Finn Larsen")
		lin.sees(".files a", "发票 1.png")
	}
	lin.become("lin")
	lin.visit("/start/claim")
	lin.fill("title", "March")
	lin.click("[value=travel]")
	lin.click("[name=add-row]")
	for row, price := range []string{"12", "450"} {
		for column, text := range map[string]string{"what": "Taxi", "price": price, "count": "1"} {
			lin.fill(fmt.Sprintf("var.lines[%d].%s", row, column), text)
		}
	}
	lin.sees(`[id="field-var.total"]`, "462.00 CNY") // The same answer rewrites the route, which moves the picker.
	lin.fill("choice.executors.second.search", "lars")
	lin.sees("[role=option]", "Finn Larsen")
	lin.click("[role=option]")
	lin.attach(`[name="var.receipt.upload"]`, photo)
	isWhole()

	lin.reload()
	lin.sees(draftNote, "unsent draft")
	isWhole()
	lin.visit("/inbox")
	lin.back()
	isWhole()

	lin.follow(sendButton) // The day is missing.
	lin.sees(".fault", "Fill this in.")
	lin.reload()
	isWhole()
	lin.until(`(day => (day.value = "2026-03-01", day.dispatchEvent(new Event("change", {bubbles: true}))))(
		document.getElementsByName("var.day")[0])`)
	lin.follow(sendButton)
	equal(lin.t, "the number of requests", lin.requests(), 1)

	lin.back()
	lin.sees(draftNote, "sent this already")
	isWhole()
	lin.back()
	lin.sees(draftNote, "sent this already")
	equal(lin.t, "the number of sendings", lin.sendings.Load(), 2)
	lin.follow(sendButton)
	lin.sees(".notice", "sent already")
	lin.back()
	lin.sees(draftNote, "sent this already")
	lin.fill("title", "March again")
	lin.follow(sendButton)
	lin.sees(".alert", "your later changes were not")
	equal(lin.t, "the number of requests", lin.requests(), 1)

	lin.back()
	lin.holds("title", "March again")
	lin.click(draftNote + " button")
	lin.follow(sendButton)
	lin.sees("h1", "March again")
	equal(lin.t, "the number of requests", lin.requests(), 2)
	lin.visit("/start/claim")
	lin.hasNoDraft()
}

func comeBackToTheEditor(omar journey) {
	const save = "button[value=save]"
	source := func(name string) string { return "--- {id: trip, nodes: [{id: s, type: start}], name: " + name + "}" }
	omar.become("omar")
	omar.visit("/definitions/trip/edit?tab=source")
	omar.fill("source", source("Omar's"))
	omar.visit("/inbox")
	omar.deploy(source("Ada's"))
	omar.back()
	omar.holds("source", "Omar's")
	omar.follow(save)
	omar.sees(".alert", "Someone else")

	// Away from the page that told of the conflict, the text is again one of the old version.
	omar.reload()
	omar.sees(draftNote, "someone has saved another since")
	omar.follow(save)
	omar.sees("del", "Ada's")
	omar.sees("ins", "Omar's")
	equal(omar.t, "the name", omar.definition("trip", api.Latest).Name, "Ada's")
	omar.follow(save)
	equal(omar.t, "the name", omar.definition("trip", api.Latest).Name, "Omar's")

	omar.deploy(source("Ada's again"))
	omar.back()
	omar.hasNoDraft()
	omar.holds("source", "Ada's again")
	equal(omar.t, "the number of sendings", omar.sendings.Load(), 3)
}

func makeOneToken(ada journey) {
	ada.become("ada")
	before := len(must(ada.admin.Tokens(ada.t.Context(), api.Paging{})).Items)
	ada.visit("/tokens")
	ada.fill("name", "Payroll")
	ada.fill("holder.search", "lars")
	ada.sees("[role=option]", "Finn Larsen")
	ada.click("[role=option]")
	ada.follow(`form[action="/tokens"] button.primary`)
	ada.until(`document.querySelector(".secret")`)
	ada.visit("/inbox")
	ada.back()
	ada.reload()
	ada.sees("main", "Payroll")
	ada.until(`!document.querySelector(".secret")`)
	ada.hasNoDraft()
	equal(ada.t, "the number of sendings", ada.sendings.Load(), 1)
	equal(ada.t, "the number of tokens", len(must(ada.admin.Tokens(ada.t.Context(), api.Paging{})).Items), before+1)
}

func TestADraftIsItsPersonsAlone(t *testing.T) {
	t.Parallel()
	chromium := testservers.Chromium(t)
	open := func(o *office) browser { return o.newTab(chromium) }
	secondTab := func(j journey) journey {
		ctx, closeTab := chromedp.NewContext(j.browser.(tab).ctx)
		j.t.Cleanup(closeTab)
		must(0, chromedp.Do(ctx))
		j.browser = tab{j.office, ctx}
		return j
	}

	t.Run("nobody else sees it, and it goes when discarded or at sign-out", func(t *testing.T) {
		j := newJourney(t, open)
		elsewhere := j.engine.Admin("other")
		must(elsewhere.PutUser(t.Context(), "lin", staff["lin"]))
		must(elsewhere.SaveDraft(t.Context(), api.SaveDraft{File: api.File{Source: []byte(trip)}, Publish: true}))
		j.become("lin")
		j.visit("/start/trip")
		j.fill("var.city", "Oslo")
		stranger := must(elsewhere.CreateToken(t.Context(), api.CreateToken{User: "lin"})).Token
		for _, token := range []string{j.token("mia"), stranger} {
			j.until(fmt.Sprintf("document.cookie = 'flowledger_session=%s; path=/'", token))
			j.reload()
			j.hasNoDraft()
		}
		j.become("lin")
		j.visit("/start/trip")
		j.holds("var.city", "Oslo")
		j.browser.(tab).review(look{1280, "en", "light"}, "draft")
		j.follow(draftNote + " button")
		j.hasNoDraft()

		j.fill("var.city", "Bergen")
		run(j.browser.(tab), chromedp.EmulateViewport(1280, 800))
		j.follow("#sign-out")
		j.until(`!JSON.stringify(localStorage).includes("Bergen")`)
	})

	t.Run("it holds no password", func(t *testing.T) {
		ada := newJourney(t, open)
		ada.become("ada")
		ada.visit("/new-user")
		ada.fill("password", password)
		ada.fill("name", "Noor Aziz")
		ada.reload()
		ada.holds("name", "Noor Aziz")
		ada.until(fmt.Sprintf(`!JSON.stringify([localStorage, history.state]).includes(%q)`, password))
	})

	t.Run("sent from two tabs, it makes one request", func(t *testing.T) {
		first := newJourney(t, open)
		first.become("lin")
		first.visit("/start/trip")
		first.fill("var.city", "Oslo")
		first.fill("var.budget", "900")
		second := secondTab(first)
		second.visit("/start/trip")
		second.holds("var.budget", "900")
		second.follow(sendButton)
		first.browser.(tab).toFront()
		first.follow(sendButton)
		first.sees(".notice", "sent already")
		equal(t, "the number of requests", first.requests(), 1)
	})

	t.Run("edited in two tabs, each keeps its own, and the later conflicts", func(t *testing.T) {
		first := newJourney(t, open)
		must(first.admin.PutPackage(t.Context(), api.Package{ID: "travel"}))
		first.become("omar")
		first.visit("/packages/travel")
		first.fill("name", "First")
		second := secondTab(first)
		second.visit("/packages/travel")
		second.holds("name", "First")
		second.fill("name", "Second")
		second.follow("button.primary")
		first.browser.(tab).toFront()
		first.reload()
		first.holds("name", "First")
		first.follow("button.primary")
		first.sees(".alert", "Someone else")
		equal(t, "the name", must(first.admin.Package(t.Context(), "travel")).Name, "Second")
	})
}
