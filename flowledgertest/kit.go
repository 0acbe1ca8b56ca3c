// Package flowledgertest tests workflows on a real engine that keeps everything
// in memory and runs on a fake clock. Its methods fail the test on any refusal,
// and return once all that follows from them has happened.
package flowledgertest

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flow"
	"github.com/flowledger/flowledger/model"
)

// Kit is an engine for one test, in the tenant "default". Use it from that test's goroutine.
type Kit struct {
	// Engine is there for all that the kit has no shorthand for, such as refusals.
	Engine *flowledger.Engine
	Clock  *Clock

	t        testing.TB
	admin    api.Service
	handlers map[string]api.JobHandler
}

// New starts an engine that is closed when the test ends, and registers definitions written in Go.
func New(t testing.TB, definitions ...flow.Definition) *Kit {
	t.Helper()
	k := &Kit{Clock: NewClock(), t: t, handlers: map[string]api.JobHandler{}}
	engine, err := flowledger.Open(flowledger.Config{
		Log: "memory:", Views: "memory:", Clock: k.Clock, Logger: slog.New(slog.NewTextHandler(t.Output(), nil)),
	})
	k.must(err)
	t.Cleanup(func() { k.must(engine.Close()) })
	k.Engine, k.admin = engine, engine.Admin("")
	for _, definition := range definitions {
		// The kit runs the handlers itself, so that it knows when they are done.
		maps.Copy(k.handlers, definition.Handlers)
		k.must(engine.Register(t.Context(), "", flow.Definition{Model: definition.Model}))
	}
	return k
}

func (k *Kit) must(err error) {
	k.t.Helper()
	if err != nil {
		k.t.Fatal(err)
	}
}

// Deploy saves and publishes a file of any format.
func (k *Kit) Deploy(source []byte) {
	k.t.Helper()
	_, err := k.admin.SaveDraft(k.t.Context(), api.SaveDraft{File: api.File{Source: source}, Publish: true})
	k.must(err)
	k.Settle()
}

// Handle does the jobs of a type from now on. Jobs without a handler wait.
func (k *Kit) Handle(jobType string, handler api.JobHandler) {
	k.t.Helper()
	k.handlers[jobType] = handler
	k.Settle()
}

// Start starts a definition as a person, and gives the instance's id.
func (k *Kit) Start(definitionID, starter string, variables model.Variables) string {
	k.t.Helper()
	start := api.StartInstance{DefinitionID: definitionID, Variables: variables}
	started, err := k.Engine.As("", starter).StartInstance(k.t.Context(), start)
	k.must(err)
	k.Settle()
	return started.ID
}

// Finish finishes the oldest item at a node, in the instance or one below it, that is in a person's inbox.
func (k *Kit) Finish(instanceID, node, user string, finish api.Finish) {
	k.t.Helper()
	person, query := k.Engine.As("", user), api.InboxQuery{}
	for {
		inbox, err := person.Inbox(k.t.Context(), query)
		k.must(err)
		for _, item := range inbox.Items {
			if item.Node == node && (item.InstanceID == instanceID || k.Instance(item.InstanceID).RootID == instanceID) {
				_, err := person.Finish(k.t.Context(), item.ID, finish)
				k.must(err)
				k.Settle()
				return
			}
		}
		query.Cursor = inbox.Next
		if inbox.Next == "" {
			now := k.Instance(instanceID)
			k.t.Fatalf("%s has no item at %q; the instance is %s and waits at %v, with the incidents %v", user, node,
				now.Status, now.Active, now.Incidents)
		}
	}
}

// Instance reads an instance.
func (k *Kit) Instance(id string) api.Instance {
	k.t.Helper()
	found, err := k.admin.Instance(k.t.Context(), id)
	k.must(err)
	return found
}

// Advance moves the clock in one jump. A timer that is set by one which fires counts from the new time.
func (k *Kit) Advance(by time.Duration) {
	k.t.Helper()
	k.Clock.Advance(by)
	k.Settle()
}

// Settle runs timers that are due, children, cascades and handlers until nothing is left to do.
func (k *Kit) Settle() {
	k.t.Helper()
	ctx, cancel := context.WithTimeout(k.t.Context(), time.Minute)
	defer cancel()
	for worked := true; worked; {
		k.must(k.Engine.Settle(ctx))
		worked = false
		for _, jobType := range slices.Sorted(maps.Keys(k.handlers)) {
			jobs, err := k.admin.ActivateJobs(ctx, api.ActivateJobs{Type: jobType, Worker: "flowledgertest"})
			k.must(err)
			for _, job := range jobs {
				k.must(k.do(ctx, job))
				worked = true
			}
		}
	}
}

func (k *Kit) do(ctx context.Context, job api.Job) error {
	variables, err := k.handlers[job.Type](ctx, job)
	if err == nil {
		_, err = k.admin.CompleteJob(ctx, job.ID, api.CompleteJob{Lease: job.Lease, Variables: variables})
		return err
	}
	failure := api.FailJob{Lease: job.Lease, Message: err.Error()}
	if thrown, ok := errors.AsType[*api.Thrown](err); ok {
		failure.Error, failure.Message = thrown.Code, thrown.Message
	}
	_, err = k.admin.FailJob(ctx, job.ID, failure)
	return err
}
