package console_test

import (
	"bufio"
	"net/http"
	"testing"
	"time"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flowledgertest"
)

func TestAnItemThatSomeoneElseFinishedExplainsAndKeepsTheText(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	page := "/items/" + o.requestTrip("Oslo in May").ID
	o.as("max").post(page, form{"action": "reject"}).leadsTo("/inbox")
	o.as("mia").post(page, form{"action": "approve", "comment": "A long and careful reason"}).
		is(http.StatusConflict, "Nothing was recorded.", "Max Brandt has already rejected this.",
			"A long and careful reason").lacks(`value="approve"`)
}

func TestClaimingShutsOthersOut(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	page, mia, max := "/items/"+o.requestTrip("Oslo in May").ID, o.as("mia"), o.as("max")
	mia.post(page, form{"action": "claim"}).leadsTo(page)
	max.get(page).is(http.StatusOK, "This step is with Mia Keller.").lacks(`value="approve"`)
	o.as("ada").get(page).is(http.StatusOK, "you would act in their place")
	mia.post(page, form{"action": "release"}).leadsTo(page)
	max.get(page).is(http.StatusOK, `value="approve"`)
}

func TestForwardingAndAddingASignerTakeOnePerson(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	item, mia := o.requestTrip("Oslo in May"), o.as("mia")
	page := "/items/" + item.ID
	mia.post(page, form{"action": "forward"}).is(http.StatusUnprocessableEntity).blames("forward", "Pick a person.")
	for _, search := range []string{"nobody", "ma"} {
		mia.post(page, form{"action": "forward", "forward.search": search, "comment": "Yours"}).
			is(http.StatusUnprocessableEntity, "Yours</textarea>").blames("forward", "does not name one person")
	}
	mia.post(page, form{"action": "add-signer", "signer": "rosa"}).leadsTo(page)
	mia.post(page, form{"action": "add-signer", "signer": "rosa"}).is(http.StatusConflict).
		blames("signer", "Rosa Marin already")
	mia.post(page, form{"action": "forward", "forward.search": "larsen", "comment": "Yours"}).leadsTo("/inbox")
	items := o.instance(item.InstanceID).WorkItems
	equal(t, "the assignees", items[0].Assignee+" "+items[1].Assignee, "finn rosa")
	o.as("finn").get(page).is(http.StatusOK, "forwarded to Finn Larsen", "<blockquote>Yours")
}

func TestOnlyARouteThatIsOpenIsTaken(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.deploy(`--- {id: fork, nodes: [{id: start, type: start}, {id: pick, type: task, candidate: {userIds: [mia]}},
		{id: quick, name: Quick look, type: task, candidate: {userIds: [finn]}},
		  {id: full, type: task, candidate: {userIds: [rosa]}}],
		lines: [{from: start, to: pick}, {from: pick, to: quick}, {from: pick, to: full}]}`)
	const route = "choice.route."
	mia := o.as("mia")
	approved, rejected := must(o.admin.StartInstance(t.Context(), api.StartInstance{DefinitionID: "fork"})),
		must(o.admin.StartInstance(t.Context(), api.StartInstance{DefinitionID: "fork"}))
	page := "/items/" + approved.WorkItems[0].ID
	mia.get(page).is(http.StatusOK, "→ Quick look")
	mia.post(page, form{"action": "approve", "asked": route}).blames(route, "Make a choice here.")
	mia.post(page, form{"action": "approve", route: "pick-full"}).leadsTo("/items/" + rejected.WorkItems[0].ID)
	equal(t, "the active node", o.instance(approved.ID).Active[0], "full")
	mia.post("/items/"+rejected.WorkItems[0].ID, form{"action": "reject", route: "pick-full"}).leadsTo("/inbox")
	equal(t, "the status", o.instance(rejected.ID).Status, api.StatusRejected)
}

func TestAnOverdueItemStandsOutAndTimesAreTheBrowsers(t *testing.T) {
	t.Parallel()
	clock := flowledgertest.NewClock()
	o := serve(t, flowledger.Config{Clock: clock})
	must(o.admin.PutUser(t.Context(), "mia", staff["mia"]))
	o.deploy(`--- {id: due, nodes: [{id: start, type: start}, {id: a, type: task, candidate: {userIds: [mia]}, ` +
		`deadline: {after: 3h}}], lines: [{from: start, to: a}]}`)
	due := must(o.admin.StartInstance(t.Context(), api.StartInstance{DefinitionID: "due"})).WorkItems[0].DueAt
	mia := o.stranger().with("Cookie", "flowledger_zone=Asia/Shanghai; flowledger_session="+o.token("mia"))
	mia.get("/inbox").is(http.StatusOK, "Due in 3 h", due.UTC().Add(8*time.Hour).Format(time.DateTime)).lacks("overdue")
	clock.Advance(4 * time.Hour)
	if err := o.engine.Settle(t.Context()); err != nil {
		t.Fatal(err)
	}
	mia.get("/inbox").is(http.StatusOK, `class="overdue"`, "Overdue", "4 h ago")
}

func TestTheStreamTellsOnlyOfOnesOwnInbox(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	follow := func(user string) func() string {
		visitor := o.as(user)
		stream := visitor.open(http.MethodGet, visitor.get("/inbox").find(`data-changes="([^"]*)"`), "")
		t.Cleanup(func() { stream.Body.Close() })
		lines := bufio.NewReader(stream.Body)
		return func() string { return must(lines.ReadString('\n')) + must(lines.ReadString('\n')) }
	}
	mia, finn := follow("mia"), follow("finn")
	equal(t, "what they hear first", mia()+finn(), ": unchanged\n\n: unchanged\n\n")
	o.requestTrip("Oslo in May")
	equal(t, "what Finn hears", finn(), ": unchanged\n\n")
	equal(t, "what Mia hears", mia(), "data: changed\n\n")
}
