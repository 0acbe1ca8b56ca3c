package main

import (
	"github.com/spf13/pflag"

	flowledger "github.com/flowledger/flowledger"
)

func addSignOnFlags(flags *pflag.FlagSet, config *flowledger.SingleSignOn) {
	flags.StringVar(&config.Issuer, "oidc-issuer", "",
		"offer single sign-on at the OpenID Connect provider with this `URL`")
	flags.StringVar(&config.ClientID, "oidc-client-id", "", "this server's client `ID` there")
	flags.StringVar(&config.ClientSecret, "oidc-client-secret", "", "that client's `SECRET`, best given as the variable")
	flags.StringVar(&config.UserClaim, "oidc-user-claim", "", "the `CLAIM` that holds a user's id (default sub)")
	flags.BoolVar(&config.TrustUserClaim, "oidc-trust-user-claim", false,
		"people cannot set that claim themselves, so it may lead to a user who exists")
	flags.StringVar(&config.GroupsClaim, "oidc-groups-claim", "",
		"the `CLAIM` that replaces a user's groups at each sign-in")
	flags.StringVar(&config.Tenant, "oidc-tenant", "", "the `TENANT` that people sign in to (default default)")
	alsoVariables(flags, "oidc-issuer", "oidc-client-id", "oidc-client-secret", "oidc-user-claim",
		"oidc-trust-user-claim", "oidc-groups-claim", "oidc-tenant")
}
