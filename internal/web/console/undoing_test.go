package console_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

const booking = `--- {id: booking, name: Conference trip, nodes: [{id: s, type: start},
  {id: budget, name: Reserve the budget, type: service, job: book, undo: {job: unbook}},
  {id: hotel, name: Book the hotel, type: service, job: book, undo: {job: unbook, attempts: 1}},
  {id: flight, name: Book the flight, type: service, job: book, undo: {job: unbook}},
  {id: approve, name: Approve the trip, type: task, candidate: {userIds: [mia]}},
  {id: regret, type: compensate}, {id: e, type: end}],
  lines: [{from: s, to: budget}, {from: budget, to: hotel}, {from: hotel, to: flight}, {from: flight, to: approve},
  {from: approve, to: e}, {from: approve, to: regret, on: reject}, {from: regret, to: e}]}`

func (o *office) leaseJob(jobType string) api.Job {
	return must(o.admin.ActivateJobs(o.t.Context(), api.ActivateJobs{Type: jobType}))[0]
}

func (o *office) doJob(jobType string) {
	job := o.leaseJob(jobType)
	must(o.admin.CompleteJob(o.t.Context(), job.ID, api.CompleteJob{Lease: job.Lease}))
}

// bookTrip gives a request of Lin's that has booked everything, and waits for Mia.
func (o *office) bookTrip() string {
	o.deploy(booking)
	id := must(o.engine.As("", "lin").StartInstance(o.t.Context(), api.StartInstance{DefinitionID: "booking"})).ID
	for range 3 {
		o.doJob("book")
	}
	return id
}

// undoUpToTheHotel undoes the flight, and fails at the hotel.
func (o *office) undoUpToTheHotel() {
	o.doJob("unbook")
	job := o.leaseJob("unbook")
	must(o.admin.FailJob(o.t.Context(), job.ID, api.FailJob{Lease: job.Lease, Message: "the hotel has closed"}))
}

func TestWhatIsBeingUndoneIsShownAndAnAdminGetsItGoing(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	id, lin, ada := o.bookTrip(), o.as("lin"), o.as("ada")
	o.requestTrip("Oslo in May")
	lin.post("/requests/"+id+"/withdraw", form{}).leadsTo("/requests/" + id)
	o.undoUpToTheHotel()
	lin.get("/requests/"+id).is(http.StatusOK, "Being undone", "This could not be undone", ">Undone<")
	lin.get("/instances/"+id).is(http.StatusOK, `"Book the flight" was undone.`).lacks("skip-undo")
	lin.post("/instances/"+id, form{"action": "skip-undo"}).is(http.StatusForbidden)
	ada.get("/instances?status=undoing").is(http.StatusOK, "Conference trip", "being undone").lacks("Oslo in May")

	page := "/instances/" + id
	ada.get(page).is(http.StatusOK, "“Book the hotel” could not be undone", `value="retry"`, `value="skip-undo"`)
	ada.post(page, form{"action": "skip-undo"}).leadsTo(page)
	o.doJob("unbook")
	ada.get(page).is(http.StatusOK, `gave up undoing "Book the hotel"`).lacks("Being undone", `value="retry"`)
}

// comeBack leaves a page of the trip. Back must lead to it again, and not to the browser's offer to repeat a form.
func comeBack(page tab) {
	page.visit("/requests")
	page.back()
	page.sees("h1", "Conference trip")
}

func TestRemindingAndUndoingInTheBrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	t.Parallel()
	chromium, looks := testservers.Chromium(t), []look{{390, "en", "light"}}
	if *screenshots != "" {
		looks = append(looks, look{390, "zh", "light"}, look{1280, "en", "light"})
	}
	for _, l := range looks {
		o := newOffice(t)
		id := o.bookTrip()
		open := func(user, path string) tab {
			page := o.newTab(chromium)
			l.apply(page)
			page.visit("/sign-in")
			run(page, chromedp.Evaluate[string]("document.cookie = 'flowledger_session="+o.token(user)+"'"))
			page.visit(path)
			return page
		}
		inspect := func(page tab, name string) {
			for _, fault := range run(page, chromedp.Evaluate[[]string](faultsOfLayout)) {
				t.Errorf("%s, %v: %s", name, l, fault)
			}
			l.photograph(page, name)
		}
		lin := open("lin", "/requests/"+id)
		inspect(lin, "remind")
		stale := open("lin", "/requests/"+id)
		lin.follow(`form[action$="/remind"] button`)
		inspect(lin, "reminded")
		lin.reload()
		stale.follow(`form[action$="/remind"] button`)
		stale.sees(".alert", "")
		comeBack(stale)
		reminded := must(o.admin.Events(t.Context(), api.EventQuery{Type: "WorkItemsReminded"}))
		equal(t, "the number of reminders", len(reminded.Items), 1)

		must(o.admin.CancelInstance(t.Context(), id, ""))
		o.undoUpToTheHotel()
		lin.visit("/requests/" + id)
		inspect(lin, "request-undoing")
		ada := open("ada", "/instances/"+id)
		ada.click("#skip summary")
		inspect(ada, "instance-undoing")
		stale = open("ada", "/instances/"+id)
		ada.press("retry")
		equal(t, "the incidents after a retry", len(o.instance(id).Incidents), 0)
		stale.press("retry")
		stale.sees(".alert", "")
		comeBack(stale)
	}
}
