package console_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

// begin opens the dialog of an act.
func (t tab) begin(act string) {
	t.t.Helper()
	t.click(fmt.Sprintf(`[data-opens="%s-dialog"]`, act))
	t.until(fmt.Sprintf(`document.getElementById("%s-dialog").open`, act))
}

// act does something that takes only a comment.
func (t tab) act(act, comment string) {
	t.t.Helper()
	t.begin(act)
	t.click("#" + act + "-comment")
	run(t, chromedp.KeyEvent(comment))
	t.press(act)
}

// enterAs spares a test the hashing of a password.
func (t tab) enterAs(user string) {
	t.t.Helper()
	t.visit("/sign-in")
	run(t, chromedp.Evaluate[string](fmt.Sprintf("document.cookie = 'flowledger_session=%s'", t.token(user))))
}

func (t tab) holds(what, condition string) {
	t.t.Helper()
	equal(t.t, "whether "+what, run(t, chromedp.Evaluate[bool](condition)), true)
}

const contract = `
id: contract
name: Contract
inputs:
  - {name: partner, label: Partner, type: string}
nodes:
  - {id: start, type: start}
  - {id: boss, type: task, name: Manager's approval, candidate: {expression: manager(starter)}, ifNobody: skip}
  - {id: check, type: task, name: Check, candidate: {groupIds: [managers]}}
  - {id: sign, type: task, name: Countersign, mode: all, candidate: {userIds: [finn, rosa]}, cc: {userIds: [omar]}}
  - {id: end, type: end}
lines: [{from: start, to: boss}, {from: boss, to: check}, {from: check, to: sign}, {from: sign, to: end}]
`

// requestContract gives the managers' item of a request of Lin's, who has no manager.
func (o *office) requestContract(name string) api.WorkItem {
	start := api.StartInstance{DefinitionID: "contract", Name: name, Variables: model.Variables{"partner": "Northwind"}}
	return must(o.engine.As("", "lin").StartInstance(o.t.Context(), start)).WorkItems[0]
}

func newContractsOffice(t *testing.T) *office {
	o := newOffice(t)
	o.deploy(contract)
	return o
}

func TestARequestsPageInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	t.Parallel()
	chromium, phone := testservers.Chromium(t), look{390, "en", "light"}
	for name, try := range map[string]func(tab){
		"a button does what its dialog shows":         actsStayApart,
		"dialogs work by keyboard":                    dialogsTakeTheKeyboard,
		"dialogs work without script":                 dialogsNeedNoScript,
		"a dialog keeps its text over a reload":       dialogsKeepDrafts,
		"only what went well is green":                onlyWhatWentWellIsGreen,
		"a withdrawn request is found and made again": withdrawAndAskAgain,
	} {
		t.Run(name, func(t *testing.T) {
			page := newContractsOffice(t).newTab(chromium)
			phone.apply(page)
			try(page)
		})
	}
}

func actsStayApart(mia tab) {
	first, second := mia.requestContract("Desks"), mia.requestContract("Chairs")
	mia.enterAs("mia")
	mia.visit("/requests/" + first.InstanceID)
	mia.holds("the buttons are in reach", `document.getElementById("acts").getBoundingClientRect().bottom <= innerHeight &&
		document.documentElement.scrollHeight > innerHeight`)
	mia.begin("add-signer")
	mia.holds("Approve is out of sight", `!document.querySelector("button[value=approve]").checkVisibility()`)
	mia.fill("signer.search", "lars")
	mia.sees("[role=option]", "Finn Larsen")
	mia.click("[role=option]")
	mia.click("#add-signer-comment")
	run(mia, chromedp.KeyEvent("I have doubts"))
	mia.review(look{390, "en", "light"}, "dialog-signer")
	mia.press("add-signer")
	equal(mia.t, "the open items", len(mia.instance(first.InstanceID).WorkItems), 2)

	mia.begin("forward")
	mia.click("#forward-comment")
	run(mia, chromedp.KeyEvent("Please decide"))
	mia.click("#forward-dialog [data-closes]")
	mia.act("approve", "Fine")
	equal(mia.t, "the comment", must(mia.admin.WorkItem(mia.t.Context(), first.ID)).Comment, "Fine")
	mia.sees(".notice", "The last one was approved.")
	mia.sees("h1", second.InstanceName)

	mia.enterAs("finn")
	mia.visit("/requests/" + first.InstanceID)
	mia.sees("#turn", "Mia Keller has added you as a signer.")
	mia.sees("#turn blockquote", "I have doubts")
}

