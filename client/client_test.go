package client_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

const rootToken = "the-root-token-of-the-tests"

// site is a real engine behind a real server.
type site struct {
	*httptest.Server
	engine *flowledger.Engine
	root   *client.Client
	mail   *testservers.MailServer
	// routes are the patterns of those that have been called.
	routes sync.Map
}

func open(t *testing.T) *site {
	server := testservers.SMTP(t, testservers.SMTPOptions{})
	s := &site{
		mail: server,
		engine: must(flowledger.Open(flowledger.Config{
			Log: "memory:", Views: "memory:", Files: t.TempDir(), AdminToken: rootToken, Outbound: []string{"127.0.0.1"},
			Mail: flowledger.Mail{SMTP: "smtp://" + server.Address, From: "f@x.example", PublicURL: "https://x.example"},
		}))(t),
	}
	handler := s.engine.Handler()
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler.ServeHTTP(w, r)
		s.routes.Store(r.Pattern, true)
	}))
	t.Cleanup(func() { s.CloseClientConnections(); s.Close(); s.engine.Close() })
	s.root = must(client.New(client.Config{Server: s.URL + "/", Token: rootToken}))(t)
	return s
}

func (s *site) deploy(t *testing.T, id, nodes string) api.Version {
	t.Helper()
	var steps []struct{ ID string }
	must(0, json.Unmarshal([]byte("["+nodes+"]"), &steps))(t)
	lines, from := "", "start"
	for _, step := range steps {
		lines, from = lines+fmt.Sprintf(`{"from":%q,"to":%q},`, from, step.ID), step.ID
	}
	source := fmt.Sprintf(
		`{"options":{"usableAsActivity":true},"nodes":[{"id":"start","type":"start"},%s,{"id":"end","type":"end"}],
		"lines":[%s{"from":%q,"to":"end"}]}`,
		nodes, lines, from)
	return must(s.root.SaveDraft(t.Context(),
		api.SaveDraft{DefinitionID: id, File: api.File{Source: []byte(source)}, Publish: true}))(t)[0]
}

