package console

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/api"
)

type connectionsPage struct {
	frame
	api.Page[api.Connection]
}

func (v *visit) showConnections() error {
	found, err := v.session.Connections(v.ctx, v.paging())
	if err != nil {
		return err
	}
	return v.show(
		connectionsPage{frame{template: "connections", Title: v.t("Connections"), Section: "/connections"}, found},
	)
}

type connectionPage struct {
	frame
	// ID is empty for a new connection.
	ID      string
	Headers []headerRow
	Calls   []api.ConnectionCall
	// Tested is the answer to the test that led here, if one did.
	Tested *api.ConnectionCall
}

type headerRow struct{ Name, Value control }

// spareHeaders is how many headers one saving can add.
const spareHeaders = 2

func headerControls(row int) (name, value string) {
	return "header" + strconv.Itoa(row), "secret" + strconv.Itoa(row)
}

func (v *visit) showConnection() (err error) {
	p := connectionPage{
		frame: frame{template: "connection", Title: cmp.Or(v.id(), v.t("New connection")), Section: "/connections"},
		ID:    v.id(), Tested: v.tested(),
	}
	saved, err := v.readConnection(&p)
	if err != nil {
		return err
	}
	switch {
	case !v.form.Has("url") || !v.posted():
		v.form = connectionForm(saved)
	case v.status == api.Stale.Status() && p.ID != "":
		v.alert.Detail = v.t("Nothing was saved. Its address is now %s; saving again replaces theirs.", saved.URL)
		v.form.Set("etag", saved.ETag)
	}
	for row := 0; ; row++ {
		name, value := headerControls(row)
		if !v.form.Has(name) {
			return v.show(p)
		}
		secret := newControl("new-password", value, v.t("Value"))
		if _, stored := saved.Headers[v.text(name)]; stored {
			secret.Hint = v.t("Leave it empty to keep the stored value.")
		}
		if v.text(value) != "" {
			v.faults[value] = v.t("Type it again. Secrets are never sent back to the browser.")
		}
		p.Headers = append(p.Headers, headerRow{newControl("text", name, v.t("Header")), secret})
	}
}

// readConnection gives an empty one for the page of a new connection.
func (v *visit) readConnection(p *connectionPage) (api.Connection, error) {
	if p.ID == "" {
		return api.Connection{}, nil
	}
	calls, err := v.session.ConnectionCalls(v.ctx, p.ID, api.Paging{})
	if err != nil {
		return api.Connection{}, err
	}
	p.Calls = calls.Items
	return v.session.Connection(v.ctx, p.ID)
}

func connectionForm(saved api.Connection) url.Values {
	form := url.Values{"etag": {saved.ETag}, "url": {saved.URL}}
	for row, header := range append(slices.Sorted(maps.Keys(saved.Headers)), make([]string, spareHeaders)...) {
		name, _ := headerControls(row)
		form.Set(name, header)
	}
	return form
}

func (v *visit) saveConnection() error {
	id := v.id()
	put := api.PutConnection{
		URL:     v.text("url"),
		Headers: v.readHeaders(),
		IfMatch: cmp.Or(v.form.Get("etag"), aggregates.NoETag),
	}
	if id == "" {
		id = v.newID(func(id string) error {
			_, err := v.session.Connection(v.ctx, id)
			return err
		})
	}
	err := v.checkFaults()
	if err == nil {
		_, err = v.session.PutConnection(v.ctx, id, put)
	}
	if err == nil {
		return v.redirect(path("connections", id), phrase("Saved."))
	}
	if refusal := v.refuse(err); refusal.Field == "url" || refusal.Field == "headers" {
		v.faults[refusal.Field], v.alert.Detail = v.retell(refusal.Detail), ""
	}
	return v.showConnection()
}

func (v *visit) readHeaders() map[string]string {
	headers := map[string]string{}
	for row := 0; ; row++ {
		name, value := headerControls(row)
		_, twice := headers[v.text(name)]
		switch {
		case !v.form.Has(name):
			return headers
		case twice:
			v.faults[name] = v.t("This header is there twice.")
		case v.text(name) != "":
			headers[v.text(name)] = v.text(value)
		case v.text(value) != "":
			v.faults[name] = v.t("Give this value its header's name.")
		}
	}
}

// testConnection redirects with an answer, so that a reload sends nothing. No answer is shown like a refusal.
func (v *visit) testConnection() error {
	call, err := v.session.TestConnection(v.ctx, v.id())
	if err != nil {
		return err
	}
	if call.Error == "" {
		return v.redirect(fmt.Sprintf("%s?answered=%d&ms=%d", path("connections", v.id()), call.Status, call.Millis), "")
	}
	v.status, v.alert = http.StatusUnprocessableEntity, &alert{
		Headline: v.t("The test failed."),
		Detail:   v.retell(call.Error),
	}
	return v.showConnection()
}

func (v *visit) tested() *api.ConnectionCall {
	status, _ := v.number("answered")
	millis, _ := v.number("ms")
	if status == 0 {
		return nil
	}
	return &api.ConnectionCall{Status: status, Millis: millis}
}

func (v *visit) deleteConnection() error {
	if err := v.session.DeleteConnection(v.ctx, v.id()); err != nil {
		return err
	}
	return v.redirect("/connections", phrase("Deleted."))
}
