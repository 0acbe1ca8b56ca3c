package tests_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

var record = flag.Bool("record", false, "write the sample of the current storage format, if there is none yet")

// sampleTime is when the samples were written, as far as they know.
var sampleTime = time.Date(2026, time.January, 5, 9, 0, 0, 0, time.UTC)

// stoppedClock wakes nobody: Settle fires the timers.
type stoppedClock struct{ now chan time.Time }

func clockAt(now time.Time) stoppedClock {
	c := stoppedClock{make(chan time.Time, 1)}
	c.now <- now
	return c
}

func (c stoppedClock) Now() time.Time { return c.advance(0) }

func (stoppedClock) WakeAt(time.Time, func()) func() { return func() {} }

func (c stoppedClock) advance(by time.Duration) time.Time {
	now := (<-c.now).Add(by)
	c.now <- now
	return now
}

func TestTheSampleOfAFormatHoldsEveryTypeOfEvent(t *testing.T) {
	dir, clock := t.TempDir(), clockAt(sampleTime)
	n := Open(t, engine.Config{Data: filepath.Join(dir, "data"), Clock: clock, Outbound: Loopback})
	recordEverything(n, clock)
	seen := map[string]bool{}
	for _, e := range n.Feed(api.EventQuery{}) {
		seen[e.Type] = true
	}
	for _, name := range events.Types() {
		if !seen[name] {
			t.Errorf("no %s is recorded", name)
		}
	}
	if !*record || t.Failed() {
		return
	}
	var backup bytes.Buffer
	packer := gzip.NewWriter(&backup)
	OK(t, errors.Join(n.Backup(t.Context(), packer), packer.Close()))
	seal := append(Must(n.Seal(t.Context())), '\n')
	OK(t, os.WriteFile(filepath.Join(dir, "seal.json"), seal, 0o644))
	states := Must(json.MarshalIndent(statesOf(n), "", " "))
	OK(t,
		errors.Join(n.Close(), os.WriteFile(filepath.Join(dir, "backup.jsonl.gz"), backup.Bytes(), 0o644),
			os.WriteFile(filepath.Join(dir, "states.json"), states, 0o644)))
	recordOnPostgres(t, dir)
	// A released sample is never written again: copying onto it fails.
	OK(t, os.CopyFS(fmt.Sprint("testdata/format-", events.FormatVersion), os.DirFS(dir)))
}

// recordOnPostgres adds the same log as PostgreSQL keeps it.
func recordOnPostgres(t *testing.T, dir string) {
	server := testservers.Postgres(t)
	restore(t, unzip(filepath.Join(dir, "backup.jsonl.gz")), dir, engine.Config{Log: server.URL, Files: t.TempDir()})
	var dump bytes.Buffer
	packer := gzip.NewWriter(&dump)
	OK(t, errors.Join(Failure(packer.Write(server.Dump())), packer.Close()))
	OK(t, os.WriteFile(filepath.Join(dir, "postgres.sql.gz"), dump.Bytes(), 0o644))
}

