package console_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/console"
)

// everyAddress gives one for each page that is opened with GET, making what its path has to name.
func (o *office) everyAddress() (addresses []string) {
	ctx, item := o.t.Context(), o.requestTrip("Oslo in May")
	o.deploy(strings.Replace(trip, "Manager's", "Lead's", 1))
	must(o.admin.PutPackage(ctx, api.Package{ID: "x"}))
	must(o.admin.PutDepartment(ctx, "x", api.PutDepartment{}))
	must(o.admin.PutCalendar(ctx, "x", api.PutCalendar{Hours: map[string][]string{"mon": {"09:00-17:00"}}}))
	must(o.admin.PutDecisionTable(ctx, "x", []byte("amount,=approver\n,mia")))
	must(o.admin.PutConnection(ctx, "x", api.PutConnection{URL: o.url}))
	must(o.admin.PutWebhook(ctx, "x", api.PutWebhook{URL: o.url, DefinitionIDs: []string{"none"}}))
	ids := map[string]string{
		"items": item.ID, "requests": item.InstanceID, "instances": item.InstanceID, "users": "lin",
		"definitions": "trip", "start": "trip", "reports": "trip", "parked": o.park(1)[0].ID,
	}
	for _, route := range console.Routes() {
		address, isOpened := strings.CutPrefix(strings.TrimSuffix(route, "{$}"), "GET ")
		if !isOpened || address == "/inbox/changes" || strings.Contains(address, "/files/") {
			continue // A stream never ends, and files have tests of their own.
		}
		id, known := ids[strings.Split(address, "/")[1]]
		if !known {
			id = "x"
		}
		addresses = append(addresses, strings.ReplaceAll(address, "{id}", id))
	}
	return addresses
}

// offer is a button of a form that is posted.
type offer struct{ page, action, name, value string }

var (
	postedForm = regexp.MustCompile(`(?s)<form([^>]*method="post"[^>]*)>(.*?)</form>`)
	button     = regexp.MustCompile(`<button([^>]*)>`)
)

func offersOn(address string, page answer) (offers []offer) {
	attribute := func(name, in string) string { return strings.Join(groupsOf(` `+name+`="([^"]*)"`, in), "") }
	for _, posted := range postedForm.FindAllStringSubmatch(page.html, -1) {
		for _, found := range button.FindAllStringSubmatch(posted[2], -1) {
			o := offer{address, attribute("action", posted[1]), attribute("name", found[1]), attribute("value", found[1])}
			if o.action == "" {
				o.action = address
			}
			if o.action != "/sign-out" && attribute("type", found[1]) != "button" {
				offers = append(offers, o)
			}
		}
	}
	return offers
}

// destroys is 1 for an offer after which others would find nothing.
func (o offer) destroys() int {
	if regexp.MustCompile(`delete|retract|withdraw`).MatchString(o.action + o.value) {
		return 1
	}
	return 0
}

func TestAPageThatOpensOffersNothingThatTheRoleForbids(t *testing.T) {
	t.Parallel()
	forAdmins := regexp.MustCompile(`^/(new-(user|department|webhook|connection)|staff-list|webhooks|connections|mail|` +
		`parked)|/(migrate|erase)$`)
	forAuditors := regexp.MustCompile(`^/(audit|health|tokens|users|stranded|departments|privacy)|/retention$`)
	for _, role := range []api.Role{api.RoleUser, api.RoleWorker, api.RoleDesigner, api.RoleAuditor, api.RoleAdmin} {
		t.Run(string(role), func(t *testing.T) {
			t.Parallel()
			o := newOffice(t)
			must(o.admin.PutUser(t.Context(), "lin", api.PutUser{Roles: []api.Role{role}}))
			lin := o.as("lin")
			var offers []offer
			links := map[string]string{}
			for _, address := range o.everyAddress() {
				page := lin.reach(address)
				switch {
				case role == api.RoleAdmin, address == "/users/lin/data",
					role == api.RoleAuditor && forAuditors.MatchString(address) && !forAdmins.MatchString(address):
					page.is(http.StatusOK)
				case forAdmins.MatchString(address), forAuditors.MatchString(address):
					page.is(http.StatusForbidden)
				}
				if page.status != http.StatusOK || role == api.RoleAdmin {
					continue
				}
				offers = append(offers, offersOn(strings.TrimPrefix(page.of, "GET "), page)...)
				for _, link := range groupsOf(`<a [^>]*href="(/[^"#]*)`, page.html) {
					links[link] = address
				}
			}
			for link, page := range links {
				if lin.reach(link).status == http.StatusForbidden {
					t.Errorf("%s links to %s, which is refused", page, link)
				}
			}
			slices.SortStableFunc(offers, func(a, b offer) int { return a.destroys() - b.destroys() })
			for _, offered := range offers {
				fields := form{"id": "new", "source": trip, offered.name: offered.value}
				if lin.post(offered.action, fields).status == http.StatusForbidden {
					t.Errorf("%s offers %s %s, which is refused when it is sent", offered.page, offered.action, offered.value)
				}
			}
		})
	}
}

func TestAnotherTenantsAdminFindsNothingOnAnyPage(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	addresses, elsewhere := o.everyAddress(), o.engine.Admin("elsewhere")
	must(elsewhere.PutUser(t.Context(), "eve", api.PutUser{Roles: []api.Role{api.RoleAdmin}}))
	token := must(elsewhere.CreateToken(t.Context(), api.CreateToken{User: "eve"})).Token
	eve, opened := o.stranger().with("Cookie", "flowledger_session="+token), 0
	ours := regexp.MustCompile(`Oslo|Keller|Lead&#39;s|Manager&#39;s`)
	for _, address := range addresses {
		page := eve.reach(address)
		if page.status >= http.StatusInternalServerError || ours.MatchString(page.html) {
			t.Errorf("%s gives %d, with %q", address, page.status, ours.FindString(page.html))
		}
		if page.status == http.StatusOK {
			opened++
		}
		// What the pages of our own admin offer does nothing here either.
		for _, offered := range offersOn(address, o.as("ada").reach(address)) {
			eve.post(offered.action, form{offered.name: offered.value})
		}
	}
	equal(t, "whether her own pages open", opened > 20, true)
	equal(
		t,
		"the events that she wrote here",
		len(must(o.admin.Events(t.Context(), api.EventQuery{Actor: "eve"})).Items),
		0,
	)
}
