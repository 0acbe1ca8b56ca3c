package console

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/model"
)

// visit is one request for a page.
type visit struct {
	*console
	ctx      context.Context
	writer   http.ResponseWriter
	request  *http.Request
	language translate.Language
	zone     *time.Location

	// session is nil until the visitor is known.
	session    gate.Visitor
	me         api.User
	colleagues map[string]api.Colleague
	// declared holds the fields of the definitions that the page has asked for.
	declared map[string][]model.Field

	// form is what the page's controls hold: the query of a GET, or what was posted.
	form url.Values
	// faults say, by a control's name, why its value was refused.
	faults map[string]string
	alert  *alert
	notice phrase
	status int

	sending sending
	// receipt has an address once the posted form has taken effect.
	receipt receipt
}

func (c *console) open(serve func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{
			console: c, ctx: r.Context(), writer: w, request: r, zone: zoneOf(r),
			language:   translate.Preferred(r.Header.Get("Accept-Language")),
			colleagues: map[string]api.Colleague{}, form: url.Values{}, faults: map[string]string{}, status: http.StatusOK,
		}
		if !v.posted() {
			v.form = r.URL.Query()
		}
		if v.drawsDraft() {
			r.Method = http.MethodPost // It has been routed, and is read as what it is.
		}
		if err := serve(v); err != nil {
			v.fail(err)
		}
	}
}

func (c *console) signedIn(serve func(*visit) error) http.HandlerFunc {
	return c.open(func(v *visit) error {
		switch err := v.admit(); {
		case errors.Is(err, api.Unauthenticated), errors.Is(err, api.InvalidRequest):
			return v.askToSignIn()
		case err != nil:
			return err
		}
		if err := v.readForm(maxFormBytes); err != nil {
			return err
		}
		return v.serveOnce(serve)
	})
}

func (v *visit) credentials() gate.Credentials {
	return gate.Credentials{Token: v.cookie(sessionCookie), Position: v.cookie(positionCookie)}
}

func (v *visit) admit() error {
	session, err := v.gate.AdmitVisitor(v.ctx, v.credentials())
	if err != nil {
		return err
	}
	v.session = session
	v.me, err = session.Me(v.ctx)
	if v.me.Locale != "" {
		v.language = translate.Preferred(v.me.Locale + "," + v.request.Header.Get("Accept-Language"))
	}
	return err
}

func (v *visit) posted() bool { return v.request.Method == http.MethodPost }

// id is the one in the path.
func (v *visit) id() string { return v.request.PathValue("id") }

func (v *visit) is(role api.Role) bool {
	return slices.Contains(v.me.Roles, role) || slices.Contains(v.me.Roles, api.RoleAdmin)
}

// redirect ends a command. The next page shows the notice, and sees the command on any node.
func (v *visit) redirect(to string, notice phrase) error {
	if notice != "" {
		v.setCookie(noticeCookie, url.QueryEscape(string(notice)), time.Minute)
	}
	v.doneAt(to)
	v.rememberPosition()
	http.Redirect(v.writer, v.request, to, http.StatusSeeOther)
	return nil
}

func (v *visit) rememberPosition() {
	if v.posted() && v.session != nil {
		v.setCookie(positionCookie, v.session.Position(), time.Minute)
	}
}

// path joins segments, which may be any ids, into an address.
func path(segments ...string) string {
	var joined strings.Builder
	for _, segment := range segments {
		joined.WriteString("/" + url.PathEscape(segment))
	}
	return joined.String()
}
