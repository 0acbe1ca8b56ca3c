package console_test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/internal/web/gate"
)

// newERP lets in only those who have its key.
func newERP(t testing.TB) string {
	erp := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "zymosis" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	t.Cleanup(erp.Close)
	return erp.URL
}

// postOrder runs a request through the connection "erp" to its end.
func (o *office) postOrder() string {
	o.deploy(`--- {id: posting, nodes: [{id: start, type: start}, {id: post, type: http, connection: erp, path: /orders,
		body: "{}", attempts: 1}], lines: [{from: start, to: post}]}`)
	id := must(o.admin.StartInstance(o.t.Context(), api.StartInstance{DefinitionID: "posting"})).ID
	for {
		changed := o.admin.(gate.Visitor).WorkChanged()
		if o.instance(id).Status != api.StatusRunning {
			return id
		}
		<-changed
	}
}

func TestAConnectionIsSavedAndTestedAndNeverShowsItsSecret(t *testing.T) {
	t.Parallel()
	o, erp := newOffice(t), newERP(t)
	ada := o.as("ada")
	o.as("lin").get("/new-connection").is(http.StatusForbidden)
	typed := form{"id": "erp", "url": "https://unlisted.example", "header0": "X-Key", "secret0": "zymosis"}
	ada.post("/new-connection", typed).is(http.StatusUnprocessableEntity, "unlisted.example").
		blames("url", "--outbound").blames("secret0", "Type it again").lacks("zymosis")
	typed["url"] = erp
	page := ada.post("/new-connection", typed).leadsTo("/connections/erp")
	etag := ada.get(page).is(http.StatusOK, "X-Key").lacks("zymosis").find(`name="etag" value="(\w+)"`)

	ada.post(page, form{"etag": etag, "url": erp + "/v2", "header0": "X-Key"}).leadsTo(page)
	ada.get(ada.post(page+"/test", nil).leadsTo(page)).is(http.StatusOK, "It answered 200")
	run := o.postOrder()
	ada.get(page).is(http.StatusOK, "POST · <code>post</code>", run)
	ada.get("/instances/"+run).is(http.StatusOK, "calls the connection", "POST /orders")

	etag = ada.post(page, form{"etag": etag, "url": erp}).is(http.StatusPreconditionFailed, "/v2").
		find(`name="etag" value="(\w+)"`)
	ada.post(page, form{"etag": etag, "url": erp, "header0": ""}).leadsTo(page)
	ada.get(ada.post(page+"/test", nil).leadsTo(page)).is(http.StatusOK, "It answered 401", "Check the headers")
	ada.post(page+"/delete", nil).leadsTo("/connections")
	ada.get("/connections").is(http.StatusOK, "No connections yet")
}

func TestReloadingAConnectionsTestSendsNothing(t *testing.T) {
	t.Parallel()
	chromium, o := testservers.Chromium(t), newOffice(t)
	var calls atomic.Int32
	erp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	defer erp.Close()
	o.givePassword("ada")
	ada := o.newTab(chromium)
	ada.signIn("ada", password)
	ada.visit("/new-connection")
	ada.fill("id", "erp")
	ada.fill("url", "erp")
	ada.follow("main button.primary") // It is refused, since the address is no URL.
	ada.fill("url", erp.URL)
	ada.follow("main button.primary")
	ada.back()
	ada.sees("h1", "New connection")
	ada.visit("/connections/erp")
	ada.follow("#test")
	ada.reload()
	ada.sees("[role=status]", "It answered 200")
	ada.back()
	ada.sees("h1", "erp")
	equal(t, "the calls", calls.Load(), 1)
}

// tourOfConnections adds one with calls that went well and badly.
func (o *office) tourOfConnections(pages map[string]string) {
	erp := newERP(o.t)
	o.postOrder()
	for _, key := range []string{"wrong", "zymosis"} {
		put := api.PutConnection{URL: erp + "/api/v2", Headers: map[string]string{"X-Key": key}}
		must(o.admin.PutConnection(o.t.Context(), "erp", put))
		pages["instance-http"] = "/instances/" + o.postOrder()
	}
	pages["connections"], pages["new-connection"] = "/connections", "/new-connection"
	pages["connection"] = "/connections/erp?answered=404&ms=12"
}
