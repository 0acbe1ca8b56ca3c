package console

import (
	"net/http"
	"net/url"
	"time"
)

const (
	sessionCookie = "flowledger_session"
	// positionCookie is how far the log had come at the visitor's last command.
	positionCookie = "flowledger_position"
	// noticeCookie carries a phrase over a redirect.
	noticeCookie = "flowledger_notice"
	// sentCookiePrefix, with a form's "once", tells the script that the form has taken effect, and where its result is.
	sentCookiePrefix = "flowledger_sent_"
	// zoneCookie is set by the script, since no header names a browser's time zone.
	zoneCookie = "flowledger_zone"
)

func (v *visit) cookie(name string) string {
	cookie, err := v.request.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (v *visit) setCookie(name, value string, life time.Duration) {
	http.SetCookie(v.writer, v.newCookie(name, value, life))
}

func (v *visit) newCookie(name, value string, life time.Duration) *http.Cookie {
	return &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(life.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: v.request.TLS != nil || v.request.Header.Get("X-Forwarded-Proto") == "https",
	}
}

func (v *visit) dropCookie(name string) { v.setCookie(name, "", -time.Second) }

// takeNotice gives what the last command left to be said, once. Only the console's own phrases count.
func (v *visit) takeNotice() phrase {
	text, _ := url.QueryUnescape(v.cookie(noticeCookie))
	if !phrase(text).Known() {
		return ""
	}
	v.dropCookie(noticeCookie)
	return phrase(text)
}
