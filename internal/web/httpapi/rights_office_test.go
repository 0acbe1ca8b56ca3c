package httpapi_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

// office is a real engine with a token for each kind of caller.
type office struct {
	engine  *flowledger.Engine
	handler http.Handler
	admin   api.Service
	tokens  map[string]string
	cases   int
	// passwords counts the cases in which someone was given one.
	passwords int
}

func openOffice(t *testing.T) *office {
	engine := must(flowledger.Open(flowledger.Config{
		Log: "memory:", Views: "memory:", AdminToken: rootToken, Outbound: []string{"127.0.0.1"},
		Mail: flowledger.Mail{
			SMTP: "smtp://" + testservers.SMTP(t, testservers.SMTPOptions{}).Address, From: "flow@flow.example",
			PublicURL: "https://flow.example",
		},
	}))(t)
	t.Cleanup(func() { engine.Close() })
	o := &office{
		engine: engine, handler: engine.Handler(), admin: engine.Admin("default"),
		tokens: map[string]string{root: rootToken},
	}
	must(o.admin.PutUser(t.Context(), "bo", api.PutUser{Password: "correct horse battery"}))(t)
	for caller, role := range map[string]api.Role{
		"ana": api.RoleUser, "stranger": api.RoleUser, "worker": api.RoleWorker, "designer": api.RoleDesigner,
		"app": api.RoleApp, "admin": api.RoleAdmin, "auditor": api.RoleAuditor, "viewer": api.RoleUser,
		"editor": api.RoleUser,
	} {
		must(o.admin.PutUser(t.Context(), userOf(caller), api.PutUser{Roles: []api.Role{role}}))(t)
		o.issueToken(t, caller)
	}
	return o
}

// userOf avoids the reserved name.
func userOf(caller string) string { return strings.Replace(caller, "admin", "boss", 1) }

func (o *office) issueToken(t *testing.T, caller string) {
	o.tokens[caller] = must(o.admin.CreateToken(t.Context(), api.CreateToken{User: userOf(caller)}))(t).Token
	o.tokens["for-ana"] = o.tokens["app"]
}

