package sso

import (
	"bytes"
	"encoding/json"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// claims are what a provider says, by name.
type claims map[string]json.RawMessage

// text reads a string, a number or a truth value. Anything else is empty.
func (c claims) text(name string) string {
	var text string
	if json.Unmarshal(c[name], &text) != nil && !bytes.ContainsAny(c[name], "[{") {
		return string(c[name])
	}
	return text
}

// ErrUnverified means that users are named by their mail address, and that this person has not proved theirs.
var ErrUnverified = api.Forbidden.Errorf("the provider has not verified the mail address")

func (p *Provider) interpret(said claims) (directory.Claims, error) {
	verified := said.text("email_verified") == "true"
	known := directory.Claims{
		Identity:    events.IdentityLinked{Issuer: p.Issuer, Subject: said.text("sub")},
		User:        said.text(p.UserClaim),
		UserIsEmail: p.UserClaim == "email", Name: said.text("name"), Locale: said.text("locale"),
	}
	// The provider makes sub, and Entra ID oid. Of any other claim, only the operator knows who can set it.
	known.Vouched = p.TrustUserClaim || p.UserClaim == "sub" || p.UserClaim == "oid" || known.UserIsEmail && verified
	switch {
	case known.User == "":
		return known, api.Unauthenticated.Errorf("the provider gives no claim %q to name the user by", p.UserClaim)
	case known.UserIsEmail && (!known.Vouched || said.text("email_verified") == "false"):
		return known, ErrUnverified
	case known.UserIsEmail || verified:
		known.Email = said.text("email")
	}
	if p.GroupsClaim == "" {
		return known, nil
	}
	// Entra ID leaves out the groups of someone who has over 200, and says so here. Theirs then stay as they are.
	var elsewhere claims
	if json.Unmarshal(said["_claim_names"], &elsewhere) == nil && elsewhere[p.GroupsClaim] != nil {
		return known, nil
	}
	var names []string
	if json.Unmarshal(said[p.GroupsClaim], &names) != nil {
		names = []string{said.text(p.GroupsClaim)}
	}
	known.Groups = []string{}
	for _, name := range names {
		if id := directory.IDFrom(name); values.CheckID("", id) == nil {
			known.Groups = append(known.Groups, id)
		}
	}
	return known, nil
}
