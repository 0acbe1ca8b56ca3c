package httpapi

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func TestBadRequestsAreRefusedWithTheirCause(t *testing.T) {
	s := serve(t, &stub{}, Options{}, nil)
	const start = "POST /v1/instances"
	for _, c := range []struct {
		request, body string
		status        int
		code          api.Code
		detail        string
	}{
		{start, `{`, 400, api.Malformed, "ends on line 1"},
		{start, "{\n\"id\":,}", 400, api.Malformed, "line 2"},
		{start, `{} {}`, 400, api.Malformed, "goes on after"},
		{start, "{\"name\":\"caf\xe9\"}", 400, api.Malformed, "not UTF-8"},
		{start, `[]`, 422, api.InvalidRequest, "the body takes an object, not a JSON array"},
		{start, `{"start":"no"}`, 422, api.InvalidRequest, `"start" takes true or false`},
		{start, `{"variables":[1]}`, 422, api.InvalidRequest, `"variables" takes an object`},
		{start, `{"variables":{"n":1e999}}`, 422, api.InvalidRequest, "out of range"},
		{"POST /v1/delegations", `{"until":"2030-01-31"}`, 422, api.InvalidRequest, `"2030-01-31" is not a time; write`},
		{start, `{"varables":{}}`, 422, api.InvalidRequest,
			`unknown field "varables"; the fields of this body are: definitionId`},
		{start, `{"choices":{"rout":"a"}}`, 422, api.InvalidRequest, `unknown field "rout"`},
		{start, `{"variables":{"x":` + strings.Repeat("[", 100_000), 413, api.TooLarge, "nests too deeply"},
		{start, `{"variables":{"x":[` + strings.Repeat("0,", 1<<20) + `0]}}`, 413, api.TooLarge, "far more values"},
		{"GET /v1/instances?limit=many", "", 422, api.InvalidRequest, `"limit" is "many"`},
		{"GET /v1/instances?limit=-1", "", 422, api.InvalidRequest, "not negative"},
		{"GET /v1/instances?status=running&status=faulted", "", 422, api.InvalidRequest, "2 times"},
		{"GET /v1/instances?status=%zz", "", 400, api.Malformed, "percent-encode"},
		{"GET /v1/instances/i?at=noon", "", 422, api.InvalidRequest, "RFC 3339"},
		{"POST /v1/definitions?publish=please", "", 422, api.InvalidRequest, "true or false"},
		{"DELETE /v1/definitions/d?version=2", "", 422, api.InvalidRequest,
			`unknown query parameter "version"; this route takes force`},
		{"DELETE /v1/definitions/d/versions/0", "", 404, api.NotFound, "numbered from 1"},
		{"GET /v1/nothing", "", 404, api.NotFound, "no route"},
		{"GET /", "", 404, api.NotFound, "no route"},
		{"PUT /v1/instances", "{}", 405, methodNotAllowed, "use POST, GET"},
	} {
		t.Run(c.request+" "+c.detail, func(t *testing.T) { s.ask(c.request, c.body).want(t, c.status, c.code, c.detail) })
	}
}

func TestBodiesAsProgramsSendThemReadAlike(t *testing.T) {
	s := serve(t, &stub{}, Options{}, nil)
	const body = `{"variables":{"n":9223372036854775807}}`
	wide := "\xff\xfe" + strings.Join(strings.Split(body, ""), "\x00") + "\x00"
	for _, sent := range []string{body, "\ufeff" + body, "\r\n " + body + "\r\n", wide} {
		if r := s.ask("POST /v1/instances", sent); r.status != 201 || !strings.Contains(r.body, `{"n":9223372036854775807}`) {
			t.Errorf("%q gave %d %s", sent, r.status, r.body)
		}
	}
	for _, nothing := range []string{"", " \n", "null", "{}"} {
		s.ask("POST /v1/instances", nothing).want(t, 201, "", "")
	}
}

