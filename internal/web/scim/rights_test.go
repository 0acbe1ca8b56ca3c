package scim_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/promisetest"
	"github.com/flowledger/flowledger/internal/web/scim"
)

func TestRoutesAreAsPromised(t *testing.T) {
	promisetest.Hold(t, "testdata/scim-routes.txt", scim.Routes())
}

// holding is the provider with the token of a new user of some tenant.
func (p provider) holding(tenant string, role api.Role) provider {
	id := "some-" + string(role)
	Must(p.In(tenant).PutUser(p.T.Context(), id, api.PutUser{Roles: []api.Role{role}}))
	p.token = Must(p.In(tenant).CreateToken(p.T.Context(), api.CreateToken{User: id})).Token
	return p
}

func TestOnlyAnAdminProvisions(t *testing.T) {
	p := newProvider(t)
	for _, role := range []api.Role{api.RoleUser, api.RoleWorker, api.RoleApp, api.RoleDesigner, api.RoleAuditor} {
		holder := p.holding("default", role)
		for _, route := range scim.Routes() {
			holder.send(route, "{}", http.StatusForbidden, `"status":"403"`)
		}
	}
	p.token = "wrong"
	for _, route := range scim.Routes() {
		p.send(route, "{}", http.StatusUnauthorized)
	}
	Contains(t, p.Metrics(), `_count{code="forbidden",operation="scim"}`)
}

func TestAnotherTenantsAdminFindsNoUserOrGroup(t *testing.T) {
	p := newProvider(t)
	p.send("POST /Users", `{"userName":"zanzibar"}`, http.StatusCreated)
	p.send("POST /Groups", `{"displayName":"zanzibar","members":[{"value":"zanzibar"}]}`, http.StatusCreated)
	p.send("GET /Groups/zanzibar", "", http.StatusOK)
	outsider := p.holding("elsewhere", api.RoleAdmin)
	const body = `{"userName":"x","displayName":"x","Operations":[{"op":"add","path":"displayName","value":"x"}]}`
	for _, route := range scim.Routes() {
		switch {
		case strings.HasSuffix(route, "{id}"):
			outsider.send(strings.Replace(route, "{id}", "zanzibar", 1), body, http.StatusNotFound)
		case strings.HasPrefix(route, "GET "), strings.HasSuffix(route, ".search"):
			Equal(t, strings.Contains(outsider.send(route, "{}", http.StatusOK), "zanzibar"), false)
		}
	}
}
