package console_test

import (
	"net/http"
	"testing"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
)

func TestSignInForgivesAPhonesCapitalWhereOnePersonIsMeant(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes many passwords")
	}
	t.Parallel()
	o := serve(t, flowledger.Config{})
	for tenant, ids := range map[string][]string{"": {"lin", "Max", "max", "mcKay", "mckay"}, "acme": {"zoë"}} {
		for _, id := range ids {
			must(o.engine.Admin(tenant).PutUser(t.Context(), id, api.PutUser{Name: "I am " + id, Password: password}))
		}
	}
	for _, c := range []struct{ tenant, typed, meant string }{
		{"", "Lin ", "lin"}, {"Default", "LIN", "lin"}, {"", "Max", "Max"}, {"", "max", "max"}, {"Acme ", "Zoë", "zoë"},
		{"", "McKay", ""}, {"", "Nobody", ""}, {"Acme", "Lin", ""},
	} {
		answer := o.stranger().post("/sign-in", form{"tenant": c.tenant, "user": c.typed, "password": password})
		if c.meant == "" {
			answer.is(http.StatusUnauthorized, "The name or the password is wrong.")
			continue
		}
		cookie := cookieOf(t, answer, "flowledger_session")
		o.stranger().with("Cookie", cookie.Name+"="+cookie.Value).get("/me").is(http.StatusOK, "I am "+c.meant)
	}
}

func TestRespellingANameGivesNoMoreGuesses(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes many passwords")
	}
	t.Parallel()
	o := serve(t, flowledger.Config{})
	for _, id := range []string{"lin", "max", "Max"} {
		must(o.admin.PutUser(t.Context(), id, api.PutUser{Password: password}))
	}
	try := func(tenant, user, password string) answer {
		return o.stranger().post("/sign-in", form{"tenant": tenant, "user": user, "password": password})
	}
	// Someone who does not exist is throttled alike.
	for _, spellings := range [][]string{{"lin", "Lin", "LIN", "lIn", "liN"}, {"bob", "Bob", "BOB", "bOb", "boB"}} {
		for _, user := range spellings[1:] {
			try("", user, "wrong").is(http.StatusUnauthorized)
		}
		try("Default", spellings[0], "wrong").is(http.StatusUnauthorized)
		try("", spellings[0], password).is(http.StatusTooManyRequests)
		try("", spellings[1], password).is(http.StatusTooManyRequests)
	}

	for range 4 {
		try("", "max", "wrong").is(http.StatusUnauthorized)
	}
	try("", "Max", password).leadsTo("/")
	try("", "max", "wrong").is(http.StatusUnauthorized)
	try("", "max", password).is(http.StatusTooManyRequests)
}
