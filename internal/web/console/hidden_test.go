package console_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/console"
	"github.com/flowledger/flowledger/model"
)

// marker is in every restricted value. A search for its beginning must find nothing, and pages may repeat that.
const marker, markerStem = "zymosis", "zymo"

// markedNumber is the restricted number.
const markedNumber = 739.184

// isShown reports whether an answer holds a restricted value.
func isShown(answer string) bool {
	return strings.Contains(answer, marker) || strings.Contains(answer, fmt.Sprint(markedNumber))
}

const hiddenChild = `id: hidden-child
options: {usableAsActivity: true}
inputs: [{name: text, type: text, summary: true}, {name: reason, summary: true}]
nodes: [{id: start, type: start}, {id: ask, type: task, candidate: {userIds: [mia, omar]}}, {id: end, type: end}]
lines: [{from: start, to: ask}, {from: ask, to: end}]`

// hiddenCase is a request in the midst of testdata/hidden.yaml.
type hiddenCase struct {
	instances, items []string
	file             string
}

func (o *office) newHiddenCase() hiddenCase {
	ctx, lin := o.t.Context(), o.engine.As("", "lin")
	lines := func(diagnosis string) []model.Variables {
		return []model.Variables{{"what": "a visit", "diagnosis": diagnosis}}
	}
	c := hiddenCase{
		file: must(lin.UploadFile(ctx, api.Upload{Name: marker + ".txt", Content: strings.NewReader(marker)})).ID,
	}
	run := must(lin.StartInstance(ctx, api.StartInstance{DefinitionID: "hidden", Variables: model.Variables{
		"reason": marker, "pay": markedNumber, "days": 2, "lines": lines(marker), "proof": c.file,
	}}))
	must(o.engine.As("", "rosa").Finish(ctx, run.WorkItems[0].ID, api.Finish{Variables: model.Variables{
		"reason": "acute " + marker, "lines": lines("mild " + marker), "finding": marker,
	}}))
	for _, job := range must(o.admin.ActivateJobs(ctx, api.ActivateJobs{Type: "book"})) {
		must(o.admin.FailJob(ctx, job.ID, api.FailJob{Lease: job.Lease, Message: "no code for " + marker}))
	}
	if err := o.engine.Settle(ctx); err != nil {
		o.t.Fatal(err)
	}
	child := must(o.admin.Instances(ctx, api.InstanceQuery{ParentID: run.ID})).Items[0].ID
	c.instances = []string{run.ID, child}
	c.items = []string{o.instance(run.ID).WorkItems[0].ID, o.instance(child).WorkItems[0].ID, run.WorkItems[0].ID}
	return c
}

// paths fills a pattern in with each id of the case that could stand there.
func (c hiddenCase) paths(pattern string) (paths []string) {
	pattern = strings.ReplaceAll(pattern, "{$}", "")
	first := regexp.MustCompile(`\{\w+(\.\.\.)?\}`).FindString(pattern)
	if first == "" {
		return []string{pattern}
	}
	before, after, _ := strings.Cut(pattern, first)
	after = regexp.MustCompile(`\{[^}]*\}`).ReplaceAllString(after, c.file)
	for _, id := range slices.Concat(c.instances, c.items, []string{"hidden", "lin", c.file}) {
		paths = append(paths, before+url.PathEscape(id)+after)
	}
	return paths
}

// hiddenQueries are tried on every GET. A route refuses those that it does not take.
var hiddenQueries = []string{
	"", "limit=1000", "revision=0", "revision=12", "view=cc", "view=done", "all=true", "definitionId=hidden",
	"definition=hidden", "definitionId=hidden&format=csv", "definitionId=hidden-child&format=csv",
	"definitionId=hidden&format=xlsx", "definition=hidden&format=csv", "definition=hidden&format=xlsx",
	"by=var.reason", "sum=pay", "definitionId=hidden&sort=var.reason&limit=1",
}

