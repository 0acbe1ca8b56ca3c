package console_test

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/console"
)

// oneOfEach makes what a path can name, and gives a function that puts its id into a route.
func (o *office) oneOfEach() func(route string) (address string) {
	const id = "zanzibar"
	ctx, item := o.t.Context(), o.requestTrip("Oslo in May")
	o.deploy(strings.Replace(trip, "Manager's", "Lead's", 1))
	must(o.admin.PutPackage(ctx, api.Package{ID: id}))
	must(o.admin.PutDepartment(ctx, id, api.PutDepartment{}))
	must(o.admin.PutCalendar(ctx, id, api.PutCalendar{Hours: map[string][]string{"mon": {"09:00-17:00"}}}))
	must(o.admin.PutDecisionTable(ctx, id, []byte("amount,=approver\n,mia")))
	must(o.admin.PutConnection(ctx, id, api.PutConnection{URL: o.url}))
	must(o.admin.PutWebhook(ctx, id, api.PutWebhook{URL: o.url, DefinitionIDs: []string{"none"}}))
	ids := map[string]string{
		"items": item.ID, "requests": item.InstanceID, "instances": item.InstanceID, "users": "lin",
		"definitions": "trip", "start": "trip", "reports": "trip", "parked": o.park(1)[0].ID,
		"tokens": must(o.admin.CreateToken(ctx, api.CreateToken{User: "rosa"})).ID,
	}
	return func(route string) string {
		_, address, _ := strings.Cut(strings.TrimSuffix(route, "{$}"), " ")
		return strings.ReplaceAll(address, "{id}", cmp.Or(ids[strings.Split(address, "/")[1]], id))
	}
}

// opened are the routes of pages. A stream never ends, and files have tests of their own.
func opened() []string {
	return slices.DeleteFunc(console.Routes(), func(route string) bool {
		return !strings.HasPrefix(route, "GET ") || route == "GET /inbox/changes" || strings.Contains(route, "/files/")
	})
}

var everyRole = []api.Role{api.RoleUser, api.RoleWorker, api.RoleApp, api.RoleDesigner, api.RoleAuditor, api.RoleAdmin}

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
		`parked)|/(migrate|erase|delete)$`)
	forAuditors := regexp.MustCompile(`^/(audit|health|tokens|users|stranded|departments|privacy)|/retention$`)
	forDesigners := regexp.MustCompile(`^/(templates|new-(definition|package|calendar|decision))$|` +
		`^/definitions/trip/(edit|publish|retract)$`)
	for _, role := range everyRole {
		t.Run(string(role), func(t *testing.T) {
			t.Parallel()
			o := newOffice(t)
			must(o.admin.PutUser(t.Context(), "lin", api.PutUser{Roles: []api.Role{role}}))
			lin := o.as("lin")
			var offers []offer
			links := map[string]string{}
			addressOf := o.oneOfEach()
			for _, route := range opened() {
				address := addressOf(route)
				page := lin.reach(address)
				switch {
				case role == api.RoleAdmin, address == "/users/lin/data" && role != api.RoleApp,
					role == api.RoleAuditor && forAuditors.MatchString(address) && !forAdmins.MatchString(address),
					role == api.RoleDesigner && forDesigners.MatchString(address):
					page.is(http.StatusOK)
				case forAdmins.MatchString(address), forAuditors.MatchString(address),
					forDesigners.MatchString(address) && role != api.RoleDesigner:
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
	addressOf, elsewhere := o.oneOfEach(), o.engine.Admin("elsewhere")
	must(elsewhere.PutUser(t.Context(), "eve", api.PutUser{Roles: []api.Role{api.RoleAdmin}}))
	token := must(elsewhere.CreateToken(t.Context(), api.CreateToken{User: "eve"})).Token
	eve, ada, ownPages := o.stranger().with("Cookie", "flowledger_session="+token), o.as("ada"), 0
	ours := regexp.MustCompile(`Oslo|Keller|Lead&#39;s|Manager&#39;s|zanzibar`)
	for _, route := range opened() {
		page := eve.reach(addressOf(route))
		// Parked work that is not there leads back to its list.
		if strings.Contains(route, "{id}") && !strings.Contains(route, "/parked/") {
			equal(t, "the status of "+route, page.status, http.StatusNotFound)
		} else if page.status >= http.StatusInternalServerError || ours.MatchString(page.html) {
			t.Errorf("%s gives %d, with %q", route, page.status, ours.FindString(page.html))
		}
		if page.status == http.StatusOK {
			ownPages++
		}
	}
	equal(t, "whether her own pages open", ownPages > 20, true)
	eve.get("/users").is(http.StatusOK, "eve")
	// Posts come last, since some make things of her own under the same ids.
	for _, route := range opened() {
		for _, offered := range offersOn(addressOf(route), ada.reach(addressOf(route))) {
			eve.post(offered.action, form{offered.name: offered.value})
		}
	}
	for route, posted := range postings {
		if route != "POST /sign-out" {
			eve.post(addressOf(route), posted.fields)
		}
	}
	equal(t, "the events that she wrote here", o.eventsBy("eve"), 0)
}
