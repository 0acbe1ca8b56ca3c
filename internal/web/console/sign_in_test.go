package console_test

import (
	"net/http"
	"testing"

	"github.com/flowledger/flowledger/api"
)

func cookieOf(t *testing.T, a answer, name string) *http.Cookie {
	t.Helper()
	for _, line := range a.header.Values("Set-Cookie") {
		if cookie := must(http.ParseSetCookie(line)); cookie.Name == name {
			return cookie
		}
	}
	t.Fatalf("%s sets no cookie %s", a.of, name)
	return nil
}

func TestSigningInAndOut(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes many passwords")
	}
	t.Parallel()
	o := newOffice(t)
	o.givePassword("lin")
	stranger := o.stranger()
	equal(t, "where a stranger is sent", stranger.get("/inbox?view=done").leadsTo("/sign-in"),
		"/sign-in?next=%2Finbox%3Fview%3Ddone")
	stranger.post("/sign-in", form{"user": "lin", "password": "a wrong guess"}).
		is(http.StatusUnauthorized, "The name or the password is wrong.", `value="lin"`).lacks("a wrong guess")

	welcome := stranger.with("X-Forwarded-Proto", "https").
		post("/sign-in", form{"user": "lin", "password": password, "next": "/requests"})
	welcome.leadsTo("/requests")
	cookie := cookieOf(t, welcome, "flowledger_session")
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || !cookie.Secure || cookie.MaxAge <= 0 {
		t.Errorf("the cookie is %+v", cookie)
	}
	lin := stranger.with("Cookie", cookie.Name+"="+cookie.Value)
	lin.get("/inbox").is(http.StatusOK, "Lin Wei")
	lin.get("/v1/me").is(http.StatusUnauthorized)

	lin.post("/sign-out", nil).leadsTo("/sign-in")
	lin.get("/inbox").leadsTo("/sign-in")
}

func TestSigningInLeadsToNoOtherSite(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes many passwords")
	}
	t.Parallel()
	o := newOffice(t)
	o.givePassword("lin")
	for _, next := range []string{"https://other.example", "//other.example", `/\other.example`, "/\t/other.example"} {
		equal(t, "where "+next+" leads",
			o.stranger().post("/sign-in", form{"user": "lin", "password": password, "next": next}).leadsTo("/"), "/")
	}
}

func TestSomeoneOfAnotherTenantSeesOnlyThat(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes passwords")
	}
	t.Parallel()
	o := newOffice(t)
	item := o.requestTrip("Oslo in May")
	must(o.engine.Admin("acme").
		PutUser(t.Context(), "ada", api.PutUser{Password: password, Roles: []api.Role{api.RoleAdmin}}))
	cookie := cookieOf(t, o.stranger().post("/sign-in", form{"tenant": "acme", "user": "ada", "password": password}),
		"flowledger_session")
	ada := o.stranger().with("Cookie", cookie.Name+"="+cookie.Value)
	ada.get("/instances").is(http.StatusOK).lacks("Oslo")
	ada.get("/audit").is(http.StatusOK, "added the user ada").lacks("Lin Wei", "Oslo")
	ada.get("/items/" + item.ID).is(http.StatusNotFound)
}

func TestAFormSentAfterTheSignInEndedIsHandedBack(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	item := o.requestTrip("Oslo in May")
	o.stranger().with("Cookie", "flowledger_session=expired").with("Referer", o.url+"/items/"+item.ID).
		post("/items/"+item.ID, form{"action": "reject", "comment": "A long and careful reason"}).
		is(http.StatusUnauthorized, "You were signed out", "A long and careful reason", `name="next" value="/items/`+item.ID)
	equal(t, "the status", o.instance(item.InstanceID).Status, api.StatusRunning)
}
