package httpapi_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
)

const rootToken = "the-root-token-of-the-tests"

// The callers. The request in each case is ana's, and so is its work item; the
// others' tokens are those of people who have nothing to do with it.
const (
	signedIn = "ana stranger worker designer auditor viewer editor for-ana admin root"
	persons  = "ana stranger worker designer auditor viewer editor for-ana admin"
	involved = "ana for-ana admin root"
	design   = "designer admin root"
	work     = "worker admin root"
	admins   = "admin root"
	root     = "root"
	// The viewer and the editor are those of the case's definition.
	readers  = "auditor viewer " + involved
	auditors = "auditor " + admins
	editors  = "editor " + design
	everyone = "none app " + signedIn
)

// right is who may use a route. In its path and body, DEF, RUN, ITEM and so on stand for the case's own ids.
type right struct {
	path, query, body, allowed string
	// prepare are requests of the root token that make the route succeed, as "METHOD path".
	prepare []string
}

var rights = map[string]right{
	"POST /v1/definitions/{id}/draft":   {path: "DEF", body: `MODEL`, allowed: editors},
	"POST /v1/definitions":              {body: `MODEL`, allowed: editors},
	"POST /v1/validate":                 {body: `MODEL`, allowed: editors},
	"POST /v1/definitions/{id}/publish": {path: "DEF", allowed: editors},
	"POST /v1/definitions/{id}/retract": {path: "DEF", allowed: design},
	"POST /v1/definitions/{id}/revert":  {path: "DEF", body: `{"version":1}`, allowed: editors},
	"POST /v1/definitions/{id}/suspend": {path: "DEF", allowed: design},
	"POST /v1/definitions/{id}/activate": {
		path: "DEF", allowed: design, prepare: []string{"POST /v1/definitions/DEF/suspend"},
	},
	"DELETE /v1/definitions/{id}":              {path: "DEF", allowed: admins},
	"DELETE /v1/definitions/{id}/versions/{n}": {path: "DEF", allowed: admins},
	"POST /v1/bulk/definitions/delete":         {body: `{"definitionIds":["DEF"]}`, allowed: admins},
	"POST /v1/bulk/definitions/publish":        {body: `{"definitionIds":["DEF"]}`, allowed: design},
	"POST /v1/bulk/definitions/retract":        {body: `{"definitionIds":["DEF"]}`, allowed: design},
	"GET /v1/definitions":                      {allowed: signedIn},
	"GET /v1/definitions/{id}":                 {path: "DEF", allowed: signedIn},
	"GET /v1/versions/{id}":                    {path: "VERSION", allowed: signedIn},
	"GET /v1/definitions/{id}/versions":        {path: "DEF", allowed: signedIn},
	"GET /v1/definitions/{id}/source":          {path: "DEF", allowed: signedIn},
	"GET /v1/definitions/{id}/bpmn":            {path: "DEF", allowed: signedIn},
	"GET /v1/definitions/{id}/diagram.svg":     {path: "DEF", allowed: signedIn},
	"GET /v1/definitions/{id}/diff":            {path: "DEF", allowed: signedIn},
	"GET /v1/definitions/{id}/consumers":       {path: "DEF", allowed: signedIn},
	"GET /v1/definitions/{id}/history":         {path: "DEF", allowed: signedIn},
	"POST /v1/definitions/{id}/what-if":        {path: "DEF", allowed: auditors},
	"GET /v1/activities":                       {allowed: signedIn},
	"GET /v1/startable":                        {allowed: signedIn},

	"GET /v1/parked":             {allowed: auditors},
	"POST /v1/parked/{id}/retry": {path: "PARKED", allowed: admins},
	"POST /v1/bulk/parked/retry": {allowed: admins},
	"DELETE /v1/parked/{id}":     {path: "PARKED", allowed: admins},

	"PUT /v1/webhooks/{id}":            {path: "WEBHOOK", body: `{"url":"RECEIVER"}`, allowed: admins},
	"GET /v1/webhooks/{id}":            {path: "WEBHOOK", allowed: admins},
	"DELETE /v1/webhooks/{id}":         {path: "WEBHOOK", allowed: admins},
	"GET /v1/webhooks":                 {allowed: admins},
	"POST /v1/webhooks/{id}/test":      {path: "WEBHOOK", allowed: admins},
	"GET /v1/webhooks/{id}/deliveries": {path: "WEBHOOK", allowed: admins},

	"POST /v1/webhooks/{id}/deliveries/{deliveryId}/retry": {path: "WEBHOOK", allowed: admins},

	"PUT /v1/packages/{id}":           {path: "DEF", body: `{"start":"x"}`, allowed: design},
	"DELETE /v1/packages/{id}":        {path: "PACKAGE", allowed: design},
	"GET /v1/packages/{id}":           {path: "PACKAGE", allowed: "auditor " + design},
	"GET /v1/packages/{id}/consumers": {path: "PACKAGE", allowed: "auditor " + design},
	"GET /v1/packages":                {allowed: "auditor " + design},

	"POST /v1/instances":              {body: `{"definitionId":"DEF"}`, allowed: signedIn},
	"POST /v1/instances/{id}/start":   {path: "PENDING", allowed: involved},
	"POST /v1/instances/{id}/cancel":  {path: "RUN", allowed: involved},
	"POST /v1/instances/{id}/remind":  {path: "RUN", allowed: involved},
	"POST /v1/instances/{id}/suspend": {path: "RUN", allowed: admins},
	"POST /v1/instances/{id}/resume": {
		path: "RUN", allowed: admins, prepare: []string{"POST /v1/instances/RUN/suspend"},
	},
	"POST /v1/instances/{id}/retry":            {path: "RUN", allowed: admins},
	"POST /v1/instances/{id}/skip-undo":        {path: "UNDOING", allowed: admins},
	"PATCH /v1/instances/{id}/variables":       {path: "RUN", body: `{"n":1}`, allowed: admins},
	"POST /v1/instances/{id}/variables/remove": {path: "RUN", body: `{"names":["n"]}`, allowed: admins},
	"POST /v1/instances/{id}/migrate":          {path: "RUN", body: `{"version":1}`, allowed: admins},
	"DELETE /v1/instances/{id}":                {path: "RUN", allowed: admins},
	"POST /v1/bulk/instances/delete":           {body: `{"ids":["RUN"]}`, allowed: admins},
	"POST /v1/bulk/instances/cancel":           {body: `{"ids":["RUN"]}`, allowed: involved},
	"POST /v1/messages":                        {body: `{"name":"nobody-waits"}`, allowed: work},
	"GET /v1/instances":                        {allowed: signedIn},
	"GET /v1/instances/{id}":                   {path: "RUN", allowed: readers},
	"GET /v1/instances/{id}/variables":         {path: "RUN", allowed: readers},
	"GET /v1/instances/{id}/trail":             {path: "RUN", allowed: readers},
	"GET /v1/instances/{id}/diagram.svg":       {path: "RUN", allowed: readers},
	"GET /v1/instances/{id}/history":           {path: "RUN", allowed: readers},
	"POST /v1/instances/{id}/move":             {path: "RUN", body: `{"from":["task"],"to":["end"]}`, allowed: admins},
	"POST /v1/imports": {
		body: `{"source":"S","id":"DEF","definitionId":"DEF","version":1,"startedAt":"2020-01-01T00:00:00Z",` +
			`"at":[{"node":"task"}]}`,
		allowed: admins,
	},

	"POST /v1/work-items/{id}/finish":     {path: "ITEM", allowed: involved},
	"POST /v1/work-items/{id}/pre-finish": {path: "ITEM", allowed: involved},
	"POST /v1/work-items/{id}/claim":      {path: "ITEM", allowed: involved},
	"POST /v1/work-items/{id}/release":    {path: "ITEM", allowed: involved},
	"POST /v1/work-items/{id}/forward":    {path: "ITEM", body: `{"to":"bo"}`, allowed: involved},
	"POST /v1/work-items/{id}/add-signer": {path: "ITEM", body: `{"user":"bo"}`, allowed: involved},
	"POST /v1/work-items/{id}/return":     {path: "ITEM", body: `{"to":"start"}`, allowed: involved},
	"GET /v1/work-items/{id}":             {path: "ITEM", allowed: readers},
	"GET /v1/work-items":                  {allowed: auditors},
	"GET /v1/inbox":                       {allowed: signedIn},

	"POST /v1/preview":                 {body: `{"definitionId":"DEF"}`, allowed: signedIn},
	"POST /v1/work-items/{id}/preview": {path: "ITEM", allowed: involved},
	"GET /v1/instances/{id}/preview":   {path: "RUN", allowed: readers},
	"POST /v1/instances/{id}/comments": {path: "RUN", body: `{"text":"Which project?"}`, allowed: "viewer " + involved},
	"GET /v1/instances/{id}/comments":  {path: "RUN", allowed: readers},

	"GET /v1/inbox/counts":            {allowed: signedIn},
	"POST /v1/bulk/work-items/finish": {body: `{"ids":["ITEM"]}`, allowed: involved},
	"GET /v1/exports/instances":       {allowed: signedIn},
	"GET /v1/reports/{id}":            {path: "DEF", allowed: "viewer " + auditors},
	"GET /v1/definitions/{id}/access": {path: "DEF", allowed: auditors},
	"PUT /v1/definitions/{id}/access": {path: "DEF", allowed: admins},

	"POST /v1/jobs/activate":      {body: `{"type":"DEF"}`, allowed: work},
	"POST /v1/jobs/{id}/complete": {path: "JOB", body: `{"lease":"LEASE"}`, allowed: work},
	"POST /v1/jobs/{id}/renew":    {path: "JOB", body: `{"lease":"LEASE"}`, allowed: work},
	"POST /v1/jobs/{id}/fail":     {path: "JOB", body: `{"lease":"LEASE"}`, allowed: work},

	"POST /v1/login":         {body: `{"user":"bo","password":"correct horse battery"}`, allowed: everyone},
	"POST /v1/logout":        {allowed: "app " + signedIn},
	"GET /v1/me":             {allowed: "app " + signedIn},
	"PUT /v1/users/{id}":     {path: "ana", allowed: admins},
	"GET /v1/users/{id}":     {path: "ana", allowed: "auditor " + involved},
	"GET /v1/users":          {allowed: auditors},
	"GET /v1/colleagues":     {allowed: signedIn},
	"POST /v1/tokens":        {body: `{"user":"bo"}`, allowed: admins},
	"DELETE /v1/tokens/{id}": {path: "TOKEN", allowed: admins},
	"GET /v1/tokens":         {allowed: auditors},

	"PATCH /v1/users/{id}":        {path: "ana", allowed: admins},
	"POST /v1/directory/import":   {body: "id\nbo", allowed: admins},
	"PATCH /v1/me":                {allowed: persons},
	"POST /v1/me/password":        {body: `{"current":"PASSWORD","new":"another password"}`, allowed: persons},
	"GET /v1/groups":              {allowed: auditors},
	"GET /v1/departments":         {allowed: signedIn},
	"PUT /v1/departments/{id}":    {path: "DEF", allowed: admins},
	"GET /v1/departments/{id}":    {path: "DEF", allowed: signedIn, prepare: []string{"PUT /v1/departments/DEF"}},
	"DELETE /v1/departments/{id}": {path: "DEF", allowed: admins, prepare: []string{"PUT /v1/departments/DEF"}},

	"POST /v1/delegations":         {body: `{"user":"ana","to":"bo"}`, allowed: involved},
	"GET /v1/delegations":          {allowed: signedIn},
	"DELETE /v1/delegations/{id}":  {path: "DELEGATION", allowed: involved},
	"POST /v1/users/{id}/handover": {path: "bo", body: `{"to":"stranger"}`, allowed: admins},
	"PUT /v1/calendars/{id}":       {path: "DEF", body: `{"hours":{"mon":["09:00-17:00"]}}`, allowed: design},
	"GET /v1/calendars/{id}":       {path: "CALENDAR", allowed: signedIn},
	"DELETE /v1/calendars/{id}":    {path: "CALENDAR", allowed: design},
	"GET /v1/calendars":            {allowed: signedIn},

	"PUT /v1/connections/{id}":       {path: "DEF", body: `{"url":"http://127.0.0.1"}`, allowed: admins},
	"GET /v1/connections/{id}":       {path: "CONNECTION", allowed: admins},
	"DELETE /v1/connections/{id}":    {path: "CONNECTION", allowed: admins},
	"GET /v1/connections":            {allowed: admins},
	"POST /v1/connections/{id}/test": {path: "CONNECTION", allowed: admins},
	"GET /v1/connections/{id}/calls": {path: "CONNECTION", allowed: admins},

	"GET /v1/mail":                        {allowed: admins},
	"GET /v1/mail/deliveries":             {allowed: admins},
	"POST /v1/mail/deliveries/{id}/retry": {path: "LETTER", allowed: admins},
	"POST /v1/mail/test":                  {body: `{"user":"LETTER_READER"}`, allowed: admins},
	"PUT /v1/decisions/{id}":              {path: "DEF", body: "=a\n1", allowed: design},
	"GET /v1/decisions/{id}":              {path: "TABLE", allowed: "auditor " + design},
	"POST /v1/decisions/{id}/try":         {path: "TABLE", allowed: "auditor " + design},
	"DELETE /v1/decisions/{id}":           {path: "TABLE", allowed: design},
	"GET /v1/decisions":                   {allowed: "auditor " + design},

	"POST /v1/files":                        {query: "?name=a.txt", body: "a", allowed: signedIn},
	"GET /v1/instances/{id}/files/{fileId}": {path: "WITHFILE", allowed: readers},
	"GET /v1/admin/files/{id}":              {path: "UPLOAD", allowed: root},

	"POST /v1/instances/{id}/erase": {
		path: "RUN", body: `{"reason":"asked"}`, allowed: admins, prepare: []string{"POST /v1/instances/RUN/cancel"},
	},
	"POST /v1/users/{id}/erase":          {path: "LEAVER", body: `{"reason":"left"}`, allowed: admins},
	"GET /v1/users/{id}/data":            {path: "ana", allowed: involved},
	"POST /v1/instances/{id}/hold":       {path: "RUN", body: `{"reason":"dispute"}`, allowed: admins},
	"DELETE /v1/instances/{id}/hold":     {path: "RUN", allowed: admins},
	"GET /v1/holds":                      {allowed: auditors},
	"PUT /v1/definitions/{id}/retention": {path: "DEF", body: `{"after":"P7Y"}`, allowed: admins},
	"GET /v1/definitions/{id}/retention": {path: "DEF", allowed: auditors},

	"GET /v1/events":         {allowed: auditors},
	"GET /v1/health":         {allowed: auditors},
	"POST /v1/admin/rebuild": {allowed: root},
	"GET /v1/admin/seal":     {allowed: root},
	"POST /v1/admin/verify":  {allowed: root},
	"GET /v1/admin/backup":   {allowed: root},
	"GET /metrics":           {allowed: root},
	"GET /healthz":           {allowed: everyone},
	"GET /readyz":            {allowed: everyone},
	"GET /openapi.json":      {allowed: everyone},
}

