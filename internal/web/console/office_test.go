package console_test

import (
	"html"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// office is a real engine behind a real server.
type office struct {
	t      testing.TB
	engine *flowledger.Engine
	admin  api.Service
	url    string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func serve(t testing.TB, config flowledger.Config) *office {
	config.Outbound = []string{"127.0.0.1"}
	config.Logger = slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	if config.Data == "" {
		config.Log, config.Views = "memory:", "memory:"
	}
	engine := must(flowledger.Open(config))
	t.Cleanup(func() { engine.Close() })
	server := httptest.NewServer(engine.Handler())
	t.Cleanup(server.Close)
	return &office{t: t, engine: engine, admin: engine.Admin(""), url: server.URL}
}

// within is the same office, for a subtest.
func (o *office) within(t testing.TB) *office {
	return &office{t: t, engine: o.engine, admin: o.admin, url: o.url}
}

var staff = map[string]api.PutUser{
	"ada":  {Name: "Ada Okafor", Roles: []api.Role{api.RoleAdmin}},
	"omar": {Name: "Omar Haddad", Roles: []api.Role{api.RoleDesigner}},
	"mia":  {Name: "Mia Keller", Groups: []string{"managers"}},
	"max":  {Name: "Max Brandt", Groups: []string{"managers"}},
	"lin":  {Name: "Lin Wei"},
	"finn": {Name: "Finn Larsen"},
	"rosa": {Name: "Rosa Marin"},
}

var trip = string(must(os.ReadFile("testdata/trip.yaml")))

// newOffice has the staff, who have no passwords yet, and the definition "trip".
func newOffice(t testing.TB) *office {
	o := serve(t, flowledger.Config{})
	for id, user := range staff {
		must(o.admin.PutUser(t.Context(), id, user))
	}
	o.deploy(trip)
	return o
}

const password = "correct horse"

func (o *office) givePassword(id string) {
	user := staff[id]
	user.Password = password
	must(o.admin.PutUser(o.t.Context(), id, user))
}

func (o *office) deploy(source string) {
	must(o.admin.SaveDraft(o.t.Context(), api.SaveDraft{File: api.File{Source: []byte(source)}, Publish: true}))
}

// requestTrip starts a request of Lin's, and gives the managers' item.
func (o *office) requestTrip(name string) api.WorkItem {
	start := api.StartInstance{DefinitionID: "trip", Name: name, Variables: model.Variables{"city": "Oslo", "budget": 900}}
	return must(o.engine.As("", "lin").StartInstance(o.t.Context(), start)).WorkItems[0]
}

func (o *office) instance(id string) api.Instance { return must(o.admin.Instance(o.t.Context(), id)) }

func (o *office) definition(id string, which api.Selector) api.Version {
	return must(o.admin.Definition(o.t.Context(), id, which))
}

// visitor asks for pages as a browser without script would, but follows no redirect.
type visitor struct {
	*office
	header http.Header
}

func (o *office) stranger() visitor { return visitor{o, http.Header{}} }

func (o *office) token(user string) string {
	return must(o.admin.CreateToken(o.t.Context(), api.CreateToken{User: user})).Token
}

// as spares a test the hashing of a password: the cookie holds a token like any other.
func (o *office) as(user string) visitor {
	return o.stranger().with("Cookie", "flowledger_session="+o.token(user))
}

func (v visitor) with(header, value string) visitor {
	v.header = maps.Clone(v.header)
	v.header.Set(header, value)
	return v
}

type form = map[string]string

func (v visitor) get(path string) answer { return v.send(http.MethodGet, path, "") }

func (v visitor) post(path string, fields form) answer {
	values := url.Values{}
	for name, value := range fields {
		values.Set(name, value)
	}
	return v.postValues(path, values)
}

func (v visitor) postValues(path string, values url.Values) answer {
	return v.with("Content-Type", "application/x-www-form-urlencoded").send(http.MethodPost, path, values.Encode())
}

func (v visitor) open(method, path, body string) *http.Response {
	request := must(http.NewRequestWithContext(v.t.Context(), method, v.url+path, strings.NewReader(body)))
	request.Header = v.header
	return must(http.DefaultTransport.RoundTrip(request))
}

func (v visitor) send(method, path, body string) answer {
	response := v.open(method, path, body)
	defer response.Body.Close()
	return answer{v.t, method + " " + path, response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
}

type answer struct {
	t      testing.TB
	of     string
	status int
	header http.Header
	html   string
}

// is checks the status, and that the page holds some texts.
func (a answer) is(status int, texts ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("%s answered %d, not %d:\n%s", a.of, a.status, status, a.text())
	}
	for _, text := range texts {
		if !strings.Contains(html.UnescapeString(a.html), text) {
			a.t.Errorf("%s lacks %q:\n%s", a.of, text, a.text())
		}
	}
	return a
}

func (a answer) lacks(texts ...string) answer {
	a.t.Helper()
	for _, text := range texts {
		if strings.Contains(a.html, text) {
			a.t.Errorf("%s holds %q", a.of, text)
		}
	}
	return a
}

// leadsTo checks for a redirect to an address with this beginning, and gives the address.
func (a answer) leadsTo(prefix string) string {
	a.t.Helper()
	location := a.is(http.StatusSeeOther).header.Get("Location")
	if !strings.HasPrefix(location, prefix) {
		a.t.Fatalf("%s leads to %s, not %s", a.of, location, prefix)
	}
	return location
}

// blames checks that a cause stands beside a control.
func (a answer) blames(name, cause string) answer {
	a.t.Helper()
	if got := a.find(`id="field-` + regexp.QuoteMeta(name) +
		`-notes"><p class="fault">([^<]*)`); !strings.Contains(got, cause) {
		a.t.Errorf("%s has %q beside %s, not %q", a.of, got, name, cause)
	}
	return a
}

// find gives the first group of a pattern.
func (a answer) find(pattern string) string {
	a.t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(a.html)
	if found == nil {
		a.t.Fatalf("%s has nothing like %s:\n%s", a.of, pattern, a.text())
	}
	return html.UnescapeString(found[1])
}

func (a answer) text() string {
	return strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(a.html, " ")), " ")
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, not %v", what, got, want)
	}
}