const (
	review  = `{"id":"review","type":"task","candidate":{"userIds":["ana"],"groupIds":["人事"]}}`
	payment = `{"id":"pay","type":"service","job":"pay","inputs":{"n":"n"},"attempts":1}`
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestEveryRouteWorksThroughTheClient(t *testing.T) {
	s := open(t)
	for _, part := range []func(*testing.T, *site){
		definitions, instances, workItems, jobs, people, queries, removals, parked, operation,
		organisationRules, forms, files, lists, webhooks, connections, mail, erasing,
	} {
		part(t, s)
	}
	response := must(http.Get(s.URL + "/openapi.json"))(t) //nolint:bodyclose // It is closed below.
	defer response.Body.Close()
	var document struct {
		Paths map[string]map[string]json.RawMessage
	}
	must(0, json.NewDecoder(response.Body).Decode(&document))(t)
	s.Close()
	for path, methods := range document.Paths {
		for method := range methods {
			route := strings.ToUpper(method) + " " + path
			// The client reads an instance's variables with the instance.
			if _, used := s.routes.Load(route); !used && strings.HasPrefix(path, "/v1/") &&
				route != "GET /v1/instances/{id}/variables" {
				t.Errorf("the client never called %s", route)
			}
		}
	}
}

func definitions(t *testing.T, s *site) {
	ctx, c := t.Context(), s.root
	first := s.deploy(t, "d", review)
	s.deploy(t, "d", review+","+payment)
	file := api.File{Source: []byte("id: y\nnodes: [{id: s, type: start}]"), Format: "yaml"}
	same(t, must(c.Validate(ctx, file))(t).Valid, true)
	same(t, must(c.SaveDraft(ctx, api.SaveDraft{File: file}))(t)[0].DefinitionID, "y")
	_, err := c.SaveDraft(ctx, api.SaveDraft{DefinitionID: "d", File: file, IfMatch: first.ETag})
	same(t, api.CodeOf(err), api.Stale)
	same(t, must(c.Retract(ctx, "d"))(t).IsPublished, false)
	same(t, must(c.Revert(ctx, "d", 2))(t).Version, 3)
	same(t, must(c.Publish(ctx, "d"))(t).IsPublished, true)
	same(t, must(c.SuspendDefinition(ctx, "d"))(t).IsSuspended, true)
	same(t, must(c.ActivateDefinition(ctx, "d"))(t).IsSuspended, false)
	for _, action := range []api.BulkAction{api.BulkPublish, api.BulkRetract, api.BulkDelete} {
		same(t, must(c.BulkDefinitions(ctx, action, api.BulkDefinitions{DefinitionIDs: []string{"y"}}))(t),
			[]api.BulkResult{{ID: "y", OK: true}})
	}
	s.deploy(t, "caller", `{"id":"call","type":"call","definitionId":"d"}`)
	same(t, must(c.PutPackage(ctx, api.Package{ID: "p", Start: "x", Data: model.Variables{"n": 1 << 62}}))(t).Data,
		model.Variables{"n": 1 << 62})
	_, err = c.PutPackage(ctx, api.Package{ID: "p", IfMatch: "another"})
	same(t, api.CodeOf(err), api.Stale)
	member := api.File{Source: []byte("id: member\npackage: p\nnodes: [{id: s, type: start}]")}
	must(c.SaveDraft(ctx, api.SaveDraft{File: member}))(t)
	s.deploy(t, "late", `{"id":"call","type":"call","definitionId":"d","version":"published"}`)
}

func instances(t *testing.T, s *site) {
	ctx, c := t.Context(), s.root
	start := api.StartInstance{DefinitionID: "d", ID: "i", BusinessKey: "a&b=c", Start: new(false)}
	same(t, must(c.As("lin").StartInstance(ctx, start))(t).Status, api.StatusPending)
	same(t, must(c.StartPending(ctx, "i", api.Choices{}))(t).Status, api.StatusRunning)
	same(t, must(c.RemindInstance(ctx, "i"))(t).RemindedAt != nil, true)
	same(t, must(c.SuspendInstance(ctx, "i"))(t).Status, api.StatusSuspended)
	same(t, must(c.ResumeInstance(ctx, "i"))(t).Status, api.StatusRunning)
	same(t, must(c.SetVariables(ctx, "i", model.Variables{"n": 1<<63 - 1}))(t), model.Variables{"n": 1<<63 - 1})
	same(t, must(c.SetVariables(ctx, "i", model.Variables{"a/b": nil}))(t), model.Variables{"n": 1<<63 - 1, "a/b": nil})
	same(t, must(c.RemoveVariables(ctx, "i", []string{"a/b", "unset"}))(t), model.Variables{"n": 1<<63 - 1})
	same(t, must(c.MigrateInstance(ctx, "i", api.Migration{Version: 2}))(t).Version, 2)
	same(t, must(c.SendMessage(ctx, api.Message{Name: "nobody-waits"}))(t),
		api.Delivery{Delivered: []string{}, Started: []string{}})

	once := api.WithIdempotencyKey(ctx, "once")
	other := must(c.StartInstance(once, api.StartInstance{DefinitionID: "d"}))(t).ID
	same(t, must(c.StartInstance(once, api.StartInstance{DefinitionID: "d"}))(t).ID, other)
	move := api.Move{From: must(c.Instance(ctx, other))(t).Active, To: []string{"pay"}}
	same(t, must(c.MoveInstance(ctx, other, move))(t).Active, []string{"pay"})
	foreign := api.ForeignInstance{
		ID:           "old",
		DefinitionID: "d",
		Version:      2,
		StartedAt:    time.Unix(1, 0),
		EndedAt:      time.Unix(2, 0),
	}
	imported := must(c.ImportInstance(ctx, api.ImportInstance{Source: "Elsa", ForeignInstance: foreign, DryRun: true}))(t)
	same(t, imported, api.Imported{Written: 1})
	same(t, must(c.CancelInstance(ctx, other, "a mistake"))(t).Status, api.StatusCancelled)
	same(t, must(c.BulkInstances(ctx, api.BulkCancel, []string{other}))(t)[0].Code, api.WrongState)
	same(t, must(c.BulkInstances(ctx, api.BulkDelete, []string{other}))(t)[0].OK, true)
}

func workItems(t *testing.T, s *site) {
	ctx, bo := t.Context(), s.root.As("波", "人事")
	item := must(bo.Inbox(ctx, api.InboxQuery{}))(t).Items[0].ID
	same(t, must(bo.Claim(ctx, item))(t).WorkItems[0].Assignee, "波")
	same(t, must(bo.Release(ctx, item))(t).WorkItems[0].Assignee, "")
	signers := must(bo.AddSignerWithComment(ctx, item, api.Handover{To: "cy", Comment: "Doubts"}))(t).WorkItems
	same(t, len(signers), 2)
	same(t, must(bo.WorkItem(ctx, signers[1].ID))(t).Added.Comment, "Doubts")
	same(t, must(bo.Forward(ctx, item, api.Handover{To: "di"}))(t).WorkItems[0].Assignee, "di")
	item = must(s.root.As("di").Return(ctx, item, api.Handover{To: "start"}))(t).WorkItems[0].ID
	same(t, must(s.root.PreFinish(ctx, item, api.Finish{}))(t), []api.Need{})
	item = must(s.root.As("lin").Finish(ctx, item, api.Finish{}))(t).WorkItems[0].ID
	same(t, must(bo.Finish(ctx, item, api.Finish{Comment: "<同意>"}))(t).Active, []string{"pay"})
}

func jobs(t *testing.T, s *site) {
	ctx, c := t.Context(), s.root
	job := must(c.ActivateJobs(ctx, api.ActivateJobs{Type: "pay"}))(t)[0]
	same(t, job.Inputs, model.Variables{"n": 1<<63 - 1})
	same(t, len(job.Variables), 0)
	same(t, must(c.FailJob(ctx, job.ID, api.FailJob{Lease: job.Lease, Message: "down"}))(t).Status, api.StatusFaulted)
	same(t, must(c.RetryInstance(ctx, "i"))(t).Status, api.StatusRunning)
	_, err := c.SkipUndo(ctx, "i")
	same(t, api.CodeOf(err), api.WrongState)
	job = must(c.ActivateJobs(ctx, api.ActivateJobs{Type: "pay", Wait: "10s", WithVariables: true}))(t)[0]
	same(t, job.Variables, model.Variables{"n": 1<<63 - 1})
	renewed := must(c.RenewJob(ctx, job.ID, api.RenewJob{Lease: job.Lease, For: "1h"}))(t)
	same(t, renewed.LeaseEnds.After(job.LeaseEnds), true)
	same(t, must(c.RenewJob(ctx, job.ID, api.RenewJob{Lease: job.Lease, For: "1s"}))(t), renewed)
	same(t, must(c.CompleteJob(ctx, job.ID, api.CompleteJob{Lease: job.Lease}))(t).Status, api.StatusCompleted)
}

func people(t *testing.T, s *site) {
	ctx, c := t.Context(), s.root
	must(c.PutUser(ctx, "ana", api.PutUser{Name: "Ana", Password: "correct horse battery"}))(t)
	ana, _, err := c.As("somebody").Login(ctx, "ana", "correct horse battery")
	same(t, must(must(ana, err)(t).Me(ctx))(t).Name, "Ana")
	must(0, ana.Logout(ctx))(t)
	_, err = ana.Me(ctx)
	same(t, api.CodeOf(err), api.Unauthenticated)
	must(c.CreateToken(ctx, api.CreateToken{User: "ana", Name: "kept"}))(t)
	directory(t, s)
	must(0, c.RevokeToken(ctx, must(c.CreateToken(ctx, api.CreateToken{User: "ana"}))(t).ID))(t)
}

// queries holds that the client is told just what an embedding program is.
func queries(t *testing.T, s *site) {
	ctx, one := t.Context(), api.Paging{Limit: 1}
	past := must(s.root.InstanceHistory(ctx, "i", api.Paging{}))(t).Items
	item := must(s.root.WorkItems(ctx, api.WorkItemQuery{InstanceID: "i"}))(t).Items[0].ID
	version := must(s.root.Definition(ctx, "d", "1"))(t).VersionID
	for i, query := range []func(api.Service) string{
		func(c api.Service) string { return text(c.Definition(ctx, "d", api.Published)) },
		func(c api.Service) string { return text(c.Version(ctx, version)) },
		func(c api.Service) string { return text(c.Definitions(ctx, api.DefinitionQuery{Search: "call"})) },
		func(c api.Service) string { return text(c.Versions(ctx, "d", one)) },
		func(c api.Service) string { return text(c.Startable(ctx, one)) },
		func(c api.Service) string { return text(c.Source(ctx, "d", "1")) },
		func(c api.Service) string { return text(c.Diagram(ctx, "d", "1")) },
		func(c api.Service) string { return text(c.BPMN(ctx, "d", "1")) },
		func(c api.Service) string { return text(c.Diff(ctx, "d", "1", api.Latest)) },
		func(c api.Service) string { return text(c.Consumers(ctx, "d", one)) },
		func(c api.Service) string { return text(c.AllConsumers(ctx, "d", api.Paging{})) },
		func(c api.Service) string { return text(c.PackageConsumers(ctx, "p", one)) },
		func(c api.Service) string { return text(c.Activities(ctx, one)) },
		func(c api.Service) string { return text(c.Package(ctx, "p")) },
		func(c api.Service) string { return text(c.Packages(ctx, one)) },
		func(c api.Service) string { return text(c.Instance(ctx, "i")) },
		func(c api.Service) string { return text(c.InstanceAt(ctx, "i", api.Moment{Revision: new(0)})) },
		func(c api.Service) string {
			return text(c.InstanceAt(ctx, "i", api.Moment{At: past[2].At.In(time.FixedZone("east", 8*3600))}))
		},
		func(c api.Service) string { return text(c.Instances(ctx, api.InstanceQuery{BusinessKey: "a&b=c"})) },
		func(c api.Service) string { return text(c.Trail(ctx, "i", api.Paging{})) },
		func(c api.Service) string { return text(c.InstanceDiagram(ctx, "i", api.Moment{Revision: new(3)})) },
		func(c api.Service) string { return text(c.WorkItem(ctx, item)) },
		func(c api.Service) string { return text(c.WorkItems(ctx, api.WorkItemQuery{Overdue: new(false)})) },
		func(c api.Service) string { return text(c.User(ctx, "ana")) },
		func(c api.Service) string { return text(c.Users(ctx, api.UserQuery{Search: "an"})) },
		func(c api.Service) string { return text(c.Colleagues(ctx, api.UserQuery{})) },
		func(c api.Service) string { return text(c.Groups(ctx, one)) },
		func(c api.Service) string { return text(c.Department(ctx, "ops")) },
		func(c api.Service) string { return text(c.Departments(ctx, one)) },
		func(c api.Service) string { return text(c.Tokens(ctx, api.Paging{})) },
		func(c api.Service) string { return text(c.InstanceHistory(ctx, "i", api.Paging{})) },
		func(c api.Service) string { return text(c.DefinitionHistory(ctx, "d", one)) },
		func(c api.Service) string {
			return text(c.Events(ctx, api.EventQuery{Actor: "波", After: past[0].Position}))
		},
	} {
		remote, embedded := query(s.root), query(s.engine.Admin("default"))
		if remote != embedded || strings.HasPrefix(remote, "failed") || strings.Contains(remote, `"items":[]`) {
			t.Errorf("query %d gave\n%.600s\nand embedded\n%.600s", i, remote, embedded)
		}
	}
}

func text[T any](value T, err error) string {
	if err != nil {
		return "failed: " + err.Error()
	}
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func removals(t *testing.T, s *site) {
	ctx, c := t.Context(), s.root
	same(t, must(c.WhatIf(ctx, "d", api.WhatIf{File: new(must(c.Source(ctx, "d", "2"))(t))}))(t).Checked, 1)
	same(t, api.CodeOf(c.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "d"})), api.InUse)
	must(0, errors.Join(c.DeleteInstance(ctx, "i"), c.DeletePackage(ctx, "p"),
		c.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "d", Version: 3, Force: true})))(t)
	same(t, must(c.Definition(ctx, "d", ""))(t).Version, 2)
}

