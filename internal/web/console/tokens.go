package console

import (
	"time"

	"github.com/flowledger/flowledger/api"
)

type tokensPage struct {
	frame
	api.Page[tokenRow]
	// Secret is that of a token just made.
	Secret string
}

type tokenRow struct {
	api.Token
	State badge
}

// stateOfToken says whether it would be accepted now.
func (v *visit) stateOfToken(token api.Token) badge {
	switch {
	case token.ExpiresAt != nil && !token.ExpiresAt.After(v.Now()):
		return badge{phrase("Expired"), "plain"}
	case v.colleague(token.User).Disabled:
		return badge{phrase("Its user is disabled"), "warn"}
	}
	return badge{phrase("In use"), "good"}
}

func (v *visit) showTokens() error { return v.listTokens("") }

func (v *visit) listTokens(secret string) error {
	tokens, err := v.session.Tokens(v.ctx, v.paging())
	if err != nil {
		return err
	}
	p := tokensPage{frame: frame{template: "tokens", Title: v.t("Tokens"), Section: "/tokens"}, Secret: secret}
	for _, token := range tokens.Items {
		p.Items = append(p.Items, tokenRow{token, v.stateOfToken(token)})
	}
	p.Next = tokens.Next
	return v.show(p)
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
		v.doneAt("/tokens")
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