func TestEveryRouteAgainstEveryRole(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many servers")
	}
	o := openOffice(t)
	var document struct {
		Paths map[string]map[string]json.RawMessage
	}
	if err := json.Unmarshal(o.send("none", "GET /openapi.json", "").Body.Bytes(), &document); err != nil {
		t.Fatal(err)
	}
	routes := 0
	for path, methods := range document.Paths {
		for method := range methods {
			routes++
			route := strings.ToUpper(method) + " " + path
			if _, ok := rights[route]; !ok {
				t.Errorf("say who may use %s in the table of rights", route)
				continue
			}
			t.Run(route, func(t *testing.T) { o.tryEveryRole(t, route, rights[route]) })
		}
	}
	if routes != len(rights) {
		t.Errorf("there are %d routes, and the table has %d", routes, len(rights))
	}
}

func (o *office) tryEveryRole(t *testing.T, route string, r right) {
	parts := strings.NewReplacer("{id}", r.path, "{n}", "2", "{fileId}", "UPLOAD", "{deliveryId}", "NOTICE")
	request := parts.Replace(route) + r.query
	var ids *strings.Replacer
	for caller := range strings.FieldsSeq(everyone) {
		if ids == nil {
			ids = o.newCase(t, request+r.body)
			for _, step := range r.prepare {
				o.send(root, ids.Replace(step), "")
			}
		}
		if caller == "none" {
			o.tryAsOutsider(t, ids.Replace(request), ids.Replace(r.body), r.path)
		}
		answer := o.send(caller, ids.Replace(request), ids.Replace(r.body))
		// A bulk command answers 200, and refuses each id apart.
		succeeded := answer.Code < 300 && !strings.Contains(answer.Body.String(), `"ok":false`)
		refusal := []int{http.StatusForbidden, http.StatusNotFound, http.StatusOK}
		if caller == "none" {
			refusal = []int{http.StatusUnauthorized}
		}
		allowed := slices.Contains(strings.Fields(r.allowed), caller)
		if succeeded != allowed || (!allowed && !slices.Contains(refusal, answer.Code)) {
			t.Errorf("%s got %d %.200s", caller, answer.Code, answer.Body)
		}
		if succeeded && !strings.HasPrefix(route, "GET") {
			ids = nil
		}
		// An application that signs out for someone must keep its own token.
		if route == "POST /v1/logout" && succeeded && caller != root && caller != "for-ana" {
			o.issueToken(t, caller)
		}
	}
}

