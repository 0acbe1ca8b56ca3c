package commands_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

var loopback = []string{"127.0.0.1"}

// otherSystem keeps what it is sent.
type otherSystem struct {
	url string
	mu  sync.Mutex
	got []received
}

type received struct {
	line, body string
	header     http.Header
}

func startSystem(t *testing.T, answer func(w http.ResponseWriter, r *http.Request, number int)) *otherSystem {
	s := &otherSystem{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.got = append(s.got, received{r.Method + " " + r.RequestURI, string(body), r.Header})
		number := len(s.got)
		s.mu.Unlock()
		answer(w, r, number)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *otherSystem) calls() []received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.got
}

func answering(status int, body string) func(http.ResponseWriter, *http.Request, int) {
	return func(w http.ResponseWriter, _ *http.Request, _ int) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func connect(n Node, id, url string) {
	put := api.PutConnection{URL: url, Headers: map[string]string{"authorization": "Bearer zymosis"}}
	Must(n.PutConnection(n.T.Context(), id, put))
}

func callOf(connection string) model.Node {
	return model.Node{ID: "call", Type: model.HTTP, Connection: connection, Backoff: "1ms"}
}

func runOnce(n Node, node model.Node, variables model.Variables) api.Instance {
	n.Deploy("d", Chain(node))
	return n.Rested(Must(n.StartInstance(n.T.Context(), api.StartInstance{DefinitionID: "d", Variables: variables})).ID)
}

func TestARequestIsSentAsWrittenAndRepeatedUnderOneKey(t *testing.T) {
	t.Parallel()
	erp := startSystem(t, func(w http.ResponseWriter, r *http.Request, number int) {
		answering(map[bool]int{true: 503, false: 201}[number == 1], `{"id": 1152921504606846977}`)(w, r, number)
	})
	n := Open(t, engine.Config{Outbound: loopback, AdminToken: RootToken})
	connect(n, "erp", erp.url+"/a%2Fb/?v=1")
	node := callOf("erp")
	node.Path, node.Inputs, node.Body = "/订单/{n}:post", map[string]model.Expression{"n": "n"}, `{sum: 12.5, to: "<&>"}`
	node.Query = map[string]model.Expression{"tag": `["a&b", 2]`, "none": "nil"}
	node.Outputs = map[string]model.Expression{"id": "response.body.id", "status": "response.status"}
	run := runOnce(n, node, model.Variables{"n": "../x?y#%2F"})

	Equal(t, run.Variables, model.Variables{"n": "../x?y#%2F", "id": 1152921504606846977, "status": 201})
	Equal(t, len(erp.calls()), 2)
	for _, call := range erp.calls() {
		Equal(t, call.line, "POST /a%2Fb/%E8%AE%A2%E5%8D%95/..%2Fx%3Fy%23%252F:post?v=1&tag=a%26b&tag=2")
		Equal(t, call.body, `{"sum":12.5,"to":"<&>"}`)
		Equal(t, call.header.Get("Authorization"), "Bearer zymosis")
		Equal(t, call.header.Get("Idempotency-Key"), run.ID+".2")
	}
	recent := Must(n.ConnectionCalls(t.Context(), "erp", api.Paging{})).Items
	Equal(t, Pluck(recent, func(c api.ConnectionCall) int { return c.Status }), []int{201, 503})
	Contains(t, n.Metrics(), `flowledger_connection_calls_total{status="5xx"} 1`)
}

func TestWhatCannotBeUsedIsAnIncidentThatSaysWhy(t *testing.T) {
	t.Parallel()
	n := Open(t, engine.Config{Outbound: loopback})
	for name, c := range map[string]struct {
		answer func(http.ResponseWriter, *http.Request, int)
		edit   func(*model.Node)
		calls  int
		says   string
	}{
		"down":      {answer: answering(500, "no key zymosis"), calls: 3, says: "its last: the answer was 500: no key ***"},
		"timed out": {answer: answering(408, ""), calls: 3, says: "attempt 3"},
		"refused": {
			answer: answering(422, "no such\n cost centre"), calls: 1,
			says: `"HTTP_422": the answer was 422: no such cost`,
		},
		"too large": {answer: answering(200, strings.Repeat("x", 1<<20+1)), calls: 1, says: "larger than 1 MiB"},
		"moved": {calls: 1, says: "HTTP_307", answer: func(w http.ResponseWriter, r *http.Request, _ int) {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		}},
		"silent": {
			answer: func(_ http.ResponseWriter, r *http.Request, _ int) { <-r.Context().Done() }, calls: -1,
			edit: func(n *model.Node) { n.Timeout, n.Attempts = "20ms", 2 },
			says: "attempt 2, its last: no answer came within 20ms",
		},
		"unknown": {edit: func(n *model.Node) { n.Connection = "typo" }, says: `there is no connection "typo"`},
		"too much kept": {
			answer: answering(200, strings.Repeat("x", 300<<10)), calls: 1, says: "its outputs failed",
			edit: func(n *model.Node) { n.Outputs = map[string]model.Expression{"all": "response.body"} },
		},
		"dots": {says: "leads elsewhere", edit: func(n *model.Node) {
			n.Path, n.Inputs = "/orders/{n}", map[string]model.Expression{"n": `".."`}
		}},
		"empty": {says: "leads elsewhere", edit: func(n *model.Node) {
			n.Path, n.Inputs = "/orders/{n}", map[string]model.Expression{"n": "unset"}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			n, erp, node := n, startSystem(t, c.answer), callOf("erp")
			n.T = t
			if c.edit != nil {
				c.edit(&node)
			}
			connect(n, "erp", erp.url)
			run := runOnce(n, node, nil)
			Equal(t, run.Status, api.StatusFaulted)
			Contains(t, run.Incidents[0].Message, c.says)
			if c.calls >= 0 {
				Equal(t, len(erp.calls()), c.calls)
			}
		})
	}
}

func TestAnAnswerOfAMebibyteIsReadAndOnlyItsOutputsAreKept(t *testing.T) {
	t.Parallel()
	head := `{"id":7,"rest":"`
	erp := startSystem(t, answering(200, head+strings.Repeat("x", 1<<20-len(head)-2)+`"}`))
	n, node := Open(t, engine.Config{Outbound: loopback}), callOf("erp")
	connect(n, "erp", erp.url)
	node.Outputs = map[string]model.Expression{"id": "response.body.id"}
	Equal(t, runOnce(n, node, nil).Variables, model.Variables{"id": 7})
}

func TestTextGoesAndComesInTheTypeThatIsNamed(t *testing.T) {
	t.Parallel()
	erp := startSystem(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		w.Header().Set("Content-Type", "text/plain; charset=gbk")
		fmt.Fprint(w, "\xba\xc3")
	})
	n, node := Open(t, engine.Config{Outbound: loopback}), callOf("erp")
	node.Body, node.Outputs = `"<a/>"`, map[string]model.Expression{"said": "response.body"}
	for _, headers := range []map[string]string{nil, {"Content-Type": "application/xml"}} {
		Must(n.PutConnection(t.Context(), "erp", api.PutConnection{URL: erp.url, Headers: headers}))
		Equal(t, runOnce(n, node, nil).Variables, model.Variables{"said": "好"})
	}
	Equal(t, Pluck(erp.calls(), func(r received) string { return r.body }), []string{`"<a/>"`, "<a/>"})
}