func recordEverything(n Node, clock stoppedClock) {
	ctx := n.T.Context()
	recordFiles(n, clock)
	recordConnections(n)
	Must(n.PutUser(ctx, "ana", api.PutUser{Password: "sample password", Groups: []string{"hr"}}))
	Must(n.As("", "ana").PatchMe(ctx, api.PatchMe{Mail: new(false)}))
	Must(n.PutUser(ctx, "ana", api.PutUser{Disabled: true}))
	Must(n.PutUser(ctx, "ana", api.PutUser{Groups: []string{"hr"}}))
	OK(n.T, n.RevokeToken(ctx, Must(n.CreateToken(ctx, api.CreateToken{User: "ana"})).ID))
	Must(n.PutPackage(ctx, api.Package{ID: "gone"}))
	OK(n.T, n.DeletePackage(ctx, "gone"))
	Must(n.PutPackage(ctx,
		api.Package{
			ID: "kit", Data: model.Variables{"budget": 1.5},
			Participants: map[string]model.Rules{"clerk": {{UserIDs: []string{"ana"}}}},
		}))
	recordDirectory(n)
	recordVersions(n)

	Must(n.SaveDraft(ctx, api.SaveDraft{File: api.File{Source: Must(os.ReadFile("testdata/everything.yaml"))}}))
	child := Activity(model.Node{ID: "up", Type: model.Escalate}, Task("a"))
	child.Options.AutoUpdateConsumingWorkflows = false
	n.Deploy("child", child)
	Must(n.Publish(ctx, "everything"))
	const id = "running"
	Must(n.As("", "lin").StartInstance(ctx,
		api.StartInstance{
			DefinitionID: "everything", ID: id, BusinessKey: "k", Variables: model.Variables{"big": 1<<63 - 1},
			Start: new(false),
		}))
	Must(n.StartPending(ctx, id, api.Choices{Executors: map[string][]string{"sign": {"bo"}}}))
	recordWork(n, id)

	Must(n.SendMessage(ctx, api.Message{Name: "early", InstanceID: id}))
	clock.advance(time.Second)
	lease := func() api.Job {
		OK(n.T, n.Settle(ctx))
		return Must(n.ActivateJobs(ctx, api.ActivateJobs{Type: "pay"}))[0]
	}
	job := lease()
	Must(n.FailJob(ctx, job.ID, api.FailJob{Lease: job.Lease, Message: "the bank is down"}))
	job = lease()
	Must(n.CompleteJob(ctx, job.ID, api.CompleteJob{Lease: job.Lease}))
	Must(n.CancelInstance(ctx, childOf(n, id).ID, "by hand"))
	n.Settled(id)
	Must(n.RetryInstance(ctx, id))
	Must(n.SuspendInstance(ctx, id))
	Must(n.SetVariables(ctx, id, model.Variables{"patched": []any{nil, "\x00"}}))
	Must(n.ResumeInstance(ctx, id))
	n.Settled(id)
	n.Deploy("child", Activity(Task("b")))
	Must(n.MigrateInstance(ctx, id, api.Migration{Version: 2}))

	n.Deploy("caller", Chain(Call("child")))
	Must(n.Finish(ctx, childOf(n, n.Begin("caller").ID).WorkItems[0].ID, api.Finish{Outcome: model.Reject}))
	recordParked(n)
	recordRules(n)
	recordForms(n)
	recordWebhooks(n)
	recordReminders(n)
	recordCopy(n)
	n.Deploy("conditional", Chain(model.Node{ID: "wait", Type: model.Condition, When: "true"}))
	n.Begin("conditional")
	recordUndoing(n, clock)
	Must(n.SetDefinitionAccess(n.T.Context(), "edited-claim", api.Access{
		Editors: api.People{UserIDs: []string{"ana"}}, Viewers: api.People{GroupIDs: []string{"finance"}},
	}))
	recordLongRunAndReassignment(n)
	recordErasures(n)
	recordPlacing(n)
	Must(n.SendMessage(api.WithIdempotencyKey(ctx, "once"), api.Message{Name: "to nobody"}))
	instant := Chain()
	instant.Nodes[1].Outcome = "done"
	n.Deploy("instant", instant)
	n.Begin("instant")
	OK(n.T, n.Settle(ctx))
}

func recordVersions(n Node) {
	ctx, spinning := n.T.Context(), Chain(model.Node{ID: "g", Type: model.Gateway})
	spinning.Lines = []model.Line{
		{From: "start", To: "g"}, {From: "g", To: "g", Condition: "true"}, {From: "g", To: "end", Default: true},
	}
	n.Deploy("old", spinning)
	n.Begin("old")
	n.Deploy("old", Chain())
	Must(n.SuspendDefinition(ctx, "old"))
	Must(n.ActivateDefinition(ctx, "old"))
	OK(n.T, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "old", Version: 2}))
	OK(n.T, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "old"}))
}