// hiddenSearches holds for each search that would match a restricted value one like it that matches nothing.
var hiddenSearches = map[string]string{
	"q=" + markerStem: "q=zzzz", "var.reason.gte=a": "var.reason.gte=zzzz", "var.finding.gte=a": "var.finding.gte=zzzz",
	"definition=hidden&var.pay.gte=1": "definition=hidden&var.pay.gte=1000",
	"var.text.gte=a":                  "var.text.gte=zzzz", "var.pay.gte=1": "var.pay.gte=1000",
}

// tellingPaths must show Ada a restricted value and be answered to Mia, or else the walk proves too little. ID is the
// request's.
var tellingPaths = []string{
	"/v1/instances/ID", "/v1/instances/ID/history", "/v1/instances/ID/trail", "/requests/ID", "/items/ITEM",
	"/v1/instances", "/v1/exports/instances?definitionId=hidden&format=xlsx", "/export?definition=hidden&format=csv",
	"/v1/reports/hidden?by=var.reason", "/v1/reports/hidden?sum=pay", "/reports/hidden?sum=pay",
}

// untilFlushed ends a stream once it has sent something.
type untilFlushed struct {
	*httptest.ResponseRecorder
	stop func()
}

func (w untilFlushed) Flush() {
	if strings.HasPrefix(w.Header().Get("Content-Type"), "text/event-stream") {
		w.stop()
	}
}

