package httpapi

import (
	"net"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func peopleRoutes() []*route {
	return tagged("People",
		command("POST /v1/login", "login", "Trade a password for an expiring token",
			login).creates().needsNoToken().reads(wire.Tenant),
		command("POST /v1/logout", "logout", "Revoke the token of this sign-in", logout),
		plain("GET /v1/me", "getMe", "Read the caller", api.Service.Me),
		command("PUT /v1/users/{id}", "putUser", "Create or replace a user", putUser).reads("If-Match"),
		command("GET /v1/users/{id}", "getUser", "Read a user", getUser),
		list("GET /v1/users", "listUsers", "List the users", api.Service.Users),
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

// userChange lets a user that was read be changed and sent back. The id in the URL wins, and only If-Match sets
// a condition.
type userChange struct {
	ID   string `json:"id,omitempty"`
	ETag string `json:"etag,omitempty"`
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

func getUser(c *call, _ wire.None) (api.User, error) {
	user, err := c.session.User(c.ctx, c.id())
	if err != nil {
		return api.User{}, err
	}
	c.writer.Header().Set("ETag", strconv.Quote(user.ETag))
	return user, nil
}
