package console_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

const spending = `
id: spend
name: Spending
title: reason
inputs:
  - {name: reason, label: Reason, type: string}
  - {name: amount, label: Amount, type: decimal, unit: CNY, summary: true}
  - {name: kind, label: Kind, type: choice, options: [{value: t, label: Travel}, {value: m, label: Meals}]}
nodes:
  - {id: start, type: start}
  - {id: check, type: task, name: Check, candidate: {groupIds: [managers]}}
  - {id: end, type: end}
lines: [{from: start, to: check}, {from: check, to: end}]
`

// newSpendingOffice gives the items of Lin's taxi and hotel, and of Rosa's dinner.
func newSpendingOffice(t *testing.T) (o *office, items []string) {
	o = newOffice(t)
	o.deploy(spending)
	spend := func(starter, reason, kind string, amount float64) {
		run := must(o.engine.As("", starter).StartInstance(t.Context(), api.StartInstance{
			DefinitionID: "spend", Variables: model.Variables{"reason": reason, "kind": kind, "amount": amount},
		}))
		items = append(items, run.WorkItems[0].ID)
	}
	spend("lin", "Taxi 出差", "t", 0.1)
	spend("lin", "Hotel <b>", "t", 1200.2)
	spend("rosa", "=Dinner", "m", 80)
	return o, items
}

func TestOneFilterBarServesEveryList(t *testing.T) {
	t.Parallel()
	o, _ := newSpendingOffice(t)
	for path, who := range map[string]visitor{"/inbox": o.as("mia"), "/requests": o.as("lin"), "/instances": o.as("ada")} {
		who.get(path+"?q="+url.QueryEscape("出 TAXI")).is(http.StatusOK, "Taxi 出差", "Found: 1").lacks("Hotel")
		who.get(path+"?definition=spend&var.amount.gte=1,000.00").
			is(http.StatusOK, "Hotel <b>", "1,200.20 CNY").lacks("Taxi", "Hotel <b>")
		who.get(path+"?definition=spend&var.amount.gte=much").blames("var.amount.gte", "number")
		who.get(path+"?to=2001-01-01").is(http.StatusOK, "Nothing matches")
		sorted := who.get(path + "?definition=spend&sort=-var.amount").text()
		equal(t, "whether "+path+" has the hotel first", strings.Index(sorted, "Hotel") < strings.Index(sorted, "Taxi"), true)
	}
	o.as("mia").get("/inbox?starter.search=Rosa+Marin").is(http.StatusOK, "=Dinner").lacks("Taxi")
	o.as("lin").get("/requests").is(http.StatusOK, "waiting for group managers").lacks("Dinner")
}

func TestTickedItemsAreDecidedEachByItself(t *testing.T) {
	t.Parallel()
	o, items := newSpendingOffice(t)
	needsChoices, mia := o.requestTrip("Oslo in May").ID, o.as("mia")
	back := mia.postValues("/inbox?sort=dueAt",
		url.Values{"item": {items[0], needsChoices, items[2]}, "outcome": {"approve"}, "comment": {"Fine"}}).
		leadsTo("/inbox?left=" + url.QueryEscape(needsChoices) + "&sort=dueAt")
	mia.get(back).is(http.StatusOK, "Not decided: 1", "Oslo in May", "Hotel").lacks("Taxi", "Dinner")
	equal(t, "the comment", must(o.admin.WorkItem(t.Context(), items[2])).Comment, "Fine")
}

func TestAnExportHoldsTheListThatWasShown(t *testing.T) {
	t.Parallel()
	o, _ := newSpendingOffice(t)
	export := func(who visitor, list string) answer {
		return who.get(who.get(list).find(`href="(/export[^"]*format=csv)"`))
	}
	export(o.as("ada"), "/instances?definition=spend&var.kind=m").is(http.StatusOK, "Amount", "'=Dinner").lacks("Taxi")
	export(o.as("lin"), "/requests").is(http.StatusOK, "Taxi", "Hotel").lacks("Dinner")
}

func TestAViewerGetsTheReportAndAnEditorTheEditor(t *testing.T) {
	t.Parallel()
	o, _ := newSpendingOffice(t)
	finn, rosa := o.as("finn"), o.as("rosa")
	finn.get("/reports/spend").is(http.StatusForbidden)
	o.as("ada").post("/definitions/spend/access", form{"viewers": "finn", "editors": "rosa"}).leadsTo("/definitions/spend")

	finn.get("/inbox").is(http.StatusOK, `href="/reports"`)
	finn.get("/reports").is(http.StatusOK, "Spending").lacks("Business trip")
	finn.get("/reports/spend?by=var.kind").is(http.StatusOK, "1,280.30 CNY", "Travel", "1,200.30 CNY", "Meals", "Check")
	finn.get("/instances").is(http.StatusOK, "Taxi", "Dinner")

	rosa.get("/reports/spend").is(http.StatusForbidden)
	rosa.get("/definitions/spend").is(http.StatusOK, `href="/definitions/spend/edit"`)
	rosa.get("/definitions/trip").lacks(`href="/definitions/trip/edit"`)
}

func TestAFilteredInboxOutlivesReloadAndBackAndIsApprovedAtOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	t.Parallel()
	o, items := newSpendingOffice(t)
	o.givePassword("mia")
	mia, phone := o.newTab(testservers.Chromium(t)), look{390, "en", "light"}
	phone.apply(mia)
	mia.signIn("mia", password)
	mia.fill("q", "lin")
	mia.follow(".search button")
	mia.reload()
	mia.sees(".found", "Found: 2")
	mia.follow("#items .rows a")
	mia.back()
	mia.until(`document.querySelector("[name=q]")?.value === "lin"`)

	mia.click("#tick-all")
	mia.review(phone, "inbox-ticked")
	mia.press("approve")
	mia.sees("main", "All that you ticked were approved.")
	for i, want := range []api.ItemStatus{api.ItemFinished, api.ItemFinished, api.ItemOpen} {
		equal(t, "the status of "+items[i], must(o.admin.WorkItem(t.Context(), items[i])).Status, want)
	}
}
