package console

import "github.com/flowledger/flowledger/api"

type tokensPage struct {
	frame
	api.Page[api.Token]
	// Secret is that of a token just made.
	Secret string
}

func (v *visit) showTokens() error { return v.listTokens("") }

func (v *visit) listTokens(secret string) error {
	tokens, err := v.session.Tokens(v.ctx, v.paging())
	if err != nil {
		return err
	}
	return v.show(tokensPage{frame{template: "tokens", Title: v.t("Tokens"), Section: "/tokens"}, tokens, secret})
}

// createToken does not redirect, so that the secret is in no address and no cookie.
func (v *visit) createToken() error {
	var token api.Token
	holder, err := v.mustPick("holder")
	if err == nil {
		token, err = v.session.CreateToken(v.ctx, api.CreateToken{User: holder, Name: v.text("name")})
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
