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
	"github.com/flowledger/flowledger/internal/web/sso"

	"github.com/flowledger/flowledger/internal/web/gate"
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
}

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// New gives the handler of all pages. It expects to be mounted at the root.
func New(g gate.Console, options Options) http.Handler {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	if options.Now == nil {
		options.Now = time.Now
	}
	c := &console{Options: options, gate: g, renderers: newRenderers()}

	mux := http.NewServeMux()
	mux.HandleFunc("GET /assets/{name}", serveAsset)
	mux.Handle("GET /sign-in", c.open((*visit).showSignIn))
	mux.Handle("POST /sign-in", c.open((*visit).signIn))
	mux.Handle("POST /files", c.open((*visit).upload)) // Its body is no form.
	mux.Handle("GET /sign-in/sso", c.open((*visit).beginSignOn))
	mux.Handle("GET "+callbackPath, c.open((*visit).finishSignOn))
	mux.Handle("/", c.open((*visit).noSuchPage))
	for pattern, serve := range routes {
		mux.Handle(pattern, c.signedIn(serve))
	}

	protection := http.NewCrossOriginProtection()
	protection.SetDenyHandler(c.open((*visit).refuseCrossSite))
	protected := protection.Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		protected.ServeHTTP(w, r)
	})
}

// routes are for those who have signed in. No GET changes anything.
var routes = map[string]func(*visit) error{
	"GET /{$}":       (*visit).goHome,
	"POST /sign-out": (*visit).signOut,

	"GET /me":           (*visit).showMe,
	"POST /me/language": (*visit).saveLanguage,
	"POST /me/mail":     (*visit).saveMailChoice,
	"POST /me/password": (*visit).changePassword,

	"GET /inbox":                   (*visit).showInbox,
	"POST /inbox":                  (*visit).finishMany,
	"GET /inbox/changes":           (*visit).streamInboxChanges,
	"GET /items/{id}":              (*visit).showItem,
	"POST /items/{id}":             (*visit).actOnItem,
	"GET /people":                  (*visit).suggestPeople,
	"GET /start":                   (*visit).showStartable,
	"GET /start/{id}":              (*visit).showStart,
	"POST /start/{id}":             (*visit).start,
	"GET /requests":                (*visit).showRequests,
	"GET /requests/{id}":           (*visit).showRequest,
	"POST /requests/{id}/withdraw": (*visit).withdraw,
	"POST /requests/{id}/remind":   (*visit).remind,

	"POST /start/{id}/preview":          (*visit).previewStart,
	"POST /items/{id}/preview":          (*visit).previewItem,
	"POST /requests/{id}/comments":      (*visit).addComment,
	"GET /requests/{id}/files/{fileId}": (*visit).downloadFile,
	"GET /files/{id}":                   (*visit).downloadOwnUpload,

	"GET /export":       (*visit).exportInstances,
	"GET /reports":      (*visit).showReports,
	"GET /reports/{id}": (*visit).showReport,

	"GET /definitions":               (*visit).showDefinitions,
	"GET /definitions/{id}":          (*visit).showDefinition,
	"POST /definitions/{id}":         (*visit).actOnDefinition,
	"GET /definitions/{id}/source":   (*visit).downloadSource,
	"GET /definitions/{id}/diff":     (*visit).showDiff,
	"GET /new-definition":            (*visit).showEditor,
	"POST /new-definition":           (*visit).saveDraft,
	"GET /definitions/{id}/edit":     (*visit).showEditor,
	"POST /definitions/{id}/edit":    (*visit).saveDraft,
	"POST /preview":                  (*visit).showPreview,
	"GET /definitions/{id}/publish":  (*visit).showPublish,
	"POST /definitions/{id}/publish": (*visit).publish,
	"GET /definitions/{id}/what-if":  (*visit).showWhatIf,
	"GET /definitions/{id}/retract":  (*visit).showRetract,
	"POST /definitions/{id}/retract": (*visit).retract,
	"GET /definitions/{id}/delete":   (*visit).showDelete,
	"POST /definitions/{id}/delete":  (*visit).deleteDefinition,
	"GET /definitions/{id}/access":   (*visit).showAccess,
	"POST /definitions/{id}/access":  (*visit).saveAccess,
	"GET /registry":                  (*visit).showRegistry,
	"GET /packages":                  (*visit).showPackages,
	"GET /new-package":               (*visit).showPackage,
	"POST /new-package":              (*visit).savePackage,
	"GET /packages/{id}":             (*visit).showPackage,
	"POST /packages/{id}":            (*visit).savePackage,
	"POST /packages/{id}/delete":     (*visit).deletePackage,

	"POST /me/away":                (*visit).changeOwnAway,
	"GET /users/{id}/away":         (*visit).showAway,
	"POST /users/{id}/away":        (*visit).changeOthersAway,
	"GET /users/{id}/handover":     (*visit).showHandover,
	"POST /users/{id}/handover":    (*visit).handOver,
	"GET /stranded":                (*visit).showStranded,
	"GET /calendars":               (*visit).showCalendars,
	"GET /new-calendar":            (*visit).showCalendar,
	"POST /new-calendar":           (*visit).saveCalendar,
	"GET /calendars/{id}":          (*visit).showCalendar,
	"POST /calendars/{id}":         (*visit).saveCalendar,
	"POST /calendars/{id}/delete":  (*visit).deleteCalendar,
	"GET /decisions":               (*visit).showDecisionTables,
	"GET /new-decision":            (*visit).showDecisionTable,
	"POST /new-decision":           (*visit).saveDecisionTable,
	"GET /decisions/{id}":          (*visit).showDecisionTable,
	"POST /decisions/{id}":         (*visit).saveDecisionTable,
	"GET /decisions/{id}/download": (*visit).downloadDecisionTable,
	"POST /decisions/{id}/delete":  (*visit).deleteDecisionTable,

	"GET /connections":              (*visit).showConnections,
	"GET /new-connection":           (*visit).showConnection,
	"POST /new-connection":          (*visit).saveConnection,
	"GET /connections/{id}":         (*visit).showConnection,
	"POST /connections/{id}":        (*visit).saveConnection,
	"POST /connections/{id}/test":   (*visit).testConnection,
	"POST /connections/{id}/delete": (*visit).deleteConnection,

	"GET /mail":  (*visit).showMail,
	"POST /mail": (*visit).actOnMail,

	"GET /webhooks":              (*visit).showWebhooks,
	"GET /new-webhook":           (*visit).showWebhookForm,
	"POST /new-webhook":          (*visit).saveWebhook,
	"GET /webhooks/{id}":         (*visit).showWebhook,
	"POST /webhooks/{id}":        (*visit).actOnWebhook,
	"GET /webhooks/{id}/edit":    (*visit).showWebhookForm,
	"POST /webhooks/{id}/edit":   (*visit).saveWebhook,
	"POST /webhooks/{id}/delete": (*visit).deleteWebhook,

	"GET /instances":                (*visit).showInstances,
	"GET /instances/{id}":           (*visit).showInstance,
	"POST /instances/{id}":          (*visit).actOnInstance,
	"GET /instances/{id}/migrate":   (*visit).showMigration,
	"POST /instances/{id}/migrate":  (*visit).migrate,
	"GET /audit":                    (*visit).showAudit,
	"GET /users":                    (*visit).showUsers,
	"GET /new-user":                 (*visit).showUser,
	"POST /new-user":                (*visit).saveUser,
	"GET /users/{id}":               (*visit).showUser,
	"POST /users/{id}":              (*visit).saveUser,
	"GET /staff-list":               (*visit).showStaffList,
	"POST /staff-list":              (*visit).previewStaffList,
	"POST /staff-list/import":       (*visit).importStaffList,
	"GET /departments":              (*visit).showDepartments,
	"GET /new-department":           (*visit).showDepartment,
	"POST /new-department":          (*visit).saveDepartment,
	"GET /departments/{id}":         (*visit).showDepartment,
	"POST /departments/{id}":        (*visit).saveDepartment,
	"POST /departments/{id}/delete": (*visit).deleteDepartment,
	"GET /tokens":                   (*visit).showTokens,
	"POST /tokens":                  (*visit).createToken,
	"POST /tokens/{id}/revoke":      (*visit).revokeToken,
	"GET /health":                   (*visit).showHealth,
	"POST /health":                  (*visit).retryParked,
	"GET /parked/{id}/dismiss":      (*visit).showDismiss,
	"POST /parked/{id}/dismiss":     (*visit).dismissParked,
}