func TestRetryAfterPutsTheNextAttemptOff(t *testing.T) {
	t.Parallel()
	erp := startSystem(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	n := Open(t, engine.Config{Outbound: loopback})
	connect(n, "erp", erp.url)
	n.Deploy("d", Chain(callOf("erp")))
	n.Begin("d")
	err := n.FollowEvents(t.Context(), api.EventQuery{Type: "JobFailed"}, func(event api.Event) error {
		var failed struct{ RetryAt time.Time }
		OK(t, json.Unmarshal(event.Data, &failed))
		Equal(t, failed.RetryAt.Sub(event.At), time.Hour)
		return io.EOF
	})
	Equal(t, errors.Is(err, io.EOF), true)
}

func TestTwoNodesSendEachRequestOnceWhileAnotherConnectionHangs(t *testing.T) {
	t.Parallel()
	quick := startSystem(t, answering(200, ""))
	hung := startSystem(t, func(_ http.ResponseWriter, r *http.Request, _ int) { <-r.Context().Done() })
	c := NewCluster(t, 2)
	for id, url := range map[string]string{"quick": quick.url, "hung": hung.url} {
		connect(c.Nodes[0], id, url)
		c.Nodes[0].Deploy(id, Chain(callOf(id)))
	}
	InParallel(t, 70, func(i int) error { c.Nodes[i%2].Begin("hung"); return nil })
	InParallel(t, 40, func(i int) error {
		Equal(t, c.Nodes[i%2].Rested(c.Nodes[i%2].Begin("quick").ID).Status, api.StatusCompleted)
		return nil
	})
	Equal(t, len(quick.calls()), 40)
	if waiting := len(hung.calls()); waiting > 64 {
		t.Errorf("%d requests are under way through one connection", waiting)
	}
}

func TestARequestIsLeftToItsOwnNodeUntilThatIsBusy(t *testing.T) {
	t.Parallel()
	const atOnce = 32
	arrived := make(chan struct{}, atOnce+1)
	hung := startSystem(t, func(_ http.ResponseWriter, r *http.Request, _ int) {
		arrived <- struct{}{}
		<-r.Context().Done()
	})
	c := NewCluster(t, 2)
	connect(c.Nodes[0], "hung", hung.url)
	c.Nodes[0].Deploy("d", Chain(callOf("hung")))
	began := time.Now()
	InParallel(t, atOnce+1, func(int) error { c.Nodes[0].Begin("d"); return nil })
	for range atOnce + 1 {
		<-arrived
	}
	if took := time.Since(began); took < 400*time.Millisecond {
		t.Errorf("the other node took a request within %v", took)
	}
}

// laterClock is an hour ahead, when every lease has run out.
type laterClock struct{}

func (laterClock) Now() time.Time                  { return time.Now().Add(time.Hour) }
func (laterClock) WakeAt(time.Time, func()) func() { return func() {} }

func TestARequestThatWasCutOffIsSentAgainAfterARestart(t *testing.T) {
	t.Parallel()
	arrived := make(chan struct{})
	erp := startSystem(t, func(_ http.ResponseWriter, r *http.Request, number int) {
		if number == 1 {
			close(arrived)
			<-r.Context().Done()
		}
	})
	config := engine.Config{Data: t.TempDir(), Outbound: loopback, DrainTime: time.Millisecond}
	n, node := Open(t, config), callOf("erp")
	node.Attempts = 1
	connect(n, "erp", erp.url)
	n.Deploy("d", Chain(node))
	id := n.Begin("d").ID
	<-arrived
	OK(t, n.Close())

	config.Clock = laterClock{}
	Equal(t, Open(t, config).Rested(id).Status, api.StatusCompleted)
	Equal(t, erp.calls()[1].header, erp.calls()[0].header)
}

func TestANodeThatIsStoppedAwaitsItsAnswersSoThatTheyAreUndone(t *testing.T) {
	t.Parallel()
	arrived := make(chan struct{})
	erp := startSystem(t, func(w http.ResponseWriter, r *http.Request, number int) {
		if number == 1 {
			close(arrived)
			select {
			case <-r.Context().Done():
			case <-time.After(300 * time.Millisecond): // It is a slow system.
			}
		}
		fmt.Fprint(w, `{"id":7}`)
	})
	config := engine.Config{Data: t.TempDir(), Outbound: loopback}
	n, node := Open(t, config), callOf("erp")
	node.Outputs = map[string]model.Expression{"id": "response.body.id"}
	node.Undo = &model.Undo{Method: "DELETE", Path: "/{id}", Inputs: map[string]model.Expression{"id": "id"}}
	connect(n, "erp", erp.url)
	n.Deploy("d", Chain(node))
	id := n.Begin("d").ID
	<-arrived
	Must(n.CancelInstance(t.Context(), id, ""))
	OK(t, n.Close())

	config.Clock = laterClock{}
	err := Open(t, config).FollowEvents(t.Context(), api.EventQuery{Type: "UndoFinished"},
		func(api.Event) error { return io.EOF })
	Equal(t, errors.Is(err, io.EOF), true)
	Equal(t, Pluck(erp.calls(), func(r received) string { return r.line }), []string{"GET /", "DELETE /7"})
}

func TestASavedConnectionNeedsItsHostListedAndItsKeyAtEachCall(t *testing.T) {
	t.Parallel()
	erp, data := startSystem(t, answering(200, "")), t.TempDir()
	n := Open(t, engine.Config{Data: data, Outbound: loopback})
	connect(n, "erp", erp.url)
	var backup bytes.Buffer
	OK(t, n.Backup(t.Context(), &backup))
	shown := Must(json.Marshal([]any{n.Feed(api.EventQuery{}), Must(n.Connections(t.Context(), api.Paging{}))}))
	if strings.Contains(backup.String(), "zymosis") || bytes.Contains(shown, []byte("v1:")) {
		t.Errorf("a secret shows in %s or %s", &backup, shown)
	}
	OK(t, n.Close())
	key := string(Must(os.ReadFile(filepath.Join(data, "secret-key"))))
	for says, config := range map[string]engine.Config{
		"--outbound":            {Data: data},
		"FLOWLEDGER_SECRET_KEY": {Data: data, Outbound: loopback, SecretKey: "another " + key},
	} {
		n := Open(t, config)
		Contains(t, runOnce(n, callOf("erp"), nil).Incidents[0].Message, says)
		Contains(t, Must(n.TestConnection(t.Context(), "erp")).Error, says)
		OK(t, n.Close())
	}
	Equal(t, len(erp.calls()), 0)
}

func TestAStoredHeaderIsKeptOnlyForTheSameServer(t *testing.T) {
	t.Parallel()
	erp, other := startSystem(t, answering(200, "")), startSystem(t, answering(200, ""))
	n, ctx := Open(t, engine.Config{Outbound: loopback}), t.Context()
	connect(n, "erp", erp.url)
	read := Must(n.Connection(ctx, "erp"))
	Equal(t, read.Headers, map[string]string{"Authorization": ""})
	Must(n.PutConnection(ctx, "erp", api.PutConnection{URL: erp.url + "/v2", Headers: read.Headers, IfMatch: read.ETag}))
	Equal(t, Must(n.TestConnection(ctx, "erp")).Status, 200)
	Equal(t, erp.calls()[0].header.Get("Authorization"), "Bearer zymosis")

	Refused(t, Failure(n.PutConnection(ctx, "erp", api.PutConnection{URL: erp.url, IfMatch: read.ETag})), api.Stale)
	for _, headers := range []map[string]string{
		read.Headers, {"New": ""}, {"Host": "x"}, {"Key: zymosis": "x"}, {"Key": "zymosis\r\nB: c"}, {"a": "1", "A": "2"},
	} {
		_, err := n.PutConnection(ctx, "erp", api.PutConnection{URL: other.url, Headers: headers})
		refusal := RefusalOf(t, err, api.InvalidRequest)
		Equal(t, refusal.Field, "headers")
		Equal(t, strings.Contains(refusal.Detail, "zymosis"), false)
	}
	Refused(t, Failure(n.ActivateJobs(ctx, api.ActivateJobs{Type: "flowledger:http:erp"})), api.InvalidRequest)
}

func TestAWhatIfAndAPreviewSendNothing(t *testing.T) {
	t.Parallel()
	erp, ctx := startSystem(t, answering(200, `{"id":7}`)), t.Context()
	n, node := Open(t, engine.Config{Outbound: loopback}), callOf("erp")
	node.Outputs = map[string]model.Expression{"id": "response.body.id"}
	n.Deploy("d", Chain(node, Task("a")))
	id := n.Rested(n.Begin("d").ID).ID
	connect(n, "erp", erp.url)
	Must(n.RetryInstance(ctx, id))
	Equal(t, n.Rested(id).Active, []string{"a"})

	report := Must(n.WhatIf(ctx, "d", api.WhatIf{}))
	Equal(t, []int{report.Checked, len(report.Diverged)}, []int{1, 0})
	Equal(t, len(Must(n.PreviewStart(ctx, api.PreviewStart{DefinitionID: "d"})).Steps), 1)
	Equal(t, len(erp.calls()), 1)
}
