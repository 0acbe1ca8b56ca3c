package console_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func TestATypedListIsSplitAtCommasButAKnownNameStaysWhole(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	const fromDirectory = "CN=Audit,OU=Berlin"
	must(o.admin.PutUser(t.Context(), "lin", api.PutUser{Groups: []string{fromDirectory}}))
	ada := o.as("ada")
	ada.post("/users/lin", form{"groups": fromDirectory + "\nfinance, hr，法务、it；hr"}).leadsTo("/users")
	groups := must(o.admin.User(t.Context(), "lin")).Groups
	slices.Sort(groups)
	equal(t, "the groups", fmt.Sprintf("%q", groups), `["CN=Audit,OU=Berlin" "finance" "hr" "it" "法务"]`)

	ada.post("/new-webhook", form{"id": "erp", "url": o.url, "definitionIds": "leave，trip"}).is(http.StatusOK)
	equal(t, "the workflows", fmt.Sprint(must(o.admin.Webhook(t.Context(), "erp")).DefinitionIDs), "[leave trip]")
}

func TestNoAdminsFormOverwritesANewerSave(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	ada, ctx := o.as("ada"), t.Context()
	for page, c := range map[string]struct {
		control string
		save    func(text string)
	}{
		"/users/lin": {"name", func(text string) { must(o.admin.PutUser(ctx, "lin", api.PutUser{Name: text})) }},
		"/departments/x": {"name", func(text string) {
			must(o.admin.PutDepartment(ctx, "x", api.PutDepartment{Name: text}))
		}},
		"/connections/x": {"url", func(text string) {
			must(o.admin.PutConnection(ctx, "x", api.PutConnection{URL: text}))
		}},
		"/webhooks/x/edit": {"url", func(text string) { must(o.admin.PutWebhook(ctx, "x", api.PutWebhook{URL: text})) }},
	} {
		const etag = `name="etag" value="([^"]*)"`
		c.save(o.url + "/first")
		mine := form{"etag": ada.get(page).find(etag), c.control: o.url + "/mine"}
		c.save(o.url + "/theirs")
		refused := ada.post(page, mine).is(api.Stale.Status(), "Nothing was saved", "/mine")
		ada.get(page).is(http.StatusOK, "/theirs")
		mine["etag"] = refused.find(etag)
		ada.post(page, mine).leadsTo("/")
		ada.get(page).is(http.StatusOK, "/mine")
	}
}

func TestAnAdminsReloadAndBackMakeNothingTwice(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	ada := o.newTab(testservers.Chromium(t))
	o.givePassword("ada")
	ada.signIn("ada", password)

	ada.visit("/tokens")
	ada.fill("name", "Nightly run")
	ada.fill("holder.search", "finn")
	ada.click(".picker li")
	ada.follow("main button.primary")
	ada.sees(".alert.good", "shown only once")
	ada.reload()
	ada.sees(".tokens", "Nightly run")
	equal(t, "the tokens", len(must(o.admin.Tokens(t.Context(), api.Paging{})).Items), 1)

	ada.visit("/new-user")
	ada.fill("id", "noor")
	ada.fill("groups", "finance, hr")
	ada.follow("main button.primary")
	equal(t, "the groups", fmt.Sprintf("%q", must(o.admin.User(t.Context(), "noor")).Groups), `["finance" "hr"]`)
	ada.back()
	ada.until(`document.querySelector(".draft-note") && document.querySelector("[name=id]").value === "noor"`)
}