// newCase makes a definition of two versions and a request of ana's, which has
// a work item, a job and an incident. It makes the rest only if the text names it.
func (o *office) newCase(t *testing.T, text string) *strings.Replacer {
	o.cases++
	ctx, id, ana := t.Context(), fmt.Sprint("d", o.cases), o.engine.As("default", "ana")
	source := func(name string) string {
		return fmt.Sprintf(`{"id":%[1]q,"name":%[2]q,"nodes":[{"id":"start","type":"start","split":"and"},
			{"id":"task","type":"task","candidate":{"userIds":["ana"]}},{"id":"job","type":"service","job":%[1]q},
			{"id":"fault","type":"set","values":{"x":"unset + 1"}},{"id":"end","type":"end"}],
			"lines":[{"from":"start","to":"task"},{"from":"start","to":"job"},{"from":"start","to":"fault"},
			{"from":"task","to":"end"},{"from":"job","to":"end"},{"from":"fault","to":"end"}]}`, id, name)
	}
	for _, name := range []string{"first", "second"} {
		must(o.admin.SaveDraft(ctx, api.SaveDraft{File: api.File{Source: []byte(source(name))}, Publish: true}))(t)
	}
	must(o.admin.SetDefinitionAccess(ctx, id, api.Access{
		Editors: api.People{UserIDs: []string{"editor"}}, Viewers: api.People{UserIDs: []string{"viewer"}},
	}))(t)
	run := must(ana.StartInstance(ctx, api.StartInstance{DefinitionID: id}))(t)
	ids := []string{
		"MODEL", source("third"), "DEF", id, "VERSION", run.VersionID, "RUN", run.ID, "ITEM", run.WorkItems[0].ID,
	}
	switch {
	case strings.Contains(text, "UPLOAD"):
		ids = append(ids, o.newFile(t, id)...)
	case strings.Contains(text, "UNDOING"):
		ids = append(ids, "UNDOING", o.newStoppedUndo(t, id))
	case strings.Contains(text, "PENDING"):
		ids = append(ids, "PENDING",
			must(ana.StartInstance(ctx, api.StartInstance{DefinitionID: id, Start: new(false)}))(t).ID)
	case strings.Contains(text, "LEAVER"):
		ids = append(ids, "LEAVER", must(o.admin.PutUser(ctx, id, api.PutUser{Disabled: true}))(t).ID)
	case strings.Contains(text, "PACKAGE"):
		ids = append(ids, "PACKAGE", must(o.admin.PutPackage(ctx, api.Package{ID: id, Start: id}))(t).ID)
	case strings.Contains(text, "DELEGATION"):
		ids = append(ids, "DELEGATION", must(ana.Delegate(ctx, api.NewDelegation{To: id}))(t).ID)
	case strings.Contains(text, "CALENDAR"):
		week := api.PutCalendar{Hours: map[string][]string{"mon": {"09:00-17:00"}}}
		ids = append(ids, "CALENDAR", must(o.admin.PutCalendar(ctx, id, week))(t).ID)
	case strings.Contains(text, "LETTER"):
		ids = append(ids, o.newMail(t, id)...)
	case strings.Contains(text, "CONNECTION"):
		other := httptest.NewServer(http.NotFoundHandler())
		t.Cleanup(other.Close)
		ids = append(ids, "CONNECTION", must(o.admin.PutConnection(ctx, id, api.PutConnection{URL: other.URL}))(t).ID)
	case strings.Contains(text, "TABLE"):
		ids = append(ids, "TABLE", must(o.admin.PutDecisionTable(ctx, id, []byte("=a\n1")))(t).ID)
	case strings.Contains(text, "WEBHOOK"):
		ids = append(ids, o.newWebhook(t, id)...)
	case strings.Contains(text, "PARKED"):
		ids = append(ids, "PARKED", o.park(t, id+"-sender"))
	case strings.Contains(text, "PASSWORD"):
		// The callers come in this order, and each success makes a new case.
		callers := strings.Fields(persons)
		user := userOf(strings.TrimPrefix(callers[o.passwords%len(callers)], "for-"))
		o.passwords++
		must(o.admin.PatchUser(ctx, user, api.PatchUser{Password: id}))(t)
		ids = append(ids, "PASSWORD", id)
	case strings.Contains(text, "TOKEN"):
		ids = append(ids, "TOKEN", must(o.admin.CreateToken(ctx, api.CreateToken{User: "bo"}))(t).ID)
	case strings.Contains(text, "JOB"):
		job := must(o.admin.ActivateJobs(ctx, api.ActivateJobs{Type: id}))(t)[0]
		ids = append(ids, "JOB", job.ID, "LEASE", job.Lease)
	}
	return strings.NewReplacer(ids...)
}

// park sends a message to a trigger that refuses it, and gives the id of the work that this parks.
func (o *office) park(t *testing.T, id string) string {
	source := `{"triggers":[{"message":"again"}],"inputs":[{"name":"x","required":true}],
		"nodes":[{"id":"start","type":"start"},{"id":"send","type":"send","message":"again"},{"id":"end","type":"end"}],
		"lines":[{"from":"start","to":"send"},{"from":"send","to":"end"}]}`
	draft := api.SaveDraft{File: api.File{Source: []byte(source)}, DefinitionID: id, Publish: true}
	must(o.admin.SaveDraft(t.Context(), draft))(t)
	start := api.StartInstance{DefinitionID: id, Variables: model.Variables{"x": 1}}
	must(o.admin.StartInstance(t.Context(), start))(t)
	if err := o.engine.Settle(t.Context()); err != nil {
		t.Fatal(err)
	}
	parked := must(o.admin.Parked(t.Context(), api.Paging{}))(t).Items
	return parked[len(parked)-1].ID
}

func (o *office) send(caller, request, body string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(request, " ")
	outgoing, answer := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	outgoing.Header.Set("Authorization", "Bearer "+cmp.Or(o.tokens[caller], "a-token-that-nobody-has"))
	if user, acting := strings.CutPrefix(caller, "for-"); acting {
		outgoing.Header.Set("Flowledger-User", user)
	}
	if caller == "intruder" {
		outgoing.Header.Set("Flowledger-Tenant", "default")
	}
	o.handler.ServeHTTP(answer, outgoing)
	return answer
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