func recordWork(n Node, id string) {
	ctx, ana := n.T.Context(), n.As("", "ana")
	item := func(node string) string {
		for _, item := range n.Settled(id).WorkItems {
			if item.Node == node {
				return item.ID
			}
		}
		panic("no item at " + node)
	}
	Must(ana.AddSigner(ctx, item("sign"), "di"))
	Must(ana.Claim(ctx, item("pick")))
	Must(ana.Release(ctx, item("pick")))
	Must(ana.Finish(ctx, item("pick"), api.Finish{Comment: "同意"}))
	Must(ana.Return(ctx, item("check"), api.Handover{To: "pick"}))
	Must(ana.Finish(ctx, item("pick"), api.Finish{}))
	Must(ana.Forward(ctx, item("check"), api.Handover{To: "bo"}))
}

// recordParked leaves one piece of work parked, one done and one dismissed.
func recordParked(n Node) {
	ctx, strict := n.T.Context(), Chain()
	strict.Inputs, strict.Triggers = []model.Field{{Name: "x", Required: true}}, []model.Trigger{{Message: "go"}}
	n.Deploy("strict", strict)
	n.Deploy("sender", Chain(model.Node{ID: "send", Type: model.Send, Message: "go"}))
	for range 3 {
		n.Settled(n.Begin("sender").ID)
	}
	Must(n.Retract(ctx, "strict"))
	parked := Must(n.Parked(ctx, api.Paging{})).Items
	Must(n.RetryParked(ctx, parked[0].ID))
	OK(n.T, n.DismissParked(ctx, parked[1].ID))
}

func recordLongRunAndReassignment(n Node) {
	ctx, inner := n.T.Context(), Chain()
	inner.Nodes[0].ID, inner.Nodes[1].ID, inner.Lines = "in", "out", []model.Line{{From: "in", To: "out"}}
	long := model.Node{
		ID: "long", Type: model.Scope, Each: &model.Each{Over: "400"}, Nodes: inner.Nodes, Lines: inner.Lines,
	}
	n.Deploy("moved", Chain(long, Task("a", "ana")))
	id := n.Begin("moved").ID
	Must(n.SetVariables(ctx, id, model.Variables{"typo": 1}))
	Must(n.RemoveVariables(ctx, id, []string{"typo"}))
	n.Deploy("moved", Chain(Task("b", "bo")))
	Must(n.MigrateInstance(ctx, id, api.Migration{Version: 2, Nodes: map[string]string{"a": "b"}}))
}

func recordPlacing(n Node) {
	sign := Task("sign")
	sign.Each = &model.Each{Over: "2"}
	forked := Chain(sign, model.Node{ID: "join", Type: model.Gateway, Join: model.And})
	forked.Nodes[0].Split, forked.Nodes = model.And, append(forked.Nodes, Task("check"))
	forked.Lines = append(forked.Lines, model.Line{From: "start", To: "check"}, model.Line{From: "check", To: "join"})
	n.Deploy("forked", forked)
	then := sampleTime.Add(-time.Hour)
	Must(n.ImportInstance(n.T.Context(), api.ImportInstance{Source: "Activiti 7", ForeignInstance: api.ForeignInstance{
		ID: "imported", DefinitionID: "forked", Version: 1, Starter: "lin", StartedAt: then,
		Past: []api.PastStep{{Node: "sign", EnteredAt: then, LeftAt: then.Add(time.Minute), Assignee: "bo"}},
		At: []api.Position{
			{Node: "check"}, {Node: "sign", Total: 2, Done: 1, Inside: []api.Position{{Node: "sign", Assignee: "ana"}}},
		},
	}}))
	move := api.Move{From: []string{"check"}, To: []string{"join"}, Reason: "on paper"}
	Must(n.MoveInstance(n.T.Context(), "imported", move))
}
