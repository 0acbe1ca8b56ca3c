package sso

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
)

// Config is that of the root package, which documents it.
type Config struct {
	Issuer, ClientID, ClientSecret string
	UserClaim                      string
	TrustUserClaim                 bool
	GroupsClaim                    string
	Tenant                         string
}

// selfDescribed are OpenID Connect's claims about a person, which many providers let them edit.
var selfDescribed = strings.Fields(`name given_name family_name middle_name nickname preferred_username profile picture
	website email gender birthdate zoneinfo locale phone_number address`)

// Check says what is wrong with the settings, without asking the provider. The zero Config turns single sign-on off.
func (c Config) Check() error {
	if c == (Config{}) {
		return nil
	}
	issuer, err := url.Parse(c.Issuer)
	switch {
	case c.Issuer == "" || c.ClientID == "":
		return errors.New("single sign-on needs both the issuer and the client id")
	case err != nil || issuer.Host == "" || issuer.Scheme != "https" && issuer.Scheme != "http":
		return fmt.Errorf("the issuer %q is no URL; give the one that comes before /.well-known/openid-configuration",
			c.Issuer)
	case slices.Contains(selfDescribed, c.GroupsClaim):
		return fmt.Errorf("people can set the claim %q themselves, so it cannot give them groups", c.GroupsClaim)
	case c.Tenant != "":
		return values.CheckID("the tenant of single sign-on", c.Tenant)
	}
	return nil
}
