package httpapi

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// stub is an engine that stalls, fails and panics on demand, which the real one cannot be made to do.
type stub struct {
	api.Service
	admit    func(gate.Credentials) error
	start    func(context.Context, api.StartInstance) (api.Instance, error)
	activate func(context.Context) ([]api.Job, error)
	follow   func(context.Context, api.EventQuery, func(api.Event) error) error
	backup   func(io.Writer) error
	ready    error
}

func (s *stub) Admit(_ context.Context, credentials gate.Credentials) (gate.Session, error) {
	if s.admit != nil {
		return s, s.admit(credentials)
	}
	return s, nil
}

func (s *stub) Login(context.Context, string, api.Login, string) (api.Token, error) {
	return api.Token{}, api.Unauthenticated.Errorf("nobody is known")
}

func (s *stub) StartInstance(ctx context.Context, start api.StartInstance) (api.Instance, error) {
	if s.start == nil {
		return api.Instance{ID: "i", Variables: start.Variables}, nil
	}
	return s.start(ctx, start)
}

func (s *stub) ActivateJobs(ctx context.Context, _ api.ActivateJobs) ([]api.Job, error) {
	return s.activate(ctx)
}

func (s *stub) FollowEvents(ctx context.Context, query api.EventQuery, handle func(api.Event) error) error {
	return s.follow(ctx, query, handle)
}

func (s *stub) Events(context.Context, api.EventQuery) (api.Page[api.Event], error) {
	return api.Page[api.Event]{}, nil
}

func (s *stub) Backup(_ context.Context, to io.Writer) error { return s.backup(to) }
func (s *stub) Ready(context.Context) error                  { return s.ready }
func (s *stub) Position() string                             { return "7" }
func (s *stub) IsRoot() bool                                 { return true }

// site is a running server.
type site struct {
	*httptest.Server
	t *testing.T
}

func serve(t *testing.T, engine *stub, options Options, change func(*limits)) site {
	limits := defaultLimits
	if change != nil {
		change(&limits)
	}
	server := httptest.NewServer(newHandler(engine, options, limits))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return site{server, t}
}

type reply struct {
	status  int
	header  http.Header
	body    string
	refusal wire.Refusal
}

// open sends "METHOD /path" with a token and headers, given as name and value in turn.
func (s site) open(request, body string, headers ...string) (*http.Response, error) {
	method, path, _ := strings.Cut(request, " ")
	outgoing, err := http.NewRequest(method, s.URL+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(headers); i += 2 {
		outgoing.Header.Add(headers[i], headers[i+1])
	}
	if outgoing.Header["Authorization"] == nil {
		outgoing.Header.Set("Authorization", "Bearer t")
	}
	return s.Client().Do(outgoing)
}

func (s site) ask(request, body string, headers ...string) reply {
	s.t.Helper()
	response, err := s.open(request, body, headers...)
	if err != nil {
		s.t.Errorf("%s: %v", request, err)
		return reply{}
	}
	defer response.Body.Close()
	return replyOf(response)
}

func replyOf(response *http.Response) reply {
	content, _ := io.ReadAll(response.Body)
	r := reply{status: response.StatusCode, header: response.Header, body: string(content)}
	if response.Header.Get("Content-Type") == wire.ProblemJSON {
		_ = json.Unmarshal(content, &r.refusal)
	}
	return r
}

func (r reply) want(t *testing.T, status int, code api.Code, detail string) {
	t.Helper()
	if r.status != status || r.refusal.Code != code || !strings.Contains(r.refusal.Detail, detail) {
		t.Errorf("got %d %.300s, want %d %q with %q", r.status, r.body, status, code, detail)
	}
	if code != "" && (r.refusal.Status != status || r.refusal.Title == "") {
		t.Errorf("%s is not a whole RFC 9457 problem", r.body)
	}
}

// dial sends the head of a request, and leaves the rest to the test.
func (s site) dial(request string, headers ...string) net.Conn {
	s.t.Helper()
	connection, err := net.Dial("tcp", s.Listener.Addr().String())
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { connection.Close() })
	_ = connection.SetDeadline(time.Now().Add(time.Minute))
	fmt.Fprintf(connection, "%s HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer t\r\n%s\r\n\r\n", request,
		strings.Join(headers, "\r\n"))
	return connection
}

func readReply(t *testing.T, connection net.Conn) reply {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return replyOf(response)
}