// probe gives the status, and all that an answer holds: in lower case, and unpacked if it is a ZIP file.
func (o *office) probe(handler http.Handler, token, method, path, body string) (int, string) {
	ctx, stop := context.WithCancel(o.t.Context())
	defer stop()
	request := httptest.NewRequestWithContext(ctx, method, path, strings.NewReader(body))
	if strings.HasPrefix(path, "/v1/") {
		request.Header.Set("Authorization", "Bearer "+token)
	} else {
		request.Header.Set("Cookie", "flowledger_session="+token)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	answer := untilFlushed{httptest.NewRecorder(), stop}
	handler.ServeHTTP(answer, request)
	if answer.Code == http.StatusInternalServerError {
		o.t.Fatalf("%s %s fails, and so proves nothing", method, path)
	}
	all := fmt.Append(nil, answer.Header(), answer.Body)
	if archive, err := zip.NewReader(bytes.NewReader(answer.Body.Bytes()), int64(answer.Body.Len())); err == nil {
		for _, file := range archive.File {
			all = append(all, must(io.ReadAll(must(file.Open())))...)
		}
	}
	return answer.Code, strings.ToLower(string(all))
}

// everyRoute gives the patterns of the API and of the console, as their routers have them.
func (o *office) everyRoute() []string {
	var document struct {
		Paths map[string]map[string]json.RawMessage
	}
	if err := json.Unmarshal([]byte(o.stranger().get("/openapi.json").html), &document); err != nil {
		o.t.Fatal(err)
	}
	patterns := console.Routes()
	for path, methods := range document.Paths {
		for method := range methods {
			patterns = append(patterns, strings.ToUpper(method)+" "+path)
		}
	}
	slices.Sort(patterns)
	return patterns
}

func TestAHiddenFieldLeavesByNoRouteOrPage(t *testing.T) {
	if testing.Short() {
		t.Skip("sends thousands of requests")
	}
	o := newOffice(t)
	o.deploy(hiddenChild)
	o.deploy(string(must(os.ReadFile("testdata/hidden.yaml"))))
	handler, c := o.engine.Handler(), o.newHiddenCase()
	must(o.admin.SetDefinitionAccess(t.Context(), "hidden", api.Access{Viewers: api.People{UserIDs: []string{"mia"}}}))
	// Mia approves, and reads the reports. Omar, a designer, only reads. Ada, an admin, shows that the values are there
	// to be found.
	mia, omar, ada := o.token("mia"), o.token("omar"), o.token("ada")
	c.checkTelling(o, handler, ada, mia)
	var commands []string
	for _, route := range o.everyRoute() {
		method, pattern, _ := strings.Cut(route, " ")
		if method != http.MethodGet {
			commands = append(commands, route)
			continue
		}
		for _, path := range c.paths(pattern) {
			if status, _ := o.probe(handler, ada, method, path, ""); status == http.StatusNotFound {
				continue
			}
			if _, all := o.probe(handler, omar, method, path, ""); isShown(all) {
				t.Errorf("GET %s shows it to a designer", path)
			}
			c.checkQueries(o, handler, mia, path)
		}
	}
	for _, route := range commands {
		c = c.checkCommand(o, handler, route)
	}
}

func (c hiddenCase) checkTelling(o *office, handler http.Handler, admin, other string) {
	fill := strings.NewReplacer("ID", c.instances[0], "ITEM", c.items[0])
	for _, path := range tellingPaths {
		_, whole := o.probe(handler, admin, http.MethodGet, fill.Replace(path), "")
		status, part := o.probe(handler, other, http.MethodGet, fill.Replace(path), "")
		if !isShown(whole) || status != http.StatusOK || isShown(part) {
			o.t.Errorf("GET %s: shown to an admin: %t; to another: %t, with %d", path, isShown(whole), isShown(part), status)
		}
	}
	_, file := o.probe(handler, admin, http.MethodGet, "/v1/instances/"+c.instances[0]+"/files/"+c.file, "")
	equal(o.t, "whether an admin gets the file", isShown(file), true)
}

func (c hiddenCase) checkQueries(o *office, handler http.Handler, token, path string) {
	for i, query := range hiddenQueries {
		status, all := o.probe(handler, token, http.MethodGet, path+"?"+query, "")
		if isShown(all) {
			o.t.Errorf("GET %s?%s shows it", path, query)
		}
		if i == 0 && (status == http.StatusForbidden || status == http.StatusNotFound) {
			return
		}
	}
	c.checkSearches(o, handler, token, path)
}

// checkSearches holds that a search for a restricted value finds no more than one for nothing.
func (c hiddenCase) checkSearches(o *office, handler http.Handler, token, path string) {
	finds := func(query string) bool {
		_, all := o.probe(handler, token, http.MethodGet, path+"?"+query, "")
		return slices.ContainsFunc(c.instances, func(id string) bool { return strings.Contains(all, id) })
	}
	for search, control := range hiddenSearches {
		if finds(search) && !finds(control) {
			o.t.Errorf("GET %s?%s finds it", path, search)
		}
	}
}

// checkCommand sends some likely bodies, and gives a case whose items are still open.
func (c hiddenCase) checkCommand(o *office, handler http.Handler, route string) hiddenCase {
	method, pattern, _ := strings.Cut(route, " ")
	bodies := []string{
		"", `{"variables":{"days":"x"}}`, `{"to":"start"}`, `{"user":"finn"}`, `{"text":"Why?"}`,
		`{"ids":["ITEM"]}`,
	}
	if !strings.HasPrefix(pattern, "/v1/") {
		bodies = []string{
			"",
			"action=approve",
			"action=approve&var.days=x",
			"action=claim",
			"action=return",
			"item=ITEM&outcome=approve",
		}
	}
	// The command may be one that signs out.
	token := o.token("mia")
	for i := range c.paths(pattern) {
		for _, body := range bodies {
			path := c.paths(pattern)[i]
			status, all := o.probe(handler, token, method, path, strings.Replace(body, "ITEM", c.items[0], 1))
			if isShown(all) {
				o.t.Errorf("%s %s with %s shows it", method, path, body)
			}
			if status < http.StatusBadRequest && !c.isOpen(o) {
				c = o.newHiddenCase()
			}
			if status == http.StatusNotFound || status == http.StatusForbidden {
				break
			}
		}
	}
	return c
}

// isOpen reports whether Mia can still act on both of her items.
func (c hiddenCase) isOpen(o *office) bool {
	return !slices.ContainsFunc(c.items[:2], func(id string) bool {
		item := must(o.admin.WorkItem(o.t.Context(), id))
		return item.Status != api.ItemOpen || item.Assignee != "" && item.Assignee != "mia"
	})
}
