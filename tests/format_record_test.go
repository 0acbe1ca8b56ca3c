package tests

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

	"github.com/flowledger/flowledger/internal/engine"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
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
	n := open(t, engine.Config{Data: filepath.Join(dir, "data"), Clock: clock})
	n.recordEverything(clock)
	seen := map[string]bool{}
	for _, e := range n.feed(api.EventQuery{}) {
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
	ok(t, errors.Join(n.Backup(t.Context(), packer), packer.Close()))
	seal := append(must(n.Seal(t.Context())), '\n')
	ok(t, os.WriteFile(filepath.Join(dir, "seal.json"), seal, 0o644))
	states := must(json.MarshalIndent(n.states(), "", " "))
	ok(t,
		errors.Join(n.Close(), os.WriteFile(filepath.Join(dir, "backup.jsonl.gz"), backup.Bytes(), 0o644),
			os.WriteFile(filepath.Join(dir, "states.json"), states, 0o644)))
	// A released sample is never written again: copying onto it fails.
	ok(t, os.CopyFS(fmt.Sprint("testdata/format-", events.FormatVersion), os.DirFS(dir)))
}

func (n node) recordEverything(clock stoppedClock) {
	ctx := n.t.Context()
	must(n.PutUser(ctx, "ana", api.PutUser{Password: "sample password", Groups: []string{"hr"}}))
	ok(n.t, n.RevokeToken(ctx, must(n.CreateToken(ctx, api.CreateToken{User: "ana"})).ID))
	must(n.PutPackage(ctx, api.Package{ID: "gone"}))
	ok(n.t, n.DeletePackage(ctx, "gone"))
	must(n.PutPackage(ctx,
		api.Package{
			ID: "kit", Data: model.Variables{"budget": 1.5},
			Participants: map[string]model.Rules{"clerk": {{UserIDs: []string{"ana"}}}},
		}))
	n.recordVersions()

	must(n.SaveDraft(ctx, api.SaveDraft{File: api.File{Source: must(os.ReadFile("testdata/everything.yaml"))}}))
	child := activity(model.Node{ID: "up", Type: model.Escalate}, task("a"))
	child.Options.AutoUpdateConsumingWorkflows = false
	n.deploy("child", child)
	must(n.Publish(ctx, "everything"))
	const id = "running"
	must(n.As("", "lin").StartInstance(ctx,
		api.StartInstance{
			DefinitionID: "everything", ID: id, BusinessKey: "k", Variables: model.Variables{"big": 1<<63 - 1},
			Start: new(false),
		}))
	must(n.StartPending(ctx, id, api.Choices{Executors: map[string][]string{"sign": {"bo"}}}))
	n.recordWork(id)

	must(n.SendMessage(ctx, api.Message{Name: "early", InstanceID: id}))
	clock.advance(time.Second)
	lease := func() api.Job {
		ok(n.t, n.Settle(ctx))
		return must(n.ActivateJobs(ctx, api.ActivateJobs{Type: "pay"}))[0]
	}
	job := lease()
	must(n.FailJob(ctx, job.ID, api.FailJob{Lease: job.Lease, Message: "the bank is down"}))
	job = lease()
	must(n.CompleteJob(ctx, job.ID, api.CompleteJob{Lease: job.Lease}))
	must(n.CancelInstance(ctx, n.childOf(id).ID, "by hand"))
	n.settled(id)
	must(n.RetryInstance(ctx, id))
	must(n.SuspendInstance(ctx, id))
	must(n.SetVariables(ctx, id, model.Variables{"patched": []any{nil, "\x00"}}))
	must(n.ResumeInstance(ctx, id))
	n.settled(id)
	n.deploy("child", activity(task("b")))
	must(n.MigrateInstance(ctx, id, api.Migration{Version: 2}))

	n.deploy("caller", chain(call("child")))
	must(n.Finish(ctx, n.childOf(n.begin("caller").ID).WorkItems[0].ID, api.Finish{Outcome: model.Reject}))
	n.recordParked()
	n.recordLongRunAndReassignment()
	must(n.SendMessage(api.WithIdempotencyKey(ctx, "once"), api.Message{Name: "to nobody"}))
	instant := chain()
	instant.Nodes[1].Outcome = "done"
	n.deploy("instant", instant)
	n.begin("instant")
	ok(n.t, n.Settle(ctx))
}

func (n node) recordVersions() {
	ctx, spinning := n.t.Context(), chain(model.Node{ID: "g", Type: model.Gateway})
	spinning.Lines = []model.Line{
		{From: "start", To: "g"}, {From: "g", To: "g", Condition: "true"}, {From: "g", To: "end", Default: true},
	}
	n.deploy("old", spinning)
	n.begin("old")
	n.deploy("old", chain())
	must(n.SuspendDefinition(ctx, "old"))
	must(n.ActivateDefinition(ctx, "old"))
	ok(n.t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "old", Version: 2}))
	ok(n.t, n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "old"}))
}

func (n node) recordWork(id string) {
	ctx, ana := n.t.Context(), n.As("", "ana")
	item := func(node string) string {
		for _, item := range n.settled(id).WorkItems {
			if item.Node == node {
				return item.ID
			}
		}
		panic("no item at " + node)
	}
	must(ana.AddSigner(ctx, item("sign"), "di"))
	must(ana.Claim(ctx, item("pick")))
	must(ana.Release(ctx, item("pick")))
	must(ana.Finish(ctx, item("pick"), api.Finish{Comment: "同意"}))
	must(ana.Return(ctx, item("check"), api.Handover{To: "pick"}))
	must(ana.Finish(ctx, item("pick"), api.Finish{}))
	must(ana.Forward(ctx, item("check"), api.Handover{To: "bo"}))
}

// recordParked leaves one piece of work parked, one done and one dismissed.
func (n node) recordParked() {
	ctx, strict := n.t.Context(), chain()
	strict.Inputs, strict.Triggers = []model.Field{{Name: "x", Required: true}}, []model.Trigger{{Message: "go"}}
	n.deploy("strict", strict)
	n.deploy("sender", chain(model.Node{ID: "send", Type: model.Send, Message: "go"}))
	for range 3 {
		n.settled(n.begin("sender").ID)
	}
	must(n.Retract(ctx, "strict"))
	parked := must(n.Parked(ctx, api.Paging{})).Items
	must(n.RetryParked(ctx, parked[0].ID))
	ok(n.t, n.DismissParked(ctx, parked[1].ID))
}

func (n node) recordLongRunAndReassignment() {
	ctx, inner := n.t.Context(), chain()
	inner.Nodes[0].ID, inner.Nodes[1].ID, inner.Lines = "in", "out", []model.Line{{From: "in", To: "out"}}
	long := model.Node{
		ID: "long", Type: model.Scope, Each: &model.Each{Over: "400"}, Nodes: inner.Nodes, Lines: inner.Lines,
	}
	n.deploy("moved", chain(long, task("a", "ana")))
	id := n.begin("moved").ID
	must(n.SetVariables(ctx, id, model.Variables{"typo": 1}))
	must(n.RemoveVariables(ctx, id, []string{"typo"}))
	n.deploy("moved", chain(task("b", "bo")))
	must(n.MigrateInstance(ctx, id, api.Migration{Version: 2, Nodes: map[string]string{"a": "b"}}))
}
