package console_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/internal/web/sso"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
)

// Several nodes use these stores, so none of them may close them.
type (
	sharedLog   struct{ events.Log }
	sharedViews struct{ projections.Views }
)

func (sharedLog) Close() error   { return nil }
func (sharedViews) Close() error { return nil }

// company is a provider, and two nodes behind one address. Sign-ins begin at one node and end at the other.
type company struct {
	tab
	provider *testservers.IdentityProvider
	nodes    atomic.Pointer[[2]enginetest.Node]
}

func newCompany(t *testing.T) *company {
	c := &company{}
	chromium := testservers.Chromium(t)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		node := c.nodes.Load()[0]
		if r.URL.Path == "/sign-in/callback" {
			node = c.nodes.Load()[1]
		}
		node.Handler().ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	c.provider = testservers.OpenIDProvider(t, front.URL+"/sign-in/callback")
	c.tab = (&office{t: t, url: front.URL}).newTab(chromium)
	return c
}

// configure gives the company new nodes on empty stores.
func (c *company) configure(t *testing.T, config sso.Config) {
	config.Issuer, config.ClientID, config.ClientSecret, config.Tenant = c.provider.Issuer, "flowledger", "secret", "acme"
	stores := enginetest.NewCluster(t, 0)
	var nodes [2]enginetest.Node
	for i := range nodes {
		nodes[i] = enginetest.NodeOf(t, must(engine.Start(engine.Config{
			Log: "shared", Views: "shared", AdminToken: enginetest.RootToken, Logger: enginetest.Quiet, SingleSignOn: config,
		}, sharedLog{stores.Log}, sharedViews{stores.Views}))).In("acme")
	}
	c.nodes.Store(&nodes)
	c.office = &office{t: t, url: c.url, admin: nodes[1].Service}
}

// signOn gives the id of the user whom the browser is then signed in as, or else the cause that the page shows.
func (c *company) signOn(next testservers.SignIn) string {
	c.t.Helper()
	c.provider.Expect(next)
	c.visit("/me")
	c.follow("#sign-on")
	c.follow("#confirm")
	shown := run(c.tab, chromedp.Evaluate[string](`document.querySelector(".alert p, .head p").textContent`))
	if run(c.tab, chromedp.Evaluate[bool](`location.pathname === "/me"`)) {
		c.follow("#sign-out")
	}
	return shown
}

func (c *company) signOnAs(claims model.Variables) string {
	return c.signOn(testservers.SignIn{Claims: claims})
}

func (c *company) user(id string) api.User { return must(c.admin.User(c.t.Context(), id)) }

const (
	signOnFailed = "Try again. If it keeps failing, an admin finds the cause in the server's log."
	accountTaken = "There is an account of your name, and nothing proves that it is yours. Ask an admin."
)