func TestHeadersReachTheGate(t *testing.T) {
	heard, keys := make(chan gate.Credentials, 1), make(chan string, 1)
	s := serve(t, &stub{
		admit: func(credentials gate.Credentials) error { heard <- credentials; return nil },
		start: func(ctx context.Context, _ api.StartInstance) (api.Instance, error) {
			keys <- api.IdempotencyKey(ctx)
			return api.Instance{}, api.WrongState.Errorf("no")
		},
	}, Options{}, nil)
	r := s.ask("POST /v1/instances", "", "Authorization", "bearer secret", wire.Tenant, "acme", wire.User, "林",
		wire.Groups, "a, b", wire.Groups, "c", wire.Position, "5", wire.IdempotencyKey, "k")
	want := gate.Credentials{Token: "secret", Tenant: "acme", User: "林", Groups: []string{"a", "b", "c"}, Position: "5"}
	if got, key := <-heard, <-keys; !reflect.DeepEqual(got, want) || key != "k" {
		t.Errorf("the gate heard %+v and the key %q", got, key)
	}
	if r.header.Get(wire.Position) != "7" {
		t.Errorf("a refusal has the position %q", r.header.Get(wire.Position))
	}
}

func TestAnUnclearCallerIsNeverTakenForTheAdmin(t *testing.T) {
	s := serve(t, &stub{}, Options{}, nil)
	s.ask("POST /v1/instances", "", wire.User, "").want(t, 400, api.Malformed, "is empty")
	s.ask("POST /v1/instances", "", wire.User, "a", wire.User, "b").want(t, 400, api.Malformed, "2 times")
	s.ask("POST /v1/instances", "", wire.User, "jos\xe9").want(t, 400, api.Malformed, "not UTF-8")
	s.ask("POST /v1/instances", "", "Authorization", "Basic dDp0").want(t, 401, api.Unauthenticated, "Bearer")
}

func TestFailuresAreLoggedAndNotShown(t *testing.T) {
	for name, fail := range map[string]func() error{
		"error": func() error { return errors.New("the password is hunter2") },
		"panic": func() error { panic("the password is hunter2") },
	} {
		t.Run(name, func(t *testing.T) {
			var log bytes.Buffer
			handler := New(&stub{start: func(_ context.Context, start api.StartInstance) (api.Instance, error) {
				if start.ID == "" {
					return api.Instance{}, nil
				}
				return api.Instance{}, fail()
			}}, Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
			if answer := post(handler, "/v1/instances", `{}`); answer.Code != 201 || log.Len() > 0 {
				t.Errorf("a good request gave %d and logged %q", answer.Code, &log)
			}
			answer := post(handler, "/v1/instances", `{"id":"i"}`)
			if answer.Code != 500 || strings.Contains(answer.Body.String(), "hunter2") ||
				!strings.Contains(log.String(), "hunter2") {
				t.Errorf("answered %d %s and logged %q", answer.Code, answer.Body, &log)
			}
		})
	}
}

func TestReadinessKeepsAStoresWordsToItself(t *testing.T) {
	s := serve(t, &stub{ready: errors.New("dial 10.1.2.3: refused")}, Options{}, nil)
	r := s.ask("GET /readyz", "")
	r.want(t, 503, api.Unavailable, "not ready")
	if strings.Contains(r.body, "10.1.2.3") || r.header.Get("Retry-After") == "" {
		t.Errorf("got %s with %v", r.body, r.header)
	}
	s.ask("GET /healthz?probe=1", "").want(t, 200, "", "")
}

func TestTheFallbackGetsOnlyWhatIsNotTheAPIs(t *testing.T) {
	s := serve(t, &stub{}, Options{Fallback: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/broken" {
			panic("broken")
		}
		_, _ = io.WriteString(w, "a page")
	})}, nil)
	if r := s.ask("GET /inbox", ""); r.body != "a page" {
		t.Errorf("got %q", r.body)
	}
	s.ask("GET /broken", "").want(t, 500, api.Internal, "its log")
	s.ask("GET /v1/inbocks", "").want(t, 404, api.NotFound, "no route")
	s.ask("POST /healthz", "").want(t, 405, methodNotAllowed, "GET")
}

func post(handler http.Handler, path, body string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer t")
	handler.ServeHTTP(answer, request)
	return answer
}
