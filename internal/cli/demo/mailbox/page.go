package mailbox

import (
	_ "embed"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/internal/text/translate"
)

// Path is where the page is.
const Path = "/demo/mail"

//go:embed templates/page.html
var pageSource string

type page struct {
	Language string
	// People are the addresses that have mail, and To is the one chosen, if any.
	People []string
	To     string
	Mails  []received
	// Open is the mail that is shown. Chosen means that it was asked for, and AsText that its text part was.
	Open           *received
	Chosen, AsText bool
}

// Beside serves the page beside a console, to anyone who has signed in there.
func (m *Mailbox) Beside(console http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", console)
	for path, serve := range map[string]http.HandlerFunc{Path: m.serveList, Path + "/html": m.serveHTML} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			if !hasSignedIn(console, r) {
				http.Redirect(w, r, "/sign-in?"+url.Values{"next": {r.URL.RequestURI()}}.Encode(), http.StatusSeeOther)
				return
			}
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.Header().Set("Cache-Control", "no-store")
			w.Header().Set("Content-Security-Policy",
				"default-src 'none'; style-src 'unsafe-inline'; frame-src 'self'; frame-ancestors 'self'")
			serve(w, r)
		})
	}
	return mux
}

// hasSignedIn asks the console for the visitor's own page.
func hasSignedIn(console http.Handler, r *http.Request) bool {
	asked := r.Clone(r.Context())
	asked.URL = &url.URL{Path: "/me"}
	answer := &statusOnly{header: http.Header{}}
	console.ServeHTTP(answer, asked)
	return answer.status == http.StatusOK
}

type statusOnly struct {
	header http.Header
	status int
}

func (s *statusOnly) Header() http.Header            { return s.header }
func (s *statusOnly) WriteHeader(status int)         { s.status = status }
func (s *statusOnly) Write(body []byte) (int, error) { return len(body), nil }

func (m *Mailbox) serveList(w http.ResponseWriter, r *http.Request) {
	in, query := translate.Preferred(r.Header.Get("Accept-Language")), r.URL.Query()
	p := page{Language: in.Tag().String(), To: query.Get("to"), AsText: query.Has("text")}
	for _, mail := range m.all() {
		p.People = append(p.People, mail.To)
		if p.To == "" || mail.To == p.To {
			p.Mails = append(p.Mails, mail)
		}
	}
	p.People = slices.Compact(slices.Sorted(slices.Values(p.People)))
	at := slices.IndexFunc(p.Mails, func(mail received) bool { return mail.ID == query.Get("id") })
	if len(p.Mails) > 0 {
		p.Open, p.Chosen = &p.Mails[max(at, 0)], at >= 0
	}
	functions := template.FuncMap{
		"t": in.Say, "user": func(address string) string { return strings.Split(address, "@")[0] },
	}
	// A visitor who has gone needs no answer.
	_ = template.Must(template.New("").Funcs(functions).Parse(pageSource)).Execute(w, p)
}

// serveHTML is for a frame, out of which the mail's links lead.
func (m *Mailbox) serveHTML(w http.ResponseWriter, r *http.Request) {
	for _, mail := range m.all() {
		if mail.ID == r.URL.Query().Get("id") {
			_, _ = io.WriteString(w, strings.Replace(mail.HTML, "<head>", `<head><base target="_top">`, 1))
			return
		}
	}
	http.NotFound(w, r)
}
