package console

import (
	"bytes"
	"cmp"
	"embed"
	"html/template"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

//go:embed templates
var templateFiles embed.FS

// frame is what every page tells the layout. Pages embed it.
type frame struct {
	template string
	Title    string
	// Section is the address of the menu's entry to mark.
	Section string
	// Wide gives the page the whole window.
	Wide bool
}

func (f frame) framed() frame { return f }

type page interface{ framed() frame }

type layout struct {
	frame
	Language string
	// Menu is nil for someone who has not signed in.
	Menu    *menu
	Notice  phrase
	Content template.HTML

	// The rest is for the script that keeps drafts. Once is that of the form which a posted page answers, and Address is
	// where its result is, if it took effect.
	Person, Once, Address string
	Posted                bool
}

// Warns is true of a notice which says that something was not done.
func (l layout) Warns() bool { return l.Notice == changedAfterSending }

// renderer is a set of templates whose functions answer for one visit at a
// time. That spares each partial being handed the language, the zone and the form.
type renderer struct {
	templates *template.Template
	visit     *visit
}

// renderers are the idle ones. Nil stands for one not yet made.
type renderers chan *renderer

func newRenderers() renderers {
	idle := make(renderers, 8)
	for range cap(idle) {
		idle <- nil
	}
	return idle
}

func (v *visit) render(name string, of page) ([]byte, error) {
	var r *renderer
	select {
	case r = <-v.renderers:
	case <-v.ctx.Done():
		return nil, v.ctx.Err()
	}
	if r == nil {
		r = &renderer{}
		r.templates = template.Must(template.New("").Funcs(r.functions()).ParseFS(templateFiles, "templates/*.html"))
	}
	r.visit = v
	defer func() {
		r.visit = nil
		v.renderers <- r
	}()
	var html bytes.Buffer
	err := r.templates.ExecuteTemplate(&html, name, of)
	return html.Bytes(), err
}

// show answers with a page in the layout.
func (v *visit) show(p page) error {
	whole := layout{frame: p.framed(), Language: v.language.Tag().String()}
	content, err := v.render(whole.template+".html", p)
	if err != nil {
		return err
	}
	if v.session != nil {
		whole.Menu, whole.Person = v.menu(), v.person()
	}
	whole.Content, whole.Notice = template.HTML(content), cmp.Or(v.takeNotice(), v.notice)
	whole.Posted, whole.Once, whole.Address = v.posted(), v.sending.once, v.receipt.address
	v.receipt.page = &whole
	v.rememberPosition()
	return v.send("layout.html", whole)
}

// send answers with one template.
func (v *visit) send(name string, of page) error {
	html, err := v.render(name, of)
	if err != nil {
		return err
	}
	v.writer.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.writer.WriteHeader(v.status)
	_, _ = v.writer.Write(html) // A visitor who has gone needs no answer.
	return nil
}

func (r *renderer) functions() template.FuncMap {
	return template.FuncMap{
		"t":         func(p phrase, args ...any) string { return r.visit.t(p, args...) },
		"retell":    func(message string) string { return r.visit.retell(message) },
		"problems":  func(m *model.Model, all []model.Problem) []model.Problem { return r.visit.retellProblems(m, all) },
		"is":        func(role api.Role) bool { return r.visit.is(role) },
		"name":      func(id string) string { return r.visit.name(id) },
		"about":     func(id string) api.Colleague { return r.visit.colleague(id) },
		"apart":     func(id string) string { return apart(r.visit.colleague(id)) },
		"people":    func(people api.People) string { return r.visit.nameAll(people) },
		"holders":   func(item api.WorkItem) string { return r.visit.holders(item) },
		"asked":     func(step api.Step, complete bool) askedPeople { return r.visit.askedAt(step, complete) },
		"avatar":    func(id string) avatar { return avatarOf(id, r.visit.name(id)) },
		"when":      func(at timestamp) shownTime { return r.visit.when(at) },
		"alert":     func() *alert { return r.visit.alert },
		"typed":     func() []string { return r.visit.typed() },
		"value":     func(name string) string { return r.visit.form.Get(name) },
		"values":    func(name string) []string { return r.visit.form[name] },
		"chosen":    func(name, value string) bool { return r.visit.chosen(name, value) },
		"fault":     func(name string) string { return r.visit.faults[name] },
		"once":      func() string { return r.visit.nextOnce() },
		"pages":     func(next string) pager { return r.visit.pager(next) },
		"summarise": func(of string, summary []api.SummaryField) []option { return r.visit.summarise(of, summary) },
		"waitsFor":  func(waiting []api.Waiting) string { return r.visit.waitsFor(waiting) },
		"count":     func(total *int) int { return *total },
		"state":     stateOf,
		"standing":  standingOf,
		"control":   newControl,
		"required":  control.required,
		"hint":      func(hint string, c control) control { c.Hint = hint; return c },
		"options":   func(options []option, c control) control { c.Options = options; return c },
		"path":      path,
		"asset":     assetAddress,
		"join":      strings.Join,
	}
}