func TestSingleSignOn(t *testing.T) {
	t.Parallel()
	c, ctx := newCompany(t), t.Context()
	boss := api.PutUser{Roles: []api.Role{api.RoleAdmin}, Email: new("ada@example.com")}

	t.Run("makes a person at their first sign-in, with the provider's groups and no role", func(t *testing.T) {
		c.configure(t, sso.Config{GroupsClaim: "groups"})
		claims := model.Variables{
			"sub": "u1", "name": "Lin Wei", "email": "lin@example.com", "email_verified": true,
			"groups": []string{"admin", "/sales/north"}, "roles": []string{"admin"},
		}
		equal(t, "the user", c.signOnAs(claims), "u1")
		lin := c.user("u1")
		equal(t, "what is known", fmt.Sprintln(lin.Name, lin.Email, lin.Groups, lin.Roles),
			"Lin Wei lin@example.com [admin sales-north] []\n")
		equal(t, "the user after the key has changed",
			c.signOn(testservers.SignIn{Claims: model.Variables{"sub": "u1"}, Rotates: true}), "u1")
		equal(t, "the groups left", len(c.user("u1").Groups), 0)
		must(c.admin.PatchUser(ctx, "u1", api.PatchUser{Disabled: new(true)}))
		equal(t, "the answer to a leaver", c.signOnAs(claims), "Your account is disabled. Ask an admin.")
	})

	t.Run("lets nobody in on an answer that is wrong", func(t *testing.T) {
		c.configure(t, sso.Config{})
		faults := map[string]testservers.SignIn{
			"state": {WrongState: true}, "signature": {WrongKey: true}, "consent": {Denies: true},
			"nonce":            {Forged: model.Variables{"nonce": "another"}},
			"audience":         {Forged: model.Variables{"aud": "another"}},
			"authorised party": {Forged: model.Variables{"aud": []string{"flowledger", "another"}, "azp": "another"}},
			"issuer":           {Forged: model.Variables{"iss": "another"}},
			"expiry":           {Forged: model.Variables{"exp": time.Now().Add(-time.Hour).Unix()}},
		}
		for name, wrong := range faults {
			wrong.Claims = model.Variables{"sub": "u1"}
			equal(t, "the answer to a wrong "+name, c.signOn(wrong), signOnFailed)
		}
		equal(t, "the users", len(must(c.admin.Users(ctx, api.UserQuery{})).Items), 0)
		enginetest.Contains(t, c.nodes.Load()[1].Metrics(),
			fmt.Sprintf(`_count{code="unauthenticated",operation="singleSignOn"} %d`, len(faults)))
		harmless := testservers.SignIn{Claims: model.Variables{"sub": "u1"}, Forged: model.Variables{"note": "signed anew"}}
		equal(t, "the user of a token that was only signed anew", c.signOn(harmless), "u1")
	})

	t.Run("gives no account for a name that people choose", func(t *testing.T) {
		c.configure(t, sso.Config{UserClaim: "preferred_username"})
		must(c.admin.PutUser(ctx, "ada", boss))
		equal(t, "the answer", c.signOnAs(model.Variables{"sub": "u1", "preferred_username": "Ada"}), accountTaken)
		equal(t, "a new user", c.signOnAs(model.Variables{"sub": "u1", "preferred_username": "lin"}), "lin")
		equal(t, "that user, renamed", c.signOnAs(model.Variables{"sub": "u1", "preferred_username": "ada"}), "lin")
	})

	t.Run("finds an account by a verified address, for one identity", func(t *testing.T) {
		c.configure(t, sso.Config{UserClaim: "email"})
		must(c.admin.PutUser(ctx, "ada", boss))
		address := func(subject string, verified bool) model.Variables {
			return model.Variables{"sub": subject, "email": "Ada@example.com", "email_verified": verified}
		}
		equal(t, "the answer", c.signOnAs(address("u1", false)),
			"Verify your mail address with your company's sign-in first.")
		equal(t, "the user", c.signOnAs(address("u2", true)), "ada")
		equal(t, "the answer to another", c.signOnAs(address("u3", true)), accountTaken)
		must(c.admin.PatchUser(ctx, "ada", api.PatchUser{SingleSignOn: new(false)}))
		equal(t, "the user once untied", c.signOnAs(address("u3", true)), "ada")
	})

	t.Run("finds an account by a claim that the operator trusts", func(t *testing.T) {
		c.configure(t, sso.Config{UserClaim: "preferred_username", TrustUserClaim: true})
		must(c.admin.PutUser(ctx, "ada", boss))
		equal(t, "the user", c.signOnAs(model.Variables{"sub": "u1", "preferred_username": "ada"}), "ada")
	})

	t.Run("says so while the provider is away", func(t *testing.T) {
		c.configure(t, sso.Config{})
		c.provider.Kill()
		c.stranger().get("/sign-in/sso").is(http.StatusServiceUnavailable, signOnFailed, `name="password"`)
	})
}

func TestSettingsOfSingleSignOnAreCheckedAtTheStart(t *testing.T) {
	const issuer = "http://127.0.0.1"
	for cause, settings := range map[string]flowledger.SingleSignOn{
		"needs both": {Issuer: issuer}, "is no URL": {Issuer: "127.0.0.1", ClientID: "c"},
		"themselves": {Issuer: issuer, ClientID: "c", GroupsClaim: "nickname"},
	} {
		_, err := flowledger.Open(flowledger.Config{Log: "memory:", Views: "memory:", SingleSignOn: settings})
		enginetest.Contains(t, fmt.Sprint(err), cause)
	}
	newOffice(t).stranger().get("/sign-in/sso").is(http.StatusNotFound)
}
