package console

import (
	"time"

	"github.com/flowledger/flowledger/api"
)

type tokensPage struct {
	frame
	api.Page[api.Token]
	// Secret is that of a token just made.
	Secret string
	Now    time.Time
}

func (v *visit) showTokens() error { return v.listTokens("") }

func (v *visit) listTokens(secret string) error {
	tokens, err := v.session.Tokens(v.ctx, v.paging())
	if err != nil {
		return err
	}
	return v.show(tokensPage{frame{template: "tokens", Title: v.t("Tokens"), Section: "/tokens"}, tokens, secret, v.Now()})
}

// createToken does not redirect, so that the secret is in no address and no cookie.
func (v *visit) createToken() error {
	var token api.Token
	request := api.CreateToken{Name: v.text("name")}
	if v.text("lastDay") != "" {
		day, err := time.ParseInLocation(time.DateOnly, v.text("lastDay"), v.zone)
		request.ExpiresAt = new(day.AddDate(0, 0, 1))
		if err != nil || !request.ExpiresAt.After(v.Now()) {
			v.faults["lastDay"] = v.t("Pick today or a later day.")
		}
	}
	holder, err := v.mustPick("holder")
	if err == nil {
		request.User = holder
		token, err = v.session.CreateToken(v.ctx, request)
	}
	if err != nil {
		v.refuse(err)
	} else {
		clear(v.form)
	}
	return v.listTokens(token.Token)
}

func (v *visit) revokeToken() error {
	if err := v.session.RevokeToken(v.ctx, v.id()); err != nil {
		return err
	}
	return v.redirect("/tokens", phrase("The token no longer works."))
}
