package console_test

import (
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

var claim = string(must(os.ReadFile("testdata/claim.yaml")))

func newClaimsOffice(t *testing.T) *office {
	o := newOffice(t)
	must(o.admin.PutDepartment(t.Context(), "sales", api.PutDepartment{Name: "Sales"}))
	o.deploy(claim)
	return o
}

func (v visitor) upload(name, content string) string {
	return v.send(http.MethodPost, "/files?control=c&name="+url.QueryEscape(name), content).
		is(http.StatusOK, name).find(`name="c" value="([^"]+)"`)
}

// aClaim is a form that is right, with a blank row between two others.
func (v visitor) aClaim() url.Values {
	return url.Values{
		"var.kind": {"travel"}, "var.day": {"2026-03-01"}, "var.lines": {"0", "4", "7"},
		"var.lines[0].what": {"Taxi"}, "var.lines[0].price": {"0.1"}, "var.lines[0].count": {"3"},
		"var.lines[7].what": {"Hotel"}, "var.lines[7].price": {"４５０"}, "var.lines[7].count": {"2"},
		"var.receipt": {v.upload("发票.pdf", "paid")}, "choice.executors.second": {"finn"},
	}
}

func TestAllFaultsStandBesideTheirFieldsAndNothingIsLost(t *testing.T) {
	t.Parallel()
	lin := newClaimsOffice(t).as("lin")
	fields := lin.aClaim()
	fields.Set("var.kind", "meal")
	fields.Set("var.day", "2019-12-31")
	fields.Set("var.lines[0].price", "1,5")
	fields.Set("var.lines[7].price", "0")
	fields.Set("var.lines[7].what", "")
	fields.Add("var.receipt", lin.upload("a.exe", "x"))
	lin.postValues("/start/claim", fields).
		is(http.StatusUnprocessableEntity, `value="1,5"`, "Taxi</textarea>", "发票.pdf", "a.exe", `value="finn" checked`).
		blames("var.guests", "Fill this in.").blames("var.day", "Not before 1 Jan 2020.").
		blames("var.lines%5B0%5D.price", "could mean 1.5 or 15").blames("var.lines%5B7%5D.price", "At least 0.01 CNY.").
		blames("var.lines%5B7%5D.what", "Fill this in.").blames("var.receipt", ".pdf, .jpg, .png")
	lin.with("Accept-Language", "zh").postValues("/start/claim", fields).
		blames("var.day", "不能早于 2020年1月1日").blames("var.lines%5B7%5D.price", "不能小于 0.01 CNY")

	fields = lin.aClaim()
	fields.Set("var.lines[7].price", "50,000")
	lin.postValues("/start/claim", fields).is(http.StatusUnprocessableEntity, "Ask for a purchase order instead.")
	lin.get("/requests").is(http.StatusOK, "You have made no requests")
}

func TestEveryTypeIsReadFromItsControlAndShownForPeople(t *testing.T) {
	t.Parallel()
	o := newClaimsOffice(t)
	lin := o.stranger().with("Cookie", "flowledger_zone=Asia/Shanghai; flowledger_session="+o.token("lin"))
	fields := lin.aClaim()
	maps.Copy(fields, url.Values{
		"var.guests": {"left over"}, "var.payer": {"sales"}, "var.with": {"max"}, "var.with.search": {"omar"},
		"var.back": {"2026-03-02T09:30"}, "var.paidBy": {"card", "cash"},
	})
	page := lin.postValues("/start/claim", fields).leadsTo("/requests/")
	shown := lin.get(page).is(http.StatusOK, "Travel", "1 Mar 2026", "0.30 CNY", "900.30 CNY", "Sales",
		"Max Brandt, Omar Haddad", "2 Mar 2026 09:30", "card, cash", "Still to come", "Rosa Marin").lacks("left over")
	equal(t, "the time", o.instance(strings.TrimPrefix(page, "/requests/")).Variables["back"], "2026-03-02T09:30:00+08:00")

	file := shown.find(`href="(/requests/[^"]+/files/[^"]+)"`)
	download := o.as("mia").get(file).is(http.StatusOK, "paid")
	equal(t, "the disposition", download.header.Get("Content-Disposition"),
		"attachment; filename*=utf-8''%E5%8F%91%E7%A5%A8.pdf")
	o.as("omar").get(file).is(http.StatusNotFound)
	o.as("mia").get("/files/" + fields.Get("var.receipt")).is(http.StatusNotFound)
}

func TestAnApproverCorrectsTheLinesAndWithdrawingEnds(t *testing.T) {
	t.Parallel()
	o := newClaimsOffice(t)
	lin, mia := o.as("lin"), o.as("mia")
	page := lin.postValues("/start/claim", lin.aClaim()).leadsTo("/requests/")
	lin.get(page).is(http.StatusOK, "Withdraw this request")
	item := "/items/" + o.instance(strings.TrimPrefix(page, "/requests/")).WorkItems[0].ID
	mia.get(item).is(http.StatusOK, `name="var.lines[1].price" value="450.00"`).lacks(`name="var.day"`)
	edit := url.Values{
		"action": {"approve"}, "var.lines": {"1"}, "var.lines[1].what": {"Hotel"}, "var.lines[1].price": {"-1"},
		"var.lines[1].count": {"2"},
	}
	mia.postValues(item, edit).is(http.StatusUnprocessableEntity).blames("var.lines%5B1%5D.price", "At least")
	edit.Set("var.lines[1].price", "450.00")
	mia.postValues(item, edit).leadsTo("/inbox")
	lin.get(page).is(http.StatusOK, "<s>Taxi · 0.10 CNY · 3 · 0.30 CNY</s>", "900.00 CNY").lacks("Withdraw this request")

	page = lin.postValues("/start/claim", lin.aClaim()).leadsTo("/requests/")
	edit.Set("action", "reject")
	edit.Set("var.lines[1].price", "what?")
	mia.postValues("/items/"+o.instance(strings.TrimPrefix(page, "/requests/")).WorkItems[0].ID, edit).leadsTo("/inbox")
}

func TestAFormNeedsNoScriptForRowsOrFiles(t *testing.T) {
	t.Parallel()
	lin := newClaimsOffice(t).as("lin")
	var body strings.Builder
	parts := multipart.NewWriter(&body)
	for _, field := range [][2]string{{"var.lines", "0"}, {"var.lines[0].what", "Taxi"}, {"add-row", "var.lines"}} {
		must(io.WriteString(must(parts.CreateFormField(field[0])), field[1]))
	}
	must(io.WriteString(must(parts.CreateFormFile("var.receipt.upload", "taxi.pdf")), "paid"))
	must(0, parts.Close())
	lin.with("Content-Type", parts.FormDataContentType()).send(http.MethodPost, "/start/claim", body.String()).
		is(http.StatusOK, "Taxi</textarea>", `name="var.lines[1].what"`, `name="var.receipt" value=`).lacks(`class="fault"`)
	fields := lin.aClaim()
	fields.Set("remove-row", "var.lines[0]")
	lin.postValues("/start/claim", fields).is(http.StatusOK, "Hotel</textarea>", "900.00 CNY").lacks("Taxi")
}

func TestAnUploadThatIsRefusedSaysWhy(t *testing.T) {
	t.Parallel()
	o := serve(t, flowledger.Config{MaxFileBytes: 1 << 10})
	must(o.admin.PutUser(t.Context(), "lin", staff["lin"]))
	send := func(who visitor, size int) answer {
		return who.send(http.MethodPost, "/files?name=a", strings.Repeat("a", size))
	}
	send(o.as("lin").with("Accept-Language", "zh"), 2000).is(http.StatusRequestEntityTooLarge, "最大 1 KB")
	send(o.stranger(), 1).is(http.StatusUnauthorized, "Sign in again")
	send(o.as("lin").with("Sec-Fetch-Site", "cross-site"), 1).is(http.StatusForbidden)
}

func TestACommentTakesTextOrFiles(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	page, mia := "/requests/"+o.requestTrip("Oslo in May").InstanceID, o.as("mia")
	mia.post(page+"/comments", nil).is(http.StatusUnprocessableEntity).blames("remark", "Write something")
	comment := form{"once": "1", "remark": "<b>Which hotel?", "remark.files": mia.upload("map.png", "a map")}
	mia.post(page+"/comments", comment).leadsTo(page)
	mia.post(page+"/comments", comment).leadsTo(page)
	shown := o.as("lin").get(page).is(http.StatusOK, "map.png").lacks("<b>")
	equal(t, "the number of comments", strings.Count(shown.html, "Which hotel?"), 1)
	o.as("lin").get(shown.find(`<img src="(/requests/[^"]+)"`)).is(http.StatusOK, "a map")
	must(o.admin.PutUser(t.Context(), "aud", api.PutUser{Roles: []api.Role{api.RoleAuditor}}))
	o.as("aud").get(page).is(http.StatusOK, "Which hotel?").lacks("Write a comment")
	o.as("finn").post(page+"/comments", form{"remark": "Me too"}).is(http.StatusNotFound, "Me too")
}

func TestAnAmendmentBeginsWithWhatWasChosenBefore(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.deploy(`id: d
nodes:
  - {id: start, type: start}
  - {id: a, type: task, candidate: {chosenAt: start}, deadline: {chosenAt: start}, count: {chosenAt: start}}
lines: [{from: start, to: a}]`)
	started := must(o.engine.As("", "lin").StartInstance(t.Context(), api.StartInstance{
		DefinitionID: "d", Choices: api.Choices{
			Executors: map[string][]string{"a": {"mia"}}, Deadlines: map[string]model.Duration{"a": "PT36H"},
			Counts: map[string]int{"a": 1},
		},
	}))
	o.as("mia").post("/items/"+started.WorkItems[0].ID, form{"action": "return", "return": "start"}).leadsTo("/inbox")
	o.as("lin").get("/items/"+o.instance(started.ID).WorkItems[0].ID).is(http.StatusOK, `value="mia" checked`,
		`name="choice.deadline.a" value="36"`, `value="hours" selected`, `name="choice.count.a" value="1"`)
}
