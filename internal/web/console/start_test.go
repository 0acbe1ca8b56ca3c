package console_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
)

func TestOnlyWhatMayBeStartedIsOffered(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.deploy(trip + "starters: {groupIds: [managers]}\n")
	o.as("mia").get("/start").is(http.StatusOK, "Business trip")
	o.as("lin").get("/start").is(http.StatusOK, "There is nothing that you may start")
}

func TestARefusedStartKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	lin := newOffice(t).as("lin")
	lin.post("/start/trip",
		form{"title": "Oslo in May", "var.city": "Oslo", "var.budget": "1,5", "var.abroad": "true", "var.legs": "[1,"}).
		is(http.StatusUnprocessableEntity, `value="Oslo in May"`, "Oslo</textarea>", `value="1,5"`,
			`value="true" checked`).
		blames("var.budget", "whole number").blames("var.legs", "not valid JSON")
	lin.post("/start/trip", form{"var.budget": "5"}).is(http.StatusUnprocessableEntity).blames("var.city", "Fill this in.")
	lin.with("Accept-Language", "zh").post("/start/trip", form{"var.budget": "5"}).blames("var.city", "请填写此项。")
	lin.post("/start/trip", form{"var.city": "Oslo", "var.budget": "5", "var.legs": "{}"}).
		blames("var.legs", "Enter a JSON list")
	lin.get("/requests").is(http.StatusOK, "You have made no requests")
}

func TestIntegersStayExactAndAFormSentTwiceStartsOnce(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	lin := o.as("lin")
	fields := form{
		"once": lin.get("/start/trip").find(`name="once" value="(\w+)"`), "var.city": "Oslo",
		"var.budget": "9007199254740993", "var.legs": "[9007199254740995]",
	}
	page := lin.post("/start/trip", fields).leadsTo("/requests/")
	equal(t, "where the second leads", lin.post("/start/trip", fields).leadsTo("/requests/"), page)
	lin.get(page).is(http.StatusOK, "9007199254740993", "9007199254740995")
	equal(t, "the budget", o.instance(strings.TrimPrefix(page, "/requests/")).Variables["budget"], any(9007199254740993))
}

func TestAStartAsksForItsChoices(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.deploy(
		`--- {id: review, nodes: [{id: start, type: start},
		  {id: read, name: Read it, type: task, candidate: {chosenAt: start}, count: {chosenAt: start, max: 2}}],
		lines: [{from: start, to: read}]}`,
	)
	const people, count = "choice.executors.read", "choice.count.read"
	lin := o.as("lin")
	lin.post("/start/review", nil).is(http.StatusUnprocessableEntity, "Who does “Read it”?", "From 1 to 2.").
		lacks(`class="fault"`)
	choices := url.Values{"asked": {people, count}, people: {"finn"}, people + ".search": {"rosa"}, count: {"many"}}
	lin.postValues("/start/review", choices).
		is(http.StatusUnprocessableEntity, `value="finn" checked`, `value="rosa" checked`).blames(count, "whole number")
	choices.Set(count, "3")
	lin.postValues("/start/review", choices).blames(count, "not allowed")
	choices.Set(count, "2")
	items := o.instance(strings.TrimPrefix(lin.postValues("/start/review", choices).leadsTo("/requests/"),
		"/requests/")).WorkItems
	equal(t, "the number of items", len(items), 2)
	equal(t, "the candidates", strings.Join(items[0].Candidates.UserIDs, " "), "finn rosa")
}

func TestARequestIsWithdrawn(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	id, lin := o.requestTrip("Oslo in May").InstanceID, o.as("lin")
	lin.post("/requests/"+id+"/withdraw", form{"comment": "It is off."}).leadsTo("/requests/" + id)
	equal(t, "the status", o.instance(id).Status, api.StatusCancelled)
	lin.post("/requests/"+id+"/withdraw", form{"comment": "Really off."}).
		is(http.StatusConflict, "no longer possible", "Really off.")
}