var (
	ourIDs = regexp.MustCompile(`"(d\d+|ana|bo)"`)
	// ownCopy makes something in the caller's tenant, whatever another has under that id.
	ownCopy = regexp.MustCompile(`^(PUT /v1/\w+/\w+|POST /v1/definitions/\w+/draft)$`)
)

// tryAsOutsider sends a request as the admin of another tenant, who must learn and change nothing of this one.
func (o *office) tryAsOutsider(t *testing.T, request, body, subject string) {
	tenant := fmt.Sprint("elsewhere", o.cases)
	elsewhere := o.engine.Admin(tenant)
	must(elsewhere.PutUser(t.Context(), "outsider", api.PutUser{Roles: []api.Role{api.RoleAdmin}}))(t)
	o.tokens["outsider"] = must(elsewhere.CreateToken(t.Context(), api.CreateToken{User: "outsider"}))(t).Token
	o.tokens["intruder"] = o.tokens["outsider"]
	if answer := o.send("intruder", request, body); answer.Code != http.StatusForbidden && !isOpen(request) {
		t.Errorf("naming this tenant, an outsider got %d %.200s", answer.Code, answer.Body)
	}
	answer := o.send("outsider", request, body)
	reaches := subject != "" && !ownCopy.MatchString(request) ||
		strings.Contains(answer.Body.String(), `"ok":true`)
	tells := slices.ContainsFunc(ourIDs.FindAllString(answer.Body.String(), -1), func(id string) bool {
		return !strings.Contains(request+body, strings.Trim(id, `"`))
	})
	if answer.Code < 300 && (reaches || tells) || answer.Code >= 500 {
		t.Errorf("an outsider got %d %.200s", answer.Code, answer.Body)
	}
	if written := must(o.admin.Events(t.Context(), api.EventQuery{Actor: "outsider"}))(t).Items; len(written) > 0 {
		t.Errorf("an outsider wrote %s here", written[0].Type)
	}
}

// isOpen reports whether a request needs no token.
func isOpen(request string) bool {
	return !strings.Contains(request, " /v1/") && request != "GET /metrics" || request == "POST /v1/login"
}