func parked(t *testing.T, s *site) {
	ctx, c := t.Context(), s.root
	const strict = `{"id":"strict","triggers":[{"message":"go"}],"inputs":[{"name":"x","required":true}],
		"nodes":[{"id":"start","type":"start"}]}`
	must(c.SaveDraft(ctx, api.SaveDraft{File: api.File{Source: []byte(strict)}, Publish: true}))(t)
	s.deploy(t, "sender", `{"id":"tell","type":"send","message":"go"}`)
	must(c.StartInstance(ctx, api.StartInstance{DefinitionID: "sender"}))(t)
	must(0, s.engine.Settle(ctx))(t)
	id := must(c.Parked(ctx, api.Paging{}))(t).Items[0].ID
	same(t, must(c.RetryParked(ctx, id))(t).Failed, 1)
	same(t, must(c.RetryAllParked(ctx))(t).Failed, 1)
	must(0, c.DismissParked(ctx, id))(t)
	same(t, must(c.Health(ctx))(t).Parked, 0)
}

func operation(t *testing.T, s *site) {
	ctx, c := t.Context(), s.root
	verdict := must(c.Verify(ctx, must(c.Seal(ctx))(t)))(t)
	same(t, verdict.OK && must(c.Verify(ctx, nil))(t).OK, true)
	var backup bytes.Buffer
	must(0, c.Backup(ctx, &backup))(t)
	same(t, bytes.Count(backup.Bytes(), []byte("\n")) >= verdict.Events, true)
	same(t, must(c.Rebuild(ctx))(t).Events >= verdict.Events, true)
	same(t, len(must(c.Health(ctx))(t).Followers) > 0, true)
	must(0, c.Ready(ctx))(t)
}

