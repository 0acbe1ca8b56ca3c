// Package console serves the pages that people use in a browser. It only
// translates: rules and rights lie behind the gate. Roles decide what is
// offered, never what is allowed.
//
// A page is a Go file, which reads what it shows and takes its form, and a
// template.
package console

import (
	"cmp"
	"log/slog"
	"net/http"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/internal/web/sso"
)

// Options are all optional.
type Options struct {
	// Logger gets failures.
	Logger *slog.Logger
	// Now is the engine's clock, by which pages say how long ago things were.
	Now func() time.Time
	// SendsMail offers people to opt out of it.
	SendsMail bool
	// SignOn offers single sign-on, and needs Observe, which hears how each attempt has ended.
	SignOn  *sso.Provider
	Observe func(operation string, code api.Code, took time.Duration)
}

type console struct {
	Options
	gate      gate.Console
	renderers renderers
	receipts  *receipts
}

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// New gives the handler of all pages. It expects to be mounted at the root.
func New(g gate.Console, options Options) http.Handler {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	if options.Now == nil {
		options.Now = time.Now
	}
	c := &console{Options: options, gate: g, renderers: newRenderers(), receipts: newReceipts()}

	mux := http.NewServeMux()
	mux.HandleFunc("GET /assets/{name}", serveAsset)
	mux.Handle("GET /sign-in", c.open((*visit).showSignIn))
	mux.Handle("POST /sign-in", c.open((*visit).signIn))
	mux.Handle("POST /files", c.open((*visit).upload)) // Its body is no form.
	mux.Handle("GET /sign-in/sso", c.open((*visit).beginSignOn))
	mux.Handle("GET "+callbackPath, c.open((*visit).finishSignOn))
	mux.Handle("/", c.open((*visit).noSuchPage))
	for pattern, serve := range allRoutes() {
		mux.Handle(pattern, c.signedIn(serve))
	}

	protection := http.NewCrossOriginProtection()
	protection.SetDenyHandler(c.open((*visit).refuseCrossSite))
	protected := protection.Handler(routeDrafts(mux))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		protected.ServeHTTP(w, r)
	})
}
