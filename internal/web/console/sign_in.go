package console

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/flowledger/flowledger/api"
)

type signInPage struct {
	frame
	OffersSignOn bool
}

func (v *visit) showSignIn() error {
	return v.show(signInPage{frame{template: "sign_in", Title: v.t("Sign in")}, v.SignOn != nil})
}

func (v *visit) signIn() error {
	if err := v.readForm(maxAnonymousBytes); err != nil {
		return err
	}
	token, err := v.gate.Login(v.ctx, v.text("tenant"),
		api.Login{User: v.text("user"), Password: v.form.Get("password")}, v.request.RemoteAddr)
	if err != nil {
		if v.refuse(err).Code == api.Unauthenticated {
			v.alert.Detail = ""
		}
		return v.showSignIn()
	}
	v.setCookie(sessionCookie, token.Token, token.ExpiresAt.Sub(token.CreatedAt))
	v.dropCookie(positionCookie)
	return v.redirect(localAddress(v.form.Get("next")), "")
}

// localAddress keeps a link to the sign-in page from leading on to another site.
func localAddress(address string) string {
	_, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") ||
		strings.Contains(address, `\`) {
		return "/"
	}
	return address
}

// askToSignIn leads back to the page afterwards. A form cannot be sent on, so its text is handed back.
func (v *visit) askToSignIn() error {
	if !v.posted() {
		if v.request.URL.Path == "/" {
			return v.redirect("/sign-in", "")
		}
		return v.redirect("/sign-in?"+url.Values{"next": {v.request.URL.RequestURI()}}.Encode(), "")
	}
	_ = v.readForm(maxAnonymousBytes) // What is too large stays behind the Back button.
	v.form.Del("user")
	v.form.Set("next", "")
	if from, err := url.Parse(v.request.Referer()); err == nil {
		v.form.Set("next", from.RequestURI())
	}
	v.status, v.alert = http.StatusUnauthorized, &alert{
		Headline: v.t("You were signed out, so nothing was done. Sign in again."),
	}
	return v.showSignIn()
}

func (v *visit) signOut() error {
	if err := v.session.Logout(v.ctx); err != nil {
		return err
	}
	v.dropCookie(sessionCookie)
	return v.redirect("/sign-in", phrase("You have signed out."))
}

func (v *visit) goHome() error {
	if v.hasNothingToStart() {
		return v.redirect("/templates", "")
	}
	return v.redirect("/inbox", "")
}
