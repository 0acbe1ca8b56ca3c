package foreigntest

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Run is an instance in an engine of its own. Any refusal fails the test.
type Run struct {
	t       *testing.T
	engine  *flowledger.Engine
	service api.Service
	id      string
}

// Start publishes the files in order, and starts the last.
func Start(t *testing.T, variables model.Variables, files ...string) *Run {
	t.Helper()
	return StartConnected(t, nil, variables, files...)
}

// StartConnected is Start with connections, given as URLs on loopback by their ids.
func StartConnected(t *testing.T, connections map[string]string, variables model.Variables, files ...string) *Run {
	t.Helper()
	engine, err := flowledger.Open(flowledger.Config{Log: "memory:", Views: "memory:", Outbound: []string{"127.0.0.1"}})
	if err != nil {
		t.Fatal(err)
	}
	r := &Run{t: t, engine: engine, service: engine.Admin("")}
	t.Cleanup(func() { r.check(engine.Close()) })
	for id, url := range connections {
		_, err = r.service.PutConnection(t.Context(), id, api.PutConnection{URL: url})
		r.check(err)
	}
	var saved []api.Version
	for _, file := range files {
		saved, err = r.service.SaveDraft(t.Context(), api.SaveDraft{File: api.File{Source: []byte(file)}, Publish: true})
		r.check(err)
	}
	started, err := r.service.StartInstance(t.Context(),
		api.StartInstance{DefinitionID: saved[0].DefinitionID, Variables: variables})
	r.check(err)
	r.id = started.ID
	return r
}

func (r *Run) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Instance gives the instance once nothing more follows by itself.
func (r *Run) Instance() api.Instance {
	r.t.Helper()
	r.check(r.engine.Settle(r.t.Context()))
	instance, err := r.service.Instance(r.t.Context(), r.id)
	r.check(err)
	return instance
}

// Answered waits until the instance's first request has ended.
func (r *Run) Answered() *Run {
	answered := errors.New("answered")
	ctx, cancel := context.WithTimeout(r.t.Context(), time.Minute)
	defer cancel()
	err := r.service.FollowEvents(ctx, api.EventQuery{Type: "ConnectionCalled"}, func(api.Event) error { return answered })
	if !errors.Is(err, answered) {
		r.t.Fatalf("no request has ended: %v; %+v", err, r.Instance().Incidents)
	}
	return r
}

// Expect checks the instance's status, followed by the sorted nodes of its open work items.
func (r *Run) Expect(want string) *Run {
	r.t.Helper()
	instance := r.Instance()
	var nodes []string
	for _, item := range instance.WorkItems {
		nodes = append(nodes, item.Node)
	}
	slices.Sort(nodes)
	if got := strings.Join(append([]string{string(instance.Status)}, nodes...), " "); got != want {
		r.t.Fatalf("got %q, want %q; incidents: %v", got, want, instance.Incidents)
	}
	return r
}

// Finish finishes a node's first open work item.
func (r *Run) Finish(node string, variables model.Variables) *Run {
	r.t.Helper()
	items := r.Instance().WorkItems
	at := slices.IndexFunc(items, func(item api.WorkItem) bool { return item.Node == node })
	if at < 0 {
		r.t.Fatalf("%s has no open item", node)
	}
	_, err := r.service.Finish(r.t.Context(), items[at].ID, api.Finish{Variables: variables})
	r.check(err)
	return r
}

// Send sends the instance a message.
func (r *Run) Send(name string) *Run {
	r.t.Helper()
	_, err := r.service.SendMessage(r.t.Context(), api.Message{Name: name, InstanceID: r.id})
	r.check(err)
	return r
}

// Logged gives what all instances have logged, in order.
func (r *Run) Logged() []string {
	r.t.Helper()
	r.Instance()
	page, err := r.service.Events(r.t.Context(), api.EventQuery{Type: "Logged"})
	r.check(err)
	var lines []string
	for _, event := range page.Items {
		var logged struct{ Text string }
		r.check(json.Unmarshal(event.Data, &logged))
		lines = append(lines, logged.Text)
	}
	return lines
}