func dialogsTakeTheKeyboard(mia tab) {
	item := mia.requestContract("Desks")
	mia.enterAs("mia")
	mia.visit("/items/" + item.ID)
	mia.focus(`[data-opens="forward-dialog"]`)
	run(mia, chromedp.KeyEvent(kb.Enter))
	mia.holds("the picker has the focus", `document.activeElement.name === "forward.search"`)
	run(mia, chromedp.KeyEvent(kb.Escape))
	mia.until(`!document.querySelector("dialog[open]")`)
	mia.holds("the focus is back", `document.activeElement.dataset.opens === "forward-dialog"`)

	run(mia, chromedp.KeyEvent(" "))
	run(mia, chromedp.KeyEvent("nobody"+kb.Tab+"Yours"))
	mia.press("forward")
	mia.sees("#forward-dialog:modal .fault", "does not name one person")
	mia.holds("the comment is kept, in its own dialog alone",
		`[...document.getElementsByName("comment")].filter(e => e.value).map(e => e.id + e.value).join() ===
		"forward-commentYours"`)
	mia.review(look{390, "en", "light"}, "dialog-refused")
}

func dialogsKeepDrafts(mia tab) {
	item := mia.requestTrip("Oslo in May")
	mia.enterAs("mia")
	mia.visit("/items/" + item.ID)
	mia.begin("approve")
	mia.fill("choice.deadline.countersign", "2")
	mia.click("#approve-comment")
	run(mia, chromedp.KeyEvent("Half a thought"))
	mia.reload()
	mia.until(`document.querySelector("#approve-dialog .draft-note")`)
	mia.begin("approve")
	mia.fill("choice.executors.countersign.search", "Rosa Marin")
	mia.sees("[role=option]", "Rosa Marin")
	mia.click("[role=option]")
	mia.sees("#route", "Rosa Marin")
	mia.press("approve")
	equal(mia.t, "the comment", must(mia.admin.WorkItem(mia.t.Context(), item.ID)).Comment, "Half a thought")

	mia.back()
	mia.until(`document.querySelector("#steps") && !document.querySelector("#acts")`)
}

func dialogsNeedNoScript(mia tab) {
	item := mia.requestContract("Desks")
	mia.enterAs("mia")
	must(chromedp.Call(mia.ctx, emulation.SetScriptExecutionDisabled,
		emulation.SetScriptExecutionDisabledParams{Value: true}))
	mia.visit("/items/" + item.ID)
	mia.follow(`[data-opens="reject-dialog"]`)
	mia.holds("only that dialog is open",
		`[...document.querySelectorAll("dialog[open]:not(:modal)")].map(e => e.id).join() === "reject-dialog"`)
	mia.click("#reject-comment")
	run(mia, chromedp.KeyEvent("Too dear"))
	mia.press("reject")
	rejected := must(mia.admin.WorkItem(mia.t.Context(), item.ID))
	equal(mia.t, "the decision", string(rejected.Outcome)+": "+rejected.Comment, "reject: Too dear")
}

// green names the steps and the boxes that are painted so.
const green = `(() => {
	const good = getComputedStyle(document.querySelector("#steps .good"), "::before").backgroundColor;
	const steps = [...document.querySelectorAll("#steps li")]
		.filter(e => getComputedStyle(e, "::before").backgroundColor === good);
	const boxes = [...document.querySelectorAll(".node")]
		.filter(e => getComputedStyle(e.querySelector(".shape")).stroke === good);
	return steps.map(e => e.querySelector("strong").textContent) + " | " + boxes.map(e => e.dataset.node);
})()`

func onlyWhatWentWellIsGreen(lin tab) {
	ctx, mia := lin.t.Context(), lin.engine.As("", "mia")
	lin.enterAs("lin")
	check := func(item api.WorkItem, status, want string) {
		lin.t.Helper()
		lin.visit("/requests/" + item.InstanceID)
		lin.sees("h1", status)
		equal(lin.t, "what is green in a request that is "+status, run(lin, chromedp.Evaluate[string](green)), want)
		lin.review(look{390, "en", "light"}, "request-"+strings.ReplaceAll(status, " ", "-"))
	}
	rejected := lin.requestContract("Desks")
	signers := must(mia.Finish(ctx, rejected.ID, api.Finish{})).WorkItems
	must(lin.engine.As("", "finn").Finish(ctx, signers[0].ID, api.Finish{}))
	must(lin.engine.As("", "rosa").Finish(ctx, signers[1].ID, api.Finish{Outcome: model.Reject}))
	check(rejected, "Rejected", "Start,Check | start,check")
	lin.sees("#steps", "Skipped: no manager")
	lin.sees(".node.skipped", "Starter's manager")

	sentBack := lin.requestContract("Chairs")
	must(mia.Return(ctx, sentBack.ID, api.Handover{To: "start", Comment: "How many?"}))
	check(sentBack, "Returned", "Start | ")
	lin.act("reject", "Never mind")
	check(sentBack, "Given up", "Start | ")

	withdrawn := lin.requestContract("Lamps")
	must(lin.engine.As("", "lin").CancelInstance(ctx, withdrawn.InstanceID, ""))
	check(withdrawn, "Withdrawn", "Start | start")
}