func TestAnIDStaysOneSegmentWhateverItHolds(t *testing.T) {
	s := open(t)
	for _, id := range []string{"审批 1", "a?force=true", "a#b", "100%", "%2F", "%s", "a+b"} {
		same(t, s.deploy(t, id, review).DefinitionID, id)
		same(t, must(s.root.Versions(t.Context(), id, api.Paging{}))(t).Items[0].DefinitionID, id)
	}
	same(t, api.CodeOf(s.root.DeleteDefinition(t.Context(), api.DeleteDefinition{})), api.InvalidRequest)
	for _, id := range []string{".", "..", "../definitions/100%"} {
		_, err := s.root.Instance(t.Context(), id)
		same(t, api.CodeOf(err), api.NotFound)
	}
}

func TestANameThatAHeaderWouldChangeIsRefused(t *testing.T) {
	root := open(t).root
	for _, c := range []*client.Client{root.As(""), root.As("ana "), root.As("ana\r\nX: y"), root.As("ana", "staff,hr")} {
		_, err := c.Me(t.Context())
		same(t, api.CodeOf(err), api.InvalidRequest)
	}
}

func TestAFollowerResumesWithoutAGapOrARepeat(t *testing.T) {
	s := open(t)
	s.deploy(t, "d", review)
	start := func() string {
		return "default/instance/" +
			must(s.engine.Admin("default").StartInstance(t.Context(), api.StartInstance{DefinitionID: "d"}))(t).ID
	}
	var heard []string
	started := []string{start()}
	enough := api.Unavailable.Errorf("the handler's own error is no reason to reconnect")
	err := s.root.FollowEvents(t.Context(), api.EventQuery{Type: "InstanceStarted"}, func(event api.Event) error {
		heard = append(heard, event.Stream)
		if len(heard) == 3 {
			return enough
		}
		s.CloseClientConnections()
		started = append(started, start())
		return nil
	})
	same(t, errors.Is(err, enough), true)
	same(t, heard, started)
	same(t, api.CodeOf(s.root.As("ana").FollowEvents(t.Context(), api.EventQuery{}, nil)), api.Forbidden)
}

func TestAWorkerDoesTheJobsOfARealEngine(t *testing.T) {
	s := open(t)
	s.deploy(t, "d", payment)
	ctx, stop := context.WithCancel(t.Context())
	var worker sync.WaitGroup
	defer worker.Wait()
	defer stop()
	worker.Go(func() {
		same(t, s.root.Work(ctx, "pay", func(_ context.Context, job api.Job) (model.Variables, error) {
			return model.Variables{"paid": job.Inputs["n"]}, nil
		}, client.WorkOptions{}), nil)
	})
	id := must(s.root.StartInstance(ctx, api.StartInstance{DefinitionID: "d", Variables: model.Variables{"n": 5}}))(t).ID
	completed := errors.New("completed")
	same(t,
		s.root.FollowEvents(ctx, api.EventQuery{Type: "InstanceCompleted"}, func(api.Event) error { return completed }),
		completed)
	same(t, must(s.root.Instance(ctx, id))(t).Variables, model.Variables{"n": 5, "paid": 5})
}
