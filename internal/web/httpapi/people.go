package httpapi

import (
	"encoding/json"
	"net"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
	"github.com/flowledger/flowledger/model"
)

func peopleRoutes() []*route {
	return tagged("People",
		command("POST /v1/login", "login", "Trade a password for an expiring token",
			login).creates().needsNoToken().reads(wire.Tenant),
		command("POST /v1/logout", "logout", "Revoke the token of this sign-in", logout),
		plain("GET /v1/me", "getMe", "Read the caller", api.Service.Me),
		withBody("PATCH /v1/me", "patchMe", "Change one's own language, or opt out of mail", api.Service.PatchMe),
		command("POST /v1/me/password", "changePassword", "Change one's own password, and end one's other sign-ins",
			changePassword),
		importRoute(),
		command("PUT /v1/users/{id}", "putUser", "Create or replace a user", putUser).reads("If-Match"),
		command("PATCH /v1/users/{id}", "patchUser", "Change some of a user's keys", patchUser).reads("If-Match"),
		command("GET /v1/users/{id}", "getUser", "Read a user", getUser),
		list("GET /v1/users", "listUsers", "List the users", api.Service.Users),
		list("GET /v1/groups", "listGroups", "List the groups, and count their members", api.Service.Groups),
		command("PUT /v1/departments/{id}", "putDepartment", "Create or replace a department", putDepartment),
		withID("GET /v1/departments/{id}", "getDepartment", "Read a department", api.Service.Department),
		removal("DELETE /v1/departments/{id}", "deleteDepartment", "Delete a department", api.Service.DeleteDepartment),
		list("GET /v1/departments", "listDepartments", "List the departments", api.Service.Departments),
		list("GET /v1/colleagues", "listColleagues", "List the ids and names of enabled users", api.Service.Colleagues),
		withBody("POST /v1/tokens", "createToken", "Make an API token, shown only this once",
			api.Service.CreateToken).creates(),
		removal("DELETE /v1/tokens/{id}", "revokeToken", "Revoke a token", api.Service.RevokeToken),
		list("GET /v1/tokens", "listTokens", "List the API tokens, without secrets", api.Service.Tokens),
	)
}

func login(c *call, login api.Login) (api.Token, error) {
	tenant, err := single(c.request.Header, wire.Tenant)
	if err != nil {
		return api.Token{}, err
	}
	source, _, _ := net.SplitHostPort(c.request.RemoteAddr)
	token, err := c.server.gate.Login(c.ctx, tenant, login, source)
	if err != nil {
		return api.Token{}, err
	}
	// The session gives the answer a position, with which another node knows the token at once.
	if session, err := c.server.gate.Admit(c.ctx, gate.Credentials{Token: token.Token, Tenant: tenant}); err == nil {
		c.session = session
	}
	return token, nil
}

func logout(c *call, none wire.None) (wire.None, error) {
	return none, c.session.Logout(c.ctx)
}

func changePassword(c *call, change api.PasswordChange) (wire.None, error) {
	return wire.None{}, c.session.ChangePassword(c.ctx, change)
}

// userChange lets a user that was read be changed and sent back. The id in the URL wins, only If-Match sets
// a condition, and only a handover names a successor.
type userChange struct {
	ID        string `json:"id,omitempty"`
	ETag      string `json:"etag,omitempty"`
	Successor string `json:"successor,omitempty"`
	Mail      bool   `json:"mail,omitempty"`
	api.PutUser
}

func putUser(c *call, change userChange) (api.User, error) {
	change.IfMatch = c.ifMatch()
	user, err := c.session.PutUser(c.ctx, c.id(), change.PutUser)
	if err != nil {
		return api.User{}, err
	}
	c.writer.Header().Set("ETag", strconv.Quote(user.ETag))
	return user, nil
}

// patchUser takes null as "none", as a JSON merge patch does.
func patchUser(c *call, patch api.PatchUser) (api.User, error) {
	sent, err := decodeBody[map[string]json.RawMessage](c.body)
	if err != nil {
		return api.User{}, err
	}
	isNull := func(key string) bool { return string(sent[key]) == "null" }
	for key, text := range map[string]**string{
		"name": &patch.Name, "manager": &patch.Manager, "email": &patch.Email, "locale": &patch.Locale,
		"department": &patch.Department,
	} {
		if isNull(key) {
			*text = new("")
		}
	}
	if isNull("roles") {
		patch.Roles = []api.Role{}
	}
	if isNull("groups") {
		patch.Groups = []string{}
	}
	if isNull("attributes") {
		patch.Attributes = model.Variables{}
	}
	patch.IfMatch = c.ifMatch()
	user, err := c.session.PatchUser(c.ctx, c.id(), patch)
	if err != nil {
		return api.User{}, err
	}
	c.setETag(user.ETag)
	return user, nil
}

// departmentChange lets a department that was read be changed and sent back.
type departmentChange struct {
	ID      string `json:"id,omitempty"`
	Members int    `json:"members,omitempty"`
	api.PutDepartment
}

func putDepartment(c *call, change departmentChange) (api.Department, error) {
	return c.session.PutDepartment(c.ctx, c.id(), change.PutDepartment)
}

func getUser(c *call, _ wire.None) (api.User, error) {
	user, err := c.session.User(c.ctx, c.id())
	if err != nil {
		return api.User{}, err
	}
	c.writer.Header().Set("ETag", strconv.Quote(user.ETag))
	return user, nil
}