func withdrawAndAskAgain(page tab) {
	item := page.requestContract("Desks")
	page.enterAs("lin")
	page.visit("/requests/" + item.InstanceID)
	page.act("withdraw", "We have enough")
	page.follow(`a[href*="again="]`)
	page.sees("#again", "Desks")
	page.press("start")
	page.sees("h1", "Desks")
	page.sees("h1", "In progress")
	page.sees(".facts", "Northwind")

	page.enterAs("max")
	page.visit("/inbox?view=done")
	page.sees("#withdrawn .badge", "Withdrawn")
	page.follow("#withdrawn li a")
	page.sees("#cause", "Lin Wei has withdrawn this request.")
	page.sees("#cause", "We have enough")
	page.follow(`a[href$="/print"]`)
	page.sees(".decisions", "We have enough")
	must(chromedp.Call(page.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"}))
	page.holds("paper has no menu and no button",
		`![...document.querySelectorAll("nav, button")].some(e => e.checkVisibility())`)
	page.holds("the table keeps its head", `document.querySelector(".decisions thead").checkVisibility()`)
}

func TestListsSayWhatBecameOfARequest(t *testing.T) {
	t.Parallel()
	o := newContractsOffice(t)
	lin, mia, item := o.as("lin"), o.as("mia"), o.requestContract("Desks")
	act := func(user string, which int, fields form) {
		t.Helper()
		o.as(user).post("/items/"+o.instance(item.InstanceID).WorkItems[which].ID, fields).is(http.StatusSeeOther)
	}
	act("mia", 0, form{"action": "forward", "forward": "max"})
	mia.get("/inbox?view=done").is(http.StatusOK, "Desks", ">Forwarded<", "In progress")
	act("max", 0, form{"action": "return", "return": "start", "comment": "How many?"})
	mia.get("/inbox?view=done").is(http.StatusOK, ">Forwarded<", ">Returned<")
	lin.get("/requests").is(http.StatusOK, `badge warn">Returned`).lacks(`badge active">In progress`)
	lin.get("/inbox").is(http.StatusOK, "Amend your request").lacks(`name="item"`)

	act("lin", 0, form{"action": "approve"})
	lin.get("/inbox?view=done").is(http.StatusOK, ">Sent again<", "In progress").lacks("Approved")
	act("mia", 0, form{"action": "approve"})
	act("finn", 0, form{"action": "approve"})
	o.as("omar").get("/inbox?view=cc").is(http.StatusOK, ">Waiting<").lacks("Approved")
	act("rosa", 0, form{"action": "reject", "comment": "Too dear"})
	o.as("omar").get("/inbox?view=cc").is(http.StatusOK, ">Rejected<").lacks("Approved")
	lin.get("/requests/"+item.InstanceID+"/print").is(http.StatusOK,
		"Skipped: no manager", "forwarded to Max Brandt", "How many?", "Sent again", "Finn Larsen", "Too dear")

	item = o.requestContract("Chairs")
	act("mia", 0, form{"action": "return", "return": "start"})
	act("lin", 0, form{"action": "reject"})
	for _, list := range []string{"/requests?q=Chairs", "/inbox?view=done&q=Chairs"} {
		lin.get(list).is(http.StatusOK, ">Given up<").lacks(">Rejected<")
	}
}

func TestSeveralItemsOfOneRequestAreDecidedOneAfterAnother(t *testing.T) {
	t.Parallel()
	o := newContractsOffice(t)
	o.deploy(`--- {id: both, nodes: [{id: start, type: start, split: and},
		{id: a, name: Price, type: task, candidate: {userIds: [mia]}},
		{id: b, name: Terms, type: task, candidate: {userIds: [mia]}, form: {fields: [{name: why, required: true}]}},
		{id: end, type: end}], lines: [{from: start, to: a}, {from: start, to: b}, {from: a, to: end}, {from: b, to: end}]}`)
	older, mia := o.requestContract("Desks"), o.as("mia")
	run := must(o.admin.StartInstance(t.Context(), api.StartInstance{DefinitionID: "both"}))
	price, terms := "/items/"+run.WorkItems[0].ID, "/items/"+run.WorkItems[1].ID
	mia.get("/requests/"+run.ID).is(http.StatusOK, "Your turn: Price", `action="`+price+`"`, `href="`+terms+`"`)
	mia.get(terms).is(http.StatusOK, "Your turn: Terms", `action="`+terms+`"`, `href="`+price+`"`)
	mia.post(price, form{"action": "approve"}).leadsTo(terms)
	mia.post(terms, form{"action": "reject", "var./why": "Unfair"}).leadsTo("/items/" + older.ID)
	equal(t, "what came with the rejection", o.instance(run.ID).Variables["why"], "Unfair")
}

func TestARejectionAsksForItsOwnWayOn(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.deploy(`--- {id: fork, nodes: [{id: start, type: start}, {id: pick, type: task, candidate: {userIds: [mia]}},
		{id: a, name: Rework, type: task, candidate: {userIds: [finn]}}, {id: b, type: task, candidate: {userIds: [rosa]}},
		{id: end, type: end}], lines: [{from: start, to: pick}, {from: pick, to: end},
		{from: pick, to: a, on: reject}, {from: pick, to: b, on: reject}]}`)
	run, mia := must(o.admin.StartInstance(t.Context(), api.StartInstance{DefinitionID: "fork"})), o.as("mia")
	page := "/items/" + run.WorkItems[0].ID
	mia.post(page, form{"action": "reject", "comment": "No"}).blames("rejection.route", "Make a choice here.").
		is(http.StatusUnprocessableEntity, `aria-labelledby="reject-title" open`, "No</textarea>")
	mia.post(page, form{"action": "reject", "rejection.route": "pick-b"}).leadsTo("/inbox")
	equal(t, "the active node", o.instance(run.ID).Active[0], "b")
}

func TestAnItemWithoutItsRequestSaysWhereItIs(t *testing.T) {
	t.Parallel()
	o := newContractsOffice(t)
	item := o.requestContract("Desks")
	must(o.engine.As("", "mia").Claim(t.Context(), item.ID))
	o.as("max").get("/items/"+item.ID).is(http.StatusOK, "Desks", "Contract · Lin Wei", "This step is with Mia Keller.").
		lacks("Northwind")
}

func TestAskingAgainTakesOverOnlyWhatStillFits(t *testing.T) {
	t.Parallel()
	o := newClaimsOffice(t)
	lin := o.as("lin")
	fields := lin.aClaim()
	fields.Set("var.payer", "sales")
	fields.Set("var.paidBy", "cash")
	page := lin.postValues("/start/claim", fields).leadsTo("/requests/")
	again := lin.get(page).find(`href="(/start/claim[^"]+)"`)
	o.as("mia").get(page).is(http.StatusOK).lacks("Ask again")
	o.as("omar").get(again).is(http.StatusNotFound)

	o.deploy(strings.NewReplacer("[card, cash]", "[card]", "name: payer", "name: centre").Replace(claim))
	lin.get(again).is(http.StatusOK, `value="2026-03-01"`, "Hotel</textarea>", "900.30 CNY", `value="finn" checked`,
		"Attach them anew: Receipt", "not carried over: Cost centre, Paid by").lacks("发票.pdf", `value="cash"`)
}

func TestAskingAgainLaysNoHiddenFieldBare(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	hiding := strings.Replace(contract, "type: string}", "type: string, visibleTo: [sign]}", 1)
	o.deploy(hiding)
	again := "/start/contract?again=" + o.requestContract("Desks").InstanceID
	o.as("lin").get(again).is(http.StatusOK, "Northwind")
	o.as("mia").get(again).is(http.StatusOK).lacks("Northwind")
	o.deploy(contract)
	o.as("lin").get(again).is(http.StatusOK, "not carried over: Partner").lacks("Northwind")
}

func TestAFormThatOneMayNotSendIsRefusedWhenOpened(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.deploy(contract + "starters: {groupIds: [managers]}")
	o.as("lin").get("/start/contract").is(http.StatusForbidden)
	o.as("mia").get("/start/contract").is(http.StatusOK)
}
