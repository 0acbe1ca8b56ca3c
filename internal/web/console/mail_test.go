package console_test

import (
	"net/http"
	"regexp"
	"slices"
	"testing"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func mailThrough(server *testservers.MailServer) flowledger.Mail {
	return flowledger.Mail{SMTP: "smtp://" + server.Address, From: "flow@flow.example", PublicURL: "https://flow.example"}
}

func newMailingOffice(t *testing.T) (*office, *testservers.MailServer) {
	server := testservers.SMTP(t, testservers.SMTPOptions{})
	o := serve(t, flowledger.Config{Mail: mailThrough(server)})
	for _, id := range []string{"mia", "lin"} {
		must(o.admin.PutUser(t.Context(), id, api.PutUser{Email: new(id + "@office.example")}))
	}
	must(o.admin.PutUser(t.Context(), "ada", api.PutUser{Roles: []api.Role{api.RoleAdmin}}))
	o.deploy(signOff)
	return o, server
}

func TestAnAdminSeesABounceAndHasItSentAgain(t *testing.T) {
	t.Parallel()
	newOffice(t).as("ada").get("/mail").is(http.StatusOK, "Mail is off")
	o, server := newMailingOffice(t)
	server.Refuse("mia@office.example", 550)
	o.askToSign("lin")
	bounced := enginetest.AwaitMail(t, o.admin, enginetest.Exactly(1, api.DeliveryFailed))[0]
	ada := o.as("ada")
	o.as("lin").get("/mail").is(http.StatusForbidden)
	ada.get("/mail").is(http.StatusOK, "…: 550", "correct it under Users")

	must(o.admin.PatchUser(t.Context(), "mia", api.PatchUser{Email: new("keller@office.example")}))
	ada.post("/mail", form{"action": "retry", "delivery": bounced.ID}).leadsTo("/mail")
	server.Await("keller@office.example", 1)
	ada.post("/mail", form{"action": "test"}).is(http.StatusUnprocessableEntity, "You have no mail address")
	must(o.admin.PatchUser(t.Context(), "ada", api.PatchUser{Email: new("ada@office.example")}))
	ada.post("/mail", form{"action": "test"}).leadsTo("/mail")
	server.Await("ada@office.example", 1)
}

func TestAMailLeadsToItsItemAndToOptingOut(t *testing.T) {
	t.Parallel()
	chromium := testservers.Chromium(t)
	o, server := newMailingOffice(t)
	o.givePassword("mia")
	o.askToSign("lin")
	links := regexp.MustCompile(`https://flow.example(\S+)`).FindAllStringSubmatch(server.Await("", 1)[0].Text, -1)
	mia := o.newTab(chromium)
	mia.visit(links[0][1])
	mia.fill("user", "mia")
	mia.fill("password", password)
	mia.follow("main button.primary")
	mia.sees("button[value=approve]", "Approve")

	mia.visit(links[1][1])
	mia.click("[name=mail]:checked")
	mia.follow("#mail button")
	mia.reload()
	mia.until(`document.querySelector("[name=mail]:not(:checked)")`)
	equal(t, "whether she wants mail", must(o.admin.User(t.Context(), "mia")).Mail, false)
}

// tourOfMail adds the page of mail, with a bounce.
func (o *office) tourOfMail(server *testservers.MailServer, pages map[string]string) {
	server.Refuse("mia@typo.example", 550)
	must(o.admin.PatchUser(o.t.Context(), "mia", api.PatchUser{Email: new("mia@typo.example")}))
	o.deploy(signOff)
	o.askToSign("lin")
	enginetest.AwaitMail(o.t, o.admin, func(all []api.NoticeDelivery) bool {
		return slices.ContainsFunc(all, func(d api.NoticeDelivery) bool { return d.Status == api.DeliveryFailed })
	})
	pages["mail"] = "/mail"
}
