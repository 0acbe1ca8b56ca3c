package console_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
)

func TestEveryPostedFormCountsOnce(t *testing.T) {
	t.Parallel()
	forms, posted := regexp.MustCompile(`(?s)<form\b.*?</form>`), 0
	for _, file := range must(filepath.Glob("templates/*.html")) {
		for _, form := range forms.FindAllString(string(must(os.ReadFile(file))), -1) {
			if !strings.Contains(form, `method="post"`) {
				continue
			}
			posted++
			if strings.Count(form, `{{template "once"}}`) != 1 {
				t.Errorf(`%s: this form needs {{template "once"}}: %.100s`, file, form)
			}
		}
	}
	if posted == 0 {
		t.Error("no form was found")
	}
}

func TestADoubleClickDoesNotConflictWithItself(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	must(o.admin.PutPackage(t.Context(), api.Package{ID: "travel"}))
	ada := o.as("ada")
	for page, fields := range map[string]form{
		"/definitions/trip/edit": {"source": renamed("Twice")},
		"/packages/travel":       {"name": "Twice"},
		"/users/lin":             {"name": "Twice"},
		"/new-calendar":          {"id": "office", "timeZone": "UTC", "mon": "09:00-17:00", "makes": ""},
	} {
		shown := ada.get(page)
		fields["once"] = shown.find(`name="once" value="(\w+)"`)
		if page != "/new-calendar" {
			fields["etag"] = shown.find(etagPattern)
		}
		var clicks sync.WaitGroup
		var answers [4]answer
		for i := range answers {
			clicks.Go(func() { answers[i] = ada.post(page, fields) })
		}
		clicks.Wait()
		for _, answer := range answers {
			equal(t, "where "+page+" leads", answer.leadsTo("/"), answers[0].leadsTo("/"))
		}
	}
}

func TestWithoutScriptAResentFormMakesNoSecondToken(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	ada, fields := o.as("ada"), form{"once": "1", "holder": "finn", "name": "Payroll"}
	const secret = `class="secret"[^>]*>([^<]+)`
	equal(t, "the second answer's secret", ada.post("/tokens", fields).find(secret),
		ada.post("/tokens", fields).find(secret))
	equal(t, "the number of tokens", len(must(o.admin.Tokens(t.Context(), api.Paging{})).Items), 2)
	o.as("omar").post("/tokens", fields).is(http.StatusForbidden)
}

func TestARestartedNodeStartsNoSecondRequestFromAChangedForm(t *testing.T) {
	t.Parallel()
	config := flowledger.Config{Data: t.TempDir()}
	o := serve(t, config)
	must(o.admin.PutUser(t.Context(), "lin", staff["lin"]))
	o.deploy(trip)
	afterRestart := func() visitor {
		must(0, o.engine.Close())
		o = serve(t, config)
		return o.as("lin")
	}
	fields := form{"once": "1", "makes": "", "var.city": "Oslo", "var.budget": "900"}
	result := o.as("lin").post("/start/trip", fields).leadsTo("/requests/")
	afterRestart().post("/start/trip", fields).leadsTo(result)
	fields["var.budget"] = "950"
	afterRestart().post("/start/trip", fields).is(http.StatusUnprocessableEntity, `value="950"`)
	equal(t, "the number of requests", len(must(o.admin.Instances(t.Context(), api.InstanceQuery{})).Items), 1)
}

func TestDrawingADraftChangesNothing(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	fields := form{"once": "1", "action": "start", "var.city": "Oslo", "var.budget": "900"}
	o.as("lin").with("Flowledger-Draft", "yes").post("/start/trip", fields).is(http.StatusOK, "Oslo</textarea>")
	equal(t, "the number of requests", len(must(o.admin.Instances(t.Context(), api.InstanceQuery{})).Items), 0)
}
