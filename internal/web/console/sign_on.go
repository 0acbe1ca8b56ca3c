package console

import (
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/proxies"
	"github.com/flowledger/flowledger/internal/web/sso"
)

const (
	callbackPath = "/sign-in/callback"
	// attemptCookie is followed by the attempt's state, so that several tabs can each have one.
	attemptCookie = "flowledger_attempt_"
	attemptLife   = 15 * time.Minute
)

func (v *visit) callback() string { return proxies.Origin(v.request) + callbackPath }

// beginSignOn is reached by a link, since the pages' policy lets no form lead to another site.
func (v *visit) beginSignOn() error {
	if v.SignOn == nil {
		return v.noSuchPage()
	}
	address, attempt, err := v.SignOn.Begin(v.ctx, v.callback())
	if err != nil {
		v.Observe("singleSignOn", api.CodeOf(err), 0)
		return v.refuseSignOn(err)
	}
	const longestNext = 1024
	kept := url.Values{"state": {attempt.State}, "nonce": {attempt.Nonce}, "verifier": {attempt.Verifier}}
	if next := v.form.Get("next"); len(next) <= longestNext {
		kept.Set("next", next)
	}
	v.setCookie(attemptCookie+attempt.State, kept.Encode(), attemptLife)
	return v.redirect(address, "")
}

func (v *visit) finishSignOn() error {
	if v.SignOn == nil {
		return v.noSuchPage()
	}
	began, query := time.Now(), v.form
	kept, _ := url.ParseQuery(v.cookie(attemptCookie + query.Get("state"))) // Without it, the state does not match.
	attempt := sso.Attempt{State: kept.Get("state"), Nonce: kept.Get("nonce"), Verifier: kept.Get("verifier")}
	if attempt.State != "" {
		v.dropCookie(attemptCookie + attempt.State)
	} else if v.admit() == nil {
		// Back, after signing in, leads here again.
		return v.goHome()
	}
	v.session, v.form = nil, url.Values{"next": {kept.Get("next")}}
	err := v.signOnWith(attempt, query)
	v.Observe("singleSignOn", api.CodeOf(err), time.Since(began))
	if err != nil {
		return v.refuseSignOn(err)
	}
	return v.redirect(localAddress(v.form.Get("next")), "")
}

func (v *visit) signOnWith(attempt sso.Attempt, query url.Values) error {
	claims, err := v.SignOn.Finish(v.ctx, v.callback(), attempt, query)
	if err != nil {
		return err
	}
	token, position, err := v.gate.SignOn(v.ctx, v.SignOn.Tenant, claims)
	if err != nil {
		return fmt.Errorf("signing in %.128q: %w", claims.User, err)
	}
	v.setCookie(sessionCookie, token.Token, token.ExpiresAt.Sub(token.CreatedAt))
	v.setCookie(positionCookie, position, time.Minute)
	return nil
}

// refuseSignOn gives the cause to the log. The page says only what the person can do about it.
func (v *visit) refuseSignOn(cause error) error {
	v.Logger.Warn("single sign-on failed", "from", v.request.RemoteAddr, "error", cause)
	v.status = api.CodeOf(cause).Status()
	v.alert = &alert{
		Headline: v.t("Single sign-on did not work."),
		Detail:   v.t("Try again. If it keeps failing, an admin finds the cause in the server's log."),
	}
	switch {
	case errors.Is(cause, directory.ErrSignOnDisabled):
		v.alert.Detail = v.t("Your account is disabled. Ask an admin.")
	case errors.Is(cause, directory.ErrSignOnTaken):
		v.alert.Detail = v.t("There is an account of your name, and nothing proves that it is yours. Ask an admin.")
	case errors.Is(cause, sso.ErrUnverified):
		v.alert.Detail = v.t("Verify your mail address with your company's sign-in first.")
	}
	return v.showSignIn()
}
