package console_test

import (
	"bytes"
	"fmt"
	"maps"
	"mime/multipart"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func (v visitor) uploadTable(path, id, csv string) answer {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	must(must(parts.CreateFormField("id")).Write([]byte(id)))
	must(must(parts.CreateFormFile("file", "limits.csv")).Write([]byte(csv)))
	parts.Close()
	return v.with("Content-Type", parts.FormDataContentType()).send(http.MethodPost, path, body.String())
}

const signOff = `--- {id: sign, name: Sign-off, nodes: [{id: start, type: start},
	{id: first, type: task, candidate: {userIds: [mia]}, excludeStarter: true},
	{id: second, type: task, mode: all, candidate: {userIds: [lin, rosa]}, ifStarter: skip}],
	lines: [{from: start, to: first}, {from: first, to: second}]}`

func (o *office) askToSign(starter string) api.Instance {
	return must(o.engine.As("", starter).StartInstance(o.t.Context(), api.StartInstance{DefinitionID: "sign"}))
}

func TestADelegateIsNamedForWholeDaysAndThePagesSayForWhomTheyAct(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.deploy(signOff)
	run, mia, finn := o.askToSign("lin"), o.as("mia"), o.as("finn")
	mia.post("/me/away", form{"delegate": "mia", "lastDay": "2001-01-01"}).is(http.StatusUnprocessableEntity).
		blames("delegate", "someone else").blames("lastDay", "neither past")
	mia.post("/me/away", form{"delegate": "finn", "firstDay": "2001-01-01", "lastDay": "2200-01-31"}).leadsTo("/me")
	made := must(o.admin.Delegations(t.Context(), api.DelegationQuery{})).Items[0]
	equal(t, "the end", made.Until.Format(time.DateTime), "2200-02-01 00:00:00")
	mia.get("/me").is(http.StatusOK, "Finn Larsen stands in for Mia Keller", "1 Jan 2001 to 31 Jan 2200")
	finn.get("/users/mia/away").is(http.StatusForbidden)

	item := "/items/" + run.WorkItems[0].ID
	finn.get("/inbox").is(http.StatusOK, "For Mia Keller")
	finn.get("/requests/"+run.ID).is(http.StatusOK, "Your turn")
	finn.get(item).is(http.StatusOK, "You act as the delegate of Mia Keller").lacks("As an admin")
	finn.post(item, form{"action": "approve"}).leadsTo("/")
	mia.get("/requests/"+run.ID).is(http.StatusOK, "As the delegate of Mia Keller", "it is their own request")

	o.as("ada").post("/users/mia/away", form{"end": made.ID}).leadsTo("/users/mia/away")
	finn.get("/me").is(http.StatusOK).lacks("stands in for")
}

func TestDisablingSomeoneLeadsToTheHandoverOfTheirWork(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.deploy(signOff)
	o.givePassword("ada")
	run, ada := o.askToSign("lin"), o.as("ada")
	o.askToSign("finn")
	etag := ada.get("/users/mia").find(`name="etag" value="(\w+)"`)
	page := ada.post("/users/mia", form{"name": "Mia Keller", "disabled": "yes", "etag": etag}).
		leadsTo("/users/mia/handover")
	ada.get(page).is(http.StatusOK, run.WorkItems[0].ID)
	ada.get("/stranded").is(http.StatusOK, run.WorkItems[0].ID, "Hand over the work of Mia Keller")
	ada.get("/staff-list?created=0").is(http.StatusOK, "wait only for disabled people")
	ada.get("/users/mia/away").is(http.StatusOK).lacks("Name the delegate")
	o.as("lin").get("/stranded").is(http.StatusForbidden)

	ada.post(page, form{"successor": "typo"}).is(http.StatusUnprocessableEntity, "no user")
	ada.post(page, form{"successor": "finn"}).
		is(http.StatusOK, "Steps handed over: 1. Left: 1.", "Finn Larsen may not act")
	ada.post(page, form{"successor": "rosa"}).leadsTo(page)
	ada.get("/stranded").is(http.StatusOK, "Nothing is stranded")
	ada.get("/staff-list?created=0").is(http.StatusOK).lacks("wait only for disabled people")
	ada.get("/requests/"+run.ID).is(http.StatusOK, "passed it from Mia Keller to Finn Larsen")
	ada.get("/requests/"+o.askToSign("lin").ID).
		is(http.StatusOK, "their account is disabled", "Rosa Marin is asked instead")
}

func TestAHandoverSaysThatARequestIsDamaged(t *testing.T) {
	t.Parallel()
	config := flowledger.Config{Data: t.TempDir()}
	o := serve(t, config)
	for id, user := range staff {
		must(o.admin.PutUser(t.Context(), id, user))
	}
	o.deploy(signOff)
	damaged := o.askToSign("lin")
	o.askToSign("lin")
	enginetest.OK(t, o.engine.Close())
	log := must(stores.OpenLog(t.Context(), "", config.Data, enginetest.Quiet))
	enginetest.AppendForeign(t, log, events.KindInstance, damaged.ID)
	enginetest.OK(t, log.Close())

	serve(t, config).as("ada").post("/users/mia/handover", form{"successor": "finn"}).
		is(http.StatusOK, "Steps handed over: 1. Left: 1.", "This request is damaged")
}

func TestACalendarIsTypedAsPeopleWriteItAndLosesNobodysChange(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	omar := o.as("omar")
	omar.post("/new-calendar", form{"id": "cn", "timeZone": "China", "mon": "9-5", "holidays": "1 October"}).
		is(http.StatusUnprocessableEntity, "1 October").
		blames("timeZone", "no such").blames("mon", "Write hours").blames("holidays", "neither a date")
	typed := form{
		"id": "cn", "timeZone": "Asia/Shanghai", "mon": "9：00-12:00，13:00–18:00",
		"holidays": "2030/10/1 至 2030/10/3\n2030-01-01, 2030-10-02", "workdays": "2030.10.12",
	}
	omar.post("/new-calendar", typed).leadsTo("/calendars")
	saved := must(o.admin.Calendar(t.Context(), "cn"))
	equal(t, "the dates", fmt.Sprint(saved.Holidays, saved.Workdays),
		"[2030-01-01 2030-10-01 2030-10-02 2030-10-03] [2030-10-12]")
	omar.get("/calendars/cn").is(http.StatusOK, "2030-01-01\n2030-10-01 ~ 2030-10-03")

	typed["etag"], typed["holidays"] = "0", "2031-05-01"
	omar.post("/calendars/cn", typed).
		is(http.StatusPreconditionFailed, "2031-05-01", "As it is saved now", "2030-10-03")
	o.as("lin").post("/calendars/cn/delete", nil).is(http.StatusForbidden)
	omar.post("/calendars/cn/delete", nil).leadsTo("/calendars")
}

func TestATableIsUploadedTriedAndDownloaded(t *testing.T) {
	t.Parallel()
	omar := newOffice(t).as("omar")
	omar.uploadTable("/new-decision", "limits", "amount,=who\n1,mia\n(9..,ada").
		is(http.StatusUnprocessableEntity, "Row 3")
	page := omar.uploadTable("/new-decision", "limits",
		"amount,cost centre,=who\n<= 5,007,<b>mia\n> 5,,ada").leadsTo("/decisions/limits")
	omar.uploadTable("/new-decision", "limits", "=who\nmax").blames("id", "exists already")
	omar.get(page+"?try=yes&given.amount=5&given.cost+centre=007").is(http.StatusOK, "Rule 1 matches").lacks("<b>mia")
	omar.get(page+"?try=yes&given.amount=5&given.cost+centre=x").is(http.StatusOK, "No rule matches")
	omar.uploadTable(page, "", omar.get(page+"/download").is(http.StatusOK).html).leadsTo(page)
	omar.get(page).is(http.StatusOK, `decide("limits", {amount: amount, "cost centre": $env["cost centre"]})`)
	omar.post(page+"/delete", nil).leadsTo("/decisions")
}

func TestAnAuditorReadsTheOrganisationAndIsOfferedNoChange(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.tourOfRules(map[string]string{})
	must(o.admin.PutDepartment(t.Context(), "ops", api.PutDepartment{Name: "Operations", Head: "leaver"}))
	must(o.admin.PutUser(t.Context(), "aud", api.PutUser{Roles: []api.Role{api.RoleAuditor}}))
	aud := o.as("aud")
	posting, link := regexp.MustCompile(`(?s)<form [^>]*method="post".*?</form>`), regexp.MustCompile(`href="(/[^"]*)"`)
	for path, text := range map[string]string{
		"/users": "Lea Verne", "/users/leaver": "Lea Verne", "/users/leaver/handover": "Jun Ito", "/stranded": "Lea Verne",
		"/users/rosa/away": "stands in for Rosa Marin", "/users/leaver/away": "Paused", "/tokens": "In use",
		"/departments": "Operations", "/departments/ops": "Lea Verne", "/calendars": "Shanghai office",
		"/calendars/tour": "2030-10-12", "/decisions": "costCentre", "/decisions/tour?try=yes": "Rule 3 matches",
	} {
		_, main, _ := strings.Cut(aud.get(path).is(http.StatusOK, text).html, "<main")
		for _, form := range posting.FindAllString(main, -1) {
			equal(t, "a button on "+path, strings.Contains(form, "<button"), false)
		}
		for _, found := range link.FindAllStringSubmatch(main, -1) {
			equal(t, "a link to a form on "+path, strings.HasPrefix(found[1], "/new-"), false)
			aud.get(found[1]).is(http.StatusOK)
		}
	}
}

func TestAbsenceAndHandoverSurviveBackAndReload(t *testing.T) {
	t.Parallel()
	chromium := testservers.Chromium(t)
	o := newOffice(t)
	o.deploy(signOff)
	o.givePassword("ada")
	o.askToSign("lin")
	o.askToSign("finn")
	ada := o.newTab(chromium)
	run(ada, chromedp.EmulateViewport(1280, 600))
	ada.signIn("ada", password)
	pick := func(control, typed, name string) {
		ada.fill(control+".search", typed)
		ada.sees("[role=option]", name)
		ada.click("[role=option]")
	}
	equal(t, "whether one's own page is in sight below a long menu",
		run(ada, chromedp.Evaluate[bool](`document.querySelector(".me").getBoundingClientRect().bottom <= innerHeight`)),
		true)
	ada.follow(`.me a`)
	pick("delegate", "lars", "Finn Larsen")
	ada.follow("#away button.primary")
	ada.reload()
	ada.sees("#away li", "Finn Larsen stands in for")
	equal(t, "the delegations", len(must(o.admin.Delegations(t.Context(), api.DelegationQuery{})).Items), 1)

	ada.visit("/users/mia")
	ada.click("[name=disabled]")
	ada.follow("main button.primary")
	ada.sees("h1", "Hand over the work of Mia Keller")
	ada.back()
	ada.until(`document.querySelector("[name=disabled]:checked")`)
	ada.follow(`main a[href$="/handover"]`)
	pick("successor", "lars", "Finn Larsen")
	ada.follow("main button.primary")
	ada.sees(".rows .fault", "Finn Larsen may not act")
	pick("successor", "ros", "Rosa Marin")
	ada.follow("main button.primary")
	ada.reload()
	ada.sees("main", "Nothing is waiting for them.")
	ada.sees("main", "Their successor is Rosa Marin.")
}

// tourOfRules adds the pages of a leaver, a delegate, a calendar and a decision table to a tour.
func (o *office) tourOfRules(pages map[string]string) {
	ctx, day := o.t.Context(), []string{"09:00-12:00", "13:00-18:00"}
	must(o.admin.PutCalendar(ctx, "tour", api.PutCalendar{
		Name: "Shanghai office", TimeZone: "Asia/Shanghai",
		Hours:    map[string][]string{"mon": day, "tue": day, "fri": day[:1]},
		Holidays: []string{"2030-01-01", "2030-10-01", "2030-10-02"}, Workdays: []string{"2030-10-12"},
	}))
	must(o.admin.PutDecisionTable(ctx, "tour",
		[]byte("costCentre,amount,=approver,=limit\n\"CC1, CC2\",<= 5000,mia,5000\nCC1,(5000..50000],finn,50000\n,,ada,")))
	must(o.admin.PutUser(ctx, "leaver", api.PutUser{Name: "Lea Verne"}))
	must(o.admin.PutUser(ctx, "junior", api.PutUser{Name: "Jun Ito", Manager: "leaver"}))
	o.deploy(strings.ReplaceAll(signOff, "mia", "leaver"))
	acted := o.askToSign("lin")
	must(o.admin.Delegate(ctx, api.NewDelegation{User: "leaver", To: "finn"}))
	must(o.engine.As("", "finn").Finish(ctx, acted.WorkItems[0].ID, api.Finish{}))
	o.askToSign("lin")
	must(o.admin.PutUser(ctx, "leaver", api.PutUser{Name: "Lea Verne", Disabled: true}))
	must(o.admin.Delegate(ctx,
		api.NewDelegation{User: "ada", To: "finn", Until: time.Now().AddDate(0, 0, 9), DefinitionIDs: []string{"leave"}}))
	must(o.admin.Delegate(ctx, api.NewDelegation{User: "rosa", To: "ada"}))
	maps.Copy(pages, map[string]string{
		"away": "/users/rosa/away", "handover": "/users/leaver/handover", "stranded": "/stranded",
		"request-delegated": "/requests/" + acted.ID, "item-delegated": "/items/" + acted.ID + ".3",
		"calendars": "/calendars", "calendar": "/calendars/tour", "decisions": "/decisions", "new-decision": "/new-decision",
		"decision": "/decisions/tour?try=yes&given.costCentre=CC1&given.amount=7000",
	})
}
